"""docs/library.md: the public interface, from its signatures and docstrings.

Annotations are shown as the source spells them, so the page is the same under every Python.
"""

from __future__ import annotations

import importlib
import inspect
import re
import textwrap
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, Literal, NamedTuple, get_args, get_origin

from .._model.errors import ArchrouteError
from .._model.record import Record
from .markdown import table

_MODULES = ("archroute", "archroute.kernel", "archroute.integrations.triton")
_HEAD = """\
# Library reference

Look up any public function, class, field or error here. The other pages explain how to use them.
This one is generated from the docstrings, so `help(archroute.route)` says the same.

```pycon
>>> import archroute
>>> try:
...     archroute.route("RTX 5090", toolkit="13.0", require=["tensor_memory"])
... except archroute.ArchrouteError as error:
...     print(error.code)
no_route
```

- Results are immutable and hashable. `to_dict()` gives the JSON that the commands and the service
  give. Where this page says null, Python has `None`.
- A result's `repr` is one line, with its main fields and its notices' codes. `print()` shows every
  field.
- Functions are safe to call from several threads.
- The package is typed. mypy refuses `route.limits.smem_per_blok`, and with `--strict` also
  `route.pipeline == "tcgen05"`. It cannot check a key, so prefer the attribute to `limits["..."]`.
- The public interface is the names on this page, the commands and the HTTP routes. Any name that
  starts with an underscore is private."""
# An alias has no docstring, and these are too long or too loose to be shown as their values.
_ALIASES = {
    "CauseCode": "One of [the codes of `explain`](explain.md#codes)",
    "FindingCode": "One of [the codes of findings](codes.md#findings)",
    "NoticeCode": "One of [the codes of notices](codes.md#notices)",
    "ProblemCode": "One of [the codes of problems](codes.md#problems)",
    "GpuName": "A GPU in [any spelling](names.md), a `Device`, a `Route`, or "
    "[a framework's object](devices.md#tensors-and-other-framework-objects)",
    "VersionName": 'A version in [any spelling](names.md#spellings), such as `"12.8"` or `(12, 8)`',
}


class _Docstring(NamedTuple):
    text: str
    arguments: dict[str, str]
    attributes: dict[str, str]
    errors: dict[str, str]


def _docstring(documented: object) -> _Docstring:
    whole = inspect.getdoc(documented) or ""
    text, *parts = re.split(r"(?m)^(Args|Attributes|Raises):\n((?:    .*\n?)+)", whole)
    sections = dict(zip(parts[::3], parts[1::3], strict=True))
    paragraphs = filter(None, map(str.strip, [text, *parts[2::3]]))

    def entries(section: str) -> dict[str, str]:
        found = re.findall(r"(?m)^    (\w+): (.*(?:\n     .*)*)", sections.get(section, ""))
        return {name: " ".join(meaning.split()) for name, meaning in found}

    return _Docstring(
        "\n\n".join(paragraphs), entries("Args"), entries("Attributes"), entries("Raises")
    )


def _call(name: str, function: Callable[..., object]) -> str:
    """The signature with its defaults and result. The arguments' types would swamp it."""
    signature = inspect.signature(function)
    parameters = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    call = f"{name}{inspect.Signature(parameters)}".replace("'", '"')
    result = signature.return_annotation
    return call if result == "None" else f"{call} -> {result}"


def _call_block(name: str, function: Callable[..., object]) -> str:
    wrapped = textwrap.fill(_call(name, function), 96, subsequent_indent=" " * (len(name) + 1))
    return f"```text\n{wrapped}\n```"


def _details(doc: _Docstring, function: Callable[..., object]) -> Iterator[str]:
    if doc.arguments:
        types = function.__annotations__
        rows = ([f"`{name}`", f"`{types[name]}`", text] for name, text in doc.arguments.items())
        yield table(["Argument", "Type", "Meaning"], rows)
    if doc.errors:
        yield table(["Raises", "When"], ([f"`{name}`", when] for name, when in doc.errors.items()))


def _function(name: str, function: Callable[..., object]) -> Iterator[str]:
    doc = _docstring(function)
    yield from (f"### {name}", _call_block(name, function), doc.text)
    yield from _details(doc, function)


def _members(cls: type) -> Iterator[list[str]]:
    """A row for each public method and property, but those that every result has."""
    ours = (base for base in cls.__mro__ if base.__module__.startswith("archroute."))
    for name in dict.fromkeys(name for base in ours for name in vars(base)):
        if name.startswith("_") or hasattr(Record, name) or name in getattr(cls, "_fields", ()):
            continue
        member = getattr(cls, name)
        if isinstance(member, property):
            shown = f"{name}: {member.fget.__annotations__['return']}"
        elif callable(member):
            shown = _call(name, member)
        else:
            continue
        doc = _docstring(member)
        sentences = [
            *doc.text.split(),
            *(f"`{argument}`: {text}" for argument, text in doc.arguments.items()),
            *(f"Raises `{error}`: {when}" for error, when in doc.errors.items()),
        ]
        yield [f"`{shown}`", " ".join(sentences)]


def _class(name: str, cls: type[Any]) -> Iterator[str]:
    doc = _docstring(cls)
    yield f"### class {name}"
    if "__init__" in vars(cls):  # the others are results, which callers do not build
        yield _call_block(name, cls.__init__)
    yield doc.text
    yield from _details(doc, cls.__init__)
    if doc.attributes:
        types = {
            k: v for base in cls.__mro__[::-1] for k, v in inspect.get_annotations(base).items()
        }
        rows = ([f"`{field}`", f"`{types[field]}`", text] for field, text in doc.attributes.items())
        yield table(["Field", "Type", "Meaning"], rows)
    if members := list(_members(cls)):
        yield table(["Method or property", "Meaning"], members)


def _error(name: str, error: type[ArchrouteError]) -> list[str]:
    bases = ", ".join(f"`{base.__name__}`" for base in error.__bases__)
    return [f"`{name}`", bases, f"`{error.code}`", " ".join(_docstring(error).text.split())]


def _alias(name: str, alias: object) -> list[str]:
    if name not in _ALIASES and get_origin(alias) is Literal:
        return [f"`{name}`", ", ".join(f"`{value}`" for value in get_args(alias))]
    return [f"`{name}`", _ALIASES[name]]


def _module(module: ModuleType) -> Iterator[str]:
    functions, classes, errors, aliases = {}, {}, [], []
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.isfunction(value):
            functions[name] = value
        elif not inspect.isclass(value):
            aliases.append(_alias(name, value))
        elif issubclass(value, ArchrouteError):
            errors.append(_error(name, value))
        else:
            classes[name] = value
    yield f"## {module.__name__}"
    yield "Functions: " + ", ".join(f"[`{name}`](#{name})" for name in functions)
    yield "Classes: " + ", ".join(f"[`{name}`](#class-{name.lower()})" for name in classes)
    for name, function in functions.items():
        yield from _function(name, function)
    for name, cls in classes.items():
        yield from _class(name, cls)
    if errors:
        yield from ("### Errors", table(["Error", "Is a", "Code", "Meaning"], errors))
    if aliases:
        yield from (f"### Type aliases of {module.__name__}", table(["Name", "Values"], aliases))


def render() -> str:
    contents = ", ".join(f"[`{name}`](#{name.replace('.', '')})" for name in _MODULES)
    blocks = [block for name in _MODULES for block in _module(importlib.import_module(name))]
    return "\n\n".join([_HEAD, f"The modules are {contents}.", *blocks]) + "\n"

"""The router as a package to vendor: our own modules as they are, with the tables built in."""

from __future__ import annotations

import ast
import importlib.util
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files as files_of
from string import Template
from typing import cast

from .._database import snapshot
from .._database.database import Database
from .filling import template_text
from .rows import as_rows
from .stamp import stamp

_SOURCE = files_of(__package__.rpartition(".")[0])
# What routing reads besides the targets: these parts, or else all. Tests hold this to the modules.
TABLES = {
    "names": (),
    "libraries": ("start_failures",),
    "ecosystem": ("triton", "compiler_libraries"),
    "llvm": (),
}


def render(db: Database) -> dict[str, str]:
    """Each file's text, by its path inside the package."""
    head = "\n".join(f"# {line}" for line in stamp(db, "python"))
    files = {
        "__init__.py": _template("package_init.py.in", head=head, digest=db.digest),
        "_database/snapshot.py": _template("package_tables.py.in", head=head, tables=_tables(db)),
    }
    waiting = list(files)
    while waiting:
        path = waiting.pop()
        for needed in set(_imported(path, files[path])) - files.keys():
            files[needed] = (_SOURCE / needed).read_text(encoding="utf-8")
            waiting.append(needed)
    return dict(sorted(files.items())) | {"LICENSE": _template("LICENSE"), "py.typed": ""}


def _template(name: str, **values: str) -> str:
    return Template(template_text(name)).substitute(values)


def _tables(db: Database) -> str:
    features = {name: _for_routing(entry) for name, entry in db.features.items()}
    tables = {"targets": {**db.facts, "features": features}}
    entries = []
    for name, table in (tables | {name: _parts_read(name) for name in TABLES}).items():
        # An overlay's text must not be able to end the literal.
        text = as_rows(table, depth=2).replace("''", "'\\u0027")
        entries.append(f"    \"{name}\": r'''{text}''',")
    return "\n".join(entries)


def _parts_read(name: str) -> dict[str, object]:
    table = cast("dict[str, object]", snapshot.load(name))
    return {part: table[part] for part in TABLES[name] or table}


def _for_routing(feature: Mapping[str, object]) -> dict[str, object]:
    """Without its empty keys, and what only `verify` and `check` read. Loading puts blanks back."""
    return {key: value for key, value in feature.items() if value and key not in ("probe", "match")}


def _imported(path: str, text: str) -> Iterator[str]:
    """The files that a module needs: inside functions too, and the scripts that it runs."""
    package = ".".join(["root", *path.split("/")[:-1]])
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for name in node.names:
                yield from _files_of(f"{base}.{name.name}".split(".")[1:])
        elif isinstance(node, ast.Constant) and str(node.value).endswith(".py"):
            script = str(node.value).removesuffix(".py")
            if script.isidentifier():
                yield from _files_of([*package.split(".")[1:], script])


def _files_of(parts: list[str]) -> Iterator[str]:
    """Those of a dotted name and of the packages above it. Its end need not be a module."""
    for length in range(1, len(parts) + 1):
        stem = "/".join(parts[:length])
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            folder, _, name = path.rpartition("/")
            # Not `is_file`: where case is ignored, the class Route would pass for route.py.
            if name in _names_in(folder):
                yield path


@cache
def _names_in(folder: str) -> set[str]:
    place = _SOURCE / folder if folder else _SOURCE
    return {each.name for each in place.iterdir()} if place.is_dir() else set()

"""Finding where pasted text sets a variable, in text that `quoting.simplified` gave."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .._model.errors import InvalidInput
from .._model.text import quote
from .values import arguments_at, value_at

MAX_MENTIONS = 100
_NAME = re.compile(r"(?<![\w$-])(?:\$|-D|--)?(?P<name>[a-z_][\w-]*)", re.IGNORECASE)
# What stands between a name and its value, in one language or another.
_SIGN = re.compile(
    r"""»?[\]}]?\ *(?:
        ,?\s*«?value»?\ *:                     # Kubernetes
      | :\s*\{[^{}]*?«value»\ *:               # CMake's presets
      | (?::\ *\w+\ *)?(?P<sign>[:?+]?=)(?![=~])  # with a type, in CMake or Python
      | :(?![-=])
      | (?<=»),(?=\s*«)                        # two arguments of a call
    )\ *""",
    re.VERBOSE | re.IGNORECASE,
)
# CMake's commands whose other arguments are the list.
_CMAKE_CALL = re.compile(
    r"\b(?:set ?\(\s*(?:ENV\{)?|list ?\(\s*(?P<adds>append|prepend)\s+"
    r"|(?P<property>append(?:_string)?\s+)?property\s+)\Z",
    re.IGNORECASE,
)
# After these, a space does for a sign.
_SETTER = re.compile(
    r"\b(?:(?:set|setx|setenv|env|arg)(?: -\w+)? +|properties\s[^()]*)\Z", re.IGNORECASE
)
_SPACE = re.compile(r"(?: +to)? +")
_WORD = re.compile(r" +([^\W\d_][^\W_]*)(?= |\n|\Z)(?! ?=)")
_SHELL = re.compile(r"(?:^|\s)(?:export|declare|RUN|cmake|docker|env) [^\n()]*\Z")
_NO_SHELL = re.compile(r"\b(?:ENV|ARG|set) [^\n&;]*\Z")  # Docker's own commands, and cmd's
_MORE_WORDS = re.compile(r" +[^\s)\]}]")
# What stands before a name that is only read, or passed on as it is.
_READS = re.compile(
    r"(?:\b(?:export|arg|env|build-arg|defined|not|lists|printenv|grep|getenv|get|if|elseif"
    r"|sort|remove_duplicates|length)[ («]+|-e +|\$env[:{]|\b(?:echo|print|message)\b[^\n;&|)]*)\Z",
    re.IGNORECASE,
)
_EXPRESSION = re.compile(r" *(?:[+%*]|\.\w+\(|(?:if|or) [^\n]*)")
_ENVIRONMENT = re.compile(r"(?:os\.)?(?:environ\.get|getenv)")


class Setting(NamedTuple):
    name: str  # as it was typed
    parts: list[str]
    start: int
    end: int
    adds: str | None  # the word or sign that adds to what the variable held before
    cut_by_shell: str | None  # the semicolon or space without quotes
    next_word: str | None  # after a value without quotes, if it is not plainly a command

    @property
    def variable(self) -> str:
        return _variable(self.name)


def settings_in(text: str, wanted: Callable[[str], object]) -> Iterator[Setting]:
    """Those of the variables whose lower-case names are wanted."""
    for found in _mentions(text, wanted):
        setting = _setting(text, found)
        if setting and not _repeats_itself(setting):
            yield setting


def require_unchanged(text: str, setting: Setting) -> None:
    """Whatever later names the variable must set it or only read it, as `unset` does not."""
    for found in _mentions(text, lambda name: name == setting.variable):
        if found.start() < setting.end or found[0].startswith("$"):
            continue
        if not (_READS.search(_before(text, found)) or _setting(text, found)):
            raise InvalidInput(
                f"A later command may change {found['name']}, and is not run here.",
                "Give the value that the build gets.",
            )


def _mentions(text: str, wanted: Callable[[str], object]) -> list[re.Match[str]]:
    names = [found for found in _NAME.finditer(text) if wanted(_variable(found["name"]))]
    if len(names) > MAX_MENTIONS:
        raise InvalidInput(
            f"The text names a list's variable more than {MAX_MENTIONS} times.",
            "Give only the lines that set it.",
        )
    return names


def _before(text: str, found: re.Match[str]) -> str:
    return text[max(0, found.start() - 200) : found.start()]


def _variable(name: str) -> str:
    return name.lower().replace("-", "_")


def _setting(text: str, found: re.Match[str]) -> Setting | None:
    before, name = _before(text, found), found["name"]
    starts_line = not before.rpartition("\n")[2].strip()
    if found[0].startswith("$") and not starts_line:
        return None  # it is used or compared. Only PowerShell sets `$NAME`, and first on a line.
    takes_space = _SETTER.search(before) or found[0][:2] == "--" or (starts_line and "_" in name)
    if sign := _SIGN.match(text, found.end()):
        value, adds = value_at(text, sign.end()), "+=" if sign["sign"] == "+=" else None
    elif call := _CMAKE_CALL.search(before):
        start = found.end() + text.startswith("}", found.end())
        value, adds = arguments_at(text, start), call["adds"] or (call["property"] and "property")
    elif takes_space and (space := _SPACE.match(text, found.end())):
        value, adds = value_at(text, space.end()), None
    else:
        return None
    if text[value.end - 1] == "»" and _EXPRESSION.match(text, value.end):
        raise InvalidInput(
            f"{quote(name)} is worked out by code, which is not run here.", "Give its value."
        )
    typed = text[found.end() : value.end]
    cut = _cut_by_shell(before, typed, text[value.end :])
    parts = [part.replace(r"\;", ";") for part in value.parts]
    next_word = None if "«" in typed else _next_word(text, value.end, typed)
    return Setting(name, parts, found.start(), value.end, adds, cut, next_word)


def _cut_by_shell(before: str, typed: str, after: str) -> str | None:
    """A line is a shell's if it has `NAME=value` with a shell's word before it, or more after."""
    mark = re.match(r"(?::\w+)?\+?=(?![\s(\[])(?:«[^»]*»|\\;|[^«; \n\\])+([; ]).", typed)
    if not mark:
        return None
    if other := _NO_SHELL.search(before):
        return " " if mark[1] == " " and other[0].startswith(("ENV", "ARG")) else None
    return mark[1] if _SHELL.search(before) or _MORE_WORDS.match(after) else None


def _next_word(text: str, end: int, typed: str) -> str | None:
    """Only a shell's `NAME=value` has a command after it, and commands are in lower case."""
    found = _WORD.match(text, end)
    if not found or not typed[-1].isalnum():
        return None
    is_command = re.match(r"(:\w+)?=\S", typed) and found[1].islower() and found[1] != "native"
    return None if is_command else found[1]


def _repeats_itself(setting: Setting) -> bool:
    """As `ENV A=$A` does after `ARG A=...`, and Python does around a default."""
    value = " ".join(setting.parts)
    return value.lower() == f"${setting.variable}" or bool(_ENVIRONMENT.fullmatch(value))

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
    r"\b(?:set ?\(\s*(?:ENV\{)?|list ?\(\s*(?P<adds>append|prepend)\s+|property\s+)\Z",
    re.IGNORECASE,
)
# After these, a space does for a sign.
_SETTER = re.compile(
    r"\b(?:(?:set|setx|setenv|env|arg)(?: -\w+)? +|properties\s[^()]*)\Z", re.IGNORECASE
)
_SPACE = re.compile(r"(?: +to)? +")
_WORD = re.compile(r" +([^\W\d_][^\W_]*)(?= |\n|\Z)(?! ?=)")
_SHELL = re.compile(r"(?:^|\s)(?:export|declare|RUN|cmake|docker|env) [^\n()]*\Z")
_EXPRESSION = re.compile(r" *(?:[+%*]|\.\w+\(|(?:if|or) [^\n]*)")
_ENVIRONMENT = re.compile(r"(?:os\.)?(?:environ\.get|getenv)")


class Setting(NamedTuple):
    name: str  # as it was typed
    parts: list[str]
    start: int
    end: int
    adds: bool  # to what the variable held before
    cut_by_shell: bool  # at a semicolon without quotes
    next_word: str | None  # after a value without quotes, if it is not plainly a command

    @property
    def variable(self) -> str:
        return _variable(self.name)


def settings_in(text: str, wanted: Callable[[str], object]) -> Iterator[Setting]:
    """Those of the variables whose lower-case names are wanted."""
    names = [found for found in _NAME.finditer(text) if wanted(_variable(found["name"]))]
    if len(names) > MAX_MENTIONS:
        raise InvalidInput(
            f"The text names a list's variable more than {MAX_MENTIONS} times.",
            "Give only the lines that set it.",
        )
    for found in names:
        setting = _setting(text, found)
        if setting and not _repeats_itself(setting):
            yield setting


def _variable(name: str) -> str:
    return name.lower().replace("-", "_")


def _setting(text: str, found: re.Match[str]) -> Setting | None:
    before, name = text[max(0, found.start() - 200) : found.start()], found["name"]
    starts_line = not before.rpartition("\n")[2].strip()
    if found[0].startswith("$") and not starts_line:
        return None  # it is used or compared. Only PowerShell sets `$NAME`, and first on a line.
    takes_space = _SETTER.search(before) or found[0][:2] == "--" or (starts_line and "_" in name)
    if sign := _SIGN.match(text, found.end()):
        value, adds = value_at(text, sign.end()), sign["sign"] == "+="
    elif call := _CMAKE_CALL.search(before):
        start = found.end() + text.startswith("}", found.end())
        value, adds = arguments_at(text, start), bool(call["adds"])
    elif takes_space and (space := _SPACE.match(text, found.end())):
        value, adds = value_at(text, space.end()), False
    else:
        return None
    if text[value.end - 1] == "»" and _EXPRESSION.match(text, value.end):
        raise InvalidInput(
            f"{quote(name)} is worked out by code, which is not run here.", "Give its value."
        )
    typed = text[found.end() : value.end]
    cut = _SHELL.search(before) and re.match(r"[^«]*(?<!\\);.", typed)
    parts = [part.replace(r"\;", ";") for part in value.parts]
    next_word = None if "«" in typed else _next_word(text, value.end, typed)
    return Setting(name, parts, found.start(), value.end, adds, bool(cut), next_word)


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

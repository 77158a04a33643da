"""A kernel's name as its author wrote it, read from the start of its symbol with no demangler."""

from __future__ import annotations

import re

KERNELS_NAMED = 3
_LONGEST_NAME = 72
_DEEPEST_OUTLINE = 4
_OPENING = re.compile(r"_Z(N?)")
_FIRST_ARGUMENT = re.compile(r"I(N?)(?:S[0-9A-Z]*_)?")  # perhaps in a scope that was named before
_LENGTH = re.compile(r"L?([1-9][0-9]{0,3})")  # L marks a static function
_ANONYMOUS = "_GLOBAL__N"


def readable(symbol: str) -> str:
    """Short, and without template arguments or parameters."""
    name = _name_after(_OPENING.match(symbol))[0] or symbol
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 3] + "..."


def outline(symbol: str) -> str:
    """Such as `device_kernel<GemmUniversal<...>...>`, as a launcher's own name tells little."""
    names: list[str] = []
    opening = _OPENING.match(symbol)
    while opening and len(names) < _DEEPEST_OUTLINE:
        name, end = _name_after(opening)
        if not name:
            break
        names.append(name)
        opening = _FIRST_ARGUMENT.match(symbol, end)
    if not names:
        return symbol
    return "<".join(names) + ("<...>" if opening else "") + "...>" * (len(names) - 1)


def _name_after(opening: re.Match[str] | None) -> tuple[str, int]:
    """With its scopes, and where it ends."""
    if not opening:
        return "", 0
    symbol, position, names = opening.string, opening.end(), []
    while length := _LENGTH.match(symbol, position):
        position = length.end() + int(length[1])
        names.append(symbol[length.end() : position])
        if not opening[1]:  # not nested, so what follows is something else
            break
    return "::".join(name for name in names if not name.startswith(_ANONYMOUS)), position

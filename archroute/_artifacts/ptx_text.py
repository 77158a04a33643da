"""PTX as text: its comments, and its `.version` and `.target` directives."""

from __future__ import annotations

import re
from typing import AnyStr

from archroute._errors import InvalidInput
from archroute._routing.router import Route

_IGNORED = re.compile(r'(?://|#)[^\r\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"?', re.DOTALL)
_NOT_A_LINE_END = re.compile(r"[^\r\n]")
VERSION = re.compile(r"\.(?<![\w.$%]\.)version\s+(\d{1,3}\.\d{1,3})\b", re.ASCII)
TARGET = re.compile(
    r"\.(?<![\w.$%]\.)target\s+(?:\w+\s*,\s*){0,8}?((?:sm|compute)_\d{2,3}[af]?)\b", re.ASCII
)


def blank_comments(text: str) -> str:
    """The text with comments, `#line` marks and strings as spaces, so that offsets still hold."""
    return _IGNORED.sub(_blank, text)


def _blank(found: re.Match[str]) -> str:
    return _NOT_A_LINE_END.sub(" ", found[0]) if found[0][:2] == "/*" else " " * len(found[0])


def retarget_ptx(ptx: AnyStr, route: Route) -> AnyStr:
    """Set a module's `.version` and `.target` to the route's, and leave every other byte alone.

    Instructions are not translated: `check` names those that the new target does not allow.
    """
    if not isinstance(ptx, str | bytes) or not isinstance(route, Route):
        raise InvalidInput(
            "retarget_ptx takes PTX as str or bytes, and a Route.",
            "Call retarget_ptx(ptx, archroute.route(...)).",
        )
    text = ptx.decode("latin-1") if isinstance(ptx, bytes) else ptx
    code = blank_comments(text)
    edits: list[tuple[tuple[int, int], str]] = []
    for directive, pattern, value in (
        (".version", VERSION, route.ptx_version),
        (".target", TARGET, route.target),
    ):
        found = [(match.span(1), value) for match in pattern.finditer(code)]
        if not found:
            raise InvalidInput(
                f"The PTX has no readable {directive} directive.",
                "Give a whole module, which starts with .version and .target.",
            )
        edits += found
    pieces: list[str] = []
    position = 0
    for (start, end), value in sorted(edits):
        pieces += [text[position:start], value]
        position = end
    edited = "".join([*pieces, text[position:]])
    return edited.encode("latin-1") if isinstance(ptx, bytes) else edited

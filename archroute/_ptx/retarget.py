"""Pointing a PTX module at a route."""

from __future__ import annotations

from typing import AnyStr

from .._model.errors import InvalidInput
from .._routing.route import Route
from .text import TARGET, VERSION, blank_comments


def retarget_ptx(ptx: AnyStr, route: Route) -> AnyStr:
    """Set a module's `.version` and `.target` to the route's, and leave every other byte alone.

    Instructions are not translated: `check` names those that the new target does not allow.

    Args:
        ptx: A whole module, as str or bytes. The result is of the same type.
        route: What `route()` returned.

    Raises:
        InvalidInput: The module lacks one of the two directives.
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

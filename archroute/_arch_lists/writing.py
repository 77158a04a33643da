"""Writing a build list for each consumer, or saying why that consumer cannot take it."""

from __future__ import annotations

from typing import NamedTuple

from .._model.notice import Notice, notice
from .._model.record import FrozenMap
from .build_list import build_errors
from .formats import FORMATS
from .formats.base import Inexpressible, Order
from .formats.cmake import cmake_version

_ABOUT_ONE_FORMAT = (
    "format_differs",
    "format_unavailable",
    "tool_version_matters",
    "tool_lacks_gpu",
)


class Lists(NamedTuple):
    texts: FrozenMap[str | None]  # by format
    notices: list[Notice]


def is_of_writing(said: Notice) -> bool:
    """One with an `item` tells how the given list was read, which bears on every format."""
    return said.code in _ABOUT_ONE_FORMAT and "item" not in said.data


def write_formats(order: Order) -> Lists:
    if order.cmake is not None:
        cmake_version(order.cmake)  # junk is an error even where no list can be written
    texts: dict[str, str | None] = {}
    notices: list[Notice] = []
    conflict = next(build_errors(order.built, None), None)
    for name, each in FORMATS.items():
        try:
            if conflict:
                raise Inexpressible(conflict.message)
            written = each.write(order)
        except Inexpressible as reason:
            texts[name] = None
            message = f"There is no {name} list: {reason}"
            notices.append(notice("format_unavailable", message, format=name, reason=reason))
        else:
            texts[name] = written.text
            notices += written.notices
    return Lists(FrozenMap(texts), notices)

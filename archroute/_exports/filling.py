"""Filling in the templates of the header and the CMake module."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Mapping
from importlib.resources import files

_PLACE = re.compile(r"@([a-z_]+)@")
_WIDTH = 100


def fill(template: str, parts: Mapping[str, object]) -> str:
    """The template, with each `@name@` replaced. A list gives a line for each item."""

    def part(place: re.Match[str]) -> str:
        value = parts[place[1]]
        return "\n".join(value) if isinstance(value, list) else str(value)

    return _PLACE.sub(part, template_text(template))


def template_text(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def wrapped(words: Iterable[str], first: str = "  ", rest: str = "  ") -> str:
    return textwrap.fill(
        " ".join(words),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )

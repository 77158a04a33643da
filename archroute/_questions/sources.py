"""Reading what a caller gives as a file: its path, or its content."""

from __future__ import annotations

import os

from .._binaries.image import UnfollowedLink, Unread
from .._binaries.scan import Scanner, Summary
from .._model.errors import InvalidInput
from .._model.text import quote, typed_path
from .session import PathName

Source = PathName | bytes | bytearray | memoryview
_IN_MEMORY = "<bytes>"


def scan(
    scanner: Scanner[Summary], source: Source, label: str | None
) -> tuple[str, list[Summary | Unread | UnfollowedLink]]:
    """What to call it in the answer, and what was found in it."""
    if isinstance(source, bytes | bytearray | memoryview):
        label = label or _IN_MEMORY
        return label, scanner.content(bytes(source), label)
    name = os.fsdecode(source) if isinstance(source, str | os.PathLike) else ""
    if not name or "\0" in name:
        raise InvalidInput(
            f"{quote(source)} is not a path.",
            "Give a file or folder, or a file's content as bytes.",
        )
    return label or name, scanner.named(typed_path(name), label or name)

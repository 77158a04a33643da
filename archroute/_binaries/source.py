"""Bounded reading of untrusted bytes, and the limits that one input may not pass."""

from __future__ import annotations

import struct
from typing import IO, Any, NamedTuple, NoReturn

from .._model.errors import Unreadable

MIB = 1 << 20
GIB = 1 << 30


class ScanLimits(NamedTuple):
    """docs/check.md states these."""

    unpacked_bytes: int = 64 * GIB  # all that one archive, with those inside it, unpacks to
    expansion: int = 100  # unpacked bytes for each byte of the file...
    free_bytes: int = 256 * MIB  # ...beyond this many
    image_bytes: int = 1 * GIB  # one decompressed cubin
    ptx_bytes: int = 256 * MIB
    text_expansion: int = 50  # as `expansion` and `free_bytes`, for PTX text
    free_text_bytes: int = 8 * MIB
    records: int = 1_000_000  # archive members, sections and fatbin entries in one file
    nesting: int = 4
    folder_depth: int = 64


class Budget:
    """What is left of the limits for one file on disk, shared with all that is inside it."""

    def __init__(self, limits: ScanLimits, size: int) -> None:
        self.limits = limits
        self._allowed = min(limits.unpacked_bytes, limits.free_bytes + limits.expansion * size)
        self._unpacked = self._records = 0
        self._text_left = limits.free_text_bytes + limits.text_expansion * size
        self.spent = False

    def _refuse(self, reason: str) -> NoReturn:
        self.spent = True
        raise Unreadable(reason)

    def nest(self, depth: int) -> None:
        if depth > self.limits.nesting:
            self._refuse(f"it nests archives past the limit of {self.limits.nesting} deep")

    def unpack(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > self._allowed:
            self._refuse(
                f"it unpacks to more than {self._allowed // MIB:,} MiB, the limit for its size"
            )

    def parse(self, size: int) -> None:
        """Text is far slower to read than binaries are, so an archive may unpack to less of it."""
        self._text_left -= size
        if self._text_left < 0:
            self._refuse("it unpacks to more PTX text than the limit for its size")

    def count(self, records: int = 1) -> None:
        self._records += records
        if self._records > self.limits.records:
            self._refuse(
                f"it passes the limit of {self.limits.records:,} members, entries or statements"
            )


class Window(NamedTuple):
    """A range of an open file. No read can leave it."""

    file: IO[bytes]
    start: int
    size: int

    def part(self, offset: int, size: int, what: str) -> Window:
        if offset < 0 or size < 0 or offset + size > self.size:
            raise Unreadable(f"{what} runs past the end, so it is truncated or corrupt")
        return Window(self.file, self.start + offset, size)

    def read(self, offset: int, size: int, what: str) -> bytes:
        self.file.seek(self.part(offset, size, what).start)
        data = self.file.read(size)
        if len(data) < size:
            raise Unreadable("it shrank while it was being read")
        return data

    def peek(self, offset: int, most: int) -> bytes:
        return self.read(offset, min(most, self.size - offset), "the data")

    def fields(self, layout: str, offset: int, what: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.read(offset, struct.calcsize(layout), what))

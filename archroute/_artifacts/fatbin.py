"""Fatbins. Their headers say nearly everything, so payloads are seldom decompressed."""

from __future__ import annotations

import io
import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

from archroute._artifacts.cubin import NEW_ABI, read_cubin
from archroute._artifacts.image import Contents, Image
from archroute._artifacts.sections import ELF_MAGIC, read_elf
from archroute._artifacts.source import MIB, Budget, Unreadable, Window
from archroute._model.target import FAMILY, PLAIN, SPECIFIC, Target
from archroute._model.version import Version
from archroute._routing.compatibility import CUBIN, PTX

MAGIC = b"\x50\xed\x55\xba"
_HEADER = "<4s2xHQ"
_ENTRY = "<H2xIQIIHHIIIQ8xQ"
_ENTRY_SIZE = struct.calcsize(_ENTRY)
_LARGEST_STUB = 4096
_PTX_KIND, _CUBIN_KIND, _GROUP_KIND = 1, 2, 256
_LZ4, _ZSTD, _SPECIFIC, _FAMILY = 0x2000, 0x8000, 0x100000, 0x200000

# Whether a verdict depends on a cubin's toolkit, given its target and if its ABI is new.
NeedsDate = Callable[[Target, bool], bool]


class _Entry(NamedTuple):
    kind: int
    header_size: int  # for a member of a group: its offset in the group's payload
    size: int
    compressed_size: int
    options_offset: int
    minor: int
    major: int
    architecture: int
    name_offset: int
    name_size: int
    flags: int
    decompressed_size: int


class FatbinReader:
    def __init__(self, budget: Budget, needs_date: NeedsDate) -> None:
        self._budget = budget
        self._needs_date = needs_date

    def read(self, window: Window, into: Contents) -> None:
        """A run of fatbins, as a linker lays them out, with zeros between."""
        offset = 0
        while offset < window.size:
            self._budget.count()
            if window.peek(offset, 1) == b"\0":
                padding = window.peek(offset, 4096)
                offset += len(padding) - len(padding.lstrip(b"\0"))
                continue
            magic, header_size, size = window.fields(_HEADER, offset, "a fatbin header")
            if magic != MAGIC or header_size < struct.calcsize(_HEADER):
                raise Unreadable(f"the fatbin header at byte {window.start + offset} is corrupt")
            body = window.part(offset + header_size, size, "a fatbin")
            found = list(self._images(body))
            if images := tuple(filter(None, found)):
                into.fatbins[images] += 1
                into.stubs[images] += len(images) == 1 and self._is_stub(body)
            elif found:
                into.opaque += 1
            offset += header_size + size

    def _is_stub(self, body: Window) -> bool:
        """nvcc's link step adds a cubin with no code, for its default architecture."""
        entry = self._entry(body, 0)
        if entry.kind != _CUBIN_KIND or max(entry.size, entry.decompressed_size) > _LARGEST_STUB:
            return False
        try:
            cubin = _Payload(
                entry, body.part(entry.header_size, entry.size, ""), self._budget
            ).window()
        except Unreadable:
            return False
        data = cubin.peek(0, cubin.size)
        return data.startswith(ELF_MAGIC) and b".text." not in data

    def _entry(self, window: Window, offset: int) -> _Entry:
        self._budget.count()
        return _Entry(*window.fields(_ENTRY, offset, "a fatbin entry"))

    def _images(self, body: Window) -> Iterator[Image | None]:
        offset = 0
        while offset < body.size:
            entry = self._entry(body, offset)
            if entry.header_size < _ENTRY_SIZE - 16:  # the oldest entries lack the last two fields
                raise Unreadable(f"the fatbin entry at byte {body.start + offset} is corrupt")
            header = body.part(offset, entry.header_size, "a fatbin entry")
            stored = body.part(offset + entry.header_size, entry.size, "a fatbin entry")
            payload = _Payload(entry, stored, self._budget)
            if entry.kind == _GROUP_KIND:
                for member in self._members(header):
                    yield self._image(member, payload, member.header_size, member.size)
            else:
                yield self._image(entry, payload, 0, None)
            offset += entry.header_size + entry.size

    def _members(self, header: Window) -> Iterator[_Entry]:
        """`fatbinary --concat` compresses entries together, and lists them in the header."""
        (count,) = header.fields("<I", _ENTRY_SIZE, "a group of entries")
        offset = _ENTRY_SIZE + 8
        for _ in range(count):
            member = self._entry(header, offset)
            ends = [_ENTRY_SIZE]
            if member.name_offset:
                ends.append(member.name_offset + member.name_size + 1)
            if member.options_offset:
                where, size = header.fields("<II", offset + member.options_offset, "an entry")
                ends.append(where + size + 1)
            offset += (max(ends) + 7) // 8 * 8
            yield member

    def _image(
        self, entry: _Entry, payload: _Payload, start: int, size: int | None
    ) -> Image | None:
        if entry.kind not in (_PTX_KIND, _CUBIN_KIND):
            return None
        if not 10 <= entry.architecture < 1000:
            raise Unreadable(f"a fatbin entry names the architecture {entry.architecture}")
        suffix = SPECIFIC if entry.flags & _SPECIFIC else FAMILY if entry.flags & _FAMILY else PLAIN
        target = Target.numbered(entry.architecture, suffix)
        if entry.kind == _PTX_KIND:
            return Image(PTX, target, Version(entry.major, entry.minor), payload.packing)
        # For a cubin, `minor` is its ELF ABI.
        if not self._needs_date(target, entry.minor >= NEW_ABI):
            return Image(CUBIN, target, None, payload.packing)
        data = payload.window()
        cubin = data if size is None else data.part(start, size, "a grouped cubin")
        return read_cubin(read_elf(cubin), self._budget)._replace(
            target=target, packing=payload.packing
        )


class _Payload:
    def __init__(self, entry: _Entry, stored: Window, budget: Budget) -> None:
        self._entry, self._stored, self._budget = entry, stored, budget
        zstd = "zstd" if entry.flags & _ZSTD else None
        self.packing = "concat" if entry.kind == _GROUP_KIND else zstd
        self._plain = None if entry.flags & (_LZ4 | _ZSTD) else stored
        if self._plain is None:
            stored.part(0, entry.compressed_size, "a compressed image")

    def window(self) -> Window:
        if self._plain is None:
            data = self._decompress()
            self._plain = Window(io.BytesIO(data), 0, len(data))
        return self._plain

    def _decompress(self) -> bytes:
        import lz4.block
        import zstandard

        size, most = self._entry.decompressed_size, self._budget.limits.image_bytes
        if max(size, self._entry.compressed_size) > most:
            raise Unreadable(f"an image claims {size:,} bytes; the limit is {most // MIB:,} MiB")
        self._budget.unpack(size)
        packed = self._stored.read(0, self._entry.compressed_size, "a compressed image")
        try:
            if self._entry.flags & _LZ4:
                return bytes(lz4.block.decompress(packed, uncompressed_size=size))
            return zstandard.ZstdDecompressor().stream_reader(packed).read(size)
        except (lz4.block.LZ4BlockError, zstandard.ZstdError):
            raise Unreadable("a compressed image is corrupt") from None

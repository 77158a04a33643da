"""The headers and section tables of ELF files.

pyelftools builds an object for each section and trusts the sizes that it reads. This runs on
every cubin of an untrusted library, and needs only names and ranges.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import NamedTuple

from .._model.errors import Unreadable
from .source import MIB, Budget, Window

ELF_MAGIC = b"\x7fELF"
CUDA_MACHINE = 190
SYMBOL_TABLE, NO_BITS = 2, 8  # kinds of section
DATA_KINDS = (1, 0x6FFF4C0B)  # SHT_PROGBITS and SHT_LLVM_OFFLOADING
EXECUTABLE = 0x4  # a section's flag
_RELOCATABLE = 1  # a kind of file
_LOADED_SEGMENT = 1
_ESCAPED_INDEX = 0xFFFF
_BYTE_ORDERS = {1: "<", 2: ">"}
_LONGEST_NAME = 64
_CPUS = {
    3: "x86", 8: "mips", 20: "ppc", 21: "ppc64", 22: "s390x", 40: "arm", 62: "x86_64",
    183: "aarch64", 243: "riscv64", 258: "loongarch64",
}  # fmt: skip


class _Layouts(NamedTuple):
    header: str  # from e_machine on
    section: str
    segment: str
    symbol: str


_LAYOUTS = {
    1: _Layouts("HI4xIII2xHHHHH", "III4xIIII", "II8xI", "I8xBBH"),
    2: _Layouts("HI8xQQI2xHHHHH", "IIQ8xQQII", "I4xQ16xQ", "IBBH16x"),
}


class Elf(NamedTuple):
    window: Window
    abi: int
    order: str
    layouts: _Layouts
    machine: int
    version: int
    segments_offset: int
    table_offset: int
    flags: int
    segment_size: int
    segments: int
    entry_size: int
    sections: int
    names_index: int

    @property
    def cpu(self) -> str:
        name = _CPUS.get(self.machine, f"ELF machine {self.machine}")
        return "ppc64le" if name == "ppc64" and self.order == "<" else name

    @property
    def is_64_bit(self) -> bool:
        return self.layouts is _LAYOUTS[2]

    @property
    def is_relocatable(self) -> bool:
        return self.window.fields(self.order + "H", 16, "the ELF header") == (_RELOCATABLE,)

    @property
    def tables_end(self) -> int:
        return max(
            self.table_offset + self.sections * self.entry_size,
            self.segments_offset + self.segments * self.segment_size,
        )


class Section(NamedTuple):
    name: bytes  # its start, if it is long
    kind: int
    flags: int
    offset: int
    size: int
    link: int
    info: int

    def within(self, window: Window) -> Window:
        return window.part(self.offset, self.size, f"section {self.name.decode(errors='replace')}")


def read_elf_header(window: Window) -> Elf:
    identity = window.read(0, 16, "the ELF header")
    layouts, order = _LAYOUTS.get(identity[4]), _BYTE_ORDERS.get(identity[5])
    if not identity.startswith(ELF_MAGIC) or not layouts or not order:
        raise Unreadable("its ELF header is corrupt")
    header = window.fields(order + layouts.header, 18, "the ELF header")
    return Elf(window, identity[8], order, layouts, *header)


def read_elf(window: Window) -> Elf:
    elf = read_elf_header(window)
    if elf.segments:  # in a cubin this table comes last, so it is the first to be cut off
        window.part(elf.segments_offset, elf.segments * elf.segment_size, "the segment table")
    return elf


def elf_sections(elf: Elf, budget: Budget) -> list[Section]:
    window, layout = elf.window, elf.order + elf.layouts.section
    if not elf.table_offset or elf.entry_size < struct.calcsize(layout):
        raise Unreadable("its ELF section table is missing or corrupt")
    # Counts too large for the header are kept in section 0.
    *_, long_count, long_index, _ = window.fields(layout, elf.table_offset, "the section table")
    count = elf.sections or long_count
    names_index = long_index if elf.names_index == _ESCAPED_INDEX else elf.names_index
    table = window.part(elf.table_offset, count * elf.entry_size, "the section table")
    budget.count_small(count)
    rows = list(table.rows(layout, elf.entry_size))
    if names_index >= count:
        raise Unreadable("its ELF section table is missing or corrupt")
    names = Section(b"names", *rows[names_index][1:]).within(window)
    if names.size > MIB:
        return [Section(names.text(name, _LONGEST_NAME), *rest) for name, *rest in rows]
    text = names.peek(0, names.size)  # one read, as a wheel can have tens of thousands of cubins
    if max(rows)[0] > len(text):
        raise Unreadable("its ELF section table is missing or corrupt")
    return [
        Section(text[row[0] : row[0] + _LONGEST_NAME].partition(b"\0")[0], *row[1:]) for row in rows
    ]


def loaded_ranges(elf: Elf) -> Iterator[Window]:
    """What the loader maps, in order and without overlap. It needs no section table."""
    layout = elf.order + elf.layouts.segment
    if not elf.segments or elf.segment_size < struct.calcsize(layout):
        raise Unreadable("its ELF section table is missing or corrupt")
    table = elf.window.part(elf.segments_offset, elf.segments * elf.segment_size, "a table")
    end = 0
    for kind, offset, size in sorted(table.rows(layout, elf.segment_size)):
        if kind == _LOADED_SEGMENT and size and offset + size > end:
            start, end = max(offset, end), offset + size
            yield elf.window.part(start, end - start, "a segment")

"""The section tables of ELF and PE files.

pyelftools builds an object for each section and trusts the sizes that it reads. This runs on
every cubin of an untrusted library, and needs only names and ranges.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import NamedTuple

from .._model.errors import Unreadable
from .source import Budget, Window

ELF_MAGIC = b"\x7fELF"
CUDA_MACHINE = 190
_NO_BITS = 8
_ESCAPED_INDEX = 0xFFFF
# By ELF class: the header from e_machine on, and the start of a section header.
_LAYOUTS = {1: ("HI4xIII2xHHHHH", "II8xIII"), 2: ("HI8xQQI2xHHHHH", "II16xQQI")}
_BYTE_ORDERS = {1: "<", 2: ">"}
_LONGEST_NAME = 32


class Elf(NamedTuple):
    window: Window
    abi: int
    section_layout: str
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


def read_elf(window: Window) -> Elf:
    identity = window.read(0, 16, "the ELF header")
    layouts, order = _LAYOUTS.get(identity[4]), _BYTE_ORDERS.get(identity[5])
    if not identity.startswith(ELF_MAGIC) or not layouts or not order:
        raise Unreadable("its ELF header is corrupt")
    header = window.fields(order + layouts[0], 18, "the ELF header")
    elf = Elf(window, identity[8], order + layouts[1], *header)
    if elf.segments:  # in a cubin this table comes last, so it is the first to be cut off
        window.part(elf.segments_offset, elf.segments * elf.segment_size, "the segment table")
    return elf


def elf_sections(
    elf: Elf, wanted: tuple[bytes, ...], budget: Budget
) -> Iterator[tuple[bytes, Window]]:
    window, layout = elf.window, elf.section_layout
    if not elf.table_offset or elf.entry_size < struct.calcsize(layout):
        raise Unreadable("its ELF section table is missing or corrupt")
    # Counts too large for the header are kept in section 0.
    _, _, _, long_count, long_index = window.fields(layout, elf.table_offset, "the section table")
    count = elf.sections or long_count
    names_index = long_index if elf.names_index == _ESCAPED_INDEX else elf.names_index
    table = window.part(elf.table_offset, count * elf.entry_size, "the section table")
    budget.count(count // 16)  # sections are cheap to skip, and a static library has many

    def section(index: int) -> tuple[int, ...]:
        return table.fields(layout, index * elf.entry_size, "the section table")

    _, _, names_offset, names_size, _ = section(names_index)
    names = window.part(names_offset, names_size, "the section names")
    for name_offset, kind, offset, size, _ in [section(index) for index in range(count)]:
        name = names.peek(name_offset, _LONGEST_NAME).partition(b"\0")[0]
        if name in wanted and kind != _NO_BITS:
            yield name, window.part(offset, size, f"section {name.decode()}")


def is_pe(window: Window) -> bool:
    head = window.peek(0, 64)
    if len(head) < 64 or not head.startswith(b"MZ"):
        return False
    offset = int.from_bytes(head[60:], "little")
    return offset < window.size and window.peek(offset, 4) == b"PE\0\0"


def pe_sections(window: Window, wanted: tuple[bytes, ...]) -> Iterator[tuple[bytes, Window]]:
    (start,) = window.fields("<I", 60, "the PE header")
    count, optional_size = window.fields("<6xH12xH", start, "the PE header")
    names = {name[:8]: name for name in wanted}  # PE cuts names to eight bytes
    for index in range(count):
        entry = start + 24 + optional_size + index * 40
        name, used, size, offset = window.fields("<8sI4xII", entry, "the section table")
        if name in names:
            yield names[name], window.part(offset, min(used or size, size), "a device section")

"""What a cubin records of each kernel: its name, registers, memory and bounds."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from math import prod
from typing import Any, NamedTuple

from .._model.errors import Unreadable
from .cubin import attributes
from .elf import CUDA_MACHINE, SYMBOL_TABLE, Section, elf_sections, read_elf
from .source import Budget, Window

_FUNCTION, _KERNEL = 2, 0x10  # in a symbol's st_info, and in its st_other
_LOCAL = 0  # the binding in st_info
_ESCAPED_INDEX, _INDEX_TABLE = 0xFFFF, 18  # a section's number that is kept in a table of that kind
_INFO, _OWN_INFO, _OWN_SHARED = b".nv.info", b".nv.info.", b".nv.shared."
_REGISTERS, _STACK = 0x2F, 0x12  # in the cubin's info, each with a symbol
_MAX_THREADS, _REQUIRED_THREADS, _BARRIERS = 0x05, 0x10, 0x4C  # in a kernel's own
_OWN_ATTRIBUTES = frozenset({_MAX_THREADS, _REQUIRED_THREADS, _BARRIERS})
_UNBOUNDED_STACK = 0xFFFFFFFF
_CORRUPT_SYMBOLS = "a cubin's symbol table is corrupt"
_CORRUPT_INFO = "a cubin's record of its kernels is corrupt"


class Symbol(NamedTuple):
    name: str
    number: int
    code: int  # its section's number
    is_static: bool


class Resources(NamedTuple):
    registers: int
    shared_bytes: int
    stack_bytes: int | None  # None where no bound is recorded, as with recursion
    max_threads: int | None  # .maxntid
    required_threads: int | None  # .reqntid
    barriers: int
    code_bytes: int


class Cubin:
    def __init__(self, window: Window, budget: Budget) -> None:
        self._window, self._budget = window, budget
        self._elf = read_elf(window)
        if self._elf.machine != CUDA_MACHINE:
            raise Unreadable("an image that should be a cubin is not one")
        self._sections = elf_sections(self._elf, budget)
        self.is_relocatable = self._elf.is_relocatable

    def symbols(self) -> Iterator[Symbol]:
        """Those of its kernels."""
        sections = self._sections
        table = self._of_kind(SYMBOL_TABLE)
        if table is None and not any(each.name.startswith(b".text.") for each in sections):
            return
        if table is None or table.link >= len(sections):
            raise Unreadable(_CORRUPT_SYMBOLS)
        layout = self._elf.order + self._elf.layouts.symbol
        row_size = struct.calcsize(layout)
        self._budget.count_small(table.size // row_size)
        names, room = self._content(sections[table.link]), self._window.size
        rows = table.within(self._window).rows(layout, row_size)
        for number, (start, info, other, code) in enumerate(rows):
            if other & _KERNEL and info & 0xF == _FUNCTION and code:
                end = names.find(b"\0", start)
                room -= end - start  # names that overlap could make far more text than the file has
                code = self._long_index(number) if code == _ESCAPED_INDEX else code
                if end <= start or room < 0 or code >= len(sections):
                    raise Unreadable(_CORRUPT_SYMBOLS)
                name = names[start:end].decode(errors="replace")
                yield Symbol(name, number, code, is_static=info >> 4 == _LOCAL)

    def kernels(self, reserve: int) -> Iterator[tuple[str, Resources]]:
        """`reserve` is the driver's part of a shared section that is not empty."""
        # A kernel's own sections give the number of its code's.
        infos = {s.info: s for s in self._sections if s.name.startswith(_OWN_INFO)}
        shared = {s.info: s.size for s in self._sections if s.name.startswith(_OWN_SHARED)}
        figures, room = self._figures(), self._window.size
        for name, number, code, _ in self.symbols():
            text, info = self._sections[code], infos.get(code)
            if info is None or (room := room - info.size) < 0:
                raise Unreadable(_CORRUPT_INFO)
            own = dict(attributes(self._content(info), _OWN_ATTRIBUTES))
            stack = figures.get((_STACK, number))
            # The older ABI has these two in the code's section header too, or only there.
            registers = figures.get((_REGISTERS, number), text.info >> 24)
            barriers = own[_BARRIERS][:1] if _BARRIERS in own else [text.flags >> 20 & 31]
            smem = shared.get(code, 0)
            if not registers or not barriers:
                raise Unreadable(_CORRUPT_INFO)
            yield (
                name,
                Resources(
                    registers=registers,
                    shared_bytes=smem - reserve if smem >= reserve else smem,
                    stack_bytes=None if stack == _UNBOUNDED_STACK else stack,
                    max_threads=_threads(own.get(_MAX_THREADS)),
                    required_threads=_threads(own.get(_REQUIRED_THREADS)),
                    barriers=barriers[0],
                    code_bytes=text.size,
                ),
            )
        self._budget.count_small((self._window.size - room) // 4)

    def _figures(self) -> dict[tuple[int, int], int]:
        """By attribute and symbol."""
        info = next((each for each in self._sections if each.name == _INFO), None)
        records = self._content(info) if info else b""
        self._budget.count_small(len(records) // 4)
        figures = {}
        for attribute, value in attributes(records, (_REGISTERS, _STACK)):
            symbol, figure = _unpacked("<II", value)
            figures[attribute, symbol] = figure
        return figures

    def _long_index(self, symbol: int) -> int:
        table = self._of_kind(_INDEX_TABLE)
        if table is None:
            raise Unreadable(_CORRUPT_SYMBOLS)
        return int(table.within(self._window).fields("<I", 4 * symbol, "a symbol's section")[0])

    def _of_kind(self, kind: int) -> Section | None:
        return next((each for each in self._sections if each.kind == kind), None)

    def _content(self, section: Section) -> bytes:
        return self._window.read(section.offset, section.size, "a cubin's section")


def _threads(dimensions: bytes | None) -> int | None:
    return None if dimensions is None else int(prod(_unpacked("<III", dimensions)))


def _unpacked(layout: str, value: bytes) -> tuple[Any, ...]:
    try:
        return struct.unpack(layout, value)
    except struct.error:
        raise Unreadable(_CORRUPT_INFO) from None

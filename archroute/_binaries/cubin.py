"""A cubin's target and toolkit. Each generation of ptxas records them in its own place."""

from __future__ import annotations

from collections.abc import Container, Iterator

from .._model.errors import Unreadable
from .._model.target import FAMILY, PLAIN, SPECIFIC, Suffix, Target
from .._model.version import Version
from .elf import CUDA_MACHINE, ELF_MAGIC, NO_BITS, Elf, elf_sections, read_elf
from .image import Image
from .source import Budget, Window

NEW_ABI = 8  # Blackwell from CUDA 12.8, and every target from CUDA 13
_OLD_ABI_SPECIFIC, _NEW_ABI_SPECIFIC = 0x800, 0x8  # bits of e_flags, up to CUDA 12.9
_COMPAT, _INFO, _INFO_OF_CUDA_12 = b".nv.compat", b".note.nv.cuinfo", b".note.nv.cuver"
_TOOLS = b".note.nv.tkinfo"  # the options of the tools that made it
_SPECIFIC_ATTRIBUTE, _SIZED_FORMAT = 9, 4
_FIRST_SPECIFIC_TOOLKIT = Version(12, 0)
_FIRST_NEW_ABI_TOOLKIT, LAST_OLD_ABI_TOOLKIT = Version(12, 8), Version(12, 9)


def read_cubin(window: Window, budget: Budget) -> Image:
    elf = read_elf(window)
    if elf.machine != CUDA_MACHINE:
        raise Unreadable("an image that should be a cubin is not one")
    sections = {
        section.name: section.within(window)
        for section in elf_sections(elf, budget)
        if section.name in (_COMPAT, _INFO, _INFO_OF_CUDA_12, _TOOLS) and section.kind != NO_BITS
    }
    if elf.abi < NEW_ABI:
        return old_abi_cubin(elf)
    digits = elf.flags >> 8 & 0xFF
    suffix: Suffix = PLAIN
    if elf.flags & _NEW_ABI_SPECIFIC or _declares_specific(sections.get(_COMPAT)):
        suffix = SPECIFIC
    elif _TOOLS in sections and b"-arch sm_%df " % digits in sections[_TOOLS].peek(0, 4096):
        suffix = FAMILY
    toolkit = _FIRST_NEW_ABI_TOOLKIT if _INFO_OF_CUDA_12 in sections else None
    if _INFO in sections:
        toolkit = _noted_toolkit(sections[_INFO])
    return _image(elf, digits, suffix, toolkit)


def old_abi_cubin(elf: Elf) -> Image:
    """Its header says everything."""
    toolkit = Version(*divmod(elf.version, 10))
    # The bit meant something else before there were `a` targets.
    specific = bool(elf.flags & _OLD_ABI_SPECIFIC) and toolkit >= _FIRST_SPECIFIC_TOOLKIT
    return _image(elf, elf.flags & 0xFF, SPECIFIC if specific else PLAIN, toolkit)


def _image(elf: Elf, digits: int, suffix: Suffix, toolkit: Version | None) -> Image:
    if digits < 10:
        raise Unreadable("its cubin header names no architecture")
    return Image(
        kind="cubin",
        target=Target.numbered(digits, suffix),
        offset=elf.window.start,
        size=elf.window.size,
        payload=lambda: elf.window,
        version=toolkit,
        new_abi=elf.abi >= NEW_ABI,
    )


def has_no_code(window: Window) -> bool:
    """For a small cubin, which is read whole."""
    data = window.peek(0, window.size)
    return data.startswith(ELF_MAGIC) and b".text." not in data


def _declares_specific(section: Window | None) -> bool:
    found = attributes(section.peek(0, 4096) if section else b"", {_SPECIFIC_ATTRIBUTE})
    return any(any(value[:1]) for _, value in found)


def attributes(records: bytes, wanted: Container[int]) -> Iterator[tuple[int, bytes]]:
    """A record is a format, an attribute and two bytes: its value, or its value's length."""
    position, last = 0, len(records) - 4
    while position <= last:
        start, end = position + 2, position + 4
        if records[position] == _SIZED_FORMAT:
            start, end = end, end + records[start] + (records[start + 1] << 8)
        if records[position + 1] in wanted:
            yield records[position + 1], records[start:end]
        position = end


def _noted_toolkit(note: Window) -> Version:
    (name_size,) = note.fields("<I", 0, "the toolkit note")
    (number,) = note.fields("<4xH", 12 + (name_size + 3) // 4 * 4, "the toolkit note")
    return Version(*divmod(number, 10))

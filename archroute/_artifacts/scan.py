"""Finding the device code in a file or folder, by content. Nothing is loaded or run."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from archroute._artifacts import archives, fatbin, sections
from archroute._artifacts.cubin import read_cubin
from archroute._artifacts.image import Contents, Image
from archroute._artifacts.ptx_module import may_be_ptx, read_ptx
from archroute._artifacts.source import Budget, Limits, Unreadable, Window
from archroute._database.database import Database
from archroute._errors import InvalidInput
from archroute._routing.compatibility import PTX

_LINKED, _RELOCATABLE = b".nv_fatbin", b"__nv_relfatbin"
_MAGICS = (sections.ELF_MAGIC, fatbin.MAGIC, archives.AR_MAGIC, *archives.ZIP_MAGICS, b"MZ")
_KINDS = "Give PTX, a cubin, a fatbin, an object, a library, an executable, a wheel or a folder."
REBUILD = "Build or download the file again; docs/check.md lists the limits."


class _Unrecognised(Exception):
    """The bytes are of no kind that can hold device code."""


class Scanner:
    def __init__(
        self, db: Database, needs_date: fatbin.NeedsDate, limits: Limits | None = None
    ) -> None:
        self._db = db
        self._needs_date = needs_date
        self._limits = limits or Limits()

    def named(self, path: str, label: str | None = None) -> list[Contents]:
        """A path that the user named. If it is itself unusable, that is an error."""
        label = label or path
        try:
            mode = os.stat(path).st_mode
            if stat.S_ISDIR(mode):
                return list(self._folder(path))
            if not stat.S_ISREG(mode):
                raise InvalidInput(f"{label} is not a regular file.", _KINDS)
            return self._file(path, label)
        except _Unrecognised:
            raise InvalidInput(f"{label} is empty, or of no kind that is read.", _KINDS) from None
        except Unreadable as error:
            raise InvalidInput(f"Cannot read {label}: {error}.", REBUILD) from None
        except OSError as error:
            raise InvalidInput(f"Cannot read {label}: {error.strerror}.", _KINDS) from None

    def found(self, path: str) -> list[Contents]:
        """A file met among others: skipped if unrecognised, and reported if unreadable."""
        try:
            return self._file(path, path) if os.path.isfile(path) else []
        except _Unrecognised:
            return []
        except Unreadable as error:
            return [Contents(path, error=str(error))]
        except OSError as error:
            return [Contents(path, error=error.strerror)]

    def _folder(self, top: str) -> Iterator[Contents]:
        seen = set()
        pending = [(top, 0)]
        while pending:
            folder, depth = pending.pop()
            if depth > (deepest := self._limits.folder_depth):
                yield Contents(folder, error=f"it lies past the limit of {deepest} folders deep")
                continue
            try:
                with os.scandir(folder) as listing:
                    entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
            except OSError as error:
                if folder is top:
                    raise
                yield Contents(folder, error=error.strerror)
                continue
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    pending.append((entry.path, depth + 1))
                elif os.path.isdir(entry.path):
                    if not Path(entry.path).resolve().is_relative_to(Path(top).resolve()):
                        yield Contents(entry.path, unfollowed=True)
                elif (real := os.path.realpath(entry.path)) not in seen:  # libx.so -> libx.so.1
                    seen.add(real)
                    yield from self.found(entry.path)

    def _file(self, path: str, label: str) -> list[Contents]:
        with open(path, "rb") as file:
            return self.window(Window(file, 0, os.fstat(file.fileno()).st_size), label)

    def window(self, window: Window, label: str) -> list[Contents]:
        return self._read(window, label, Budget(self._limits, window.size), 0)

    def _read(self, window: Window, label: str, budget: Budget, depth: int) -> list[Contents]:
        head = window.peek(0, archives.HEAD_BYTES)
        if head.startswith(archives.ZIP_MAGICS):
            members = archives.zip_members(window, budget, _worth_unpacking)
            return self._archive(members, label, budget, depth + 1)
        if head.startswith(archives.AR_MAGIC):
            return self._archive(archives.ar_members(window, budget), label, budget, depth + 1)
        if head.startswith(archives.THIN_AR_MAGIC):
            raise Unreadable("a thin archive only names its members; check those instead")
        contents = Contents(label)
        reader = fatbin.FatbinReader(budget, self._needs_date)
        if head.startswith(fatbin.MAGIC):
            reader.read(window, contents)
        elif head.startswith(sections.ELF_MAGIC):
            elf = sections.read_elf(window)
            if elf.machine == sections.CUDA_MACHINE:
                contents.fatbins[(read_cubin(elf, budget),)] += 1
            else:
                _read_host(
                    sections.elf_sections(elf, (_LINKED, _RELOCATABLE), budget), reader, contents
                )
        elif sections.is_pe(window):
            _read_host(sections.pe_sections(window, (_LINKED, _RELOCATABLE)), reader, contents)
        elif may_be_ptx(head) and (module := read_ptx(self._db, window, budget)):
            contents.module = module
            contents.fatbins[(Image(PTX, module.target, module.version),)] += 1
        else:
            raise _Unrecognised
        return [contents] if contents.fatbins or contents.opaque else []

    def _archive(
        self, members: Iterator[archives.Member], label: str, budget: Budget, depth: int
    ) -> list[Contents]:
        budget.nest(depth)
        found = []
        for name, opened in members:
            path = f"{label}/{name}"
            try:
                with opened() as window:
                    found += self._read(window, path, budget, depth) if window else []
            except _Unrecognised:
                continue
            except Unreadable as error:
                if budget.spent:
                    raise
                found.append(Contents(path, error=str(error)))
        return found


def _worth_unpacking(head: bytes) -> bool:
    return head.startswith(_MAGICS) or may_be_ptx(head)


def _read_host(
    found: Iterator[tuple[bytes, Window]], reader: fatbin.FatbinReader, into: Contents
) -> None:
    """Relocatable code counts only until it is linked; after that the driver never sees it."""
    every = list(found)
    for _, window in [section for section in every if section[0] == _LINKED] or every:
        reader.read(window, into)

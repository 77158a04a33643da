"""glibc's loader, played through on the files."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from .._database.libraries import is_of_driver, stem
from .._host.loader import system_places, variable_folders
from .._model.errors import Unreadable
from .dynamic import Dynamic, read_dynamic, read_symbols


class Failure(NamedTuple):
    kind: Literal[
        "missing",
        "unreached",  # it is in a package, where the loader does not look
        "unreadable",
        "symbol",
        "version",
        # Not the loader's own:
        "named",  # missing, and only perhaps opened
        "older",  # than the package was built for
        "other_cuda",
    ]
    user: str  # the path of the library that asks
    library: str  # the name that it asks for
    found: str | None = None
    detail: str = ""  # the symbol, the version, or why it cannot be read


class Preloads(NamedTuple):
    """What Python code loads by its path, so that the loader need not find it. By name."""

    first: Mapping[str, str] = {}  # ahead of LD_LIBRARY_PATH
    last: Mapping[str, str] = {}  # where the loader has failed
    unsure: Mapping[str, str] = {}  # it is there, and nothing is known to load it


class Exports(NamedTuple):
    """Symbols that carry no version are told by their names."""

    pattern: re.Pattern[bytes]
    libraries: Sequence[str]  # stems


class Files:
    """Each is read once, however many processes load it."""

    def __init__(self, exports: Sequence[Exports]) -> None:
        self.dynamic, self.symbols = cache(read_dynamic), cache(read_symbols)
        self.exports = exports
        self.variable = variable_folders()


class Process:
    def __init__(self, files: Files, rpath: tuple[str, ...] = ()) -> None:
        self._files, self._rpath = files, rpath  # the program's
        self.loaded: dict[str, Dynamic] = {}

    def fork(self) -> Process:
        child = Process(self._files, self._rpath)
        child.loaded = dict(self.loaded)
        return child

    def open(self, library: Dynamic, preloads: Preloads) -> list[Failure]:
        """As `dlopen` of a path, but it goes on after a failure, so as to find them all.

        A library with no path stands for code that opens what it needs by name.
        """
        name = library.soname or library.path
        if name in self.loaded and self.loaded[name].path == library.path:
            return []
        if library.path:
            self.loaded.setdefault(name, library)
        failures: list[Failure] = []
        new, pending = [library], deque([(library, self._rpath)])
        while pending:
            user, inherited = pending.popleft()
            inherited = (*user.rpath, *inherited)
            for needed in user.needed:
                if needed in self.loaded or is_of_driver(needed):
                    continue
                found, failure = self._find(needed, user, inherited, preloads)
                if failure:
                    failures.append(failure)
                if found:
                    self.loaded[needed] = found
                    new.append(found)
                    pending.append((found, inherited))
        return [
            *failures,
            *(failure for user in new if user.path for failure in self._unbound(user)),
        ]

    def _find(
        self, name: str, user: Dynamic, rpath: tuple[str, ...], preloads: Preloads
    ) -> tuple[Dynamic | None, Failure | None]:
        places = search_order(name, user, rpath, preloads, self._files.variable)
        for path in (*places, preloads.unsure.get(name)):
            if path is None or not os.path.isfile(path):
                continue
            try:
                found = self._files.dynamic(_tidied(path))
            except Unreadable as error:
                return None, Failure("unreadable", user.path, name, _tidied(path), str(error))
            if found.cpu == user.cpu:
                is_sure = path in places
                return found, None if is_sure else Failure("unreached", user.path, name, path)
        return None, Failure("missing", user.path, name)

    def _unbound(self, user: Dynamic) -> Iterator[Failure]:
        """The first version or symbol that each of its libraries lacks."""
        try:
            yield from {each.library: each for each in reversed([*self._lacks(user)])}.values()
        except Unreadable as error:
            yield Failure("unreadable", user.path, os.path.basename(user.path), None, str(error))

    def _lacks(self, user: Dynamic) -> Iterator[Failure]:
        symbols = self._files.symbols
        own = symbols(user.path)
        for library, version in sorted(own.needs):
            if found := self.loaded.get(library):
                offered = symbols(found.path).versions
                if offered and version not in offered:
                    yield Failure("version", user.path, library, found.path, version)
        is_whole = all(name in self.loaded or is_of_driver(name) for name in user.needed)
        exports = [
            (each.pattern, name)
            for each in self._files.exports
            if is_whole and (name := self._first_of(each.libraries))
        ]
        for symbol, need in own.wanted.items():
            home = need.library if need else next((n for p, n in exports if p.match(symbol)), "")
            found = self.loaded.get(home)
            if found and not any(symbols(e.path).offers(symbol, need) for e in self._from(found)):
                yield Failure("symbol", user.path, home, found.path, os.fsdecode(symbol))

    def _first_of(self, stems: Sequence[str]) -> str | None:
        return next((name for each in stems for name in self.loaded if stem(name) == each), None)

    def _from(self, likeliest: Dynamic) -> Iterator[Dynamic]:
        """The loader takes a symbol from any library that has it."""
        yield likeliest
        yield from self.loaded.values()


def search_order(
    name: str, user: Dynamic, rpath: Sequence[str], preloads: Preloads, variable: Sequence[str]
) -> list[str | None]:
    """`rpath` is the user's own, then that of each library that led to it, then the program's."""

    def inside(folders: Sequence[str]) -> Iterator[str]:
        return (os.path.join(folder, name) for folder in folders)

    return [
        *inside(rpath if user.runpath is None else ()),
        preloads.first.get(name),
        *inside(variable),
        *inside(user.runpath or ()),
        *system_places(name),
        preloads.last.get(name),
    ]


def program_rpath(program: str) -> tuple[str, ...]:
    """It serves all that the program loads, as conda relies on."""
    try:
        return read_dynamic(os.path.realpath(program)).rpath
    except Unreadable:  # a script that starts it
        return ()


def _tidied(path: str) -> str:
    """Without `..`, which follows links, but still by the name that was asked for."""
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)

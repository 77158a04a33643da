"""The host's copies of ptxas, and the one order of preference among them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from .._database import lookup
from .._database.database import Database, Toolkit, lowest_target_ptx
from .._model.errors import InvalidInput
from .._model.notice import Notice, notice
from .._model.record import Record
from .._model.version import Version
from . import ptxas, search
from .python import Python

PIN_VARIABLE = "ARCHROUTE_PTXAS"
_MOST_REMEMBERED = 256


class Assembler(Record):
    toolkit: Toolkit
    source: str  # how it was found

    @property
    def pinned(self) -> bool:
        return self.source == PIN_VARIABLE


class Listing(Record):
    working: list[Assembler]  # the preferred one first
    broken: list[Notice]
    pin_error: InvalidInput | None = None


class Assemblers:
    def __init__(self, db: Database, python: Python) -> None:
        self._db, self._python = db, python
        self._pin = os.environ.get(PIN_VARIABLE, "").strip()
        self._by_path: dict[str, Toolkit] = {}
        self._hung: dict[str, tuple[str, str]] = {}  # so that none is waited for twice
        self._asked: dict[str, ptxas.Run | OSError] = {}  # by a search, and not yet read
        self._searched: Listing | None = None

    def in_order(self) -> Iterator[Assembler]:
        """The pinned one, then the rest, newest first. A wrong pin raises `InvalidInput`.

        The host is searched only when more than the pinned one is wanted.
        """
        pinned = self._pinned()
        if pinned:
            yield Assembler(toolkit=pinned, source=PIN_VARIABLE)
        for found in self.search().working:
            if pinned is None or found.toolkit.path != pinned.path:
                yield found

    def choose(self, suits: Callable[[Toolkit], bool]) -> Assembler | None:
        """The pinned one whether or not it suits, as the user asked; else the first to suit.

        Its toolkit carries a notice for each broken one, which might have been chosen.
        """
        one = next((one for one in self.in_order() if one.pinned or suits(one.toolkit)), None)
        if one is None or one.pinned:
            return one
        notices = (*one.toolkit.notices, *self.search().broken)
        return Assembler(toolkit=one.toolkit._replace(notices=notices), source=one.source)

    def listing(self) -> Listing:
        """The same order for a report, where a wrong pin is one more finding."""
        found = self.search()
        try:
            return Listing(working=list(self.in_order()), broken=found.broken)
        except InvalidInput as error:
            return Listing(working=found.working, broken=found.broken, pin_error=error)

    def search(self) -> Listing:
        """What the usual places hold, newest first."""
        if self._searched is None:
            working, broken = [], []
            found = list(search.candidates(self._python))
            new = [path for path, _ in found if not (path in self._by_path or path in self._hung)]
            self._asked |= ptxas.ask_versions(new)
            for path, source in found:
                try:
                    working.append(Assembler(toolkit=self.at(path), source=source))
                except InvalidInput as error:
                    message = f"Ignoring a ptxas from {source}: {error.message}"
                    broken.append(notice("ptxas_broken", message, path=path, source=source))
            working.sort(key=lambda one: [-int(n) for n in str(one.toolkit.build).split(".")])
            self._searched = Listing(working=working, broken=broken)
        return self._searched

    def at(self, given: object) -> Toolkit:
        """The toolkit of one ptxas. A release that the database lacks is asked what it knows."""
        path = ptxas.locate(given)
        toolkit = self._by_path.get(path) or self._ask(path)
        if len(self._by_path) < _MOST_REMEMBERED:
            self._by_path[path] = toolkit
        return toolkit

    def build_of(self, path: str, program: str) -> str:
        """The full version of a toolkit's program. One that hangs is waited for only once."""
        if path in self._hung:
            raise ptxas.NoAnswer(*self._hung[path])
        try:
            return ptxas.full_version(path, program, self._asked.pop(path, None))
        except ptxas.NoAnswer as error:
            self._hung[path] = error.message, error.remedy
            raise

    def _pinned(self) -> Toolkit | None:
        if not self._pin:
            return None
        try:
            # A relative pin keeps its first meaning, as do the routes that were made with it.
            self._pin = ptxas.locate(self._pin)
            return self.at(self._pin)
        except InvalidInput as error:
            raise InvalidInput(
                f"{PIN_VARIABLE} is wrong: {error.message}", f"{error.remedy} Or unset it."
            ) from None

    def _ask(self, path: str) -> Toolkit:
        build = self.build_of(path, "ptxas")
        release = Version.of(build)
        toolkit = lookup.nearest_toolkit(self._db, release)._replace(path=path, build=build)
        if release == toolkit.release:
            return toolkit
        ptx = ptxas.newest_ptx(path)
        known = {
            name: lowest_target_ptx(entry, release) for name, entry in self._db.targets.items()
        }
        unknown = notice(
            "toolkit_unknown",
            f"The database does not know CUDA {release}. Its ptxas was asked for its targets and "
            f"PTX version; features are those of {toolkit.release}.",
            lookup.LEARN_HINT,
            toolkit=release,
            stand_in=toolkit.release,
        )
        targets = {target: min(known.get(target, ptx), ptx) for target in ptxas.targets(path)}
        return toolkit._replace(release=release, ptx=ptx, targets=targets, notices=(unknown,))

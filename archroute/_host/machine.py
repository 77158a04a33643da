"""The local machine's facts, each read once, when first needed."""

from __future__ import annotations

import os
import threading
from typing import NamedTuple

from archroute._database import lookup
from archroute._database.database import Database, Toolkit
from archroute._errors import InvalidInput, NoDevice
from archroute._host import inventory, ptxas, search, visibility
from archroute._host.facts import Card, Inventory
from archroute._model.text import is_number, listing, quote
from archroute._model.version import Version

_MOST_ASSEMBLERS = 256


class Found(NamedTuple):
    toolkit: Toolkit
    source: str


class Machine:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._inventory: Inventory | None = None
        self._found: tuple[list[Found], list[str]] | None = None
        self._assemblers: dict[str, Toolkit] = {}
        self._pinned = os.environ.get(search.PTXAS_VARIABLE, "").strip()
        self._locks: dict[int, threading.Lock] = {}

    def inventory(self) -> Inventory:
        # One lock a process: a fork would otherwise inherit it held by a thread that is gone.
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            if self._inventory is None:
                self._inventory = inventory.take()
            return self._inventory

    def driver(self) -> lookup.Driver | None:
        cuda = self.inventory().cuda_version
        return lookup.driver_for(self._db, cuda)._replace(local=True) if cuda else None

    def card(self, name: str) -> Card:
        """The local GPU called `cuda:N`, or by a UUID or its prefix, in lower case."""
        cards = self.inventory().cards
        if name.startswith("cuda"):
            found = self._by_index(cards, name)
        else:
            found = [card for card in cards if len(name) > 4 and _answers_to(card, name)]
            if len({card.uuid for card in found}) > 1:
                raise InvalidInput(
                    f"{quote(name)} fits {listing(card.uuid for card in found)}.",
                    "Give more of the UUID.",
                )
        if not found or found[0].capability is None:
            raise self._no_device(name)
        return found[0]

    @staticmethod
    def _by_index(cards: tuple[Card, ...], name: str) -> list[Card]:
        digits = name.removeprefix("cuda").lstrip(": ") or "0"
        if not is_number(digits):
            raise InvalidInput(f"{quote(name)} is not a device.", "Give one such as cuda:0.")
        index = int(digits)
        unplaced = [c for c in cards if c.cuda_index is None and c.visible is not False]
        unplaced = [card for card in unplaced if not card.lost]
        # The order does not matter among GPUs that all have one capability.
        if len({card.capability for card in unplaced}) == 1:
            count = visibility.certain_count(cards, inventory.visible_devices())
            return unplaced if index < count else []
        return [card for card in cards if card.cuda_index == index]

    def _no_device(self, name: str) -> NoDevice:
        found = self.inventory()
        visible = [f"cuda:{card.cuda_index}" for card in found.cards if card.cuda_index is not None]
        causes = [f"CUDA sees {listing(sorted(visible))}."] if visible else []
        causes += [warning.removesuffix(inventory.BY_NAME).strip() for warning in found.warnings]
        return NoDevice(
            " ".join([f"There is no usable local GPU {quote(name)}.", *causes]),
            f"`archroute detect` lists the devices. {inventory.BY_NAME}",
        )

    def assembler(self, given: object) -> Toolkit:
        """The toolkit of one ptxas. A release that the database lacks is asked what it knows."""
        path = ptxas.locate(given)
        toolkit = self._assemblers.get(path) or self._ask(path)
        if len(self._assemblers) < _MOST_ASSEMBLERS:
            self._assemblers[path] = toolkit
        return toolkit

    def _ask(self, path: str) -> Toolkit:
        build = ptxas.full_version(path)
        release = Version.of(build)
        toolkit = lookup.nearest_toolkit(self._db, release)._replace(path=path, build=build)
        if release == toolkit.release:
            return toolkit
        ptx = ptxas.newest_ptx(path)
        known = {target: Version.of(entry["ptx"]) for target, entry in self._db.targets.items()}
        warning = (
            f"The database does not know CUDA {release}. Its ptxas was asked for its targets and "
            f"PTX version; features are those of {toolkit.release}. {lookup.LEARN_HINT}"
        )
        targets = {target: min(known.get(target, ptx), ptx) for target in ptxas.targets(path)}
        return toolkit._replace(release=release, ptx=ptx, targets=targets, warnings=(warning,))

    def pinned(self) -> Toolkit | None:
        """The ptxas that ARCHROUTE_PTXAS names."""
        try:
            return self.assembler(self._pinned) if self._pinned else None
        except InvalidInput as error:
            raise InvalidInput(
                f"{search.PTXAS_VARIABLE} is wrong: {error.message}", f"{error.remedy} Or unset it."
            ) from None

    def assemblers(self) -> list[Toolkit]:
        """Every working ptxas, in order of preference: the pinned one, then the newest."""
        return [*filter(None, [self.pinned()]), *(one.toolkit for one in self.toolchains()[0])]

    def toolchains(self) -> tuple[list[Found], list[str]]:
        """Every working ptxas, newest first, and a warning for each broken one."""
        if self._found is None:
            found, warnings = [], []
            for path, source in search.candidates():
                try:
                    found.append(Found(self.assembler(path), source))
                except InvalidInput as error:
                    warnings.append(f"Ignoring a ptxas from {source}: {error.message}")
            found.sort(key=lambda one: [-int(n) for n in str(one.toolkit.build).split(".")])
            self._found = found, warnings
        return self._found


def _answers_to(card: Card, prefix: str) -> bool:
    names = [card.uuid, card.mig_uuid]
    names += [name for i in card.mig_instances or () for name in (i.uuid, i.legacy_id)]
    return any(name and name.lower().startswith(prefix) for name in names)

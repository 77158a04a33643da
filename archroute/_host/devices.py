"""The local GPUs and driver, read once, when first needed."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence

from .._database import lookup
from .._database.database import Database
from .._model.errors import InvalidInput, NoDevice
from .._model.text import is_number, listing, quote
from . import inventory, visibility
from .facts import Card, Figures, Inventory, Unavailable

BY_NAME = "To route without a GPU, name one: `archroute route GB10`, or archroute.route('GB10')."


class Devices:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._inventory: Inventory | None = None
        self._with_figures: Sequence[Card] | None = None
        self.figures_error: Unavailable | None = None
        self._locks: dict[tuple[int, str], threading.Lock] = {}

    def _lock(self, job: str) -> threading.Lock:
        # Each process has its own: a fork would otherwise inherit it held by a thread that is gone.
        return self._locks.setdefault((os.getpid(), job), threading.Lock())

    def inventory(self) -> Inventory:
        with self._lock("inventory"):
            if self._inventory is None:
                self._inventory = inventory.take()
            return self._inventory

    def figures(self, uuid: str | None, mig_uuid: str | None) -> Figures:
        """One child process answers for all GPUs, once. A hidden or foreign GPU starts none."""

        def among(cards: Sequence[Card]) -> Card | None:
            shown = (card for card in cards if uuid and card.visible is not False)
            return next((c for c in shown if (c.uuid, c.mig_uuid) == (uuid, mig_uuid)), None)

        cards = self.inventory().cards
        if among(cards) is None:
            return Figures()
        with self._lock("figures"):
            if self._with_figures is None:
                try:
                    self._with_figures = inventory.with_figures(cards)
                except Unavailable as error:
                    self.figures_error, self._with_figures = error.with_traceback(None), ()
            card = among(self._with_figures)
        return (card and card.figures) or Figures()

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
        unplaced = [card for card in unplaced if not (card.lost or card.offers_nothing)]
        # The order does not matter among GPUs that all have one capability.
        if len({card.capability for card in unplaced}) == 1:
            count = visibility.certain_count(cards, inventory.visible_devices())
            return unplaced if index < count else []
        return [card for card in cards if card.cuda_index == index]

    def _no_device(self, name: str) -> NoDevice:
        found = self.inventory()
        visible = [f"cuda:{card.cuda_index}" for card in found.cards if card.cuda_index is not None]
        causes = [f"CUDA sees {listing(sorted(visible))}."] if visible else []
        causes += map(str, found.notices)
        return NoDevice(
            " ".join([f"There is no usable local GPU {quote(name)}.", *causes]),
            f"`archroute detect` lists the devices. {BY_NAME}",
        )


def _answers_to(card: Card, prefix: str) -> bool:
    names = [card.uuid, card.mig_uuid]
    names += [name for i in card.mig_instances or () for name in (i.uuid, i.legacy_id)]
    # CUDA gives an instance's UUID with no prefix, so it may come with a GPU's.
    names += [card.mig_uuid and card.mig_uuid.replace("MIG-", "GPU-")]
    return any(name and name.lower().startswith(prefix) for name in names)

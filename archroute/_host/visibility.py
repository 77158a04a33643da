"""CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER, read as the driver reads them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from .facts import Card, MigInstance

_INDEX = r"\s*\+?([0-9]{1,9})"  # as strtoul reads it: "1gpu" is 1
_ID_PREFIXES = ("GPU-", "MIG-")
Pick = tuple[int, MigInstance | None]  # a position in the list of cards


class _Unknowable(Exception):
    """The answer depends on something that NVML does not tell."""


def place(cards: Sequence[Card], visible: str | None, order: str | None) -> list[Card]:
    """The cards with `visible` and `cuda_index` set, as far as NVML's facts decide them."""
    try:
        picks = _pick(cards, visible, order)
    except _Unknowable:
        known = True if _all_visible(cards, visible) else None
        return [
            card._replace(visible=None if card.lost or card.offers_nothing else known)
            for card in cards
        ]
    placed = [card._replace(visible=False) for card in cards]
    for cuda_index, (position, instance) in enumerate(picks):
        card = cards[position]._replace(visible=True, cuda_index=cuda_index)
        if instance:
            card = card._replace(mig_uuid=instance.uuid, memory_bytes=instance.memory_bytes)
        placed[position] = card
    return placed


def certain_count(cards: Sequence[Card], visible: str | None) -> int:
    """How many devices CUDA shows for sure, whatever their order."""
    usable = [card for card in cards if not (card.lost or card.offers_nothing)]
    if visible is not None and visible.lstrip().startswith(_ID_PREFIXES):
        return 0
    count = len(usable) if visible is None else len(_indices(visible, len(usable)))
    return min(count, 1) if any(card.mig_enabled for card in cards) else count


def _all_visible(cards: Sequence[Card], visible: str | None) -> bool:
    return certain_count(cards, visible) == sum(not card.lost for card in cards)


def _pick(cards: Sequence[Card], visible: str | None, order: str | None) -> list[Pick]:
    if visible is not None and visible.lstrip().startswith(_ID_PREFIXES):
        picks = list(_by_id(cards, visible))
        if len(set(picks)) < len(picks):
            return []
        if len(picks) > 1 and any(cards[position].mig_enabled for position, _ in picks):
            raise _Unknowable  # how many instances one process sees depends on the driver
        return [(at, instance or _only_instance(cards[at])) for at, instance in picks]
    indices = range(len(cards)) if visible is None else _indices(visible, len(cards))
    if not indices:
        return []
    ordered = _enumeration(cards, order)
    return [(ordered[index], _only_instance(cards[ordered[index]])) for index in indices]


def _only_instance(card: Card) -> MigInstance | None:
    """What CUDA is given when the whole card is named. Among several, the driver chooses."""
    if not card.mig_enabled:
        return None
    if card.mig_instances is None or len(card.mig_instances) != 1:
        raise _Unknowable
    return card.mig_instances[0]


def _indices(visible: str, count: int) -> list[int]:
    """The first bad entry ends the list; a repeated one empties it."""
    indices: list[int] = []
    for entry in visible.split(","):
        found = re.match(_INDEX, entry)
        if not found or int(found[1]) >= count:
            break
        if int(found[1]) in indices:
            return []
        indices.append(int(found[1]))
    return indices


def _by_id(cards: Sequence[Card], visible: str) -> Iterator[Pick]:
    ids: list[tuple[str | None, Pick]] = []
    for position, card in enumerate(cards):
        ids.append((card.uuid, (position, None)))
        for instance in card.mig_instances or ():
            ids += [(name, (position, instance)) for name in (instance.uuid, instance.legacy_id)]
    for entry in map(str.strip, visible.split(",")):
        if not entry.startswith(_ID_PREFIXES) or entry in _ID_PREFIXES:
            return
        picks = {pick for name, pick in ids if name and name.lower().startswith(entry.lower())}
        if not picks and not all(map(_fully_named, cards)):
            raise _Unknowable
        if len(picks) != 1:
            return
        yield picks.pop()


def _fully_named(card: Card) -> bool:
    # Jetson's NVML reports a UUID that CUDA does not share, along with no memory size.
    return bool(card.uuid and card.memory_bytes) and card.mig_instances is not None


def _enumeration(cards: Sequence[Card], order: str | None) -> list[int]:
    """The positions of the cards, in the order in which CUDA numbers them."""
    positions = list(range(len(cards)))
    if len(cards) == 1 and not cards[0].lost:
        return positions
    alike = len({(card.name, card.capability) for card in cards}) == 1 and cards[0].name
    # The default order is "fastest first", by a measure that only the driver knows.
    if any(card.lost or card.mig_enabled for card in cards) or not (alike or order == "PCI_BUS_ID"):
        raise _Unknowable
    if all(card.bus for card in cards):
        positions.sort(key=lambda position: cards[position].bus or ())
    return positions

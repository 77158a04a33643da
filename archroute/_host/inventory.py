"""The local GPUs: NVML first, and the CUDA driver for whatever NVML leaves open."""

from __future__ import annotations

import os
from collections.abc import Sequence

from archroute._host import nvml, visibility
from archroute._host.facts import Card, Inventory, Unavailable
from archroute._model.text import quote

BY_NAME = "To route without a GPU, name one: `archroute route GB10`, or archroute.route('GB10')."


def visible_devices() -> str | None:
    return os.environ.get("CUDA_VISIBLE_DEVICES")


def take() -> Inventory:
    visible = visible_devices()
    failure = None
    try:
        found = nvml.read()
    except Unavailable as error:
        found, failure = Inventory(), f"NVML is unavailable ({error})"
    cards = visibility.place(found.cards, visible, os.environ.get("CUDA_DEVICE_ORDER"))
    found = found._replace(cards=tuple(cards))
    notes = []
    if not (cards and found.cuda_version and all(map(_settled, cards))):
        from archroute._host import cuda_driver

        try:
            seen = cuda_driver.read()
        except Unavailable as error:
            notes.append(_without_driver(cards, failure, error))
        else:
            found = found._replace(
                cuda_version=found.cuda_version or seen.cuda_version,
                cards=tuple(_combine(cards, seen.cards)),
            )
            if failure:
                notes.append(
                    f"{failure}, so the CUDA driver was asked; it shows only visible GPUs."
                )
    if not notes or not any(card.visible is None for card in found.cards):
        notes += _nothing_visible(found.cards, visible, explained=not cards and bool(notes))
    return found._replace(warnings=(*found.warnings, *notes))


def _settled(card: Card) -> bool:
    return card.visible is False or (card.cuda_index is not None and card.capability is not None)


def _without_driver(cards: Sequence[Card], failure: str | None, error: Unavailable) -> str:
    if not cards:
        return (
            f"No NVIDIA GPU was found: {failure or 'NVML lists none'}, and the CUDA driver cannot "
            f"be asked ({error}). Install the driver, or start the container with --gpus. {BY_NAME}"
        )
    if all(map(_settled, cards)):
        return f"The driver's CUDA version is unknown: it cannot be asked ({error})."
    return (
        f"NVML cannot tell which GPU is cuda:0, and the CUDA driver cannot be asked ({error}). "
        "Set CUDA_DEVICE_ORDER=PCI_BUS_ID, or name a GPU by its UUID."
    )


def _nothing_visible(cards: Sequence[Card], visible: str | None, explained: bool) -> list[str]:
    if any(card.visible is not False for card in cards):
        return []
    if visible is not None and (cards or not explained):
        return [f"CUDA_VISIBLE_DEVICES={quote(visible)} shows no GPU. Unset it. {BY_NAME}"]
    return [] if explained else [f"The CUDA driver sees no NVIDIA GPU. {BY_NAME}"]


def _combine(cards: Sequence[Card], seen: Sequence[Card]) -> list[Card]:
    """NVML's cards, placed as the driver sees them."""
    combined = [card._replace(visible=False, cuda_index=None) for card in cards]
    for device in seen:
        position = _position(combined, device, seen)
        if position is None:
            combined.append(device)
            continue
        card = combined[position]
        instance = next((i for i in card.mig_instances or () if _is(i.uuid, device)), None)
        placed = card._replace(
            name=card.name or device.name,
            uuid=card.uuid or device.uuid,
            capability=card.capability or device.capability,
            visible=True,
            cuda_index=device.cuda_index,
            mig_uuid=instance.uuid if instance else device.mig_uuid,
            memory_bytes=device.memory_bytes if card.mig_enabled else card.memory_bytes,
        )
        if card.visible:  # a second MIG instance of the same card
            combined.append(placed)
        else:
            combined[position] = placed
    return combined


def _is(uuid: str | None, device: Card) -> bool:
    """Compare UUIDs without their GPU- or MIG- prefix, which CUDA does not report."""
    own = {name[4:].lower() for name in (device.uuid, device.mig_uuid) if name}
    return uuid is not None and uuid.lower().removeprefix("gpu-").removeprefix("mig-") in own


def _has(card: Card, device: Card) -> bool:
    uuids = (card.uuid, *(instance.uuid for instance in card.mig_instances or ()))
    return any(_is(uuid, device) for uuid in uuids)


def _position(cards: Sequence[Card], device: Card, seen: Sequence[Card]) -> int | None:
    for position, card in enumerate(cards):
        if _has(card, device):
            return position
    # Jetson's two UUIDs differ, so fall back on the only unclaimed card that can be this one.
    possible = [
        position
        for position, card in enumerate(cards)
        if not (card.visible or card.lost or any(_has(card, other) for other in seen))
        and card.capability in (device.capability, None)
    ]
    return possible[0] if len(possible) == 1 else None

"""The local GPUs: NVML first, and the CUDA driver for whatever NVML leaves open."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from archroute._host import nvml, visibility
from archroute._host.facts import Card, Inventory, Unavailable
from archroute._model.text import quote

BY_NAME = "To route without a GPU, name one: `archroute route GB10`, or archroute.route('GB10')."


def visible_devices() -> str | None:
    return os.environ.get("CUDA_VISIBLE_DEVICES")


def take() -> Inventory:
    visible, order = visible_devices(), os.environ.get("CUDA_DEVICE_ORDER")
    nvml_failure = cuda_failure = None
    try:
        found = nvml.read()
    except Unavailable as error:
        found, nvml_failure = Inventory(), f"NVML is unavailable ({error})"
    cards, cuda_version = visibility.place(found.cards, visible, order), found.cuda_version
    if not (cards and cuda_version and all(map(_settled, cards))):
        from archroute._host import cuda_driver

        try:
            seen = cuda_driver.read()
            cards, cuda_version = _combine(cards, seen.cards), cuda_version or seen.cuda_version
        except Unavailable as error:
            cuda_failure = f"the CUDA driver cannot be asked ({error})"
    found = found._replace(cards=tuple(cards), cuda_version=cuda_version)
    notes = _explain(found, visible, order, nvml_failure, cuda_failure)
    return found._replace(warnings=(*found.warnings, *notes))


def _settled(card: Card) -> bool:
    return card.visible is False or (card.cuda_index is not None and card.capability is not None)


def _explain(
    found: Inventory,
    visible: str | None,
    order: str | None,
    nvml_failure: str | None,
    cuda_failure: str | None,
) -> Iterator[str]:
    cards = found.cards
    if cuda_failure and not cards:
        yield (
            f"No NVIDIA GPU was found: {nvml_failure or 'NVML lists none'}, and {cuda_failure}. "
            f"Install the driver, or start the container with --gpus. {BY_NAME}"
        )
        return
    if nvml_failure:
        yield f"{nvml_failure}, so the CUDA driver was asked; it shows only visible GPUs."
    if all(card.visible is False for card in cards):
        hidden = f"CUDA_VISIBLE_DEVICES={quote(visible)} shows no GPU. Unset it."
        yield f"{'The CUDA driver sees no NVIDIA GPU.' if visible is None else hidden} {BY_NAME}"
    elif any(card.visible is not False and card.cuda_index is None for card in cards):
        # A fixed order does not help once a lost or partitioned GPU may be left out of it.
        helps = order != "PCI_BUS_ID" and not any(card.lost or card.mig_enabled for card in cards)
        cure = "Set CUDA_DEVICE_ORDER=PCI_BUS_ID, or name" if helps else "Name"
        yield f"NVML cannot tell which GPU is cuda:0, and {cuda_failure}. {cure} a GPU by its UUID."
    if cuda_failure and found.cuda_version is None:
        yield f"The driver's CUDA version is unknown: {cuda_failure}."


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

"""The local GPUs: NVML first, and the CUDA driver for whatever NVML leaves open."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from .._model.notice import Notice, notice
from .._model.text import quote
from . import nvml, visibility
from .facts import NO_DRIVER, Card, Inventory, Unavailable


def visible_devices() -> str | None:
    return os.environ.get("CUDA_VISIBLE_DEVICES")


def take() -> Inventory:
    visible, order = visible_devices(), os.environ.get("CUDA_DEVICE_ORDER")
    nvml_error: Unavailable | None = None
    cuda_error: Unavailable | None = None
    try:
        found = nvml.read()
    except Unavailable as error:
        found, nvml_error = Inventory(), error
    cards, cuda_version = visibility.place(found.cards, visible, order), found.cuda_version
    if not (cards and cuda_version and all(map(_settled, cards))):
        from . import cuda_driver

        try:
            seen = cuda_driver.read()
            cards, cuda_version = _combine(cards, seen.cards), cuda_version or seen.cuda_version
        except Unavailable as error:
            cuda_error = error
    found = found._replace(cards=tuple(cards), cuda_version=cuda_version)
    notices = _explain(found, visible, order, nvml_error, cuda_error)
    return found._replace(notices=(*found.notices, *notices))


def with_figures(cards: Sequence[Card]) -> Sequence[Card]:
    """The cards as the CUDA driver sees them. It is asked unless `take` already had to."""
    from . import cuda_driver

    if any(card.figures for card in cards):
        return cards
    return _combine(cards, cuda_driver.read().cards)


def _settled(card: Card) -> bool:
    return card.visible is False or (card.cuda_index is not None and card.capability is not None)


def _explain(
    found: Inventory,
    visible: str | None,
    order: str | None,
    nvml_error: Unavailable | None,
    cuda_error: Unavailable | None,
) -> Iterator[Notice]:
    cards = found.cards
    nvml_state = f"NVML is unavailable ({nvml_error})" if nvml_error else "NVML lists none"
    cuda_state = f"the CUDA driver cannot be asked ({cuda_error})"
    if cuda_error and not cards:
        yield notice(
            "no_gpu",
            f"No NVIDIA GPU was found: {nvml_state}, and {cuda_state}.",
            cuda_error.remedy or NO_DRIVER,
            nvml_error=nvml_error,
            cuda_error=cuda_error,
        )
        return
    if nvml_error:
        message = f"{nvml_state}, so the CUDA driver was asked; it shows only visible GPUs."
        yield notice("nvml_unavailable", message, nvml_error.remedy, nvml_error=nvml_error)
    undivided = [card for card in cards if card.offers_nothing and card.cuda_index is None]
    yield from map(_no_instance, undivided)
    others = [card for card in cards if card not in undivided]
    if all(card.visible is False for card in others):
        if others or not undivided:
            yield _none_visible(visible)
    elif any(card.visible is not False and card.cuda_index is None for card in others):
        # A fixed order does not help once a lost or partitioned GPU may be left out of it.
        helps = order != "PCI_BUS_ID" and not any(card.lost or card.mig_enabled for card in cards)
        cure = "Set CUDA_DEVICE_ORDER=PCI_BUS_ID, or name" if helps else "Name"
        message = f"NVML cannot tell which GPU is cuda:0, and {cuda_state}."
        remedy = f"{cure} a GPU by its UUID."
        yield notice("device_order_unknown", message, remedy, cuda_error=cuda_error)
    if cuda_error and found.cuda_version is None:
        message = f"The driver's CUDA version is unknown: {cuda_state}."
        yield notice("driver_unreadable", message, cuda_error=cuda_error)


def _no_instance(card: Card) -> Notice:
    index = card.nvml_index
    return notice(
        "mig_without_instance",
        f"MIG is on for GPU {index}, and it has no instance that this process may use.",
        f"Make one with `sudo nvidia-smi mig -i {index} -cgi PROFILE -C`, or turn MIG off with "
        f"`sudo nvidia-smi -i {index} -mig 0`.",
        nvml_index=index,
    )


def _none_visible(visible: str | None) -> Notice:
    if visible is None:
        return notice("no_gpu", "The CUDA driver sees no NVIDIA GPU.")
    message = f"CUDA_VISIBLE_DEVICES={quote(visible)} shows no GPU."
    return notice("no_visible_gpu", message, "Unset it.", cuda_visible_devices=visible)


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
            figures=device.figures,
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

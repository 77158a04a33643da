"""Which driver, GPUs and assemblers are here, and what is each GPU's route?"""

from __future__ import annotations

import os

from .._host import search, this_machine
from .._host.assemblers import PIN_VARIABLE, Assembler, Listing
from .._host.devices import BY_NAME
from .._host.facts import Card
from .._model.errors import ArchrouteError, InvalidInput, NoDevice
from .._model.notice import Notice, WithNotices, notice
from .._model.record import Record
from .._model.target import SMALLEST_UNDOTTED
from .._model.text import listing
from .._routing.choice import builds_for
from .._routing.route import Route
from .device import Device, Hardware
from .held import Reported, plain_gpu
from .route import route_with
from .session import GpuName, Selection, Session, current_session


class InstalledDriver(Record):
    """The NVIDIA driver.

    Attributes:
        version: Its own version, such as "580.95.05"; null where it cannot be read.
        cuda_version: The newest CUDA version that it supports; null where that cannot be read.
    """

    version: str | None
    cuda_version: str | None


class Toolchain(Record):
    """One working ptxas.

    Attributes:
        path: Where it is.
        version: Its full version, such as "12.8.93".
        toolkit: Its CUDA release, such as "12.8".
        source: How it was found, such as "PATH" or "Triton".
        used: Whether archroute's own routes use it.
        reason: Why it is used or not, for people. The wording may change.
    """

    path: str
    version: str
    toolkit: str
    source: str
    used: bool
    reason: str


class Host(WithNotices):
    """A machine's driver, GPUs and assemblers.

    Attributes:
        driver: The NVIDIA driver; null where there is none.
        cpu: The CPU's architecture, such as "x86_64" or "aarch64".
        devices: Every GPU, hidden ones too.
        toolchains: Every working ptxas, the preferred one first.
        warnings: Each of the notices as a sentence.
        notices: What could not be read or used. If there is no GPU, one says why.
    """

    driver: InstalledDriver | None
    cpu: str | None = None
    devices: tuple[Device, ...]
    toolchains: tuple[Toolchain, ...]
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()

    _not_compared = ("notices", "cpu")  # so that a host stored without them equals a fresh one

    def device(self, gpu: GpuName | None = None) -> Device:
        """Find the entry of `devices` for a tensor, a framework's device, an index or a UUID.

        Raises:
            InvalidInput: `gpu` names a kind of GPU, such as "H100", and not a device.
            NoDevice: It is not among the devices, or archroute cannot tell which one it is.
        """
        card = _card(current_session(), plain_gpu(gpu))
        for device in self.devices:
            if (device.uuid, device.mig_uuid) == (card.uuid, card.mig_uuid):
                return device
        raise NoDevice("That GPU is not one of this host's.", "Call archroute.detect() again.")


def _card(session: Session, gpu: object) -> Card | Device:
    """Routing may take any GPU of the right capability. Their sizes differ, so this may not."""
    if isinstance(gpu, Device):
        return gpu
    reported = gpu if isinstance(gpu, Reported) else None
    if reported and reported.place and session.is_local(reported):
        gpu = reported.place
    elif type(gpu) is int and gpu < SMALLEST_UNDOTTED:
        gpu = f"cuda:{gpu}"
    if (name := session.local_name(gpu)) is None:
        raise InvalidInput("That names no local device.", "Give a tensor, cuda:N or a UUID.")
    card = session.devices.card(name)
    if name.startswith("cuda") and card.cuda_index is None:
        raise NoDevice(f"Which GPU is {name} cannot be learned.", "Name it by its UUID.")
    if reported and _is_another(card, reported, session.card_like(reported)):
        cause = f"CUDA_VISIBLE_DEVICES has changed since the object's GPU was {name}."
        raise NoDevice(cause, "Name it by its UUID.")
    return card


def _is_another(card: Card, reported: Reported, like: Card | None) -> bool:
    """`like` is the local GPU that fits the object best. Under MIG, no name fits exactly."""
    if like is None:
        return False
    return like.capability != card.capability or reported.name == like.name != card.name


def ask_detect(session: Session, *, hardware: bool = False) -> Host:
    inventory, assemblers = session.devices.inventory(), session.assemblers.listing()
    notices = [*map(_with_the_way_out, inventory.notices), *assemblers.broken]
    if error := assemblers.pin_error:
        notices.append(notice("pinned_ptxas_broken", error.message, error.remedy))
    devices = []
    for card in inventory.cards:
        try:
            route = _route(session, card, assemblers)
        except ArchrouteError as refusal:
            route = None
            notices.append(_no_route(card, refusal))
        devices.append(_device(session, card, route, hardware))
    if hardware and (failure := session.devices.figures_error):
        message = f"The GPUs' hardware is unknown: the CUDA driver cannot be asked ({failure})."
        notices.append(notice("driver_unreadable", message, failure.remedy, cuda_error=failure))
    cuda = str(inventory.cuda_version) if inventory.cuda_version else None
    driver = InstalledDriver(version=inventory.driver_version, cuda_version=cuda)
    return Host(
        driver=driver if driver.version or driver.cuda_version else None,
        cpu=this_machine.cpu(),
        devices=tuple(devices),
        toolchains=tuple(_toolchain(one, assemblers, devices) for one in assemblers.working),
        notices=tuple(dict.fromkeys(notices)),
    )


def _with_the_way_out(found: Notice) -> Notice:
    if found.code not in ("no_gpu", "no_visible_gpu"):
        return found
    remedy = f"{found.remedy} {BY_NAME}" if found.remedy else BY_NAME
    return Notice(code=found.code, message=found.message, remedy=remedy, data=found.data)


def _no_route(card: Card, refusal: ArchrouteError) -> Notice:
    message = f"{card.name or 'A GPU'} has no route with the local toolchain. {refusal.message}"
    return notice("no_local_route", message, refusal.remedy, name=card.name)


def _device(session: Session, card: Card, route: Route | None, hardware: bool = False) -> Device:
    figures = session.devices.figures(card.uuid, card.mig_uuid) if hardware else None
    capability = str(session.db.present_name(card.capability)) if card.capability else None
    return Device(
        name=card.name,
        uuid=card.uuid,
        mig_uuid=card.mig_uuid,
        compute_capability=capability,
        nvml_index=card.nvml_index,
        visible=card.visible,
        cuda_index=card.cuda_index,
        memory_bytes=card.memory_bytes,
        route=route,
        hardware=Hardware(**figures._asdict()) if figures else None,
    )


def _route(session: Session, card: Card, assemblers: Listing) -> Route | None:
    if card.capability is None:
        return None
    gpu = session.gpu(_device(session, card, None))
    selection = session.toolkit(None, None, lambda each: builds_for(session.db, each, gpu))
    if selection.assumed and assemblers.working:
        # Routing then raises, with the reason why the newest local ptxas does not do.
        selection = Selection(assemblers.working[0].toolkit)
    return route_with(session, gpu, selection)


def _toolchain(one: Assembler, assemblers: Listing, devices: list[Device]) -> Toolchain:
    toolkit, preferred = one.toolkit, assemblers.working[0]
    routes = [device.route for device in devices if device.route]
    gpus = sorted({route.compute_capability for route in routes if route.ptxas == toolkit.path})
    used = bool(gpus) if devices else one is preferred and not assemblers.pin_error
    ahead = {each.toolkit.path for each in assemblers.working[: assemblers.working.index(one)]}
    if one.pinned:
        reason = f"{PIN_VARIABLE} names it."
    elif preferred.pinned or assemblers.pin_error:
        reason = f"{PIN_VARIABLE} names another."
    elif gpus:
        reason = f"The newest that builds for {listing(gpus)} and suits the driver."
    elif used:
        reason = "The newest; used for each named GPU that it builds for."
    elif not devices or any(route.ptxas in ahead for route in routes):
        reason = "One that is at least as new is preferred."
    else:
        reason = "It does not build for the local GPU, or does not suit the driver."
    if used and (nvcc := search.on_path("nvcc")) and _folder(nvcc) != _folder(str(toolkit.path)):
        reason += f" A build runs {nvcc} instead, which `archroute doctor` checks."
    return Toolchain(
        path=str(toolkit.path),
        version=str(toolkit.build),
        toolkit=str(toolkit.release),
        source=one.source,
        used=used,
        reason=reason,
    )


def _folder(program: str) -> str:
    return os.path.dirname(os.path.realpath(program))

"""`detect`: the local driver, devices and assemblers, with a route for each device."""

from __future__ import annotations

from archroute._errors import ArchrouteError, InvalidInput
from archroute._host.facts import Card
from archroute._host.machine import Found
from archroute._host.search import PTXAS_VARIABLE
from archroute._model.record import Record
from archroute._model.text import listing
from archroute._routing.router import Route
from archroute._session import Device, Session


class InstalledDriver(Record):
    version: str | None
    cuda_version: str | None


class Toolchain(Record):
    path: str
    version: str
    toolkit: str
    source: str
    used: bool
    reason: str


class Host(Record):
    driver: InstalledDriver | None
    devices: tuple[Device, ...]
    toolchains: tuple[Toolchain, ...]
    warnings: tuple[str, ...]


def detect(session: Session) -> Host:
    machine = session.machine
    inventory = machine.inventory()
    found, broken = machine.toolchains()
    warnings = [*inventory.warnings, *broken]
    pin_is_wrong = False
    try:
        if pinned := machine.pinned():
            others = [one for one in found if one.toolkit.path != pinned.path]
            found = [Found(pinned, PTXAS_VARIABLE), *others]
    except InvalidInput as error:
        warnings.append(str(error))
        pin_is_wrong = True
    devices = tuple(
        _device(session, card, _route(session, card, bool(found), warnings))
        for card in inventory.cards
    )
    cuda = inventory.cuda_version
    driver = InstalledDriver(version=inventory.driver_version, cuda_version=cuda and str(cuda))
    return Host(
        driver=driver if driver.version or driver.cuda_version else None,
        devices=devices,
        toolchains=tuple(_toolchain(one, found, devices, pin_is_wrong) for one in found),
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _device(session: Session, card: Card, route: Route | None) -> Device:
    return Device(
        name=card.name,
        uuid=card.uuid,
        mig_uuid=card.mig_uuid,
        compute_capability=card.capability and str(session.db.present_name(card.capability)),
        nvml_index=card.nvml_index,
        visible=card.visible,
        cuda_index=card.cuda_index,
        memory_bytes=card.memory_bytes,
        route=route,
    )


def _route(session: Session, card: Card, has_ptxas: bool, warnings: list[str]) -> Route | None:
    if card.capability is None:
        return None
    try:
        question, gpu, selection = session.question(_device(session, card, None))
        if selection.assumed and has_ptxas:
            # Raises, with the reason why the newest local ptxas does not do.
            question = question._replace(toolkit=session.machine.toolchains()[0][0].toolkit)
        return session.answer(question, gpu, selection)
    except ArchrouteError as error:
        warnings.append(f"{card.name or 'A GPU'} has no route with the local toolchain. {error}")
        return None


def _toolchain(
    one: Found, found: list[Found], devices: tuple[Device, ...], pin_is_wrong: bool
) -> Toolchain:
    toolkit, first = one.toolkit, found[0]
    routes = [device.route for device in devices if device.route]
    gpus = sorted({route.compute_capability for route in routes if route.ptxas == toolkit.path})
    used = bool(gpus) if devices else one is first and not pin_is_wrong
    if pin_is_wrong or first.source == PTXAS_VARIABLE:
        named = one is first and not pin_is_wrong
        reason = f"{PTXAS_VARIABLE} names {'it' if named else 'another'}."
    elif gpus:
        reason = f"The newest that builds for {listing(gpus)} and suits the driver."
    elif used:
        reason = "The newest; used for each named GPU that it builds for."
    elif not devices or any(
        _paths(found).index(r.ptxas) < found.index(one) for r in routes if r.ptxas
    ):
        reason = "One that is at least as new is preferred."
    else:
        reason = "It does not build for the local GPU, or does not suit the driver."
    return Toolchain(
        path=str(toolkit.path),
        version=str(toolkit.build),
        toolkit=str(toolkit.release),
        source=one.source,
        used=used,
        reason=reason,
    )


def _paths(found: list[Found]) -> list[str | None]:
    return [one.toolkit.path for one in found]

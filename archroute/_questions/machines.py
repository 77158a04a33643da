"""The machines that a question is asked about: each a GPU, with its driver and its host's CPU."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._database import lookup
from .._database.database import Database
from .._database.lookup import Gpu
from .._database.tool_lines import gpu_lines
from .._host import this_machine
from .._host.facts import Card
from .._model.errors import InvalidInput, NoDevice
from .._model.notice import Notice, notice
from .._model.text import MAX_LIST_LENGTH, dotted, quote, tidy
from .._routing.route import Route
from .device import Device
from .fleet_file import Entry, read_fleet
from .held import Reported, is_array, plain_gpu
from .session import PathName, Session, VersionName

DEFAULT_GPU = "cuda:0"
_SLURM_SOCKETS = r"\(\w+:[^()]*\)"  # as in gpu:a100:4(S:0,1)
_PAIR = rf"{_SLURM_SOCKETS}|(?<![\d.:])(\d{{1,2}})\s*,\s*(\d)(?![\w.])"
_NAME = rf"(?:{_SLURM_SOCKETS}|[^,;\n])+"


class Machine(NamedTuple):
    gpu: Gpu
    name: str  # the GPU's, as it was given
    driver_name: str | None = None  # likewise
    notices: tuple[Notice, ...] = ()
    card: Card | None = None  # where it is one of this machine's

    @property
    def shown_driver(self) -> str:
        return self.driver_name or "newest"

    @property
    def label(self) -> str:
        return f"{self.name}@{self.driver_name}" if self.driver_name else self.name


def typed_names(texts: Sequence[str]) -> list[str]:
    """Commas part GPUs, except in a capability such as `(9, 0)`."""
    paired = [re.sub(_PAIR, lambda m: f"{m[1]}.{m[2]}" if m[1] else m[0], text) for text in texts]
    return [str(name) for name in listed_names(paired)]


def listed_names(values: object) -> list[object]:
    """A list argument of GPUs. A text may hold several, or all that `nvidia-smi -L` prints."""
    # Numba hands out a weak proxy, whose type is iterable although the device is not.
    if not (isinstance(values, Iterable) and hasattr(values, "__iter__")) or _is_one_gpu(values):
        values = [] if values is None else [values]
    names: list[object] = []
    for value in values:
        if isinstance(value, str):
            names += [name for name in gpu_lines(value) or re.findall(_NAME, value) if name.strip()]
        else:
            names.append(value)
        if len(names) > MAX_LIST_LENGTH:
            raise InvalidInput(
                f"There are more than {MAX_LIST_LENGTH} GPUs.", "Name each one once."
            )
    return names


def _is_one_gpu(value: object) -> bool:
    """`(12, 1)` is one GPU, where `(90, 100)` is two."""
    if isinstance(value, tuple) and re.fullmatch(r"\d+\.\d", str(dotted(value))):
        return True
    return isinstance(value, str | bytes) or is_array(value) or getattr(value, "ndim", 1) == 0


def machines(
    session: Session,
    names: Sequence[object],
    driver: VersionName | None = None,
    fleet: PathName | None = None,
) -> list[Machine]:
    """With no name and no fleet, the local GPU.

    `driver` is for those that bring none of their own, by `GPU@driver` or in the fleet file.
    """
    if not names and fleet is None:
        names = [None]
    if driver is not None:
        lookup.driver(session.db, driver)
        driver = str(dotted(driver))
    asked = [_split(plain_gpu(name)) for name in names]
    found = [_named(session, name, own or driver) for name, own in asked]
    own_drivers = [own for _, own in asked]
    if fleet is not None:
        entries = read_fleet(fleet)
        if len(entries) > MAX_LIST_LENGTH:
            message = f"The fleet has more than {MAX_LIST_LENGTH} different GPUs and drivers."
            raise InvalidInput(message, "Split the file.")
        found += [_listed(session.db, entry, driver, place) for entry, place in entries.items()]
        own_drivers += [entry.driver for entry in entries]
    if driver is not None and all(own_drivers):
        message = f"Driver {tidy(str(driver))} was not used: every GPU was given with its own."
        unused = notice("driver_unused", message, driver=tidy(str(driver)))
        found = [machine._replace(notices=(unused,)) for machine in found]
    return found


def _split(name: object) -> tuple[object, str | None]:
    if not isinstance(name, str) or "@" not in name:
        return name, None
    gpu, _, driver = map(tidy, tidy(name).partition("@"))
    if not (gpu and driver):
        raise InvalidInput(f"{quote(name)} is not a GPU with a driver.", "Write it as H100@535.")
    return gpu, driver


def _named(session: Session, value: object, driver: VersionName | None) -> Machine:
    try:
        gpu = session.gpu(value, driver)
    except NoDevice as error:
        remedy = "`archroute detect` lists the devices. To ask without one, name it: --gpu GB10."
        raise NoDevice(error.message, remedy) from None
    driver_name = None if driver is None else tidy(str(driver))
    if not session.is_local(value):
        name = str(gpu.capability) if isinstance(value, tuple | list | Route) else tidy(str(value))
        if isinstance(value, Route):
            driver_name = driver_name or value.driver
        elif isinstance(value, Reported):
            name = value.name or name
        return Machine(_with_cpu(session.db, gpu), name, driver_name)
    if isinstance(value, Reported):
        name, card = value.name or str(gpu.capability), session.card_like(value)
    elif isinstance(value, Device):
        name = value.name or str(gpu.capability)
        cards = (each for each in session.devices.inventory().cards if each.uuid == value.uuid)
        card = next(cards, None)
    else:
        name = DEFAULT_GPU if value is None else tidy(str(value))
        card = session.devices.card(name.lower())
    gpu = gpu._replace(
        cpu=this_machine.cpu(),
        forces_jit=this_machine.forces_jit(),
        disables_jit=this_machine.disables_jit(),
    )
    return Machine(gpu, name, driver_name or session.devices.inventory().driver_version, card=card)


def _listed(db: Database, entry: Entry, default_driver: VersionName | None, place: str) -> Machine:
    """The capability decides. The name can still tell the CPU, or that it has no tensor cores."""
    driver = entry.driver or default_driver
    try:
        gpu = lookup.gpu(db, entry.capability or entry.name)
        given = None if driver is None else lookup.driver(db, driver)
    except InvalidInput as error:
        raise InvalidInput(f"{place}: {error.message}", error.remedy) from None
    product = _product(db, entry.name)
    if product and product.capability == gpu.capability:
        gpu = product
    gpu = _with_cpu(
        db,
        gpu._replace(driver=given, cpu=this_machine.cpu_named(entry.cpu) if entry.cpu else gpu.cpu),
    )
    driver_name = entry.driver_name or (None if driver is None else tidy(str(driver)))
    name = entry.name or str(gpu.capability)
    if given:
        return Machine(gpu, name, driver_name)
    unlisted = notice(
        "driver_not_listed",
        f"The fleet file gives no driver for {name}, so the newest is assumed.",
        "Fill in a driver_version column.",
        name=name,
    )
    return Machine(gpu, name, notices=(unlisted,))


def _product(db: Database, name: str | None) -> Gpu | None:
    try:
        return lookup.gpu(db, name)
    except InvalidInput:
        return None


def _with_cpu(db: Database, gpu: Gpu) -> Gpu:
    entry = db.architectures.get(gpu.capability)
    return gpu._replace(cpu=gpu.cpu or entry["cpu"]) if entry else gpu

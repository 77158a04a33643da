"""Which drivers drive a GPU, and which one to advise."""

from __future__ import annotations

from .._database import lookup
from .._database.database import Database, derived
from .._database.lookup import Driver
from .._model.record import Record
from .._model.target import Capability
from .._model.version import Version


class DriverSpan(Record):
    """By their CUDA versions. None is no known bound."""

    first: Version | None = None
    last: Version | None = None


@derived
def driver_span(db: Database, gpu: Capability) -> DriverSpan:
    entry = db.architectures.get(gpu)
    if entry is None:
        return DriverSpan()
    first, last = (
        lookup.driver_of_branch(db, branch).cuda if branch else None
        for branch in (entry["first_driver"], entry["last_driver"])
    )
    # No driver is older than the GPU's first toolkit, unless the database starts with that one.
    releases = db.releases_for(gpu)
    if releases and releases[0] > db.toolkit_releases[0]:
        first = max(first or releases[0], releases[0])
    return DriverSpan(first=first, last=last)


def predates(db: Database, gpu: Capability, driver: Driver) -> Version | None:
    """The first driver for the GPU, if this one is from before it."""
    first = driver_span(db, gpu).first
    return first if first and driver.cuda < first and driver.exact and not driver.local else None


def has_dropped(db: Database, gpu: Capability, driver: Driver) -> Version | None:
    """The last driver for the GPU, if this one is from after it."""
    last = driver_span(db, gpu).last
    return last if last and driver.cuda > last and not driver.local else None


def last_driver(db: Database, gpu: Capability) -> Driver | None:
    """The newest that a retired GPU can have."""
    last = driver_span(db, gpu).last
    return lookup.driver_for(db, last) if last else None


def least_driver(db: Database, gpu: Capability, cuda: Version) -> Version:
    """The oldest driver that supports this CUDA version and is not from before the GPU."""
    return max(cuda, driver_span(db, gpu).first or cuda)


def driver_to_install(db: Database, gpu: Capability, cuda: Version) -> str | None:
    """Such as `a driver for CUDA 12.9 (575 or newer)`; None if all so new have dropped the GPU."""
    cuda, last = least_driver(db, gpu, cuda), driver_span(db, gpu).last
    if last and cuda > last:
        return None
    entry = db.architectures.get(gpu)
    if entry and entry["jetson"]:
        return f"a driver for CUDA {_range(cuda, last)}, from JetPack or its compatibility package"
    branch = db.releases[cuda]["driver"] if cuda in db.releases else None
    if branch is None:
        return f"a driver for CUDA {_range(cuda, last)}"
    if entry:
        branch = max(branch, entry["first_driver"] or branch)
    return f"a driver for CUDA {cuda} ({_range(branch, entry['last_driver'] if entry else None)})"


def _range(first: object, last: object) -> str:
    if last is None:
        return f"{first} or newer"
    return str(first) if first == last else f"{first} to {last}"

"""From what a caller names to what the rules need: a GPU with its driver, and a toolkit."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Protocol, SupportsFloat

from .._database import lookup
from .._database.database import Database, Toolkit, current_database, derived
from .._database.lookup import Gpu
from .._model.errors import InvalidInput
from .._model.notice import notice
from .._model.target import Capability
from .._model.text import dotted, quote, word
from .._model.version import Version
from .._routing.route import Route
from .device import Device
from .held import Reported, plain_gpu

if TYPE_CHECKING:
    from .._host.assemblers import Assembler, Assemblers
    from .._host.devices import Devices
    from .._host.facts import Card

    class Held(Protocol):
        """A framework's tensor, array, device or target. Their types share nothing."""

else:
    Held = object

GpuName = str | int | float | Sequence[int] | Device | Route | Held
VersionName = str | int | float | Sequence[int] | SupportsFloat
PathName = str | os.PathLike[str]

_LOCAL_NAMES = ("cuda", "gpu-", "mig-")


class Selection(NamedTuple):
    toolkit: Toolkit
    reasons: tuple[str, ...] = ()
    assumed: bool = False


class Session:
    """One reading of the database. Unless `local`, it never looks at the machine it runs on."""

    def __init__(self, db: Database, *, local: bool) -> None:
        self.db = db
        self.local = local
        self.routes: dict[tuple[object, ...], Route] = {}  # `ask_route` keeps its answers here
        self._devices: Devices | None = None
        self._assemblers: Assemblers | None = None

    @property
    def devices(self) -> "Devices":
        if self._devices is None:
            from .._host.devices import Devices

            self._devices = Devices(self.db)
        return self._devices

    @property
    def assemblers(self) -> "Assemblers":
        if self._assemblers is None:
            from .._host.assemblers import Assemblers
            from .._host.python import Python

            self._assemblers = Assemblers(self.db, Python())
        return self._assemblers

    def gpu(self, value: object, driver: VersionName | None = None) -> Gpu:
        """With the driver that is given, else with the local one for a local device."""
        given = None if driver is None else lookup.driver(self.db, driver)
        if isinstance(value, str) and (named := lookup.exactly_named(self.db, value)):
            return named.under(given)
        value = value if isinstance(value, Device) else plain_gpu(value)
        if isinstance(value, Route):
            return self._gpu_of_route(value, given)
        if isinstance(value, Reported):
            named = lookup.gpu(self.db, value.capability)
            here = self.card_like(value)
            gpu = lookup.real_gpu(self.db, named.capability, value.name or (here and here.name))
            return gpu._replace(driver=given or (self.devices.driver() if here else None))
        if isinstance(value, Device):
            capability, product = value.compute_capability, value.name
        elif name := self.local_name(value):
            card = self.devices.card(name)
            capability, product = str(card.capability), card.name
        else:
            return lookup.gpu(self.db, value).under(given)
        if capability is None:
            raise InvalidInput("This device's compute capability is unknown.", "Name the GPU.")
        gpu = lookup.real_gpu(self.db, Capability.of(capability), product)
        return gpu._replace(driver=given or self.devices.driver())

    def _gpu_of_route(self, route: Route, driver: lookup.Driver | None) -> Gpu:
        if driver is None and route.driver:
            driver = lookup.driver(self.db, route.driver)
        tensor_cores = all(each.code != "no_tensor_cores" for each in route.notices)
        return Gpu(Capability.of(route.compute_capability), tensor_cores, driver)

    def card_like(self, device: Reported) -> "Card | None":
        """A local GPU of that kind. The object has the say, so the order of GPUs cannot mislead."""
        present = self.db.present_name
        wanted = lookup.gpu(self.db, device.capability).capability
        cards = self.devices.inventory().cards
        alike = [card for card in cards if card.capability and present(card.capability) == wanted]
        return min(alike, key=lambda c: (c.name != device.name, not c.visible), default=None)

    def is_local(self, value: object) -> bool:
        value = plain_gpu(value)
        if isinstance(value, Reported):
            return self.card_like(value) is not None
        return isinstance(value, Device) or self.local_name(value) is not None

    def local_name(self, value: object) -> str | None:
        if value is not None and not isinstance(value, str):
            return None
        if value and "\n" in value.strip():  # a tool's listing, which may be longer than a name
            return None
        name = "cuda:0" if value is None else word(value, "GPU", "12.1, sm_121 or GB10")
        if not name.startswith(_LOCAL_NAMES):
            return None
        if not self.local:
            raise InvalidInput(
                f"{quote(name)} names a device of your machine, which the service cannot see.",
                "Give its compute capability or product name, such as 12.1 or GB10.",
            )
        return name

    def toolkit(
        self,
        toolkit: VersionName | None,
        ptxas: PathName | None,
        suits: Callable[[Toolkit], bool],
        gpus: Iterable[Capability] = (),
    ) -> Selection:
        """The toolkit asked for, else the host's choice among those that suit, else the newest to.

        `gpus` are named in the error for a toolkit that is too old for them.
        """
        if ptxas is not None:
            real = self.assemblers.at(ptxas)
            if toolkit is not None and self._release(toolkit) != real.release:
                raise InvalidInput(
                    f"toolkit is {quote(toolkit)}, but {real.path} is from CUDA {real.release}.",
                    "Give only one of toolkit and ptxas.",
                )
            return Selection(real, (f"Using {real.path} ({real.build}), as asked.",))
        if toolkit is not None:
            return Selection(lookup.toolkit(self.db, toolkit, gpus))
        if self.local and (chosen := self.assemblers.choose(suits)):
            return Selection(chosen.toolkit, (self._why(chosen),))
        return Selection(self._assumed(suits), assumed=True)

    def _release(self, toolkit: VersionName) -> Version:
        latest = word(dotted(toolkit), "toolkit", "12.8") == "latest"
        return self.db.latest.release if latest else lookup.toolkit_release(toolkit)

    def _why(self, chosen: "Assembler") -> str:
        path, build = chosen.toolkit.path, chosen.toolkit.build
        if chosen.pinned:
            return f"Using {path} ({build}), which {chosen.source} names."
        return (
            f"Using {path} ({build}, from {chosen.source}): of {len(self.searched_toolkits())} on "
            "this host, the newest ptxas that builds for the GPU and suits the driver."
        )

    def _assumed(self, suits: Callable[[Toolkit], bool]) -> Toolkit:
        releases = tuple(dict.fromkeys(str(each.release) for each in self.searched_toolkits()))
        toolkit = _as_assumed(self.db, self.db.newest_toolkit(suits).release, releases)
        if self.local and (broken := self.assemblers.search().broken):
            return toolkit._replace(notices=(*toolkit.notices, *broken))
        return toolkit

    def searched_toolkits(self) -> list[Toolkit]:
        return [one.toolkit for one in self.assemblers.search().working] if self.local else []


@derived
def _as_assumed(db: Database, release: Version, on_host: tuple[str, ...]) -> Toolkit:
    cause = "No toolkit was given and no ptxas is at hand"
    if on_host:
        listed = ", ".join(on_host)
        cause = f"No ptxas on this host ({listed}) builds for the GPU and suits the driver"
    which = "the latest" if release == db.latest.release else "the newest that is suitable"
    assumed = notice(
        "toolkit_assumed",
        f"{cause}, so {which}, {release}, is assumed.",
        "Give yours as `toolkit`.",
        toolkit=release,
        on_host=on_host,
    )
    return db.toolkit(release)._replace(notices=(assumed,))


def current_session() -> Session:
    """The library's and the CLI's. It lasts as long as this process's reading of the database."""
    return _session_of(current_database())


@lru_cache(maxsize=1)
def _session_of(db: Database) -> Session:
    return Session(db, local=True)

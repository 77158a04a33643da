"""From what a caller asks to what the rules need: a GPU, a toolkit and a driver."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from archroute._database import lookup
from archroute._database.database import Database, Toolkit
from archroute._database.lookup import Driver, Gpu
from archroute._errors import InvalidInput
from archroute._model.record import Record
from archroute._model.target import Capability
from archroute._model.text import choice, quote, word
from archroute._routing.choice import OUTPUTS, PORTABILITIES, Question, choose, settle_output
from archroute._routing.router import Route, find_route

if TYPE_CHECKING:
    from archroute._host.machine import Machine

_LOCAL_NAMES = ("cuda", "gpu-", "mig-")
_SLOW_PRODUCT = (
    "This product has no tensor cores: mma.sync assembles for it, but runs slowly on its "
    "ordinary cores. Prefer a kernel without it."
)


class Device(Record):
    """One local GPU. docs/devices.md says when a field is None."""

    name: str | None
    uuid: str | None
    mig_uuid: str | None
    compute_capability: str | None
    nvml_index: int | None
    visible: bool | None
    cuda_index: int | None
    memory_bytes: int | None
    route: Route | None


class Selection(NamedTuple):
    toolkit: Toolkit
    reasons: tuple[str, ...] = ()
    assumed: bool = False


class Session:
    """One reading of the database. Unless `local`, it never looks at the machine it runs on."""

    def __init__(self, db: Database, *, local: bool) -> None:
        self.db = db
        self.local = local
        self._machines: dict[None, Machine] = {}

    @property
    def machine(self) -> "Machine":
        if not self._machines:
            from archroute._host.machine import Machine

            self._machines.setdefault(None, Machine(self.db))  # racing threads get the same one
        return self._machines[None]

    def gpu(self, value: object, driver: object = None) -> tuple[Gpu, Driver | None]:
        """The GPU, and the driver: the one given, else the local one for a local device."""
        given = None if driver is None else lookup.driver(self.db, driver)
        if isinstance(value, Device):
            capability, product = value.compute_capability, value.name
        elif name := self._local_name(value):
            card = self.machine.card(name)
            capability, product = str(card.capability), card.name
        else:
            return lookup.gpu(self.db, value), given
        if capability is None:
            raise InvalidInput("This device's compute capability is unknown.", "Name the GPU.")
        gpu = lookup.real_gpu(self.db, Capability.of(capability), product)
        return gpu, given or self.machine.driver()

    def _local_name(self, value: object) -> str | None:
        if type(value).__name__ == "device":  # torch.device, without importing torch
            value = str(value)
        if value is not None and not isinstance(value, str):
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
        self, toolkit: object, ptxas: object, suits: Callable[[Toolkit], bool]
    ) -> Selection:
        """The toolkit asked for, else the newest local one that `suits`, else the latest."""
        if ptxas is not None:
            real = self.machine.assembler(ptxas)
            if toolkit is not None and self._release(toolkit) != real.release:
                raise InvalidInput(
                    f"toolkit is {quote(toolkit)}, but {real.path} is from CUDA {real.release}.",
                    "Give only one of toolkit and ptxas.",
                )
            return Selection(real, (f"Using {real.path} ({real.build}), as asked.",))
        if toolkit is not None:
            return Selection(lookup.toolkit(self.db, toolkit))
        if self.local and (pinned := self.machine.pinned()):
            reason = f"Using {pinned.path} ({pinned.build}), which ARCHROUTE_PTXAS names."
            return Selection(pinned, (reason,))
        return self._newest_local(suits)

    def _release(self, toolkit: object) -> object:
        latest = word(toolkit, "toolkit", "12.8") == "latest"
        return self.db.latest.release if latest else lookup.toolkit_release(toolkit)

    def _newest_local(self, suits: Callable[[Toolkit], bool]) -> Selection:
        found = self.machine.toolchains()[0] if self.local else []
        for one, source in found:
            if suits(one):
                reason = (
                    f"Using {one.path} ({one.build}, from {source}): of {len(found)} on this host, "
                    "the newest ptxas that builds for the GPU and suits the driver."
                )
                return Selection(one, (reason,))
        cause = "No toolkit was given and no ptxas is at hand"
        if found:
            releases = ", ".join(dict.fromkeys(str(one.toolkit.release) for one in found))
            cause = f"No ptxas on this host ({releases}) builds for the GPU and suits the driver"
        latest = self.db.latest
        warning = f"{cause}, so the latest, {latest.release}, is assumed. Give yours as `toolkit`."
        return Selection(latest._replace(warnings=(warning,)), assumed=True)

    def route(self, *arguments: object, **options: object) -> Route:
        """It takes what `question` takes."""
        return self.answer(*self.question(*arguments, **options))

    def question(
        self,
        gpu: object = None,
        toolkit: object = None,
        ptxas: object = None,
        driver: object = None,
        require: object = (),
        portability: object = "device",
        output: object = "cubin",
        max_ptx: object = None,
    ) -> tuple[Question, Gpu, Selection]:
        db = self.db
        required = lookup.features(db, require)
        portable = choice(portability, "portability", PORTABILITIES)
        kind = choice(output, "output", OUTPUTS)
        cap = None if max_ptx is None else lookup.ptx_version(max_ptx)
        named, installed = self.gpu(gpu, driver)
        bare = Question(named.capability, db.latest, installed, output=kind)
        selection = self.toolkit(
            toolkit,
            ptxas,
            lambda one: bool(choose(db, settle_output(db, bare._replace(toolkit=one)))),
        )
        question = bare._replace(
            toolkit=selection.toolkit, require=required, portability=portable, max_ptx=cap
        )
        return question, named, selection

    def answer(self, question: Question, gpu: Gpu, selection: Selection) -> Route:
        return find_route(
            self.db,
            question,
            reasons=selection.reasons,
            warnings=() if gpu.tensor_cores else (_SLOW_PRODUCT,),
            alternatives=self._other_assemblers if selection.toolkit.path else list,
        )

    def _other_assemblers(self) -> list[Toolkit]:
        return [found.toolkit for found in self.machine.toolchains()[0]]

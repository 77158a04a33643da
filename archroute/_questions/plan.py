"""What do I build for these GPUs?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from .._arch_lists import planner
from .._arch_lists.build_list import build_errors
from .._arch_lists.formats.base import Order
from .._arch_lists.plan import Plan
from .._arch_lists.reading import read_list
from .._arch_lists.writing import write_formats
from .._database import lookup
from .._database.database import Database, Toolkit
from .._database.lookup import Gpu
from .._model.errors import InvalidInput, NoRoute
from .._model.notice import Notice, notice
from .._model.record import FrozenMap
from .._model.target import Capability, Target, in_order
from .._model.text import tidy
from .._routing.choice import builds_for
from .machines import listed_names, machines
from .session import GpuName, PathName, Session, VersionName


def ask_plan(
    session: Session,
    *,
    gpus: Iterable[GpuName] | str,
    toolkit: VersionName | None,
    require: Iterable[str],
    forward: bool,
    arch_list: str | None,
    format: str | None,
    keep: str = "pipeline",
    kernels: Mapping[str, Iterable[str]] | None = None,
    cmake: VersionName | None = None,
    fleet: PathName | None = None,
) -> Plan:
    db = session.db
    names: list[object] = [gpus] if _is_one_capability(gpus) else listed_names(gpus)
    if not names and fleet is None and arch_list is None:
        raise InvalidInput("No GPU was named.", "Name those to build for, as in: H100 B200 GB10.")
    asked = machines(session, names, fleet=fleet) if names or fleet is not None else []
    named = {machine.gpu for machine in asked}
    # A local GPU's driver is this machine's, and a plan is as often made for others.
    with_drivers = [each for each in asked if each.gpu.driver and not each.gpu.driver.local]
    wanted = sorted({gpu.capability for gpu in named})
    required = lookup.features(db, require)

    def suits(each: Toolkit) -> bool:
        return all(builds_for(db, each, gpu) for gpu in named)

    if arch_list is None:
        selection = session.toolkit(toolkit, None, suits, wanted)
        chosen = selection.toolkit
        if selection.assumed and not suits(chosen):
            _require_one_toolkit(db, wanted)
        built, covers = planner.fewest_targets(db, wanted, chosen, required)
        built.notices += _ignored_suffixes(names, built.cubins)
        served = wanted
    else:
        chosen = db.latest if toolkit is None else lookup.toolkit(db, toolkit)
        built = read_list(db, arch_list, format, chosen)
        if error := next(build_errors(built, None if toolkit is None else chosen), None):
            raise NoRoute(error.message, error.remedy)
        covers = planner.listed_targets(db, built, wanted, chosen, required)
        served = sorted({*wanted, *db.gpus_of(chosen)})
    if forward:
        planner.add_forward_ptx(db, built, chosen, required)
    if with_drivers:
        from .plan_drivers import notices_of_drivers

        builder = chosen if arch_list is None or toolkit is not None else None
        built.notices += notices_of_drivers(db, built, builder, with_drivers)
    lists = write_formats(Order(db, built, chosen, served))
    return Plan(
        toolkit=str(chosen.release),
        targets=tuple(map(str, in_order(built.cubins))),
        ptx=tuple(map(str, in_order(built.ptx))),
        covers=FrozenMap({str(gpu): str(covers[gpu]) for gpu in sorted(covers)}),
        formats=lists.texts,
        notices=tuple(dict.fromkeys([*chosen.notices, *built.notices, *lists.notices])),
    )


def _require_one_toolkit(db: Database, gpus: list[Capability]) -> None:
    """Where one GPU was dropped before another came, no choice of toolkit is to blame."""
    able = {
        gpu: [key for key in db.toolkit_releases if builds_for(db, db.toolkit(key), Gpu(gpu))]
        for gpu in gpus
    }
    if not all(able.values()):
        return
    last, oldest = min((releases[-1], gpu) for gpu, releases in able.items())
    first, newest = max((releases[0], gpu) for gpu, releases in able.items())
    if last < first:
        raise NoRoute(
            f"No toolkit builds for both GPU {oldest}, whose last is {last}, and GPU {newest}, "
            f"whose first is {first}.",
            "Plan a build for each.",
        )


def _is_one_capability(value: object) -> bool:
    """`(12, 1)` is one GPU, where `(90, 100)` is two."""
    return isinstance(value, tuple) and len(value) == 2 and type(value[1]) is int and value[1] < 10


def _ignored_suffixes(names: list[object], cubins: list[Target]) -> Iterator[Notice]:
    for name in names:
        target = Target.read(tidy(name).lower()) if isinstance(name, str) else None
        if target and target.suffix and target not in cubins:
            gpu = target.capability
            message = f"{target} was read as GPU {gpu}; to keep a suffix, give an arch list."
            yield notice("suffix_ignored", message, target=target, gpu=gpu)

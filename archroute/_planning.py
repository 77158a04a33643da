"""`plan`: from what the caller names to a build list."""

from __future__ import annotations

from collections.abc import Iterable

from archroute._build import planner
from archroute._build.planner import Plan
from archroute._build.reading import read_list
from archroute._build.writing import build_errors
from archroute._database import lookup
from archroute._database.database import Toolkit
from archroute._errors import InvalidInput, NoRoute
from archroute._library import GpuName, VersionName, session
from archroute._model.target import Target
from archroute._model.text import items, tidy
from archroute._routing.choice import Question, choose, settle_output
from archroute._session import Session


def plan(
    gpus: Iterable[GpuName] | str = (),
    *,
    toolkit: VersionName | None = None,
    require: Iterable[str] = (),
    forward: bool = False,
    arch_list: str | None = None,
    format: str | None = None,
) -> Plan:
    """The fewest targets with which every GPU keeps its pipeline and has the required features.

    `forward` adds PTX for future GPUs. With `arch_list` (read as `format`), that list is
    converted as it stands, and `gpus` are only held against it.
    """
    return make_plan(session(), gpus, toolkit, require, forward, arch_list, format)


def make_plan(
    current: Session,
    gpus: object,
    toolkit: object,
    require: object,
    forward: bool,
    arch_list: object,
    format: object,
) -> Plan:
    db = current.db
    names = [gpus] if _is_pair(gpus) else items(gpus, "GPUs")
    if not names and arch_list is None:
        raise InvalidInput("No GPU was named.", "Name those to build for, as in: H100 B200 GB10.")
    resolved = [current.gpu(name) for name in names]
    drivers = {(gpu.capability, driver) for gpu, driver in resolved}
    wanted = sorted({gpu for gpu, _ in drivers})
    required = lookup.features(db, require)

    def suits(one: Toolkit) -> bool:
        return all(choose(db, settle_output(db, Question(g, one, d))) for g, d in drivers)

    if arch_list is None:
        chosen = current.toolkit(toolkit, None, suits).toolkit
        built, covers = planner.fewest_targets(db, wanted, chosen, required)
        built.warnings += _ignored_suffixes(names, built.cubins)
        served = wanted
    else:
        chosen = db.latest if toolkit is None else lookup.toolkit(db, toolkit)
        built = read_list(db, arch_list, format, chosen)
        if error := next(build_errors(built, None if toolkit is None else chosen), None):
            raise NoRoute(*error)
        covers = planner.listed_targets(db, built, wanted, chosen, required)
        served = sorted({*wanted, *db.gpus_of(chosen)})
    if forward:
        planner.add_forward_ptx(db, built, chosen, required)
    return planner.finish(db, built, covers, chosen, served)


def _is_pair(value: object) -> bool:
    """`(12, 1)` is one GPU, where `(90, 100)` is two."""
    return isinstance(value, tuple) and len(value) == 2 and type(value[1]) is int and value[1] < 10


def _ignored_suffixes(names: list[object], cubins: list[Target]) -> list[str]:
    typed = [Target.read(tidy(name).lower()) for name in names if isinstance(name, str)]
    return [
        f"{target} was read as GPU {target.capability}; to keep a suffix, give an arch list."
        for target in typed
        if target and target.suffix and target not in cubins
    ]

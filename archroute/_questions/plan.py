"""What do I build for these GPUs?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

from .._arch_lists import holding, planner
from .._arch_lists.build_list import BuildList
from .._arch_lists.goal import Covers, Goal
from .._arch_lists.kernel_needs import read_kernels
from .._arch_lists.kernel_plans import with_kernel_names
from .._arch_lists.losses import family_notices, loss_notices, losses
from .._arch_lists.plan import KernelPlan, Plan
from .._arch_lists.writing import write_formats
from .._database import lookup
from .._database.lookup import Gpu
from .._model.errors import InvalidInput
from .._model.labels import Keep
from .._model.notice import Notice, notice
from .._model.record import FrozenMap
from .._model.target import Target, in_order
from .._model.text import choice, tidy
from .machines import listed_names, machines
from .plan_build import Build
from .plan_toolkits import list_and_toolkit, toolkit_for_gpus
from .session import GpuName, PathName, Session, VersionName

KEEPS: tuple[Keep, ...] = get_args(Keep)
_TOLD_BY_THE_KERNEL_ALONE = ("format_differs", "format_unavailable")


def ask_plan(
    session: Session,
    *,
    gpus: Iterable[GpuName] | str,
    toolkit: VersionName | None,
    require: Iterable[str],
    forward: bool,
    arch_list: str | Sequence[str] | None,
    format: str | None,
    keep: str = "pipeline",
    kernels: Mapping[str, Iterable[str]] | None = None,
    cmake: VersionName | None = None,
    fleet: PathName | None = None,
) -> Plan:
    db = session.db
    names = listed_names(gpus)
    if not names and fleet is None and arch_list is None:
        raise InvalidInput("No GPU was named.", "Name those to build for, as in: H100 B200 GB10.")
    asked = machines(session, names, fleet=fleet) if names or fleet is not None else []
    required, kept = lookup.features(db, require), choice(keep, "value of keep", KEEPS)
    needs = read_kernels(db, kernels)
    if arch_list is None:
        built, chosen = BuildList(), toolkit_for_gpus(session, toolkit, asked)
    else:
        built, chosen = list_and_toolkit(session, toolkit, arch_list, format, bool(needs))
    goal = Goal(db, chosen, required, kept, forward)
    is_given = arch_list is not None
    if not is_given:
        built = planner.fewest_targets(goal, sorted({each.gpu.capability for each in asked}))
        built.notices += _ignored_suffixes(names, built.cubins)
    if forward:
        built.ptx.append(planner.forward_target(goal, built))
    knows_toolkit = toolkit is not None or not is_given
    return _answer(Build(goal, built, asked, is_given, knows_toolkit, cmake), needs)


def _answer(build: Build, needs: Mapping[str, tuple[str, ...]]) -> Plan:
    goal, built, gpus = build.goal, build.built, build.gpus
    covers, shortfalls = holding.hold(goal, built, gpus)
    if not gpus and goal.keep == "features":
        gpus = holding.named_gpus(goal, built)
    lost = losses(goal, built, gpus)
    lists = write_formats(build.order(built))
    notices = [
        *goal.toolkit.notices,
        *built.notices,
        *shortfalls,
        *loss_notices(goal, built, lost, planned=not build.is_given),
        *_route_notices(build, covers),
        *family_notices([] if build.is_given else built.targets),
        *planner.forward_ptx_notices(goal, built.ptx),
        *build.driver_notices(built, build.gpus),
        *lists.notices,
    ]
    by_needs = {each: build.kernel(each) for each in set(needs.values())}
    kernels = {name: by_needs[each] for name, each in needs.items()}
    return Plan(
        toolkit=str(goal.toolkit.release),
        targets=tuple(map(str, in_order(built.cubins))),
        ptx=tuple(map(str, in_order(built.ptx))),
        covers=FrozenMap({str(gpu): str(target) for gpu, target in covers.items()}),
        lost_features=FrozenMap({str(gpu): loss.features for gpu, loss in lost.items()}),
        formats=lists.texts,
        kernels=FrozenMap(kernels),
        notices=tuple(dict.fromkeys([*notices, *_news_of(kernels, set(notices))])),
    )


def _route_notices(build: Build, covers: Covers) -> list[Notice]:
    """What the toolkit withholds is no part of `lost_features`, so a given list tells of it too."""
    products = {Gpu(each.gpu.capability, each.gpu.tensor_cores) for each in build.machines}
    served = (gpu for gpu in sorted(products) if gpu.capability in covers)
    able = [gpu for gpu in served if build.goal.own_choice(gpu.capability)]
    own = planner.own_notices(build.goal, able)
    return [each for each in own if each.code == "degraded" or not build.is_given]


def _news_of(kernels: Mapping[str, KernelPlan], said: set[Notice]) -> Iterator[Notice]:
    def is_news(each: Notice) -> bool:
        return each not in said and each.code not in _TOLD_BY_THE_KERNEL_ALONE

    return with_kernel_names({name: filter(is_news, own.notices) for name, own in kernels.items()})


def _ignored_suffixes(names: list[object], cubins: list[Target]) -> Iterator[Notice]:
    for name in names:
        target = Target.read(tidy(name).lower()) if isinstance(name, str) else None
        if target and target.suffix and target not in cubins:
            gpu = target.capability
            message = f"{target} was read as GPU {gpu}; to keep a suffix, give an arch list."
            yield notice("suffix_ignored", message, target=target, gpu=gpu)

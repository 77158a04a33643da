"""The targets of one kernel, whose needs are the goal's required features.

Every target of a kernel's list has those needs, so it does not matter which one a GPU picks.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .._model.notice import Notice, notice
from .._model.target import FAMILY, PLAIN, SUFFIXES, Capability, Target, in_order
from .._model.text import listing
from .._routing.picking import picked
from .build_list import BuildList
from .goal import Goal
from .holding import gpus_named_by, loaded
from .losses import family_notices, losses
from .planner import fewest_targets, forward_target


def for_gpus(goal: Goal, gpus: Sequence[Capability]) -> BuildList:
    """The plan for those of the GPUs that can run the kernel."""
    built = fewest_targets(goal, [gpu for gpu in gpus if goal.own_choice(gpu)])
    built.notices += family_notices(built.targets)
    if goal.forward and built.targets:
        target = forward_target(goal, built)
        if goal.lacking(target):
            built.notices.append(_no_forward_ptx(goal, target))
        else:
            built.ptx.append(target)
    return built


def from_list(goal: Goal, given: BuildList, gpus: Sequence[Capability]) -> BuildList:
    """The list's items that have the kernel's needs, or that have them with another suffix."""
    cubins = [target for item in given.cubins for target in _with_needs(goal, item)]
    built = BuildList(cubins, [item for item in given.ptx if not goal.lacking(item)])
    unfit = [item for item in given.ptx if goal.lacking(item)]
    # PTX with a suffix reaches no future GPU, so it is worth having only where there is no cubin.
    for item in unfit:
        stand_ins = _with_needs(goal, item)
        built.ptx += [t for t in stand_ins if not picked(goal.db, t.capability, cubins, built.ptx)]
    if goal.keep == "features":
        _add_own_targets(goal, built, gpus)
    built.cubins = _without_rivals(built.cubins)
    built.notices += family_notices(set(built.targets) - set(given.targets))
    if built.targets and not any(target.suffix == PLAIN for target in built.ptx):
        built.notices += [_no_forward_ptx(goal, item) for item in unfit if item.suffix == PLAIN]
    return built


def _with_needs(goal: Goal, item: Target) -> list[Target]:
    """The item itself, else for each GPU that it names the target that runs most widely."""
    if not goal.lacking(item):
        return [item]
    found: list[Target] = []
    for gpu in gpus_named_by(goal, item):
        own = [t for t in goal.toolkit.targets if goal.db.present_name(t.capability) == gpu]
        able = [target for target in own if not goal.lacking(target)]
        if able and not picked(goal.db, gpu, found):
            found.append(min(able, key=lambda target: SUFFIXES.index(target.suffix)))
    return found


def _add_own_targets(goal: Goal, built: BuildList, gpus: Sequence[Capability]) -> None:
    for gpu, loss in losses(goal, built, list(loaded(goal, built, gpus))).items():
        own = goal.own_choice(gpu)
        if loss.features and own and goal.question(gpu).output == "cubin":
            built.cubins.append(own.target)


def _without_rivals(cubins: Iterable[Target]) -> list[Target]:
    """nvcc refuses a plain cubin beside its family one, which runs on the same GPUs."""
    targets = in_order(cubins)
    return [t for t in targets if t.suffix != PLAIN or t._replace(suffix=FAMILY) not in targets]


def _no_forward_ptx(goal: Goal, target: Target) -> Notice:
    lacking = goal.lacking(target)
    return notice(
        "forward_ptx_lacks_features",
        f"It has no PTX for future GPUs, since {target} lacks {listing(lacking)}.",
        target=target,
        features=lacking,
    )

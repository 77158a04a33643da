"""Holding a given list against GPUs and required features."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .._model.errors import NoRoute
from .._model.labels import NoticeCode
from .._model.notice import Notice, notice
from .._model.target import FAMILY, Capability, Target, in_order
from .._model.text import listing
from .._routing.compatibility import cubin_runs
from .._routing.picking import picked
from .build_list import BuildList
from .goal import Covers, Goal


def gpus_named_by(goal: Goal, target: Target) -> list[Capability]:
    """Its own GPU. A family target names each member that the toolkit knows."""
    db = goal.db
    if target.suffix == FAMILY and target in goal.toolkit.targets:
        return [gpu for gpu in db.gpus_of(goal.toolkit) if cubin_runs(db, target, gpu)]
    return [db.present_name(target.capability)]


def named_gpus(goal: Goal, built: BuildList) -> list[Capability]:
    return sorted({gpu for target in built.targets for gpu in gpus_named_by(goal, target)})


def loaded(goal: Goal, built: BuildList, gpus: Iterable[Capability]) -> Covers:
    """A GPU that loads nothing is left out."""
    picks = {gpu: picked(goal.db, gpu, built.cubins, built.ptx) for gpu in gpus}
    return {gpu: target for gpu, target in picks.items() if target}


def source_of(built: BuildList, target: Target) -> Target:
    """A cubin that is compiled from another target's PTX has only that one's features."""
    for each in built.notices:
        if each.code == "built_from_other_target" and each.data["target"] == str(target):
            return Target.of(str(each.data["source"]))
    return target


def hold(goal: Goal, built: BuildList, gpus: Sequence[Capability]) -> tuple[Covers, list[Notice]]:
    """What each GPU loads, where that has the required features. `NoRoute` if it serves none.

    With no GPU given, those that the list names must get the required features.
    """
    if not gpus and not goal.require:
        return {}, []
    held = gpus or named_gpus(goal, built)
    picks = loaded(goal, built, held).items()
    served = {gpu: target for gpu, target in picks if not goal.lacking(source_of(built, target))}
    covers = served if gpus else {}
    missed = [gpu for gpu in held if gpu not in served]
    if not missed:
        return covers, []
    message = f"The list has no target for GPU {listing(missed)}."
    if goal.require:
        message = f"The list does not give {listing(goal.require)} to GPU {listing(missed)}."
    cure = _cure(goal, missed)
    if not served:
        raise NoRoute(message, cure or "Leave the list out, and `plan` makes one that covers them.")
    code: NoticeCode = "gpu_not_covered" if gpus else "list_lacks_features"
    return covers, [notice(code, message, cure, gpus=missed, require=goal.require)]


def _cure(goal: Goal, gpus: Sequence[Capability]) -> str | None:
    choices = [goal.own_choice(gpu) for gpu in gpus]
    cures = []
    if targets := in_order(choice.target for choice in choices if choice):
        cures.append(f"Build {listing(targets)}.")
    if goal.require and not all(choices):
        cures.append("If only some kernels need that, --kernel gives them a list of their own.")
    return " ".join(cures) or None

"""The fewest targets that keep each GPU's pipeline, or all its features."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from .._database.database import Database
from .._database.lookup import Gpu
from .._model.notice import Notice, notice
from .._model.target import PLAIN, Capability, Target, in_order
from .._model.text import listing
from .._routing import features
from .._routing.choice import Choice, Question, candidates
from .._routing.compatibility import preference, ptx_runs
from .._routing.picking import picked
from .._routing.refusal import refuse
from .._routing.router import find_route
from .build_list import BuildList, build_errors
from .goal import Covers, Goal


def own_notices(goal: Goal, gpus: Iterable[Gpu]) -> Iterator[Notice]:
    """Those of each GPU's own route, as a plan repeats them."""
    for gpu in gpus:
        question = Question(gpu.capability, goal.toolkit, require=goal.require)
        for own in find_route(goal.db, question, tensor_cores=gpu.tensor_cores).notices:
            if own not in goal.toolkit.notices:
                cause = own.message.removeprefix("Degraded: ")
                verdict = "" if cause == own.message else " is degraded whatever the list"
                message = f"GPU {gpu.capability}{verdict}: {cause}"
                yield notice(own.code, message, own.remedy, **{**own.data, "gpu": gpu.capability})


def fewest_targets(goal: Goal, gpus: Sequence[Capability]) -> BuildList:
    """Raises `NoRoute` where one of the GPUs has none."""
    built, options = BuildList(), {}
    for gpu in gpus:
        question, own = goal.question(gpu), goal.own_choice(gpu)
        if own is None:
            raise refuse(goal.db, question, ())
        if question.output == "cubin":
            choices = candidates(goal.db, question)
            options[gpu] = [each.target for each in choices if _suffices(goal, each, own)]
        elif own.target not in built.ptx:
            built.ptx.append(own.target)
    # A cubin never runs outside its major version, so each is a small problem of its own.
    for major in sorted({gpu.major for gpu in options}):
        covers = _cover(goal.db, {gpu: able for gpu, able in options.items() if gpu.major == major})
        built.cubins += in_order(covers.values())
    return built


def _suffices(goal: Goal, choice: Choice, own: Choice) -> bool:
    if goal.keep == "features":
        return own.features.keys() <= choice.features.keys()
    pipelines = {features.pipeline(goal.db, each.features) for each in (choice, own)}
    return len(pipelines) == 1 and all(name in choice.features for name in goal.require)


def _cover(db: Database, options: Mapping[Capability, list[Target]]) -> Covers:
    """Each GPU's options are in order, the most capable first."""
    pool = sorted({target for able in options.values() for target in able})
    for size in range(1, len(options) + 1):
        tried = (_loaded(db, options, list(chosen)) for chosen in combinations(pool, size))
        if covers := [each for each in tried if each]:
            return min(covers, key=lambda c: sum(options[gpu].index(t) for gpu, t in c.items()))
    raise AssertionError("each GPU's own route covers it")


def _loaded(
    db: Database, options: Mapping[Capability, list[Target]], cubins: list[Target]
) -> Covers | None:
    """None unless these build together, and what each GPU picks of them is among its options."""
    covers = {}
    for gpu, able in options.items():
        target = picked(db, gpu, cubins)
        if target is None or target not in able:
            return None
        covers[gpu] = target
    return None if any(build_errors(BuildList(cubins), None)) else covers


def forward_target(goal: Goal, built: BuildList) -> Target:
    """Plain PTX of the newest target, which is all that a future GPU can compile."""
    db = goal.db
    newest = max(db.present_name(target.capability) for target in built.targets)
    plain = [t for t in goal.toolkit.targets if t.suffix == PLAIN and ptx_runs(db, t, newest)]
    return max(plain, key=lambda t: preference(db, t), default=Target(newest))


def forward_ptx_notices(goal: Goal, ptx: Iterable[Target]) -> Iterator[Notice]:
    for target in ptx:
        if target.suffix == PLAIN and (lacking := goal.lacking(target)):
            message = f"The {target} PTX for future GPUs lacks {listing(lacking)}."
            yield notice("forward_ptx_lacks_features", message, target=target, features=lacking)

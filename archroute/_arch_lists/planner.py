"""The fewest targets that keep each GPU's pipeline and required features."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations

from .._database.database import Database, Toolkit
from .._model.errors import NoRoute
from .._model.labels import Output
from .._model.notice import Notice, notice
from .._model.record import FrozenMap
from .._model.target import PLAIN, Capability, Target
from .._model.text import listing
from .._routing import features
from .._routing.choice import Question, candidates
from .._routing.compatibility import preference, ptx_runs, runs
from .._routing.router import find_route
from .build_list import BuildList

Covers = dict[Capability, Target]  # the target that serves each GPU


def fewest_targets(
    db: Database, gpus: Sequence[Capability], toolkit: Toolkit, require: tuple[str, ...]
) -> tuple[BuildList, Covers]:
    built, options = BuildList(), {}
    for gpu in gpus:
        question = Question(gpu, toolkit, require=require)
        route = find_route(db, question)
        built.notices += [_about(gpu, n) for n in route.notices if n not in toolkit.notices]
        if route.output == "ptx":
            built.ptx.append(Target.of(route.target))
            continue
        options[gpu] = [
            choice.target
            for choice in candidates(db, question)
            if features.pipeline(db, choice.features) == route.pipeline
            and all(name in choice.features for name in require)
        ]
    covers = {gpu: built.ptx[0] for gpu in gpus if gpu not in options}
    # A cubin never runs outside its major version, so each is a small problem of its own.
    for major in {gpu.major for gpu in options}:
        covers |= _cover({gpu: able for gpu, able in options.items() if gpu.major == major})
    built.cubins = list(dict.fromkeys(covers[gpu] for gpu in options))
    return built, covers


def _about(gpu: Capability, own: Notice) -> Notice:
    """A notice of one GPU's own route, as a plan repeats it."""
    return Notice(
        code=own.code,
        message=f"On its own, GPU {gpu} would get this: {own.message}",
        remedy=own.remedy,
        data=FrozenMap({**own.data, "gpu": str(gpu)}),
    )


def _cover(options: Mapping[Capability, list[Target]]) -> Covers:
    """Each GPU's options are in order, the most capable first."""
    pool = sorted({target for able in options.values() for target in able})
    for size in range(1, len(options) + 1):
        covers = [
            {gpu: next(t for t in able if t in chosen) for gpu, able in options.items()}
            for chosen in map(set, combinations(pool, size))
            if all(chosen.intersection(able) for able in options.values())
        ]
        if covers:
            return min(covers, key=lambda c: sum(options[gpu].index(t) for gpu, t in c.items()))
    raise AssertionError("each GPU's own route covers it")


def listed_targets(
    db: Database,
    built: BuildList,
    gpus: Sequence[Capability],
    toolkit: Toolkit,
    require: tuple[str, ...],
) -> Covers:
    """Which target of a given list serves each GPU."""

    def serving(gpu: Capability, kind: Output, targets: list[Target]) -> list[Target]:
        return [
            target
            for target in targets
            if runs(db, kind, target, gpu)
            and set(require) <= set(features.lowest_ptx(db, target, toolkit))
        ]

    covers = {}
    for gpu in gpus:
        if able := serving(gpu, "cubin", built.cubins) or serving(gpu, "ptx", built.ptx):
            covers[gpu] = max(able, key=lambda target: preference(db, target))
    if missed := [gpu for gpu in gpus if gpu not in covers]:
        needs = f" with {listing(require)}" if require else ""
        message = f"The list has no target{needs} for GPU {listing(missed)}."
        if not covers:
            raise NoRoute(message, "Leave the list out, and `plan` makes one that covers them.")
        built.notices.append(notice("gpu_not_covered", message, gpus=missed, require=require))
    return covers


def add_forward_ptx(
    db: Database, built: BuildList, toolkit: Toolkit, require: tuple[str, ...]
) -> None:
    """Plain PTX of the newest target, which is all that a future GPU can compile."""
    newest = max(db.present_name(target.capability) for target in (*built.cubins, *built.ptx))
    plain = [t for t in toolkit.targets if t.suffix == PLAIN and ptx_runs(db, t, newest)]
    target = max(plain, key=lambda t: preference(db, t), default=Target(newest))
    built.ptx.append(target)
    offered = features.lowest_ptx(db, target, toolkit)
    if lacking := [name for name in require if name not in offered]:
        message = f"The {target} PTX for future GPUs lacks {listing(lacking)}."
        built.notices.append(
            notice("forward_ptx_lacks_features", message, target=target, features=lacking)
        )

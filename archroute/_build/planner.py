"""The fewest targets that keep each GPU's pipeline and required features."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations

from archroute._build.reading import BuildList
from archroute._build.writing import write_formats
from archroute._database.database import Database, Toolkit
from archroute._errors import NoRoute
from archroute._model.record import FrozenMap, Record
from archroute._model.target import PLAIN, Capability, Target
from archroute._model.text import listing
from archroute._routing import features
from archroute._routing.choice import Question, candidates
from archroute._routing.compatibility import CUBIN, PTX, preference, ptx_runs, runs
from archroute._routing.router import find_route


class Plan(Record):
    """A build list. docs/plan.md describes each field."""

    toolkit: str
    targets: tuple[str, ...]
    ptx: tuple[str, ...]
    covers: FrozenMap[str]
    formats: FrozenMap[str | None]
    warnings: tuple[str, ...]


def fewest_targets(
    db: Database, gpus: Sequence[Capability], toolkit: Toolkit, require: tuple[str, ...]
) -> tuple[BuildList, dict[Capability, Target]]:
    built, options = BuildList(), {}
    for gpu in gpus:
        question = Question(gpu, toolkit, require=require)
        route = find_route(db, question)
        built.warnings += [f"On its own, GPU {gpu} would get this: {text}" for text in route.warnings if text not in toolkit.warnings]
        if route.output == PTX:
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
    built.cubins = list({covers[gpu] for gpu in options})
    return built, covers


def _cover(options: Mapping[Capability, list[Target]]) -> dict[Capability, Target]:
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
) -> dict[Capability, Target]:
    """Which target of a given list serves each GPU."""
    covers = {}
    for gpu in gpus:
        for kind, targets in ((CUBIN, built.cubins), (PTX, built.ptx)):
            able = [
                target
                for target in targets
                if runs(db, kind, target, gpu)
                and set(require) <= set(features.lowest_ptx(db, target, toolkit))
            ]
            if able and gpu not in covers:
                covers[gpu] = max(able, key=lambda target: preference(db, target))
    needs = f" with {listing(require)}" if require else ""
    if missed := [gpu for gpu in gpus if gpu not in covers]:
        message = f"The list has no target{needs} for GPU {listing(missed)}."
        if not covers:
            raise NoRoute(message, "Leave the list out, and `plan` makes one that covers them.")
        built.warnings.append(message)
    return covers


def add_forward_ptx(
    db: Database, built: BuildList, toolkit: Toolkit, require: tuple[str, ...]
) -> None:
    """Plain PTX of the newest target, which is all that a future GPU can compile."""
    newest = max(db.present_name(target.capability) for target in (*built.cubins, *built.ptx))
    plain = [t for t in toolkit.targets if t.suffix == PLAIN and ptx_runs(db, t, newest)]
    target = max(plain, key=lambda t: preference(db, t), default=Target(newest))
    built.ptx.append(target)
    if lacking := [name for name in require if name not in features.lowest_ptx(db, target, toolkit)]:
        built.warnings.append(f"The {target} PTX for future GPUs lacks {listing(lacking)}.")


def finish(
    db: Database,
    built: BuildList,
    covers: Mapping[Capability, Target],
    toolkit: Toolkit,
    served: Sequence[Capability],
) -> Plan:
    formats, notes = write_formats(db, built, toolkit, served)
    cubins, ptx = (sorted(set(each), key=lambda t: t.rank) for each in (built.cubins, built.ptx))
    return Plan(
        toolkit=str(toolkit.release),
        targets=tuple(map(str, cubins)),
        ptx=tuple(map(str, ptx)),
        covers=FrozenMap({str(gpu): str(covers[gpu]) for gpu in sorted(covers)}),
        formats=formats,
        warnings=tuple(dict.fromkeys([*toolkit.warnings, *built.warnings, *notes])),
    )

"""What a kernel loses and gains between two GPUs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .._database.database import Database, Toolkit
from .._database.lookup import Gpu
from .._model.errors import NoRoute
from .._model.labels import Pipeline
from .._model.notice import Notice, WithNotices, notice
from .._model.record import FrozenMap
from .._model.target import Capability, Target
from .._model.text import few
from . import features
from .choice import Question
from .highlights import by_importance, generated_for, highlights
from .route import Route
from .router import find_route

# Null for one of these means that the GPU has no such mode, not that nobody knows.
OPTIONAL_LIMITS = ("smem_per_block_oversized",)


class Comparison(WithNotices):
    """What changes for a kernel that moves from GPU a to GPU b. In each pair, a's comes first.

    Attributes:
        compute_capabilities: The two GPUs.
        toolkits: The CUDA release that each GPU was routed for.
        targets: Each GPU's best target, or the target that was named.
        pipelines: The matrix pipelines of those targets.
        highlights: Major abilities that differ: the feature that gives each at full speed, or null.
        lost: The features that a has and b lacks, the most important first.
        gained: The features that b has and a lacks.
        caveats: b's features that are emulated or slow differently on a: each GPU's note, or null.
        limits: The hardware limits that differ. One that is unknown for one GPU has null there.
        unknown_limits: The limits that are unknown for one GPU or both, and so may differ.
        warnings: Each of the notices as a sentence.
        notices: What was assumed or is unknown.
    """

    compute_capabilities: tuple[str, str]
    toolkits: tuple[str, str]
    targets: tuple[str, str]
    pipelines: tuple[Pipeline, Pipeline]
    highlights: FrozenMap[list[str | None]]
    lost: tuple[str, ...]
    gained: tuple[str, ...]
    caveats: FrozenMap[list[str | None]]
    limits: FrozenMap[list[int | None]]
    unknown_limits: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()


class Subject(NamedTuple):
    gpu: Gpu
    toolkit: Toolkit
    target: Target | None  # None for the GPU's best


class _Side(NamedTuple):
    route: Route
    target: str
    features: frozenset[str]
    highlights: dict[str, str]
    caveats: dict[str, str]
    unknown_limits: list[str]
    notices: list[Notice]


def compare(db: Database, a: Subject, b: Subject) -> Comparison:
    left, right = _side(db, *a), _side(db, *b)
    old, new = left.route, right.route
    ways = {w: [left.highlights.get(w), right.highlights.get(w)] for w in db.facts["highlights"]}
    notes = {
        n: [left.caveats.get(n), right.caveats.get(n)] for n in by_importance(db, right.features)
    }
    limits = {name: [value, new.limits[name]] for name, value in old.limits.items()}
    return Comparison(
        compute_capabilities=(old.compute_capability, new.compute_capability),
        toolkits=(old.toolkit, new.toolkit),
        targets=(left.target, right.target),
        pipelines=(features.pipeline(db, left.features), features.pipeline(db, right.features)),
        highlights=FrozenMap({words: pair for words, pair in ways.items() if pair[0] != pair[1]}),
        lost=by_importance(db, left.features - right.features),
        gained=by_importance(db, right.features - left.features),
        caveats=FrozenMap({name: pair for name, pair in notes.items() if pair[0] != pair[1]}),
        limits=FrozenMap({name: pair for name, pair in limits.items() if pair[0] != pair[1]}),
        unknown_limits=tuple(n for n in limits if n in left.unknown_limits + right.unknown_limits),
        notices=tuple(dict.fromkeys([*left.notices, *right.notices])),
    )


def _side(db: Database, gpu: Gpu, toolkit: Toolkit, named: Target | None) -> _Side:
    capability = gpu.capability
    route = find_route(db, Question(capability, toolkit), tensor_cores=gpu.tensor_cores)
    unknown = [
        name
        for name, value in route.limits.items()
        if value is None and name not in OPTIONAL_LIMITS
    ]
    target = named or Target.of(route.target)
    offered = _features_of(db, named, capability, toolkit) if named else route.features
    return _Side(
        route,
        str(target),
        offered,
        highlights(db, offered, target, capability, tensor_cores=gpu.tensor_cores),
        features.caveat_notes(db, offered, generated_for(db, target, capability)),
        unknown,
        [*toolkit.notices, *_notices(capability, route, toolkit, unknown)],
    )


def _features_of(db: Database, target: Target, gpu: Capability, toolkit: Toolkit) -> frozenset[str]:
    if target not in toolkit.targets:
        raise NoRoute(
            f"CUDA {toolkit.release} does not know {target}.",
            f"`archroute show {gpu}` lists that GPU's targets, and the toolkits that know them.",
        )
    return frozenset(features.lowest_ptx(db, target, toolkit))


def _notices(
    gpu: Capability, route: Route, toolkit: Toolkit, unknown_limits: list[str]
) -> Iterator[Notice]:
    for own in route.notices:
        if own not in toolkit.notices:
            named = own.message if "gpu" in own.data else f"GPU {gpu}: {own.message}"
            yield notice(own.code, named, own.remedy, **{**own.data, "gpu": gpu})
    if unknown_limits and not any(own.code == "limits_unknown" for own in route.notices):
        message = f"Limits of GPU {gpu} are unknown, and may differ: {few(unknown_limits, 3)}."
        yield notice("limits_unknown", message, gpu=gpu)

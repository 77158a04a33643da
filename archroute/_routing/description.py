"""What the database says of an architecture or a feature, with the evidence."""

from __future__ import annotations

from collections.abc import Iterable

from .._database import lookup
from .._database.database import Database
from .._model.labels import EvidenceKind, Pipeline
from .._model.limits import Limits
from .._model.record import FrozenMap, Record
from .._model.target import Capability, Target
from . import features
from .choice import Question, choose


class Evidence(Record):
    """How a fact is known.

    Attributes:
        source: The source's short name in the database.
        kind: Whether it was assembled, run on hardware, read in a source, or inferred.
        detail: What was run or read.
    """

    source: str
    kind: EvidenceKind
    detail: str


class TargetSupport(Record):
    """What one target has, in the newest toolkit that knows it.

    Attributes:
        name: The target, such as "sm_121a".
        min_ptx_version: The lowest PTX version that may name it.
        toolkits: The CUDA releases that know it, oldest first.
        pipeline: Its best matrix pipeline.
        features: The lowest PTX version of each feature that it has.
        caveats: A note on each of those that is emulated or slow.
    """

    name: str
    min_ptx_version: str
    toolkits: tuple[str, ...]
    pipeline: Pipeline
    features: FrozenMap[str]
    caveats: FrozenMap[str]


class Architecture(Record):
    """All that is known of one compute capability.

    Attributes:
        compute_capability: The GPU, as text such as "12.1".
        name: Its generation, such as "Blackwell".
        known: Whether the database has it. If not, its other fields are null or empty.
        former_capability: The number that older toolkits and drivers gave it, as 10.1 for Thor.
        jetson: Whether it is a Jetson, which is sure to run only its own cubins.
        pipeline: The matrix pipeline of its best target.
        tensor_memory: Whether its best target has tensor memory.
        targets: Its plain, `f` and `a` targets.
        target_details: The features and toolkits of each of those targets.
        limits: Its hardware limits.
        products: The products with this compute capability.
        notes: What else a kernel author should know.
        evidence: How each of these facts is known.
    """

    compute_capability: str
    name: str | None
    known: bool
    former_capability: str | None
    jetson: bool | None
    pipeline: Pipeline | None
    tensor_memory: bool | None
    targets: tuple[str, ...]
    target_details: FrozenMap[TargetSupport]
    limits: Limits
    products: tuple[str, ...]
    notes: tuple[str, ...]
    evidence: FrozenMap[tuple[Evidence, ...]]


class Feature(Record):
    """An instruction, or a group of them, that some targets have.

    Attributes:
        name: Its name, as `has`, `supports` and `require` take it.
        description: What it is.
        targets: The lowest PTX version on each target that has it.
        toolkits: For each target, the first and last CUDA release that has it, as "12.8-12.9".
        caveats: A note for each target on which it is emulated or slow.
        probes: The PTX statements that `verify` assembles to test for it.
        evidence: How this is known.
    """

    name: str
    description: str
    targets: FrozenMap[str]
    toolkits: FrozenMap[str]
    caveats: FrozenMap[str]
    probes: tuple[str, ...]
    evidence: tuple[Evidence, ...]


def _evidence(db: Database, names: Iterable[str]) -> tuple[Evidence, ...]:
    sources = db.facts["sources"]
    return tuple(
        Evidence(source=name, kind=sources[name]["kind"], detail=sources[name]["detail"])
        for name in dict.fromkeys(names)
    )


def _target(db: Database, target: Target) -> TargetSupport:
    offered = features.at_best(db, target)
    return TargetSupport(
        name=str(target),
        min_ptx_version=db.targets[target]["ptx"],  # of no one toolkit, so `ptx_in` has no say
        toolkits=tuple(map(str, db.releases_with(target))),
        pipeline=features.pipeline(db, offered),
        features=FrozenMap({name: str(version) for name, version in offered.items()}),
        caveats=FrozenMap(features.caveat_notes(db, offered, target)),
    )


def architecture(db: Database, gpu: Capability) -> Architecture:
    entry = db.architectures.get(gpu)
    if entry is None:
        return _unknown_architecture(db, gpu)
    best = choose(db, Question(gpu, db.newest_toolkit_for(gpu)))
    targets = {name: _target(db, Target.of(name)) for name in entry["targets"]}
    sources = dict(entry["evidence"])
    if best:
        sources["features"] = [s for name in best.features for s in db.features[name]["evidence"]]
    return Architecture(
        compute_capability=str(gpu),
        name=entry["name"],
        known=True,
        former_capability=entry["formerly"],
        jetson=entry["jetson"],
        pipeline=features.pipeline(db, best.features) if best else None,
        tensor_memory="tensor_memory" in best.features if best else None,
        targets=tuple(targets),
        target_details=FrozenMap(targets),
        limits=db.limits(gpu),
        products=(*entry["products"], *entry["products_without_tensor_cores"]),
        notes=tuple(entry["notes"]),
        evidence=FrozenMap({key: _evidence(db, names) for key, names in sources.items()}),
    )


def _unknown_architecture(db: Database, gpu: Capability) -> Architecture:
    return Architecture(
        compute_capability=str(gpu),
        name=None,
        known=False,
        former_capability=None,
        jetson=None,
        pipeline=None,
        tensor_memory=None,
        targets=(),
        target_details=FrozenMap({}),
        limits=db.limits(gpu),
        products=(),
        notes=(f"Unknown to the database. {lookup.LEARN_HINT}",),
        evidence=FrozenMap({}),
    )


def all_features(db: Database) -> list[Feature]:
    targets = sorted(db.targets, key=lambda target: db.present_target(target).rank)
    columns = {
        target: {
            r: features.lowest_ptx(db, target, db.toolkit(r)) for r in db.releases_with(target)
        }
        for target in targets
    }
    described = []
    for name, entry in db.features.items():
        lowest, spans, caveats = {}, {}, {}
        for target, by_release in columns.items():
            if able := [release for release, offered in by_release.items() if name in offered]:
                lowest[str(target)] = str(by_release[able[-1]][name])
                spans[str(target)] = f"{able[0]}-{able[-1]}"
                if notes := features.caveat_notes(db, [name], target):
                    caveats[str(target)] = notes[name]
        sources = [*entry["evidence"], *(s for c in entry["caveats"] for s in c["evidence"])]
        described.append(
            Feature(
                name=name,
                description=entry["description"],
                targets=FrozenMap(lowest),
                toolkits=FrozenMap(spans),
                caveats=FrozenMap(caveats),
                probes=tuple(text.strip() for text in entry["probe"]),
                evidence=_evidence(db, sources),
            )
        )
    return described

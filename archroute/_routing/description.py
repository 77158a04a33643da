"""What the database says of an architecture or a feature, with the evidence."""

from __future__ import annotations

from collections.abc import Iterable

from archroute._database import lookup
from archroute._database.database import Database
from archroute._model.record import FrozenMap, Record
from archroute._model.target import Capability, Target
from archroute._routing import features
from archroute._routing.choice import Question, choose, settle_output


class Evidence(Record):
    """How a fact is known: `assembled`, run on `hardware`, read in a `source`, or `inferred`."""

    source: str
    kind: str
    detail: str


class TargetSupport(Record):
    name: str
    min_ptx_version: str
    toolkits: tuple[str, ...]
    pipeline: str
    features: FrozenMap[str]  # with the lowest PTX version of each
    caveats: FrozenMap[str]


class Architecture(Record):
    compute_capability: str
    name: str | None
    known: bool
    former_capability: str | None
    jetson: bool | None
    pipeline: str | None
    tensor_memory: bool | None
    targets: tuple[str, ...]
    target_details: FrozenMap[TargetSupport]
    limits: FrozenMap[int | None]
    products: tuple[str, ...]
    notes: tuple[str, ...]
    evidence: FrozenMap[tuple[Evidence, ...]]


class Feature(Record):
    name: str
    description: str
    targets: FrozenMap[str]  # with the lowest PTX version on each
    toolkits: FrozenMap[str]  # the first and last that assemble it for each target
    caveats: FrozenMap[str]
    probes: tuple[str, ...]
    evidence: tuple[Evidence, ...]


def _evidence(db: Database, names: Iterable[str]) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(source=name, **db.facts["sources"][name]) for name in dict.fromkeys(names)
    )


def _target(db: Database, target: Target) -> TargetSupport:
    offered = features.at_best(db, target)
    return TargetSupport(
        name=str(target),
        min_ptx_version=db.targets[target]["ptx"],
        toolkits=tuple(map(str, db.releases_with(target))),
        pipeline=features.pipeline(db, offered),
        features=FrozenMap({name: str(version) for name, version in offered.items()}),
        caveats=FrozenMap(features.caveat_notes(db, offered, target)),
    )


def architecture(db: Database, gpu: Capability) -> Architecture:
    entry = db.architectures.get(gpu, {})
    best = entry and choose(db, settle_output(db, Question(gpu, db.newest_toolkit_for(gpu))))
    targets = {name: _target(db, Target.of(name)) for name in entry.get("targets", ())}
    sources = dict(entry.get("evidence", {}))
    if best:
        sources["features"] = [s for name in best.features for s in db.features[name]["evidence"]]
    return Architecture(
        compute_capability=str(gpu),
        name=entry.get("name"),
        known=bool(entry),
        former_capability=entry.get("formerly"),
        jetson=entry.get("jetson"),
        pipeline=features.pipeline(db, best.features) if best else None,
        tensor_memory="tensor_memory" in best.features if best else None,
        targets=tuple(targets),
        target_details=FrozenMap(targets),
        limits=FrozenMap(db.limits(gpu)),
        products=(*entry.get("products", ()), *entry.get("products_without_tensor_cores", ())),
        notes=tuple(entry.get("notes", [f"Unknown to the database. {lookup.LEARN_HINT}"])),
        evidence=FrozenMap({key: _evidence(db, names) for key, names in sources.items()}),
    )


def all_architectures(db: Database) -> list[Architecture]:
    return [architecture(db, gpu) for gpu in db.architectures]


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

"""Which features a target has, in which toolkit and from which PTX version."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from .._database.database import Database, Toolkit, derived
from .._model.labels import Pipeline
from .._model.target import Target
from .._model.version import Version
from .compatibility import extends

if TYPE_CHECKING:
    from .._database.facts import Caveat


@derived
def introduced_in(db: Database, target: Target, release: Version) -> Mapping[str, Version]:
    """The PTX version that brought each feature to `target`, whatever the release can read."""
    bases = {str(base) for base in db.targets if extends(db, target, base)}
    name, toolkit = str(target), str(release)
    found = {}
    for feature, entry in db.features.items():
        versions = [ptx for base, ptx in entry["support"].items() if base in bases]
        if entry["removed"] and entry["removed"]["from_target"] in bases:
            versions = []
        for cells in entry["exceptions"]:
            if name in cells["targets"] and toolkit in cells["toolkits"]:
                versions = [cells["ptx"]] if cells["ptx"] else []
        if versions:
            found[feature] = min(map(Version.of, versions))
    return found


def lowest_ptx(
    db: Database, target: Target, toolkit: Toolkit, ceiling: Version | None = None
) -> Mapping[str, Version]:
    """The features that the toolkit assembles for `target`, each with its lowest PTX version."""
    floor, ceiling = toolkit.targets.get(target), ceiling or toolkit.ptx
    if floor is None or floor > ceiling:
        return {}
    return _between(db, target, toolkit.features_from, floor, ceiling)


@derived
def _between(
    db: Database, target: Target, release: Version, floor: Version, ceiling: Version
) -> Mapping[str, Version]:
    since = introduced_in(db, target, release)
    return {name: max(version, floor) for name, version in since.items() if version <= ceiling}


def at_best(db: Database, target: Target) -> Mapping[str, Version]:
    """The same, in the newest toolkit that knows the target."""
    releases = db.releases_with(target)
    return lowest_ptx(db, target, db.toolkit(releases[-1])) if releases else {}


def pipeline(db: Database, features: Collection[str]) -> Pipeline:
    pipelines = db.facts["pipelines"]
    for name, entry in pipelines.items():
        if entry["feature"] in features:
            return name
    return list(pipelines)[-1]


def caveats(db: Database, feature: str, target: Target) -> list[Caveat]:
    """The records that the feature is emulated or slow on `target`."""
    names = {str(target), str(db.present_name(target.capability))}
    return [entry for entry in db.features[feature]["caveats"] if names & set(entry["where"])]


def is_slow(db: Database, feature: str, target: Target) -> bool:
    return any(caveat["kind"] == "slow" for caveat in caveats(db, feature, target))


def is_emulated(db: Database, feature: str, target: Target) -> bool:
    return any(caveat["kind"] == "emulated" for caveat in caveats(db, feature, target))


def caveat_notes(db: Database, features: Collection[str], target: Target) -> dict[str, str]:
    return {
        name: " ".join(f"{entry['kind']}: {entry['note']}" for entry in found)
        for name in sorted(features)
        if db.features[name]["caveats"] and (found := caveats(db, name, target))
    }

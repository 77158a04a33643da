"""Facts that are well formed, but contradict each other or refer to something that is missing."""

from __future__ import annotations

import fnmatch
from collections.abc import Collection, Iterable, Iterator

from .._model.pattern import compile_pattern
from .._model.target import Capability, Target
from .._model.version import Version
from .database import lowest_target_ptx
from .facts import ArchitectureFacts, Facts, FeatureFacts, TargetFacts
from .schema import Place

Contradictions = Iterator[tuple[Place, str]]


def contradictions(facts: Facts) -> Contradictions:
    for version, release in facts["releases"].items():
        yield from _unknown_sources(facts, ("releases", version), release["evidence"])
    for number, driver in facts["jetson_drivers"].items():
        yield from _unknown_sources(facts, ("jetson_drivers", number), driver["evidence"])
    yield from _pipelines(facts)
    yield from _headings(facts)
    for gpu, architecture in facts["architectures"].items():
        yield from _old_name(facts, gpu, architecture)
        yield from _targets(facts, gpu, architecture)
        yield from _host(("architectures", gpu), architecture)
        yield from _evidence(facts, ("architectures", gpu), architecture)
    targets = {name for entry in facts["architectures"].values() for name in entry["targets"]}
    for name, feature in facts["features"].items():
        yield from _feature(facts, ("features", name), feature, targets)


def _unlisted(
    place: Place, names: Iterable[str], table: str, known: Collection[str]
) -> Contradictions:
    for name in names:
        if name not in known:
            yield place, f"{name} is not listed under `{table}`"


def _unknown_sources(facts: Facts, place: Place, names: Iterable[str]) -> Contradictions:
    return _unlisted(place, names, "sources", facts["sources"])


def _unknown_releases(facts: Facts, place: Place, names: Iterable[str]) -> Contradictions:
    return _unlisted(place, names, "releases", facts["releases"])


def _pipelines(facts: Facts) -> Contradictions:
    needs = {name: pipeline["feature"] for name, pipeline in facts["pipelines"].items()}
    for name, feature in needs.items():
        if feature:
            yield from _unlisted(("pipelines", name), [feature], "features", facts["features"])
    *preferred, last = needs
    if needs[last] or not all(needs[name] for name in preferred):
        yield ("pipelines", last), "the last pipeline, and only that, must need no feature"


def _headings(facts: Facts) -> Contradictions:
    known = facts["features"]
    for words, highlight in facts["highlights"].items():
        yield from _unlisted(("highlights", words), highlight["features"], "features", known)
    for heading, patterns in facts["feature_groups"].items():
        for pattern in patterns:
            if not fnmatch.filter(known, pattern):
                yield ("feature_groups", heading), f"{pattern} matches no feature"


def _old_name(facts: Facts, gpu: str, entry: ArchitectureFacts) -> Contradictions:
    old = entry["formerly"]
    if old is None:
        return
    if old in facts["architectures"]:
        yield ("architectures", old), f"{old} is an old name of {gpu}"
    for other, rival in facts["architectures"].items():
        if other != gpu and rival["formerly"] == old:
            claimant = max(gpu, other, key=Capability.of)
            yield ("architectures", claimant), f"two GPUs claim the old name {old}"


def _targets(facts: Facts, gpu: str, entry: ArchitectureFacts) -> Contradictions:
    own = {Capability.of(name) for name in (gpu, entry["formerly"]) if name}
    for name, target in entry["targets"].items():
        place = ("architectures", gpu, "targets", name)
        if Target.of(name).capability not in own:
            yield place, f"{name} is not a target of {gpu}"
        yield from _lifetime(facts, place, target)


def _lifetime(facts: Facts, place: Place, target: TargetFacts) -> Contradictions:
    since, until = target["since"], target["until"]
    yield from _unknown_releases(facts, place, filter(None, [since, *target["ptx_in"], until]))
    if first := facts["releases"].get(since):
        if not first["ptxas"]:
            yield place, f"release {since} needs its `ptxas` version to have targets"
        if lowest_target_ptx(target, Version.of(since)) > Version.of(first["ptx"]):
            yield place, f"CUDA {since} reads PTX only up to {first['ptx']}"
    if until and Version.of(until) < Version.of(since):
        yield place, "`until` is earlier than `since`"


def _host(place: Place, entry: ArchitectureFacts) -> Contradictions:
    first, last = entry["first_driver"], entry["last_driver"]
    if first and last and last < first:
        yield place, "`last_driver` is earlier than `first_driver`"
    for names in entry["product_cpus"].values():
        yield from _unlisted((*place, "product_cpus"), names, "products", entry["products"])


def _evidence(facts: Facts, place: Place, entry: ArchitectureFacts) -> Contradictions:
    evidence = entry["evidence"]
    for key, sources in evidence.items():
        yield from _unknown_sources(facts, (*place, "evidence", key), sources)
    evidenced = ("targets", "products", "first_driver", "last_driver", "cpu", "product_cpus")
    given = [key for key in evidenced if entry.get(key)]
    if "limits" not in evidence:
        given += [name for name, value in entry["limits"].items() if value is not None]
    for key in given:
        if key not in evidence:
            yield place, f"`evidence` does not say how `{key}` is known"


def _feature(
    facts: Facts, place: Place, feature: FeatureFacts, targets: set[str]
) -> Contradictions:
    yield from _unknown_sources(facts, (*place, "evidence"), feature["evidence"])
    named = [((*place, "support", name), name) for name in feature["support"]]
    for cells in feature["exceptions"]:
        here = (*place, "exceptions")
        yield from _unknown_releases(facts, here, cells["toolkits"])
        named += [(here, name) for name in cells["targets"]]
    for caveat in feature["caveats"]:
        here = (*place, "caveats")
        yield from _unknown_sources(facts, here, caveat["evidence"])
        named += [(here, name) for name in caveat["where"] if name not in facts["architectures"]]
    for here, name in named:
        if name not in targets:
            yield here, f"{name} is not a target of any architecture"
    for pattern in feature["match"]:
        try:
            compile_pattern(pattern)
        except ValueError as error:
            yield (*place, "match"), str(error)

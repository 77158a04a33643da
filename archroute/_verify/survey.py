"""Measuring a whole ptxas: every feature's probe, on each of its targets."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field

from .._database.database import Database
from .._host import ptxas
from .._model.target import Target
from .._model.version import Version
from .measure import Column, Prober, is_gate


@dataclass
class Survey:
    """One ptxas's answers, by feature."""

    path: str
    build: str
    ptx: Version
    versions: list[Version]
    targets: list[Target]
    columns: dict[Target, Column] = field(default_factory=dict)
    probes: dict[str, list[str]] = field(default_factory=dict)  # what was assembled, by feature

    @property
    def release(self) -> Version:
        return Version.of(self.build)

    def measured(self, db: Database) -> list[str]:
        """The features that it speaks for. An overlay may have been edited since it was made."""
        return [name for name, it in db.features.items() if it["probe"] == self.probes.get(name)]

    def understands(self, feature: str) -> bool:
        """Whether this ptxas shows the probe to be valid, so that its refusals count."""
        return any(
            feature in column.lowest or is_gate(column.errors[feature])
            for column in self.columns.values()
        )


def prepare(db: Database, path: str) -> Survey:
    ptx = ptxas.newest_ptx(path)
    versions = {ptx, *db.ptx_versions, *ptxas.listed_ptx_versions(path)}
    usable = sorted(version for version in versions if db.ptx_versions[0] <= version <= ptx)
    return Survey(path, ptxas.full_version(path), ptx, usable, ptxas.targets(path))


def measure(db: Database, survey: Survey, pool: Executor, advance: Callable[[], None]) -> None:
    survey.probes = {name: entry["probe"] for name, entry in db.features.items()}
    spellings = {
        name: {f"{name} {index}": text for index, text in enumerate(probes)}
        for name, probes in survey.probes.items()
    }
    prober = Prober(survey.path, {k: v for s in spellings.values() for k, v in s.items()})
    for raw in pool.map(lambda target: prober.column(target, survey.versions), survey.targets):
        column = survey.columns[raw.target] = Column(raw.target, raw.min_ptx)
        for name, probes in spellings.items():
            if accepted := [raw.lowest[key] for key in probes if key in raw.lowest]:
                column.lowest[name] = min(accepted)
            else:
                refusals = [raw.errors.get(key, ["the target is refused"]) for key in probes]
                column.errors[name] = max(refusals, key=is_gate)
            for key in probes.keys() & raw.advisories.keys():
                column.advisories[name] = raw.advisories[key]
        advance()


def is_ungated(db: Database, feature: str, release: Version) -> bool:
    """Whether this release wrongly accepts the feature on any target."""
    last = db.features[feature]["ungated_until"]
    return last is not None and release <= Version.of(last)

"""Measuring a whole ptxas, and holding each of the database's cells against the result."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, field

from archroute._database.database import Database, Toolkit
from archroute._host import ptxas
from archroute._model.record import Record
from archroute._model.target import Target
from archroute._model.version import Version
from archroute._routing import features
from archroute._verify.measure import Assembler, Column, is_gate


class Mismatch(Record):
    kind: str  # toolkit, target, feature, advisory or probe
    target: str | None = None
    feature: str | None = None
    database: str | None = None
    ptxas: str | None = None
    message: str


class ToolkitResult(Record):
    path: str
    version: str
    targets: int
    cells: int
    unchecked_cells: int
    mismatches: tuple[Mismatch, ...]


@dataclass
class Survey:
    """One ptxas's answers, by feature."""

    path: str
    build: str
    ptx: Version
    versions: list[Version]
    targets: list[Target]
    columns: dict[Target, Column] = field(default_factory=dict)

    @property
    def release(self) -> Version:
        return Version.of(self.build)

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
    spellings = {
        name: {f"{name} {index}": text for index, text in enumerate(entry["probe"])}
        for name, entry in db.features.items()
    }
    assembler = Assembler(survey.path, {k: v for s in spellings.values() for k, v in s.items()})
    for raw in pool.map(lambda target: assembler.column(target, survey.versions), survey.targets):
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


def ungated(db: Database, feature: str, release: Version) -> bool:
    last = db.features[feature]["ungated_until"]
    return bool(last) and release <= Version.of(last)


def compare(db: Database, survey: Survey, toolkit: Toolkit) -> ToolkitResult:
    """`toolkit` is what the database says of this release, or of the nearest that it knows."""
    claims = {target: features.lowest_ptx(db, target, toolkit) for target in survey.columns}
    mismatches = list(_toolkit_mismatches(survey, toolkit))
    checked = 0
    for name in db.features:
        if ungated(db, name, survey.release):
            continue
        if survey.understands(name):
            checked += len(survey.columns)
            for target, column in survey.columns.items():
                if target in toolkit.targets:
                    mismatches += _cell_mismatches(db, name, claims[target].get(name), column)
        elif any(name in claim for claim in claims.values()) or not _comes_later(db, name, survey):
            error = list(survey.columns.values())[-1].errors[name][-1]
            message = f"{name}: ptxas cannot read the probe for any target: {error}"
            mismatches.append(Mismatch(kind="probe", feature=name, message=message))
    return ToolkitResult(
        path=survey.path,
        version=survey.build,
        targets=len(survey.columns),
        cells=checked,
        unchecked_cells=len(survey.columns) * len(db.features) - checked,
        mismatches=tuple(mismatches),
    )


def _comes_later(db: Database, name: str, survey: Survey) -> bool:
    """Whether the database says that the instruction is newer than this ptxas."""
    entry = db.features[name]
    stated = [*entry["support"].values(), *(cells["ptx"] for cells in entry["exceptions"])]
    return any(version and Version.of(version) > survey.ptx for version in stated)


def _toolkit_mismatches(survey: Survey, toolkit: Toolkit) -> Iterator[Mismatch]:
    if toolkit.release != survey.release:
        message = f"CUDA {survey.release} is not in the database; --learn FILE adds it"
        yield Mismatch(kind="toolkit", ptxas=str(survey.release), message=message)
    elif toolkit.ptx != survey.ptx:
        yield _difference("toolkit", "the newest PTX version", toolkit.ptx, survey.ptx)
    for target in dict.fromkeys([*toolkit.targets, *survey.columns]):
        measured = survey.columns[target].min_ptx if target in survey.columns else None
        if (claimed := toolkit.targets.get(target)) != measured:
            yield _difference("target", str(target), claimed, measured, target)


def _cell_mismatches(
    db: Database, name: str, claimed: Version | None, column: Column
) -> Iterator[Mismatch]:
    target, measured = column.target, column.lowest.get(name)
    if claimed != measured:
        yield _difference("feature", f"{name} on {target}", claimed, measured, target, name)
    # Older releases print no advisories, so only one that the database lacks is a mismatch.
    recorded = any(caveat["kind"] == "slow" for caveat in features.caveats(db, name, target))
    if name in column.advisories and not recorded:
        message = f"{name} on {target}: the database lacks this: {column.advisories[name]}"
        yield Mismatch(kind="advisory", target=str(target), feature=name, message=message)


def _difference(
    kind: str,
    subject: str,
    claimed: Version | None,
    measured: Version | None,
    target: Target | None = None,
    feature: str | None = None,
) -> Mismatch:
    said, seen = (f"PTX {version}" if version else "unsupported" for version in (claimed, measured))
    return Mismatch(
        kind=kind,
        target=target and str(target),
        feature=feature,
        database=claimed and str(claimed),
        ptxas=measured and str(measured),
        message=f"{subject}: the database says {said}, and ptxas says {seen}",
    )

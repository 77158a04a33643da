"""Holding each of the database's cells against a survey."""

from __future__ import annotations

from collections.abc import Iterator

from .._database.database import Database, Toolkit
from .._model.labels import MismatchKind
from .._model.target import Target
from .._model.version import Version
from .._routing import features
from .measure import Column
from .results import Mismatch, ToolkitResult
from .survey import Survey, is_ungated


def compare(db: Database, survey: Survey, toolkit: Toolkit) -> ToolkitResult:
    """`toolkit` is what the database says of this release, or of the nearest that it knows."""
    claims = {target: features.lowest_ptx(db, target, toolkit) for target in survey.columns}
    mismatches = list(_toolkit_mismatches(survey, toolkit))
    checked = 0
    for name in survey.measured(db):
        if is_ungated(db, name, survey.release):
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
    versions = [*entry["support"].values(), *(cells["ptx"] for cells in entry["exceptions"])]
    return any(version and Version.of(version) > survey.ptx for version in versions)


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
    if name in column.advisories and not features.is_slow(db, name, target):
        message = f"{name} on {target}: the database lacks this: {column.advisories[name]}"
        yield Mismatch(kind="advisory", target=str(target), feature=name, message=message)


def _difference(
    kind: MismatchKind,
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

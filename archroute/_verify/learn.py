"""What a ptxas knows and the database does not, in the form of an overlay."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from .._database import lookup, overlay
from .._database.database import Database, lowest_target_ptx
from .._database.facts import TargetFacts
from .._model.version import Version
from .._routing import features
from .survey import Survey, is_ungated

# Part of an overlay. The schema refuses a misspelt key before any of it is used or written.
Addition = dict[str, Any]

_SOURCE = "learned"
_DETAIL = "Assembled by `archroute verify --learn`."


class Lesson(NamedTuple):
    addition: Addition  # what the surveys add to the database
    db: Database  # with that added


def learn(db: Database, surveys: Sequence[Survey]) -> Lesson:
    learned: Addition = {}
    for survey in sorted(surveys, key=lambda one: one.release):
        # Cells are compared once the targets are in, so that inherited ones are not restated.
        for step in (_targets, _cells):
            if addition := step(db, survey):
                addition["sources"] = {_SOURCE: {"kind": "assembled", "detail": _DETAIL}}
                learned = overlay.merge(learned, addition)
                db = Database(overlay.validate(overlay.merge(db.facts, addition)))
    return Lesson(learned, db)


def _targets(db: Database, survey: Survey) -> Addition:
    release, name = survey.release, str(survey.release)
    addition: Addition = {}
    if release not in db.toolkit_releases or db.toolkit(release).ptx != survey.ptx:
        facts = {"ptx": str(survey.ptx), "ptxas": survey.build, "evidence": [_SOURCE]}
        addition["releases"] = {name: facts}
    if versions := [str(v) for v in survey.versions[:-1] if v not in db.ptx_versions]:
        addition["ptx_versions"] = versions
    earlier = lookup.nearest_toolkit(db, release)
    for target in dict.fromkeys([*survey.columns, *earlier.targets]):
        lowest = survey.columns[target].min_ptx if target in survey.columns else None
        change = _target_change(db.targets.get(target), lowest, release, earlier.release)
        if change:
            entry = {"targets": {str(target): change}, "evidence": {"targets": [_SOURCE]}}
            gpu = str(db.present_name(target.capability))
            addition = overlay.merge(addition, {"architectures": {gpu: entry}})
    return addition


def _target_change(
    known: TargetFacts | None, lowest: Version | None, release: Version, earlier: Version
) -> Addition:
    name = str(release)
    if lowest is None:
        return {"until": str(earlier)} if earlier < release and known and not known["until"] else {}
    if known is None:
        return {"ptx": str(lowest), "since": name}
    change: Addition = {}
    if release < Version.of(known["since"]):
        change["since"] = name
    if known["until"] and release > Version.of(known["until"]):
        change["until"] = name
    if lowest_target_ptx(known, release) != lowest:
        change["ptx_in"] = {name: str(lowest)}
    return change


def _cells(db: Database, survey: Survey) -> Addition:
    toolkit = db.toolkit(survey.release)
    claims = {target: features.lowest_ptx(db, target, toolkit) for target in survey.columns}
    changed: dict[str, Addition] = {}
    for name in survey.measured(db):
        if is_ungated(db, name, survey.release) or not survey.understands(name):
            continue
        groups: dict[Version | None, list[str]] = defaultdict(list)
        advised: dict[str, str] = {}
        for target, column in survey.columns.items():
            if column.lowest.get(name) != claims[target].get(name):
                groups[column.lowest.get(name)].append(str(target))
            if name in column.advisories and not features.is_slow(db, name, target):
                advised[str(target)] = column.advisories[name]
        if groups:
            changed.setdefault(name, {})["exceptions"] = [
                {"toolkits": [str(survey.release)], "targets": targets, "ptx": ptx and str(ptx)}
                for ptx, targets in groups.items()
            ]
        if advised:
            changed.setdefault(name, {})["caveats"] = [
                {"kind": "slow", "where": [where], "note": note, "evidence": [_SOURCE]}
                for where, note in advised.items()
            ]
    return {"features": changed} if changed else {}

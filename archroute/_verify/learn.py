"""Writing what a ptxas knows, and the database does not, as an overlay."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import yaml

from .._database import document, lookup, overlay
from .._database.database import Database, lowest_target_ptx
from .._database.facts import TargetFacts
from .._database.schema import FORMAT
from .._host.saving import write_whole
from .._model.errors import InvalidInput
from .._model.version import Version
from .._routing import features
from .survey import Survey, is_ungated

# Part of an overlay. The schema refuses a misspelt key before any of it is used or written.
Addition = dict[str, Any]

_SOURCE = "learned"
_DETAIL = "Assembled by `archroute verify --learn`."
_HEADER = "# An archroute overlay: set ARCHROUTE_DATA to its path. You may edit it by hand.\n"


def existing(path: str) -> document.Document | None:
    """The overlay already at `path`, which learning adds to."""
    if os.path.isdir(path) or not os.access(os.path.dirname(os.path.abspath(path)), os.W_OK):
        raise InvalidInput(
            f"Cannot write {path}.", "Name a file in a folder that you can write to."
        )
    return document.read(path) if os.path.exists(path) and os.path.getsize(path) else None


def learn(db: Database, surveys: Sequence[Survey]) -> tuple[Addition, Database]:
    """What the surveys add to the database, and the database with it added."""
    learned: Addition = {}
    for survey in sorted(surveys, key=lambda one: one.release):
        # Cells are compared once the targets are in, so that inherited ones are not restated.
        for step in (_targets, _cells):
            if addition := step(db, survey):
                addition["sources"] = {_SOURCE: {"kind": "assembled", "detail": _DETAIL}}
                learned = overlay.merge(learned, addition)
                db = Database(overlay.validate(overlay.merge(db.facts, addition)))
    return learned, db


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
    for name in db.features:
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


def save(path: str, earlier: document.Document | None, learned: Addition) -> None:
    """Write atomically. What the file held is kept, and its old text saved beside it."""
    if earlier and not learned:
        return
    content: Any = overlay.merge(earlier.content if earlier else {}, learned)
    text = yaml.safe_dump(
        {"format": FORMAT} | {key: value for key, value in content.items() if key != "format"},
        sort_keys=False,
        default_flow_style=None if content else False,
        allow_unicode=True,
        width=100,
    )
    try:
        write_whole(path, _HEADER + text, backup=bool(earlier))  # comments do not survive it
    except OSError as error:
        raise InvalidInput(
            f"Cannot write {path}: {error.strerror}.", "It is unchanged; name another file."
        ) from None

"""The feature-by-target matrix, folded to one column for each architecture."""

from __future__ import annotations

from archroute._database.database import Database, Toolkit
from archroute._model.target import Target
from archroute._routing import features

LEGEND = (
    "y: the plain target has it, and so do f and a. f: needs the f or a target, such as sm_100f. "
    "a: needs the a target, such as sm_121a. -: no target has it. *: emulated or slow."
)


def matrix(db: Database, toolkit: Toolkit) -> tuple[list[str], dict[str, list[str]]]:
    """The column headings, and each feature's cells."""
    targets = sorted(toolkit.targets, key=lambda target: target.rank)
    offered = {target: features.lowest_ptx(db, target, toolkit) for target in targets}
    capabilities = list(dict.fromkeys(target.capability for target in targets))
    rows = {
        name: [
            _cell(db, name, [t for t in targets if t.capability == each and name in offered[t]])
            for each in capabilities
        ]
        for name in db.features
    }
    return [str(Target(each)) for each in capabilities], rows


def _cell(db: Database, name: str, able: list[Target]) -> str:
    if not able:
        return "-"
    return (able[0].suffix or "y") + "*" * bool(features.caveats(db, name, able[-1]))

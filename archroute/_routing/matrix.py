"""The feature-by-target matrix, folded to one column for each architecture."""

from __future__ import annotations

from typing import NamedTuple

from .._database.database import Database, Toolkit
from .._model.target import Target, in_order
from . import features

LEGEND = (
    "y: the plain target has it, and so do f and a. f: needs the f or a target, such as sm_100f. "
    "a: needs the a target, such as sm_121a. -: no target has it. *: emulated or slow."
)


class Matrix(NamedTuple):
    toolkit: Toolkit
    headings: list[str]
    rows: dict[str, list[str]]  # each feature's cells


def matrix(db: Database, toolkit: Toolkit) -> Matrix:
    targets = in_order(toolkit.targets)
    offered = {target: features.lowest_ptx(db, target, toolkit) for target in targets}
    capabilities = list(dict.fromkeys(target.capability for target in targets))
    rows = {
        name: [
            _cell(db, name, [t for t in targets if t.capability == each and name in offered[t]])
            for each in capabilities
        ]
        for name in db.features
    }
    return Matrix(toolkit, [str(Target(each)) for each in capabilities], rows)


def _cell(db: Database, name: str, able: list[Target]) -> str:
    if not able:
        return "-"
    mark = able[0].suffix or "y"
    return f"{mark}*" if features.caveats(db, name, able[-1]) else mark

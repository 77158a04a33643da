"""Which of a fatbin's images a GPU loads, whichever it was meant to."""

from __future__ import annotations

from collections.abc import Iterable

from .._database.database import Database
from .._model.target import Capability, Target
from .compatibility import cubin_runs, ptx_runs


def picked(
    db: Database, gpu: Capability, cubins: Iterable[Target], ptx: Iterable[Target] = ()
) -> Target | None:
    """A cubin before any PTX; then the nearest capability; and only then the fullest suffix.

    So a GPU 10.3 takes sm_103 over sm_100f, which has more. nvlink picks the same way.
    """
    able = [target for target in cubins if cubin_runs(db, target, gpu)]
    able = able or [target for target in ptx if ptx_runs(db, target, gpu)]
    return max(able, key=lambda target: db.present_target(target).rank, default=None)

"""The rules of tcgen05.mma that both the descriptor and the instruction choice apply."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from .._database.database import Database
from .._database.kernels import Depth, Kind, Runs, Tcgen05, kernels
from .._model.target import Target
from .._routing.compatibility import extends


class Form(NamedTuple):
    """One way to issue a kind, with the shapes that it takes."""

    cta_group: int
    ws: bool
    m: list[int]
    n: Runs


def rules() -> Tcgen05:
    return kernels()["tcgen05"]


def offers(db: Database, target: Target, needs: Sequence[str]) -> bool:
    """Whether `target` is, or extends, one of `needs`. An empty list needs nothing."""
    return not needs or any(extends(db, target, Target.of(name)) for name in needs)


def takes(allowed: Collection[str] | None, a: str, b: str) -> bool:
    return allowed is None or (a in allowed and b in allowed)


def forms(kind: Kind, depth: Depth) -> Iterator[Form]:
    ways = [(group, False, shapes) for group, shapes in kind["shapes"].items()]
    if not kind["scales"]:
        ways.append(("1", True, rules()["weight_stationary"]))
    for group, ws, shapes in ways:
        m = [value for value in shapes["m"] if value in depth["m"].get(group, shapes["m"])]
        yield Form(int(group), ws, m, shapes["n"])

"""The rules of tcgen05.mma that both the descriptor and the instruction choice apply."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from .._database.database import Database
from .._database.kernels import Depth, Kind, Runs, Tcgen05, kernels
from .._model.target import Target
from .._routing.compatibility import extends

_N_UNIT, _M_TOP_BIT = 8, 20  # M's field always ends where bit 0 of M would be bit 20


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


def forms(kind: Kind, depth: Depth, sparse: bool = False) -> Iterator[Form]:
    ways = [(group, False, shapes) for group, shapes in kind["shapes"].items()]
    if not kind["scales"]:
        ways.append(("1", True, rules()["weight_stationary"]))
    for group, ws, shapes in ways:
        heights = (sparse and shapes["sparse_m"]) or shapes["m"]
        widths = (sparse and shapes["sparse_n"]) or shapes["n"]
        m = [value for value in heights if value in depth["m"].get(group, heights)]
        yield Form(int(group), ws, m, widths if ws else depth["n"].get(group, widths))


def field_codes(kind: Kind, field: str) -> dict[Any, int]:
    """Each value that a descriptor's field can hold, with its code."""
    low, width = rules()["layouts"][kind["layout"]][field]
    if field in ("a", "b"):
        return dict(kind["operands"])
    if field in rules()["codes"]:
        return {int(v) if v.isdigit() else v: code for v, code in rules()["codes"][field].items()}
    unit = {"n": _N_UNIT, "m": 1 << max(low - _M_TOP_BIT, 0)}.get(field, 1)
    return {code * unit: code for code in range(1 << width)}

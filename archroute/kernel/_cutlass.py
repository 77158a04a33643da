"""Where CUTLASS takes less than the PTX ISA allows."""

from __future__ import annotations

from collections.abc import Iterator

from .._database.kernels import kernels
from ._instructions import Instruction
from ._matmul import Matmul, Tile
from ._values import bits, describe_runs, expand_runs


def refuses_shape(
    kind: str,
    shape: Tile,
    cta_group: int,
    *,
    a_in_tmem: bool = False,
    sparse: bool = False,
    ws: bool = False,
) -> str | None:
    """Why no tcgen05 atom takes a shape that is legal."""
    m, n, k = shape
    facts = kernels()["cutlass"]
    asked = {"cta_group": cta_group, "m": m, "k": k}
    asked |= {"a_in_tmem": a_in_tmem, "sparse": sparse, "ws": ws}
    for rule in facts["narrower"]:
        applies = kind in rule["kinds"] and rule["when"].items() <= asked.items()
        if applies and n not in expand_runs(rule["n"]):
            has = f"its N is {describe_runs(rule['n'])}" if rule["n"] else "it has no atom"
            return (
                f"CUTLASS {facts['release']} refuses this shape, which the PTX ISA allows: "
                f"{rule['where']}, {has}."
            )
    return None


def stricter(matmul: Matmul, chosen: Instruction) -> Iterator[str]:
    facts = kernels()["cutlass"]
    if chosen.kind and (
        why := refuses_shape(
            chosen.kind, chosen.shape, matmul.cta_group, a_in_tmem=chosen.reads_a_from_tmem(matmul)
        )
    ):
        yield why
    padded = chosen.pads_to_bytes and min(bits(matmul.a), bits(matmul.b)) < 8
    if padded and matmul.tile[2] % facts["padded_tile_k"]:
        yield (
            f"CUTLASS {facts['release']} refuses this tile: it loads fp4 and fp6 into a byte each "
            f"only where the tile's K is a multiple of {facts['padded_tile_k']}."
        )

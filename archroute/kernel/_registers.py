"""How many warps it takes to hold an accumulator in registers."""

from __future__ import annotations

from typing import NamedTuple

from .._database.kernels import kernels
from .._model.limits import Limits
from ._instructions import Instruction
from ._matmul import Matmul
from ._values import CELL_BITS, bits, ceil_div


class Share(NamedTuple):
    """One way to spread the accumulator over a block."""

    warps: int
    per_thread: int  # the accumulator's registers, in the busiest thread


class Registers(NamedTuple):
    accumulator: int  # in all threads together
    working: int  # what each thread needs besides, at the least
    limit: int | None
    share: Share | None  # None where no block holds it, or a limit is unknown
    fits: bool | None


def round_up(size: int, unit: int) -> int:
    return ceil_div(size, unit) * unit


def registers(limits: Limits, matmul: Matmul, chosen: Instruction) -> Registers:
    rules = kernels()["registers"]
    holder = rules["pipelines"][chosen.pipeline]
    if chosen.pipeline == "tmem":
        return Registers(0, 0, limits.regs_per_block, Share(holder["warps"], 0), True)

    (m, n, _), (height, width, _) = matmul.tile, chosen.shape
    blocks = m // height * (n // width) * matmul.accumulator_stages
    # Scalar code sums f16 in f32.
    least_bits = CELL_BITS if chosen.pipeline == "fma" else 0
    per_block = height * width * max(bits(matmul.accumulator), least_bits) // CELL_BITS
    total, working = blocks * per_block, holder["working"]
    in_thread, in_block = limits.regs_per_thread, limits.regs_per_block
    if not (in_thread and in_block and limits.max_threads_per_block):
        return Registers(total, working, in_block, None, None)

    shares = []
    for groups in range(1, limits.max_threads_per_block // rules["warp"] // holder["warps"] + 1):
        warps = groups * holder["warps"]
        held = ceil_div(ceil_div(blocks, groups) * per_block, holder["warps"] * rules["warp"])
        allocated = round_up(held + working, rules["unit"]) * rules["warp"]
        if held + working <= in_thread and allocated * round_up(warps, rules["parts"]) <= in_block:
            shares.append((blocks % groups != 0, Share(warps, held)))  # equal shares come first
    return Registers(total, working, in_block, min(shares)[1] if shares else None, bool(shares))

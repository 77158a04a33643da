"""How many warps it takes to hold an accumulator in registers."""

from __future__ import annotations

from typing import NamedTuple

from .._database.kernels import kernels
from .._routing.residency import Sm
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


def registers(sm: Sm, matmul: Matmul, chosen: Instruction) -> Registers:
    limits, holder = sm.limits, kernels()["registers"]["pipelines"][chosen.pipeline]
    if chosen.pipeline == "tmem":
        return Registers(0, 0, limits.regs_per_block, Share(holder["warps"], 0), True)

    (m, n, _), (height, width, _) = matmul.tile, chosen.shape
    blocks = m // height * (n // width) * matmul.accumulator_stages
    least_bits = CELL_BITS if chosen.pipeline == "fma" else 0  # scalar code sums f16 in f32
    per_block = height * width * max(bits(matmul.accumulator), least_bits) // CELL_BITS
    total, working = blocks * per_block, holder["working"]
    if not (limits.regs_per_thread and limits.regs_per_block and limits.max_threads_per_block):
        return Registers(total, working, limits.regs_per_block, None, None)

    # A group is the threads that issue one instruction, and it holds whole blocks of the tile.
    group_threads, uneven = holder["warps"] * sm.warp_size, None
    for groups in range(1, limits.max_threads_per_block // group_threads + 1):
        held = ceil_div(ceil_div(blocks, groups) * per_block, group_threads)
        if sm.by_registers(groups * group_threads, held + working) != 0:
            share = Share(groups * holder["warps"], held)
            if blocks % groups == 0:
                return Registers(total, working, limits.regs_per_block, share, True)
            uneven = uneven or share
    return Registers(total, working, limits.regs_per_block, uneven, uneven is not None)

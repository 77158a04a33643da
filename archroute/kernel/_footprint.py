"""The shared and tensor memory that a matmul takes in each CTA."""

from __future__ import annotations

from typing import NamedTuple

from .._database.kernels import kernels
from ._instructions import Chooser, Instruction
from ._matmul import Matmul, widens
from ._scales import ScaleLayout
from ._tcgen05 import offers, rules
from ._values import CELL_BITS, allocation_for, bits, ceil_div


class Footprint(NamedTuple):
    stage_bytes: int
    smem_limit: int | None
    tmem: dict[str, int]  # columns, by use
    tmem_limit: int | None
    tmem_allocated: int | None

    @property
    def tmem_columns(self) -> int:
        return sum(self.tmem.values())

    @property
    def max_stages(self) -> int | None:
        """None where a limit is unknown."""
        if self.tmem and self.tmem_limit is None:
            return None
        if self.tmem_allocated is None:
            return 0
        return None if self.smem_limit is None else self.smem_limit // self.stage_bytes

    def fits(self, stages: int) -> bool | None:
        return None if self.max_stages is None else stages <= self.max_stages


def footprint(chooser: Chooser, matmul: Matmul, chosen: Instruction) -> Footprint:
    limits = chooser.route.limits
    tmem = _tensor_memory(matmul, chosen) if chosen.pipeline == "tmem" else {}
    exclusive = "tcgen05_alloc_exclusive" in chooser.route.features
    capacity = limits.tmem_columns
    if capacity and not exclusive:
        capacity = min(capacity, max(kernels()["tensor_memory"]["allocations"]))
    allocated = allocation_for(sum(tmem.values()), exclusive) if tmem else 0
    if allocated and capacity is not None and allocated > capacity:
        allocated = None
    stage = _stage_bytes(chooser, matmul, chosen)
    return Footprint(stage, limits.smem_per_block_optin, tmem, capacity, allocated)


def _pads(chosen: Instruction) -> bool:
    return bool(chosen.kind and rules()["kinds"][chosen.kind]["pads_to_bytes"])


def _stage_bytes(chooser: Chooser, matmul: Matmul, chosen: Instruction) -> int:
    """Operands are counted as they are stored, before any widening."""
    m, n, k = matmul.tile
    own_m, own_n = m // matmul.cta_group, n // matmul.cta_group
    packs_fp4 = offers(chooser.db, chooser.target, rules()["packed_fp4_on"])
    total = 0
    # Each CTA of a pair holds half of B, but needs the scales of all of it.
    for dtype, rows, scaled_rows in (
        (matmul.a, 0 if matmul.a_in_tmem else own_m, own_m),
        (matmul.b, own_n, n),
    ):
        padded = _pads(chosen) and not (packs_fp4 and bits(dtype) == 4)
        total += rows * ceil_div(k * (8 if padded else bits(dtype)), 8)
        if matmul.scaling and widens(dtype):
            total += scaled_rows * ceil_div(k, matmul.scaling.block)
    return total


def _tensor_memory(matmul: Matmul, chosen: Instruction) -> dict[str, int]:
    lanes = kernels()["tensor_memory"]["lanes"]
    (m, n, k), (height, width, _) = matmul.tile, chosen.shape
    own_m, blocks = m // matmul.cta_group, m // height * (n // width)
    # Half-height blocks go two to a range of columns; a pair of CTAs folds each one in two.
    side_by_side = lanes * matmul.cta_group // height
    if matmul.cta_group > 1:
        columns = {"accumulator": blocks * width // side_by_side}
    else:
        columns = {"accumulator": ceil_div(blocks, side_by_side) * width}
    if scaling := chosen.operands.scaling:
        for use, rows in (("scale_a", own_m), ("scale_b", n)):
            columns[use] = ScaleLayout(rows, k, scaling.block).tmem_columns or 0
    # A widened A leaves the registers for tensor memory, since the MMA cannot read registers.
    if matmul.a_in_tmem or chosen.operands.a != matmul.a:
        width_in_bits = 8 if _pads(chosen) else bits(chosen.operands.a)
        columns["a"] = ceil_div(own_m, lanes) * ceil_div(k * width_in_bits, CELL_BITS)
    return columns

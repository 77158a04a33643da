"""The shared memory, tensor memory and registers that a matmul takes in each CTA."""

from __future__ import annotations

from typing import NamedTuple

from .._database.database import Database
from .._database.kernels import kernels
from .._model.labels import FitLimit
from .._model.target import Capability
from .._routing.route import Route
from ._instructions import Chooser, Instruction
from ._matmul import Matmul, widens
from ._registers import Registers, registers
from ._scales import ScaleLayout
from ._tcgen05 import offers
from ._values import CELL_BITS, allocation_for, ceil_div

_EXCLUSIVE = "tcgen05_alloc_exclusive"


class Footprint(NamedTuple):
    stage: dict[str, int]  # the bytes of one stage, by use
    alignment: int  # all stages together are rounded up to this
    epilogue_bytes: int
    smem_limit: int | None
    tmem: dict[str, int]  # columns, by use
    tmem_limit: int | None
    tmem_allocated: int | None
    registers: Registers

    @property
    def stage_bytes(self) -> int:
        return sum(self.stage.values())

    @property
    def tmem_columns(self) -> int:
        return sum(self.tmem.values())

    def smem(self, stages: int) -> dict[str, int]:
        """Bytes, by use."""
        parts = {use: size * stages for use, size in self.stage.items()}
        parts["padding"] = -sum(parts.values()) % self.alignment
        parts["epilogue"] = self.epilogue_bytes
        return {use: size for use, size in parts.items() if size}

    def smem_bytes(self, stages: int) -> int:
        return sum(self.smem(stages).values())

    @property
    def _broken_at_any_stage_count(self) -> FitLimit | None:
        if self.registers.fits is False:
            return "registers"
        if self.tmem_limit is not None and self.tmem_allocated is None:
            return "tensor_memory"
        return None

    @property
    def max_stages(self) -> int | None:
        """None where a limit is unknown."""
        if self._broken_at_any_stage_count:
            return 0
        tmem_is_unknown = self.tmem and self.tmem_limit is None
        if tmem_is_unknown or self.registers.fits is None or self.smem_limit is None:
            return None
        room = max(self.smem_limit - self.epilogue_bytes, 0)
        return (room - room % self.alignment) // self.stage_bytes

    @property
    def limited_by(self) -> FitLimit | None:
        """The limit that sets `max_stages`."""
        if self.max_stages is None:
            return None
        return self._broken_at_any_stage_count or "shared_memory"

    def fits(self, stages: int) -> bool | None:
        """One known limit is enough for a no. A yes needs them all."""
        if self.smem_limit is not None and self.smem_bytes(stages) > self.smem_limit:
            return False
        return None if self.max_stages is None else stages <= self.max_stages


def tmem_capacity(db: Database, route: Route) -> int | None:
    """The most columns that this route's code can allocate, on every GPU that runs it."""
    columns = route.limits.tmem_columns
    if not columns:
        return columns
    others = (db.limits(Capability.of(gpu)).tmem_columns for gpu in route.runs_on)
    columns = min([columns, *filter(None, others)])
    if _EXCLUSIVE in route.features:
        return columns
    return min(columns, max(kernels()["tensor_memory"]["allocations"]))


def footprint(chooser: Chooser, matmul: Matmul, chosen: Instruction) -> Footprint:
    limits = chooser.route.limits
    tmem = _tensor_memory(matmul, chosen) if chosen.pipeline == "tmem" else {}
    exclusive, capacity = (
        _EXCLUSIVE in chooser.route.features,
        tmem_capacity(chooser.db, chooser.route),
    )
    allocated = allocation_for(sum(tmem.values()), exclusive) if tmem else 0
    if allocated and capacity is not None and allocated > capacity:
        allocated = None
    return Footprint(
        stage=_stage(matmul, chosen),
        alignment=_alignment(chooser, chosen),
        epilogue_bytes=matmul.epilogue_bytes,
        smem_limit=limits.smem_per_block_optin,
        tmem=tmem,
        tmem_limit=capacity,
        tmem_allocated=allocated,
        registers=registers(chooser.sm, matmul, chosen),
    )


def _alignment(chooser: Chooser, chosen: Instruction) -> int:
    rule = kernels()["stage_alignment"]
    narrow = chosen.pipeline == rule["pipeline"] and widens(chosen.operands.a)
    return rule["bytes"] if narrow and offers(chooser.db, chooser.target, rule["needs"]) else 1


def _stage(matmul: Matmul, chosen: Instruction) -> dict[str, int]:
    """Operands are counted as they are stored, before any widening."""
    m, n, k = matmul.tile
    own_m, own_n = m // matmul.cta_group, n // matmul.cta_group
    parts = {}
    for use, dtype, rows in (("a", matmul.a, own_m), ("b", matmul.b, own_n)):
        parts[use] = rows * ceil_div(k * chosen.stored_bits(dtype), 8)
    if matmul.a_in_tmem:
        del parts["a"]
    # Each CTA of a pair holds half of B, but needs the scales of all of it.
    for use, dtype, rows in (("scale_a", matmul.a, own_m), ("scale_b", matmul.b, n)):
        if matmul.scaling and widens(dtype):
            scales = ScaleLayout(rows, k, matmul.scaling.block)
            parts[use] = scales.nbytes if chosen.operands.scaling else rows * scales.groups
    return parts


def _tensor_memory(matmul: Matmul, chosen: Instruction) -> dict[str, int]:
    lanes = kernels()["tensor_memory"]["lanes"]
    (m, n, k), (height, width, _) = matmul.tile, chosen.shape
    own_m = m // matmul.cta_group
    blocks = m // height * (n // width) * matmul.accumulator_stages
    # Half-height blocks go two to a range of columns; a pair of CTAs folds each one in two.
    side_by_side = lanes * matmul.cta_group // height
    if matmul.cta_group > 1:
        columns = {"accumulator": blocks * width // side_by_side}
    else:
        columns = {"accumulator": ceil_div(blocks, side_by_side) * width}
    if scaling := chosen.operands.scaling:
        for use, rows in (("scale_a", own_m), ("scale_b", n)):
            columns[use] = ScaleLayout(rows, k, scaling.block).tmem_columns or 0
    if chosen.reads_a_from_tmem(matmul):
        width_in_bits = chosen.stored_bits(chosen.operands.a)
        # A folded block reads its rows of A from both halves of the lanes.
        ranges = m // height if matmul.cta_group > 1 else ceil_div(m, lanes)
        columns["a"] = ranges * ceil_div(k * width_in_bits, CELL_BITS)
    return columns

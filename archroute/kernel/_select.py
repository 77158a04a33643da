"""The instruction for a tile, and whether the tile fits."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product

from .._model.errors import NoRoute
from .._model.labels import FitLimit, Pipeline, Uncounted
from .._model.notice import Notice, WithNotices
from .._model.record import FrozenMap
from ._cutlass import stricter
from ._descriptor import InstructionDescriptor
from ._footprint import footprint
from ._instructions import Chooser, Instruction
from ._matmul import Matmul, Tile
from ._reasons import not_counted, reasons
from ._values import CELL_BITS

_SCALES_IN_A_CELL = CELL_BITS // 8
_SMALLEST_MMA = (8, 8, 4)


class MmaPlan(WithNotices):
    """The instruction for a tile, and whether the tile fits. Sizes are for one CTA.

    `min_warps` prefers a number of warps that share the accumulators equally. For accumulators in
    tensor memory, it is the number of warps needed to read them.

    Attributes:
        compute_capability: The GPU, as text such as "12.1".
        target: The target that was given, or else the target of the GPU's route.
        toolkit: The CUDA release of that route.
        pipeline: The instruction's matrix pipeline, which may be a lesser one than the route's.
        instruction: Its PTX opcode, with modifiers.
        shape: Its M, N and K.
        native: Whether tensor cores take these operands as they are.
        widened_to: The type that the kernel must convert the operands to, if any.
        operand_bits: The bits that an element of A and of B takes where the instruction reads it.
        accumulator: The accumulator's type.
        tile: The tile's M, N and K. For a pair of CTAs, it is the pair's tile.
        stages: The operand buffers that were counted.
        accumulator_stages: The accumulators that were counted.
        epilogue_bytes: The caller's own shared memory that was counted.
        cta_group: How many CTAs issue the instruction together.
        tmem_columns: The columns of tensor memory that are needed.
        tmem_parts: Those columns, by use.
        tmem_allocated: The columns to allocate; null where they do not fit.
        tmem_limit: The most that can be allocated; null where unknown.
        smem_bytes: The shared memory for the stages of operands and scales, plus `epilogue_bytes`.
        smem_parts: Those bytes, by use.
        stage_bytes: The bytes of operands and scales in one stage.
        smem_limit: The shared memory that a block may opt in to; null where unknown.
        accumulator_registers: The accumulators' registers in all threads; 0 if in tensor memory.
        register_limit: The registers that a block may have; null where unknown.
        min_warps: The fewest warps that hold the accumulators; null if no block can, or if unknown.
        accumulator_registers_per_thread: The accumulators' registers per thread, with `min_warps`.
        fits: Whether shared memory, tensor memory and registers suffice; null if that is unknown.
        max_stages: The most stages that fit; null where a limit is unknown.
        limited_by: What sets `max_stages`: "registers", "tensor_memory" or "shared_memory".
        not_counted: What else a real kernel needs, which `fits` leaves out.
        nearest_tile: For a tile that does not fit, the largest smaller one that does.
        descriptors: The tcgen05 instruction descriptor for each step along K.
        stricter_in_cutlass: The entries of `reasons` that say what CUTLASS would refuse.
        reasons: Why better instructions were passed over, and what does not fit, for people.
        warnings: Each of the notices as a sentence.
        notices: The route's notices, and one more if a target was given in place of a GPU.
    """

    compute_capability: str
    target: str
    toolkit: str
    pipeline: Pipeline
    instruction: str
    shape: tuple[int, int, int]
    native: bool
    widened_to: str | None
    operand_bits: tuple[int, ...] = ()
    accumulator: str
    tile: tuple[int, int, int]
    stages: int
    accumulator_stages: int = 1
    epilogue_bytes: int = 0
    cta_group: int
    tmem_columns: int
    tmem_parts: FrozenMap[int]
    tmem_allocated: int | None
    tmem_limit: int | None
    smem_bytes: int
    smem_parts: FrozenMap[int] = FrozenMap({})
    stage_bytes: int | None = None
    smem_limit: int | None
    accumulator_registers: int | None = None
    register_limit: int | None = None
    min_warps: int | None = None
    accumulator_registers_per_thread: int | None = None
    fits: bool | None
    max_stages: int | None
    limited_by: FitLimit | None = None
    not_counted: tuple[Uncounted, ...] = ()
    nearest_tile: tuple[int, int, int] | None
    descriptors: tuple[int, ...]
    stricter_in_cutlass: tuple[str, ...] = ()
    reasons: tuple[str, ...]
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()


def plan_mma(chooser: Chooser, matmul: Matmul) -> MmaPlan:
    found = chooser.route
    choice = chooser.choose(matmul)
    chosen = choice.instruction
    if chosen.pipeline != "tmem" and (matmul.cta_group > 1 or matmul.a_in_tmem):
        option = "cta_group=2" if matmul.cta_group > 1 else "a_in_tmem"
        lacks = f"{found.target} has no tensor memory."
        causes = choice.passed_over if found.tensor_memory else [lacks]
        raise NoRoute(" ".join([f"{option} needs tcgen05.mma.", *causes]), f"Leave out {option}.")
    used = footprint(chooser, matmul, chosen)
    fits = used.fits(matmul.stages)
    nearest = _nearest_tile(chooser, matmul, chosen) if fits is False else None
    widened, share = chosen.operands != matmul, used.registers.share
    return MmaPlan(
        compute_capability=found.compute_capability,
        target=found.target,
        toolkit=found.toolkit,
        pipeline=chosen.pipeline,
        instruction=chosen.text,
        shape=chosen.shape,
        native=not (widened or chosen.emulated or chosen.pipeline == "fma"),
        widened_to=chosen.operands.a if widened else None,
        operand_bits=tuple(map(chosen.stored_bits, (chosen.operands.a, chosen.operands.b))),
        accumulator=matmul.accumulator,
        tile=matmul.tile,
        stages=matmul.stages,
        accumulator_stages=matmul.accumulator_stages,
        epilogue_bytes=matmul.epilogue_bytes,
        cta_group=matmul.cta_group,
        tmem_columns=used.tmem_columns,
        tmem_parts=FrozenMap(used.tmem),
        tmem_allocated=used.tmem_allocated,
        tmem_limit=used.tmem_limit,
        smem_bytes=used.smem_bytes(matmul.stages),
        smem_parts=FrozenMap(used.smem(matmul.stages)),
        stage_bytes=used.stage_bytes,
        smem_limit=used.smem_limit,
        accumulator_registers=used.registers.accumulator,
        register_limit=used.registers.limit,
        min_warps=share.warps if share else None,
        accumulator_registers_per_thread=share.per_thread if share else None,
        fits=fits,
        max_stages=used.max_stages,
        limited_by=used.limited_by,
        not_counted=tuple(not_counted(matmul, chosen)),
        nearest_tile=nearest,
        descriptors=tuple(_descriptors(chosen)),
        stricter_in_cutlass=tuple(stricter(matmul, chosen)),
        reasons=tuple(reasons(found, matmul, choice, used, nearest)),
        notices=found.notices,
    )


def _descriptors(chosen: Instruction) -> Iterator[int]:
    """One for each step along the tile's K. The scale id is the step's first byte in its cell."""
    if chosen.kind is None:
        return
    matmul, (m, n, k) = chosen.operands, chosen.shape
    scaling = matmul.scaling
    ids = [
        start // scaling.block % _SCALES_IN_A_CELL if scaling else 0
        for start in range(0, matmul.tile[2], k)
    ]
    encoded = {
        sf_id: InstructionDescriptor(
            kind=chosen.kind,
            a=matmul.a,
            b=matmul.b,
            d=matmul.accumulator,
            m=m,
            n=n,
            k=k,
            scale=scaling and scaling.type,
            sf_id_a=sf_id,
            sf_id_b=sf_id,
        ).encode()
        for sf_id in set(ids)
    }
    yield from (encoded[sf_id] for sf_id in ids)


def _nearest_tile(chooser: Chooser, matmul: Matmul, chosen: Instruction) -> Tile | None:
    """The largest smaller tile that fits with the same stages and kind of instruction."""
    # A smaller tile cannot keep the instruction below these sizes, which bounds the search.
    least = (1, 1, 1) if chosen.pipeline == "fma" else _SMALLEST_MMA
    sides = [
        {side, *(1 << power for power in range(side.bit_length()) if unit <= 1 << power < side)}
        for side, unit in zip(matmul.tile, least, strict=True)
    ]
    for m, n, k in sorted(product(*sides), key=_largest_first):
        smaller = matmul._replace(tile=(m, n, k))
        other = chooser.choose(smaller).instruction
        if (
            (other.pipeline, other.kind) == (chosen.pipeline, chosen.kind)
            and other.operands.has_the_types_of(chosen.operands)
            and footprint(chooser, smaller, other).fits(matmul.stages)
        ):
            return m, n, k
    return None


def _largest_first(tile: tuple[int, ...]) -> tuple[int, ...]:
    # Among equal volumes, a larger M x N reuses each operand more.
    m, n, _ = tile
    return -math.prod(tile), -m * n, abs(m - n), m

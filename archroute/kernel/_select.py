"""`select_mma`: the instruction for a tile, and whether the tile fits."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import product

from archroute._errors import NoRoute
from archroute._library import GpuName, VersionName, route, session
from archroute._model.record import FrozenMap, Record
from archroute._routing.router import Route
from archroute.kernel._descriptor import InstructionDescriptor
from archroute.kernel._footprint import Footprint, footprint
from archroute.kernel._instructions import FMA, TMEM, Chooser, Instruction
from archroute.kernel._matmul import Matmul, Tile, read_matmul
from archroute.kernel._values import CELL_BITS, bits

_SCALES_IN_A_CELL = CELL_BITS // 8
_SMALLEST_MMA = (8, 8, 4)


class MmaPlan(Record):
    """docs/kernels.md describes each field. Sizes are for one CTA."""

    compute_capability: str
    target: str
    toolkit: str
    pipeline: str
    instruction: str
    shape: tuple[int, int, int]
    native: bool
    widened_to: str | None
    accumulator: str
    tile: tuple[int, int, int]
    stages: int
    cta_group: int
    tmem_columns: int
    tmem_parts: FrozenMap[int]
    tmem_allocated: int | None
    tmem_limit: int | None
    smem_bytes: int
    smem_limit: int | None
    fits: bool | None
    max_stages: int | None
    nearest_tile: tuple[int, int, int] | None
    descriptors: tuple[int, ...]
    reasons: tuple[str, ...]
    warnings: tuple[str, ...]


def select_mma(
    gpu: GpuName | None,
    a: object,
    b: object,
    *,
    tile: Sequence[int] | str,
    accumulator: object = None,
    scale: object = None,
    scale_block: int | None = None,
    stages: int = 1,
    cta_group: int = 1,
    toolkit: VersionName | None = None,
    a_in_tmem: bool = False,
) -> MmaPlan:
    """The best MMA that the GPU's route has for an (m, n, k) tile, and whether the tile fits.

    `a` and `b` are types (f16, e4m3, torch.bfloat16) or scaled formats (mxfp8, nvfp4). `stages`
    counts operand buffers. With `cta_group=2` the tile is that of both CTAs together.
    """
    read = read_matmul(a, b, tile, accumulator, scale, scale_block, stages, cta_group, a_in_tmem)
    return plan_mma(Chooser(session().db, route(gpu, toolkit=toolkit)), *read)


def plan_mma(chooser: Chooser, matmul: Matmul, notes: list[str]) -> MmaPlan:
    found = chooser.route
    chosen, passed_over = chooser.choose(matmul)
    if chosen.pipeline != TMEM and (matmul.cta_group > 1 or matmul.a_in_tmem):
        option = "cta_group=2" if matmul.cta_group > 1 else "a_in_tmem"
        causes = passed_over if found.tensor_memory else [f"{found.target} has no tensor memory."]
        raise NoRoute(" ".join([f"{option} needs tcgen05.mma.", *causes]), f"Leave out {option}.")
    used = footprint(chooser, matmul, chosen)
    fits = None if used.max_stages is None else matmul.stages <= used.max_stages
    nearest = _nearest_tile(chooser, matmul, chosen) if fits is False else None
    widened = chosen.operands != matmul
    return MmaPlan(
        compute_capability=found.compute_capability,
        target=found.target,
        toolkit=found.toolkit,
        pipeline=chosen.pipeline,
        instruction=chosen.text,
        shape=chosen.shape,
        native=not (widened or chosen.emulated or chosen.pipeline == FMA),
        widened_to=chosen.operands.a if widened else None,
        accumulator=matmul.accumulator,
        tile=matmul.tile,
        stages=matmul.stages,
        cta_group=matmul.cta_group,
        tmem_columns=used.tmem_columns,
        tmem_parts=FrozenMap(used.tmem),
        tmem_allocated=used.tmem_allocated,
        tmem_limit=used.tmem_limit,
        smem_bytes=used.stage_bytes * matmul.stages,
        smem_limit=used.smem_limit,
        fits=fits,
        max_stages=used.max_stages,
        nearest_tile=nearest,
        descriptors=tuple(_descriptors(chosen)),
        reasons=(
            *notes,
            *passed_over,
            *_choice_reasons(found, matmul, chosen),
            *_fit_reasons(found, matmul, chosen, used),
            *(["The nearest tile that fits is {}x{}x{}.".format(*nearest)] if nearest else []),
        ),
        warnings=found.warnings,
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
    least = (1, 1, 1) if chosen.pipeline == FMA else _SMALLEST_MMA
    sides = [
        {side, *(1 << power for power in range(side.bit_length()) if unit <= 1 << power < side)}
        for side, unit in zip(matmul.tile, least, strict=True)
    ]
    for m, n, k in sorted(product(*sides), key=_largest_first):
        smaller = matmul._replace(tile=(m, n, k))
        other = chooser.choose(smaller)[0]
        same = (other.pipeline, other.kind, other.operands[:4]) == (
            chosen.pipeline,
            chosen.kind,
            chosen.operands[:4],
        )
        if same and (footprint(chooser, smaller, other).max_stages or 0) >= matmul.stages:
            return m, n, k
    return None


def _largest_first(tile: tuple[int, ...]) -> tuple[int, ...]:
    # Among equal volumes, a larger M x N reuses each operand more.
    return -math.prod(tile), -tile[0] * tile[1], abs(tile[0] - tile[1]), tile[0]


def _choice_reasons(found: Route, matmul: Matmul, chosen: Instruction) -> Iterator[str]:
    if chosen.pipeline == FMA:
        yield f"No tensor-core instruction of {found.target} takes these types and this tile."
        return
    if chosen.operands != matmul:
        scaled = ", with the scales applied" * bool(matmul.scaling)
        yield f"No native instruction fits: operands are widened to {chosen.operands.a}{scaled}."
        if matmul.scaling and chosen.operands.a == "f16":
            yield "f16 has less range than the scales, so apply large ones to the sums instead."
    yield "{} at {}x{}x{} is the best that {} has for this tile.".format(
        chosen.text, *chosen.shape, found.target
    )
    if matmul.a == "f64" and "mma_f64_m16" in found.features and "mma_f64_m16" not in found.caveats:
        yield "f64 also has m16n8k4 to m16n8k16 here, which issue fewer instructions."


def _fit_reasons(
    found: Route, matmul: Matmul, chosen: Instruction, used: Footprint
) -> Iterator[str]:
    needed, oversized = used.stage_bytes * matmul.stages, found.limits["smem_per_block_oversized"]
    if used.max_stages is None:
        yield f"The limits of GPU {found.compute_capability} are unknown, so the fit is too."
    if used.smem_limit and needed > used.smem_limit:
        yield f"Shared memory does not fit: {needed:,} bytes, and the limit is {used.smem_limit:,}."
        if oversized and needed <= oversized:
            yield f"It would fit the oversized mode of {oversized:,} bytes, a separate opt-in."
    if used.tmem_allocated is None and used.tmem_limit:
        yield f"Tensor memory does not fit: {used.tmem_columns} of {used.tmem_limit} columns."
    elif used.tmem_allocated and used.tmem_allocated & (used.tmem_allocated - 1):
        yield f"{used.tmem_allocated} columns need tcgen05.alloc.exclusive."
    registers = matmul.tile[0] * matmul.tile[1] * bits(matmul.accumulator) // CELL_BITS
    if chosen.pipeline != TMEM and registers >= (found.limits["regs_per_block"] or math.inf):
        yield f"The accumulator alone takes {registers:,} registers, so it will spill."

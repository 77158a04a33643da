"""Why an instruction was chosen, and why a tile does not fit, in words."""

from __future__ import annotations

from collections.abc import Iterator

from .._database.kernels import kernels
from .._model.labels import Uncounted
from .._model.text import listing
from .._routing.route import Route
from ._cutlass import stricter
from ._footprint import Footprint
from ._instructions import Chosen, Instruction
from ._matmul import Matmul, Tile
from ._values import bits

_IN_WORDS: dict[Uncounted, str] = {
    "barriers": "barriers",
    "alignment": "the alignment of the first stage",
    "epilogue": "an epilogue's shared memory",
    "widened_operands": "buffers for the widened operands",
    "other_registers": "the registers of fragments or addresses",
    "producer_warps": "warps that only load",
}


def reasons(
    found: Route, matmul: Matmul, chosen: Chosen, used: Footprint, nearest: Tile | None
) -> Iterator[str]:
    if matmul.given_f32:
        yield "f32 operands are taken as tf32, which keeps 10 bits of mantissa."
    yield from chosen.passed_over
    yield from _choice_reasons(found, matmul, chosen.instruction)
    yield from stricter(matmul, chosen.instruction)
    yield from _size_reasons(matmul, chosen.instruction)
    yield from _fit_reasons(found, matmul, used)
    left_out = [_IN_WORDS[each] for each in not_counted(matmul, chosen.instruction)]
    yield f"Not counted: {listing(left_out)}."
    if nearest:
        yield f"The nearest tile that fits is {_size(nearest)}."


def _size(tile: Tile) -> str:
    return "x".join(map(str, tile))


def _choice_reasons(found: Route, matmul: Matmul, chosen: Instruction) -> Iterator[str]:
    if chosen.pipeline == "fma":
        yield f"No tensor-core instruction of {found.target} takes these types and this tile."
        return
    if chosen.operands != matmul:
        scaled = ", with the scales applied" if matmul.scaling else ""
        yield f"No native instruction fits: operands are widened to {chosen.operands.a}{scaled}."
        if matmul.scaling and chosen.operands.a == "f16":
            yield "f16 has less range than the scales, so apply large ones to the sums instead."
    best = f"{chosen.text} at {_size(chosen.shape)}"
    yield f"{best} is the best that {found.target} has for this tile."
    if matmul.a == "f64" and "mma_f64_m16" in found.features and "mma_f64_m16" not in found.caveats:
        yield "f64 also has m16n8k4 to m16n8k16 here, which issue fewer instructions."


def _fit_reasons(found: Route, matmul: Matmul, used: Footprint) -> Iterator[str]:
    needed, oversized = used.smem_bytes(matmul.stages), found.limits.smem_per_block_oversized
    if used.max_stages is None:
        yield (
            f"Not all limits of GPU {found.compute_capability} are known: a yes needs those of its "
            "shared memory, tensor memory, registers and threads."
        )
    if used.smem_limit and needed > used.smem_limit:
        yield f"Shared memory does not fit: {needed:,} bytes, and the limit is {used.smem_limit:,}."
        if oversized and needed <= oversized:
            yield f"It would fit the oversized mode of {oversized:,} bytes, a separate opt-in."
    if used.tmem_allocated is None and used.tmem_limit:
        yield f"Tensor memory does not fit: {used.tmem_columns} of {used.tmem_limit} columns."
    elif used.tmem_allocated and used.tmem_allocated.bit_count() > 1:
        yield f"{used.tmem_allocated} columns need tcgen05.alloc.exclusive."
    held = used.registers
    if held.fits is False:
        yield (
            f"Registers do not fit: the accumulator takes {held.accumulator:,}, and a block has "
            f"{held.limit:,}. Each thread needs at least {held.working} beside its share, and may "
            f"have {found.limits.regs_per_thread}."
        )


def _size_reasons(matmul: Matmul, chosen: Instruction) -> Iterator[str]:
    if chosen.pads_to_bytes and min(bits(matmul.a), bits(matmul.b)) < 8:
        yield "This instruction reads fp4 and fp6 from a byte of shared memory each."
    if chosen.operands.scaling:
        tile = kernels()["scale_tiles"]["nvidia"]
        yield f"Scales are padded to tiles of {tile['rows']} rows by {tile['groups']} blocks."


def not_counted(matmul: Matmul, chosen: Instruction) -> Iterator[Uncounted]:
    yield "barriers"
    yield "alignment"
    if not matmul.epilogue_bytes:
        yield "epilogue"
    if chosen.operands != matmul:
        yield "widened_operands"
    yield "other_registers"
    if chosen.pipeline in ("wgmma", "tmem"):
        yield "producer_warps"

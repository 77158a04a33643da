"""Kernels that ask more of the GPU than it gives, with the figures that would launch."""

from __future__ import annotations

import re
from collections.abc import Iterator
from math import prod

from .._model.text import listing
from .._routing.residency import Sm
from .advice import Reason, sentences
from .case import Case
from .matching import Hit

_LIST_THEM = "`archroute kernels FILE --gpu GPU` gives each kernel's registers and largest block."
_CAP = "-maxrregcount, or by giving the block's size in __launch_bounds__"
_TOO_MANY = "The block's threads need more registers between them than a block may have"


def _sm(case: Case) -> Sm | None:
    """The GPU's; or where none is named, one that has the register limits of all current GPUs."""
    db = case.db
    gpus = [gpu.capability for gpu in case.gpus] or db.gpus_of(db.latest)
    known = [sm for sm in (Sm(db, gpu) for gpu in gpus) if not sm.unknown]
    limits = {(s.limits.regs_per_block, s.limits.max_threads_per_block) for s in known}
    return known[0] if len(limits) == 1 else None


def _number(text: str | None) -> int | None:
    return int(text, 16 if "x" in text.lower() else 10) if text else None


def _largest(case: Case, field: str) -> int | None:
    """A log may tell of several kernels, and the greediest is the likeliest. `32x32` is 1,024."""
    said = (clue[field] for clue in case.clues if field in clue)
    return max((prod(map(int, re.findall(r"\d+", each))) for each in said), default=None) or None


def too_many_registers(case: Case, hit: Hit) -> Iterator[Reason]:
    sm = _sm(case)
    if sm is None:
        remedy = f"Launch fewer threads in a block, or cap the registers with {_CAP}. {_LIST_THEM}"
        yield Reason("out_of_resources", f"{_TOO_MANY}.", remedy)
        return
    most = sm.limits.max_threads_per_block or 0
    threads, registers = _largest(case, "block"), _largest(case, "registers")
    if threads and threads > most:
        threads = None
    largest = sm.largest_block(registers) if registers else None
    where = f"GPU {sm.gpu}" if case.gpu else "current GPUs"
    message = f"{_TOO_MANY}, which is {sm.limits.regs_per_block:,} on {where}."
    if registers and largest and largest < (threads or most):
        message += f" The text has a kernel with {registers} for each thread"
        remedy = f"Launch that kernel with at most {largest:,} threads in a block"
        if threads:
            taken = sm.registers_taken(threads, registers)
            message += f", and {threads:,} such threads take {taken:,}"
        threads = threads or most
        remedy += f"; or for {threads:,}, cap it at {sm.most_registers(threads)} with {_CAP}."
        yield Reason("out_of_resources", f"{message}.", remedy)
        return
    if threads and sm.most_registers(threads) != sm.limits.regs_per_thread:
        cap = sm.most_registers(threads)
        remedy = (
            f"Launch fewer threads; or for {threads:,}, cap the registers at {cap} with {_CAP}."
        )
    else:
        pairs = listing(f"{sm.most_registers(n)} in a block of {n:,}" for n in (most, most // 2))
        remedy = (
            f"Launch fewer threads in a block, or cap the registers with {_CAP}. A thread may "
            f"have {pairs}."
        )
    any_kernel = sm.largest_block(sm.limits.regs_per_thread or 0)
    always = f"A block of {any_kernel:,} has room for any kernel."
    if largest or (threads and threads <= (any_kernel or 0)):
        message += (
            " The figures in the text would launch, so they are of another kernel or build, or the "
            "launch has the wrong number of arguments."
        )
    yield Reason("out_of_resources", message, sentences(remedy, always, _LIST_THEM))


def too_many_threads(case: Case, hit: Hit) -> Iterator[Reason]:
    """Triton's limit is the driver's largest block for that kernel."""
    sm, wanted, limit = _sm(case), _number(hit.fields["size"]), _number(hit.fields["limit"])
    message = f"The kernel asks for {wanted:,} threads in a block, and may have {limit:,}."
    if not (sm and wanted and limit and sm.warp_size <= limit < wanted):
        yield Reason("out_of_resources", message, "Use fewer warps, or smaller tiles.")
        return
    warps = 1 << (limit // sm.warp_size).bit_length() - 1  # Triton takes powers of two
    remedy = f"Use at most num_warps={warps}"
    if limit < (most := sm.limits.max_threads_per_block or 0):
        least = sm.most_registers(limit + 1) + 1
        message += f" That is all that a block's registers hold, at {least} or more a thread."
        if wanted <= most:
            remedy += (
                f"; or keep the warps, with smaller tiles or maxnreg={sm.most_registers(wanted)}"
            )
    yield Reason("out_of_resources", message, f"{remedy}.")


def block_registers(case: Case, hit: Hit) -> Iterator[Reason]:
    wanted, limit = _number(hit.fields["size"]), _number(hit.fields["limit"])
    message = f"The kernel asks for {wanted:,} registers, and may have {limit:,}."
    remedy = f"Use smaller tiles or fewer warps, or cap the registers with maxnreg{_cut(hit)}."
    sm = _sm(case)
    if sm and limit == sm.limits.regs_per_block and (most := sm.limits.max_threads_per_block):
        sizes = (most // 4, most // 2, most)
        caps = (f"{sm.most_registers(n)} for {sm.warps(n)} warps" for n in sizes)
        remedy += f" A thread may have {listing(caps)}."
    yield Reason("out_of_resources", message, remedy)


def _cut(hit: Hit, limit: int | None = None) -> str:
    wanted, limit = _number(hit.fields.get("size")), limit or _number(hit.fields.get("limit"))
    if not (wanted and limit and limit < wanted):
        return ""
    return f", to take {wanted - limit:,} less ({limit * 100 // wanted}% of it fits)"


def _able(case: Case, limit: str, wanted: int | None) -> list[str]:
    sizes = {gpu: case.db.limits(gpu)[limit] for gpu in case.db.architectures}
    return [str(gpu) for gpu, size in sizes.items() if size and wanted and size >= wanted]


def tensor_memory(case: Case, hit: Hit) -> Iterator[Reason]:
    wanted, limit = _number(hit.fields["size"]), _number(hit.fields["limit"])
    message = f"The kernel asks for {wanted:,} columns of tensor memory, and an SM has {limit:,}."
    if able := _able(case, "tmem_columns", wanted):
        message += f" Compute capability {listing(able)} has that many."
    remedy = (
        f"Use a smaller M or N, or fewer accumulators and stages{_cut(hit)}. `archroute mma` "
        "counts the columns of a tile."
    )
    yield Reason("out_of_resources", message, remedy)


def shared_memory(case: Case, hit: Hit) -> Iterator[Reason]:
    wanted, limit = _number(hit.fields.get("size")), _number(hit.fields.get("limit"))
    sm = Sm(case.db, case.gpu.capability) if case.gpu else None
    own = sm.limits.smem_per_block_optin if sm else None
    limit = limit or (own if own and (wanted is None or own < wanted) else None)
    message = "The kernel asks for more shared memory than a block may have."
    if wanted:
        allowed = f"the {limit:,} that" if limit else "what"
        message = (
            f"The kernel asks for {wanted:,} bytes of shared memory, over {allowed} it may have."
        )
    able = _able(case, "smem_per_block_optin", wanted)
    remedy = f"Use smaller tiles or fewer stages{_cut(hit, limit)}; `archroute mma` says what fits."
    if "static" in hit.fields and able and (sm is None or str(sm.gpu) in able):
        remedy = (
            "Make it dynamic shared memory and opt in to more, with cudaFuncSetAttribute and "
            "cudaFuncAttributeMaxDynamicSharedMemorySize; or use less."
        )
    elif sm and own and own == limit and (two := sm.most_smem(2)):
        remedy += f" On GPU {sm.gpu} it launches with {own:,}, and with {two:,} two share an SM."
    if able and "static" not in hit.fields:
        message += f" Compute capability {listing(able)} can give that."
    yield Reason("out_of_resources", message, remedy)

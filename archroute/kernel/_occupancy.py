"""Whether a launch works and how full it leaves an SM, in figures and in words."""

from __future__ import annotations

import re

from .._model.labels import Limiter
from .._model.notice import Notice, WithNotices
from .._model.record import FrozenMap, Record
from .._model.text import listing
from .._routing.residency import Block, Sm
from ._lifts import better_blocks

_CHANGES = {
    "threads": "{:,} threads a block",
    "registers": "at most {:,} registers a thread",
    "static_smem": "at most {:,} bytes of static shared memory",
    "dynamic_smem": "at most {:,} bytes of dynamic shared memory",
    "max_threads": "a kernel built for {:,} threads",
    "barriers": "at most {:,} barriers",
}


class Lift(Record):
    """A change that makes the launch work, or puts more warps on an SM.

    Attributes:
        change: The arguments of `occupancy` to change together, with their new values.
        blocks_per_sm: The blocks on one SM after the change.
        warps_per_sm: The warps on one SM after the change.
    """

    change: FrozenMap[int]
    blocks_per_sm: int
    warps_per_sm: int

    def __str__(self) -> str:
        said = {name: _change(name, value) for name, value in self.change.items()}
        if "static_smem" in said and (rest := self.change.get("dynamic_smem")):
            said["dynamic_smem"] = f"the other {_count(rest, 'byte')} as dynamic shared memory"
        changes = listing(said.values())
        held = f"{_count(self.blocks_per_sm, 'block')} ({_count(self.warps_per_sm, 'warp')})"
        return f"With {changes}, an SM holds {held}."


class Occupancy(WithNotices):
    """Whether a launch works, and how many of its blocks one SM holds at a time.

    Attributes:
        gpu: The compute capability.
        launches: Whether the driver takes the launch; null if a limit of the GPU is unknown.
        blocks_per_sm: The blocks resident on one SM; 0 if it does not launch.
        warps_per_sm: The warps in those blocks.
        occupancy: Those warps as a share of what an SM can hold, from 0 to 1.
        limited_by: The resource that sets `blocks_per_sm`. `blocks_by_limit` shows any ties.
        blocks_by_limit: How many blocks each resource alone would allow, if it sets a bound.
        message: The limit and its figures, for people.
        remedy: What would raise the limit, for people; null if nothing would.
        lifts: The same changes as data. Any one of them is enough.
        warnings: The notices as text.
        notices: What the answer assumed, or what else the launch needs.
    """

    gpu: str
    launches: bool | None
    blocks_per_sm: int | None
    warps_per_sm: int | None
    occupancy: float | None
    limited_by: Limiter | None
    blocks_by_limit: FrozenMap[int]
    message: str
    remedy: str | None
    lifts: tuple[Lift, ...]
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()


def occupancy_of(sm: Sm, block: Block) -> Occupancy:
    blocks, bounds, binding = sm.blocks(block), sm.bounds(block), sm.binding(block)
    lifts = tuple(_lift(sm, block, better) for better in better_blocks(sm, block))
    if blocks is None:
        message = f"Whether it launches on GPU {sm.gpu} is unknown."
    elif blocks:
        message = _what_binds(sm, block, binding, blocks)
    else:
        message = " ".join(_refusal(sm, block, name) for name in binding)
    return Occupancy(
        gpu=str(sm.gpu),
        launches=None if blocks is None else blocks > 0,
        blocks_per_sm=blocks,
        warps_per_sm=None if blocks is None else blocks * sm.warps(block.threads),
        occupancy=sm.share(block),
        limited_by=binding[0] if binding else None,
        blocks_by_limit=FrozenMap({str(name): count for name, count in bounds.items()}),
        message=message,
        remedy=" ".join(map(str, lifts)) or None,
        lifts=lifts,
        notices=(*sm.notices(), *sm.smem_notices(block)),
    )


def _lift(sm: Sm, block: Block, better: Block) -> Lift:
    change = {name: new for name, new in better._asdict().items() if new != getattr(block, name)}
    blocks = sm.blocks(better) or 0
    warps = blocks * sm.warps(better.threads)
    return Lift(change=FrozenMap(change), blocks_per_sm=blocks, warps_per_sm=warps)


def _what_binds(sm: Sm, block: Block, binding: list[Limiter], blocks: int) -> str:
    limits = sm.limits
    capacities = {
        "threads": f"{limits.threads_per_sm:,} threads",
        "blocks": f"{limits.blocks_per_sm} block slots",
        "registers": f"{limits.regs_per_sm:,} registers",
        "shared_memory": f"{limits.smem_per_sm:,} bytes of shared memory",
        "barriers": "barriers",
    }
    held = f"{_count(blocks, 'block')} of {_count(block.threads, 'thread')}"
    return f"An SM's {listing(capacities[name] for name in binding)} hold {held}."


def _refusal(sm: Sm, block: Block, limit: Limiter) -> str:
    limits, allows = sm.limits, f"and GPU {sm.gpu} allows"
    if limit == "max_threads":
        return f"The block has {block.threads:,} threads; the kernel allows {block.max_threads}."
    if limit == "threads":
        most = limits.max_threads_per_block or limits.threads_per_sm
        return f"The block has {block.threads:,} threads, {allows} {most:,}."
    if limit == "shared_memory":
        most = limits.smem_per_block_optin or limits.smem_per_sm
        said = f"The block takes {block.smem:,} bytes of shared memory, {allows} {most:,}."
        if block.smem <= (oversized := sm.oversized_smem or 0):
            said += f" Its oversized mode, which is not modelled, allows {oversized:,}."
        return said
    if limit != "registers":
        return f"An SM of GPU {sm.gpu} has too few {limit} for one block."
    if block.registers > (limits.regs_per_thread or block.registers):
        return f"A thread has {block.registers:,} registers, {allows} {limits.regs_per_thread}."
    taken = sm.registers_taken(block.threads, block.registers)
    rounded = "" if taken == block.threads * block.registers else " as they are allocated"
    return (
        f"{block.threads:,} threads with {block.registers} registers each take {taken:,}{rounded}, "
        f"{allows} a block {limits.regs_per_block:,}."
    )


def _change(name: str, value: int) -> str:
    said = _CHANGES[name].format(value)
    return re.sub(r"(thread|register|byte|barrier)s", r"\1", said) if value == 1 else said


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"

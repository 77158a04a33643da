"""The least changes with which a launch works, or puts more warps on an SM."""

from __future__ import annotations

from .._routing.residency import Block, Sm


def better_blocks(sm: Sm, block: Block) -> list[Block]:
    """One that keeps the block's size, and one that changes it, where there are such."""
    now = sm.blocks(block)
    if now is None or sm.unknown:
        return []
    if now:
        found = [_slimmed(sm, block, now + 1), _resized(sm, block, now)]
    else:
        found = [_slimmed(sm, block, 1), _shrunk(sm, block)]
    return list(dict.fromkeys(filter(None, found)))


def _slimmed(sm: Sm, block: Block, wanted: int) -> Block | None:
    """Where several resources bind at once, all of them must give."""
    smem = min(block.smem, sm.most_smem(wanted))
    static = min(block.static_smem, smem)
    if not sm.specific_target:
        static = min(static, sm.limits.smem_per_block or static)
    slim = block._replace(
        registers=min(block.registers, sm.most_registers(block.threads, wanted)),
        static_smem=static,
        dynamic_smem=smem - static,
        barriers=min(block.barriers, sm.most_barriers(wanted)),
        max_threads=block.max_threads and max(block.max_threads, block.threads),
    )
    return slim if (sm.blocks(slim) or 0) >= wanted else None


def _shrunk(sm: Sm, block: Block) -> Block | None:
    largest = sm.largest_block(block.registers) or sm.limits.max_threads_per_block or 0
    threads = min(block.threads, largest, block.max_threads or largest)
    return _slimmed(sm, block._replace(threads=threads), 1) if threads else None


def _resized(sm: Sm, block: Block, blocks: int) -> Block | None:
    """The nearest size among those with the most warps. Only for what the size itself wastes."""
    bounds = sm.bounds(block)
    if bounds.get("shared_memory") == blocks:  # a larger block would likely need more of it
        return None

    def resident_warps(other: Block) -> int:
        return (sm.blocks(other) or 0) * sm.warps(other.threads)

    sizes = range(sm.warp_size, (sm.limits.max_threads_per_block or 0) + 1, sm.warp_size)
    best = max(
        (block._replace(threads=size) for size in sizes),
        key=lambda other: (resident_warps(other), -abs(other.threads - block.threads)),
        default=block,
    )
    return best if resident_warps(best) > resident_warps(block) else None

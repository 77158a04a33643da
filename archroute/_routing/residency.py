"""How many blocks of a launch one SM holds. This is the only copy of that arithmetic."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .._database import launch
from .._database.database import Database
from .._model.labels import Limiter
from .._model.notice import Notice, notice
from .._model.target import SPECIFIC, Capability
from .._model.text import few


class Capacities(NamedTuple):
    """Those of `Limits` that an answer rests on."""

    threads_per_sm: int | None
    blocks_per_sm: int | None
    max_threads_per_block: int | None
    regs_per_sm: int | None
    regs_per_block: int | None
    regs_per_thread: int | None
    smem_per_sm: int | None
    smem_per_block: int | None
    smem_per_block_optin: int | None
    reserved_smem_per_block: int | None


class Block(NamedTuple):
    """What one block of a launch asks for."""

    threads: int
    registers: int  # for each thread
    static_smem: int = 0
    dynamic_smem: int = 0
    max_threads: int | None = None  # the kernel's own bound
    barriers: int = 1

    @property
    def smem(self) -> int:
        return self.static_smem + self.dynamic_smem


class Sm:
    """One multiprocessor. A method that counts blocks gives None where it sets no known bound."""

    def __init__(self, db: Database, gpu: Capability) -> None:
        limits = db.limits(gpu)
        self.gpu, self.oversized_smem = gpu, limits.smem_per_block_oversized
        self.limits = Capacities._make(limits[name] for name in Capacities._fields)
        self.allocates_like, self._rules = launch.allocation(gpu)
        specific = (each for each in db.targets_numbered(gpu) if each.suffix == SPECIFIC)
        self.specific_target = next(specific, None)  # only it allows large static shared memory
        self.warp_size = launch.table()["warp_size"]
        self.unknown = [name for name in Capacities._fields if limits[name] is None]

    def warps(self, threads: int) -> int:
        return -(-threads // self.warp_size)

    @property
    def most_warps(self) -> int | None:
        threads = self.limits.threads_per_sm
        return None if threads is None else threads // self.warp_size

    def bounds(self, block: Block) -> dict[Limiter, int]:
        """The blocks that each resource allows. Of equals, the first is the one to name."""
        own: dict[Limiter, int | None] = {
            "threads": self._by_threads(block.threads),
            "blocks": self.limits.blocks_per_sm,
            "max_threads": 0 if self._passes_own_bound(block) else None,
            "registers": self.by_registers(block.threads, block.registers),
            "shared_memory": self.by_smem(block.smem),
            "barriers": self._by_barriers(block.barriers),
        }
        return {name: count for name, count in own.items() if count is not None}

    def blocks(self, block: Block) -> int | None:
        """One known limit is enough for a no. A yes needs them all."""
        fewest = min(self.bounds(block).values(), default=None)
        return None if self.unknown and fewest != 0 else fewest

    def binding(self, block: Block) -> list[Limiter]:
        blocks = self.blocks(block)
        return [name for name, count in self.bounds(block).items() if count == blocks]

    def share(self, block: Block) -> float | None:
        """The resident warps, as a share of those that fit."""
        blocks = self.blocks(block)
        if not blocks or not self.most_warps:
            return None if blocks is None else 0.0
        return blocks * self.warps(block.threads) / self.most_warps

    def notices(self) -> Iterator[Notice]:
        if self.unknown:
            yield notice(
                "limits_unknown",
                f"Limits of GPU {self.gpu} are unknown: {few(self.unknown, 3)}.",
                "Give them in an overlay.",
                gpu=self.gpu,
                limits=self.unknown,
            )
        elif self.allocates_like != self.gpu:
            yield notice(
                "allocation_assumed",
                f"GPU {self.gpu} is taken to hand out registers and shared memory in the same "
                f"units as {self.allocates_like}.",
                gpu=self.gpu,
                like=self.allocates_like,
            )

    def smem_notices(self, block: Block) -> Iterator[Notice]:
        plain = self.limits.smem_per_block
        if plain is None or self.blocks(block) == 0:
            return
        if block.static_smem > plain:
            allowed = f"ptxas allows {plain:,} bytes of static shared memory"
            if self.specific_target:
                message = f"{allowed}, and {block.static_smem:,} only for {self.specific_target}."
                remedy = f"Build for {self.specific_target}, or make it dynamic."
            else:
                message = f"{allowed} on GPU {self.gpu}, and the kernel has {block.static_smem:,}."
                remedy = "Make it dynamic."
            yield notice(
                "large_static_smem", message, remedy, static_smem=block.static_smem, limit=plain
            )
        if block.dynamic_smem and block.smem > plain:
            yield notice(
                "smem_opt_in_needed",
                f"A block has {plain:,} bytes of shared memory unless its kernel opts in to more, "
                f"and this one takes {block.smem:,}.",
                f"Set cudaFuncAttributeMaxDynamicSharedMemorySize to {block.dynamic_smem} first.",
                dynamic_smem=block.dynamic_smem,
                limit=plain,
            )

    def largest_block(self, registers: int) -> int | None:
        """The most threads that launch with this many registers each."""
        most = self.limits.max_threads_per_block
        if most is None or self.by_registers(1, max(registers, 1)) is None:
            return None
        sizes = range(most, 0, -self.warp_size)
        return next((size for size in sizes if self.by_registers(size, registers) != 0), 0)

    def most_registers(self, threads: int, blocks: int = 1) -> int:
        """For each thread, with that many blocks on an SM."""
        most = self.limits.regs_per_thread or 0
        return _highest(most, lambda count: (self.by_registers(threads, count) or 0) >= blocks)

    def most_smem(self, blocks: int) -> int:
        """For each of that many blocks on an SM."""
        most = self.limits.smem_per_block_optin or 0
        return _highest(most, lambda size: (self.by_smem(size) or 0) >= blocks)

    def most_barriers(self, blocks: int) -> int:
        most = launch.table()["barriers_per_block"]
        return _highest(most, lambda count: (self._by_barriers(count) or blocks) >= blocks)

    def registers_taken(self, threads: int, registers: int) -> int:
        """What the hardware holds against the limit for a block."""
        partitions = self._rules["launch_partitions"] or self._rules["partitions"]
        return self._warp_registers(registers) * _round_up(self.warps(threads), partitions)

    def by_registers(self, threads: int, registers: int) -> int | None:
        limits, partitions = self.limits, self._rules["partitions"]
        taken = self.registers_taken(threads, registers)
        if _passes(registers, limits.regs_per_thread) or _passes(taken, limits.regs_per_block):
            return 0
        if not registers or limits.regs_per_sm is None or limits.regs_per_block is None:
            return None
        warps = limits.regs_per_sm // partitions // self._warp_registers(registers) * partitions
        return warps // self.warps(threads)

    def by_smem(self, size: int) -> int | None:
        limits = self.limits
        if _passes(size, limits.smem_per_block_optin):
            return 0
        if limits.smem_per_sm is None or limits.reserved_smem_per_block is None:
            return None
        taken = _round_up(size + limits.reserved_smem_per_block, self._rules["smem_unit"])
        return limits.smem_per_sm // taken if taken else None

    def _warp_registers(self, registers: int) -> int:
        return _round_up(registers * self.warp_size, self._rules["register_unit"])

    def _by_threads(self, threads: int) -> int | None:
        if _passes(threads, self.limits.max_threads_per_block):
            return 0
        return None if self.most_warps is None else self.most_warps // self.warps(threads)

    def _passes_own_bound(self, block: Block) -> bool:
        """The driver's figure for a kernel may only repeat what its registers allow."""
        if not _passes(block.threads, block.max_threads):
            return False
        return block.max_threads != self.largest_block(block.registers)

    def _by_barriers(self, barriers: int) -> int | None:
        per_slot, slots = self._rules["barriers_per_slot"], self.limits.blocks_per_sm
        return per_slot * slots // barriers if per_slot and slots and barriers else None


def _passes(amount: int, limit: int | None) -> bool:
    return limit is not None and amount > limit


def _round_up(amount: int, unit: int) -> int:
    return -(-amount // unit) * unit


def _highest(most: int, works: Callable[[int], bool]) -> int:
    """From 0 to `most`, where less always works too; 0 if nothing does."""
    return bisect_left(range(1, most + 1), True, key=lambda amount: not works(amount))

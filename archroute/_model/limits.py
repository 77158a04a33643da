"""A GPU's hardware limits."""

from __future__ import annotations

from .record import NamedMap


class Limits(NamedMap[int | None]):
    """A GPU's hardware limits, as attributes or as a mapping. An unknown one is null.

    Attributes:
        smem_per_sm: Bytes of shared memory in one multiprocessor.
        smem_per_block: Bytes of shared memory that a block may have without opting in.
        smem_per_block_optin: Bytes of shared memory that a block may have after opting in.
        smem_per_block_oversized: The same in the oversized mode, on a GPU that has one.
        reserved_smem_per_block: Bytes of shared memory that the driver keeps for each block.
        tmem_columns: Columns of tensor memory; 0 on a GPU without it.
        threads_per_sm: The most threads resident on one multiprocessor.
        blocks_per_sm: The most blocks resident on one multiprocessor.
        max_threads_per_block: The most threads in one block.
        regs_per_sm: 32-bit registers in one multiprocessor.
        regs_per_block: The most registers that one block may have.
        regs_per_thread: The most registers that one thread may have.
    """

    __slots__ = ()

    smem_per_sm: int | None
    smem_per_block: int | None
    smem_per_block_optin: int | None
    smem_per_block_oversized: int | None
    reserved_smem_per_block: int | None
    tmem_columns: int | None
    threads_per_sm: int | None
    blocks_per_sm: int | None
    max_threads_per_block: int | None
    regs_per_sm: int | None
    regs_per_block: int | None
    regs_per_thread: int | None

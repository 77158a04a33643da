"""Will this launch work, and how many of its blocks does an SM hold?"""

from __future__ import annotations

from .._database import launch
from .._routing.residency import Block, Sm
from ..kernel._occupancy import Occupancy, occupancy_of
from ..kernel._values import integer
from .session import GpuName, Session


def ask_occupancy(
    session: Session,
    *,
    gpu: GpuName | None,
    threads: int,
    registers: int,
    static_smem: int = 0,
    dynamic_smem: int = 0,
    max_threads: int | None = None,
    barriers: int = 1,
) -> Occupancy:
    block = Block(
        threads=integer(threads, "threads"),
        registers=integer(registers, "registers", 0),
        static_smem=integer(static_smem, "static_smem", 0),
        dynamic_smem=integer(dynamic_smem, "dynamic_smem", 0),
        max_threads=None if max_threads is None else integer(max_threads, "max_threads"),
        barriers=integer(barriers, "barriers", 0, launch.table()["barriers_per_block"]),
    )
    return occupancy_of(Sm(session.db, session.gpu(gpu).capability), block)

"""Which MMA multiplies this tile, and does the tile fit?"""

from __future__ import annotations

from collections.abc import Sequence

from ..kernel._instructions import Chooser
from ..kernel._matmul import read_matmul
from ..kernel._select import MmaPlan, plan_mma
from .mma_target import route_for_kernel
from .session import GpuName, Session, VersionName


def ask_mma(
    session: Session,
    *,
    gpu: GpuName | None,
    a: object,  # a type's name, or any framework's dtype
    b: object,
    tile: Sequence[int] | str,
    accumulator: object,
    scale: object,
    scale_block: int | None,
    stages: int,
    cta_group: int,
    toolkit: VersionName | None,
    a_in_tmem: bool,
    target: str | None = None,
    epilogue_bytes: int = 0,
    accumulator_stages: int = 1,
) -> MmaPlan:
    matmul = read_matmul(
        a=a,
        b=b,
        tile=tile,
        accumulator=accumulator,
        scale=scale,
        scale_block=scale_block,
        stages=stages,
        cta_group=cta_group,
        a_in_tmem=a_in_tmem,
        epilogue_bytes=epilogue_bytes,
        accumulator_stages=accumulator_stages,
    )
    return plan_mma(Chooser(session.db, route_for_kernel(session, gpu, toolkit, target)), matmul)

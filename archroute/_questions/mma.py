"""Which MMA multiplies this tile, and does the tile fit?"""

from __future__ import annotations

from collections.abc import Sequence

from .._routing.route import Route
from ..kernel._instructions import Chooser
from ..kernel._matmul import read_matmul
from ..kernel._select import MmaPlan, plan_mma
from .route import ask_route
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
    )
    # A route's own target may have less than its GPU's best one.
    if not (isinstance(gpu, Route) and toolkit is None):
        gpu = ask_route(session, gpu=gpu, toolkit=toolkit)
    return plan_mma(Chooser(session.db, gpu), matmul)

"""How many columns of tensor memory does this GPU have?"""

from __future__ import annotations

from .._model.errors import NoRoute
from .._routing.route import Route
from .route import ask_route
from .session import GpuName, Session


def ask_tensor_memory_columns(session: Session, *, gpu: GpuName | None) -> int:
    from ..kernel._footprint import tmem_capacity  # that package imports this module

    found = ask_route(session, gpu=gpu, toolkit="latest", output="ptx", require=["tensor_memory"])
    if isinstance(gpu, Route) and not gpu.tensor_memory:
        raise NoRoute(
            f"The route's target, {gpu.target}, has no tensor memory.",
            f'Ask for a route with require=["tensor_memory"], such as one to {found.target}.',
        )
    columns = (
        tmem_capacity(session.db, gpu) if isinstance(gpu, Route) else found.limits.tmem_columns
    )
    if not columns:
        raise NoRoute(
            f"The tensor-memory capacity of GPU {found.compute_capability} is unknown.",
            "Give its tmem_columns in an overlay.",
        )
    return columns

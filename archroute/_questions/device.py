"""A local GPU, which `detect` gives and every question takes."""

from __future__ import annotations

from .._model.record import Record
from .._routing.route import Route


class Device(Record):
    """One local GPU. It may be given wherever a GPU is asked for.

    Attributes:
        name: The product's name; null where the query failed.
        uuid: Its UUID; null where the query failed.
        mig_uuid: That of the MIG instance in use, if any.
        compute_capability: As text such as "12.1"; null where the query failed.
        nvml_index: Its number in nvidia-smi; null where only the CUDA driver saw it.
        visible: Whether CUDA shows it; null where that depends on an order that cannot be learned.
        cuda_index: The N of `cuda:N`; null where it is hidden, or the order cannot be learned.
        memory_bytes: Its memory; null where that is not reported, as on GB10 and Jetson.
        route: Its route; null where the host has ptxas, and none builds for this GPU.
    """

    name: str | None
    uuid: str | None
    mig_uuid: str | None
    compute_capability: str | None
    nvml_index: int | None
    visible: bool | None
    cuda_index: int | None
    memory_bytes: int | None
    route: Route | None

"""A local GPU, which `detect` gives and every question takes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._model.record import Record
from .._routing.route import Route

if TYPE_CHECKING:
    from .._host.facts import Figures


class Hardware(Record):
    """The CUDA driver's figures for a visible GPU. With MIG, they are for the instance in use.

    Attributes:
        sm_count: Its multiprocessors; null where that is not reported.
        l2_cache_bytes: The size of its L2 cache; null where that is not reported.
        memory_bandwidth: Peak bytes a second; null where not reported, and on integrated GPUs.
    """

    sm_count: int | None
    l2_cache_bytes: int | None
    memory_bandwidth: int | None


class Device(Record):
    """One local GPU. You can pass it wherever a GPU is asked for.

    Unless `hardware` is set, reading `sm_count`, `l2_cache_bytes` or `memory_bandwidth` asks the
    CUDA driver once, in a child process. They are None for a hidden GPU or another machine's.

    Attributes:
        name: The product's name; null where the query failed.
        uuid: Its UUID; null where the query failed.
        mig_uuid: The UUID of the MIG instance in use, if any.
        compute_capability: As text such as "12.1"; null where the query failed.
        nvml_index: Its number in nvidia-smi; null where only the CUDA driver saw it.
        visible: Whether CUDA can see it; null if that depends on the GPUs' order, which is unknown.
        cuda_index: The N of `cuda:N`; null if it is hidden, or the GPUs' order is unknown.
        memory_bytes: Its memory; null where that is not reported, as on GB10 and Jetson.
        route: Its route; null if the host has a ptxas, but none that builds for this GPU.
        hardware: Its SM count, L2 size and bandwidth; null unless `hardware` was asked for.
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
    hardware: Hardware | None = None

    _not_compared = ("hardware",)  # it is the same GPU, whether or not they were asked for

    @property
    def sm_count(self) -> int | None:
        """Its multiprocessors."""
        return self._figures().sm_count

    @property
    def l2_cache_bytes(self) -> int | None:
        """The size of its L2 cache."""
        return self._figures().l2_cache_bytes

    @property
    def memory_bandwidth(self) -> int | None:
        """Peak bytes a second, from the memory's clock and bus. None on integrated GPUs."""
        return self._figures().memory_bandwidth

    def _figures(self) -> Hardware | Figures:
        from .session import current_session

        return self.hardware or current_session().devices.figures(self.uuid, self.mig_uuid)

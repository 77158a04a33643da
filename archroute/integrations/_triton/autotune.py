"""Dropping Triton configurations that cannot fit. One whose needs are not known is kept."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..._routing.description import Architecture
from .allocation import Allocation, allocation
from .plain_matmul import tensors_among


def device_of(arguments: Mapping[str, Any]) -> Any:
    devices = (getattr(tensor, "device", None) for tensor in tensors_among(arguments))
    # A kernel may also read pinned host memory.
    return next((device for device in devices if str(device) != "cpu"), None)


def tritons_allocations(
    gpu: Architecture,
    kernel: Any,
    configs: Sequence[Any],
    named_args: Mapping[str, Any],
    kwargs: Mapping[str, Any],
) -> list[Allocation | None]:
    arch = int(str(gpu.compute_capability).replace(".", ""))
    found: list[Allocation | None] = []
    failure = None
    for config in configs:
        try:
            found.append(allocation(kernel, arch, config, named_args, kwargs))
        except Exception as error:  # if the kernel is at fault, the real compile reports it
            found.append(None)
            failure = error
    if failure is not None and not any(found):
        import logging

        logging.getLogger("archroute").warning(
            "archroute keeps every configuration, as Triton gave no figures: %r", failure
        )
    return found


def those_that_may_fit(
    gpu: Architecture, configs: Sequence[Any], needs: Sequence[Allocation | None]
) -> list[Any]:
    loads = [_load(gpu, need) if need else 0 for need in needs]
    kept = [config for config, load in zip(configs, loads, strict=True) if load <= 1]
    if kept or not configs:
        return kept
    # With none left, Triton's own error on the nearest miss says most.
    return [configs[loads.index(min(loads))]]


def _load(gpu: Architecture, need: Allocation) -> float:
    """The larger of the fractions of shared and tensor memory that it takes."""
    smem_limit = gpu.limits.smem_per_block_oversized or gpu.limits.smem_per_block_optin
    uses = ((need.smem_bytes, smem_limit), (need.tmem_columns, gpu.limits.tmem_columns))
    return max((used / limit for used, limit in uses if limit), default=0)

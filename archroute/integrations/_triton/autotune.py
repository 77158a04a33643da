"""Dropping Triton matmul configurations that cannot fit, before they are compiled.

Every figure here is a lower bound on what Triton takes, so a configuration that fits is kept.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..._database.kernels import kernels
from ..._database.tables import ecosystem
from ..._model.errors import InvalidInput
from ..._routing.description import Architecture
from ...kernel import _values as values

_ALIGNMENT = 16  # what Triton specialises pointers and integers on
_WARP_THREADS, _SMALLEST_COPY = 32, 4  # cp.async moves at least four bytes a thread
_NARROWEST_TRANSPOSE = 32


class Launch(NamedTuple):
    """What is known of one call of the kernel."""

    arguments: Mapping[str, Any]
    device: Any  # the first tensor's
    a: str
    b: str
    aligned: bool
    k_major: bool


class _Use(NamedTuple):
    smem_bytes: int
    tmem_columns: int


def read_launch(arguments: Mapping[str, Any], dtype: str | None, k_major: bool) -> Launch:
    # A TMA descriptor stands for its tensor.
    bases = [v.base if hasattr(v, "block_shape") else v for v in arguments.values()]
    tensors = [value for value in bases if hasattr(value, "data_ptr")]
    if dtype is None and len(tensors) < 2:
        raise InvalidInput("The operands' type cannot be told from the arguments.", "Give `dtype`.")
    return Launch(
        arguments=arguments,
        device=getattr(tensors[0], "device", None) if tensors else None,
        a=dtype or values.element_type(tensors[0].dtype),
        b=dtype or values.element_type(tensors[1].dtype),
        aligned=_aligned(arguments, tensors),
        k_major=k_major,
    )


def those_that_may_fit(
    gpu: Architecture, launch: Launch, configs: Sequence[Any], block_names: Sequence[str] | None
) -> list[Any]:
    loads = [
        _load(gpu, launch, config, _tile({**launch.arguments, **config.kwargs}, block_names))
        for config in configs
    ]
    kept = [config for config, load in zip(configs, loads, strict=True) if load <= 1]
    if kept or not configs:
        return kept
    # With none left, Triton's own error on the nearest miss says most.
    return [configs[loads.index(min(loads))]]


def _aligned(arguments: Mapping[str, Any], tensors: Sequence[Any]) -> bool:
    """Triton does not pipeline a load that it cannot prove aligned."""
    sizes = [
        value
        for name, value in arguments.items()
        if type(value) is int and value != 1 and not name.startswith(("BLOCK", "GROUP"))
    ]
    return all(value % _ALIGNMENT == 0 for value in (*sizes, *(t.data_ptr() for t in tensors)))


def _tile(settings: Mapping[str, Any], names: Sequence[str] | None) -> list[int]:
    usual = ([f"{prefix}_{axis}" for axis in "MNK"] for prefix in ("BLOCK", "BLOCK_SIZE"))
    for keys in [names] if names else usual:
        if len(keys) == 3 and all(key in settings for key in keys):
            return [values.integer(settings[key], key) for key in keys]
    raise InvalidInput(
        "A configuration does not give its tile under the expected names.",
        'Give the M, N and K names, as in block_names=("BM", "BN", "BK").',
    )


def _load(gpu: Architecture, launch: Launch, config: Any, tile: Sequence[int]) -> float:
    """The larger of the fractions of shared and tensor memory that it takes at least."""
    if not gpu.known or config.num_ctas > 1:  # how a cluster shares a tile is Triton's choice
        return 0
    least = _least_use(gpu, launch, tile, config.num_warps, config.num_stages)
    smem_limit = gpu.limits.smem_per_block_oversized or gpu.limits.smem_per_block_optin
    uses = ((least.smem_bytes, smem_limit), (least.tmem_columns, gpu.limits.tmem_columns))
    return max((used / limit for used, limit in uses if limit), default=0)


def _least_use(
    gpu: Architecture, launch: Launch, tile: Sequence[int], warps: int, stages: int
) -> _Use:
    m, n, k = tile
    conditions = ecosystem()["triton"]["asynchronous"].get(str(gpu.pipeline))
    # The rest may fall back to mma.sync, which keeps one of its stages in registers.
    asynchronous = (
        conditions is not None
        and warps in conditions["warps"]
        and m >= conditions["least_m"]
        and n >= conditions["least_n"]
        and launch.a == launch.b
        and launch.a not in conditions["not_for"]
    )
    shared = 0
    for rows, dtype in ((m, launch.a), (n, launch.b)):
        width = values.bits(dtype)
        size = rows * k * width // 8
        # wgmma transposes only 16-bit types, and Triton copies no other if it is narrow.
        transposes = width == 16 or (gpu.pipeline != "wgmma" and rows >= _NARROWEST_TRANSPOSE)
        pipelined = (
            stages > 1
            and launch.aligned
            and "cp_async" in gpu.target_details[gpu.targets[-1]].features
            and (transposes or launch.k_major)
            and size >= warps * _WARP_THREADS * _SMALLEST_COPY
        )
        if pipelined:
            shared += size * (stages if asynchronous else stages - 1)
        # Unpipelined operands may take turns in one buffer, unless wide and for mma.sync.
        elif width >= 16 and not asynchronous:
            shared += size
    in_tensor_memory = asynchronous and gpu.pipeline == "tmem"
    return _Use(shared, m * n // kernels()["tensor_memory"]["lanes"] if in_tensor_memory else 0)

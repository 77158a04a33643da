"""Dropping Triton matmul configurations that cannot fit, before they are compiled.

Every figure here is a lower bound on what Triton takes, so a configuration that fits is kept.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from archroute._database import snapshot
from archroute._errors import InvalidInput
from archroute._library import GpuName, architecture
from archroute._routing.description import Architecture
from archroute.kernel import _values as values
from archroute.kernel._instructions import TMEM, WGMMA

_ALIGNMENT = 16  # what Triton specialises pointers and integers on
_WARP_THREADS, _SMALLEST_COPY = 32, 4  # cp.async moves at least four bytes a thread
_NARROWEST_TRANSPOSE = 32


class _Call(NamedTuple):
    """What is known of one launch."""

    gpu: Architecture
    dtypes: tuple[str, str]
    aligned: bool
    k_major: bool


def early_config_prune(
    gpu: GpuName | None = None,
    *,
    dtype: object = None,
    block_names: tuple[str, str, str] | None = None,
    k_major: bool = False,
) -> Callable[..., list[Any]]:
    """A function for `triton.autotune(..., prune_configs_by={"early_config_prune": ...})`.

    It is for kernels whose K loop loads an A and a B tile for one `tl.dot`. By default `gpu` and
    `dtype` are those of the first two tensor arguments, and the tile is BLOCK_M, _N and _K, or
    BLOCK_SIZE_M and so on. `k_major` promises that both operands are contiguous along K, which
    lets more 8-bit configurations be dropped.
    """
    given = None if dtype is None else values.element_type(dtype)

    def prune(configs: Sequence[Any], named_args: Mapping[str, Any], **kwargs: Any) -> list[Any]:
        arguments = {**named_args, **kwargs}
        # A TMA descriptor stands for its tensor.
        bases = [v.base if hasattr(v, "block_shape") else v for v in arguments.values()]
        tensors = [value for value in bases if hasattr(value, "data_ptr")]
        if given is None and len(tensors) < 2:
            raise InvalidInput(
                "The operands' type cannot be told from the arguments.", "Give `dtype`."
            )
        a, b = [given, given] if given else [values.element_type(t.dtype) for t in tensors[:2]]
        device = getattr(tensors[0], "device", None) if tensors else None
        found = architecture(device if gpu is None else gpu)
        call = _Call(found, (a, b), _aligned(arguments, tensors), k_major)
        loads = [
            _load(call, config, _tile({**arguments, **config.kwargs}, block_names))
            for config in configs
        ]
        kept = [config for config, load in zip(configs, loads, strict=True) if load <= 1]
        # With none left, Triton's own error on the nearest miss says most.
        return (
            kept
            or [config for config, load in zip(configs, loads, strict=True) if load == min(loads)][
                :1
            ]
        )

    return prune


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


def _load(call: _Call, config: Any, tile: Sequence[int]) -> float:
    """The larger of the fractions of shared and tensor memory that it takes at least."""
    if not call.gpu.known or config.num_ctas > 1:  # how a cluster shares a tile is Triton's choice
        return 0
    shared, columns = _least_use(call, tile, config.num_warps, config.num_stages)
    limits = call.gpu.limits
    smem_limit = limits["smem_per_block_oversized"] or limits["smem_per_block_optin"]
    uses = ((shared, smem_limit), (columns, limits["tmem_columns"]))
    return max((used / limit for used, limit in uses if limit), default=0)


def _least_use(call: _Call, tile: Sequence[int], warps: int, stages: int) -> tuple[int, int]:
    m, n, k = tile
    pipeline = call.gpu.pipeline
    conditions = snapshot.table("ecosystem")["triton"]["asynchronous"].get(pipeline)
    # The rest may fall back to mma.sync, which keeps one of its stages in registers.
    asynchronous = (
        conditions is not None
        and warps in conditions["warps"]
        and m >= conditions["least_m"]
        and n >= conditions["least_n"]
        and call.dtypes[0] == call.dtypes[1]
        and call.dtypes[0] not in conditions["not_for"]
    )
    buffers = stages if asynchronous else stages - 1
    shared = 0
    for rows, dtype in zip((m, n), call.dtypes, strict=True):
        width = values.bits(dtype)
        size = rows * k * width // 8
        # wgmma transposes only 16-bit types, and Triton copies no other if it is narrow.
        copyable = (
            width == 16 or call.k_major or (pipeline != WGMMA and rows >= _NARROWEST_TRANSPOSE)
        )
        pipelined = (
            call.aligned
            and "cp_async" in call.gpu.target_details[call.gpu.targets[-1]].features
            and copyable
            and size >= warps * _WARP_THREADS * _SMALLEST_COPY
        )
        # Unpipelined operands may take turns in one buffer, unless wide and for mma.sync.
        shared += size * max(buffers * (pipelined and stages > 1), width >= 16 and not asynchronous)
    lanes = values.table("tensor_memory")["lanes"]
    return shared, m * n // lanes if asynchronous and pipeline == TMEM else 0

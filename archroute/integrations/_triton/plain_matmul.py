"""A lower bound for when the kernel is not at hand, and the call is that of a plain matmul.

A plain matmul's K loop loads an A and a B tile straight into one `tl.dot`. Arguments cannot prove
that, but most other kernels need one that a plain matmul has no use for. So a call gets a bound
only if every argument is accounted for.
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple, cast

from ..._database.kernels import kernels
from ..._database.tables import ecosystem
from ..._model.errors import InvalidInput
from ..._routing.description import Architecture
from ...kernel import _values as values
from .allocation import Allocation

_ALIGNMENT = 16  # what Triton specialises pointers and integers on
_WARP_THREADS, _SMALLEST_COPY = 32, 4  # cp.async moves at least four bytes a thread
_NARROWEST_TRANSPOSE = 32
_MOST_TENSORS = 3  # A, B and the result
# Integers that only place a tile on the grid or set up the launch.
_NO_SIZE = re.compile(
    r"(\w+_)?(sms?|sm_count|num_(programs|warps|ctas))|group(_size)?_[mn]|maxnreg", re.IGNORECASE
)
_EXTENT = re.compile(r"((?!stride)\w+_)?[mn](_size|_dim)?", re.IGNORECASE)
_DEPTH = re.compile(r"(\w+_)?k(_size|_dim)?", re.IGNORECASE)


class Promises(NamedTuple):
    """What the caller said of the kernel."""

    dtype: str | None
    block_names: Sequence[str] | None
    k_major: bool


def are_tile_names(names: object) -> bool:
    is_three = isinstance(names, list | tuple) and len(names) == 3
    return is_three and all(isinstance(name, str) for name in cast(Sequence[object], names))


def tensors_among(arguments: Mapping[str, Any]) -> list[Any]:
    # A TMA descriptor stands for its tensor.
    bases = [v.base if hasattr(v, "block_shape") else v for v in arguments.values()]
    return [value for value in bases if hasattr(value, "data_ptr")]


def least_allocation(
    gpu: Architecture, config: Any, arguments: Mapping[str, Any], promises: Promises
) -> Allocation | None:
    """None where the call may be of another kind of kernel."""
    # `tl.constexpr` wraps its value.
    settings = {n: getattr(v, "value", v) for n, v in {**arguments, **config.kwargs}.items()}
    tensors = tensors_among(settings)
    dtype = _operand_type(tensors, promises.dtype)
    # A float scales scores or results, and a tuple may hide tensors.
    foreign = any(isinstance(v, float | tuple) for n, v in settings.items() if n != "grid")
    if dtype is None or foreign or config.num_ctas > 1:
        return None
    names = _tile_names(settings, promises.block_names)
    m, n, k = (values.integer(settings[name], name) for name in names)
    integers = {
        name: int(value)
        for name, value in settings.items()
        if isinstance(value, Integral) and not isinstance(value, bool)
        if name not in names and not _NO_SIZE.fullmatch(name)
    }
    # A setting such as NUM_STAGES may go to `tl.range`, which overrides the configuration's.
    stages = min([config.num_stages, *_take(integers, "stage")])
    splits = math.prod(_take(integers, "split"))
    # With `dtype` and no argument, there is only the caller's word.
    loops = _loops(integers, k * splits) if integers or tensors else True
    # Without TMA, a descriptor becomes pointers of which Triton knows little.
    copy = "cp_async_bulk" if _has_descriptor(settings) else "cp_async"
    copies = copy in gpu.target_details[gpu.targets[-1]].features
    if not (loops and copies and _aligned(integers, tensors)):
        stages = 1
    return _bound(gpu, dtype, (m, n, k), config.num_warps, stages, promises.k_major)


def _operand_type(tensors: Sequence[Any], given: str | None) -> str | None:
    """The type that A and B share, whatever their places among the arguments."""
    spellings = (getattr(tensor, "dtype", given) for tensor in tensors)
    try:
        types = sorted(map(values.element_type, spellings), key=values.bits)
    except InvalidInput:
        return None
    if len(types) > _MOST_TENSORS:  # scales, offsets, a table of pointers, or attention
        return None
    narrowest = [name for name in types if values.bits(name) == values.bits(types[0])]
    dtype = given or next((name for name in narrowest if types.count(name) > 1), None)
    if dtype is None or any(values.bits(name) < values.bits(dtype) for name in types):
        return None
    # Any integer tensor but those of an s8 product may hold packed values or offsets.
    integers = {name for name in types if re.fullmatch(r"[su]\d+", name)}
    return dtype if integers <= ({"s8", "s32"} if dtype == "s8" else {given}) else None


def _tile_names(settings: Mapping[str, Any], names: Sequence[str] | None) -> Sequence[str]:
    usual = ([f"{prefix}_{axis}" for axis in "MNK"] for prefix in ("BLOCK", "BLOCK_SIZE"))
    for keys in [names] if names else usual:
        if all(key in settings for key in keys):
            return keys
    raise InvalidInput(
        "A configuration does not give its tile under the expected names.",
        'Give the M, N and K names, as in block_names=("BM", "BN", "BK"), or give `kernel`.',
    )


def _take(integers: dict[str, int], word: str) -> list[int]:
    return [integers.pop(name) for name in list(integers) if word in name.lower()]


def _has_descriptor(settings: Mapping[str, Any]) -> bool:
    return any(hasattr(value, "block_shape") for value in settings.values())


def _loops(integers: Mapping[str, int], step: int) -> bool:
    """K may be a constexpr, and Triton removes a loop that runs once."""
    sizes = {name: value for name, value in integers.items() if "stride" not in name.lower()}
    if {"M", "N"} <= sizes.keys():  # K is one of the others, or is BLOCK_K itself
        del sizes["M"], sizes["N"]
    depths = [value for name, value in sizes.items() if _DEPTH.fullmatch(name)]
    return min(depths or [value for value in sizes.values() if value > 1], default=0) > step


def _aligned(integers: Mapping[str, int], tensors: Sequence[Any]) -> bool:
    """Triton pipelines only a load that it can prove contiguous and aligned."""
    strides = [value for name, value in integers.items() if "stride" in name.lower()]
    if len(strides) >= 2 * len(tensors) and strides.count(1) < len(tensors):
        return False
    if any(callable(getattr(t, "stride", None)) and 1 not in t.stride() for t in tensors):
        return False
    # A stride of 1 is what makes a load contiguous. A size of 1 is as misaligned as any other.
    sizes = [v for name, v in integers.items() if v != 1 or _EXTENT.fullmatch(name)]
    return all(value % _ALIGNMENT == 0 for value in (*sizes, *(t.data_ptr() for t in tensors)))


def _bound(
    gpu: Architecture, dtype: str, tile: Sequence[int], warps: int, stages: int, k_major: bool
) -> Allocation:
    m, n, k = tile
    width = values.bits(dtype)
    conditions = ecosystem()["triton"]["asynchronous"].get(str(gpu.pipeline))
    # The rest may fall back to mma.sync or FMA, which keep one of their stages in registers.
    asynchronous = (
        conditions is not None
        and warps in conditions["warps"]
        and m >= conditions["least_m"]
        and n >= conditions["least_n"]
        and dtype not in conditions["not_for"]
    )
    shared = 0
    for rows in (m, n):
        size = rows * k * width // 8
        # wgmma transposes only 16-bit types, and Triton copies no other if it is narrow.
        transposes = width == 16 or (gpu.pipeline != "wgmma" and rows >= _NARROWEST_TRANSPOSE)
        pipelined = (
            stages > 1
            and (transposes or k_major)
            and size >= warps * _WARP_THREADS * _SMALLEST_COPY
        )
        if pipelined:
            shared += size * (stages if asynchronous else stages - 1)
    in_tensor_memory = asynchronous and gpu.pipeline == "tmem"
    lanes = kernels()["tensor_memory"]["lanes"]
    return Allocation(shared, m * n // lanes if in_tensor_memory else 0)

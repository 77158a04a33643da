"""The driver's rules that tie a tensor map's arguments together."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from .._database.database import current_database
from .._database.layouts import MapType, TensorMaps, layouts
from .._model.errors import InvalidInput
from .._model.notice import Notice, notice
from .._model.text import either, listing
from .._routing import features
from ._values import ceil_div

if TYPE_CHECKING:
    from ._tensor_map import TensorMap


class CopySize(NamedTuple):
    moved: int
    spanned: int  # of shared memory


def _rules() -> TensorMaps:
    return layouts()["tensor_maps"]


def _type(call: TensorMap) -> MapType:
    return _rules()["types"][call.dtype]


def _smem_bits(call: TensorMap) -> int:
    return _type(call)["smem_bits"] or _type(call)["bits"]


def copy_size(call: TensorMap) -> CopySize:
    inner, *outer = map(ceil_div, call.box, call.element_strides)
    if call.interleave:  # the inner side counts groups of channels, and a copy takes one slice
        del outer[-2]
        size = inner * call.interleave * math.prod(outer)
        return CopySize(moved=size, spanned=size)
    lines, span = math.prod(outer), _rules()["swizzles"][str(call.swizzle)]["span"]
    return CopySize(
        moved=lines * call.box[0] * _type(call)["bits"] // 8,
        spanned=lines * (span or call.box[0] * _smem_bits(call) // 8),
    )


def _counted_bytes(call: TensorMap) -> int:
    """The driver's own count, which rounds down and so can be less than a copy moves."""
    sides = map(operator.floordiv, call.box, call.element_strides)
    return math.prod(sides) * _smem_bits(call) // 8


def verify(call: TensorMap) -> None:
    _verify_alignment(call)
    _verify_type(call)
    _verify_box(call)


def _verify_alignment(call: TensorMap) -> None:
    unit = max(_rules()["alignment"], call.interleave, _type(call)["alignment"])
    if call.address % unit:
        raise InvalidInput(
            f"address is {call.address:#x}, and must be aligned to {unit} bytes.",
            "Start the tensor at an aligned element, or copy it.",
        )
    for index, stride in enumerate(call.strides):
        if stride % unit:
            raise InvalidInput(
                f"strides[{index}] is {stride} bytes, and must be a multiple of {unit}.",
                f"Pad it to {ceil_div(stride, unit) * unit}. Strides are in bytes, not elements.",
            )
    if call.interleave and call.rank < (least := _rules()["least_interleaved_rank"]):
        raise InvalidInput(
            f"The rank is {call.rank}, and interleave needs at least {least}.",
            "Add dimensions of size 1, or use interleave=0.",
        )


def _verify_type(call: TensorMap) -> None:
    facts = _type(call)
    if call.nan_fill and not facts["has_nan"]:
        raise InvalidInput(
            f"nan_fill needs a floating-point type, and this tensor travels as {call.dtype}.",
            "Leave out nan_fill, and elements out of bounds read as zero.",
        )
    if call.shape[0] % (unit := facts["size_multiple"]):
        raise InvalidInput(
            f"shape[0] is {call.shape[0]}, and {call.dtype} needs a multiple of {unit}.",
            "Pad the innermost dimension.",
        )
    if facts["box"] not in (None, call.box[0]):
        raise InvalidInput(
            f"box[0] is {call.box[0]}.", f"With {call.dtype} it must be {facts['box']}."
        )
    if facts["swizzles"] and str(call.swizzle) not in facts["swizzles"]:
        raise InvalidInput(
            f"swizzle is {call.swizzle}.",
            f"With {call.dtype} it must be {either(facts['swizzles'])}.",
        )
    if call.interleave and not facts["interleaves"]:
        raise InvalidInput(f"{call.dtype} cannot be interleaved.", "Use interleave=0.")


def _verify_box(call: TensorMap) -> None:
    width, unit = _smem_bits(call), _rules()["alignment"]
    inner, span = call.box[0] * width, _rules()["swizzles"][str(call.swizzle)]["span"]
    found = f"box[0] is {call.box[0]} of {call.dtype}, which is {inner / 8:g} bytes"
    if inner % (unit * 8):
        raise InvalidInput(
            f"{found}, and the inner box must be a multiple of {unit} bytes.",
            f"Make it a multiple of {unit * 8 // width} elements.",
        )
    if span and not call.interleave and inner > span * 8:
        raise InvalidInput(
            f"{found}, and the inner box must fit in the swizzle's {span}.",
            f"Make it at most {span * 8 // width} elements. A wider tile takes several boxes.",
        )
    size, most = _counted_bytes(call), _rules()["most_box_bytes"]
    if size > most:
        raise InvalidInput(
            f"The box has {size} bytes, and must fit in {most} of shared memory.",
            "Copy the tile as several smaller boxes.",
        )


def doubts(call: TensorMap) -> Iterator[Notice]:
    """What the measured driver did not settle for every GPU and driver."""
    rules, swizzle = _rules(), str(call.swizzle)
    named = {"dtype": _type(call), "swizzle": rules["swizzles"][swizzle]}
    for argument in (name for name, facts in named.items() if facts["only_read"]):
        yield _doubt(
            argument,
            f"Hopper lacks the {argument} {getattr(call, argument)}, and its rules were only read "
            "in cuda.h.",
            "Try the map on the GPU that will use it.",
        )
    if max(call.shape) > (most := rules["most_documented_size"]):
        yield _doubt(
            "shape",
            f"A dimension has {max(call.shape)} elements, and the newest cuda.h allows {most}.",
            "Split it, as a newer driver may refuse it.",
        )
    if (usual := rules["documented_swizzles"].get(str(call.interleave), swizzle)) != swizzle:
        yield _doubt(
            "swizzle",
            f"cuda.h asks for swizzle {usual} with interleave {call.interleave}, though the "
            "measured driver does not.",
            f"Use swizzle={usual}.",
        )
    if small := _gpus_with_less_than(size := max(copy_size(call).spanned, _counted_bytes(call))):
        yield _doubt(
            "box",
            f"The box takes {size} bytes, more than a block's shared memory on {listing(small)}.",
            "There, copy the tile as several smaller boxes.",
        )


def _doubt(argument: str, message: str, remedy: str) -> Notice:
    return notice("tensor_map_unproven", message, remedy, argument=argument)


def _gpus_with_less_than(size: int) -> list[str]:
    """Of those that have TMA."""
    db = current_database()
    return [
        str(gpu)
        for gpu, entry in db.architectures.items()
        if (entry["limits"].get("smem_per_block_optin") or size) < size
        and any("tma" in features.at_best(db, target) for target in db.targets_numbered(gpu))
    ]

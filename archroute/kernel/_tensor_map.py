"""The arguments of cuTensorMapEncodeTiled, held against the driver's rules."""

from __future__ import annotations

from collections.abc import Sequence

from .._database.layouts import layouts
from .._model.errors import InvalidInput
from .._model.notice import Notice, WithNotices
from .._model.text import choice, either, quote
from . import _values as values
from ._tensor_map_rules import copy_size, doubts, verify


def _driver_type(dtype: object) -> str:
    key, types = values.type_key(dtype), layouts()["tensor_maps"]["types"]
    for name, entry in types.items():
        if key in map(values.type_key, (name, *entry["aliases"])):
            return name
    element = values.element_type(dtype)
    for name, entry in types.items():
        if element in (name, *entry["carries"]):
            return name
    raise InvalidInput(f"A tensor map cannot hold {element}.", f"Use {either(types)}.")


def _numbers(given: object, name: str, count: int, lowest: int, highest: int) -> tuple[int, ...]:
    if not isinstance(given, tuple | list) or len(given) != count:
        which = "each dimension but the first" if name == "strides" else "each dimension"
        raise InvalidInput(
            f"{name} is {quote(given)}.", f"Give a list of {count}: one for {which}."
        )
    return tuple(
        values.integer(each, f"{name}[{index}]", lowest, highest)
        for index, each in enumerate(given)
    )


class TensorMap(WithNotices):
    """The arguments of cuTensorMapEncodeTiled. What the driver would refuse raises `InvalidInput`.

    The innermost dimension comes first, as the driver takes it: the reverse of NumPy's order.

    Attributes:
        dtype: The driver's element type. One that it lacks becomes another, as e4m3 becomes u8.
        shape: The tensor's size in elements, by dimension.
        strides: The bytes from one index to the next, from the second dimension on.
        box: The elements that one copy spans, by dimension.
        element_strides: The step that a copy takes through the box, by dimension.
        address: The tensor's address, of which only the alignment matters here.
        interleave: The bytes of an interleaved group of channels: 16 or 32, or 0 for none.
        swizzle: The swizzle's span in bytes, 0 for none, or a name such as "128_atom_32b".
        nan_fill: Whether elements out of bounds read as NaN, not as zero.
        rank: The number of dimensions.
        dtype_code: The value of `CUtensorMapDataType`.
        interleave_code: The value of `CUtensorMapInterleave`.
        swizzle_code: The value of `CUtensorMapSwizzle`.
        fill_code: The value of `CUtensorMapFloatOOBfill`.
        box_bytes: The bytes that one copy moves, which is what `expect_tx` takes.
        smem_bytes: The shared memory that one copy needs. A swizzle pads each line to its span.
        warnings: Each of the notices as a sentence.
        notices: Why some GPU or driver might refuse the map, although it breaks no known rule.
    """

    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    box: tuple[int, ...]
    element_strides: tuple[int, ...]
    address: int
    interleave: int
    swizzle: int | str
    nan_fill: bool
    rank: int
    dtype_code: int
    interleave_code: int
    swizzle_code: int
    fill_code: int
    box_bytes: int
    smem_bytes: int
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()

    def __init__(
        self,
        dtype: object,
        shape: Sequence[int],
        strides: Sequence[int],
        box: Sequence[int],
        *,
        element_strides: Sequence[int] | None = None,
        address: int = 0,
        interleave: int = 0,
        swizzle: int | str = 0,
        nan_fill: bool = False,
    ) -> None:
        rules = layouts()["tensor_maps"]
        if not isinstance(shape, tuple | list) or not 1 <= len(shape) <= rules["most_rank"]:
            raise InvalidInput(
                f"shape is {quote(shape)}.",
                f"A tensor map's rank is 1 to {rules['most_rank']}: give a list of as many sizes.",
            )
        rank, mode = len(shape), choice(swizzle, "swizzle", rules["swizzles"])
        steps = [1] * rank if element_strides is None else element_strides
        self._set(
            dtype=_driver_type(dtype),
            shape=_numbers(shape, "shape", rank, 1, rules["most_size"]),
            strides=_numbers(strides, "strides", rank - 1, 0, rules["stride_limit"] - 1),
            box=_numbers(box, "box", rank, 1, rules["most_box"]),
            element_strides=_numbers(
                steps, "element_strides", rank, 1, rules["most_element_stride"]
            ),
            address=values.integer(address, "address", 0, (1 << 64) - 1),
            interleave=values.one_of(
                interleave, "interleave", list(map(int, rules["interleaves"]))
            ),
            swizzle=int(mode) if mode.isdigit() else mode,
            nan_fill=values.flag(nan_fill, "nan_fill"),
            rank=rank,
        )
        verify(self)
        size, notices = copy_size(self), tuple(doubts(self))
        self._set(
            dtype_code=rules["types"][self.dtype]["code"],
            interleave_code=rules["interleaves"][str(self.interleave)],
            swizzle_code=rules["swizzles"][mode]["code"],
            fill_code=int(self.nan_fill),
            box_bytes=size.moved,
            smem_bytes=size.spanned,
            warnings=tuple(map(str, notices)),
            notices=notices,
        )

"""The arguments of cuTensorMapEncodeTiled, held against the driver's rules."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .._database.layouts import MapSwizzle, MapType, TensorMaps, layouts
from .._model.errors import InvalidInput
from .._model.record import Record
from .._model.text import choice, either, quote
from . import _values as values


def _rules() -> TensorMaps:
    return layouts()["tensor_maps"]


def _driver_type(dtype: object) -> str:
    key, types = values.type_key(dtype), _rules()["types"]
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


class TensorMap(Record):
    """The arguments of cuTensorMapEncodeTiled. What the driver would refuse raises `InvalidInput`.

    The innermost dimension comes first, as the driver takes it: the reverse of NumPy's order.

    Attributes:
        dtype: The driver's type. One that it lacks travels as another: e4m3 as u8.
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
        rules = _rules()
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
        self._set(
            dtype_code=self._type["code"],
            interleave_code=rules["interleaves"][str(self.interleave)],
            swizzle_code=self._swizzle["code"],
            fill_code=int(self.nan_fill),
            box_bytes=self._elements() * self._type["bits"] // 8,
        )
        self._verify_alignment()
        self._verify_type()
        self._verify_box()

    @property
    def _type(self) -> MapType:
        return _rules()["types"][self.dtype]

    @property
    def _swizzle(self) -> MapSwizzle:
        return _rules()["swizzles"][str(self.swizzle)]

    def _elements(self) -> int:
        steps = self.element_strides if self.interleave else (1, *self.element_strides[1:])
        return math.prod(map(values.ceil_div, self.box, steps))

    def _verify_alignment(self) -> None:
        unit = max(_rules()["alignment"], self.interleave, self._type["alignment"])
        if self.address % unit:
            raise InvalidInput(
                f"address is {self.address:#x}, and must be aligned to {unit} bytes.",
                "Start the tensor at an aligned element, or copy it.",
            )
        for index, stride in enumerate(self.strides):
            if stride % unit:
                raise InvalidInput(
                    f"strides[{index}] is {stride} bytes, and must be a multiple of {unit}.",
                    f"Pad it to {values.ceil_div(stride, unit) * unit}. Strides are in bytes, not "
                    "in elements.",
                )
        if self.interleave and self.rank < (least := _rules()["least_interleaved_rank"]):
            raise InvalidInput(
                f"The rank is {self.rank}, and interleave needs at least {least}.",
                "Add dimensions of size 1, or use interleave=0.",
            )

    def _verify_type(self) -> None:
        facts = self._type
        if self.nan_fill and not facts["has_nan"]:
            raise InvalidInput(
                f"nan_fill needs a floating-point type, and this tensor travels as {self.dtype}.",
                "Leave out nan_fill, and elements out of bounds read as zero.",
            )
        if self.shape[0] % facts["size_multiple"]:
            raise InvalidInput(
                f"shape[0] is {self.shape[0]}, and {self.dtype} needs a multiple of "
                f"{facts['size_multiple']}.",
                "Pad the innermost dimension.",
            )
        if facts["box"] not in (None, self.box[0]):
            raise InvalidInput(
                f"box[0] is {self.box[0]}.", f"With {self.dtype} it must be {facts['box']}."
            )
        if facts["swizzles"] and str(self.swizzle) not in facts["swizzles"]:
            raise InvalidInput(
                f"swizzle is {self.swizzle}.",
                f"With {self.dtype} it must be {either(facts['swizzles'])}.",
            )
        if self.interleave and not facts["interleaves"]:
            raise InvalidInput(f"{self.dtype} cannot be interleaved.", "Use interleave=0.")

    def _verify_box(self) -> None:
        width, unit = self._type["smem_bits"] or self._type["bits"], _rules()["alignment"]
        inner, span = self.box[0] * width, self._swizzle["span"]
        found = f"box[0] is {self.box[0]} of {self.dtype}, which is {inner / 8:g} bytes"
        if inner % (unit * 8):
            raise InvalidInput(
                f"{found}, and the inner box must be a multiple of {unit} bytes.",
                f"Make it a multiple of {unit * 8 // width} elements.",
            )
        if span and not self.interleave and inner > span * 8:
            raise InvalidInput(
                f"{found}, and the inner box must fit in the swizzle's {span}.",
                f"Make it at most {span * 8 // width} elements, and copy a wider tile as several "
                "boxes.",
            )
        size, most = self._elements() * width // 8, _rules()["most_box_bytes"]
        if size > most:
            raise InvalidInput(
                f"The box has {size} bytes, and must fit in {most} of shared memory.",
                "Copy the tile as several smaller boxes.",
            )

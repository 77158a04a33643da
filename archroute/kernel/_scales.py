"""The packed layouts of block scales."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from .._database.kernels import ScaleTile, kernels
from .._model.errors import InvalidInput
from .._model.record import Record
from .._model.text import choice
from ._values import as_array, ceil_div, integer, load_numpy, scale_block

if TYPE_CHECKING:
    from numpy.typing import NDArray

_NVIDIA = "nvidia"
_WARP_LANES = 32


class ScaleWindow(Record):
    """Whole tiles of a packed tensor: `packed[start : start + shape]` along each axis.

    Attributes:
        start: The rank-5 index of its first scale.
        shape: Its size along each axis.
        strides: The packed tensor's strides, in bytes.
        offset: The position of its first scale, in bytes from the start.
    """

    start: tuple[int, ...]
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int


class ScaleLayout(Record):
    """The one-byte scales of a `rows` x `k` operand, as a packed rank-5 tensor.

    Sizes that the style does not allow raise `InvalidInput`.

    Attributes:
        rows: M for operand "a", and N for "b".
        k: The operand's K.
        block: How many values share a scale: 16 or 32.
        style: "nvidia", which pads sizes to whole tiles, or "ascend", which needs whole tiles.
        operand: "a" or "b".
        groups: The scales in one row.
        logical_shape: The shape that `pack` takes.
        shape: The packed tensor's shape.
        strides: Its strides, in bytes.
        nbytes: Its size.
        tmem_columns: The columns that it takes in tensor memory, for the "nvidia" style.
    """

    rows: int
    k: int
    block: int
    style: str
    operand: str
    groups: int
    logical_shape: tuple[int, int]
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    nbytes: int
    tmem_columns: int | None

    def __init__(
        self, rows: int, k: int, block: int, style: str = _NVIDIA, *, operand: str = "a"
    ) -> None:
        self._set(
            rows=integer(rows, "rows"),
            k=integer(k, "k"),
            block=scale_block(block),
            style=choice(style, "style", kernels()["scale_tiles"]),
            operand=choice(operand, "operand", ("a", "b")),
        )
        tile, groups = self._tile, ceil_div(self.k, self.block)
        if not tile["pads"]:
            _aligned(self.rows, "rows", tile["rows"])
            _aligned(self.k, "k", tile["groups"] * self.block)
        shape = self._physical(ceil_div(self.rows, tile["rows"]), ceil_div(groups, tile["groups"]))
        # In tensor memory a tile's rows fold onto one warp's lanes, with four groups to a cell.
        columns = math.prod(shape) // (_WARP_LANES * tile["groups"])
        self._set(
            groups=groups,
            logical_shape=(groups, self.rows) if self._groups_first else (self.rows, groups),
            shape=shape,
            strides=tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape))),
            nbytes=math.prod(shape),
            tmem_columns=columns if self.style == _NVIDIA else None,
        )

    @property
    def _tile(self) -> ScaleTile:
        return kernels()["scale_tiles"][self.style]

    @property
    def _groups_first(self) -> bool:
        return self.style != _NVIDIA and self.operand == "b"

    def _physical(self, row_tiles: int, group_tiles: int) -> tuple[int, ...]:
        rows, groups = self._tile["rows"], self._tile["groups"]
        if self.style == _NVIDIA:
            return row_tiles, group_tiles, _WARP_LANES, rows // _WARP_LANES, groups
        return 1, row_tiles, group_tiles, rows, groups

    def _index(self, row: Any, group: Any) -> tuple[Any, ...]:
        """It takes integers or NumPy arrays alike."""
        row_tile, row = divmod(row, self._tile["rows"])
        group_tile, group = divmod(group, self._tile["groups"])
        if self.style == _NVIDIA:
            return row_tile, group_tile, row % _WARP_LANES, row // _WARP_LANES, group
        return 0, row_tile, group_tile, row, group

    def index(self, row: int, group: int) -> tuple[int, ...]:
        """The rank-5 index of the scale for `row` and for K values from `group * block` on."""
        return self._index(
            integer(row, "row", 0, self.rows - 1), integer(group, "group", 0, self.groups - 1)
        )

    def offset(self, row: int, group: int) -> int:
        """The position of that scale, in bytes from the start of the packed tensor."""
        return sum(
            i * stride for i, stride in zip(self.index(row, group), self.strides, strict=True)
        )

    def window(self, row: int, group: int, rows: int, groups: int) -> ScaleWindow:
        """The tiles that hold `rows` x `groups` scales from (`row`, `group`) on."""
        start, tiles = self.index(row, group), []
        for name, first, count, whole, unit in (
            ("row", row, rows, self.rows, self._tile["rows"]),
            ("group", group, groups, self.groups, self._tile["groups"]),
        ):
            _aligned(first, name, unit)
            if first + integer(count, f"{name}s", 1, whole - first) < whole:  # the edge is padded
                _aligned(count, f"{name}s", unit)
            tiles.append(ceil_div(count, unit))
        shape, offset = self._physical(*tiles), self.offset(row, group)
        return ScaleWindow(start=start, shape=shape, strides=self.strides, offset=offset)

    def _every_index(self) -> tuple[Any, ...]:
        first, second = load_numpy().indices(self.logical_shape, sparse=True)
        return self._index(second, first) if self._groups_first else self._index(first, second)

    def pack(self, array: object) -> NDArray[Any]:
        """Pack an array of `logical_shape` into one of `shape`, padded with zeros."""
        logical = as_array(array, self.logical_shape)
        packed: NDArray[Any] = load_numpy().zeros(self.shape, logical.dtype)
        packed[self._every_index()] = logical
        return packed

    def unpack(self, array: object) -> NDArray[Any]:
        """Turn a packed array, flat or of `shape`, back into one of `logical_shape`."""
        packed: NDArray[Any] = as_array(array, self.shape, (self.nbytes,)).reshape(self.shape)
        logical: NDArray[Any] = packed[self._every_index()]
        return logical


def _aligned(value: int, name: str, unit: int) -> None:
    if value % unit:
        raise InvalidInput(f"{name} is {value}.", f"It must be a multiple of {unit}, a whole tile.")

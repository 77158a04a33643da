"""Where each element of a tile lies in tensor memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._database.kernels import kernels
from .._model.errors import InvalidInput
from .._model.record import Record
from .._model.text import quote
from ._values import (
    CELL_BITS,
    bits,
    ceil_div,
    element_type,
    flag,
    integer,
    one_of,
)

_WARP_LANES, _HALF_WARP = 32, 16

_COLUMN_BITS = 16  # of an address; the lane is above them


class TmemPlace(Record):
    """Where one element lies in tensor memory.

    Attributes:
        cta: 0, or 1 for the peer of a pair.
        lane: Its lane.
        column: Its 32-bit column.
        bit_offset: Its first bit within that column.
        bits: How many bits it takes.
    """

    cta: int
    lane: int
    column: int
    bit_offset: int
    bits: int

    @property
    def address(self) -> int:
        """Its cell as tcgen05 addresses it, to be added to the allocation's own address."""
        return self.lane << _COLUMN_BITS | self.column


def _power_of_two(value: object, name: str, highest: int = 1 << 20) -> int:
    number = integer(value, name, highest=highest)
    if number & (number - 1):
        raise InvalidInput(f"{name} is {number}.", "It must be a power of two.")
    return number


class TmemLayout(Record):
    """The tensor-memory layout of an M x N tile, or of several such tiles side by side.

    A layout that Triton would refuse raises `InvalidInput`. Its size is not checked against any
    GPU's capacity.

    Attributes:
        shape: (M, N) or (buffers, M, N), where M and N are powers of two.
        dtype: The element type. fp4 is kept in bytes.
        block_m: The rows of one MMA's block: 64 or 128.
        block_n: The columns of one MMA's block.
        col_stride: How many element slots lie from one column of the tile to the next.
        two_ctas: Whether a pair of CTAs shares the rows.
        fp4_padded: Whether each fp4 value gets a byte of its own.
        lanes: The lanes that it takes in each CTA.
        columns: The columns that it takes in each CTA.
    """

    shape: tuple[int, ...]
    dtype: str
    block_m: int
    block_n: int
    col_stride: int
    two_ctas: bool
    fp4_padded: bool
    lanes: int
    columns: int

    def __init__(
        self,
        shape: Sequence[int],
        dtype: object,
        *,
        block_m: int,
        block_n: int,
        col_stride: int = 1,
        two_ctas: bool = False,
        fp4_padded: bool = False,
    ) -> None:
        rules = kernels()["tensor_memory"]
        if not isinstance(shape, tuple | list) or len(shape) not in (2, 3):
            raise InvalidInput(f"The shape is {quote(shape)}.", "Give (M, N) or (buffers, M, N).")
        buffers = [integer(count, "the buffer count") for count in shape[:-2]]
        self._set(
            shape=(*buffers, _power_of_two(shape[-2], "M"), _power_of_two(shape[-1], "N")),
            dtype=element_type(dtype),
            block_m=one_of(block_m, "block_m", rules["block_m"]),
            block_n=_power_of_two(block_n, "block_n", rules["most_block_n"]),
            col_stride=one_of(col_stride, "col_stride", rules["col_strides"]),
            two_ctas=flag(two_ctas, "two_ctas"),
            fp4_padded=flag(fp4_padded, "fp4_padded"),
        )
        self._verify()
        m, n = self.shape[-2] // self._ctas, self.shape[-1]
        one_block = not self.two_ctas and m == self.block_m and n <= self.block_n
        lanes = self.block_m if one_block else rules["lanes"]
        each = ceil_div(m * n * self._slot_bits, lanes * CELL_BITS)
        self._set(lanes=lanes, columns=each * self._buffers)

    def _verify(self) -> None:
        width, (m, n) = bits(self.dtype), self.shape[-2:]
        if width < 8:
            raise InvalidInput(
                f"{self.dtype} has {width} bits, and elements must have at least 8.",
                "Keep fp4 in bytes, as an M x K/2 tile of i8, with fp4_padded if the MMA needs it.",
            )
        if width * self.col_stride > CELL_BITS:
            raise InvalidInput(
                f"{self.dtype} has {width} bits and col_stride is {self.col_stride}, which makes "
                f"{width * self.col_stride}.",
                f"Their product must be at most {CELL_BITS}.",
            )
        if self.fp4_padded and self.col_stride != 1:
            raise InvalidInput(
                f"col_stride is {self.col_stride}.", "fp4_padded needs col_stride 1."
            )
        if m < (least := self.block_m * self._ctas):
            raise InvalidInput(
                f"The shape is {m}x{n}, and M must be at least {least}.",
                f"That is block_m {self.block_m} for each of {self._ctas} CTA(s).",
            )
        if self._splits_columns and min(n, self.block_n) < 2:
            raise InvalidInput(
                f"N is {n} and block_n is {self.block_n}.",
                f"Two CTAs with block_m {self.block_m} split each block's columns, so both must be "
                "at least 2.",
            )

    @property
    def _ctas(self) -> int:
        return 2 if self.two_ctas else 1

    @property
    def _buffers(self) -> int:
        return self.shape[0] if len(self.shape) == 3 else 1

    @property
    def _half_height(self) -> bool:
        return self.block_m < kernels()["tensor_memory"]["lanes"]

    @property
    def _splits_columns(self) -> bool:
        return self.two_ctas and self._half_height

    @property
    def _slot_bits(self) -> int:
        return bits(self.dtype) * self.col_stride * (2 if self.fp4_padded else 1)

    def locate(self, row: int, col: int, buffer: int = 0) -> TmemPlace:
        """The element's CTA, lane, column and bits. A padded element has twice its own width."""
        cta, lane, bit = self._address(
            integer(buffer, "buffer", 0, self._buffers - 1),
            integer(row, "row", 0, self.shape[-2] - 1),
            integer(col, "col", 0, self.shape[-1] - 1),
        )
        column, offset = divmod(bit, CELL_BITS)
        width = self._slot_bits // self.col_stride
        return TmemPlace(cta=cta, lane=lane, column=column, bit_offset=offset, bits=width)

    def _address(self, buffer: Any, row: Any, col: Any) -> tuple[Any, Any, Any]:
        """CTA, lane, and bit along the lane. It takes integers or NumPy arrays alike."""
        rows, width = self.shape[-2] // self._ctas, min(self.block_n, self.shape[-1])
        cta, row = divmod(row, rows)
        block = col // width * (rows // self.block_m) + row // self.block_m  # down M, then along N
        lane, col = row % self.block_m, col % width
        if self._splits_columns:  # the right half of a block goes to the upper lanes
            width //= 2
            lane, col = lane + self.block_m * (col // width), col % width
        elif self._half_height:  # two blocks share the columns, in halves of each warp's lanes
            lane = lane // _HALF_WARP * _WARP_LANES + lane % _HALF_WARP + block % 2 * _HALF_WARP
            block = block // 2
        start = buffer * (self.columns // self._buffers) * CELL_BITS
        return cta, lane, start + (block * width + col) * self._slot_bits

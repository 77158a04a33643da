"""A CPU model of tensor memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from .._database.kernels import kernels
from .._model.errors import InvalidInput
from .._model.record import Record
from .._model.text import either, quote
from ._arrays import from_bytes, numpy_type, to_bytes, with_width
from ._fragment import Fragment
from ._layout import TmemLayout
from ._values import (
    CELL_BITS,
    WARP_THREADS,
    allocation_for,
    as_array,
    integer,
    load_numpy,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

_Memory = TypeVar("_Memory", bound="MemoryModel")
_CELL_BYTES = CELL_BITS // 8
_MOST_WARPS = 32


class Allocation(Record):
    """A range of tensor-memory columns.

    Attributes:
        column: Its first column. This is also its address, since it starts at lane 0.
        columns: How many columns it has.
        exclusive: Whether it must be the only live allocation.
    """

    column: int
    columns: int
    exclusive: bool


class MemoryModel:
    """`TensorMemory` without the question of how many columns a GPU has."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._live: list[Allocation] = []
        self._previous: int | None = None
        self._bytes: Any = None  # by CTA, lane and byte; -1 where nothing was stored
        self._dtypes: dict[tuple[int, TmemLayout], Any] = {}

    def allocate(self, columns: int | TmemLayout, *, exclusive: bool = False) -> Allocation:
        """Allocate this many columns, or the smallest allocation that holds a given layout."""
        rules = kernels()["tensor_memory"]
        if isinstance(columns, TmemLayout):
            columns = allocation_for(columns.columns, exclusive) or columns.columns
        size = integer(columns, "columns")
        if size > self.capacity:
            raise InvalidInput(
                f"{size} columns were asked for, of {self.capacity}.", "Use a smaller tile."
            )
        if size % rules["exclusive_multiple"] if exclusive else size not in rules["allocations"]:
            raise InvalidInput(
                f"{size} columns cannot be allocated.",
                f"Ask for {either(rules['allocations'])}, or exclusively for a multiple of "
                f"{rules['exclusive_multiple']}.",
            )
        if any(exclusive or live.exclusive for live in self._live):
            raise InvalidInput(
                "An exclusive allocation must be the only live one.", "Free the other."
            )
        if self._previous and size > self._previous:
            raise InvalidInput(
                f"{size} columns follow {self._previous}, and a CTA's allocations may not grow.",
                "Allocate the largest first.",
            )
        allocation = Allocation(column=self._first_gap(size), columns=size, exclusive=exclusive)
        self._live.append(allocation)
        self._previous = size
        return allocation

    def _first_gap(self, size: int) -> int:
        start = 0
        for live in sorted(self._live, key=lambda each: each.column):
            if live.column - start < size:
                start = live.column + live.columns
        if start + size > self.capacity:
            raise InvalidInput(
                f"There is no room for {size} more columns; the hardware would wait for ever.",
                "Free an allocation first.",
            )
        return start

    def free(self, allocation: Allocation) -> None:
        """Give the columns back. What they held is forgotten."""
        self._require_live(allocation)
        self._live = [live for live in self._live if live is not allocation]
        if self._bytes is not None:
            start = allocation.column * _CELL_BYTES
            self._bytes[:, :, start : start + allocation.columns * _CELL_BYTES] = -1

    def store(
        self, allocation: Allocation, layout: TmemLayout, tile: object, column: int = 0
    ) -> None:
        """Write a tile, `column` columns into the allocation."""
        np, where = load_numpy(), self._index(allocation, layout, column)
        array = with_width(as_array(tile, layout.shape), layout.dtype)
        self._dtypes[allocation.column + column, layout] = array.dtype
        raw = to_bytes(array)
        if layout.fp4_padded:  # each half of a byte gets a byte of its own
            raw = np.stack([raw & 0xF, raw >> 4], axis=-1).reshape(*layout.shape, -1)
        self._bytes[where] = raw

    def load(self, allocation: Allocation, layout: TmemLayout, column: int = 0) -> NDArray[Any]:
        """Read a tile, in the dtype that it was stored with."""
        raw = self._stored(self._index(allocation, layout, column))
        if layout.fp4_padded:
            raw = raw[..., 0::2] & 0xF | raw[..., 1::2] << 4
        dtype = self._dtypes.get((allocation.column + column, layout), numpy_type(layout.dtype))
        return from_bytes(raw, dtype)

    def store_fragment(
        self,
        allocation: Allocation,
        fragment: Fragment,
        held: object,
        *,
        warp: int,
        lane: int | None = None,
        column: int = 0,
        cta: int = 0,
    ) -> None:
        """One warp's tcgen05.st of an array of (threads, values), as `Fragment.scatter` gives.

        A warp reaches only its own quarter of the lanes. `lane` is by default the first of those.
        """
        where = self._fragment_index(allocation, fragment, warp, lane, column, cta)
        array = with_width(as_array(held, (fragment.threads, fragment.values)), fragment.dtype)
        self._bytes[where] = to_bytes(array)

    def load_fragment(
        self,
        allocation: Allocation,
        fragment: Fragment,
        *,
        warp: int,
        lane: int | None = None,
        column: int = 0,
        cta: int = 0,
    ) -> NDArray[Any]:
        """One warp's tcgen05.ld: an array of (threads, values). bf16 and fp8 come as raw bits."""
        where = self._fragment_index(allocation, fragment, warp, lane, column, cta)
        return from_bytes(self._stored(where), numpy_type(fragment.dtype))

    def _stored(self, where: tuple[Any, ...]) -> Any:
        raw = self._bytes[where]
        if (raw < 0).any():
            raise InvalidInput("Part of the tile was never stored.", "Store it before loading it.")
        return raw

    def _index(self, allocation: Allocation, layout: TmemLayout, column: int) -> tuple[Any, ...]:
        if not isinstance(layout, TmemLayout):
            raise InvalidInput(f"{quote(layout)} is not a layout.", "Give a TmemLayout.")
        np, start = load_numpy(), self._first_byte(allocation, column, layout.columns)
        grid = np.indices(layout.shape)[..., None]
        cta, lane, bit = layout._address(grid[0] if len(grid) == 3 else 0, grid[-2], grid[-1])
        return cta, lane, start + bit // 8 + np.arange(layout.locate(0, 0).bits // 8)

    def _fragment_index(
        self,
        allocation: Allocation,
        fragment: Fragment,
        warp: int,
        lane: int | None,
        column: int,
        cta: int,
    ) -> tuple[Any, ...]:
        if not isinstance(fragment, Fragment) or fragment.col_stride is None:
            raise InvalidInput(
                f"{quote(fragment)} is not the fragment of a tcgen05.ld or tcgen05.st.",
                'Give one such as Fragment("tcgen05.ld.32x32b.x8").',
            )
        size = fragment.slot_bits // 8
        pitch, (lanes, width) = size * fragment.col_stride, fragment.shape
        start = self._first_byte(allocation, column, width * pitch // _CELL_BYTES)
        rows, cols = (each[..., None] for each in fragment._positions())
        return (
            integer(cta, "cta", 0, 1),
            _first_lane(warp, lane, lanes) + rows,
            start + cols * pitch + load_numpy().arange(size),
        )

    def _first_byte(self, allocation: Allocation, column: int, columns: int) -> int:
        self._require_live(allocation)
        if (end := integer(column, "column", 0) + columns) > allocation.columns:
            raise InvalidInput(
                f"The tile ends at column {end}, and the allocation has {allocation.columns}.",
                "Allocate more, or start earlier.",
            )
        if self._bytes is None:
            np, lanes = load_numpy(), kernels()["tensor_memory"]["lanes"]
            self._bytes = np.full((2, lanes, self.capacity * _CELL_BYTES), -1, np.int16)
        return (allocation.column + end - columns) * _CELL_BYTES

    def _require_live(self, allocation: object) -> None:
        if not any(allocation is live for live in self._live):
            raise InvalidInput(
                f"{quote(allocation)} is not a live allocation of this memory.",
                "Use what allocate() returned, and only until it is freed.",
            )

    def __enter__(self: _Memory) -> _Memory:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if self._live and error is None:
            raise InvalidInput(
                f"{len(self._live)} allocation(s) are live at exit.", "Free each one."
            )


def _first_lane(warp: int, lane: int | None, lanes: int) -> int:
    own = integer(warp, "warp", 0, _MOST_WARPS - 1) * WARP_THREADS
    own %= kernels()["tensor_memory"]["lanes"]
    first = own if lane is None else integer(lane, "lane", 0)
    if first not in (starts := range(own, own + WARP_THREADS, lanes)):
        raise InvalidInput(
            f"Warp {warp} reaches only lanes {own} to {own + WARP_THREADS - 1}; this copy takes "
            f"{lanes} from lane {first}.",
            f"Start at lane {either(starts)}, or use the warp that owns the lanes.",
        )
    return first

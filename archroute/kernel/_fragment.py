"""Which thread and register hold each element of a tile."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .._database.layouts import layouts
from .._model.record import Record
from ._opcodes import REGISTER_BITS, Operand, read_operand
from ._select import MmaPlan
from ._values import as_array, bits, integer, load_numpy

if TYPE_CHECKING:
    from numpy.typing import NDArray

Steps = tuple[tuple[int, int], ...]


class RegisterPlace(Record):
    """Where one element lies in registers.

    Attributes:
        thread: Its thread, within the warp or, for wgmma, the warpgroup.
        value: Its number among that thread's elements.
        register: Its register, in the order of the instruction's operands.
        bit_offset: Its first bit within that register.
        bits: How many bits it takes.
    """

    thread: int
    value: int
    register: int
    bit_offset: int
    bits: int


class Fragment(Record):
    """How an operand of mma.sync or wgmma, or the data of tcgen05.ld or .st, lies in registers.

    Give an opcode or an `MmaPlan`. A plan for tcgen05.mma gives the tcgen05.ld with which one warp
    reads a part of the accumulator. A form that is not modelled raises `InvalidInput`.

    To find an element's (row, column), add up one of `thread_steps` for each set bit of its
    thread's number, and one of `value_steps` for each set bit of its number within the thread. In
    f16's m8n8k4, which does four products at once, the two bits that pick the product have a step
    of (0, 0).

    Attributes:
        instruction: The opcode.
        operand: "a", "b", or "d" for the accumulator, which may also be given as "c".
        dtype: The element type. You give it only for tcgen05.ld or .st, where the default is f32.
        shape: (M, K) for A, (N, K) for B, (M, N) for D; (lanes, elements per lane) for .ld or .st.
        threads: How many threads hold the operand.
        values: How many elements each thread holds.
        registers: How many registers each thread needs. They have 32 bits, or 64 for f64.
        slot_bits: The bits from one element of a register to the next.
        first_bit: The bit of its slot at which an element starts.
        thread_steps: The (rows, columns) that each bit of a thread's number adds, lowest bit first.
        value_steps: The same for each bit of an element's number within its thread.
        col_stride: For .ld or .st, the `col_stride` of the `TmemLayout` it copies; otherwise null.
    """

    instruction: str
    operand: str
    dtype: str
    shape: tuple[int, int]
    threads: int
    values: int
    registers: int
    slot_bits: int
    first_bit: int
    thread_steps: tuple[tuple[int, int], ...]
    value_steps: tuple[tuple[int, int], ...]
    col_stride: int | None

    def __init__(
        self, instruction: MmaPlan | str, operand: str = "d", *, dtype: object = None
    ) -> None:
        read = read_operand(instruction, operand, dtype)
        pattern = layouts()["fragments"]["patterns"][read.pattern]
        thread_steps = tuple((rows, runs * read.run) for rows, runs in pattern["threads"])
        holders = 1 << sum(step != (0, 0) for step in thread_steps)
        values = read.shape[0] * read.shape[1] // holders
        self._set(
            instruction=read.instruction,
            operand=read.name,
            dtype=read.dtype,
            shape=read.shape,
            threads=1 << len(thread_steps),
            values=values,
            registers=values * read.slot_bits // max(read.slot_bits, REGISTER_BITS),
            slot_bits=read.slot_bits,
            first_bit=read.first_bit,
            thread_steps=thread_steps,
            value_steps=tuple(_value_steps(read, thread_steps, pattern["runs"])),
            col_stride=read.col_stride,
        )

    def locate(self, row: int, col: int) -> RegisterPlace:
        """The thread, register and bits that hold an element."""
        row = integer(row, "row", 0, self.shape[0] - 1)
        col = integer(col, "col", 0, self.shape[1] - 1)
        thread, value = _number(self.thread_steps, row, col), _number(self.value_steps, row, col)
        register, slot = divmod(value, self.values // self.registers)
        return RegisterPlace(
            thread=thread,
            value=value,
            register=register,
            bit_offset=slot * self.slot_bits + self.first_bit,
            bits=bits(self.dtype),
        )

    def element(self, thread: int, value: int) -> tuple[int, int]:
        """The (row, column) of a thread's element with this number."""
        return self._position(
            integer(thread, "thread", 0, self.threads - 1),
            integer(value, "value", 0, self.values - 1),
        )

    def scatter(self, tile: object) -> NDArray[Any]:
        """A tile's elements as the threads hold them: an array of (threads, values)."""
        held: NDArray[Any] = as_array(tile, self.shape)[self._positions()]
        return held

    def gather(self, held: object) -> NDArray[Any]:
        """The tile that an array of (threads, values) makes up."""
        array = as_array(held, (self.threads, self.values))
        rows, cols = load_numpy().indices(self.shape)
        threads = _number(self.thread_steps, rows, cols)
        tile: NDArray[Any] = array[threads, _number(self.value_steps, rows, cols)]
        return tile

    def _positions(self) -> tuple[Any, Any]:
        return self._position(*load_numpy().indices((self.threads, self.values)))

    def _position(self, thread: Any, value: Any) -> tuple[Any, Any]:
        """It takes integers or NumPy arrays alike."""
        number, row, col = value * self.threads + thread, 0, 0
        for bit, (rows, cols) in enumerate(self.thread_steps + self.value_steps):
            row, col = row + (number >> bit & 1) * rows, col + (number >> bit & 1) * cols
        return row, col


def _number(steps: Steps, row: Any, col: Any) -> Any:
    """Each step is one bit of the row or of the column, so it is taken where that bit is set."""
    taken = ((row & rows | col & cols) != 0 for rows, cols in steps)
    return sum((each * (1 << bit) for bit, each in enumerate(taken)), row * 0)


def _value_steps(
    read: Operand, thread_steps: Steps, run_steps: list[list[int]]
) -> Iterator[tuple[int, int]]:
    """Along a run, then between the pattern's runs, then from one repeat to the next."""
    height, width = read.shape
    by_threads = {cols for _, cols in thread_steps}
    powers = [1 << power for power in range((width - 1).bit_length())]
    yield from ((0, cols) for cols in powers if cols < read.run)
    yield from ((rows, runs * read.run) for rows, runs in run_steps if rows < height)
    yield from ((0, cols) for cols in powers if cols >= read.run and cols not in by_threads)

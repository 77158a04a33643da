"""Where each element of an operand's tile lies in shared memory."""

from __future__ import annotations

from collections.abc import Sequence

from .._database.layouts import layouts
from .._model.errors import InvalidInput
from .._model.record import Record
from .._model.text import choice, quote
from . import _values as values
from ._matmul import LARGEST_TILE_SIDE
from ._matrix_descriptor import describe


class SmemBox(Record):
    """One of the TMA copies that fill a tile.

    Attributes:
        row: Its first row, along M or N.
        col: Its first column, along K.
        offset: The byte of the tile at which it is written.
    """

    row: int
    col: int
    offset: int


class SmemLayout(Record):
    """A tile of A or B in shared memory, as TMA writes it and as wgmma and tcgen05.mma read it.

    The tile is made of atoms, the blocks in which the swizzle repeats. By default they are stored
    down the rows first, as with CuTe's `tile_to_shape`. An element whose unswizzled offset is
    `plain` lies at `plain ^ (plain >> xor_shift & xor_mask)`. An illegal layout raises
    `InvalidInput`.

    Attributes:
        shape: (rows along M or N, columns along K), whatever `major` is.
        dtype: The element type. 4-bit types are packed two to a byte.
        swizzle: The swizzle's span in bytes: 32, 64 or 128, or 0 for none.
        major: The side that is contiguous in memory: "k" or "mn".
        k_first: Whether atoms are stored along K first. An MN-major tile then needs fewer copies.
        nbytes: The tile's size.
        alignment: What the tile's address must be a multiple of, for TMA and the MMA alike.
        atom: The (rows, columns) of one atom, within which the major side is contiguous.
        atom_strides: The bytes from one atom to the next, down the rows and along K.
        xor_mask: The bits of an offset that the swizzle changes.
        xor_shift: How far an offset is shifted right before it is masked and XORed with itself.
        box: The largest two-dimensional TMA box that writes this layout, innermost side first.
    """

    shape: tuple[int, int]
    dtype: str
    swizzle: int
    major: str
    k_first: bool
    nbytes: int
    alignment: int
    atom: tuple[int, int]
    atom_strides: tuple[int, int]
    xor_mask: int
    xor_shift: int
    box: tuple[int, int]

    def __init__(
        self,
        shape: Sequence[int],
        dtype: object,
        *,
        swizzle: int = 128,
        major: str = "k",
        k_first: bool = False,
    ) -> None:
        rules = layouts()["shared_memory"]
        if not isinstance(shape, tuple | list) or len(shape) != 2:
            raise InvalidInput(f"The shape is {quote(shape)}.", "Give (M, K) or (N, K).")
        rows = values.integer(shape[0], "The number of rows", 1, LARGEST_TILE_SIDE)
        cols = values.integer(shape[1], "K", 1, LARGEST_TILE_SIDE)
        self._set(
            shape=(rows, cols),
            dtype=values.element_type(dtype),
            swizzle=values.one_of(swizzle, "swizzle", rules["swizzles"]),
            major=choice(major, "major", ("k", "mn")),
            k_first=values.flag(k_first, "k_first"),
        )
        line_bytes, lines = self.swizzle or rules["chunk_bytes"], rules["atom_rows"]
        line, atom_bytes = line_bytes * 8 // self._bits, line_bytes * lines
        self._set(atom=(lines, line) if self.major == "k" else (line, lines))
        self._verify()
        down, across = rows // self.atom[0], cols // self.atom[1]
        steps = (across, 1) if self.k_first else (1, down)
        self._set(
            nbytes=down * across * atom_bytes,
            alignment=max(atom_bytes, rules["copy_alignment"]),
            atom_strides=tuple(step * atom_bytes for step in steps),
            xor_mask=line_bytes - rules["chunk_bytes"],
            xor_shift=rules["xor_shift"],
        )
        self._set(box=(line, self._box_lines(lines, atom_bytes)))

    @property
    def _bits(self) -> int:
        return values.bits(self.dtype)

    def _verify(self) -> None:
        if self._bits & (self._bits - 1):
            raise InvalidInput(
                f"{self.dtype} has {self._bits} bits, and an MMA reads 16 of them from 16 bytes.",
                "Lay the tile out as u8. Each 16 elements are packed at the start of their bytes.",
            )
        if any(side % unit for side, unit in zip(self.shape, self.atom, strict=True)):
            raise InvalidInput(
                "The shape is {}x{}, which is not made of whole {}x{} atoms.".format(
                    *self.shape, *self.atom
                ),
                "Use a multiple of the atom. A smaller swizzle has a smaller atom.",
            )

    def _box_lines(self, lines: int, atom_bytes: int) -> int:
        """A box's lines are written one after another, so it spans only atoms that lie so."""
        outer = 0 if self.major == "k" else 1
        if self.atom_strides[outer] != atom_bytes:
            return lines
        sizes = range(lines, layouts()["tensor_maps"]["most_box"] + 1, lines)
        return max(size for size in sizes if self.shape[outer] % size == 0)

    def boxes(self) -> tuple[SmemBox, ...]:
        """The copies of `box` that fill the tile, in the order of their offsets."""
        height, width = self.box[::-1] if self.major == "k" else self.box
        found = (
            SmemBox(row=row, col=col, offset=self._plain(row, col))
            for row in range(0, self.shape[0], height)
            for col in range(0, self.shape[1], width)
        )
        return tuple(sorted(found, key=lambda box: box.offset))

    def offset(self, row: int, col: int) -> int:
        """The byte at which an element starts. An even-numbered 4-bit one is its low half."""
        plain = self._plain(
            values.integer(row, "row", 0, self.shape[0] - 1),
            values.integer(col, "col", 0, self.shape[1] - 1),
        )
        return plain ^ (plain >> self.xor_shift & self.xor_mask)

    def _plain(self, row: int, col: int) -> int:
        (down, row), (across, col) = divmod(row, self.atom[0]), divmod(col, self.atom[1])
        within = row * self.atom[1] + col if self.major == "k" else col * self.atom[0] + row
        return (
            down * self.atom_strides[0] + across * self.atom_strides[1] + within * self._bits // 8
        )

    def descriptor(self, target: object, address: int = 0, *, row: int = 0, col: int = 0) -> int:
        """The 64-bit matrix descriptor for an MMA that reads from (row, col) on.

        Where the address is known only on the device, add `address >> 4` to the descriptor there.

        Args:
            target: A target with wgmma or tcgen05.mma, such as "sm_90a", or a `Route` or `MmaPlan`.
                The MMA is assumed to read 32 bytes of K, unless you give a plan.
            address: Where the whole tile starts in shared memory.
            row: The first row that the MMA reads. It must start an atom.
            col: The first column that the MMA reads. It must be a multiple of the MMA's K.

        Raises:
            InvalidInput: The target has neither MMA, the MMA cannot read this layout, or the
                address is misaligned or too large.
        """
        return describe(self, target, address, row, col)

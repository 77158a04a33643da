"""The 64-bit descriptor through which wgmma and tcgen05.mma read shared memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._database import lookup
from .._database.database import current_database
from .._database.layouts import MatrixDescriptor, layouts
from .._model.errors import InvalidInput
from .._model.text import either
from .._routing import features
from ._select import MmaPlan
from ._tcgen05 import offers
from ._values import bits, integer, multiple

if TYPE_CHECKING:
    from ._smem import SmemLayout


def describe(tile: SmemLayout, target: object, address: object, row: object, col: object) -> int:
    form, rules = _format(target), layouts()["shared_memory"]
    if bits(tile.dtype) not in form["widths"][tile.major]:
        by_k = bits(tile.dtype) in form["widths"]["k"]
        raise InvalidInput(
            f"{form['name']} cannot read {tile.major.upper()}-major {tile.dtype} from this layout.",
            'Transpose the operand, and use major="k".' if by_k else "Ask select_mma what can.",
        )
    depth = _depth(tile, target)
    start = _start(tile, row, col, depth) + _address(tile, address, form)
    leading, stride = _byte_offsets(tile)
    value = sum(1 << bit for bit in form["set_bits"])
    value |= form["swizzles"][str(tile.swizzle)] << form["fields"]["swizzle"][0]
    for field, offset in {"start": start, "leading": leading, "stride": stride}.items():
        if offset >= (reach := _reach(form, field)):
            raise InvalidInput(
                f"The {field} byte offset is {offset}, and must be below {reach}.",
                "Use a smaller tile.",
            )
        value |= offset // rules["chunk_bytes"] << form["fields"][field][0]
    return value


def _format(given: object) -> MatrixDescriptor:
    db = current_database()
    target = lookup.target(db, getattr(given, "target", given))
    offered = features.at_best(db, target)
    for form in layouts()["matrix_descriptors"]:
        if form["feature"] in offered and offers(db, target, form["needs"]):
            return form
    raise InvalidInput(
        f"{target} has neither wgmma nor tcgen05.mma, so nothing on it reads a matrix descriptor.",
        "Give the target of the GPU's route, with its suffix. For mma.sync, load registers from "
        "the layout's offsets.",
    )


def _depth(tile: SmemLayout, plan: object) -> int:
    """The columns that one MMA reads."""
    width = bits(tile.dtype)
    if not isinstance(plan, MmaPlan) or plan.pipeline not in ("wgmma", "tmem"):
        return layouts()["shared_memory"]["step_bytes"] * 8 // width
    if plan.operand_bits and width not in plan.operand_bits:
        widths = sorted(set(plan.operand_bits))
        raise InvalidInput(
            f"The layout's {tile.dtype} takes {width} bits, and {plan.instruction} reads elements "
            f"of {either(widths)}.",
            "Lay the tile out in the type that the MMA reads. A padded fp4 or fp6 tile is u8.",
        )
    return plan.shape[2]


def _reach(form: MatrixDescriptor, field: str) -> int:
    return layouts()["shared_memory"]["chunk_bytes"] << form["fields"][field][1]


def _start(tile: SmemLayout, row: object, col: object, depth: int) -> int:
    """The offset, before the swizzle, of an MMA that reads `depth` columns."""
    if tile.shape[1] % depth:
        raise InvalidInput(
            f"The tile's K is {tile.shape[1]}, and the MMA reads {depth} at a time.",
            f"Make it a multiple of {depth}.",
        )
    first, width = multiple(col, "col", depth, tile.shape[1]), tile.atom[1]
    if tile.swizzle and tile.major == "k" and first % width + depth > width:
        raise InvalidInput(
            f"The MMA reads columns {first} to {first + depth - 1}, across atoms of {width}, and "
            "such a descriptor is not modelled.",
            "Use a swizzle whose span is a multiple of the bytes of the MMA's K, or none.",
        )
    return tile._plain(multiple(row, "row", tile.atom[0], tile.shape[0]), first)


def _address(tile: SmemLayout, given: object, form: MatrixDescriptor) -> int:
    address = integer(given, "The address", 0, 1 << 64)
    unit = tile.alignment if tile.swizzle else layouts()["shared_memory"]["chunk_bytes"]
    if address % unit:
        raise InvalidInput(
            f"The address is {address:#x}, and with swizzle {tile.swizzle} a tile starts at a "
            f"multiple of {unit}.",
            "Align the tile. For a part of it, give the tile's address with row and col.",
        )
    if (end := address + tile.nbytes) > (reach := _reach(form, "start")):
        raise InvalidInput(
            f"The tile ends at {end:#x}, and a descriptor of {form['name']} reaches {reach:#x} on "
            "this target.",
            "Give an address within the CTA's own shared memory, not a generic pointer, and a tile "
            "that fits there.",
        )
    return address


def _byte_offsets(tile: SmemLayout) -> tuple[int, int]:
    """The leading and the stride byte offset. As in CuTe, a step that is never taken is 0."""
    down = tile.atom_strides[0] if tile.shape[0] > tile.atom[0] else 0
    across = tile.atom_strides[1]
    if not tile.swizzle:
        return across, down
    if tile.major == "mn":
        return down, across
    return layouts()["shared_memory"]["chunk_bytes"], down

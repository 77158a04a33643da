"""The 64-bit descriptor through which wgmma and tcgen05.mma read shared memory."""

from __future__ import annotations

from .._database import lookup
from .._database.database import current_database
from .._database.layouts import MatrixDescriptor, layouts
from .._model.errors import InvalidInput
from .._routing import features
from ._tcgen05 import offers


def descriptor_format(given: object) -> MatrixDescriptor:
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


def encode(
    form: MatrixDescriptor, *, address: int, nbytes: int, swizzle: int, offsets: dict[str, int]
) -> int:
    """`offsets` are in bytes, by field. The start is counted from the tile's address."""
    chunk, fields = layouts()["shared_memory"]["chunk_bytes"], form["fields"]
    reach = chunk << fields["start"][1]
    if address + nbytes > reach:
        raise InvalidInput(
            f"The tile ends at {address + nbytes:#x}, and a descriptor of {form['name']} reaches "
            f"{reach:#x} on this target.",
            "Give an address within the CTA's own shared memory, not a generic pointer, and a tile "
            "that fits there.",
        )
    value = sum(1 << bit for bit in form["set_bits"])
    value |= form["swizzles"][str(swizzle)] << fields["swizzle"][0]
    for field, offset in (offsets | {"start": address + offsets["start"]}).items():
        low, width = fields[field]
        if offset >= chunk << width:
            raise InvalidInput(
                f"The {field} byte offset is {offset}, and must be below {chunk << width}.",
                "Use a smaller tile.",
            )
        value |= offset // chunk << low
    return value

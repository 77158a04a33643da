"""A matmul as the caller describes it."""

from __future__ import annotations

import re
from typing import NamedTuple

from .._database.kernels import kernels
from .._model.errors import InvalidInput
from .._model.text import either, is_number, quote, word
from . import _values as values

LARGEST_TILE_SIDE = 4096
MOST_STAGES = 1024
Tile = tuple[int, int, int]


class Scaling(NamedTuple):
    type: str
    block: int


class Matmul(NamedTuple):
    a: str
    b: str
    accumulator: str
    scaling: Scaling | None
    tile: Tile
    stages: int
    cta_group: int
    a_in_tmem: bool
    given_f32: bool  # which is taken as tf32
    epilogue_bytes: int = 0
    accumulator_stages: int = 1

    def has_the_types_of(self, other: Matmul) -> bool:
        mine = (self.a, self.b, self.accumulator, self.scaling)
        return mine == (other.a, other.b, other.accumulator, other.scaling)


def widens(dtype: str) -> bool:
    return kernels()["types"][dtype]["widens"]


def read_matmul(
    *,
    a: object,
    b: object,
    tile: object,
    accumulator: object,
    scale: object,
    scale_block: object,
    stages: object,
    cta_group: object,
    a_in_tmem: object,
    epilogue_bytes: object = 0,
    accumulator_stages: object = 1,
) -> Matmul:
    formats = kernels()["formats"]
    names = [values.type_or_format(a), values.type_or_format(b)]
    types = [formats[name]["element"] if name in formats else name for name in names]
    first, second = ("tf32" if name == "f32" else name for name in types)
    implied = {Scaling(formats[n]["scale"], formats[n]["block"]) for n in names if n in formats}
    scaling = _scaling(implied, scale, scale_block)
    if scaling and not (widens(first) or widens(second)):
        raise InvalidInput(
            f"Block scales go with fp8, fp6 or fp4, not with {first} and {second}.",
            "Leave out scale and scale_block.",
        )
    return Matmul(
        a=first,
        b=second,
        accumulator=_accumulator(first, second, accumulator, scaling),
        scaling=scaling,
        tile=_tile(tile),
        stages=values.integer(stages, "stages", 1, MOST_STAGES),
        cta_group=values.one_of(cta_group, "cta_group", (1, 2)),
        a_in_tmem=values.flag(a_in_tmem, "a_in_tmem"),
        given_f32="f32" in types,
        epilogue_bytes=values.integer(epilogue_bytes, "epilogue_bytes", 0),
        accumulator_stages=values.integer(accumulator_stages, "accumulator_stages", 1, MOST_STAGES),
    )


def _scaling(implied: set[Scaling], scale: object, block: object) -> Scaling | None:
    usual = kernels()["scale_types"]
    kinds, blocks = {each.type for each in implied}, {each.block for each in implied}
    if scale is not None:
        kinds.add(values.scale_type(scale))
    if block is not None:
        blocks.add(values.scale_block(block))
    if len(kinds) > 1 or len(blocks) > 1:
        raise InvalidInput(
            f"The scales disagree: types {sorted(kinds)}, blocks {sorted(blocks)}.",
            "A and B share one scale type and block. To choose them, name types such as e2m1.",
        )
    if not kinds and not blocks:
        return None
    kind = kinds.pop() if kinds else next(name for name in usual if usual[name] in blocks)
    return Scaling(kind, blocks.pop() if blocks else usual[kind])


def _accumulator(a: str, b: str, given: object, scaling: Scaling | None) -> str:
    of_a, of_b = (kernels()["types"][name]["accumulators"] for name in (a, b))
    common = [name for name in of_a if name in of_b]
    if scaling:  # block-scaled MMA has only the default
        del common[1:]
    if not common or (values.bits(a) != values.bits(b) and not (widens(a) or widens(b))):
        raise InvalidInput(
            f"No MMA multiplies {a} by {b}.",
            "Convert them to one operand type, such as f16, bf16, tf32, f64, s8 or e4m3.",
        )
    name = common[0] if given is None else values.element_type(given)
    if name not in common:
        raise InvalidInput(
            f"These operands do not accumulate into {name}.", f"Use {either(common)}."
        )
    return name


def _tile(value: object) -> Tile:
    sides = value
    if isinstance(value, str):
        parts = re.findall(r"[^x\u00d7*,() ]+", word(value, "tile", "128x128x64"))
        sides = [int(part) if is_number(part) else part for part in parts]
    if not isinstance(sides, tuple | list) or len(sides) != 3:
        raise InvalidInput(f"The tile is {quote(value)}.", "Give M, N and K, as in 128x128x64.")
    m, n, k = (
        values.integer(side, f"the tile's {name}", 1, LARGEST_TILE_SIDE)
        for name, side in zip("MNK", sides, strict=True)
    )
    return m, n, k

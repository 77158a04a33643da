"""A matmul as the caller describes it."""

from __future__ import annotations

import re
from typing import NamedTuple

from archroute._errors import InvalidInput
from archroute._model.text import either, is_number, quote, word
from archroute.kernel import _values as values
from archroute.kernel._values import table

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


def widens(dtype: str) -> bool:
    return bool(table("types")[dtype]["widens"])


def read_matmul(
    a: object,
    b: object,
    tile: object,
    accumulator: object,
    scale: object,
    scale_block: object,
    stages: object,
    cta_group: object,
    a_in_tmem: object,
) -> tuple[Matmul, list[str]]:
    """The matmul, and notes on how it was read."""
    names = [values.type_or_format(a), values.type_or_format(b)]
    formats = [table("formats")[name] for name in names if name in table("formats")]
    types = [table("formats").get(name, {"element": name})["element"] for name in names]
    notes = ["f32 operands are taken as tf32, which keeps 10 bits of mantissa."] * ("f32" in types)
    first, second = ("tf32" if name == "f32" else name for name in types)
    stated = {Scaling(entry["scale"], entry["block"]) for entry in formats}
    scaling = _scaling(stated, scale, scale_block)
    if scaling and not (widens(first) or widens(second)):
        raise InvalidInput(
            f"Block scales go with fp8, fp6 or fp4, not with {first} and {second}.",
            "Leave out scale and scale_block.",
        )
    matmul = Matmul(
        first,
        second,
        _accumulator(first, second, accumulator, scaling),
        scaling,
        _tile(tile),
        values.integer(stages, "stages", 1, MOST_STAGES),
        values.one_of(cta_group, "cta_group", (1, 2)),
        values.flag(a_in_tmem, "a_in_tmem"),
    )
    return matmul, notes


def _scaling(stated: set[Scaling], scale: object, block: object) -> Scaling | None:
    usual = table("scale_types")
    kinds = {each.type for each in stated} | (
        {values.scale_type(scale)} if scale is not None else set()
    )
    blocks = {each.block for each in stated} | (
        {values.scale_block(block)} if block is not None else set()
    )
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
    of_a, of_b = (table("types")[name]["accumulators"] for name in (a, b))
    common: list[str] = [name for name in of_a if name in of_b][: 1 if scaling else None]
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

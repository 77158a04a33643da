"""`kernels.yaml`, which overlays do not change.

The types are those of the JSON, where every key is text. A test holds them to `table_schemas`.
"""

from functools import cache
from typing import Literal, TypedDict, cast

from . import snapshot
from .tables import Evidenced


class ElementType(TypedDict):
    bits: int
    aliases: list[str]
    accumulators: list[str]
    widens: bool


class ScaledFormat(TypedDict):
    element: str
    scale: str
    block: int


class TensorMemory(Evidenced):
    lanes: int
    allocations: list[int]
    exclusive_multiple: int
    block_m: list[int]
    most_block_n: int
    col_strides: list[int]


class ScaleTile(Evidenced):
    rows: int
    groups: int
    pads: bool


Runs = list[list[int]]  # each is first, last and step


class Shapes(TypedDict):
    m: list[int]
    n: Runs
    sparse_m: list[int]
    sparse_n: Runs


class Depth(TypedDict):
    k: int
    bits: list[int]
    needs: list[str]
    operands: list[str] | None
    m: dict[str, list[int]]
    n: dict[str, Runs]
    pads_to_bytes: bool
    takes_a_in_tmem: bool
    may_be_sparse: bool
    sparse_needs: list[str]
    scale_ids: dict[str, list[int]]


class Scale(TypedDict):
    type: str
    block: int
    needs: list[str]


class Kind(Evidenced):
    feature: str
    layout: str
    operands: dict[str, int]
    accumulators: dict[str, list[str] | None]
    depths: list[Depth]
    shapes: dict[str, Shapes]
    scales: list[Scale]
    sparse_feature: str
    forbids: list[str]


class Tcgen05(Evidenced):
    layouts: dict[str, dict[str, list[int]]]  # each field's lowest bit and width
    codes: dict[str, dict[str, int]]
    weight_stationary: Shapes
    transposed_byte_n: dict[str, int]
    rubin_fields_need: list[str]
    transposed_bits: list[int]
    kinds: dict[str, Kind]


class RegisterForm(TypedDict):
    pipeline: Literal["wgmma", "mma_v2", "mma_v1"]
    feature: str
    operands: list[str]
    accumulators: list[str]
    m: int
    n: Runs
    k: int
    scale: Scale | None
    modifiers: str
    pads_to_bytes: bool


class RegisterForms(Evidenced):
    forms: list[RegisterForm]


class Holder(TypedDict):
    warps: int
    working: int


class Registers(Evidenced):
    pipelines: dict[str, Holder]


class StageAlignment(Evidenced):
    pipeline: str
    needs: list[str]
    bytes: int


class Narrower(TypedDict):
    kinds: list[str]
    when: dict[str, int]
    where: str
    n: Runs


class Cutlass(Evidenced):
    release: str
    padded_tile_k: int
    narrower: list[Narrower]


class Widening(TypedDict):
    plain: list[str]
    scaled: list[str]


class Kernels(TypedDict):
    types: dict[str, ElementType]
    formats: dict[str, ScaledFormat]
    scale_types: dict[str, int]
    widening: Widening
    fma: dict[str, str]
    tensor_memory: TensorMemory
    scale_tiles: dict[str, ScaleTile]
    tcgen05: Tcgen05
    register_mma: RegisterForms
    registers: Registers
    stage_alignment: StageAlignment
    cutlass: Cutlass


@cache
def kernels() -> Kernels:
    return cast(Kernels, snapshot.load("kernels"))

"""`layouts.yaml`, which overlays do not change.

The types are those of the JSON, where every key is text. A test holds them to `layouts_schema`.
"""

from functools import cache
from typing import TypedDict, cast

from . import snapshot


class SharedMemory(TypedDict):
    evidence: str
    swizzles: list[int]
    chunk_bytes: int
    atom_rows: int
    xor_shift: int
    step_bytes: int
    copy_alignment: int


class MatrixDescriptor(TypedDict):
    name: str
    evidence: str
    feature: str
    needs: list[str]
    fields: dict[str, list[int]]
    set_bits: list[int]
    swizzles: dict[str, int]
    widths: dict[str, list[int]]


class MapSwizzle(TypedDict):
    code: int
    span: int
    only_read: bool


class MapType(TypedDict):
    code: int
    bits: int
    smem_bits: int | None
    aliases: list[str]
    carries: list[str]
    has_nan: bool
    size_multiple: int
    box: int | None
    alignment: int
    swizzles: list[str] | None
    interleaves: bool
    only_read: bool


class TensorMaps(TypedDict):
    evidence: str
    most_rank: int
    least_interleaved_rank: int
    most_size: int
    most_documented_size: int
    stride_limit: int
    most_box: int
    most_element_stride: int
    most_box_bytes: int
    alignment: int
    interleaves: dict[str, int]
    documented_swizzles: dict[str, str]
    swizzles: dict[str, MapSwizzle]
    types: dict[str, MapType]


class Pattern(TypedDict):
    threads: list[list[int]]
    runs: list[list[int]]


class Spread(TypedDict):
    pattern: str
    run: int | None


class Copy(Spread):
    lanes: int
    columns: int


class Fragments(TypedDict):
    evidence: str
    patterns: dict[str, Pattern]
    mma: dict[str, dict[str, Spread]]
    byte_kinds: list[str]
    first_bit_in_byte: dict[str, int]
    most_copy_registers: int
    copies: dict[str, Copy]


class Layouts(TypedDict):
    shared_memory: SharedMemory
    matrix_descriptors: list[MatrixDescriptor]
    tensor_maps: TensorMaps
    fragments: Fragments


@cache
def layouts() -> Layouts:
    return cast(Layouts, snapshot.load("layouts"))

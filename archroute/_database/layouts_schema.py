"""The schema of `layouts.yaml`."""

from __future__ import annotations

from .schema import Count, Name, Strict, TargetName, Text


class SharedMemory(Strict):
    evidence: Text
    swizzles: list[Count]
    chunk_bytes: Count
    atom_rows: Count
    xor_shift: Count
    step_bytes: Count
    copy_alignment: Count


class MatrixDescriptor(Strict):
    name: Text
    evidence: Text
    feature: Name
    needs: list[TargetName] = []
    fields: dict[Name, tuple[Count, Count]]
    set_bits: list[Count] = []
    swizzles: dict[Count, Count]
    widths: dict[Name, list[Count]]


class MapSwizzle(Strict):
    code: Count
    span: Count
    only_read: bool = False


class MapType(Strict):
    code: Count
    bits: Count
    smem_bits: Count | None = None
    aliases: list[Text] = []
    carries: list[Name] = []
    has_nan: bool = False
    size_multiple: Count = 1
    box: Count | None = None
    alignment: Count = 1
    swizzles: list[Text] | None = None
    interleaves: bool = True
    only_read: bool = False


class TensorMaps(Strict):
    evidence: Text
    most_rank: Count
    least_interleaved_rank: Count
    most_size: Count
    most_documented_size: Count
    stride_limit: int
    most_box: Count
    most_element_stride: Count
    most_box_bytes: Count
    alignment: Count
    interleaves: dict[Count, Count]
    documented_swizzles: dict[Count, Text]
    swizzles: dict[Text, MapSwizzle]
    types: dict[Text, MapType]


class Pattern(Strict):
    threads: list[tuple[Count, Count]]
    runs: list[tuple[Count, Count]] = []


class Spread(Strict):
    pattern: Name
    run: Count | None = None


class Copy(Spread):
    lanes: Count
    columns: Count


class Fragments(Strict):
    evidence: Text
    patterns: dict[Name, Pattern]
    mma: dict[Name, dict[Name, Spread]]
    byte_kinds: list[Text]
    first_bit_in_byte: dict[Name, Count]
    most_copy_registers: Count
    copies: dict[Text, Copy]


class Layouts(Strict):
    shared_memory: SharedMemory
    matrix_descriptors: list[MatrixDescriptor]
    tensor_maps: TensorMaps
    fragments: Fragments

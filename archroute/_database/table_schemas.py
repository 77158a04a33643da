"""The schemas of `ecosystem.yaml`, `kernels.yaml` and `instructions.yaml`."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import AfterValidator, StringConstraints

from .._model.labels import DriverError
from .._model.pattern import compile_pattern
from .schema import Count, Dotted, Gpu, Name, Strict, TargetName, Text


class Evidenced(Strict):
    evidence: Text


PackageVersion = Annotated[str, StringConstraints(pattern=r"^[0-9]+(\.[0-9]+)+$")]


class Span(Strict):
    since: PackageVersion
    before: PackageVersion


class Torch(Evidenced):
    accepts: list[Text]
    names: dict[Text, list[Text]]
    since: dict[Text, PackageVersion]
    dropped: dict[Text, Span]


class FlashInfer(Evidenced):
    as_here_from: PackageVersion
    oldest_gpu: Gpu
    suffix_from: Gpu
    prefers_family: list[Gpu]
    substitutes: dict[TargetName, TargetName]


class DotConditions(Strict):
    warps: list[Count]
    least_m: Count
    least_n: Count
    not_for: list[Name]


class XlaRules(Evidenced):
    older_stop_at: TargetName
    newer_from_jax: PackageVersion


class CMake(Evidenced):
    reads_from: PackageVersion
    refuses: dict[Name, list[Span]]


class TritonRelease(Strict):
    ships: dict[Gpu, Dotted]
    aborts_on: list[Gpu] = []
    half_dot_from: Gpu | None = None


class Triton(Evidenced):
    suffix_from: Gpu
    knows_from: dict[Gpu, PackageVersion]
    releases: dict[PackageVersion, TritonRelease]
    tensor_cores_from: Gpu
    plain_ptx_formula_until: Dotted
    ptxas_options: dict[Text, Dotted]
    cache_stages: list[Text]
    asynchronous: dict[Name, DotConditions]


class CompilerLibrary(Strict):
    label: Text
    sonames: list[Text]
    release_follows: Text
    wheel: Text
    suffixed_wheel: Text | None = None
    conda: Text
    folders: list[Text]


class CompilerLibraries(Evidenced):
    conda_from: Dotted
    libraries: dict[Name, CompilerLibrary]


class TorchNvrtc(Evidenced):
    falls_back_before: Dotted


class Numba(Evidenced):
    nvjitlink_from: Dotted


class Xla(Evidenced):
    oldest_ptxas: Dotted
    refused_ptxas: list[PackageVersion]


class LibraryNames(Evidenced):
    libraries: list[Text]


class Packing(Evidenced):
    option: Text
    refused_until: Dotted
    read_from: Dotted
    driver_error: DriverError | None = None


class Ecosystem(Strict):
    torch: Torch
    flashinfer: FlashInfer
    xla_rules: XlaRules
    cmake: CMake
    triton: Triton
    compiler_libraries: CompilerLibraries
    torch_nvrtc: TorchNvrtc
    numba: Numba
    xla: Xla
    toolkit_libraries: LibraryNames
    optional_libraries: LibraryNames
    profilers: LibraryNames
    fatbin_packings: dict[Name, Packing]


class ElementType(Strict):
    bits: Count
    aliases: list[Text] = []
    accumulators: list[Name] = []  # the default first; none for a type that is no operand
    widens: bool = False


class ScaledFormat(Strict):
    element: Name
    scale: Name
    block: Count


class TensorMemory(Evidenced):
    lanes: Count
    allocations: list[Count]
    exclusive_multiple: Count
    block_m: list[Count]
    most_block_n: Count
    col_strides: list[Count]


class ScaleTile(Evidenced):
    rows: Count
    groups: Count
    pads: bool


Runs = list[tuple[Count, Count, Count]]  # each is first, last and step


class Shapes(Strict):
    m: list[Count]
    n: Runs
    sparse_m: list[Count] = []
    sparse_n: Runs = []


class Depth(Strict):
    k: Count
    bits: list[Count] = []
    needs: list[TargetName] = []
    operands: list[Name] | None = None
    m: dict[Count, list[Count]] = {}
    n: dict[Count, Runs] = {}
    pads_to_bytes: bool = False
    takes_a_in_tmem: bool = True
    may_be_sparse: bool = True
    sparse_needs: list[TargetName] = []
    scale_ids: dict[Count, list[Count]] = {}


class Scale(Strict):
    type: Name
    block: Count
    needs: list[TargetName] = []


class Kind(Evidenced):
    feature: Name
    layout: Name
    operands: dict[Name, Count]
    accumulators: dict[Name, list[Name] | None]
    depths: list[Depth]
    shapes: dict[Count, Shapes]
    scales: list[Scale] = []
    sparse_feature: Name = "tcgen05_sparse"
    forbids: list[Name] = []


class Tcgen05(Evidenced):
    layouts: dict[Name, dict[Name, tuple[Count, Count]]]
    codes: dict[Name, dict[Text, Count]]
    weight_stationary: Shapes
    transposed_byte_n: dict[Count, Count]
    rubin_fields_need: list[TargetName]
    transposed_bits: list[Count]
    kinds: dict[Name, Kind]


class RegisterForm(Strict):
    pipeline: Literal["wgmma", "mma_v2", "mma_v1"]
    feature: Name
    operands: list[Name]
    accumulators: list[Name]
    m: Count
    n: Runs
    k: Count
    scale: Scale | None = None
    modifiers: str = ""
    pads_to_bytes: bool = False


class RegisterForms(Evidenced):
    forms: list[RegisterForm]


class Holder(Strict):
    warps: Count
    working: Count = 0


class Registers(Evidenced):
    pipelines: dict[Name, Holder]


class StageAlignment(Evidenced):
    pipeline: Name
    needs: list[TargetName]
    bytes: Count


class Narrower(Strict):
    kinds: list[Name]
    when: dict[Name, Count]
    where: Text
    n: Runs = []


class Cutlass(Evidenced):
    release: Dotted
    padded_tile_k: Count
    narrower: list[Narrower]


class Widening(Strict):
    plain: list[Name]
    scaled: list[Name]


class Kernels(Strict):
    types: dict[Name, ElementType]
    formats: dict[Name, ScaledFormat]
    scale_types: dict[Name, Count]
    widening: Widening
    fma: dict[Name, Text]
    tensor_memory: TensorMemory
    scale_tiles: dict[Name, ScaleTile]
    tcgen05: Tcgen05
    register_mma: RegisterForms
    registers: Registers
    stage_alignment: StageAlignment
    cutlass: Cutlass


def _pattern(text: str) -> str:
    compile_pattern(text)
    return text


Match = list[Annotated[str, AfterValidator(_pattern)]]


class Releases(Strict):
    since: Dotted | None = None
    until: Dotted | None = None


class Matched(Releases):
    match: Match


class Gate(Matched):
    support: dict[TargetName, Dotted]
    not_on: list[Gpu] = []
    from_ptx: Dotted | None = None
    what: Text | None = None
    instead: Text | None = None


class Waiver(Matched):
    features: list[Name]


class OperandValues(Matched):
    operands: list[Count]
    one_of: list[int] = []
    least: int | None = None
    most: int | None = None
    multiple_of: Count = 1
    nonzero: bool = False


class Vocabulary(Strict):
    modifiers: str | None = ""
    operands: list[Count] | None = None


class Directives(Strict):
    words: Text
    target_options: list[Name]
    positive: list[Text]
    conflicts: list[list[Text]]
    needs: dict[Text, list[Text]]


class MoreShared(Releases):
    bytes: dict[Gpu, Count]


class Sizes(Strict):
    parameter_bytes: Count
    more_parameter_bytes: Count
    more_parameters_need: dict[TargetName, Dotted]
    constant_bytes: Count
    shared_bytes: Count
    opt_in_shared: Releases
    more_shared: MoreShared


class Instructions(Strict):
    evidence: dict[Name, Text]
    ptx: Dotted
    characters: dict[Name, Releases]
    sizes: Sizes
    directives: Directives
    registers: Text
    vector_registers: Text
    built_in_functions: Text
    one_kind_a_kernel: list[Matched]
    values: list[OperandValues]
    gates: list[Gate]
    waivers: list[Waiver]
    ignored_modifiers: Text
    instructions: dict[Name, Vocabulary]

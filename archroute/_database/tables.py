"""`ecosystem.yaml` and `kernels.yaml`, which overlays do not change.

The types are those of the JSON, where every key is text. A test holds them to `table_schemas`.
"""

from functools import cache
from typing import Literal, TypedDict, cast

from .._model.labels import DriverError
from . import snapshot


class Evidenced(TypedDict):
    evidence: str


class Span(TypedDict):
    since: str
    before: str


class Torch(Evidenced):
    accepts: list[str]
    names: dict[str, list[str]]
    since: dict[str, str]
    dropped: dict[str, Span]


class FlashInfer(Evidenced):
    as_here_from: str
    suffix_from: str
    prefers_family: list[str]
    substitutes: dict[str, str]


class XlaRules(Evidenced):
    older_stop_at: str
    newer_from_jax: str


class CMake(Evidenced):
    reads_from: str
    refuses: dict[str, list[Span]]  # by suffix


class DotConditions(TypedDict):
    warps: list[int]
    least_m: int
    least_n: int
    not_for: list[str]


class TritonRelease(TypedDict):
    ships: dict[str, str]
    aborts_on: list[str]
    half_dot_from: str | None


class Triton(Evidenced):
    suffix_from: str
    knows_from: dict[str, str]
    releases: dict[str, TritonRelease]
    tensor_cores_from: str
    plain_ptx_formula_until: str
    ptxas_options: dict[str, str]
    cache_stages: list[str]
    asynchronous: dict[str, DotConditions]


class CompilerLibrary(TypedDict):
    label: str
    sonames: list[str]
    release_follows: str
    wheel: str
    suffixed_wheel: str | None
    conda: str
    folders: list[str]


class CompilerLibraries(Evidenced):
    conda_from: str
    libraries: dict[str, CompilerLibrary]


class TorchNvrtc(Evidenced):
    falls_back_before: str


class Numba(Evidenced):
    nvjitlink_from: str


class Xla(Evidenced):
    oldest_ptxas: str
    refused_ptxas: list[str]


class LibraryNames(Evidenced):
    libraries: list[str]


class Packing(Evidenced):
    option: str
    refused_until: str
    read_from: str
    driver_error: DriverError | None


class Ecosystem(TypedDict):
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
    fatbin_packings: dict[str, Packing]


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
    most_sparse_n: int | None


class Depth(TypedDict):
    k: int
    bits: list[int]
    needs: list[str]
    operands: list[str] | None
    m: dict[str, list[int]]
    any_scale_id: bool


class Scale(TypedDict):
    type: str
    block: int
    needs: list[str]


class Kind(Evidenced):
    feature: str
    layout: str
    operands: dict[str, int]
    accumulators: dict[str, list[str] | None]
    pads_to_bytes: bool
    depths: list[Depth]
    shapes: dict[str, Shapes]
    scales: list[Scale]
    scale_ids: list[int]
    sparse_feature: str
    forbids: list[str]


class Tcgen05(Evidenced):
    layouts: dict[str, dict[str, list[int]]]  # each field's lowest bit and width
    codes: dict[str, dict[str, int]]
    weight_stationary: Shapes
    transposed_byte_n: dict[str, int]
    rubin_fields_need: list[str]
    packed_fp4_on: list[str]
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


class RegisterForms(Evidenced):
    forms: list[RegisterForm]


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


@cache
def ecosystem() -> Ecosystem:
    return cast(Ecosystem, snapshot.load("ecosystem"))


@cache
def kernels() -> Kernels:
    return cast(Kernels, snapshot.load("kernels"))

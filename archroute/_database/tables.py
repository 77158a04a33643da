"""`ecosystem.yaml`, which overlays do not change.

The types are those of the JSON, where every key is text. A test holds them to `table_schemas`.
"""

from functools import cache
from typing import TypedDict, cast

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
    oldest_gpu: str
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


@cache
def ecosystem() -> Ecosystem:
    return cast(Ecosystem, snapshot.load("ecosystem"))

"""How each compiler is told to produce a route."""

from __future__ import annotations

from .._database import llvm
from .._model.compiler import Compiler
from .._model.labels import Output
from .._model.record import NamedMap
from .._model.target import Target
from .._model.version import Version
from .choice import Build


class Flags(NamedMap[list[str] | None]):
    """The arguments that make each compiler produce a route, as attributes or as a mapping.

    The route's `reasons` say which releases of LLVM and clang accept theirs, and whether those ask
    for an older PTX version than the route's.

    Attributes:
        ptxas: For ptxas; null if the route's output is PTX, since ptxas makes only cubins.
        nvcc: For nvcc; null if the output is PTX of an older version than the toolkit writes.
        nvrtc: For NVRTC; null in the same case as for nvcc.
        llvm: For LLVM's NVPTX back end, as in llc; null if no release can build the route.
        clang: For clang's CUDA mode; null if no release can build the route.
    """

    __slots__ = ()

    ptxas: list[str] | None
    nvcc: list[str] | None
    nvrtc: list[str] | None
    llvm: list[str] | None
    clang: list[str] | None

    def __setstate__(self, state: tuple[None, dict[str, dict[str, list[str] | None]]]) -> None:
        """A stored route has null for a compiler that its release did not know."""
        self._items = dict.fromkeys(Flags.__annotations__) | state[1]["_items"]


def code_name(kind: Output, target: Target) -> str:
    """nvcc and NVRTC say `sm_` for machine code, and `compute_` for PTX."""
    return str(target) if kind == "cubin" else f"compute_{target.short}"


def gencode(kind: Output, target: Target) -> list[str]:
    return ["-gencode", f"arch=compute_{target.short},code={code_name(kind, target)}"]


def llvm_ptx(build: Build) -> Version | None:
    """The PTX version to ask LLVM for; None where no release writes the route."""
    if build.compiler and build.compiler.is_llvm:
        return build.ptx
    floor = build.lowest_ptx
    for number, release in llvm.releases("LLVM").items():
        if number >= int(llvm.table()["flags_for"]):
            ptx = max((v for v in release.ptx_versions if floor <= v <= build.ptx), default=None)
            if ptx and release.writes(build.target, ptx):
                return ptx
    return None


def first_to_honour(name: str, build: Build, ptx: Version) -> Compiler | None:
    """The release of "LLVM" or "clang" that the flags are for: the named one, else the oldest."""
    known, named = llvm.releases(name), build.compiler
    options = list(known.values())
    if named and named.is_llvm:
        number = int(named.version)
        if name == "clang" and number < min(known):  # it may lack the options themselves
            return None
        options = [named if name == named.name else known.get(number, named)]
    able = (each for each in options if ptx in each.ptx_versions and each.writes(build.target, ptx))
    return next(able, None)


def flags_for(build: Build) -> Flags:
    target, output = build.target, build.output
    for_llvm = for_clang = None
    if ptx := llvm_ptx(build):
        feature = f"+ptx{ptx.major}{ptx.minor}"
        for_llvm = [f"-mcpu={target}", f"-mattr={feature}"]
        if first_to_honour("clang", build, ptx):
            for_clang = [f"--cuda-gpu-arch={target}", f"--cuda-feature={feature}"]
    # nvcc and NVRTC always write their own toolkit's PTX version.
    reachable = output == "cubin" or build.ptx == build.toolkit.ptx
    return Flags(
        {
            "ptxas": [f"--gpu-name={target}"] if output == "cubin" else None,
            "nvcc": gencode(output, target) if reachable else None,
            "nvrtc": [f"--gpu-architecture={code_name(output, target)}"] if reachable else None,
            "llvm": for_llvm,
            "clang": for_clang,
        }
    )

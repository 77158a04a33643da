"""`llvm.yaml`, as compilers. A test holds the types to `llvm_schema`."""

from functools import cache
from typing import TypedDict, cast

from .._model.compiler import Compiler
from .._model.target import Target
from .._model.version import Version
from . import snapshot


class Release(TypedDict):
    ptx: list[str]
    targets: dict[str, str]
    clang_lacks: list[str]
    clang_ptx: str


class Llvm(TypedDict):
    evidence: str
    flags_for: str
    releases: dict[str, Release]


@cache
def table() -> Llvm:
    return cast(Llvm, snapshot.load("llvm"))


def releases(name: str) -> dict[int, Compiler]:
    """Those of "LLVM" or of "clang", oldest first."""
    return _by_name()[name]


@cache
def _by_name() -> dict[str, dict[int, Compiler]]:
    llvms, clangs = {}, {}
    targets: dict[Target, Version] = {}
    versions: tuple[Version, ...] = ()
    for number, added in table()["releases"].items():
        new = {Target.of(name): Version.of(ptx) for name, ptx in added["targets"].items()}
        targets, versions = targets | new, (*versions, *map(Version.of, added["ptx"]))
        taken = targets.copy()
        for lacked in added["clang_lacks"]:
            del taken[Target.of(lacked)]
        llvms[int(number)] = Compiler("LLVM", number, targets=targets, ptx_versions=versions)
        clangs[int(number)] = Compiler("clang", number, targets=taken, ptx_versions=versions)
    return {"LLVM": llvms, "clang": clangs}

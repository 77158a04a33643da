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


class Llvm(TypedDict):
    evidence: str
    flags_for: str
    releases: dict[str, Release]


@cache
def table() -> Llvm:
    return cast(Llvm, snapshot.load("llvm"))


@cache
def releases(name: str) -> dict[int, Compiler]:
    """Those of "LLVM" or of "clang", oldest first."""
    found, targets, versions = {}, dict[Target, Version](), list[Version]()
    for number, added in table()["releases"].items():
        targets |= {Target.of(key): Version.of(ptx) for key, ptx in added["targets"].items()}
        versions += map(Version.of, added["ptx"])
        taken = targets.copy()
        for lacked in added["clang_lacks"] if name == "clang" else ():
            del taken[Target.of(lacked)]
        found[int(number)] = Compiler(name, number, targets=taken, ptx_versions=tuple(versions))
    return found

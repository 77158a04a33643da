"""What each clang builds as a CUDA compiler."""

from __future__ import annotations

from .._database import llvm
from .._model.target import Target
from .._model.version import Version


def clang_ptx() -> dict[int, Version]:
    """The newest PTX version that each writes by itself, oldest first."""
    releases = llvm.table()["releases"].items()
    return {int(number): Version.of(release["clang_ptx"]) for number, release in releases}


def first_clang(target: Target) -> int | None:
    """The oldest that takes the target, as every later one does."""
    first = None
    for number, release in reversed(llvm.releases("clang").items()):
        if target not in (release.targets or ()):
            break
        first = number
    return first

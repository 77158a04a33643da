"""What each clang builds as a CUDA compiler."""

from __future__ import annotations

from itertools import pairwise

from .._database import llvm
from .._model.target import Target
from .._model.version import Version


def clang_ptx() -> dict[int, Version]:
    """The newest PTX version that each is sure to write by itself, oldest first.

    That follows the toolkits that clang knows, which can lag its back end by a release.
    """
    releases = llvm.releases("clang")
    return {later: max(releases[earlier].ptx_versions) for earlier, later in pairwise(releases)}


def first_clang(target: Target) -> int | None:
    """The oldest that takes the target, as every later one does."""
    first = None
    for number, release in reversed(llvm.releases("clang").items()):
        if target not in (release.targets or ()):
            break
        first = number
    return first

"""Finding NVRTC, NVVM and nvJitLink as packages do, and their releases, without loading them."""

from __future__ import annotations

import mmap
import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from .._database.tables import CompilerLibrary, ecosystem
from .._model.version import Version
from .loader import system_library, wheel_libraries
from .python import Python

_MOST_MARKS = 16


class Library(NamedTuple):
    name: str  # its key in the table
    path: str
    release: Version

    def __str__(self) -> str:
        return f"{facts(self.name)['label']} {self.release}"

    @property
    def in_wheel(self) -> bool:
        return "nvidia" in os.path.normpath(self.path).split(os.sep)[-5:-2]


class UnknownRelease(Exception):
    """A library was found, and does not say which release it is."""

    def __str__(self) -> str:
        return f"{self.args[0]} does not show its CUDA release."


def facts(name: str) -> CompilerLibrary:
    return ecosystem()["compiler_libraries"]["libraries"][name]


def first(name: str, paths: Iterable[str | None]) -> Library | None:
    path = next((each for each in paths if each and os.path.isfile(each)), None)
    if path is None:
        return None
    mark = facts(name)["release_follows"]
    if ".alt.so" in os.path.basename(path):  # NVIDIA's second build, with builtins of its own
        mark = mark.replace(".so", ".alt.so")
    try:
        release = _release(path, mark, os.stat(path).st_ctime_ns)
    except (OSError, ValueError):  # an empty file cannot be mapped
        release = None
    if release is None:
        raise UnknownRelease(path)
    return Library(name, os.path.normpath(path), release)


@lru_cache(maxsize=16)
def _release(path: str, mark: str, _changed_at: int) -> Version | None:
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        end = len(data)
        for _ in range(_MOST_MARKS):
            # Texts lie after the code, so the search starts at the end.
            if (end := data.rfind(mark.encode(), 0, end)) < 0:
                break
            if found := re.match(rb"\d\d\.\d+", data[end + len(mark) : end + len(mark) + 5]):
                return Version.of(found[0].decode())
    return None


def in_wheels(python: Python, sonames: Iterable[str]) -> Iterator[str]:
    found = wheel_libraries(python)
    return (path for soname in sonames for path in found.get(soname, ()))


def under(root: str | None, name: str, sonames: Iterable[str]) -> Iterator[str]:
    """In a toolkit or a conda environment."""
    for soname in sonames if root else ():
        yield from (os.path.join(str(root), each, soname) for each in facts(name)["folders"])


def conda_prefix(python: Python) -> str | None:
    return python.prefix if os.path.isdir(os.path.join(python.prefix, "conda-meta")) else None


def as_pathfinder_seeks(name: str, python: Python) -> Iterator[str | None]:
    """In cuda-pathfinder's order. It takes the newest major, whichever the package is for."""
    sonames = facts(name)["sonames"]
    yield from in_wheels(python, sonames)
    yield from under(conda_prefix(python) or os.environ.get("CONDA_PREFIX"), name, sonames)
    yield from map(system_library, sonames)
    yield from under(os.environ.get("CUDA_PATH") or os.environ.get("CUDA_HOME"), name, sonames)
    # Last, the toolkit that the loader's own NVRTC belongs to.
    for anchor in filter(None, map(system_library, facts("nvrtc")["sonames"])):
        folder = os.path.dirname(os.path.realpath(anchor))
        for up in ("..", "../../.."):  # lib64, or targets/x86_64-linux/lib
            yield from under(os.path.join(folder, up), name, sonames)


def lacks_builtins(nvrtc: Library) -> str | None:
    """The library without which NVRTC compiles nothing, if that is nowhere."""
    soname = f"{facts('nvrtc')['release_follows']}{nvrtc.release}"
    folders = {os.path.dirname(each) for each in (nvrtc.path, os.path.realpath(nvrtc.path))}
    beside = any(os.path.isfile(os.path.join(folder, soname)) for folder in folders)
    return None if beside or system_library(soname) else soname


def lacks_front_end(folder: str) -> bool:
    """Whether the nvcc in this folder is a wheel's, without the other wheel that it needs."""
    in_wheel = folder.split(os.sep)[-3:-2] == ["nvidia"]
    return in_wheel and not os.path.exists(os.path.join(folder, "../nvvm/bin/cicc"))

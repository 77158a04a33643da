"""Where libraries lie: in the loader's own places, and in NVIDIA's wheels.

cuda-pathfinder finds a library by loading it, and only for the running interpreter.
"""

from __future__ import annotations

import glob
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import lru_cache

from . import this_machine
from .python import Python

_CACHE = "/etc/ld.so.cache"
_TIMEOUT_SECONDS = 10
_WHEEL_FOLDERS = (
    "nvidia/*/lib",
    "nvidia/*/nvvm/lib64",
    "cusparselt/lib",
    "cutensor/lib",
    "tensorrt_libs",
)


def variable_folders() -> list[str]:
    """An empty entry is the working folder."""
    value = os.environ.get("LD_LIBRARY_PATH")
    return [os.path.abspath(each) for each in re.split("[:;]", value)] if value else []


def system_places(soname: str) -> Iterator[str]:
    """Where the loader looks last: in its cache, then in its default folders."""
    yield from _cached(os.path.getmtime(_CACHE) if os.path.exists(_CACHE) else 0).get(soname, ())
    for folder in (f"lib/{this_machine.cpu()}-linux-gnu", "lib64", "lib"):
        yield from (f"/{folder}/{soname}", f"/usr/{folder}/{soname}")


def system_library(soname: str) -> str | None:
    """What `dlopen(soname)` finds for a caller with no search path of its own."""
    named = (os.path.join(folder, soname) for folder in variable_folders())
    return next(filter(_is_for_this_cpu, (*named, *system_places(soname))), None)


def _is_for_this_cpu(path: str) -> bool:
    return os.path.isfile(path) and _elf_kind(path) == _elf_kind("/proc/self/exe")


def _elf_kind(path: str) -> bytes:
    """An ELF file's magic, word size, byte order and CPU."""
    try:
        with open(path, "rb") as file:
            header = file.read(20)
    except OSError:
        return b""
    return header[:6] + header[18:]


@lru_cache(maxsize=1)
def _cached(_changed_at: float) -> dict[str, list[str]]:
    ldconfig = shutil.which("ldconfig", path="/sbin:/usr/sbin:/usr/bin")
    if ldconfig is None:
        return {}
    try:
        done = subprocess.run([ldconfig, "-p"], capture_output=True, timeout=_TIMEOUT_SECONDS)
    except (OSError, subprocess.SubprocessError):
        return {}
    found: dict[str, list[str]] = {}
    for soname, path in re.findall(r"(?m)^\s+(\S+) \(.*\) => (.+)$", os.fsdecode(done.stdout)):
        found.setdefault(soname, []).append(path)
    return found


def wheel_libraries(python: Python) -> dict[str, list[str]]:
    """By file name, in the order of the interpreter's path."""
    found: dict[str, list[str]] = {}
    for site in filter(None, python.path):
        for folder in _WHEEL_FOLDERS:
            for path in sorted(glob.glob(os.path.join(glob.escape(str(site)), folder, "*.so*"))):
                found.setdefault(os.path.basename(path), []).append(path)
    return found

"""Finding every ptxas on the host, without importing the packages that carry one."""

from __future__ import annotations

import os
from collections.abc import Iterator

from .python import Python

_HOME_VARIABLES = ("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT")
# Each of Triton's variables, with the copy that it replaces; and where Tritons keep those copies.
TRITON_COPIES = {"TRITON_PTXAS_PATH": "ptxas", "TRITON_PTXAS_BLACKWELL_PATH": "ptxas-blackwell"}
TRITON_FOLDERS = (("backends", "nvidia", "bin"), ("third_party", "cuda", "bin"))
_SYSTEM_FOLDERS = ("/usr/local", "/opt")
_EXTENSION = ".exe" if os.name == "nt" else ""


def candidates(python: Python) -> Iterator[tuple[str, str]]:
    """Each distinct executable with how it was found, in order of preference among equals."""
    seen = set()
    for path, source in _places(python):
        if _runs(path):
            real = os.path.realpath(path)
            if real not in seen:
                seen.add(real)
                yield os.path.abspath(path), source


def on_path(name: str) -> str | None:
    """As `shutil.which`, which is slow to import."""
    return next(filter(_runs, (_in(folder, name=name) for folder in os.get_exec_path())), None)


def _runs(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.X_OK)


def _in(*folders: str, name: str = "ptxas") -> str:
    return os.path.join(*folders, name + _EXTENSION)


def _subfolders(folder: str, prefix: str) -> list[str]:
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return [os.path.join(folder, name) for name in sorted(names) if name.startswith(prefix)]


def _places(python: Python) -> Iterator[tuple[str, str]]:
    for folder in filter(None, os.get_exec_path()):
        yield _in(folder), "PATH"
    homes = {name: os.environ[name] for name in _HOME_VARIABLES if os.environ.get(name)}
    for name, home in homes.items():
        yield _in(home, "bin"), name
    for prefix in filter(None, (os.environ.get("CONDA_PREFIX"), python.prefix)):
        source = "Python prefix" if prefix != os.environ.get("CONDA_PREFIX") else "conda"
        yield _in(prefix, "bin"), source
        yield _in(prefix, "Library", "bin"), source
    for site in filter(None, python.path):
        for folder in _subfolders(os.path.join(site, "nvidia"), "cu"):
            yield _in(folder, "bin"), "NVIDIA wheel"
        for inside in TRITON_FOLDERS if os.path.isdir(os.path.join(site, "triton")) else ():
            for name in TRITON_COPIES.values():
                yield _in(site, "triton", *inside, name=name), "Triton"
        yield _in(site, "torch", "bin"), "PyTorch"
    for name in TRITON_COPIES:
        yield os.environ.get(name, ""), name
    # A CUDA_HOME of one's own making stands in place of the system's toolkits.
    if all(os.path.dirname(home.rstrip("/")) in _SYSTEM_FOLDERS for home in homes.values()):
        for parent in _SYSTEM_FOLDERS:
            for folder in _subfolders(parent, "cuda"):
                yield _in(folder, "bin"), "system toolkit"

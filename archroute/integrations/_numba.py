"""numba's CUDA target: NVVM compiles a kernel, and nvJitLink or the driver links it."""

from __future__ import annotations

import glob
import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

from .._database.database import Database
from .._database.lookup import Gpu
from .._database.tables import ecosystem
from .._host import libraries
from .._host.assemblers import Assemblers
from .._host.libraries import Library
from .._host.loader import system_library
from .._host.python import Python
from .._host.sources import definition
from .._model.finding import Finding, fault, note, ok
from .._model.target import Target
from .._model.version import Version
from .._remedies import commands
from .._remedies.distributions import demands, file_text
from . import _abilities, _wheels

_SUBJECT = "numba's compilers"
_SYSTEM_TOOLKIT = "/usr/local/cuda"
_OTHER_LINKERS = ("NUMBA_CUDA_ENABLE_MINOR_VERSION_COMPATIBILITY", "NUMBA_CUDA_ENABLE_PYNVJITLINK")


class _Rules(NamedTuple):
    """What differs between numba's own target and the releases of numba-cuda."""

    label: str
    is_built_in: bool
    has_pathfinder: bool
    reads_wheels: bool
    asks_nvrtc: bool  # for the GPUs that it may name to NVVM
    names_exact_gpu: bool  # it never falls back on an older one's PTX, where there is an `a` target
    has_nvjitlink: bool


def examine(db: Database, gpu: Gpu, python: Python, assemblers: Assemblers) -> Iterator[Finding]:
    rules = _rules(python)
    if rules is None:
        return
    if sys.platform != "linux":
        yield note("compiler_not_checked", _SUBJECT, "Libraries are followed only on Linux.")
        return
    try:
        yield _finding(db, gpu, python, rules)
    except libraries.UnknownRelease as error:
        yield note("compiler_not_checked", _SUBJECT, str(error))


def _rules(python: Python) -> _Rules | None:
    name = next((each for each in ("numba-cuda", "numba") if each in python.distributions), None)
    if name is None:
        return None
    distribution, is_built_in = python.distributions[name], name == "numba"
    folder = "numba/cuda" if is_built_in else "numba_cuda/numba/cuda"
    paths, nvrtc, driver, codegen = (
        file_text(distribution, f"{folder}/{each}.py")
        for each in ("cuda_paths", "cudadrv/nvrtc", "cudadrv/driver", "codegen")
    )
    if is_built_in and not paths:
        return None
    return _Rules(
        f"{name} {distribution.version}",
        is_built_in,
        has_pathfinder="load_nvidia_dynamic_lib" in paths,
        reads_wheels="NVCC Wheel" in paths,
        asks_nvrtc=bool(definition(nvrtc, "get_supported_ccs")),
        names_exact_gpu='"a" if cc >=' in codegen,
        has_nvjitlink="from cuda.core" in driver and "cuda-core" in python.distributions,
    )


def _nvvm_places(python: Python, rules: _Rules) -> Iterator[str | None]:
    if rules.has_pathfinder:
        yield from libraries.as_pathfinder_seeks("nvvm", python)
        return
    sonames = libraries.facts("nvvm")["sonames"]
    if conda := libraries.conda_prefix(python):
        yield from glob.glob(os.path.join(glob.escape(conda), "lib", "libnvvm.so.*"))
        yield from libraries.under(conda, "nvvm", sonames)
    if rules.reads_wheels:
        yield from libraries.in_wheels(python, reversed(sonames))
    home = os.environ.get("CUDA_HOME", os.environ.get("CUDA_PATH", _SYSTEM_TOOLKIT))
    yield from libraries.under(home, "nvvm", sonames)
    yield system_library(sonames[-1])


def _finding(db: Database, gpu: Gpu, python: Python, rules: _Rules) -> Finding:
    def sought(name: str, wanted: bool) -> Library | None:
        return libraries.first(name, libraries.as_pathfinder_seeks(name, python) if wanted else ())

    nvvm = libraries.first("nvvm", _nvvm_places(python, rules))
    nvrtc, linker = sought("nvrtc", rules.asks_nvrtc), sought("nvjitlink", rules.has_nvjitlink)
    if linker and linker.release < _first_linker():
        linker = None
    present = [each for each in (nvvm, nvrtc, linker) if each]
    uses = f"{rules.label} uses " + ", ".join(f"{each} ({each.path})" for each in present)
    if nvvm is None and rules.is_built_in:
        message = f"{rules.label} finds no NVVM, so only its CPU target works."
        return note("compiler_limited", _SUBJECT, message, _cure(db, gpu, python, rules, present))
    if nvvm is None or (rules.asks_nvrtc and nvrtc is None):
        message = f"{rules.label} finds no {'NVRTC' if nvvm else 'NVVM'}."
    elif _abilities.is_past_the_database(db, gpu, nvvm.release):
        return note("compiler_not_checked", _SUBJECT, f"{uses}, which the database does not know.")
    elif not linker and _links_otherwise(python):
        return note(
            "compiler_not_checked", _SUBJECT, f"{uses}, with a linker that was not checked."
        )
    elif flaw := _flaw(db, gpu, rules, nvvm, nvrtc or nvvm, linker):
        message = f"{uses}. {flaw}."
    elif (own := _abilities.own_target(db, gpu)) in _abilities.targets_of(db, nvvm.release):
        return ok("compiler_ok", _SUBJECT, f"{uses}.")
    else:
        message = f"{uses}. {nvvm} does not know {own}, so it builds an older GPU's PTX."
        return note("compiler_limited", _SUBJECT, message)
    remedy = _cure(db, gpu, python, rules, present)
    # Many packages bring numba for the CPU alone.
    if rules.is_built_in and any(demands(python.distributions, "numba", extras=False)):
        return note("compiler_limited", _SUBJECT, f"{message} Its CPU target works.", remedy)
    return fault("compiler_cannot_build", _SUBJECT, "toolkit", message, remedy)


def _first_linker() -> Version:
    return Version.of(ecosystem()["numba"]["nvjitlink_from"])


def _links_otherwise(python: Python) -> bool:
    asked = any(os.environ.get(name, "0") not in ("", "0") for name in _OTHER_LINKERS)
    return asked or any(name.startswith("pynvjitlink") for name in python.distributions)


def _flaw(
    db: Database, gpu: Gpu, rules: _Rules, nvvm: Library, lister: Library, linker: Library | None
) -> str | None:
    """`lister` is the library whose list of GPUs it chooses from."""
    own = _abilities.own_target(db, gpu)
    listed = _abilities.targets_of(db, lister.release)
    older = [each.capability for each in listed if each.capability <= own.capability]
    has_suffixed = any(each.suffix for each in db.targets_numbered(own.capability))
    if not older or (rules.names_exact_gpu and has_suffixed and own not in listed):
        return f"{lister} does not know {own}"
    if (chosen := Target(max(older))) not in _abilities.targets_of(db, nvvm.release):
        return f"{nvvm} does not know {chosen}"
    if linker:
        if linker.release < nvvm.release:
            return f"{linker} cannot read what the newer {nvvm} writes"
        flaw = _abilities.flaw(db, gpu, linker.release, own)
        return flaw and f"{linker} {flaw}"
    ptx, driver = _abilities.ptx_of(db, nvvm.release), gpu.driver
    if driver and driver.exact and driver.ptx < ptx:
        return f"{nvvm} writes PTX {ptx}, and {driver} reads only up to {driver.ptx}"
    return None


def _cure(db: Database, gpu: Gpu, python: Python, rules: _Rules, present: list[Library]) -> str:
    own = _abilities.own_target(db, gpu)

    def suits(release: Version) -> bool:
        has_linker = release.major >= _first_linker().major
        return has_linker and not _abilities.flaw(db, gpu, release, own)

    bindings = python.distributions.get("cuda-bindings")
    is_current = rules.has_pathfinder and rules.has_nvjitlink
    major = Version.of(bindings.version).major if bindings and is_current else None
    release = _abilities.best_release(db, gpu, suits, major)
    if release and is_current:
        # The linker's release is kept where it will do, since other packages share that library.
        linker = next((each for each in present if each.name == "nvjitlink"), None)
        if linker and linker.release.major == release.major and suits(linker.release):
            release = linker.release
        right = {each.name for each in present if each.release == release}
        names = [name for name in ("nvvm", "nvrtc", "nvjitlink") if name not in right]
        return _wheels.install(python, names, release, present)
    if release := _abilities.best_release(db, gpu, suits):
        linker_wheel = _wheels.wheel_of("nvjitlink", release.major)  # no older than its NVVM
        new = ["--upgrade", f"numba-cuda[cu{release.major}]", linker_wheel]
        command = commands.replace(python.pip, _wheels.found_before(present, release.major), new)
        return f"For its CUDA target, install numba-cuda with CUDA {release.major}: {command}"
    return _abilities.when_no_release_suits(db, gpu, f"Install a CUDA toolkit that knows {own}.")

"""CuPy's NVRTC, which builds nearly every kernel that CuPy runs."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator

from .._database.database import Database
from .._database.frameworks import frameworks
from .._database.libraries import families
from .._database.lookup import Gpu
from .._host import libraries
from .._host.assemblers import Assemblers
from .._host.libraries import Library
from .._host.loader import system_library
from .._host.python import Python
from .._model.finding import Finding, fault, note, ok
from .._model.target import Target
from .._model.version import Version
from .._remedies import commands
from .._remedies.commands import export_first
from .._remedies.distributions import file_text
from .._remedies.families import family_to_install
from .._routing.compatibility import cubin_runs
from . import _abilities, _cupy_source, _wheels

_SUBJECT = "CuPy's NVRTC"
_NAME = re.compile(r"cupy(?:-cuda(\d\d)[x\d])?")
_PTX_VARIABLE = "CUPY_COMPILE_WITH_PTX"
_LOAD_THE_WHEEL = re.compile(r"torch|jax-cuda\d+-pjrt")  # for all that is imported after them


def examine(db: Database, gpu: Gpu, python: Python, assemblers: Assemblers) -> Iterator[Finding]:
    name = next(filter(_NAME.fullmatch, python.distributions), None)
    if name is None:
        return
    if sys.platform != "linux":
        yield note("compiler_not_checked", _SUBJECT, "Libraries are followed only on Linux.")
        return
    try:
        yield _CuPy(db, gpu, python, name).finding()
    except libraries.UnknownRelease as error:
        yield note("compiler_not_checked", _SUBJECT, str(error))
    except _cupy_source.NotUnderstood:
        yield note("compiler_not_checked", _SUBJECT, "How this CuPy picks its target is not known.")


class _CuPy:
    def __init__(self, db: Database, gpu: Gpu, python: Python, name: str) -> None:
        self.db, self.gpu, self.python, self.name = db, gpu, python, name
        distribution = python.distributions[name]
        self.label = f"CuPy {distribution.version}"
        self.compiler = file_text(distribution, "cupy/cuda/compiler.py")
        self.has_pathfinder = "pathfinder" in file_text(distribution, "cupy/_environment.py")
        self.writes_ptx = os.environ.get(_PTX_VARIABLE, "").strip() == "1"
        self.own = _abilities.own_target(db, gpu)
        stated = re.search(r"cuda(\d\d)", name) or re.search(
            r'"cuda": "(\d\d)', file_text(distribution, "cupy/.data/_wheel.json")
        )
        self.major = int(stated[1]) if stated else None

    def _sought(self) -> Iterator[str | None]:
        if self.has_pathfinder:
            yield from libraries.as_pathfinder_seeks("nvrtc", self.python)
        else:
            yield from libraries.under(
                libraries.conda_prefix(self.python), "nvrtc", self._sonames()
            )
            yield from map(system_library, self._sonames())

    def _sonames(self) -> list[str]:
        endings = families()["libnvrtc"].wheel["endings"]
        majors = [str(self.major)] if self.major else reversed(endings)
        return [f"libnvrtc.so.{each}" for major in majors for each in endings.get(major, [major])]

    def _target(self, release: Version) -> Target:
        return Target(_cupy_source.named(self.compiler, self.own.capability, release))

    def _flaw(self, release: Version) -> str | None:
        db, gpu, target = self.db, self.gpu, self._target(release)
        knows_it = self.own in _abilities.targets_of(db, release)
        if self.writes_ptx and target in _abilities.targets_of(db, release):
            ptx, driver = _abilities.ptx_of(db, release), gpu.driver
            too_new = driver and driver.exact and driver.ptx < ptx
            return f"writes PTX {ptx}, too new for {driver}" if too_new else None
        if flaw := _abilities.flaw(db, gpu, release, target):
            return flaw
        if cubin_runs(db, target, gpu.capability):
            return None
        cause = f"knows {self.own}, but this CuPy does not" if knows_it else f"refuses {self.own}"
        return f"{cause}. CuPy builds cubins for {target} instead, which this GPU cannot load"

    def finding(self) -> Finding:
        nvrtc = libraries.first("nvrtc", self._sought())
        unseen = (
            None
            if nvrtc
            else libraries.first("nvrtc", libraries.in_wheels(self.python, self._sonames()))
        )
        library = nvrtc or unseen
        if library is None:
            if self.major is None:  # built from source, perhaps for ROCm
                return note(
                    "compiler_not_checked", _SUBJECT, f"{self.label} has no NVRTC in sight."
                )
            return self._fault(f"{self.label} finds no {self._sonames()[0]}.", self._cure(None))
        uses = f"{self.label} {'uses' if nvrtc else 'has'} {library}"
        if builtins := libraries.lacks_builtins(library):
            message = f"{uses}, whose {builtins} is missing. ({library.path})"
            return self._fault(message, _wheels.repair(self.python, library))
        if flaw := self._flaw(library.release):
            return self._fault(f"{uses}, which {flaw}. ({library.path})", self._cure(library))
        if unseen:
            return self._unseen(unseen)
        target = self._target(library.release)
        if target == self.own:
            return ok("compiler_ok", _SUBJECT, f"{uses}, which builds {target}. ({library.path})")
        how = "PTX, which the driver compiles" if self.writes_ptx else "cubins, which run here"
        message = f"{uses}, and builds {target} in place of {self.own}: {how}. ({library.path})"
        return note("compiler_limited", _SUBJECT, message)

    def _unseen(self, nvrtc: Library) -> Finding:
        message = f"{self.label} does not look into NVIDIA's wheels, so it cannot load {nvrtc}"
        export = export_first("LD_LIBRARY_PATH", os.path.dirname(nvrtc.path))
        remedy = f"Show it the way, before Python starts: {export}"
        if any(map(_LOAD_THE_WHEEL.fullmatch, self.python.distributions)):
            message += f" unless PyTorch or JAX has loaded it first. ({nvrtc.path})"
            return note("compiler_limited", _SUBJECT, message, remedy)
        return self._fault(f"{message}. ({nvrtc.path})", remedy)

    def _fault(self, message: str, remedy: str) -> Finding:
        return fault("compiler_cannot_build", _SUBJECT, "toolkit", message, remedy)

    def _cure(self, present: Library | None) -> str:
        db, gpu, python = self.db, self.gpu, self.python
        major = self.major or (present.release.major if present else None)
        release = _abilities.best_release(db, gpu, lambda each: not self._flaw(each), major)
        if release is None:
            return self._another_cupy(present)
        folder = os.path.join(
            _wheels.wheel_folder(python, self.name, "cuda_nvrtc", release.major), "lib"
        )
        export = None if self.has_pathfinder else export_first("LD_LIBRARY_PATH", folder)
        # CuPy takes the runtime's headers, and wants those of NVRTC's own release.
        headers = families()["libcudart"].distribution(release.major)
        return _wheels.install(python, ["nvrtc"], release, [present], extra=[headers], then=export)

    def _another_cupy(self, present: Library | None) -> str:
        db, gpu, python = self.db, self.gpu, self.python
        family = frameworks()["families"]["members"]["cupy"]
        advice = family_to_install(db, gpu, python, family, afresh=True, to_compile=True)
        if advice is None:
            otherwise = f"Install a CuPy for a CUDA that knows {self.own}."
            return _abilities.when_no_release_suits(db, gpu, otherwise)
        newest = _abilities.best_release(
            db, gpu, lambda each: not _abilities.flaw(db, gpu, each, self.own)
        )
        old = _wheels.found_before([present], newest.major) if newest else []
        left = [wheel for wheel in old if wheel not in advice.split()]
        return f"{advice} && {commands.uninstall(python.pip, left)}" if left else advice

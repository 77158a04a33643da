"""PyTorch's NVRTC, which builds its complex and special functions and TorchScript's fusions."""

from __future__ import annotations

import os
from collections.abc import Iterator

from .._database.database import Database
from .._database.lookup import Gpu
from .._database.tables import ecosystem
from .._host import libraries
from .._host.assemblers import Assemblers
from .._host.libraries import Library
from .._host.loader import variable_folders, wheel_libraries
from .._host.python import Python
from .._linking.dynamic import Dynamic, read_dynamic
from .._linking.process import Preloads, program_rpath, search_order
from .._model.errors import Unreadable
from .._model.finding import Finding, fault, note, ok
from .._model.version import Version
from .._remedies.libraries import what_installs
from .._remedies.pytorch import torch_to_install
from . import _abilities, _wheels

_SUBJECT = "PyTorch's NVRTC"


def examine(db: Database, gpu: Gpu, python: Python, assemblers: Assemblers) -> Iterator[Finding]:
    torch = python.distributions.get("torch")
    if torch is None:
        return
    folder = str(torch.locate_file("torch"))
    if not os.path.isdir(folder):  # an editable install
        folder = next(iter(python.locate("torch")), folder)
    path = os.path.join(folder, "lib", "libcaffe2_nvrtc.so")
    if os.path.isfile(path):
        try:
            yield from _judge(db, gpu, python, read_dynamic(path))
        except Unreadable as error:
            yield note("compiler_not_checked", _SUBJECT, f"{path} cannot be read: {error}.")
        except libraries.UnknownRelease as error:
            yield note("compiler_not_checked", _SUBJECT, str(error))
    elif os.path.isfile(os.path.join(folder, "lib", "caffe2_nvrtc.dll")):
        yield note("compiler_not_checked", _SUBJECT, "Libraries are followed only on Linux.")


def _places(python: Python, caller: Dynamic, soname: str) -> list[str | None]:
    # PyTorch loads the wheel's when all else fails.
    wheel = Preloads(last={name: paths[0] for name, paths in wheel_libraries(python).items()})
    rpath = (*caller.rpath, *program_rpath(python.executable))
    return search_order(soname, caller, rpath, wheel, variable_folders())


def _judge(db: Database, gpu: Gpu, python: Python, caller: Dynamic) -> Iterator[Finding]:
    soname = next((name for name in caller.needed if name.startswith("libnvrtc")), None)
    if soname is None:  # a build for ROCm
        return
    nvrtc = libraries.first("nvrtc", _places(python, caller, soname))
    if nvrtc is None:
        remedy = what_installs(soname, python.pip) or "Reinstall PyTorch."
        message = f"PyTorch finds no {soname}."
        yield fault("compiler_cannot_build", _SUBJECT, "toolkit", message, remedy)
        return
    target, uses = _abilities.own_target(db, gpu), f"PyTorch uses {nvrtc}"
    flaw = _abilities.flaw(db, gpu, nvrtc.release, target)
    known = _abilities.targets_of(db, nvrtc.release)
    falls_back = nvrtc.release < Version.of(ecosystem()["torch_nvrtc"]["falls_back_before"])
    if builtins := libraries.lacks_builtins(nvrtc):
        message = f"{uses}, whose {builtins} is missing. ({nvrtc.path})"
        yield fault(
            "compiler_cannot_build", _SUBJECT, "toolkit", message, _wheels.repair(python, nvrtc)
        )
    elif flaw is None:
        yield ok("compiler_ok", _SUBJECT, f"{uses}, which builds {target}. ({nvrtc.path})")
    elif _abilities.is_past_the_database(db, gpu, nvrtc.release):
        yield note("compiler_not_checked", _SUBJECT, f"{uses}, which the database does not know.")
    elif falls_back and all(each.capability < target.capability for each in known):
        message = f"{uses}, which {flaw}. It writes PTX for the driver to compile. ({nvrtc.path})"
        yield note("compiler_limited", _SUBJECT, message)
    else:
        message = (
            f"{uses}, which {flaw}. What it compiles at run time fails, such as prod and the "
            f"complex and special functions. ({nvrtc.path})"
        )
        yield fault(
            "compiler_cannot_build", _SUBJECT, "toolkit", message, _cure(db, gpu, python, nvrtc)
        )


def _cure(db: Database, gpu: Gpu, python: Python, nvrtc: Library) -> str:
    if another := torch_to_install(db, gpu, python=python):
        return another
    target = _abilities.own_target(db, gpu)
    release = _abilities.best_release(
        db, gpu, lambda each: not _abilities.flaw(db, gpu, each, target), nvrtc.release.major
    )
    if release:
        return _wheels.install(python, ["nvrtc"], release, [nvrtc])
    otherwise = f"Install a PyTorch that was built with a CUDA that knows {target}."
    return _abilities.when_no_release_suits(db, gpu, otherwise)

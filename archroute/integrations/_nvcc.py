"""The nvcc that a build would run. Builds differ in where they look, so there may be several."""

from __future__ import annotations

import contextlib
import os
import shlex
import shutil
from collections.abc import Iterator
from typing import NamedTuple

from .._database.database import Database
from .._database.lookup import Gpu
from .._host.assemblers import Assemblers
from .._host.libraries import lacks_front_end
from .._host.python import Python
from .._model.errors import InvalidInput
from .._model.finding import Finding, fault, note, ok
from .._model.text import listing
from .._model.version import Version
from .._remedies.commands import export_first
from .._remedies.distributions import version_file
from . import _abilities, _wheels

_HOME_VARIABLES = ("CUDA_HOME", "CUDA_PATH")  # the first that is set counts
_PROGRAM_VARIABLES = ("CUDACXX", "PYTORCH_NVCC")  # CMake's, and PyTorch's
_SYSTEM_TOOLKIT = "/usr/local/cuda"


class _Choice(NamedTuple):
    variable: str  # the one that changes it
    path: str
    words: str
    is_chosen: bool = True  # by the person; a toolkit that merely lies there may serve nothing


def examine(db: Database, gpu: Gpu, python: Python, assemblers: Assemblers) -> Iterator[Finding]:
    by_file: dict[str, list[_Choice]] = {}
    for choice in _choices(python):
        by_file.setdefault(os.path.realpath(choice.path), []).append(choice)
    target = _abilities.own_target(db, gpu)
    for choices in by_file.values():
        path, where = choices[0].path, listing(each.words for each in choices)
        try:
            build = assemblers.build_of(path, "nvcc")
        except InvalidInput as error:
            yield note("compiler_not_checked", "nvcc", f"The nvcc {where}: {error.message}")
            continue
        subject, release, it = f"nvcc {build}", Version.of(build), f"The nvcc {where}"
        if _abilities.is_past_the_database(db, gpu, release):
            yield note("compiler_not_checked", subject, f"{it} is newer than the database.")
        elif flaw := _abilities.flaw(db, gpu, release, target):
            message = f"{it} {flaw}. Only new builds are affected. ({path})"
            remedy = _cure(db, gpu, python, assemblers, choices, release)
            if any(each.is_chosen for each in choices):
                yield fault("compiler_cannot_build", subject, "toolkit", message, remedy)
            else:
                yield note("compiler_limited", subject, message, remedy)
        else:
            yield ok("compiler_ok", subject, f"{it} builds {target}. ({path})")
            yield from _against_torch(python, choices, subject, release)


def _torch_cuda(python: Python) -> Version | None:
    torch = python.distributions.get("torch")
    return Version.read(version_file(torch, "torch").get("cuda", "")) if torch else None


def _home_variable() -> str | None:
    return next(filter(os.environ.get, _HOME_VARIABLES), None)


def _choices(python: Python) -> Iterator[_Choice]:
    if on_path := shutil.which("nvcc"):
        yield _Choice("PATH", os.path.abspath(on_path), "first on PATH")
    if variable := _home_variable():
        if path := shutil.which(os.path.join(os.environ[variable], "bin", "nvcc")):
            yield _Choice(variable, os.path.abspath(path), f"in {variable}")
    elif (
        not on_path
        and _torch_cuda(python)
        and (path := shutil.which(f"{_SYSTEM_TOOLKIT}/bin/nvcc"))
    ):
        yield _Choice(_HOME_VARIABLES[0], path, "that PyTorch's extensions fall back on", False)
    for variable in _PROGRAM_VARIABLES:
        value = os.environ.get(variable, "")
        # It may hold a launcher and options, as in `ccache nvcc -w`.
        named = (word for word in (value, *value.split()) if os.path.basename(word) == "nvcc")
        if path := next(filter(None, map(shutil.which, named)), None):
            yield _Choice(variable, os.path.abspath(path), f"that {variable} names")


def _against_torch(
    python: Python, choices: list[_Choice], subject: str, release: Version
) -> Iterator[Finding]:
    cuda = _torch_cuda(python)
    deciding = (_home_variable(),) if _home_variable() else ("PATH", _HOME_VARIABLES[0])
    if cuda and cuda.major != release.major and any(each.variable in deciding for each in choices):
        message = (
            f"PyTorch was built with CUDA {cuda}, and its setuptools builder refuses {release}."
        )
        remedy = f"To build an extension, set CUDA_HOME to a CUDA {cuda.major} toolkit."
        yield note("compiler_limited", subject, message, remedy)


def _others(assemblers: Assemblers) -> Iterator[tuple[str, Version]]:
    """Each whole nvcc on the host."""
    beside = (os.path.dirname(str(each.toolkit.path)) for each in assemblers.search().working)
    for folder in dict.fromkeys(map(os.path.abspath, filter(None, [*beside, *os.get_exec_path()]))):
        path = shutil.which(os.path.join(folder, "nvcc"))
        if path and not lacks_front_end(folder):
            with contextlib.suppress(InvalidInput):
                yield path, Version.of(assemblers.build_of(path, "nvcc"))


def _cure(
    db: Database,
    gpu: Gpu,
    python: Python,
    assemblers: Assemblers,
    choices: list[_Choice],
    present: Version,
) -> str:
    target, torch = _abilities.own_target(db, gpu), _torch_cuda(python)

    def suits(release: Version) -> bool:
        return not _abilities.flaw(db, gpu, release, target)

    able = [(path, release) for path, release in _others(assemblers) if suits(release)]
    if able:
        path, release = max(able, key=lambda each: bool(torch and each[1].major == torch.major))
        exports = " && ".join(_export(choice.variable, path) for choice in choices)
        return f"Use this host's CUDA {release}: {exports}"
    majors = ((torch or present).major, None)
    wanted = next(filter(None, (_abilities.best_release(db, gpu, suits, m) for m in majors)), None)
    if wanted is None:
        return _abilities.when_no_release_suits(db, gpu, f"Install a toolkit that knows {target}.")
    variables = listing(choice.variable for choice in choices)
    advice = f"Install the CUDA {wanted} toolkit, and have {variables} lead to it."
    if not _wheels.conda_has_parts_of(wanted):
        return advice
    command = f"conda install -c conda-forge cuda-nvcc cuda-version={wanted}"
    return f"{advice} In a conda environment: {command}"


def _export(variable: str, nvcc: str) -> str:
    if variable == "PATH":
        return export_first(variable, os.path.dirname(nvcc))
    home = os.path.dirname(os.path.dirname(nvcc))
    return f"export {variable}={shlex.quote(home if variable in _HOME_VARIABLES else nvcc)}"

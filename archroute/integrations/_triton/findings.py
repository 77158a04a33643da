"""Triton, as `doctor` reports it."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from ..._database.database import Database
from ..._database.lookup import Gpu
from ..._host.assemblers import Assemblers
from ..._host.python import Python
from ..._host.triton import Triton, find_triton
from ..._model.errors import InvalidInput, NoRoute
from ..._model.finding import Finding, fault, note, ok
from ..._routing import triton as releases
from .assembler import TritonNeeds
from .environment import Environment, without_a_shell

_SUBJECT = "Triton's ptxas"


def examine(db: Database, gpu: Gpu, python: Python, assemblers: Assemblers) -> Iterator[Finding]:
    triton = find_triton(python)
    if triton is None:
        return
    needs = TritonNeeds(db, gpu, triton, assemblers, python)
    try:
        found = needs.environment()
    except (NoRoute, InvalidInput) as error:
        if needs.release_aborts():
            yield fault("compiler_cannot_build", "Triton", "package", error.message, error.remedy)
        else:
            yield fault("compiler_cannot_build", _SUBJECT, "toolkit", error.message, error.remedy)
        return
    if found.variables:
        remedy = without_a_shell(found, python) or _exports(found, gpu, python)
        yield fault("compiler_needs_ptxas", _SUBJECT, "toolkit", found.reason, remedy)
    else:
        yield ok("compiler_ok", _SUBJECT, f"{found.reason} ({found.ptxas})")
    yield from _doubts(needs, triton)


def _exports(found: Environment, gpu: Gpu, python: Python) -> str:
    command = ["archroute", "env", str(gpu.capability)]
    if gpu.driver:
        command += ["--driver", str(gpu.driver.cuda)]
    if python.program:
        command += ["--python", python.program]
    settings = ", ".join(f"{name} to {path}" for name, path in found.variables.items())
    return f'Run: eval "$({shlex.join(command)})". It sets {settings}.'


def _doubts(needs: TritonNeeds, triton: Triton) -> Iterator[Finding]:
    gpu, name = needs.gpu.capability, f"Triton {triton.version}"
    if needs.release_aborts():
        message = f"The release of {name} aborts for GPU {gpu}. This build from git may not."
        yield note("compiler_not_checked", "Triton", message, needs.upgrade(triton))
    elif releases.measured(triton.version) is None:
        message = f"Only the ptxas of {name} was checked, and not what its own compiler builds."
        yield note("compiler_not_checked", "Triton", message)
    elif releases.lacks_half_dot(triton.version, gpu):
        message = f"For GPU {gpu}, {name} aborts on a tl.dot of 16-bit floats. Other kernels build."
        yield note("compiler_limited", "Triton", message, needs.upgrade(triton))

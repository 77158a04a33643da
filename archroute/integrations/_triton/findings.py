"""Triton, as `doctor` reports it."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from ..._database.database import Database
from ..._database.lookup import Gpu
from ..._host.assemblers import Assemblers
from ..._host.python import Python
from ..._model.errors import InvalidInput, NoRoute
from ..._model.finding import Finding, fault, ok
from .assembler import TritonNeeds
from .installed import find_triton

_SUBJECT = "Triton's ptxas"


def examine(db: Database, gpu: Gpu, python: Python, assemblers: Assemblers) -> Iterator[Finding]:
    triton = find_triton(python)
    if triton is None:
        return
    try:
        found = TritonNeeds(db, gpu, triton, assemblers, python.pip).environment()
    except (NoRoute, InvalidInput) as error:
        yield fault("compiler_cannot_build", _SUBJECT, "toolkit", error.message, error.remedy)
        return
    if not found.variables:
        yield ok("compiler_ok", _SUBJECT, f"{found.reason} ({found.ptxas})")
        return
    command = ["archroute", "env", str(gpu.capability)]
    if gpu.driver:
        command += ["--driver", str(gpu.driver.cuda)]
    if python.program:
        command += ["--python", python.program]
    settings = ", ".join(f"{name} to {path}" for name, path in found.variables.items())
    remedy = f'Run: eval "$({shlex.join(command)})". It sets {settings}.'
    yield fault("compiler_needs_ptxas", _SUBJECT, "toolkit", found.reason, remedy)

"""What must be set for Triton to compile for this GPU?"""

from __future__ import annotations

from .._host.assemblers import Assemblers
from .._host.python import python_at
from ..integrations._triton.assembler import TritonNeeds
from ..integrations._triton.environment import Environment
from ..integrations._triton.installed import find_triton
from .session import GpuName, PathName, Session, VersionName


def ask_env(
    session: Session,
    *,
    gpu: GpuName | None,
    driver: VersionName | None,
    python: PathName | None = None,
) -> Environment:
    named = session.gpu(gpu, driver)
    interpreter = python_at(python)
    assemblers = session.assemblers if python is None else Assemblers(session.db, interpreter)
    triton = find_triton(interpreter)
    return TritonNeeds(session.db, named, triton, assemblers, interpreter.pip).environment()

"""What must be set for Triton to compile for this GPU?"""

from __future__ import annotations

from .._host.assemblers import Assemblers
from .._host.python import Python
from .._host.triton import find_triton
from ..integrations._triton.assembler import TritonNeeds
from ..integrations._triton.environment import Environment
from .session import GpuName, Session, VersionName


def ask_env(
    session: Session,
    *,
    gpu: GpuName | None,
    driver: VersionName | None,
    python: Python | None = None,
) -> Environment:
    """`python` is by default the one that is running."""
    named = session.gpu(gpu, driver)
    assemblers = session.assemblers if python is None else Assemblers(session.db, python)
    python = python or Python()
    return TritonNeeds(session.db, named, find_triton(python), assemblers, python).environment()

"""What must be set for Triton to compile for this GPU?"""

from __future__ import annotations

from .._host.python import Python
from ..integrations._triton.assembler import TritonNeeds
from ..integrations._triton.environment import Environment
from ..integrations._triton.installed import find_triton
from .session import GpuName, Session, VersionName


def ask_env(session: Session, *, gpu: GpuName | None, driver: VersionName | None) -> Environment:
    named = session.gpu(gpu, driver)
    return TritonNeeds(session.db, named, find_triton(Python()), session.assemblers).environment()

"""What is known of this GPU, or of every one?"""

from __future__ import annotations

from .._routing.description import Architecture, architecture
from .session import GpuName, Session


def ask_architecture(session: Session, *, gpu: GpuName | None) -> Architecture:
    return architecture(session.db, session.gpu(gpu).capability)


def ask_architectures(session: Session) -> tuple[Architecture, ...]:
    return tuple(architecture(session.db, gpu) for gpu in session.db.architectures)

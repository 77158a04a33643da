"""Which features are there, and which targets have them?"""

from __future__ import annotations

from .._database import lookup
from .._routing.description import Feature, all_features
from .._routing.matrix import Matrix, matrix
from .session import Session, VersionName


def ask_features(session: Session) -> tuple[Feature, ...]:
    return tuple(all_features(session.db))


def ask_matrix(session: Session, *, toolkit: VersionName) -> Matrix:
    return matrix(session.db, lookup.toolkit(session.db, toolkit))

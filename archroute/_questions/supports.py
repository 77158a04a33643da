"""Does this target have that feature?"""

from __future__ import annotations

from .._database import lookup
from .._routing import features
from .session import Session, VersionName


def ask_supports(session: Session, *, target: str, feature: str, toolkit: VersionName) -> bool:
    db = session.db
    known, name = lookup.target(db, target), lookup.feature(db, feature)
    return name in features.lowest_ptx(db, known, lookup.toolkit(db, toolkit))

"""Is this vendored copy of the answers current? Unless only that is asked, make it so."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from .._database.database import Database
from .._exports import cmake, copies, header, package, table
from .._exports.stamp import stamp
from .._model.errors import InvalidInput
from .._model.record import Record
from .._model.text import choice, path_text, quote, typed_path
from .session import PathName, Session

_PACKAGE = "python"
_FILES: dict[str, Callable[[Database], str]] = {
    "header": header.render,
    "cmake": cmake.render,
    "json": table.render,
}

# `outdated` is from another database. `differs` was edited, or written by another archroute.
State = Literal["current", "missing", "outdated", "differs"]


class Export(Record):
    """One vendored copy.

    Attributes:
        kind: What it is: header, cmake, python or json.
        path: Where it is.
        digest: That of the database, with its overlays.
        found: How the copy stood before the command.
        changed: The files that were written or removed, or with `check` would be.
    """

    kind: str
    path: str
    digest: str
    found: State
    changed: tuple[str, ...]


def ask_export(session: Session, *, kind: str, path: PathName, check: bool) -> Export:
    db, named = session.db, _kind(kind)
    if not path_text(path).strip():
        raise InvalidInput(f"{quote(path)} is not a path.", "Name the place to write.")
    if named != _PACKAGE and path_text(path).endswith(("/", os.sep)):
        raise InvalidInput(f"{quote(path)} is a folder.", "Name the file to write in it.")
    place = Path(typed_path(path_text(path)))
    try:
        if named == _PACKAGE:
            changes = copies.changes_to_folder(place, stamp(db, named), package.render(db))
        else:
            changes = copies.changes_to_file(place, named, _FILES[named](db))
        if not check:
            copies.apply(changes)
    except OSError as error:
        raise InvalidInput(
            f"Cannot use {place}: {error.strerror}.", "Name a place that you can read and write."
        ) from None
    return Export(
        kind=named,
        path=str(place),
        digest=db.digest,
        found=_state(db, changes),
        changed=tuple(map(str, [*changes.remove, *changes.write])),
    )


def ask_export_text(session: Session, *, kind: str) -> str:
    named = _kind(kind)
    if named == _PACKAGE:
        raise InvalidInput("A package cannot be printed.", "Name the folder to write.")
    return _FILES[named](session.db)


def _kind(value: object) -> str:
    return choice(value, "kind of export", [*_FILES, _PACKAGE])


def _state(db: Database, changes: copies.Changes) -> State:
    if changes.earlier is None:
        return "missing"
    if not (changes.write or changes.remove):
        return "current"
    return "differs" if db.digest in changes.earlier else "outdated"

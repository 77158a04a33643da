"""The overlay that is learned into. Its owner, or another run, may change it at any time."""

from __future__ import annotations

import os
from collections.abc import Callable

from filelock import SoftFileLock, Timeout

from .._database import document, overlay
from .._database.amending import amended, as_lines
from .._database.document import Document
from .._database.schema import FORMAT
from .._host.saving import write_whole
from .._model.errors import InvalidInput, Unavailable
from .learn import Addition, Lesson

_HEADER = "# An archroute overlay: set ARCHROUTE_DATA to its path. You may edit it by hand.\n"
_WAIT_SECONDS = 60


def existing(path: str) -> Document | None:
    """The overlay that is at `path` now, which learning adds to."""
    if os.path.isdir(path) or not os.access(os.path.dirname(os.path.realpath(path)), os.W_OK):
        raise InvalidInput(
            f"Cannot write {path}.", "Name a file in a folder that you can write to."
        )
    return document.read(path) if os.path.exists(path) and os.path.getsize(path) else None


def add_to(path: str, learn: Callable[[Document | None], Lesson]) -> Lesson:
    """`learn` says what a file of that content lacks. It is asked again if the file changes."""
    lock = f"{os.path.realpath(path)}.lock"
    try:
        with SoftFileLock(lock, timeout=_WAIT_SECONDS):
            while True:
                earlier = existing(path)
                lesson = learn(earlier)
                if _saved(path, earlier, lesson.addition):
                    return lesson
    except Timeout:
        raise Unavailable(
            f"Another run has held {path} for {_WAIT_SECONDS} seconds, so nothing was written.",
            f"If no other `archroute verify` is running, delete {lock}.",
        ) from None
    except OSError as error:
        raise InvalidInput(
            f"Cannot write {path}: {error.strerror}.", "It is unchanged; name another file."
        ) from None


def _saved(path: str, earlier: Document | None, addition: Addition) -> bool:
    if earlier and not addition:
        return True
    text = (
        _with(earlier, addition) if earlier else _HEADER + as_lines({"format": FORMAT} | addition)
    )
    now = existing(path)  # an editor takes no lock
    if (now and now.raw) != (earlier and earlier.raw):
        return False
    write_whole(path, text, backup=bool(earlier))
    return True


def _with(earlier: Document, addition: Addition) -> str:
    """The new text is read back first, since YAML has more forms than can be foreseen."""
    text, expected = amended(earlier, addition), overlay.merge(earlier.content, addition)
    try:
        content = document.parse(earlier.path, text.encode()).content
    except InvalidInput:
        content = None
    if content is None or overlay.merge(content, addition) != expected:
        raise InvalidInput(
            f"Cannot add to {earlier.path} as it is laid out, so it is unchanged.",
            "Learn into a new file, and name both in ARCHROUTE_DATA.",
        )
    return text

"""The standard streams, which may be closed, full or broken, and in any encoding."""

from __future__ import annotations

import io
import os
import sys
from typing import Any, TextIO

_USUAL_WIDTH = 80


class _Forgiving(io.FileIO):
    """A warning that cannot be written must not cost the answer, or change the exit status."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def prepare() -> None:
    """A closed stream becomes the null device, so that no file is later opened in its place."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            null = os.open(os.devnull, os.O_RDWR)  # the lowest free number, which is the stream's
            os.set_inheritable(null, True)
            setattr(sys, name, open(null, mode, closefd=False))  # noqa: SIM115
    if sys.__stderr__ and sys.stderr is sys.__stderr__:
        raw = _Forgiving(sys.__stderr__.fileno(), "w", closefd=False)
        sys.stderr = io.TextIOWrapper(raw, sys.__stderr__.encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def discard_output() -> None:
    """After a failed write. Python would fail again when it flushes stdout at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def write_exactly(text: str) -> None:
    """For a program to read: a path comes out as the bytes that name it, whatever the locale."""
    if not isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.write(text)
        return
    try:
        data = os.fsencode(text)
    except UnicodeEncodeError:  # it is no path, then
        data = text.encode(errors="surrogateescape")
    sys.stdout.flush()
    while data:  # an unbuffered stream may take only a part
        data = data[sys.stdout.buffer.write(data) :]


def columns(stream: TextIO) -> int | None:
    """The width to fit; None for a pipe or a file, unless COLUMNS gives one."""
    given = os.environ.get("COLUMNS", "")
    if given.isdecimal() and len(given) < 6 and int(given):
        return int(given)
    if not stream.isatty():
        return None
    return os.get_terminal_size(stream.fileno()).columns or _USUAL_WIDTH


def prose_width() -> int:
    return columns(sys.stdout) or _USUAL_WIDTH

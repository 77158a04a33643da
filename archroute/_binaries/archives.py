"""The members of static libraries and of zip files such as wheels."""

from __future__ import annotations

import io
import lzma
import shutil
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

from .._model.errors import Unreadable
from .source import MIB, Budget, Window

AR_MAGIC, THIN_AR_MAGIC = b"!<arch>\n", b"!<thin>\n"
ZIP_MAGICS = (b"PK\x03\x04", b"PK\x05\x06")
HEAD_BYTES = 4096
_AR_HEADER = "16s32x10s2s"
_IN_MEMORY_BYTES = 8 * MIB
_ZIP_DIRECTORY_BYTES = 64 * MIB
_ZIP_ERRORS = (
    zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error,
    EOFError, OSError, OverflowError, RuntimeError, ValueError,
)  # fmt: skip

# A member's name, and how to open it. Opening gives None for a member of no interest.
Member = tuple[str, Callable[[], AbstractContextManager[Window | None]]]


def ar_members(window: Window, budget: Budget) -> Iterator[Member]:
    offset, long_names = len(AR_MAGIC), Window(window.file, 0, 0)
    while offset < window.size:
        budget.count()
        name, digits, end = window.fields(_AR_HEADER, offset, "an archive member")
        if end != b"`\n" or not digits.strip().isdigit():
            raise Unreadable(f"the archive member at byte {offset} is corrupt")
        body = window.part(offset + struct.calcsize(_AR_HEADER), int(digits), "an archive member")
        offset += struct.calcsize(_AR_HEADER) + body.size + body.size % 2
        name = name.rstrip()
        if name == b"//":
            long_names = body
        elif name[:1] == b"/" and name[1:].isdigit():
            name = long_names.peek(int(name[1:]), 256).partition(b"\n")[0]
        elif name[:3] == b"#1/" and name[3:].isdigit():  # BSD keeps long names in the body
            size = int(name[3:])
            name = body.peek(0, min(size, 256)).rstrip(b"\0")
            body = body.part(size, body.size - size, "an archive member")
        if not name.startswith(b"/"):
            yield name.rstrip(b"/").decode(errors="replace"), partial(nullcontext, body)


class _WindowFile(io.RawIOBase):
    """A window as the file that zipfile wants."""

    def __init__(self, window: Window) -> None:
        self._window, self._position = window, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        position = offset + (0, self._position, self._window.size)[whence]
        if position < 0:
            raise OSError("an offset lies before the start of the file")
        self._position = position
        return position

    def read(self, size: int = -1) -> bytes:
        if size > _ZIP_DIRECTORY_BYTES:
            raise Unreadable(f"its directory passes the limit of {_ZIP_DIRECTORY_BYTES // MIB} MiB")
        start = min(self._position, self._window.size)
        data = self._window.peek(start, _ZIP_DIRECTORY_BYTES if size < 0 else size)
        self._position += len(data)
        return data


def zip_members(
    window: Window, budget: Budget, wanted: Callable[[bytes], bool]
) -> Iterator[Member]:
    try:
        archive = zipfile.ZipFile(_WindowFile(window))
    except _ZIP_ERRORS as error:
        raise Unreadable(f"its zip directory is truncated or corrupt ({error})") from None
    members = archive.infolist()
    budget.count(len(members))
    budget.unpack(sum(member.file_size for member in members))  # zipfile holds members to these
    for member in members:
        if member.file_size:
            yield member.filename, partial(_unzipped, archive, member, wanted)


@contextmanager
def _unzipped(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, wanted: Callable[[bytes], bool]
) -> Iterator[Window | None]:
    # zipfile unpacks the other methods without a bound on the output.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("it is compressed with a method other than deflate")
    with tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES) as copy:
        try:
            with archive.open(member) as stream:
                if wanted(head := stream.read(HEAD_BYTES)):
                    copy.write(head)
                    shutil.copyfileobj(stream, copy, MIB)
        except _ZIP_ERRORS as error:
            raise Unreadable(f"it cannot be unpacked ({str(error)[:200]})") from None
        yield Window(copy, 0, copy.tell()) if copy.tell() else None

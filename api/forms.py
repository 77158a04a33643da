"""An upload as `curl -F` or a browser sends it: one file, and perhaps some fields."""

from __future__ import annotations

import binascii
import contextlib
import io
from typing import NamedTuple

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File, FormParser, parse_options_header

from archroute._model.errors import InvalidInput

from . import limits
from .parsing import Sent
from .problems import Refusal

_SEND_ONE_FILE = "Send one file in each request, as in: curl -F file=@libfoo.so URL"


class Form(NamedTuple):
    file: bytes
    fields: list[tuple[str, str]]


def form_of(sent: Sent) -> Form:
    files, fields = _parts(sent)
    if not files:  # some clients give the file no name, which makes it a field
        files = [value for name, value in fields if name == "file"]
        fields = [(name, value) for name, value in fields if name != "file"]
    if len(files) != 1:
        raise InvalidInput(f"The form holds {len(files) or 'no'} files.", _SEND_ONE_FILE)
    return Form(files[0], [(name, value.decode(errors="replace")) for name, value in fields])


def _parts(sent: Sent) -> tuple[list[bytes], list[tuple[str, bytes]]]:
    files: list[bytes] = []
    fields: list[tuple[str, bytes]] = []
    is_whole = False

    def on_part(part: Field | File) -> None:
        if len(files) + len(fields) >= limits.FORM_PARTS:
            raise InvalidInput(f"The form has over {limits.FORM_PARTS} parts.", _SEND_ONE_FILE)
        if isinstance(part, File):
            assert isinstance(part.file_object, io.BytesIO)
            files.append(part.file_object.getvalue())
        else:
            fields.append(((part.field_name or b"").decode(errors="replace"), part.value or b""))

    def on_end() -> None:
        nonlocal is_whole
        is_whole = True

    boundary = parse_options_header(sent.content_type)[1].get(b"boundary")
    in_memory = {"MAX_MEMORY_FILE_SIZE": limits.UPLOAD_BYTES}  # its own files would have names
    with contextlib.suppress(FormParserError, binascii.Error):
        kind = "multipart/form-data"
        FormParser(kind, on_part, on_part, on_end, boundary, config=in_memory).write(sent.body)
    if not is_whole:
        cause = "The multipart body is malformed, cut short, or lacks its boundary."
        raise Refusal(400, "bad_request", cause, _SEND_ONE_FILE)
    return files, fields

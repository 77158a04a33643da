"""Receiving a request's body, within the limits on its size and its pace."""

from __future__ import annotations

import asyncio
import contextlib
import tempfile
import time
from collections.abc import AsyncIterator
from typing import IO

from starlette.requests import Request

from archroute._model.text import quote

from . import limits, problems
from .parsing import Sent, too_large
from .problems import Refusal


def head_of(request: Request) -> Sent:
    """All but the body."""
    encoding = request.headers.get("content-encoding", "").lower()
    if encoding not in ("", "identity", "gzip", "x-gzip"):
        cause = f"The service does not read the Content-Encoding {quote(encoding)}."
        raise Refusal(400, "bad_request", cause, "Send the body uncompressed, or in gzip.")
    return Sent(
        content_type=request.headers.get("content-type", ""),
        is_gzipped=encoding.endswith("gzip"),
        query=request.scope["query_string"],
    )


async def with_json_body(request: Request, if_too_large: str) -> Sent:
    head = head_of(request)
    chunks = [chunk async for chunk in _chunks(request, limits.JSON_BYTES, if_too_large)]
    return head._replace(body=b"".join(chunks))


@contextlib.asynccontextmanager
async def stored_upload(request: Request) -> AsyncIterator[IO[bytes]]:
    """The file has no name, so none is left behind however the server ends."""
    remedy = "Use `archroute check` on the file."
    try:
        with tempfile.TemporaryFile(prefix="archroute-") as file:
            async for chunk in _chunks(request, limits.UPLOAD_BYTES, remedy):
                file.write(chunk)
            file.flush()
            yield file
    except OSError as error:
        cause = f"The upload cannot be stored: {error.strerror}."
        raise Refusal(503, "unavailable", cause, "Try again later.") from None


async def _chunks(request: Request, most: int, if_too_large: str) -> AsyncIterator[bytes]:
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large(most, if_too_large)
    started, received, has_more = time.monotonic(), 0, True
    while has_more:
        lag = time.monotonic() - started - received / limits.SLOWEST_BYTES_A_SECOND
        try:
            message = await asyncio.wait_for(request.receive(), limits.IDLE_SECONDS - max(lag, 0))
        except asyncio.TimeoutError:
            cause = (
                f"The body stopped for {limits.IDLE_SECONDS} seconds, or came at less than "
                f"{limits.SLOWEST_BYTES_A_SECOND >> 10} KiB a second."
            )
            raise Refusal(408, "timeout", cause, "Send the request again.") from None
        if message["type"] == "http.disconnect":
            raise problems.disconnected()
        chunk, has_more = message.get("body", b""), message.get("more_body", False)
        received += len(chunk)
        if received > most:
            raise too_large(most, if_too_large)
        yield chunk

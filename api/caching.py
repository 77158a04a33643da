"""ETags, for the GET routes whose answers depend only on the release and the facts."""

from __future__ import annotations

from starlette.requests import Request

from .direct import Reply, json_reply

_MAX_AGE_SECONDS = 300


class Validators:
    def __init__(self, version: str) -> None:
        self._etag = f'"{version}"'.encode()
        self._headers = (
            (b"etag", self._etag),
            (b"cache-control", f"public, max-age={_MAX_AGE_SECONDS}".encode()),
        )

    def reply(self, request: Request, body: bytes) -> Reply:
        for name, value in request.scope["headers"]:
            if name == b"if-none-match" and (self._etag in value or value == b"*"):
                return Reply(304, [*self._headers], b"")
        return json_reply(body, *self._headers)

"""ETags, and a bounded cache of whole responses to the GET routes that depend only on the facts."""

from __future__ import annotations

from typing import NamedTuple

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_CACHED_PATHS = ("/v1/route", "/v1/compare", "/v1/architectures", "/v1/features")
_MOST_BYTES = 8 << 20
_ENTRY_OVERHEAD = 1024
_MAX_AGE_SECONDS = 300


class _Stored(NamedTuple):
    route: object
    headers: list[tuple[bytes, bytes]]
    body: bytes


class ResponseCache:
    def __init__(self, app: ASGIApp, version: str) -> None:
        self.app = app
        self._etag = f'"{version}"'.encode()
        self._validators = [
            (b"etag", self._etag),
            (b"cache-control", f"public, max-age={_MAX_AGE_SECONDS}".encode()),
        ]
        self._stored: dict[tuple[str, bytes], _Stored] = {}
        self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or not scope["path"].startswith(_CACHED_PATHS):
            return await self.app(scope, receive, send)
        stored = self._stored.get((scope["path"], scope["query_string"]))
        if stored is None and (stored := await self._fill(scope, receive, send)) is None:
            return
        scope["route"] = stored.route  # for the metrics
        unchanged = self._client_has_it(scope)
        headers = self._validators if unchanged else stored.headers
        await send(
            {"type": "http.response.start", "status": 304 if unchanged else 200, "headers": headers}
        )
        await send({"type": "http.response.body", "body": b"" if unchanged else stored.body})

    async def _fill(self, scope: Scope, receive: Receive, send: Send) -> _Stored | None:
        """Run the route. An error is sent on as it is, and not kept."""
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        await self.app(scope, receive, collect)
        if messages[0]["status"] != 200:
            for message in messages:
                await send(message)
            return None
        body = b"".join(message.get("body", b"") for message in messages[1:])
        stored = _Stored(scope.get("route"), [*messages[0]["headers"], *self._validators], body)
        size = len(body) + len(scope["path"]) + len(scope["query_string"]) + _ENTRY_OVERHEAD
        if self._bytes + size > _MOST_BYTES:
            self._stored, self._bytes = {}, 0
        self._stored[scope["path"], scope["query_string"]] = stored
        self._bytes += size
        return stored

    def _client_has_it(self, scope: Scope) -> bool:
        return any(
            name == b"if-none-match" and (self._etag in value or value == b"*")
            for name, value in scope["headers"]
        )

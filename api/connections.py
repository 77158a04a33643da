"""The limits on a connection before a request reaches the application, and after its answer.

uvicorn would keep headers of any size, and wait for them, or for a reader, without end.
"""

from __future__ import annotations

import asyncio
from http import HTTPStatus

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from . import limits, problems
from .answers import encoded
from .problems import Refusal


class LimitedConnection(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._head_room = limits.HEAD_BYTES
        self._last_wait = self._waits_for()
        self._watch = self.loop.call_later(limits.IDLE_SECONDS, self._look_for_progress)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(b"")  # for its keep-alive timer
        while data and not self.transport.is_closing():
            allowed, data = data[: self._head_room], data[self._head_room :]
            self._head_room -= len(allowed)
            self._parse(allowed)
            if not self._head_room:
                cause = f"The URL and the headers are over {limits.HEAD_BYTES >> 10} KiB."
                self._refuse(Refusal(431, "too_large", cause, "Send a long question with POST."))

    def _parse(self, data: bytes) -> None:
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            if self.parser.get_method() == b"CONNECT":
                self._refuse_as_malformed()
            else:
                self._decline_upgrade(rest=data[upgrade.args[0] :])
        except httptools.HttpParserError:
            self._refuse_as_malformed()

    def _decline_upgrade(self, rest: bytes) -> None:
        """Java's client and `curl --http2` offer HTTP/2, and the parser then drops their body."""
        lines = [b"%b %b HTTP/1.1" % (self.parser.get_method(), self.url)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self._parse(b"\r\n".join([*lines, b"", rest]))

    def on_headers_complete(self) -> None:
        self._head_room = limits.HEAD_BYTES
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def on_body(self, body: bytes) -> None:
        self._head_room = limits.HEAD_BYTES
        super().on_body(body)

    def _refuse_as_malformed(self) -> None:
        remedy = "Use plain HTTP/1.1, and write a space in a URL as %20."
        self._refuse(Refusal(400, "bad_request", "The request is not valid HTTP.", remedy))

    def _waits_for(self) -> tuple[object, int] | None:
        """The last request and its unread bytes; None while the client waits for the service."""
        unread = self.transport.get_write_buffer_size()
        is_working = self.cycle and not self.cycle.response_complete and not unread
        return None if is_working else (self.cycle, unread)

    def _look_for_progress(self) -> None:
        wait = self._waits_for()
        if wait is None or wait != self._last_wait:
            self._last_wait = wait
            self._watch = self.loop.call_later(limits.IDLE_SECONDS, self._look_for_progress)
            return
        if self.scope and not (self.cycle and self.cycle.scope is self.scope):  # half a head
            cause = f"The headers did not arrive in {limits.IDLE_SECONDS} seconds."
            self._refuse(Refusal(408, "timeout", cause, "Send the request again."))
        self.transport.abort()

    def _refuse(self, refusal: Refusal) -> None:
        if self.transport.is_closing():
            return
        body = encoded(problems.document_of(refusal))
        head = (
            f"HTTP/1.1 {refusal.status} {HTTPStatus(refusal.status).phrase}\r\n"
            f"content-type: {problems.MEDIA_TYPE}\r\n"
            f"content-length: {len(body)}\r\nconnection: close\r\n\r\n"
        )
        self.transport.write(head.encode() + body)
        self.transport.close()

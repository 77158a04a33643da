"""What holds for every request: HEAD, a path prefix, the metrics, and errors as documents."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Mapping
from http import HTTPStatus
from time import perf_counter
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from archroute._model.errors import ArchrouteError

from . import problems
from .answers import encoded
from .metrics import Metrics
from .problems import Refusal

_LOG = logging.getLogger("uvicorn.error")


def install(app: FastAPI, metrics: Metrics) -> None:
    """Call it once all the routes are there."""
    app.add_exception_handler(HTTPException, _routing_error)
    first_steps = {_first_step(getattr(route, "path", "")) for route in app.routes}
    app.add_middleware(_Front, metrics=metrics, first_steps=first_steps)


def _first_step(path: str) -> str:
    return path.lstrip("/").partition("/")[0]


class _Front:
    def __init__(self, app: ASGIApp, metrics: Metrics, first_steps: set[str]) -> None:
        self._app, self._metrics, self._first_steps = app, metrics, first_steps

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, method, is_answered = perf_counter(), scope["method"], False
        if method == "HEAD":
            scope = {**scope, "method": "GET"}

        async def sending(message: Message) -> None:
            nonlocal is_answered
            if not is_answered:
                # Before the client sees the answer, so that a scrape after it counts it.
                is_answered, seconds = True, perf_counter() - started
                self._metrics.record(scope.get("route"), method, message["status"], seconds)
            elif method == "HEAD":
                message = {**message, "body": b""}
            await send(message)

        try:
            app = self._under_prefix(scope) if scope.get("root_path") else self._app
            await app(scope, receive, sending)
        except (Exception, asyncio.CancelledError) as error:
            if is_answered:
                raise
            await _response(problems.document_of(_known(error)))(scope, receive, sending)

    def _under_prefix(self, scope: Scope) -> ASGIApp:
        """uvicorn puts the prefix before every path, so it is doubled if a proxy left it on."""
        prefix = scope["root_path"]
        path = scope["path"].removeprefix(prefix)
        if _first_step(prefix) not in self._first_steps:  # else /v1/route could mean either
            if path == prefix:  # the page's links are relative, and need the slash
                return RedirectResponse(f"{prefix}/")
            if path.startswith(f"{prefix}/"):
                scope["path"] = path
        return self._app


def _known(error: BaseException) -> ArchrouteError | Refusal:
    if isinstance(error, ArchrouteError | Refusal):
        return error
    if isinstance(error, asyncio.CancelledError):  # the server's time to drain is over
        cause = "The service is shutting down, and this request did not finish in time."
        return Refusal(503, "shutting_down", cause, "Send the request again.")
    _LOG.error("A request met an unexpected error.", exc_info=error)
    return problems.internal_error()


def _response(document: dict[str, Any], headers: Mapping[str, str] | None = None) -> Response:
    if document["status"] == HTTPStatus.TOO_MANY_REQUESTS:
        headers = {"Retry-After": "1"}
    return Response(encoded(document), document["status"], headers, problems.MEDIA_TYPE)


async def _routing_error(request: Request, error: Exception) -> Response:
    """No such path, or no such method on it."""
    assert isinstance(error, HTTPException)
    status, headers = error.status_code, dict(error.headers or {})
    if "Allow" in headers and "route" in request.scope:  # Starlette names only its first match's
        path = request.scope["route"].path
        alike = [route for route in request.app.routes if getattr(route, "path", None) == path]
        methods = {method for route in alike for method in route.methods}
        headers["Allow"] = ", ".join(sorted(methods | {"HEAD"} if "GET" in methods else methods))
    code = HTTPStatus(status).name.lower()
    document = problems.document(status, code, f"{error.detail}.", problems.SEE_THE_DOCUMENT)
    return _response(document, headers)

"""Routes that read their own requests. FastAPI matches them and describes them, and no more.

Its solving of parameters costs more than a route does, and would parse every body on the event
loop. A route's documented parameters come from the same models that it validates with.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from inspect import Parameter, Signature, getdoc
from typing import Annotated, Any, NamedTuple

from fastapi import Depends, FastAPI, Query, Request
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.types import Receive, Scope, Send

Header = tuple[bytes, bytes]


class Reply(NamedTuple):
    status: int
    headers: list[Header]
    body: bytes


Endpoint = Callable[[Request], Awaitable[Reply]]


def json_reply(body: bytes, *headers: Header) -> Reply:
    length = (b"content-length", b"%d" % len(body))
    return Reply(200, [(b"content-type", b"application/json"), length, *headers], body)


class _DirectRoute(APIRoute):
    def __init__(self, path: str, endpoint: Endpoint, **options: Any) -> None:
        super().__init__(path, endpoint, **options)

        async def app(scope: Scope, receive: Receive, send: Send) -> None:
            status, headers, body = await endpoint(Request(scope, receive))
            await send({"type": "http.response.start", "status": status, "headers": headers})
            await send({"type": "http.response.body", "body": body})

        self.app = app


def query(model: type[BaseModel]) -> dict[str, object]:
    return {"query": Annotated[model, Query()]}


def direct(
    app: FastAPI,
    method: str,
    path: str,
    tag: str,
    takes: dict[str, object] | None = None,
    **described: Any,
) -> Callable[[Endpoint], Endpoint]:
    """A decorator that adds a route. `takes` has the annotations that FastAPI would have read.

    The first line of the endpoint's docstring is its summary.
    """

    def parameters() -> None: ...

    parameters.__signature__ = Signature(  # type: ignore[attr-defined]
        [
            Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation)
            for name, annotation in (takes or {}).items()
        ]
    )

    def add(endpoint: Endpoint) -> Endpoint:
        summary, _, description = (getdoc(endpoint) or "").partition(".\n\n")
        app.router.add_api_route(
            path,
            endpoint,
            methods=[method],
            tags=[tag],
            summary=summary,
            description=description,
            dependencies=[Depends(parameters)],
            route_class_override=_DirectRoute,
            **described,
        )
        return endpoint

    return add

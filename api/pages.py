"""The pages for people, and what they load. Nothing here is a public interface."""

from functools import cache
from importlib.resources import files
from pathlib import PurePosixPath
from typing import Annotated, NamedTuple
from zlib import crc32

from fastapi import FastAPI, Header, HTTPException, Request, Response

from . import answers, page
from .asking import Asker
from .parsing import Sent

_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_SWAGGER_UI = ("swagger-ui-bundle.js", "swagger-ui.css")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_ClientsCopy = Annotated[str, Header(alias="If-None-Match")]


class _File(NamedTuple):
    content: bytes
    media_type: str
    etag: str


@cache
def _file(name: str) -> _File:
    """A name that is refused raises, and so takes no room in the cache."""
    folder = files("fastapi_offline") / "static" if name in _SWAGGER_UI else files(page)
    media_type = _MEDIA_TYPES.get(PurePosixPath(name).suffix)
    if not media_type or name not in {each.name for each in folder.iterdir()}:
        raise HTTPException(404)
    content = (folder / name).read_bytes()
    return _File(content, media_type, f'"{crc32(content):08x}"')


def _send(name: str, clients_copy: str) -> Response:
    file = _file(name)
    headers = {**_HEADERS, "ETag": file.etag}
    if file.etag in clients_copy:
        return Response(status_code=304, headers=headers)
    return Response(file.content, headers=headers, media_type=file.media_type)


def _json(body: bytes) -> Response:
    return Response(body, headers=_HEADERS, media_type="application/json")


def add_pages(app: FastAPI, asker: Asker) -> None:
    @app.get("/", include_in_schema=False)
    async def get_page(clients_copy: _ClientsCopy = "") -> Response:
        return _send("index.html", clients_copy)

    @app.get("/docs", include_in_schema=False)
    async def get_docs(clients_copy: _ClientsCopy = "") -> Response:
        return _send("docs.html", clients_copy)

    @app.get("/page/vocabulary", include_in_schema=False)
    async def get_vocabulary(request: Request) -> Response:
        return _json(await asker.once(answers.page_vocabulary, request))

    @app.get("/page/gpus", include_in_schema=False)
    async def get_gpus(request: Request) -> Response:
        sent = Sent(query=request.scope["query_string"])
        return _json(await asker.in_pool(answers.page_gpus, sent, request))

    @app.get("/page/{name}", include_in_schema=False)
    async def get_file(name: str, clients_copy: _ClientsCopy = "") -> Response:
        return _send(name, clients_copy)

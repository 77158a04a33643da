"""The pages for people, and the files that they load."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Response

_PAGE = {
    "/": ("index.html", "text/html"),
    "/page.js": ("page.js", "text/javascript"),
    "/page.css": ("page.css", "text/css"),
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _file(name: str, media_type: str) -> Callable[[], Awaitable[Response]]:
    content = (Path(__file__).parent / "page" / name).read_bytes()

    async def page() -> Response:
        return Response(content, headers=_PAGE_HEADERS, media_type=media_type)

    return page


def add_pages(app: FastAPI) -> None:
    for path, (name, media_type) in _PAGE.items():
        app.get(path, include_in_schema=False)(_file(name, media_type))

"""Assembling the application."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from functools import lru_cache

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

import archroute
from archroute._database.database import Database, current_database
from archroute._questions.session import Session

from . import front, pages, questions
from .answers import encoded
from .asking import Asker
from .caching import Validators
from .devices import Devices
from .metrics import Metrics
from .responses import Health

_DESCRIPTION = (
    "Every GET route also answers HEAD. Every error is a problem document, as `ProblemDocument` "
    "describes it. A JSON body is read whatever its content type, and may be in gzip."
)


def create_app_with_devices() -> FastAPI:
    return create_app(expose_devices=True)


def create_app(expose_devices: bool = False) -> FastAPI:
    return assemble(current_database(), expose_devices, metrics_file=None)


def assemble(db: Database, expose_devices: bool, metrics_file: int | None) -> FastAPI:
    asker = Asker(Session(db, local=False))
    validators = Validators(f"{archroute.__version__}-{db.digest}")

    @contextlib.asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        await asyncio.to_thread(asker.end_processes)

    # The stock documentation pages load scripts from the internet.
    app = FastAPI(
        title="archroute",
        version=archroute.__version__,
        summary="Route any NVIDIA GPU to its pipeline, ptxas target and PTX version.",
        description=_DESCRIPTION,
        openapi_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
    )
    questions.add_routing(app, asker, validators)  # first, because routes are tried in order
    questions.add_facts(app, asker, validators)
    questions.add_building(app, asker)
    questions.add_explaining(app, asker)
    questions.add_devices(app, Devices(db) if expose_devices else None)
    pages.add_pages(app, asker)
    _add_document(app)

    @app.get("/healthz", tags=["Server"], summary="Check health")
    async def get_health() -> Health:
        """Whether the service is up, and which facts it holds."""
        return Health(status="ok", version=archroute.__version__, database=db.digest)

    @app.get(
        "/metrics",
        tags=["Server"],
        summary="Read the metrics",
        response_class=Response,
        responses={200: {"content": {"text/plain": {}}}},
    )
    def get_metrics() -> Response:
        """Prometheus metrics, summed over all workers."""
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    metrics = Metrics([getattr(route, "path_format", "") for route in app.routes], metrics_file)
    front.install(app, metrics)
    return app


def _add_document(app: FastAPI) -> None:
    """FastAPI's own route would build it, and encode it each time, on the event loop."""

    @lru_cache(maxsize=1)
    def document(prefix: str) -> bytes:
        return encoded({**app.openapi(), "servers": [{"url": prefix}]} if prefix else app.openapi())

    @app.get("/openapi.json", include_in_schema=False)
    def get_document(request: Request) -> Response:
        return Response(document(request.scope.get("root_path", "")), media_type="application/json")

"""Assembling the application."""

from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_LATEST

import archroute
from archroute._database.database import current_database
from archroute._questions.session import Session

from . import pages, problems, questions
from .caching import ResponseCache
from .limits import BodyLimit
from .metrics import Measured, Metrics
from .responses import Health


def create_app_with_devices() -> FastAPI:
    return create_app(expose_devices=True)


def create_app(expose_devices: bool = False) -> FastAPI:
    session, metrics = Session(current_database(), local=False), Metrics()
    # The stock documentation pages load scripts from the internet.
    app = FastAPI(
        title="archroute",
        version=archroute.__version__,
        summary="Route any NVIDIA GPU to its pipeline, ptxas target and PTX version.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    problems.install(app)
    questions.add_routing(app, session)
    questions.add_facts(app, session)
    questions.add_building(app, session)
    questions.add_explaining(app, session)
    questions.add_devices(app, exposed=expose_devices)
    pages.add_pages(app)

    @app.get("/healthz")
    async def get_health() -> Health:
        """Whether the service is up, and which facts it holds."""
        return Health(status="ok", version=archroute.__version__, database=session.db.digest)

    @app.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    def get_metrics() -> Response:
        """Prometheus metrics, summed over all workers."""
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    app.add_middleware(BodyLimit)
    app.add_middleware(ResponseCache, version=f"{archroute.__version__}-{session.db.digest}")
    app.add_middleware(Measured, metrics=metrics)
    return app

"""The /v1 routes: parse, call the library, render."""

import json
from functools import cache
from typing import Annotated, Any

from fastapi import Body, FastAPI, Path, Query, Request, Response
from pydantic import Field, ValidationError

from archroute import Architecture, ArchrouteError, Host, Plan, Report, Route
from archroute._checking import loader_for
from archroute._model.record import Record
from archroute._planning import make_plan
from archroute._routing import description
from archroute._session import Session
from archroute.kernel import MmaPlan
from archroute.kernel._instructions import Chooser
from archroute.kernel._matmul import read_matmul
from archroute.kernel._select import plan_mma

from . import models, problems
from .limits import BATCH_ITEMS, UPLOAD_PATH
from .models import list_of, model_of
from .slow_work import Devices, Uploads

_BODY_ERRORS = (400, 408, 413, problems.UNPROCESSABLE)
_FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
# A malformed item gets its own error, and does not spoil the batch.
_BatchItem = Annotated[models.RouteRequest | Any, Field(union_mode="left_to_right")]
_Batch = Annotated[
    list[_BatchItem], Body(max_length=BATCH_ITEMS, examples=[[{"gpu": "H100"}, {"gpu": "GB10"}]])
]


def _json(value: object) -> Response:
    return Response(json.dumps(value, separators=(",", ":")), media_type="application/json")


def _answers(example: Record, *errors: int) -> dict[str, Any]:
    """The OpenAPI description of a route that gives one result."""
    sample = {"content": {"application/json": {"example": example.to_dict()}}}
    responses = {200: sample, **problems.documented(*errors)}
    return {"response_model": model_of(type(example)), "responses": responses}


def add_routing(app: FastAPI, session: Session) -> None:
    example = session.route("GB10", "13.0")

    @app.get("/v1/route", **_answers(example, problems.UNPROCESSABLE))
    async def get_route(query: Annotated[models.RouteQuery, Query()]) -> Response:
        """The pipeline, target and PTX version for a GPU. An empty parameter counts as left out."""
        return _json(session.route(**dict(query)).to_dict())

    @app.post("/v1/route", **_answers(example, *_BODY_ERRORS))
    async def post_route(question: models.RouteRequest) -> Response:
        """The same, with the question as JSON."""
        return _json(session.route(**dict(question)).to_dict())

    def answer(item: object) -> dict[str, Any]:
        try:
            return session.route(**dict(models.RouteRequest.model_validate(item))).to_dict()
        except ValidationError as error:
            return problems.unanswerable(problems.invalid(error.errors()))
        except ArchrouteError as error:
            return problems.unanswerable(error)

    @app.post(
        "/v1/routes",
        response_model=list_of(model_of(Route) | problems.ProblemDocument),
        responses=problems.documented(*_BODY_ERRORS),
    )
    def post_routes(batch: _Batch) -> Response:
        """A route or a problem document for each question, in order."""
        return _json([answer(item) for item in batch])


def add_facts(app: FastAPI, session: Session) -> None:
    db = session.db
    architectures = cache(lambda: [each.to_dict() for each in description.all_architectures(db)])
    features = cache(lambda: [each.to_dict() for each in description.all_features(db)])

    def describe(gpu: str) -> Architecture:
        return description.architecture(db, session.gpu(gpu)[0].capability)

    @app.get("/v1/architectures", response_model=list_of(model_of(Architecture)))
    def get_architectures() -> Response:
        """Every known compute capability."""
        return _json(architectures())

    @app.get("/v1/architectures/{gpu}", **_answers(describe("GB10"), 404, problems.UNPROCESSABLE))
    async def get_architecture(gpu: Annotated[str, Path(examples=["GB10"])]) -> Response:
        """One GPU's targets, limits and products, with the evidence."""
        return _json(describe(gpu).to_dict())

    @app.get("/v1/features", response_model=list_of(model_of(description.Feature)))
    def get_features() -> Response:
        """Every feature, with its lowest PTX version on each target that has it."""
        return _json(features())


def add_building(app: FastAPI, session: Session) -> None:
    uploads = Uploads()

    @app.post(
        UPLOAD_PATH,
        response_model=model_of(Report),
        responses=problems.documented(*_BODY_ERRORS, 429, 503),
        openapi_extra=_FILE_BODY,
    )
    async def post_check(
        query: Annotated[models.CheckQuery, Query()], request: Request
    ) -> Response:
        """Will the file in the body run on the GPU? It is only read."""
        loader = loader_for(session, query.gpu, query.driver)
        return _json((await uploads.check(request.stream(), loader)).to_dict())

    def plan(question: models.PlanRequest) -> Plan:
        return make_plan(session, **dict(question))

    @app.post(
        "/v1/plan", **_answers(plan(models.PlanRequest(gpus="H100,B200,GB10")), *_BODY_ERRORS)
    )
    def post_plan(question: models.PlanRequest) -> Response:
        """The fewest targets to build for some GPUs, or a build list in every format."""
        return _json(plan(question).to_dict())

    def mma(question: models.MmaRequest) -> MmaPlan:
        matmul = read_matmul(**question.model_dump(exclude={"gpu", "toolkit"}))
        return plan_mma(Chooser(session.db, session.route(question.gpu, question.toolkit)), *matmul)

    example = models.MmaRequest(gpu="B200", a="nvfp4", b="nvfp4", tile=(128, 128, 256))

    @app.post("/v1/mma", **_answers(mma(example), *_BODY_ERRORS))
    def post_mma(question: models.MmaRequest) -> Response:
        """The MMA instruction for a tile, and whether the tile fits."""
        return _json(mma(question).to_dict())


def add_devices(app: FastAPI, exposed: bool) -> None:
    devices = Devices()

    @app.get("/v1/devices", response_model=model_of(Host), responses=problems.documented(403, 503))
    async def get_devices() -> Response:
        """The server's own driver, GPUs and assemblers."""
        if not exposed:
            raise problems.Refusal(
                403,
                "forbidden",
                "This service does not describe its own machine.",
                "Start it on a loopback address, or with --expose-devices.",
            )
        response = _json((await devices.host()).to_dict())
        response.headers["Cache-Control"] = "no-store"
        return response

"""The /v1 routes: parse, call one question, render."""

import json
from functools import cache
from typing import Annotated, Any

from fastapi import Body, FastAPI, Path, Query, Request, Response
from pydantic import Field, ValidationError

from archroute._arch_lists.plan import Plan
from archroute._explain.results import Explanation
from archroute._model.errors import ArchrouteError, InvalidInput
from archroute._model.record import Record
from archroute._model.text import quote
from archroute._questions.architecture import ask_architecture, ask_architectures
from archroute._questions.compare import ask_compare
from archroute._questions.detect import Host
from archroute._questions.explain import ask_explain
from archroute._questions.features import ask_features
from archroute._questions.mma import ask_mma
from archroute._questions.occupancy import ask_occupancy
from archroute._questions.plan import ask_plan
from archroute._questions.route import ask_route
from archroute._questions.session import Session
from archroute._routing.description import Architecture, Feature
from archroute._routing.route import Route
from archroute._verdicts.report import Report
from archroute.kernel._occupancy import Occupancy
from archroute.kernel._select import MmaPlan

from . import problems
from .limits import BATCH_ITEMS, UPLOAD_PATH
from .requests import (
    CheckQuery,
    CompareQuery,
    ExplainRequest,
    MmaRequest,
    OccupancyRequest,
    PlanRequest,
    RouteQuery,
    RouteRequest,
)
from .responses import list_of, model_of
from .slow_work import Devices, Turns, Uploads

_BODY_ERRORS = (400, 408, 413, problems.UNPROCESSABLE)
_FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
# A malformed item gets its own error, and does not spoil the batch.
_BatchItem = Annotated[RouteRequest | Any, Field(union_mode="left_to_right")]
_Batch = Annotated[
    list[_BatchItem], Body(max_length=BATCH_ITEMS, examples=[[{"gpu": "H100"}, {"gpu": "GB10"}]])
]


def _json(value: object) -> Response:
    return Response(json.dumps(value, separators=(",", ":")), media_type="application/json")


def _refuse_repeats(request: Request, but: str | None = None) -> None:
    """Starlette would keep the last of `?gpu=H100&gpu=B200`, and answer for it alone."""
    given: dict[str, str] = {}
    for name, value in request.query_params.multi_items():
        if name != but and given.setdefault(name, value) != value:
            raise InvalidInput(
                f"{quote(name)} is given twice, as {quote(given[name])} and {quote(value)}.",
                "Give it once, and send a request for each value.",
            )


def _answers(example: Record, *errors: int) -> dict[str, Any]:
    """The OpenAPI description of a route that gives one result."""
    sample = {"content": {"application/json": {"example": example.to_dict()}}}
    responses = {200: sample, **problems.documented(*errors)}
    return {"response_model": model_of(type(example)), "responses": responses}


def add_routing(app: FastAPI, session: Session) -> None:
    def route(question: RouteQuery | RouteRequest) -> Route:
        return ask_route(
            session,
            gpu=question.gpu,
            toolkit=question.toolkit,
            compiler=question.compiler,
            driver=question.driver,
            require=question.require,
            portability=question.portability,
            output=question.output,
            max_ptx=question.max_ptx,
        )

    example = ask_route(session, gpu="GB10", toolkit="13.0")

    @app.get("/v1/route", **_answers(example, problems.UNPROCESSABLE))
    async def get_route(query: Annotated[RouteQuery, Query()], request: Request) -> Response:
        """The pipeline, target and PTX version for a GPU. An empty parameter counts as left out."""
        _refuse_repeats(request, but="require")
        return _json(route(query).to_dict())

    @app.post("/v1/route", **_answers(example, *_BODY_ERRORS))
    async def post_route(question: RouteRequest) -> Response:
        """The same, with the question as JSON."""
        return _json(route(question).to_dict())

    def answer(item: object) -> dict[str, Any]:
        try:
            return route(RouteRequest.model_validate(item)).to_dict()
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
    architectures = cache(lambda: [each.to_dict() for each in ask_architectures(session)])
    features = cache(lambda: [each.to_dict() for each in ask_features(session)])
    example = ask_architecture(session, gpu="GB10")
    name = Path(description="A compute capability or a product.", examples=["GB10"])

    @app.get("/v1/architectures", response_model=list_of(model_of(Architecture)))
    def get_architectures() -> Response:
        """Every known compute capability."""
        return _json(architectures())

    @app.get("/v1/architectures/{gpu:path}", **_answers(example, 404, problems.UNPROCESSABLE))
    async def get_architecture(gpu: Annotated[str, name]) -> Response:
        """One GPU's targets, limits and products, with the evidence."""
        return _json(ask_architecture(session, gpu=gpu).to_dict())

    @app.get("/v1/features", response_model=list_of(model_of(Feature)))
    def get_features() -> Response:
        """Every feature, with its lowest PTX version on each target that has it."""
        return _json(features())

    compared = ask_compare(session, a="B200", b="RTX 5090", toolkit="13.0")

    @app.get("/v1/compare", **_answers(compared, problems.UNPROCESSABLE))
    async def get_compare(query: Annotated[CompareQuery, Query()], request: Request) -> Response:
        """What a kernel loses and gains when it moves from GPU `a` to GPU `b`."""
        _refuse_repeats(request)
        return _json(ask_compare(session, a=query.a, b=query.b, toolkit=query.toolkit).to_dict())


def add_building(app: FastAPI, session: Session) -> None:
    uploads = Uploads(session)

    @app.post(
        UPLOAD_PATH,
        response_model=model_of(Report),
        responses=problems.documented(*_BODY_ERRORS, 429, 503),
        openapi_extra=_FILE_BODY,
    )
    async def post_check(query: Annotated[CheckQuery, Query()], request: Request) -> Response:
        """Will the file in the body run on the GPU? It is only read."""
        _refuse_repeats(request)
        return _json((await uploads.check(request.stream(), query)).to_dict())

    def plan(question: PlanRequest) -> Plan:
        return ask_plan(
            session,
            gpus=question.gpus,
            toolkit=question.toolkit,
            require=question.require,
            forward=question.forward,
            arch_list=question.arch_list,
            format=question.format,
            keep=question.keep,
            kernels=question.kernels,
            cmake=question.cmake,
        )

    @app.post("/v1/plan", **_answers(plan(PlanRequest(gpus="H100,B200,GB10")), *_BODY_ERRORS))
    def post_plan(question: PlanRequest) -> Response:
        """The fewest targets to build for some GPUs, or a build list in every format."""
        return _json(plan(question).to_dict())

    def mma(question: MmaRequest) -> MmaPlan:
        return ask_mma(
            session,
            gpu=question.gpu,
            a=question.a,
            b=question.b,
            tile=question.tile,
            accumulator=question.accumulator,
            scale=question.scale,
            scale_block=question.scale_block,
            stages=question.stages,
            cta_group=question.cta_group,
            toolkit=question.toolkit,
            a_in_tmem=question.a_in_tmem,
            target=question.target,
            epilogue_bytes=question.epilogue_bytes,
            accumulator_stages=question.accumulator_stages,
        )

    example = MmaRequest(gpu="B200", a="nvfp4", b="nvfp4", tile=(128, 128, 256))

    @app.post("/v1/mma", **_answers(mma(example), *_BODY_ERRORS))
    def post_mma(question: MmaRequest) -> Response:
        """The MMA instruction for a tile, and whether the tile fits."""
        return _json(mma(question).to_dict())

    def occupancy(question: OccupancyRequest) -> Occupancy:
        return ask_occupancy(
            session,
            gpu=question.gpu,
            threads=question.threads,
            registers=question.registers,
            static_smem=question.static_smem,
            dynamic_smem=question.dynamic_smem,
            max_threads=question.max_threads,
            barriers=question.barriers,
        )

    launch = OccupancyRequest(gpu="H100", threads=256, registers=96)

    @app.post("/v1/occupancy", **_answers(occupancy(launch), *_BODY_ERRORS))
    def post_occupancy(question: OccupancyRequest) -> Response:
        """Whether a launch works, how many blocks an SM holds, and what would lift the limit."""
        return _json(occupancy(question).to_dict())


def add_explaining(app: FastAPI, session: Session) -> None:
    turns = Turns()

    def explain(question: ExplainRequest) -> Explanation:
        return ask_explain(
            session,
            text=question.text,
            gpu=question.gpu,
            toolkit=question.toolkit,
            driver=question.driver,
        )

    example = ExplainRequest(text="nvcc fatal : Unsupported gpu architecture 'compute_120'")

    @app.post("/v1/explain", **_answers(explain(example), *_BODY_ERRORS))
    async def post_explain(question: ExplainRequest) -> Response:
        """The causes of a pasted error, the likeliest first. To find none is an answer too."""
        return _json((await turns.take(lambda: explain(question))).to_dict())


def add_devices(app: FastAPI, exposed: bool) -> None:
    devices = Devices()

    figures = Query(description="Whether to ask for SM count, L2 size and memory bandwidth too.")
    responses = problems.documented(403, problems.UNPROCESSABLE, 503)

    @app.get("/v1/devices", response_model=model_of(Host), responses=responses)
    async def get_devices(hardware: Annotated[bool, figures] = False) -> Response:
        """The server's own driver, GPUs and assemblers."""
        if not exposed:
            raise problems.Refusal(
                403,
                "forbidden",
                "This service does not describe its own machine.",
                "Start it on a loopback address, or with --expose-devices.",
            )
        response = _json((await devices.host(hardware)).to_dict())
        response.headers["Cache-Control"] = "no-store"
        return response

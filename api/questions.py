"""The /v1 routes: each one's path, its description, and the answer that it calls."""

import json
from typing import Annotated, Any

from fastapi import Body, FastAPI, Path, Request

from archroute._arch_lists.plan import Plan
from archroute._explain.results import Explanation
from archroute._questions.detect import Host
from archroute._routing.comparison import Comparison
from archroute._routing.description import Architecture, Feature
from archroute._routing.route import Route
from archroute._verdicts.report import Report
from archroute.kernel._occupancy import Occupancy
from archroute.kernel._select import MmaPlan

from . import answers, limits, problems, requests
from .answers import Answer
from .asking import Asker
from .bodies import with_json_body
from .caching import Validators
from .devices import Devices
from .direct import Reply, direct, json_reply, query
from .parsing import Sent, from_query
from .problems import UNPROCESSABLE
from .responses import list_of, model_of

_POOL_ERRORS = (429, 503)
_BODY_ERRORS = (400, 408, 413, UNPROCESSABLE, *_POOL_ERRORS)
_UNCHANGED = {304: {"description": "The answer is the one that `If-None-Match` names."}}
_FILE = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
_FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/octet-stream": {"schema": _FILE},
            "multipart/form-data": {"schema": _FORM},
        },
    }
}
_Batch = Annotated[
    list[requests.RouteRequest | Any],
    Body(max_length=limits.BATCH_ITEMS, examples=[[{"gpu": "H100"}, {"gpu": "GB10"}]]),
]
_SEND_ONE_QUESTION = "Send only the fields of one question."


def _sample(example: bytes) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {"application/json": {"example": json.loads(example)}}}}


def _gets(result: object, *errors: int, example: bytes | None = None) -> dict[str, Any]:
    """The description of a GET route that has an ETag."""
    responses = {**(_sample(example) if example else {}), **problems.documented(*errors)}
    return {"response_model": result, "responses": {**responses, **_UNCHANGED}}


def _posts(
    asker: Asker, answer: Answer, question: type[requests.Question], result: type
) -> dict[str, Any]:
    """The description of a POST route. Its example is the answer to the question's example."""
    asked = question.model_json_schema()["examples"][0]
    example = answer(asker.session, Sent(json.dumps(asked).encode()))
    return {
        "takes": {"question": question},
        "response_model": model_of(result),
        "responses": {**_sample(example), **problems.documented(*_BODY_ERRORS)},
    }


def add_routing(app: FastAPI, asker: Asker, validators: Validators) -> None:
    example = answers.route_of_query(asker.session, Sent(query=b"gpu=GB10&toolkit=13.0"))
    described = _gets(model_of(Route), UNPROCESSABLE, *_POOL_ERRORS, example=example)

    @direct(app, "GET", "/v1/route", "Routes", query(requests.RouteQuery), **described)
    async def get_route(request: Request) -> Reply:
        """Route a GPU.

        The pipeline, target and PTX version for a GPU. An empty parameter counts as left out.
        """
        sent = Sent(query=request.scope["query_string"])
        body = await asker.here_if_short(answers.route_of_query, sent, request)
        return validators.reply(request, body)

    @direct(
        app,
        "POST",
        "/v1/route",
        "Routes",
        **_posts(asker, answers.route, requests.RouteRequest, Route),
    )
    async def post_route(request: Request) -> Reply:
        """Route a GPU, from JSON.

        The pipeline, target and PTX version for a GPU. The fields are those of the GET route.
        """
        sent = await with_json_body(request, _SEND_ONE_QUESTION)
        return json_reply(await asker.here_if_short(answers.route, sent, request))

    @direct(
        app,
        "POST",
        "/v1/routes",
        "Routes",
        takes={"batch": _Batch},
        response_model=list_of(model_of(Route) | problems.ProblemDocument),
        responses=problems.documented(*_BODY_ERRORS),
    )
    async def post_routes(request: Request) -> Reply:
        """Route a batch.

        A route or a problem document for each question, in order.
        """
        sent = await with_json_body(request, "Send a smaller batch.")
        return json_reply(await asker.in_pool(answers.routes, sent, request))


def add_facts(app: FastAPI, asker: Asker, validators: Validators) -> None:
    described = _gets(list_of(model_of(Architecture)), *_POOL_ERRORS)

    @direct(app, "GET", "/v1/architectures", "Facts", **described)
    async def get_architectures(request: Request) -> Reply:
        """List the architectures.

        Every known compute capability.
        """
        return validators.reply(request, await asker.once(answers.architectures, request))

    name = Path(description="A compute capability or a product.", examples=["GB10"])
    example = answers.architecture(asker.session, Sent(b"GB10"))
    described = _gets(model_of(Architecture), 404, UNPROCESSABLE, *_POOL_ERRORS, example=example)

    @direct(
        app,
        "GET",
        "/v1/architectures/{gpu:path}",
        "Facts",
        {"gpu": Annotated[str, name]},
        **described,
    )
    async def get_architecture(request: Request) -> Reply:
        """Describe a GPU.

        One GPU's targets, limits and products, with the evidence.
        """
        sent = Sent(request.path_params["gpu"].encode())
        body = await asker.here_if_short(answers.architecture, sent, request)
        return validators.reply(request, body)

    @direct(app, "GET", "/v1/features", "Facts", **_gets(list_of(model_of(Feature)), *_POOL_ERRORS))
    async def get_features(request: Request) -> Reply:
        """List the features.

        Every feature, with its lowest PTX version on each target that has it.
        """
        return validators.reply(request, await asker.once(answers.features, request))

    example = answers.compare(asker.session, Sent(query=b"a=B200&b=RTX+5090&toolkit=13.0"))
    described = _gets(model_of(Comparison), UNPROCESSABLE, *_POOL_ERRORS, example=example)

    @direct(app, "GET", "/v1/compare", "Facts", query(requests.CompareQuery), **described)
    async def get_compare(request: Request) -> Reply:
        """Compare two GPUs.

        What a kernel loses and gains when it moves from GPU `a` to GPU `b`.
        """
        sent = Sent(query=request.scope["query_string"])
        return validators.reply(request, await asker.here_if_short(answers.compare, sent, request))


def add_building(app: FastAPI, asker: Asker) -> None:
    @direct(
        app,
        "POST",
        "/v1/check",
        "Builds",
        query(requests.CheckQuery),
        response_model=model_of(Report),
        responses=problems.documented(*_BODY_ERRORS),
        openapi_extra=_FILE_BODY,
    )
    async def post_check(request: Request) -> Reply:
        """Check a file.

        Will the file in the body run on the GPU? It is only read.

        A multipart form holds one file, and may give the parameters as fields instead.
        """
        return json_reply(await asker.scan(request))

    @direct(
        app, "POST", "/v1/plan", "Builds", **_posts(asker, answers.plan, requests.PlanRequest, Plan)
    )
    async def post_plan(request: Request) -> Reply:
        """Plan a build list.

        The fewest targets to build for some GPUs, or a build list in every format.
        """
        sent = await with_json_body(request, _SEND_ONE_QUESTION)
        return json_reply(await asker.in_pool(answers.plan, sent, request))

    @direct(
        app,
        "POST",
        "/v1/mma",
        "Kernels",
        **_posts(asker, answers.mma, requests.MmaRequest, MmaPlan),
    )
    async def post_mma(request: Request) -> Reply:
        """Choose an MMA.

        The MMA instruction for a tile, and whether the tile fits.
        """
        sent = await with_json_body(request, _SEND_ONE_QUESTION)
        return json_reply(await asker.in_pool(answers.mma, sent, request))

    described = _posts(asker, answers.occupancy, requests.OccupancyRequest, Occupancy)

    @direct(app, "POST", "/v1/occupancy", "Kernels", **described)
    async def post_occupancy(request: Request) -> Reply:
        """Check a launch.

        Whether a launch works, how many blocks an SM holds, and what would lift the limit.
        """
        sent = await with_json_body(request, _SEND_ONE_QUESTION)
        return json_reply(await asker.in_pool(answers.occupancy, sent, request))


def add_explaining(app: FastAPI, asker: Asker) -> None:
    described = _posts(asker, answers.explain, requests.ExplainRequest, Explanation)

    @direct(app, "POST", "/v1/explain", "Builds", **described)
    async def post_explain(request: Request) -> Reply:
        """Explain an error.

        The causes of a pasted error, the likeliest first. To find none is an answer too.
        """
        remedy = "Send the part around the first error, or use `archroute explain` on the file."
        sent = await with_json_body(request, remedy)
        return json_reply(await asker.in_pool(answers.explain, sent, request))


def add_devices(app: FastAPI, devices: Devices | None) -> None:
    @direct(
        app,
        "GET",
        "/v1/devices",
        "Server",
        query(requests.DevicesQuery),
        response_model=model_of(Host),
        responses=problems.documented(403, UNPROCESSABLE, 503),
    )
    async def get_devices(request: Request) -> Reply:
        """List the server's GPUs.

        The server's own driver, GPUs and assemblers.
        """
        if devices is None:
            raise problems.Refusal(
                403,
                "forbidden",
                "This service does not describe its own machine.",
                "Start it on a loopback address, or with --expose-devices.",
            )
        asked = from_query(requests.DevicesQuery, request.scope["query_string"])
        host = await devices.host(asked.hardware)
        return json_reply(answers.encoded(host.to_dict()), (b"cache-control", b"no-store"))

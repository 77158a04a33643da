"""Each question, from what was sent to the JSON of its answer.

The pool's processes run these too, so nothing here imports the web framework.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import orjson

from archroute._database import lookup
from archroute._model.errors import ArchrouteError, InvalidInput
from archroute._questions.architecture import ask_architecture, ask_architectures
from archroute._questions.check import ask_check
from archroute._questions.compare import ask_compare
from archroute._questions.explain import ask_explain
from archroute._questions.features import ask_features
from archroute._questions.machines import machines
from archroute._questions.mma import ask_mma
from archroute._questions.occupancy import ask_occupancy
from archroute._questions.plan import ask_plan
from archroute._questions.route import ask_route
from archroute._questions.session import Session
from archroute._routing.route import Route

from . import limits, problems, requests
from .forms import Form, form_of
from .page.gpu_terms import gpu_terms
from .page.vocabulary import vocabulary
from .parsing import Sent, from_json, from_query, json_of, validated

Answer = Callable[[Session, Sent], bytes]
Given = TypeVar("Given")
Made = TypeVar("Made")


def encoded(value: object) -> bytes:
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:  # half a surrogate pair, or an integer past 64 bits
        return json.dumps(value, separators=(",", ":")).encode()


def _route(session: Session, question: requests.RouteQuery | requests.RouteRequest) -> Route:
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


def route_of_query(session: Session, sent: Sent) -> bytes:
    return encoded(_route(session, from_query(requests.RouteQuery, sent.query))._for_encoding())


def route(session: Session, sent: Sent) -> bytes:
    return encoded(_route(session, from_json(requests.RouteRequest, sent))._for_encoding())


def routes(session: Session, sent: Sent) -> bytes:
    """A malformed item gets its own error, and does not spoil the batch."""
    batch = json_of(sent)
    if not isinstance(batch, list):
        remedy = """Send a list, such as [{"gpu": "H100"}], or one question to /v1/route."""
        raise InvalidInput("A batch must be a JSON list.", remedy)
    if len(batch) > limits.BATCH_ITEMS:
        cause = f"The batch has {len(batch):,} items, and the limit is {limits.BATCH_ITEMS:,}."
        raise InvalidInput(cause, "Send several smaller batches.")
    # One step at a time over all the items, which is quicker than all the steps on each.
    questions = _each(partial(validated, requests.RouteRequest), batch)
    found = _each(partial(_route, session), questions)
    return encoded(
        [
            each._for_encoding() if isinstance(each, Route) else problems.document_of(each)
            for each in found
        ]
    )


def _each(
    step: Callable[[Given], Made], items: list[Given | ArchrouteError]
) -> list[Made | ArchrouteError]:
    """An item's error takes the place of its result, and passes through the later steps."""
    results: list[Made | ArchrouteError] = []
    for item in items:
        try:
            results.append(item if isinstance(item, ArchrouteError) else step(item))
        except ArchrouteError as error:
            results.append(error)
    return results


def architecture(session: Session, sent: Sent) -> bytes:
    """The body is the GPU's name, from the path."""
    return encoded(ask_architecture(session, gpu=sent.body.decode()).to_dict())


def architectures(session: Session, sent: Sent) -> bytes:
    return encoded([each.to_dict() for each in ask_architectures(session)])


def features(session: Session, sent: Sent) -> bytes:
    return encoded([each.to_dict() for each in ask_features(session)])


def compare(session: Session, sent: Sent) -> bytes:
    query = from_query(requests.CompareQuery, sent.query)
    return encoded(ask_compare(session, a=query.a, b=query.b, toolkit=query.toolkit).to_dict())


def refuse_bad_names(session: Session, query: requests.CheckQuery) -> None:
    """What `check` would say of them only after the upload."""
    machines(session, [query.gpu], query.driver)
    if query.toolkit is not None:
        lookup.toolkit(session.db, query.toolkit)


def check(session: Session, sent: Sent) -> bytes:
    """The scanner unpacks gzip itself, within its limits."""
    form = form_of(sent) if sent.is_multipart else Form(sent.body, [])
    query = from_query(requests.CheckQuery, sent.query, form.fields)
    refuse_bad_names(session, query)
    try:
        (checked,) = ask_check(
            session,
            sources=[form.file],
            gpus=[query.gpu],
            driver=query.driver,
            toolkit=query.toolkit,
            label="upload",
            limits=limits.SCAN_LIMITS,
        )
    except InvalidInput as error:
        if sent.content_type == "application/x-www-form-urlencoded" and b"\n" not in sent.body:
            hint = "With curl, use --data-binary @FILE: -d drops a file's line breaks."
            raise InvalidInput(error.message, f"{hint} {error.remedy}") from None
        raise
    return encoded(checked.reports[0].to_dict())


def plan(session: Session, sent: Sent) -> bytes:
    question = from_json(requests.PlanRequest, sent)
    result = ask_plan(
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
    return encoded(result.to_dict())


def mma(session: Session, sent: Sent) -> bytes:
    question = from_json(requests.MmaRequest, sent)
    result = ask_mma(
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
    return encoded(result.to_dict())


def occupancy(session: Session, sent: Sent) -> bytes:
    question = from_json(requests.OccupancyRequest, sent)
    result = ask_occupancy(
        session,
        gpu=question.gpu,
        threads=question.threads,
        registers=question.registers,
        static_smem=question.static_smem,
        dynamic_smem=question.dynamic_smem,
        max_threads=question.max_threads,
        barriers=question.barriers,
    )
    return encoded(result.to_dict())


def explain(session: Session, sent: Sent) -> bytes:
    question = from_json(requests.ExplainRequest, sent)
    result = ask_explain(
        session,
        text=question.text,
        gpu=question.gpu,
        toolkit=question.toolkit,
        driver=question.driver,
    )
    return encoded(result.to_dict())


def page_vocabulary(session: Session, sent: Sent) -> bytes:
    return encoded(vocabulary(session.db))


def page_gpus(session: Session, sent: Sent) -> bytes:
    text = from_query(requests.PageGpusQuery, sent.query).text
    return encoded([term._asdict() for term in gpu_terms(session.db, text)])

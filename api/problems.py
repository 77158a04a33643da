"""Every error, as an RFC 9457 problem document."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any, Literal

from pydantic import BaseModel, Field

from archroute._model.errors import ArchrouteError, InvalidInput, Unavailable
from archroute._model.labels import ErrorCode, RequestErrorCode
from archroute._model.text import quote

MEDIA_TYPE = "application/problem+json"
UNPROCESSABLE = 422
SEE_THE_DOCUMENT = "/openapi.json lists the routes and their fields."


class ProblemDocument(BaseModel):
    """An error, as RFC 9457 lays it out."""

    type: str = Field(description="Always about:blank; `code` tells errors apart.")
    title: str = Field(description="The HTTP status in words.")
    status: int = Field(description="The HTTP status.")
    detail: str = Field(description="The same as `message`.")
    code: Literal[ErrorCode, RequestErrorCode] = Field(description="What kind of error it is.")
    message: str = Field(description="The cause, for people. Its wording may change.")
    remedy: str = Field(description="The cure.")


class Refusal(Exception):
    """A problem with the request or the service, not with the question that was asked."""

    def __init__(
        self, status: int, code: ErrorCode | RequestErrorCode, message: str, remedy: str
    ) -> None:
        super().__init__(status, code, message, remedy)
        self.status, self.code, self.message, self.remedy = status, code, message, remedy


def disconnected() -> Refusal:
    return Refusal(400, "disconnected", "The client went away.", "Send the request again.")


def internal_error() -> Refusal:
    cause = "The service met an error of its own, which is in its log."
    return Refusal(500, "internal_error", cause, "Report it, with the request and that log.")


def document(status: int, code: str, message: str, remedy: str) -> dict[str, Any]:
    standard = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    return {**standard, "detail": message, "code": code, "message": message, "remedy": remedy}


def document_of(error: ArchrouteError | Refusal) -> dict[str, Any]:
    if isinstance(error, Refusal):
        status = error.status
    else:
        status = 503 if isinstance(error, Unavailable) else UNPROCESSABLE
    return document(status, error.code, error.message, error.remedy)


def invalid(errors: Sequence[Mapping[str, Any]]) -> InvalidInput:
    """pydantic's first complaint, without the input that it would echo."""
    first = errors[0]
    field = quote(str(first["loc"][0])) if first["loc"] else "the request"
    if first["type"] == "extra_forbidden":
        return InvalidInput(f"There is no field {field}.", SEE_THE_DOCUMENT)
    if first["type"] == "model_type":  # pydantic would name a class of ours
        return InvalidInput("A question must be a JSON object.", SEE_THE_DOCUMENT)
    return InvalidInput(f"Cannot read {field}: {first['msg']}.", SEE_THE_DOCUMENT)


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI entries for these error statuses."""
    content = {MEDIA_TYPE: {"schema": {"$ref": f"#/components/schemas/{ProblemDocument.__name__}"}}}
    return {s: {"description": HTTPStatus(s).phrase, "content": content} for s in statuses}

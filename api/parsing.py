"""From the bytes that a client sent to a validated question."""

from __future__ import annotations

import gzip
import io
import json
import zlib
from collections.abc import Iterable
from typing import NamedTuple, TypeVar
from urllib.parse import parse_qsl

from pydantic import BaseModel, ValidationError

from archroute._model.errors import InvalidInput
from archroute._model.text import quote

from . import limits, problems
from .problems import Refusal

Model = TypeVar("Model", bound=BaseModel)
_MOST_PARAMETERS = 2 * limits.LIST_ITEMS
_SEND_JSON = """Send the fields as JSON in UTF-8, as in: curl -d '{"gpu": "H100"}' URL"""


class Sent(NamedTuple):
    """What a question needs of a request."""

    body: bytes = b""
    content_type: str = ""
    is_gzipped: bool = False
    query: bytes = b""

    @property
    def is_multipart(self) -> bool:
        return self.content_type.lower().startswith("multipart/form-data")


def validated(model: type[Model], given: object) -> Model:
    try:
        question: Model = model.__pydantic_validator__.validate_python(given)
    except ValidationError as error:
        raise problems.invalid(error.errors(include_url=False, include_input=False)) from None
    return question


def from_query(model: type[Model], query: bytes, fields: Iterable[tuple[str, str]] = ()) -> Model:
    """`fields` are a form's, which count as further parameters."""
    text = query.decode(errors="replace")
    try:
        pairs = parse_qsl(text, keep_blank_values=True, max_num_fields=_MOST_PARAMETERS)
    except ValueError:
        cause = f"The query has more than {_MOST_PARAMETERS} parameters."
        raise InvalidInput(cause, "Give each one once.") from None
    given: dict[str, str] = {}
    required: list[str] = []
    for name, value in (*pairs, *fields):
        if name == "require":
            required.append(value)
        elif given.setdefault(name, value) != value:
            raise InvalidInput(
                f"{quote(name)} is given twice, as {quote(given[name])} and {quote(value)}.",
                "Give it once, and send a request for each value.",
            )
    return validated(model, {**given, "require": required} if required else given)


def from_json(model: type[Model], sent: Sent) -> Model:
    return validated(model, json_of(sent))


def json_of(sent: Sent) -> object:
    """Whatever the content type says, because `curl -d` calls everything a form."""
    body = _unzipped(sent.body) if sent.is_gzipped else sent.body
    try:
        return json.loads(body)  # it also reads a BOM, and the UTF-16 that PowerShell saves
    except json.JSONDecodeError as error:
        raise InvalidInput(_why_not_json(sent, error), _SEND_JSON) from None
    except UnicodeDecodeError:
        cause = "The body is not text in UTF-8."
    except RecursionError:
        cause = "The body's JSON is nested too deeply."
    except ValueError:
        cause = "A number in the body has too many digits."
    raise Refusal(400, "bad_request", cause, _SEND_JSON)


def _why_not_json(sent: Sent, error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "The body is empty."
    if sent.is_multipart:
        return "The body is a multipart form, and this route takes JSON."
    start = quote(error.doc[:24])
    return f"The body, which starts with {start}, is not JSON: {error}."


def _unzipped(body: bytes) -> bytes:
    try:
        plain = gzip.GzipFile(fileobj=io.BytesIO(body)).read(limits.JSON_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        cause = "Content-Encoding says gzip, but the body is not a whole gzip stream."
        raise Refusal(400, "bad_request", cause, "Send it uncompressed.") from None
    if len(plain) > limits.JSON_BYTES:
        raise too_large(limits.JSON_BYTES, "Send less in each request.")
    return plain


def too_large(most: int, remedy: str) -> Refusal:
    return Refusal(413, "too_large", f"The body is over {most >> 20} MiB.", remedy)

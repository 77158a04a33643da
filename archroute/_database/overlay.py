"""Laying users' overlay files over the shipped facts, whole or not at all."""

from __future__ import annotations

from typing import Any, cast

from pydantic import ValidationError

from . import schema
from .consistency import contradictions
from .document import Document
from .facts import Facts
from .schema import FORMAT, Place

_EXPECTED = {
    "sm_": "a target such as sm_121a",
    "[a-z][a-z0-9_]": "a lower-case name",
    r"\.": "a version such as 12.1",
}


def merge(base: Any, addition: Any) -> Any:
    """Mappings merge, lists grow, and any other value replaces the old one."""
    if isinstance(base, dict) and isinstance(addition, dict):
        return base | {key: merge(base.get(key), value) for key, value in addition.items()}
    if isinstance(base, list) and isinstance(addition, list):
        return [item for item in base if item not in addition] + addition
    if isinstance(base, dict | list) and addition is None:  # a heading with nothing under it
        return base
    return addition


def apply(base: Facts | None, document: Document) -> Facts:
    """The validated facts after the document is laid over `base`, or stands alone."""
    found = document.content.get("format")
    if found != str(FORMAT):
        problem = f"expected {FORMAT}, the format that this archroute reads, and found {found}"
        raise document.mistake(("format",), problem)
    try:
        return validate(merge(base, document.content))
    except Contradiction as error:
        raise document.mistake(error.place, error.problem) from None


class Contradiction(Exception):
    def __init__(self, place: Place, problem: str) -> None:
        super().__init__(place, problem)
        self.place, self.problem = place, problem


def validate(content: object) -> Facts:
    try:
        facts = cast(Facts, schema.Facts.model_validate(content).model_dump(mode="json"))
    except ValidationError as error:
        raise Contradiction(*describe(error)) from None
    if first := next(contradictions(facts), None):
        raise Contradiction(*first)
    return facts


def describe(error: ValidationError) -> tuple[Place, str]:
    # A misspelt key also makes the right one "missing"; the misspelling has a place to show.
    first = min(error.errors(), key=lambda entry: entry["type"] != "extra_forbidden")
    if first["type"] == "extra_forbidden":
        return first["loc"], "unknown key"
    pattern = first.get("ctx", {}).get("pattern", "")
    expected = next((text for part, text in _EXPECTED.items() if part in pattern), None)
    return first["loc"], f"expected {expected}" if expected else first["msg"].lower()

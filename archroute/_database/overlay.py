"""Laying users' overlay files over the shipped facts, whole or not at all."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from archroute._database.document import Document
from archroute._database.schema import FORMAT, Facts, Place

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


def apply(base: dict[str, Any], documents: Sequence[Document]) -> dict[str, Any]:
    """The validated facts after each document is laid over `base` in turn."""
    for document in documents:
        stated = document.content.get("format")
        if stated != str(FORMAT):
            problem = f"expected {FORMAT}, the format that this archroute reads, and found {stated}"
            raise document.mistake(("format",), problem)
        try:
            base = validate(merge(base, document.content))
        except Contradiction as error:
            raise document.mistake(*error.args) from None
    return base


class Contradiction(Exception):
    """A place in the facts, and what is wrong there."""


def validate(content: dict[str, Any]) -> dict[str, Any]:
    try:
        facts = Facts.model_validate(content)
    except ValidationError as error:
        raise Contradiction(*describe(error)) from None
    if first := next(facts.contradictions(), None):
        raise Contradiction(*first)
    return facts.model_dump(mode="json")


def describe(error: ValidationError) -> tuple[Place, str]:
    # A misspelt key also makes the right one "missing"; the misspelling has a place to show.
    first = min(error.errors(), key=lambda entry: entry["type"] != "extra_forbidden")
    if first["type"] == "extra_forbidden":
        return first["loc"], "unknown key"
    pattern = first.get("ctx", {}).get("pattern", "")
    expected = next((text for part, text in _EXPECTED.items() if part in pattern), None)
    return first["loc"], f"expected {expected}" if expected else first["msg"].lower()

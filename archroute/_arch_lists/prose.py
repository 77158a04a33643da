"""Telling words that introduce a build's list from words that merely name a target."""

from __future__ import annotations

import re

from .._model.errors import InvalidInput
from .._model.text import quote

# The one message whose list is known to be what was built.
PYTORCH_SUPPORTS = re.compile(
    r"install\s+supports\s+CUDA\s+capabilities((?:\s+(?:sm|compute)_\w+)+)", re.IGNORECASE
)
_COMPLAINTS = "fatal|error|unsupported|unrecognized|unknown|invalid|not"
COMPLAINT = re.compile(rf"(?<!\S)(?:{_COMPLAINTS}):?(?!\S)")
_NOT_BUILT = re.compile(
    rf"{_COMPLAINTS}|no|non|without|missing|bad|broken|min|max|minimum|maximum"
    r"|(?:exclu|disabl|disallow|skip|remov|drop|ignor|omit|deprecat|den[iy]|blacklist|blocklist"
    r"|blocked|incompatible|detect|requir)[a-z]*"
)
_LIST_FOLLOWS = re.compile(
    r"\b(?:archs|arches|architectures|capabilities|list|targets|support(?:s|ed)"
    r"|(?:buil[dt]|building|compil(?:ed?|ing)) (?:for|with))$"
)


def require_a_list_after(label: str, *, is_variable: bool) -> None:
    """`label` is a project's own variable, or the words of a log before some targets."""
    words = re.findall("[a-z]+", label.lower())
    if any(map(_NOT_BUILT.fullmatch, words)) or not (
        is_variable or _LIST_FOLLOWS.search(" ".join(words))
    ):
        raise not_a_list(label)


def not_a_list(words: str) -> InvalidInput:
    return InvalidInput(
        f"{quote(words)} is not an item of a list, and does not say what is built.",
        "Give the build's list alone. For an error message, use `archroute explain`.",
    )

"""Reading a build list in any format. No token or suffix is dropped in silence."""

from __future__ import annotations

import re

from .._database.database import Database, Toolkit
from .._model.errors import InvalidInput
from .._model.notice import notice
from .._model.text import choice, quote, tidy
from .build_list import MAX_LIST_CHARACTERS, BuildList
from .formats import FORMATS
from .formats.base import ListFormat, Reader

_BY_VARIABLE = {variable: each for each in FORMATS.values() for variable in each.variables}
# As a shell, a Dockerfile or CMake sets the variable.
_ASSIGNMENT = re.compile(
    r"(?P<command>export |set ?\( ?|set |env |arg |-d ?|)"
    rf"(?P<variable>{'|'.join(_BY_VARIABLE)})(?::\w+)?(?: ?=| )(?P<value>.*)"
)


def named_format(value: object) -> ListFormat:
    """By its own name, or by that of its variable."""
    text = tidy(value).lower() if isinstance(value, str) else value
    return _BY_VARIABLE.get(str(text)) or FORMATS[choice(text, "format", FORMATS)]


def read_list(db: Database, text: object, format: object, toolkit: Toolkit) -> BuildList:
    if not isinstance(text, str) or len(text) > MAX_LIST_CHARACTERS:
        raise InvalidInput(
            f"A build list must be text of at most {MAX_LIST_CHARACTERS:,} characters.",
            f"Give one such as '{_guess('').example}'.",
        )
    body = tidy(re.sub(r"\\\r?\n", " ", text)).lower()
    grammar = None if format is None else named_format(format)
    if assigned := _ASSIGNMENT.fullmatch(body):
        grammar, body = grammar or _BY_VARIABLE[assigned["variable"]], assigned["value"]
        if "(" in assigned["command"]:
            body = body.removesuffix(")")
    was_quoted = '"' in body
    body = tidy(re.sub(r"\\?[\"']", "", body))
    grammar = grammar or _guess(body)
    reader = Reader(db, toolkit)
    grammar.read(body, reader)
    found = reader.found
    if not (found.cubins or found.ptx):
        raise InvalidInput(
            f"The build list {quote(text)} names no target.",
            f"Give one such as '{grammar.example}'.",
        )
    if refused := grammar.refused_punctuation(body, was_quoted):
        message = f"The real {grammar.name} build would refuse {refused} in this list."
        reader.note(notice("tool_would_refuse", message, format=grammar.name, item=refused))
    found.cubins, found.ptx = list(dict.fromkeys(found.cubins)), list(dict.fromkeys(found.ptx))
    return found


def _guess(body: str) -> ListFormat:
    return next(
        each
        for each in reversed(FORMATS.values())
        if each.telltale is not None and re.search(each.telltale, body)
    )

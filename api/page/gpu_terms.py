"""Finding the GPUs in a line that a person typed, where only spaces may part them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from archroute._database import printed
from archroute._database.database import Database
from archroute._database.products import Product
from archroute._model.errors import InvalidInput
from archroute._model.target import Target
from archroute._model.text import tidy
from archroute._questions.machines import typed_names

_MOST_CHARACTERS = 500
_MOST_WORDS = 48  # each is looked up several times
_MOST_WORDS_IN_A_NAME = 7
_BETWEEN = {"vs", "vs.", "versus", "to", "and", "or", "+", "&", "/", "->", "→"}


class Term(NamedTuple):
    text: str  # as it was typed
    gpus: list[str]  # none for other words, and several for a name such as Blackwell


def gpu_terms(db: Database, text: str) -> list[Term]:
    if len(text) <= _MOST_CHARACTERS:
        pieces = [tidy(piece) for piece in typed_names([text])]
        if sum(len(piece.split()) for piece in pieces) <= _MOST_WORDS:
            return [term for piece in pieces for term in _terms(db, piece)]
    raise InvalidInput(
        f"The list has more than {_MOST_WORDS} words or {_MOST_CHARACTERS} characters.",
        "Name each GPU once.",
    )


def _terms(db: Database, piece: str) -> Iterator[Term]:
    """The longest name wins. Words that name nothing stay together, so an error can quote them."""
    if whole := _gpus(db, piece, printed.candidates):
        yield Term(piece, whole)
        return
    words = piece.split()
    strays: list[str] = []
    while words:
        term = _leading_name(db, words)
        if strays and (term or words[0].lower() in _BETWEEN):
            yield Term(" ".join(strays), [])
            strays = []
        if term:
            yield term
        elif words[0].lower() not in _BETWEEN:
            strays.append(words[0])
        del words[: len(term.text.split()) if term else 1]
    if strays:
        yield Term(" ".join(strays), [])


def _leading_name(db: Database, words: list[str]) -> Term | None:
    for count in range(min(len(words), _MOST_WORDS_IN_A_NAME), 0, -1):
        text = " ".join(words[:count])
        # Chips and instance types are single words, and are slower to rule out.
        look_up = printed.matching if count > 1 else printed.candidates
        if words[count - 1].lower() not in _BETWEEN and (gpus := _gpus(db, text, look_up)):
            return Term(text, gpus)
    return None


def _gpus(db: Database, text: str, look_up: Callable[[Database, str], list[Product]]) -> list[str]:
    name = re.sub(r"@\S*$", "", text.lower())  # H100@535 has a driver
    first, *later = [_target(word) for word in name.split()] or [None]
    if later and first and all(later):
        return []  # "50 90" is two targets, and no RTX 5090
    if any(target and target.suffix and target in db.targets for target in later):
        return []  # in "A100 90a", 90a is no vGPU profile
    if target := _target(name):
        return [str(db.present_name(target.capability))]
    try:
        return [str(gpu) for gpu in sorted({each.capability for each in look_up(db, name)})]
    except InvalidInput:
        return []


def _target(text: str) -> Target | None:
    try:
        return Target.read(text)
    except InvalidInput:
        return None

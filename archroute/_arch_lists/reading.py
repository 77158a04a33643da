"""Reading a build list in any format. No token or suffix is dropped in silence."""

from __future__ import annotations

import re

from .._database.database import Database, Toolkit
from .._model.errors import InvalidInput
from .._model.notice import Notice, notice
from .._model.text import choice, quote, tidy
from .build_list import MAX_LIST_CHARACTERS, BuildList
from .formats import FORMATS
from .formats.base import Grammar, ListFormat, Reader
from .formats.macro import ArchMacro
from .pasted import BY_VARIABLE, Pasted, list_in

_GRAMMARS: list[Grammar] = [*FORMATS.values(), ArchMacro()]
_REFERENCE = re.compile(r"\$[\w:]*|%\w+%")


def named_format(value: object) -> ListFormat:
    """By its own name, or by that of its variable."""
    text = tidy(value).lower() if isinstance(value, str) else value
    return BY_VARIABLE.get(str(text)) or FORMATS[choice(text, "format", FORMATS)]


def read_list(db: Database, text: object, format: object, toolkit: Toolkit) -> BuildList:
    """`text` may also be a list of items, such as `torch.cuda.get_arch_list()` gives."""
    given = None if format is None else named_format(format)
    source = _as_text(text)
    pasted = list_in(db, source, given)
    grammar = given or pasted.format or _guess(db, " ".join(pasted.parts))
    typed = grammar.separator.join(pasted.parts)
    body = tidy(typed).lower()
    if not grammar.takes_other_words and (reference := _REFERENCE.search(typed)):
        raise InvalidInput(
            f"The list depends on {quote(reference[0])}, whose value is not in the text.",
            "Give the list as the build gets it.",
        )
    reader = Reader(db, toolkit)
    found = reader.found
    found.notices += pasted.notices
    grammar.read(body, reader)
    if not (found.cubins or found.ptx):
        commented = "A comment builds nothing. " if "#" in source else ""
        raise InvalidInput(
            f"The build list {quote(text)} names no target.",
            f"{commented}Give one such as '{grammar.example}'.",
        )
    if pasted.name and not (given or pasted.format) and isinstance(grammar, ListFormat):
        found.notices.append(_own_variable(pasted, grammar, body))
    if refused := grammar.refused_spelling(typed, was_quoted='"' in source):
        message = f"The real {grammar.name} build would refuse {refused} in this list."
        reader.note(notice("tool_would_refuse", message, format=grammar.name, item=refused))
    found.cubins, found.ptx = list(dict.fromkeys(found.cubins)), list(dict.fromkeys(found.ptx))
    found.notices = list(dict.fromkeys(found.notices))
    return found


def _as_text(given: object) -> str:
    if isinstance(given, list | tuple) and all(isinstance(x, str | int | float) for x in given):
        given = f"[{', '.join(repr(x if isinstance(x, str) else quote(x)) for x in given)}]"
    if not isinstance(given, str) or len(given) > MAX_LIST_CHARACTERS:
        raise InvalidInput(
            f"A build list must be text, or a list of texts, of at most {MAX_LIST_CHARACTERS:,} "
            "characters.",
            f"Give one such as '{_GRAMMARS[0].example}'.",
        )
    return given


def _guess(db: Database, text: str) -> Grammar:
    return next(each for each in reversed(_GRAMMARS) if each.claims(tidy(text).lower(), db))


def _own_variable(pasted: Pasted, grammar: ListFormat, body: str) -> Notice:
    """A project's own variable means what that project makes of it, so PTX is never assumed."""
    name = str(pasted.name)
    if re.search("ptx|virtual", name.lower()) or grammar.implies_ptx(body):
        raise InvalidInput(
            f"Only its project knows whether the list after {quote(name)} builds cubins or PTX.",
            f"If it is read as a {grammar.name} list is, give that format.",
        )
    message = (
        f"What follows {quote(name)} is read as a {grammar.name} list; its project may differ."
    )
    return notice("item_reread", message, item=name, read_as=pasted.parts)

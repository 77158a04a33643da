"""The one list in a pasted piece of a script, a configuration file or a log."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from .._database.database import Database
from .._model.errors import InvalidInput
from .._model.notice import Notice, notice
from .._model.target import Target
from .._model.text import few, quote
from .formats import FORMATS
from .formats.base import DOTTED, UNDOTTED, ListFormat
from .formats.nvcc import FLAG
from .quoting import simplified, swallowed_lines, unquoted
from .settings import Setting, settings_in
from .values import lines_of, sequence_at

BY_VARIABLE = {variable: each for each in FORMATS.values() for variable in each.variables}
_OWN_VARIABLE = re.compile("arch|capabilit")  # in the name of a project's own
_STRAY = re.compile(
    rf"(?<![\w.:=/-])(?<![=:] )(?<![=:]«)(?<![=:] «)(?P<number>{DOTTED}|{UNDOTTED})"
    r"(?:\+ptx|-real|-virtual)?(?![\w-]|\.\d)|\b(?:sm|compute)_\d+\w?",
    re.IGNORECASE,
)


class Pasted(NamedTuple):
    parts: list[str]  # to be joined as the format joins its items
    name: str | None  # that of the variable, as it was typed
    format: ListFormat | None  # that which the variable decides
    notices: list[Notice]


def list_in(db: Database, text: str, wanted: ListFormat | None) -> Pasted:
    notices = [
        notice("item_ignored", f"{quote(line)} continues a comment, and is ignored.", item=line)
        for line in swallowed_lines(text)
    ]
    text = simplified(text)
    settings = _settings(text, wanted)
    if not settings:
        return Pasted(_bare(text), None, None, notices)
    first = settings[0]
    if len({(BY_VARIABLE.get(each.variable), *each.parts) for each in settings}) > 1:
        values = few(quote(" ".join(each.parts)) for each in settings)
        raise InvalidInput(
            f"The text sets more than one list: {values}.", "Give the one that the build uses."
        )
    format = BY_VARIABLE.get(first.variable)
    notices += _doubts(first, format)
    if strays := _strays(db, text, settings):
        message = f"Only the value of {first.name} is read, and not {few(strays)}."
        notices.append(notice("item_ignored", message, item=" ".join(strays)))
    return Pasted(first.parts, first.name, format, notices)


def _settings(text: str, wanted: ListFormat | None) -> list[Setting]:
    known = [_followed(text, each) for each in settings_in(text, BY_VARIABLE.get)]
    if known or FLAG.search(text.lower()):
        return [each for each in known if BY_VARIABLE[each.variable] is wanted] or known
    for word in re.findall(r"\w+", text):
        if word.lower().removeprefix("d") in BY_VARIABLE:
            raise InvalidInput(
                f"The text names {word}, but sets it to no list that can be read here.",
                "Give the value alone.",
            )
    return list(settings_in(text, _OWN_VARIABLE.search))


def _followed(text: str, setting: Setting) -> Setting:
    """`ENV A=$B` has the value that the text gives B, if it gives just one."""
    reference = re.fullmatch(r"\$(\w+)", " ".join(setting.parts))
    sources = (
        list(settings_in(text, lambda name: name == reference[1].lower())) if reference else []
    )
    return sources[0]._replace(name=setting.name) if len(sources) == 1 else setting


def _bare(text: str) -> list[str]:
    if FLAG.search(text.lower()):
        text = re.sub(r"(?m)^ *- ", "", text)  # YAML's dashes
        return [unquoted(re.sub(r"»,|[\[{](?=\s*[«(])|(?<=[»)]),?\s*[\]}]|\\(?=;)", " ", text))]
    listed = sequence_at(text.lstrip("\n"), 0)
    if listed and not text.lstrip("\n")[listed.end :].strip(" \n.,;"):
        return [part.replace(r"\;", ";") for part in listed.parts]
    return lines_of(text.replace(r"\;", ";"))


def _doubts(setting: Setting, format: ListFormat | None) -> Iterator[Notice]:
    name = setting.name
    if setting.adds:
        message = f"This adds to {name}, and what that held before is not known."
        yield notice("item_reread", message, item=name, read_as=setting.parts)
    if setting.cut_by_shell and format:
        message = f"A shell would end {name} at its first semicolon."
        remedy = "Put the list in quotes."
        yield notice("tool_would_refuse", message, remedy, format=format.name, item=";")


def _strays(db: Database, text: str, settings: list[Setting]) -> list[str]:
    """What looks like a target, outside the list and outside settings of other things."""
    others = [
        each
        for each in settings_in(text, _OWN_VARIABLE.search)
        if each.name != "arch" and _STRAY.match(" ".join(each.parts))
    ]
    strays = [each.name for each in others if each.parts != settings[0].parts]
    strays += [each.next_word for each in settings if each.next_word]
    for found in _STRAY.finditer(text):
        if any(each.start <= found.start() < each.end for each in (*settings, *others)):
            continue
        number = (found["number"] or "").lower().replace(".", "")
        if not number or Target.of(f"sm_{number}") in db.targets:
            strays.append(found[0])
    return list(dict.fromkeys(strays))

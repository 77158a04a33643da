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
from .prose import COMPLAINT, PYTORCH_SUPPORTS, not_a_list, require_a_list_after
from .quoting import LIST_NAME, QUOTED, simplified, swallowed_lines, unquoted
from .settings import Setting, require_unchanged, settings_in
from .values import lines_of, sequence_at

BY_VARIABLE = {variable: each for each in FORMATS.values() for variable in each.variables}
_CMAKE_BLOCK = re.compile(
    r"\b(?:end|else)?(?:if|else|foreach|while|function|macro|block|return) *\(", re.IGNORECASE
)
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
    notices += _doubtful_comments(text)
    settings = _settings(text, wanted)
    if not settings:
        return Pasted(_bare(text), None, None, notices)
    first = _the_one(text, settings)
    require_unchanged(text, first)
    format = BY_VARIABLE.get(first.variable)
    notices += _doubts(first, format)
    if strays := _strays(db, text, settings):
        message = f"Only the value of {first.name} is read, and not {few(strays)}."
        notices.append(notice("item_ignored", message, item=" ".join(strays)))
    return Pasted(first.parts, first.name, format, notices)


def _the_one(text: str, settings: list[Setting]) -> Setting:
    first, *later = settings
    appended = all(
        each.variable == first.variable and str(each.adds).lower() in ("append", "prepend")
        for each in later
    )
    if appended and not _CMAKE_BLOCK.search(text, first.end, settings[-1].end):
        return first._replace(parts=[part for each in settings for part in each.parts])
    if len({(BY_VARIABLE.get(each.variable), *each.parts) for each in settings}) > 1:
        values = few(quote(" ".join(each.parts)) for each in settings)
        raise InvalidInput(
            f"The text sets more than one list: {values}.", "Give the one that the build uses."
        )
    return first


def _doubtful_comments(text: str) -> Iterator[Notice]:
    for line in text.splitlines():
        words = re.sub(QUOTED, lambda found: found[0].replace("#", ""), line).split()
        at = next((n for n, word in enumerate(words) if "#" in word and "//" not in word), None)
        rest = "" if at is None else unquoted(" ".join(words[at:]).partition("#")[2])
        if re.search(rf"(?:sm|compute)_\d|{LIST_NAME.pattern}", rest.lower()):
            message = f"{quote(rest)} is read, as by a shell. To Make and CMake it is a comment."
            yield notice("item_reread", message, item=f"#{rest}", read_as=[rest])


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
    if PYTORCH_SUPPORTS.search(text):
        return []
    own = list(settings_in(text, LIST_NAME.search))
    for each in own:
        words = re.split(r"[^\w -]", text[: each.start])[-1]
        is_prose = words.strip(" -") and re.match(r"[A-Za-z][a-z]+(:| [:=])", text[each.start :])
        require_a_list_after(words + each.name if is_prose else each.name, is_variable=not is_prose)
    return own


def _followed(text: str, setting: Setting) -> Setting:
    """`ENV A=$B` has the value that the text gives B, if it gives just one."""
    reference = re.fullmatch(r"\$(\w+)", " ".join(setting.parts))
    sources = (
        list(settings_in(text, lambda name: name == reference[1].lower())) if reference else []
    )
    if len(sources) != 1:
        return setting
    require_unchanged(text, sources[0])
    return sources[0]._replace(name=setting.name)


def _bare(text: str) -> list[str]:
    if len(supported := set(PYTORCH_SUPPORTS.findall(text))) == 1:
        return str(supported.pop()).split()
    if FLAG.search(text.lower()):
        for line in text.lower().splitlines():
            if FLAG.search(line) and COMPLAINT.search(line):
                raise not_a_list(unquoted(line))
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
    if (mark := setting.cut_by_shell) and format:
        message = f"{name} would end at its first {'space' if mark == ' ' else 'semicolon'}."
        remedy = "Put the list in quotes."
        yield notice("tool_would_refuse", message, remedy, format=format.name, item=mark)


def _strays(db: Database, text: str, settings: list[Setting]) -> list[str]:
    """What looks like a target, outside the list and outside settings of other things."""
    others = [
        each
        for each in settings_in(text, LIST_NAME.search)
        if each.name != "arch" and _STRAY.match(" ".join(each.parts))
    ]
    strays = [each.name for each in others if all(each.parts != own.parts for own in settings)]
    strays += [each.next_word for each in settings if each.next_word]
    for found in _STRAY.finditer(text):
        if any(each.start <= found.start() < each.end for each in (*settings, *others)):
            continue
        number = (found["number"] or "").lower().replace(".", "")
        if not number or Target.of(f"sm_{number}") in db.targets:
            strays.append(found[0])
    return list(dict.fromkeys(strays))

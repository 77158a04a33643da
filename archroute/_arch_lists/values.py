"""Where a value ends, in text that `quoting.simplified` gave."""

from __future__ import annotations

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from .._database.tables import ecosystem
from .quoting import QUOTED, unquoted

# A string, or what stands between spaces. Brackets end it, but for those of PyTorch's `8.6(8.0)`.
_PIECE = rf"{QUOTED}|(?:[^\s«»&|<>()\[\]{{}}]|\([\d.af]+\))+"
_FIRST = re.compile(rf"(?P<piece>{_PIECE})")
_NEXT = re.compile(rf"(?P<gap>[\s,;]*)(?P<piece>{_PIECE})")
_IN_BRACKETS = re.compile(rf"\s*[\[(](?P<items>(?:{QUOTED}|[^\[\]()«»]|\([\d.af]+\))*)[\])]")
_YAML_ITEMS = re.compile(r"(?:\A|\n)(?P<indent> *)- .*(?:\n(?P=indent)- .*)*")
_YAML_BLOCK = re.compile(r"[|>][-+]?(?=\n)")
_ITEM_START = re.compile(r"[\d+]|sm_|compute_", re.IGNORECASE)
_CACHE = re.compile(r"\s(CACHE|PARENT_SCOPE)\b", re.IGNORECASE)


class Value(NamedTuple):
    """`parts` are the items of a real list, as in JSON or CMake, or else the lines of one text."""

    parts: list[str]
    end: int


def value_at(text: str, start: int) -> Value:
    """The value that starts there, without the command or the other settings that follow it."""
    if listed := sequence_at(text, start):
        return listed
    if block := _YAML_BLOCK.match(text, start):
        start = block.end()
    start = len(text) - len(text[start:].lstrip())
    piece = _FIRST.match(text, start)
    if not piece:
        return Value([], start)
    while (following := _NEXT.match(text, piece.end())) and _continues(piece, following):
        piece = following
    typed = text[start : piece.end()]
    if text[piece.end() :].partition("\n")[0].strip():
        typed = typed.removesuffix(";")  # it ends the command
    return Value(lines_of(typed), piece.end())


def sequence_at(text: str, start: int) -> Value | None:
    """A list in brackets, or YAML's with a dash before each item."""
    if found := _IN_BRACKETS.match(text, start):
        return Value([item.strip(";") for item in _items(found["items"])], found.end())
    if found := _YAML_ITEMS.match(text, start):
        lines = found[0].strip().splitlines()
        return Value([unquoted(line.strip()[2:].strip()) for line in lines], found.end())
    return None


def arguments_at(text: str, start: int) -> Value:
    """The rest of CMake's `set(NAME ...)`, whose arguments make a list."""
    arguments = text[start:].partition(")")[0]
    words = re.findall(rf"{QUOTED}|[^\s«»]+", _CACHE.split(arguments)[0])
    return Value([unquoted(word) for word in words], start + len(arguments))


def lines_of(typed: str) -> list[str]:
    """Without the comma or full stop of the code or sentence around it."""
    typed = re.sub(r"(?<!\.)[.,]$|(?<=»);$|(?<=\w)\.(?=»$)", "", typed.strip())
    if re.fullmatch(rf"(?:{QUOTED}[\s,]*)+", typed):
        return _items(typed)
    lines = unquoted(typed).splitlines()
    return [line.strip().removesuffix(";") for line in lines[:-1]] + [
        line.strip() for line in lines[-1:]
    ]


def _items(text: str) -> list[str]:
    return [unquoted(item) for item in re.findall(rf"{QUOTED}|[^\s,«»]+", text)]


def _continues(last: re.Match[str], following: re.Match[str]) -> bool:
    gap, piece = following["gap"], following["piece"]
    after = following.string[following.end() :]
    if re.search(r"[=:/]", piece) or re.match(r" ?[=:]|>", after):
        return False  # another setting, a path or a redirection
    if last["piece"].startswith("«"):
        if gap and not gap.strip():
            return False
        if not gap and piece not in (".", ",", ";") and piece[0] not in ",;":
            return True  # the shell joins them
    if piece.startswith("$") and "\n" not in gap:
        return not after.partition("\n")[0].strip()  # with arguments, it is a command
    return _is_like_an_item(unquoted(piece).lstrip(",;"))


@lru_cache(maxsize=256)
def _is_like_an_item(word: str) -> bool:
    """A misspelt item is one too, so that it is refused and not taken for a command."""
    if _ITEM_START.match(word):
        return True
    names = [name.lower() for name in ecosystem()["torch"]["names"] if name.isalpha()]
    name = re.split("[+;,.]", word.lower())[0]
    return bool(get_close_matches(name, [*names, "ptx"], cutoff=0.8))

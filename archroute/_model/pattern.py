"""The `match` patterns that find a feature in PTX text.

A pattern is words. The first is an instruction (`cp.async.bulk`), a special register or a
directive. Each later word is a modifier that must occur, in any position. `a/b` offers
alternatives, `*` stands for the rest of a modifier, and `!` negates a word. Three words look at
the operands: `operands=N` (their number), `last=V` (the last one's value) and `vector`.
"""

from __future__ import annotations

import re
from typing import NamedTuple

OPERAND_WORDS = ("operands=", "last=", "vector")
_WORD = re.compile(r"!?[\w%.:*/=]+")


class Pattern(NamedTuple):
    opcode: re.Pattern[str]
    operands: tuple[str, ...]  # the words that look at operands
    names: tuple[str, ...]  # the special registers or directives, where it is no instruction


def _alternatives(word: str) -> str:
    options = (re.escape(option).replace(r"\*", "[^.]*") for option in word.split("/"))
    return rf"(?:{'|'.join(options)})(?![^.])"


def compile_pattern(text: str) -> Pattern:
    words = text.split()
    if not words or not all(_WORD.fullmatch(word) and "**" not in word for word in words):
        raise ValueError(f"{text!r} is not a pattern such as 'cvt e2m1x2/e3m2x2 !rs'")
    operands = tuple(word for word in words[1:] if word.lstrip("!").startswith(OPERAND_WORDS))
    modifiers = "".join(
        rf"(?{'!' if word[0] == '!' else '='}.*\.{_alternatives(word.lstrip('!'))})"
        for word in words[1:]
        if word not in operands
    )
    names = tuple(words[0].split("/")) if words[0][0] in "%." else ()
    return Pattern(re.compile(rf"(?={_alternatives(words[0])}){modifiers}"), operands, names)

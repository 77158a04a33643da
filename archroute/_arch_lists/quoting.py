"""Pasted text without its comments, continuations and escapes, and with one kind of quote.

Shells, Dockerfiles, Makefiles, CMake, YAML, TOML, JSON and Python agree closely enough on those for
`shlex` to read them all. What was quoted is put between « and », or, where it is code
itself, as in `sh -c "A=1 make"`, read in turn and put between brackets.
"""

from __future__ import annotations

import contextlib
import re
import shlex

from .._model.text import tidy

QUOTED = r"«[^«»]*»"
_MARKS = " \n=:,;()[]{}|&<>"
_QUOTES = "\"'`"
_WAS_QUOTED, _ESCAPED_SEMICOLON = "\ue000", "\ue001"  # characters for private use
_STRAIGHT = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e«»", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys(_WAS_QUOTED + _ESCAPED_SEMICOLON, "?")
)
_ESCAPE_OR_QUOTE = re.compile(rf"\\.|[{_QUOTES}]")
_CODE = re.compile(r"[=:]|set ?\(", re.IGNORECASE)  # a string that holds a command or a setting
_CONTINUATION = re.compile(r"(?:([;,])\\| ?\\| [`^]) *(?:\n *|\Z)")  # also PowerShell's and cmd's
_NO_CODE = re.compile(
    r"#\[(=*)\[(?s:.*?)\]\1\]|(?<!\S)/\*(?s:.*?)\*/"  # CMake's and C's block comments
    r"|^ *(```\w* *$|(//|::|@?rem ).*)|(?<= )// .*",  # a Markdown fence; others' line comments
    re.IGNORECASE | re.MULTILINE,
)
_REFERENCE = re.compile(r"\$(?:\{(\w+)\}|\((\w+)\))")
_DEFAULT = re.compile(
    r"""(?P<assigned>(?:[\w"'\]] *[:?+]?[=:]|\bENV \w+ ) *["']?)?"""
    r"""\$\{(?P<name>\w+):?[-=]["']?(?P<default>[^{}]*?)["']?\}"""
)
_CONTINUED_COMMENT = re.compile(r"#.*\\ *\n *([^#\s].*)")


def unquoted(text: str) -> str:
    return text.replace("«", "").replace("»", "")


def simplified(text: str) -> str:
    """`${NAME}` also becomes `$NAME`, and `${NAME:-default}` its default."""
    text = _CONTINUATION.sub(lambda found: found[1] or " ", _NO_CODE.sub("", _plain(text)))
    if text.count('"') == text.count(r"\""):  # cut out of a string
        text = re.sub(r'\\+"', '"', text)
    text = _DEFAULT.sub(_default, _REFERENCE.sub(r"$\1\2", text))
    return re.sub(r"\s*\n", "\n", _requoted(text))


def swallowed_lines(text: str) -> list[str]:
    """Those that follow a comment which ends in a backslash. Only a Dockerfile takes them."""
    return [line.strip(" \\") for line in _CONTINUED_COMMENT.findall(_plain(text))]


def _plain(text: str) -> str:
    text = re.sub(r"[^ -~\n\r]+", lambda found: tidy(f"|{found[0]}|")[1:-1], text)
    return "\n".join(text.translate(_STRAIGHT).splitlines())


def _default(found: re.Match[str]) -> str:
    return (found["assigned"] or f"{found['name']}=") + found["default"]


def _requoted(text: str) -> str:
    # An apostrophe, or a paste that began inside a string, leaves a quote open.
    for quotes in (_QUOTES, '"', "'"):
        with contextlib.suppress(ValueError):
            return _lexed(text, quotes)
    return _lexed(text.rstrip("\\"), "")


def _lexed(text: str, quotes: str) -> str:
    # shlex drops quotes and escapes without a trace, so each is given one that it keeps.
    text = re.sub(r"\\+;", _ESCAPED_SEMICOLON, text)
    text = _ESCAPE_OR_QUOTE.sub(lambda found: found[0] + _WAS_QUOTED * (found[0] in quotes), text)
    text = text.replace("\n", "\n\n")  # a comment takes one with it
    lexer = shlex.shlex(text, posix=True, punctuation_chars=_MARKS)
    lexer.whitespace, lexer.whitespace_split, lexer.quotes = "", True, quotes
    return "".join(map(_piece, lexer)).replace(_ESCAPED_SEMICOLON, r"\;")


def _piece(token: str) -> str:
    content = token.replace(_WAS_QUOTED, "")
    if content != token and _CODE.search(content):
        return f"({_requoted(content)})"
    bare = re.sub(rf"\\*[{_QUOTES}]", "", content)
    return bare if content == token else f"«{bare}»"

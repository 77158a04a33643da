"""Pasted text without its comments, continuations and escapes, and with one kind of quote.

Shells, Dockerfiles, Makefiles, CMake, YAML, TOML, JSON and Python agree closely enough on those for
`shlex` to read them all. What was quoted is put between « and », or, where it is code
itself, as in `sh -c "A=1 make"`, read in turn and put between brackets.
"""

from __future__ import annotations

import contextlib
import re
import shlex
from itertools import pairwise

from .._model.text import tidy

QUOTED = r"«[^«»]*»"
LIST_NAME = re.compile("arch|capabilit")  # in the name of any variable that holds a list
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
    r"#\[(=*)\[(?s:(?!#\[\1\[).)*?\]\1\]"  # CMake's block comment
    r"|(?<!\S)/\*(?s:(?!/\*).)*?\*/"  # C's
    r"|^ *(```\w* *$|(//|::|@?rem ).*)|(?<= )// .*"  # a Markdown fence; others' line comments
    r"|^(\([\w.-]+\) )?(\[?[\w.-]+@[\w.-]+[: ][^\s#]*|\w*sh-[\d.]+)# ",  # root's prompt
    re.IGNORECASE | re.MULTILINE,
)
_REFERENCE = re.compile(r"\$(?:\{(\w+)\}|\((\w+)\))")
_DEFAULT = re.compile(
    r"""(?P<alone>^ *(?:: +)?"?)?\$\{(?P<name>\w+):?[-=]["']?(?P<default>[^{}]*?)["']?\}""",
    re.MULTILINE,
)
_SETS = re.compile(r"""\b(\w+) ?=(?![ "']*\$\{\1\b)""")
_COMMENT = r"""(?:(?<![^\s;()&|])|(?<=["'],))#"""  # as in a shell, it starts a word
_HASH_IN_A_WORD = re.compile(rf"(?!{_COMMENT})(?<!\\)#")


def unquoted(text: str) -> str:
    return text.replace("«", "").replace("»", "")


def simplified(text: str) -> str:
    """`${NAME}` also becomes `$NAME`, and `${NAME:-default}` its default."""
    text = _CONTINUATION.sub(lambda found: found[1] or " ", _NO_CODE.sub("", _plain(text)))
    if text.count('"') == text.count(r"\""):  # cut out of a string
        text = re.sub(r'(?<!\\)\\+"', '"', text)
    text = _with_defaults(_REFERENCE.sub(r"$\1\2", text))
    lines = _requoted(_short_gaps(text)).split("\n")
    return re.sub("\n+", "\n", "\n".join([*map(str.rstrip, lines[:-1]), lines[-1]]))


def swallowed_lines(text: str) -> list[str]:
    """Those that follow a comment which ends in a backslash. Only a Dockerfile takes them."""
    lines = [line.strip() for line in _NO_CODE.sub("", _plain(text)).splitlines()]
    return [
        following.strip(" \\")
        for line, following in pairwise(lines)
        if line.endswith("\\") and re.search(_COMMENT, line) and following[:1] not in "#"
    ]


def _plain(text: str) -> str:
    text = re.sub(r"[^ -~\n\r]+", lambda found: tidy(f"|{found[0]}|")[1:-1], text)
    return _short_gaps("\n".join(text.translate(_STRAIGHT).splitlines()))


def _short_gaps(text: str) -> str:
    """Long runs of spaces make patterns slow, and only indentation has a use for them."""
    return re.sub(" {40,}", " " * 40, re.sub(r"(?<=\S)  +", "  ", text))


def _with_defaults(text: str) -> str:
    """A default does not count where the text has set the variable before."""
    first_set = {found[1]: found.start() for found in reversed(list(_SETS.finditer(text)))}

    def value(found: re.Match[str]) -> str:
        name, alone = found["name"], found["alone"]
        if first_set.get(name, len(text)) < found.start():
            return f"{alone or ''}${name}"
        if alone is not None and LIST_NAME.search(name.lower()):
            return f"{alone}{name}={found['default']}"
        return f"{alone or ''}{found['default']}"

    return _DEFAULT.sub(value, text)


def _requoted(text: str) -> str:
    # An apostrophe, or a paste that began inside a string, leaves a quote open.
    for quotes in (_QUOTES, '"', "'"):
        with contextlib.suppress(ValueError):
            return _lexed(text, quotes)
    return _lexed(text.rstrip("\\"), "")


def _lexed(text: str, quotes: str) -> str:
    # shlex drops quotes and escapes without a trace, so each is given one that it keeps.
    text = re.sub(r"(?<!\\)\\+;", _ESCAPED_SEMICOLON, text)
    text = _HASH_IN_A_WORD.sub(r"\\#", text)
    quoting = (*quotes, "\\ ")
    text = _ESCAPE_OR_QUOTE.sub(lambda found: found[0] + _WAS_QUOTED * (found[0] in quoting), text)
    text = text.replace("\n", "\n\n")  # a comment takes one with it
    lexer = shlex.shlex(text, posix=True, punctuation_chars=_MARKS)
    lexer.whitespace, lexer.whitespace_split, lexer.quotes = "", True, quotes
    return "".join(map(_piece, lexer)).replace(_ESCAPED_SEMICOLON, r"\;").replace(r"\#", "#")


def _piece(token: str) -> str:
    content = token.replace(_WAS_QUOTED, "")
    if content != token and _CODE.search(content):
        return f"({_requoted(content)})"
    bare = re.sub(rf"(?<!\\)\\*[{_QUOTES}]", "", content)
    return bare if content == token else f"«{bare}»"

"""Text as a terminal shows it: made harmless, measured, and wrapped between words."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Sequence

# A word. What is in backticks is copied, and so counts as one.
_WORD = r"(?:`[^`]*`|[^ ]| (?= ))+"
# A remedy gives a command after a colon, and it runs to the end of the sentence.
_COMMAND = (
    r"(?<=: )((?:(?:pip|uv|conda|env|eval|export|unset|sudo|archroute) |UV_PYTHON="
    r"|(?:'[^']*'|[^ '])+ -m )(?:'[^']*'|.)*?)(?:\. (?=[A-Z])|\.?$)"
)


def printable(text: str) -> str:
    """File and device names come from outside, and must not steer the terminal."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(c if _shows(c) else _escaped(c) for c in text)


def _shows(character: str) -> bool:
    encoding = sys.stdout.encoding or "utf-8"
    return character.isprintable() and bool(character.encode(encoding, "ignore"))


def _is_raw_byte(character: str) -> bool:
    """Python holds a byte of a name that it could not decode as a lone surrogate."""
    return "\udc80" <= character <= "\udcff"


def _escaped(character: str) -> str:
    if _is_raw_byte(character):
        return f"\\x{ord(character) & 0xFF:02x}"
    return character.encode("unicode_escape").decode()


def shell_line(command: str) -> str:
    """As `printable`, but bash and zsh read it back. Its paths must be quoted by `shlex`."""
    return "".join(c if _shows(c) else f"'$'{_as_bytes(c)}''" for c in command)


def _as_bytes(character: str) -> str:
    is_in_a_path = _is_raw_byte(character) or character.encode(
        sys.getfilesystemencoding(), "ignore"
    )
    data = os.fsencode(character) if is_in_a_path else character.encode(errors="surrogatepass")
    return "".join(f"\\x{byte:02x}" for byte in data)


def length(text: str) -> int:
    """In a terminal's cells, of which a Chinese character takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def padded(text: str, width: int) -> str:
    return text + " " * (width - length(text))


def words(text: str) -> list[str]:
    return re.findall(_WORD, text)


def filled(parts: Iterable[str], width: int) -> list[str]:
    """Lines of at most this width. A part is never broken, so a longer one stands out."""
    lines: list[str] = []
    for part in parts:
        if lines and length(lines[-1]) + 1 + length(part) <= width:
            lines[-1] += f" {part}"
        else:
            lines.append(part)
    return lines


def wrapped(text: str | Sequence[str], width: int) -> list[str]:
    """Prose, with each command whole on a line of its own; or names, with commas between."""
    if not isinstance(text, str):
        names = [*(f"{name}," for name in text[:-1]), *text[-1:]]
        return filled((part for name in names for part in _pieces(printable(name), width)), width)
    lines = []
    for position, part in enumerate(re.split(_COMMAND, text, flags=re.DOTALL)):
        is_command = position % 2
        lines += [shell_line(part)] if is_command else filled(words(printable(part)), width)
    return lines


def _pieces(name: str, width: int) -> list[str]:
    """A name that no line can hold is parted from its `@driver` first, and then at spaces."""
    if length(name) <= width:
        return [name]
    return [line for half in re.split("(?=@)", name) for line in filled(words(half), width)]


def hanging(opening: str, text: str | Sequence[str], width: int) -> str:
    """The text after its opening, with later lines indented as far."""
    margin = " " * length(opening)
    return (opening + f"\n{margin}".join(wrapped(text, width - length(opening)))).rstrip()

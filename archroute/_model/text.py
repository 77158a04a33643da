"""Reading what people type, and quoting it back."""

import os
from collections.abc import Collection, Iterable
from typing import TypeVar

from .errors import InvalidInput

MAX_WORD_LENGTH = 200
MAX_LIST_LENGTH = 1000
Label = TypeVar("Label", bound=str)

# What arrives with text copied from a web page or a word processor.
_PASTED = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\ufeff\u200b\u00ae\u2122", "")
)


def quote(value: object) -> str:
    """Show a user's value in a message: short, and with no control characters."""
    try:
        shown = repr(value)
    except ValueError:  # an int with too many digits to print
        return "a huge number"
    return shown if len(shown) <= 80 else shown[:76] + " ..."


def tidy(text: str) -> str:
    """Drop the whitespace, quotes and typography around typed text."""
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFKC", text.translate(_PASTED))
    return " ".join(text.split()).strip("\"'\u2018\u2019\u201c\u201d ")


def path_text(given: object) -> str:
    """The text of a path argument; empty for what cannot be a path."""
    name = os.fspath(given) if isinstance(given, str | os.PathLike) else None
    return name if isinstance(name, str) and "\0" not in name else ""


def typed_path(name: str) -> str:
    """A path as it stands if that exists, and else without stray quotes and with `~` expanded."""
    return name if os.path.exists(name) else os.path.expanduser(name.strip().strip("\"'"))


def word(value: object, what: str, example: str) -> str:
    """A typed name or number as tidy, lower-case text."""
    text = value if isinstance(value, str) else _number_text(value)
    if text is None:
        raise InvalidInput(f"{quote(value)} is not a {what}.", f"Give text such as {example}.")
    if len(text) > MAX_WORD_LENGTH:
        raise InvalidInput(
            f"The {what} is longer than {MAX_WORD_LENGTH} characters.",
            f"Give a value such as {example}.",
        )
    return tidy(text).lower()


def _number_text(value: object) -> str | None:
    if type(value) in (int, float):
        return quote(value)
    from numbers import Integral, Real  # NumPy registers its scalars there

    if isinstance(value, bool) or not isinstance(value, Real):
        return None
    return quote(int(value)) if isinstance(value, Integral) else str(value)


def dotted(value: object) -> object:
    """Text for a version that is held as `(12, 8)` or as `packaging` holds it; else the value."""
    if isinstance(value, str):
        return value
    parts = getattr(value, "release", value)
    if isinstance(parts, tuple | list) and 0 < len(parts) <= 4:
        numbers = [_number_text(part) or "" for part in parts]
        if all(map(is_number, numbers)):
            return ".".join(numbers)
    return value


def choice(value: object, what: str, options: Collection[Label]) -> Label:
    """The option that the user's value spells."""
    if type(value) is str and value in options:
        return value  # type: ignore[return-value]
    text = word(value, what, either(options))
    for option in options:
        if option == text:
            return option
    raise InvalidInput(f"Unknown {what} {quote(value)}.", f"Use {either(options)}.")


def items(values: object, what: str) -> list[object]:
    """A list argument. Text may stand for a list, and each text item may hold commas."""
    if values is None:
        return []
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        values = [values]
    found: list[object] = []
    for value in values:
        if isinstance(value, str):
            found += [part for part in value.replace(";", ",").split(",") if part.strip()]
        else:
            found.append(value)
        if len(found) > MAX_LIST_LENGTH:
            raise InvalidInput(
                f"There are more than {MAX_LIST_LENGTH} {what}.", "Name each one once."
            )
    return found


def near_matches(text: str, known: Iterable[str]) -> list[str]:
    import difflib

    return difflib.get_close_matches(text, list(known), n=4, cutoff=0.6)


def listing(things: Iterable[object], joiner: str = "and") -> str:
    names = [str(thing) for thing in things]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}"


def few(things: Iterable[object], most: int = 5) -> str:
    """Such as `a, b, c, d, e and 12 more`."""
    names = list(things)
    if len(names) > most:
        names[most:] = [f"{len(names) - most} more"]
    return listing(names)


def either(things: Iterable[object]) -> str:
    return listing(things, "or")


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit()

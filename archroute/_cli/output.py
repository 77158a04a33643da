"""Printing results. rich is imported only for a progress bar, or to measure text beyond ASCII."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from .._model.errors import ArchrouteError
from .._model.notice import Notice
from .streams import columns, prose_width
from .text import hanging, length, padded
from .text import printable as printable

YES, NO, BAD_INPUT = 0, 1, 2


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_json_list(values: Iterable[object]) -> None:
    """As `print_json` of a list, but one item is in memory at a time, and none as text."""
    encoder, opening = json.JSONEncoder(indent=2), "[\n  "
    for value in values:
        sys.stdout.write(opening)
        sys.stdout.writelines(part.replace("\n", "\n  ") for part in encoder.iterencode(value))
        opening = ",\n  "
    print("\n]")


def tell(text: str, label: str = "") -> None:
    """On stderr. It is wrapped for a terminal, and stays on one line in a log."""
    if sys.stderr.isatty():
        line = hanging(label, text, columns(sys.stderr) or prose_width())
    else:
        line = label + printable(text)
    print(line, file=sys.stderr)


def warn(warnings: Iterable[Notice | ArchrouteError], *, verbose: bool = False) -> None:
    """With `verbose`, notices keep the library's words."""
    from .notices import worded

    sys.stdout.flush()
    for text in dict.fromkeys(map(str if verbose else worded, warnings)):
        tell(text, "warning: ")


def cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "unknown" if value is None else printable(str(value))


def tally(answers: Sequence[str], order: Iterable[str], unit: str) -> str:
    """Such as `yes for 2 GPUs, no for 1 GPU`."""
    counts = {answer: answers.count(answer) for answer in order if answer in answers}
    return ", ".join(f"{key} for {n} {unit}{'' if n == 1 else 's'}" for key, n in counts.items())


def say(text: str | Sequence[str], opening: str = "") -> None:
    """Prose, or a list of names."""
    print(hanging(opening, text, prose_width()))


def answer(text: str) -> None:
    """A one-line answer. Only a terminal wraps it, so that it can be searched for in a log."""
    print(hanging("", text, columns(sys.stdout) or sys.maxsize))


def paragraph(text: str) -> None:
    print()
    say(text)


def fitted(path: str) -> str:
    """On one line of a terminal. A path's end says the most."""
    text, width = printable(path), columns(sys.stdout)
    if width is None or length(text) <= width:
        return text
    folders = text.split("/")
    while len(folders) > 1 and length("/".join(["...", *folders])) > width:
        del folders[0]
    return "/".join(["...", *folders]) if "/" in text else text


def fields(rows: Iterable[tuple[str, object]], copied: Collection[str] = ()) -> None:
    """Names and values. Those named in `copied` stay on one line, and a list wraps at commas."""
    pairs = list(rows)
    width = max(length(name) for name, _ in pairs)
    for name, value in pairs:
        opening = padded(name, width + 2)
        if name in copied:
            print(f"{opening}{cell(value)}".rstrip())
        else:
            say(value if isinstance(value, str | list) else cell(value), opening)


def bullets(title: str | Sequence[str], lines: Iterable[str]) -> None:
    if listed := list(lines):
        print()
        say(title)
        for line in listed:
            say(line, "  - ")


def table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, prose: bool = False
) -> None:
    """With `prose`, the last column may wrap. In a pipe, each row is one line."""
    from . import tables

    cells = [list(map(cell, row)) for row in rows]
    for line in tables.fitted(list(map(cell, headings)), cells, columns(sys.stdout), prose=prose):
        print(line)


@contextmanager
def progress(title: str, total: int | None) -> Iterator[Callable[[], None]]:
    """A bar on stderr where that is a terminal. Yields the function that advances it."""
    if not sys.stderr.isatty():  # rich is slow to import
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    parts = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*parts, console=console, transient=True) as bar:
        task = bar.add_task(title, total=total)
        yield lambda: bar.advance(task)

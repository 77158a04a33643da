"""Printing results. rich is imported only for tables and progress bars."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from .._model.errors import ArchrouteError
from .._model.notice import Notice

YES, NO, BAD_INPUT = 0, 1, 2
_PIPE_WIDTH = 100
_UNWRAPPED = 10_000


def printable(text: str) -> str:
    """File and device names come from outside, and must not steer the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def warn(warnings: Iterable[Notice | ArchrouteError]) -> None:
    sys.stdout.flush()
    for warning in dict.fromkeys(map(str, warnings)):
        print(printable(f"warning: {warning}"), file=sys.stderr)


def cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "unknown" if value is None else printable(str(value))


def fields(rows: Iterable[tuple[str, object]]) -> None:
    """Names and values. A value is never wrapped, so that it can be copied."""
    pairs = list(rows)
    width = max(len(name) for name, _ in pairs)
    for name, value in pairs:
        print(f"{name:<{width}}  {cell(value)}".rstrip())


def bullets(title: str, lines: Iterable[str]) -> None:
    import shutil
    import textwrap

    width = shutil.get_terminal_size((_PIPE_WIDTH, 0)).columns
    wrapper = textwrap.TextWrapper(
        width, "  - ", "    ", break_long_words=False, break_on_hyphens=False
    )
    if text := "\n".join(wrapper.fill(printable(line)) for line in lines):
        print(f"\n{title}\n{text}")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(Text(printable(heading)), overflow="fold") for heading in headings]
    grid = Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False
    )
    for row in rows:
        grid.add_row(*(Text(cell(value)) for value in row))
    console = Console(width=None if sys.stdout.isatty() else _UNWRAPPED)
    with console.capture() as captured:
        console.print(grid)
    for line in captured.get().splitlines():
        print(line.rstrip())


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[], None]]:
    """A bar on stderr where that is a terminal. Yields the function that advances it."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(title, total=total)
        yield lambda: bar.advance(task)

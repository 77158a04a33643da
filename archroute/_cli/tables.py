"""Tables that fit the terminal. rich's would break a word or crop it where these turn to lists."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .text import filled, hanging, length, padded, words

Row = Sequence[str]
GAP = 2
_LEAST_PROSE = 24  # a narrower column of sentences is harder to read than a list
_LEAST_NAME = 10


def column_widths(rows: Sequence[Row]) -> list[int]:
    return [max(map(length, column)) for column in zip(*rows, strict=True)]


def span(widths: Sequence[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def fitted(headings: Row, rows: Sequence[Row], width: int | None, *, prose: bool) -> Iterator[str]:
    """The first column names each row. With `prose`, the last may wrap.

    Where that is not enough, the longest names get a line of their own. Failing that, it is a list.
    """
    widths = column_widths([headings, *rows])
    if width is None or span(widths) <= width:
        return grid(headings, rows, widths)
    if prose:
        longest = max(length(word) for row in (headings, *rows) for word in words(row[-1]) or [""])
        least = min(widths[-1], max(longest, _LEAST_PROSE))
    else:
        least = widths[-1]
    room = width - span([0, *widths[1:-1], least])
    if room < max(length(headings[0]), min(widths[0], _LEAST_NAME)):
        return _as_list(headings, rows, width)
    widths[0] = max(size for row in (headings, *rows) if (size := length(row[0])) <= room)
    widths[-1] = min(widths[-1], width - span([*widths[:-1], 0]))
    return grid(headings, rows, widths)


def grid(headings: Row, rows: Sequence[Row], widths: Sequence[int]) -> Iterator[str]:
    def line(cells: Row) -> str:
        return (" " * GAP).join(map(padded, cells, widths)).rstrip()

    for name, *cells, last in (headings, ["-" * width for width in widths], *rows):
        if length(name) > widths[0]:
            yield name
            name = ""
        first, *later = filled(words(last), widths[-1]) or [""]
        yield line([name, *cells, first])
        yield from (line([*[""] * (len(widths) - 1), each]) for each in later)


def _as_list(headings: Row, rows: Sequence[Row], width: int) -> Iterator[str]:
    for name, *cells in rows:
        yield f"{headings[0]} {name}" if name[:1].isdigit() else name  # such as "ptxas 13.0"
        pairs = [f"{key}: {value}" for key, value in zip(headings[1:], cells, strict=True) if value]
        if short := [pair for pair in pairs if length(pair) + 3 <= width]:
            yield hanging("  ", short, width)
        yield from (hanging("  ", pair, width) for pair in pairs if pair not in short)

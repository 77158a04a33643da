"""Features against targets, for `show`."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence

from .._database.database import Database
from .._model.target import Target
from .._routing.highlights import by_group, leading_features
from .._routing.matrix import Matrix
from . import output, tables
from .streams import columns
from .text import printable

_KEY = [
    ("y", "every target has it"),
    ("f", "needs the family target (sm_100f) or the GPU's own (sm_100a)"),
    ("a", "needs the GPU's own target, such as sm_121a"),
    ("-", "no target has it"),
    ("*", "emulated or slow"),
]


def show(db: Database, found: Matrix, *, verbose: bool) -> None:
    if verbose:
        groups = by_group(db, found.rows)
    else:
        groups = {f"ptxas {found.toolkit.release}": leading_features(db)}
    print_groups(groups, found.headings, found.rows)
    print()
    output.fields(_KEY)
    print()
    output.say(_generations(db, found.headings), "GPUs: ")
    if verbose:
        output.paragraph(f"This is what ptxas {found.toolkit.release} assembles.")
    else:
        output.paragraph(
            f"These are the features that people choose kernels by; -v lists all {len(found.rows)}."
            " `archroute show GPU` describes one GPU."
        )
    output.warn(found.toolkit.notices, verbose=verbose)


def _generations(db: Database, headings: Sequence[str]) -> list[str]:
    named: dict[str, list[str]] = {}
    for heading in headings:
        gpu = Target.of(heading).capability
        if entry := db.architectures.get(db.present_name(gpu)):
            named.setdefault(entry["name"] or "unnamed", []).append(str(gpu))
    return [f"{name} {'/'.join(gpus)}" for name, gpus in named.items()]


def print_groups(
    groups: Mapping[str, Sequence[str]], targets: Sequence[str], cells: Mapping[str, Sequence[str]]
) -> None:
    """A table for each group, all in line. Columns that do not fit go on in a second table."""
    width = columns(sys.stdout) or sys.maxsize
    rows = {name: [printable(name), *cells[name]] for names in groups.values() for name in names}
    title = max(groups, key=len, default="")
    widths = tables.column_widths([[title, *targets], *rows.values()])
    if tables.span(widths) > width:
        targets = [target.removeprefix("sm_") for target in targets]
        widths = tables.column_widths([[title, *targets], *rows.values()])
    parts = [(heading, band) for heading in groups for band in _bands(widths, width)]
    for position, (heading, band) in enumerate(parts):
        if position:
            print()
        whole = [[printable(heading), *targets], *(rows[name] for name in groups[heading])]
        headings, *body = ([row[column] for column in band] for row in whole)
        print(*tables.grid(headings, body, [widths[column] for column in band]), sep="\n")


def _bands(widths: Sequence[int], width: int) -> list[list[int]]:
    """Which columns stand together. Each band starts with the names, and the newest lead."""
    bands: list[list[int]] = []
    for column in reversed(range(1, len(widths))):
        if bands and tables.span([widths[each] for each in (column, *bands[-1])]) <= width:
            bands[-1].insert(1, column)
        else:
            bands.append([0, column])
    return bands

"""`archroute verify`."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence

from .._questions.verify import ask_verify
from .._verify.results import ToolkitResult
from . import output


def run(arguments: argparse.Namespace) -> int:
    fetch_all = arguments.fetch == []
    found = ask_verify(
        ptxas=arguments.ptxas,
        fetch=fetch_all or arguments.fetch or False,
        learn=arguments.learn or None,
        jobs=arguments.jobs,
        progress=output.progress,
    )
    if arguments.json:
        output.print_json(found.to_dict())
    else:
        _print(found.toolkits)
        print(f"\n{found.cells:,} cells verified, {found.mismatches} mismatches.")
        if found.learned is not None:
            added = ", ".join(key for key in found.learned if key != "sources")
            what = f"Learned {added}" if added else "Nothing new"
            print(f"{what}. Set ARCHROUTE_DATA={os.path.expanduser(arguments.learn)} to load it.")
    output.warn(found.notices)
    return output.NO if found.mismatches else output.YES


def _print(results: Sequence[ToolkitResult]) -> None:
    output.table(
        ["ptxas", "Targets", "Cells", "Too new for it", "Mismatches", "Path"],
        (
            (r.version, r.targets, r.cells, r.unchecked_cells, len(r.mismatches), r.path)
            for r in results
        ),
    )
    for result in results:
        output.bullets(f"ptxas {result.version}", (m.message for m in result.mismatches))

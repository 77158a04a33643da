"""`archroute verify`."""

from __future__ import annotations

import argparse
import os
import shlex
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
        mismatches = "1 mismatch" if found.mismatches == 1 else f"{found.mismatches} mismatches"
        output.answer(f"{found.cells:,} cells verified, {mismatches}.")
        if found.learned is not None:
            added = ", ".join(key for key in found.learned if key != "sources")
            what = f"Learned {added}" if added else "Nothing new"
            path = shlex.quote(os.path.abspath(os.path.expanduser(arguments.learn)))
            output.say(f"{what}. To load the file, run: export ARCHROUTE_DATA={path}")
        print()
        _print(found.toolkits)
    output.warn(found.notices)
    return output.NO if found.mismatches else output.YES


def _print(results: Sequence[ToolkitResult]) -> None:
    output.table(
        ["ptxas", "Targets", "Cells", "Not checked", "Mismatches", "Path"],
        (
            (r.version, r.targets, r.cells, r.unchecked_cells, len(r.mismatches), r.path)
            for r in results
        ),
    )
    if any(result.unchecked_cells for result in results):
        output.paragraph("Not checked: cells such as instructions that are newer than that ptxas.")
    for result in results:
        output.bullets(f"ptxas {result.version}", (m.message for m in result.mismatches))

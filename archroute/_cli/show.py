"""`archroute show`."""

from __future__ import annotations

import argparse
import shutil
import sys

from archroute import Architecture, InvalidInput, architecture
from archroute._cli import output
from archroute._database import lookup
from archroute._library import session
from archroute._routing import description
from archroute._routing.matrix import LEGEND, matrix


def run(arguments: argparse.Namespace) -> int:
    if arguments.toolkit is not None and (arguments.gpu is not None or arguments.json):
        raise InvalidInput(
            "--toolkit applies only to the printed matrix; the rest covers every toolkit.",
            "Leave it out, or use `archroute route GPU --toolkit V`.",
        )
    if arguments.gpu is not None:
        found = architecture(arguments.gpu)
        if arguments.json:
            output.print_json(found.to_dict())
        else:
            _print_architecture(found)
    elif arguments.json:
        output.print_json([feature.to_dict() for feature in description.all_features(session().db)])
    else:
        _print_matrix(arguments.toolkit or "latest")
    return output.YES


def _print_matrix(release: str) -> None:
    db = session().db
    toolkit = lookup.toolkit(db, release)
    headings, rows = matrix(db, toolkit)
    needed = max(map(len, rows)) + sum(len(heading) + 2 for heading in headings)
    if sys.stdout.isatty() and shutil.get_terminal_size().columns < needed:
        headings = [heading.removeprefix("sm_") for heading in headings]
    output.table([f"ptxas {toolkit.release}", *headings], ([k, *v] for k, v in rows.items()))
    output.bullets("Key", [LEGEND, "`archroute show GPU` gives PTX versions, limits and evidence."])
    output.warn(toolkit.warnings)


def _print_architecture(found: Architecture) -> None:
    output.fields(
        [
            ("GPU", f"{found.compute_capability} ({output.cell(found.name)})"),
            ("pipeline", found.pipeline),
            ("tensor memory", found.tensor_memory),
        ]
    )
    targets = list(found.target_details.values())
    if targets:
        print()
        spans = [f"{t.toolkits[0]} to {t.toolkits[-1]}" if t.toolkits else "none" for t in targets]
        rows = [
            (t.name, s, t.min_ptx_version, t.pipeline) for t, s in zip(targets, spans, strict=True)
        ]
        output.table(["Target", "Toolkits", "Lowest PTX", "Pipeline"], rows)
        print()
        names = dict.fromkeys(name for target in reversed(targets) for name in target.features)
        output.table(
            ["Feature (lowest PTX)", *found.targets, "Note"],
            (
                [
                    name,
                    *(t.features.get(name, "-") for t in targets),
                    targets[-1].caveats.get(name, ""),
                ]
                for name in names
            ),
        )
        print()
    output.table(["Limit", "Value"], found.limits.items())
    output.bullets("Products", [", ".join(found.products)] if found.products else [])
    output.bullets("Notes", found.notes)
    facts: dict[str, list[str]] = {}
    for fact, sources in found.evidence.items():
        for source in sources:
            facts.setdefault(f"({source.kind}) {source.detail}", []).append(fact)
    output.bullets("Evidence", (f"{', '.join(keys)}: {how}" for how, keys in facts.items()))

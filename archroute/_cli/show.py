"""`archroute show`."""

from __future__ import annotations

import argparse
import shutil
import sys

from .._model.errors import InvalidInput
from .._questions.architecture import ask_architecture
from .._questions.features import ask_features, ask_matrix
from .._questions.session import current_session
from .._routing.description import Architecture
from .._routing.matrix import LEGEND, Matrix
from . import output


def run(arguments: argparse.Namespace) -> int:
    if arguments.toolkit is not None and (arguments.gpu is not None or arguments.json):
        raise InvalidInput(
            "--toolkit applies only to the printed matrix; the rest covers every toolkit.",
            "Leave it out, or use `archroute route GPU --toolkit V`.",
        )
    session = current_session()
    if arguments.gpu is not None:
        found = ask_architecture(session, gpu=arguments.gpu)
        if arguments.json:
            output.print_json(found.to_dict())
        else:
            _print_architecture(found)
    elif arguments.json:
        output.print_json([feature.to_dict() for feature in ask_features(session)])
    else:
        _print_matrix(ask_matrix(session, toolkit=arguments.toolkit or "latest"))
    return output.YES


def _print_matrix(matrix: Matrix) -> None:
    toolkit, headings, rows = matrix.toolkit, matrix.headings, matrix.rows
    needed = max(map(len, rows)) + sum(len(heading) + 2 for heading in headings)
    if sys.stdout.isatty() and shutil.get_terminal_size().columns < needed:
        headings = [heading.removeprefix("sm_") for heading in headings]
    output.table([f"ptxas {toolkit.release}", *headings], ([k, *v] for k, v in rows.items()))
    output.bullets("Key", [LEGEND, "`archroute show GPU` gives PTX versions, limits and evidence."])
    output.warn(toolkit.notices)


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

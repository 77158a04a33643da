"""`archroute show`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import pairwise

from .._database.database import Database
from .._database.lookup import LEARN_HINT
from .._model.errors import InvalidInput
from .._questions.architecture import ask_architecture
from .._questions.features import ask_features, ask_matrix
from .._questions.session import current_session
from .._routing.description import Architecture, TargetSupport
from .._routing.highlights import by_group, standings
from . import features, matrix, output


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
            tensor_cores = session.gpu(arguments.gpu).tensor_cores
            _print(session.db, found, tensor_cores=tensor_cores, verbose=arguments.verbose)
    elif arguments.json:
        output.print_json([feature.to_dict() for feature in ask_features(session)])
    else:
        cells = ask_matrix(session, toolkit=arguments.toolkit or "latest")
        matrix.show(session.db, cells, verbose=arguments.verbose)
    return output.YES


def _print(db: Database, found: Architecture, *, tensor_cores: bool, verbose: bool) -> None:
    if not found.known:
        gpu = found.compute_capability
        output.say(
            f"GPU {gpu} is unknown to the database, and so are its features and limits. "
            f"`archroute route {gpu}` gives what is sure to run on it."
        )
        output.paragraph(LEARN_HINT)
        return
    targets = list(found.target_details.values())
    rows: list[tuple[str, object]] = [
        ("GPU", f"{found.compute_capability} ({output.cell(found.name)})"),
        ("best target", targets[-1].name if targets else "none"),
        ("pipeline", found.pipeline),
        ("tensor memory", found.tensor_memory),
        ("shared memory", features.shared_memory(found.limits)),
    ]
    if targets:
        best = targets[-1]
        rows += features.summary(db, best.features, best.caveats, tensor_cores=tensor_cores)
    output.fields(rows)
    if targets:
        print()
        _print_targets(db, targets)
    print()
    features.print_limits(found.limits)
    output.bullets("Notes", found.notes)
    if verbose:
        _print_details(db, found, targets)
    else:
        output.paragraph("-v adds every feature, the products and the evidence.")


def _print_targets(db: Database, targets: list[TargetSupport]) -> None:
    rows = [(t.name, _toolkits(t), t.min_ptx_version, t.pipeline) for t in targets]
    output.table(["Target", "Toolkits", "Lowest PTX", "Pipeline"], rows)
    if added := list(_what_suffixes_add(db, targets)):
        print()
        output.fields(added)


def _toolkits(target: TargetSupport) -> str:
    return f"{target.toolkits[0]} to {target.toolkits[-1]}" if target.toolkits else "none"


def _what_suffixes_add(db: Database, targets: list[TargetSupport]) -> Iterator[tuple[str, object]]:
    for lesser, fuller in pairwise(targets):
        before, after = (standings(db, t.features, t.caveats) for t in (lesser, fuller))
        if added := [words for words, now in after.items() if now == "fast" != before[words]]:
            yield f"{fuller.name} adds", added


def _print_details(db: Database, found: Architecture, targets: list[TargetSupport]) -> None:
    if targets:
        output.paragraph("Each feature's lowest PTX version:")
        names = [name for name in db.features if any(name in t.features for t in targets)]
        cells = {name: [t.features.get(name, "-") for t in targets] for name in names}
        print()
        matrix.print_groups(by_group(db, names), found.targets, cells)
        features.print_caveats(targets[-1].caveats)
    if found.products:
        print("\nProducts")
        output.say(found.products, "  ")
    facts: dict[str, list[str]] = {}
    for fact, sources in found.evidence.items():
        for source in sources:
            facts.setdefault(f"({source.kind}) {source.detail}", []).append(fact)
    output.bullets("Evidence", (f"{', '.join(keys)}: {how}" for how, keys in facts.items()))

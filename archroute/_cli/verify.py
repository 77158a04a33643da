"""`archroute verify`."""

from __future__ import annotations

import argparse
import os
from concurrent.futures import ThreadPoolExecutor

from archroute import InvalidInput
from archroute._cli import output
from archroute._database import document, lookup, overlay, snapshot
from archroute._database.database import Database, overlay_paths
from archroute._session import Session
from archroute._verify import compare, fetch, learn


def run(arguments: argparse.Namespace) -> int:
    target = arguments.learn and os.path.expanduser(arguments.learn)
    earlier = [] if target is None else learn.existing(target)
    session = Session(_database(target, earlier), local=True)
    db = session.db
    surveys = [compare.prepare(db, path) for path in _assemblers(session, arguments)]
    pool = ThreadPoolExecutor(arguments.jobs or os.cpu_count())
    try:
        with output.progress("Assembling", sum(len(s.targets) for s in surveys)) as advance:
            for survey in surveys:
                compare.measure(db, survey, pool, advance)
    finally:
        pool.shutdown(cancel_futures=True)
    learned: dict[str, object] = {}
    if target:
        learned, db = learn.learn(db, surveys)
        learn.save(target, earlier, learned)
    results = [compare.compare(db, s, lookup.nearest_toolkit(db, s.release)) for s in surveys]
    mismatches = sum(len(result.mismatches) for result in results)
    cells = sum(result.cells for result in results)
    if arguments.json:
        toolkits = [result.to_dict() for result in results]
        totals = {"cells": cells, "mismatches": mismatches}
        output.print_json({**totals, "toolkits": toolkits, "learned": learned if target else None})
    else:
        _print(results)
        print(f"\n{cells:,} cells verified, {mismatches} mismatches.")
        if target:
            what = f"Learned {', '.join(key for key in learned if key != 'sources')}"
            print(f"{what if learned else 'Nothing new'}. Set ARCHROUTE_DATA={target} to load it.")
    return output.NO if mismatches else output.YES


def _database(target: str | None, earlier: list[document.Document]) -> Database:
    """The file being learned may be named in ARCHROUTE_DATA before it exists."""
    paths = [
        p for p in overlay_paths() if not target or os.path.abspath(p) != os.path.abspath(target)
    ]
    return Database(overlay.apply(snapshot.load("targets"), [*map(document.read, paths), *earlier]))


def _assemblers(session: Session, arguments: argparse.Namespace) -> list[str]:
    db, machine = session.db, session.machine
    toolkits = [machine.assembler(path) for path in arguments.ptxas]
    if arguments.fetch is not None:
        releases = [lookup.toolkit(db, name).release for name in arguments.fetch] or [
            release for release in db.toolkit_releases if db.requirement(release)
        ]
        with output.progress("Fetching", len(releases)) as advance:
            for release in releases:
                toolkits.append(machine.assembler(fetch.ptxas(db, release)))
                advance()
    if not toolkits:
        output.warn(machine.toolchains()[1])
        toolkits = machine.assemblers()
    if not toolkits:
        raise InvalidInput(
            "There is no ptxas on this host to verify against.",
            "Give one with --ptxas PATH, or download them with `archroute verify --fetch`.",
        )
    return list(dict.fromkeys(str(toolkit.path) for toolkit in toolkits))


def _print(results: list[compare.ToolkitResult]) -> None:
    output.table(
        ["ptxas", "Targets", "Cells", "Too new for it", "Mismatches", "Path"],
        (
            (r.version, r.targets, r.cells, r.unchecked_cells, len(r.mismatches), r.path)
            for r in results
        ),
    )
    for result in results:
        output.bullets(f"ptxas {result.version}", (m.message for m in result.mismatches))

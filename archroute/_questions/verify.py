"""Does the database agree with these assemblers?"""

from __future__ import annotations

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from .._database import lookup, overlay
from .._database.database import Database, Toolkit
from .._database.document import Document
from .._database.snapshot import overlay_paths
from .._model.errors import InvalidInput
from .._model.record import FrozenMap
from .._model.text import path_text, quote
from .._verify import learn as learning
from .._verify import overlay_file, survey
from .._verify.compare import compare
from .._verify.fetch import ptxas as fetch_ptxas
from .._verify.results import Verification
from .progress import Progress, no_progress
from .session import PathName, Session, VersionName

MOST_JOBS = 256


def ask_verify(
    *,
    ptxas: PathName | Iterable[PathName],
    fetch: bool | VersionName | Iterable[VersionName],
    learn: PathName | None,
    jobs: int | None,
    progress: Progress = no_progress,
) -> Verification:
    """It makes its own session, since the overlay that it learns into may not exist yet."""
    if jobs is not None and (type(jobs) is not int or not 1 <= jobs <= MOST_JOBS):
        raise InvalidInput(f"jobs is {quote(jobs)}.", f"It must be from 1 to {MOST_JOBS}.")
    file = None if learn is None else _overlay_path(learn)
    earlier = overlay_file.existing(file) if file else None
    session = Session(_database(file, earlier), local=True)
    db = session.db

    toolkits = [*_given(session, ptxas), *_fetched(session, fetch, progress)]
    broken = [] if toolkits else session.assemblers.search().broken
    toolkits = toolkits or [one.toolkit for one in session.assemblers.in_order()]
    if not toolkits:
        raise InvalidInput(
            " ".join(["There is no ptxas on this host to verify against.", *map(str, broken)]),
            "Give one with --ptxas PATH, or download them with `archroute verify --fetch`.",
        )
    surveys = [survey.prepare(db, path) for path in dict.fromkeys(str(t.path) for t in toolkits)]
    pool = ThreadPoolExecutor(jobs or os.cpu_count())
    try:
        with progress("Assembling", sum(len(each.targets) for each in surveys)) as advance:
            for each in surveys:
                survey.measure(db, each, pool, advance)
    finally:
        pool.shutdown(cancel_futures=True)

    learned = None
    if file:
        # From the file as it is by then, since measuring takes minutes.
        learned, db = overlay_file.add_to(
            file, lambda present: learning.learn(_database(file, present), surveys)
        )
    results = [compare(db, each, lookup.nearest_toolkit(db, each.release)) for each in surveys]
    return Verification(
        cells=sum(result.cells for result in results),
        mismatches=sum(len(result.mismatches) for result in results),
        toolkits=tuple(results),
        learned=None if learned is None else FrozenMap(learned),
        notices=tuple(broken),
    )


def _overlay_path(given: object) -> str:
    name = path_text(given)
    if not name:
        raise InvalidInput(f"{quote(given)} is not a path.", "Name the overlay to write.")
    return os.path.expanduser(name)


def _database(file: str | None, earlier: Document | None) -> Database:
    """With the file that is learned into laid on last, whether or not the environment names it."""
    learning_into = os.path.realpath(file) if file else None
    db = Database.load(
        [path for path in overlay_paths() if os.path.realpath(path) != learning_into]
    )
    return Database(overlay.apply(db.facts, earlier)) if earlier else db


def _one_or_several(given: object) -> list[object]:
    """A blank is kept, to be refused: an unset variable must not verify some other ptxas."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _given(session: Session, ptxas: object) -> list[Toolkit]:
    return [session.assemblers.at(path) for path in _one_or_several(ptxas)]


def _fetched(session: Session, fetch: object, progress: Progress) -> list[Toolkit]:
    db = session.db
    if fetch is False:
        return []
    if fetch is True:
        releases = [release for release in db.toolkit_releases if db.requirement(release)]
    else:
        releases = [lookup.toolkit(db, name).release for name in _one_or_several(fetch)]
    toolkits = []
    if releases:
        with progress("Fetching", len(releases)) as advance:
            for release in releases:
                toolkits.append(session.assemblers.at(fetch_ptxas(db, release)))
                advance()
    return toolkits

"""The CMake module. Its logic is in the template; this writes the tables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from .._database import lookup
from .._database.database import Database
from .._database.tables import ecosystem
from .._model.errors import InvalidInput
from .._model.target import Target
from .._model.version import Version
from .._routing import features
from . import answers
from .answers import Span
from .clangs import clang_ptx, first_clang
from .filling import fill, wrapped
from .spellings import dropped_vendors, spellings, without_tensor_cores
from .stamp import stamp

_ENDLESS = "999"


def render(db: Database) -> str:
    parts = {
        "stamp": [f"# {line}" for line in stamp(db, "cmake")],
        "toolkits": list(_toolkits(db)),
        "targets": list(_targets(db)),
        "features": list(_features(db)),
        "gpus": list(_gpus(db)),
        "names": list(_names(db)),
        "tools": list(_tools()),
    }
    return fill("archroute.cmake.in", parts)


def _set(name: str, values: Iterable[object]) -> str:
    words = list(map(str, values)) or ['""']
    return wrapped([name, *words], "  set(", "      ") + ")"


def _span(span: Span | None) -> str:
    return f"{span.since}/{span.before or _ENDLESS}" if span else f"0/{_ENDLESS}"


def _toolkits(db: Database) -> Iterator[str]:
    yield _set("db_toolkits", db.toolkit_releases)
    yield _set("db_toolkit_ptx", [db.toolkit(each).ptx for each in db.toolkit_releases])
    majors = dict.fromkeys(release.major for release in db.toolkit_releases)
    yield _set("db_finished_majors", [major for major in majors if _is_finished(db, major)])


def _is_finished(db: Database, major: int) -> bool:
    """Whether `route` refuses a release of it that is not known."""
    last = max(release for release in db.toolkit_releases if release.major == major)
    try:
        lookup.toolkit(db, str(Version(major, last.minor + 1)))
    except InvalidInput:
        return True
    return False


def _targets(db: Database) -> Iterator[str]:
    for target, known in answers.known_targets(db).items():
        clang = first_clang(target) or _ENDLESS
        toolkits = _span(known.toolkits).split("/")
        today = db.present_target(target).short
        yield _set(f"db_target_{target.short}", [*toolkits, known.ptx, clang, today])


def _features(db: Database) -> Iterator[str]:
    sets: dict[tuple[Target, ...], int] = {}
    for name, gates in answers.gates(db).items():
        yield _set(
            f"db_feature_{name}",
            [
                f"{sets.setdefault(gate.targets, len(sets))}/{gate.ptx}/{_span(gate.toolkits)}"
                for gate in gates
            ],
        )
    for targets, number in sets.items():
        yield _set(f"db_set_{number}", [target.short for target in targets])
    yield _set("db_features", db.features)
    known = answers.known_targets(db)
    for name in db.features:
        for kind, applies in (("emulated", features.is_emulated), ("slow", features.is_slow)):
            if where := [target.short for target in known if applies(db, name, target)]:
                yield _set(f"db_{kind}_{name}", where)


def _gpus(db: Database) -> Iterator[str]:
    yield _set("db_gpus", db.architectures)
    yield _set("db_beyond", [answers.first_unknown_major(db)])
    for gpu, ladder in answers.ladders(db).items():
        if gpu in db.renamed:
            yield _set(f"db_renamed_{gpu}", [db.present_name(gpu)])
            continue
        yield _set(f"db_ladder_{gpu}", [target.short for target in ladder.targets])
        if gpu in db.architectures:
            yield _set(f"db_newest_{gpu}", [ladder.newest_toolkit])


def _names(db: Database) -> Iterator[str]:
    naming = db.facts["naming"]
    yield _set("db_vendors", dropped_vendors(db))
    # A laptop's chip can differ from the card's of the same name, so those words must stay.
    yield _set("db_laptop_words", [word.lower() for word in naming["laptop_words"]])
    yield f'  set(db_packaging "{_packaging(naming["packaging"])}")'
    found = spellings(db)
    for gpu in db.architectures:
        yield _set(f"db_names_{gpu}", [key for key, each in found.items() if each == gpu])
    yield _set("db_names_without_tensor_cores", without_tensor_cores(db))
    yield _set("db_ambiguous_names", [key for key, each in found.items() if each is None])


def _packaging(pattern: str) -> str:
    """The alternatives that are simple enough to mean the same to CMake."""
    simple = r"((\\d|[a-z0-9]|\[[a-z0-9]+\])[?*+]?)+"
    kept = [each for each in pattern.split("|") if re.fullmatch(simple, each)]
    return "" if "(" in pattern else "|".join(kept).replace("\\d", "[0-9]")


def _tools() -> Iterator[str]:
    for suffix, spans in ecosystem()["cmake"]["refuses"].items():
        yield _set(f"db_cmake_refuses_{suffix}", [f"{s['since']}/{s['before']}" for s in spans])
    yield _set("db_clangs", [f"{release}/{ptx}" for release, ptx in clang_ptx().items()])

"""The router's answers as small tables, which the header and the CMake module only look up."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from .._database import lookup
from .._database.database import Database
from .._model.errors import InvalidInput
from .._model.labels import Output
from .._model.target import Capability, Target, in_order
from .._model.version import Version
from .._routing import features
from .._routing.choice import Question, builds_for, candidates, settle_output
from .._routing.compatibility import preference

MINORS = range(10)


class Span(NamedTuple):
    """Toolkits from one release, and before another. Without that, all later ones."""

    since: Version
    before: Version | None

    @classmethod
    def of(cls, db: Database, releases: list[Version]) -> Span:
        later = (release for release in db.toolkit_releases if release > releases[-1])
        return cls(releases[0], next(later, None))


class Known(NamedTuple):
    """Which toolkits have a target, and the lowest PTX version that may name it in any."""

    toolkits: Span
    ptx: Version


class Gate(NamedTuple):
    """These targets have a feature from a PTX version on, in these toolkits or else in all."""

    targets: tuple[Target, ...]
    ptx: Version
    toolkits: Span | None


class Ladder(NamedTuple):
    """What some toolkit builds that a GPU runs, the most capable first."""

    targets: tuple[Target, ...]
    output: Output
    newest_toolkit: Version  # that builds any of them


def known_targets(db: Database) -> dict[Target, Known]:
    return {
        target: Known(
            Span.of(db, releases), min(db.toolkit(each).targets[target] for each in releases)
        )
        for target in in_order(db.targets)
        if (releases := db.releases_with(target))
    }


def gates(db: Database) -> dict[str, list[Gate]]:
    """By feature. It assembles where any of its gates is open."""
    grouped: dict[str, dict[tuple[Version, Span | None], list[Target]]]
    grouped = {name: {} for name in db.features}
    for target in known_targets(db):
        since = {
            release: features.introduced_in(db, target, release)
            for release in db.releases_with(target)
        }
        for name in db.features:
            by_release = {release: found.get(name) for release, found in since.items()}
            for ptx, run in groupby(by_release, key=by_release.get):
                releases = list(run)
                span = None if len(releases) == len(since) else Span.of(db, releases)
                if ptx:
                    grouped[name].setdefault((ptx, span), []).append(target)
    return {
        name: [Gate(tuple(targets), *key) for key, targets in groups.items()]
        for name, groups in grouped.items()
    }


def first_unknown_major(db: Database) -> Capability:
    """It stands for every GPU from there on."""
    return Capability(max(db.architectures).major + 1, 0)


def ladders(db: Database) -> dict[Capability, Ladder]:
    """For each number that `route` takes as a GPU, up to `first_unknown_major`."""
    return {number: _ladder(db, db.present_name(number)) for number in _possible_gpus(db)}


def _possible_gpus(db: Database) -> Iterator[Capability]:
    beyond = first_unknown_major(db)
    for major in range(min(db.architectures).major, beyond.major):
        for minor in MINORS:
            try:
                lookup.gpu(db, (major, minor))
            except InvalidInput:
                continue
            yield Capability(major, minor)
    yield beyond


def _ladder(db: Database, gpu: Capability) -> Ladder:
    questions = [settle_output(db, Question(gpu, db.toolkit(each))) for each in db.toolkit_releases]
    targets = in_order(choice.target for each in questions for choice in candidates(db, each))
    best_first = sorted(targets, key=lambda target: preference(db, target), reverse=True)
    newest = db.newest_toolkit(lambda toolkit: builds_for(db, toolkit, lookup.Gpu(gpu)))
    return Ladder(tuple(best_first), questions[-1].output, newest.release)

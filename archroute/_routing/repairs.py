"""The fewest changes to a question with no route that would give it one."""

from __future__ import annotations

from itertools import combinations
from typing import Literal, NamedTuple, get_args

from .._database import lookup
from .._database.database import Database
from .._model.target import Capability
from .._model.version import Version
from .choice import Choice, Question, candidates, choose
from .drivers import last_driver

Suspect = Literal["portability", "max_ptx", "driver", "compiler", "toolkit"]
_SUSPECTS: tuple[Suspect, ...] = get_args(Suspect)


class Repair(NamedTuple):
    suspects: tuple[Suspect, ...]  # what must change
    question: Question  # with those relaxed, and the oldest toolkit that then works
    choice: Choice
    releases: list[Version]  # every toolkit that then works


def smallest_repairs(db: Database, question: Question) -> list[Repair]:
    """None at all where the GPU itself is at fault."""
    has_llvm = question.compiler and question.compiler.is_llvm
    possible = [suspect for suspect in _SUSPECTS if suspect != "compiler" or has_llvm]
    for size in range(1, len(possible) + 1):
        tried = (_repair(db, question, suspects) for suspects in combinations(possible, size))
        if repairs := [repair for repair in tried if repair]:
            return repairs
    return []


def _repair(db: Database, asked: Question, suspects: tuple[Suspect, ...]) -> Repair | None:
    if asked.compiler and "compiler" in suspects:
        from .compilers import replacements

        others = (asked._replace(compiler=each) for each in replacements(asked.compiler))
        return next(filter(None, (_relax(db, each, suspects) for each in others)), None)
    return _relax(db, asked, suspects)


def _relax(db: Database, asked: Question, suspects: tuple[Suspect, ...]) -> Repair | None:
    relaxed = asked._replace(
        portability="device" if "portability" in suspects else asked.portability,
        max_ptx=None if "max_ptx" in suspects else asked.max_ptx,
        driver=last_driver(db, asked.gpu) if "driver" in suspects else asked.driver,
    )
    toolkits = map(db.toolkit, db.toolkit_releases) if "toolkit" in suspects else [asked.toolkit]
    working = [
        (question, choice)
        for question in (relaxed._replace(toolkit=toolkit) for toolkit in toolkits)
        if (choice := choose(db, question))
    ]
    if not working:
        return None
    oldest, choice = working[0]
    return Repair(suspects, oldest, choice, [question.toolkit.release for question, _ in working])


def lowest_max_ptx(db: Database, repair: Repair) -> Version:
    working = (cap for cap in db.ptx_versions if choose(db, repair.question._replace(max_ptx=cap)))
    return next(working, repair.choice.ptx)


def oldest_driver(db: Database, repair: Repair) -> Version:
    drivers = (lookup.driver_for(db, release) for release in db.releases)
    working = (each.cuda for each in drivers if choose(db, repair.question._replace(driver=each)))
    return next(working, repair.question.toolkit.release)


def features_of(db: Database, gpu: Capability) -> set[str]:
    """All that any of the GPU's targets has, in the newest toolkit for it."""
    choices = candidates(db, Question(gpu, db.newest_toolkit_for(gpu)))
    return {name for choice in choices for name in choice.features}

"""Why there is no route: find the fewest changes to the question that would give one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from archroute._database import lookup
from archroute._database.database import Database
from archroute._errors import NoRoute
from archroute._model.text import either, listing
from archroute._model.version import Version
from archroute._routing.choice import DEVICE, Choice, Question, candidates, choose
from archroute._routing.compatibility import CUBIN, PTX

_SUSPECTS = ("portability", "max_ptx", "driver", "toolkit")


def refuse(db: Database, question: Question) -> NoRoute:
    goal = f"GPU {question.gpu}" + (f" with {listing(question.require)}" * bool(question.require))
    for size in range(1, len(_SUSPECTS) + 1):
        repairs = [
            repair
            for suspects in combinations(_SUSPECTS, size)
            if (repair := _repair(db, question, suspects))
        ]
        if repairs:
            causes = " ".join(cause for cause, _ in repairs[0])
            cures = [listing(cure for _, cure in repair) for repair in repairs]
            if question.output == CUBIN and (ptx := choose(db, question._replace(output=PTX))):
                cures.append(f'ask for output "ptx", which gives {ptx.target} PTX for the driver')
            remedy = " ".join([f"To fix it, {'; or '.join(cures)}.", *question.toolkit.warnings])
            return NoRoute(f"No route for {goal}. {causes}", remedy)
    return _blame_gpu(db, question, goal)


def _repair(db: Database, asked: Question, suspects: tuple[str, ...]) -> list[tuple[str, str]]:
    """A cause and a cure for each suspect, if changing just these gives a route."""
    relaxed = asked._replace(
        portability=DEVICE if "portability" in suspects else asked.portability,
        max_ptx=None if "max_ptx" in suspects else asked.max_ptx,
        driver=None if "driver" in suspects else asked.driver,
    )
    toolkits = map(db.toolkit, db.toolkit_releases) if "toolkit" in suspects else [asked.toolkit]
    working = [
        (question, choice)
        for question in (relaxed._replace(toolkit=toolkit) for toolkit in toolkits)
        if (choice := choose(db, question))
    ]
    if not working:
        return []
    releases = [question.toolkit.release for question, _ in working]
    return [_describe(db, suspect, asked, *working[0], releases) for suspect in suspects]


def _describe(
    db: Database,
    suspect: str,
    asked: Question,
    repaired: Question,
    choice: Choice,
    releases: list[Version],
) -> tuple[str, str]:
    if suspect == "portability":
        return (
            f'The portability is at fault: "{asked.portability}" rules out {choice.target}.',
            f'use portability "{DEVICE}"',
        )
    if suspect == "max_ptx":
        needed = next(
            (v for v in db.ptx_versions if choose(db, repaired._replace(max_ptx=v))), choice.ptx
        )
        return (
            f"The PTX cap is at fault: max_ptx is {asked.max_ptx}, and this needs PTX {needed}.",
            f"raise max_ptx to {needed}",
        )
    if suspect == "driver":
        return _describe_driver(db, asked, repaired)
    first, last, release = releases[0], releases[-1], asked.toolkit.release
    if release > last:
        return (
            f"The toolkit is at fault: CUDA {release} is too new, and {last} is the last for it.",
            f"use toolkit {last}",
        )
    span = f"{first} or newer" if last == db.latest.release else either(dict.fromkeys(releases))
    return (
        f"The toolkit is at fault: CUDA {release} cannot build it, and CUDA {first} can.",
        f"use toolkit {span}",
    )


def _describe_driver(db: Database, asked: Question, repaired: Question) -> tuple[str, str]:
    assert asked.driver
    drivers = (lookup.driver_for(db, release) for release in db.releases)
    needed = next(
        (driver.cuda for driver in drivers if choose(db, repaired._replace(driver=driver))),
        repaired.toolkit.release,
    )
    limit = (
        f"cannot load cubins from toolkit {repaired.toolkit.release}"
        if asked.output == CUBIN
        else f"compiles PTX only up to {asked.driver.ptx}"
    )
    return (
        f"The driver is at fault: {asked.driver} {limit}.",
        f"install {lookup.driver_name(db, needed)}",
    )


def _blame_gpu(db: Database, question: Question, goal: str) -> NoRoute:
    if question.gpu not in db.architectures:
        return NoRoute(
            f"No route for {goal}. The GPU is unknown to the database, and the compatibility "
            "rules do not guarantee that.",
            lookup.LEARN_HINT,
        )
    offered = set(_features_of(db, question))
    missing = [name for name in question.require if name not in offered] or question.require
    able = [
        gpu
        for gpu in db.architectures
        if set(question.require) <= set(_features_of(db, question._replace(gpu=gpu)))
    ]
    return NoRoute(
        f"No route for {goal}. The GPU is at fault: no target for it has {listing(missing)}.",
        "Write the kernel without that"
        + (f", or run it on {either(able)}." if able else "; no GPU has all of it."),
    )


def _features_of(db: Database, question: Question) -> Iterator[str]:
    for choice in candidates(db, Question(question.gpu, db.newest_toolkit_for(question.gpu))):
        yield from choice.features

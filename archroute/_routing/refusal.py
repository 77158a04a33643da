"""Saying why there is no route, and what would give one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._database import lookup
from .._database.database import Database, Toolkit
from .._model.compiler import Compiler
from .._model.errors import NoRoute
from .._model.text import either, listing
from . import repairs, wording
from .choice import Question, choose, lowest_ptx
from .drivers import driver_to_install
from .fallback import better_assembler
from .repairs import Repair, Suspect


class _Blame(NamedTuple):
    cause: str
    cure: str


def refuse(db: Database, question: Question, alternatives: Iterable[Toolkit]) -> NoRoute:
    goal = f"GPU {question.gpu}"
    if question.require:
        goal += f" with {listing(question.require)}"
    found = repairs.smallest_repairs(db, question)
    cause, cure = _blame_question(db, question, found) if found else _blame_gpu(db, question)
    if better := better_assembler(db, question, None, alternatives):
        cure += f" {wording.better_ptxas(*better)}"
    return NoRoute(f"No route for {goal}. {cause}", cure)


def _blame_question(db: Database, asked: Question, found: Sequence[Repair]) -> _Blame:
    """The causes that the first repair removes, and the cures of every repair."""
    ways = [[_blame(db, asked, suspect, repair) for suspect in repair.suspects] for repair in found]
    cures = [listing(blame.cure for blame in way) for way in ways]
    if asked.output == "cubin" and (ptx := choose(db, asked._replace(output="ptx"))):
        cures.append(f'ask for output "ptx", which gives {ptx.target} PTX for the driver')
    if asked.compiler and (cubin := choose(db, asked._replace(output="cubin"))):
        cures.append(f'ask for output "cubin", which gives {cubin.target}')
    return _Blame(
        " ".join(blame.cause for blame in ways[0]),
        " ".join([f"To fix it, {'; or '.join(cures)}.", *map(str, asked.toolkit.notices)]),
    )


def _blame(db: Database, asked: Question, suspect: Suspect, repair: Repair) -> _Blame:
    if suspect == "portability":
        target = repair.choice.target
        cause = f'The portability is at fault: "{asked.portability}" rules out {target}.'
        return _Blame(cause, 'use portability "device"')
    if suspect == "max_ptx":
        needed = repairs.lowest_max_ptx(db, repair)
        return _Blame(
            f"The PTX cap is at fault: max_ptx is {asked.max_ptx}, and this needs PTX {needed}.",
            f"raise max_ptx to {needed}",
        )
    if suspect == "driver":
        return _blame_driver(db, asked, repair)
    if asked.compiler and suspect == "compiler":
        return _blame_llvm(asked.compiler, repair)
    return _blame_toolkit(db, asked, repair)


def _blame_llvm(compiler: Compiler, repair: Repair) -> _Blame:
    from .compilers import advice

    target, needed = repair.choice.target, lowest_ptx(repair.question, repair.choice)
    limit = f"writes PTX only up to {max(compiler.ptx_versions)}, and this needs {needed}"
    if not compiler.knows(target):
        limit = f"does not know {target}"
    cure = f"use {advice(compiler, repair.question.compiler)}"
    return _Blame(f"The compiler is at fault: {compiler} {limit}.", cure)


def _blame_driver(db: Database, asked: Question, repair: Repair) -> _Blame:
    assert asked.driver
    if asked.output == "cubin":
        limit = f"cannot load cubins from toolkit {repair.question.toolkit.release}"
    else:
        limit = f"compiles PTX only up to {asked.driver.ptx}"
        if asked.compiler and asked.compiler.is_nvidias:
            limit += f", and {asked.compiler} writes only its own version"
    driver = driver_to_install(db, asked.gpu, repairs.oldest_driver(db, repair))
    assert driver  # a repair is tried with no driver newer than the GPU's last
    return _Blame(f"The driver is at fault: {asked.driver} {limit}.", f"install {driver}")


def _blame_toolkit(db: Database, asked: Question, repair: Repair) -> _Blame:
    first, last, release = repair.releases[0], repair.releases[-1], asked.toolkit.release
    culprit, name, other = "toolkit", wording.toolkit_name(asked), "toolkit"
    if asked.compiler and asked.compiler.is_nvidias:
        culprit, other = "compiler", name
    elif asked.compiler and asked.compiler.is_triton:
        name, other = "Triton's ptxas", "Triton with ptxas"
    if release > last:
        if (
            culprit == "compiler"
            and asked.output == "ptx"
            and choose(db, asked._replace(driver=None))
        ):
            cause = f"{asked.compiler} writes PTX that is too new for {asked.driver}"
            return _Blame(f"The compiler is at fault: {cause}.", f"use {name} {last}")
        return _Blame(
            f"The {culprit} is at fault: {name} {release} is too new, and "
            f"{last} is the last for it.",
            f"use {other} {last}",
        )
    span = f"{first} or newer" if last == db.latest.release else either(repair.releases)
    return _Blame(
        f"The {culprit} is at fault: {name} {release} cannot build it, and {name} {first} can.",
        f"use {other} {span}",
    )


def _blame_gpu(db: Database, question: Question) -> _Blame:
    if question.gpu not in db.architectures:
        return _Blame(
            "The GPU is unknown to the database, and the compatibility rules do not guarantee "
            "that.",
            lookup.LEARN_HINT,
        )
    offered = repairs.features_of(db, question.gpu)
    missing = [name for name in question.require if name not in offered] or question.require
    cause = f"The GPU is at fault: no target for it has {listing(missing)}."
    required = set(question.require)
    if able := [gpu for gpu in db.architectures if required <= repairs.features_of(db, gpu)]:
        return _Blame(cause, f"Write the kernel without that, or run it on {either(able)}.")
    return _Blame(cause, "Write the kernel without that; no GPU has all of it.")

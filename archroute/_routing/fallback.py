"""What a route lost against the GPU's best one, and what brings it back."""

from __future__ import annotations

from collections.abc import Iterable

from .._database import lookup
from .._database.database import Database, Toolkit, derived
from .._model.compiler import Compiler
from .._model.labels import Output, Pipeline, Portability
from .._model.record import Record
from .._model.target import Capability, Target
from .._model.version import Version
from . import features
from .choice import Choice, Question, choose


class Fallback(Record):
    wanted: Target
    lost_features: tuple[str, ...]
    lost_pipeline: Pipeline | None
    # What would restore it. Each is None where the question already has enough.
    toolkit: Version | None
    driver_for_cubins: Version | None  # one that loads that toolkit's cubins
    driver_for_ptx: Version | None
    max_ptx: Version | None
    llvm_lacks_it: bool

    @property
    def driver(self) -> Version | None:
        return self.driver_for_cubins or self.driver_for_ptx


def is_guaranteed_only(db: Database, question: Question, choice: Choice) -> bool:
    """Whether an unknown GPU got another GPU's target, by the compatibility rules alone."""
    return question.gpu not in db.architectures and choice.target.capability != question.gpu


def best_choice(db: Database, question: Question) -> Choice | None:
    """The choice with the newest toolkit for the GPU, any driver, and no cap on PTX or by LLVM."""
    gpu, _, _, require, portability, output, _, compiler = question
    return _best(
        db, gpu, require, portability, output, None if compiler and compiler.is_llvm else compiler
    )


@derived
def _best(
    db: Database,
    gpu: Capability,
    require: tuple[str, ...],
    portability: Portability,
    output: Output,
    compiler: Compiler | None,
) -> Choice | None:
    toolkit = db.newest_toolkit_for(gpu)
    return choose(db, Question(gpu, toolkit, None, require, portability, output, None, compiler))


def find_fallback(db: Database, question: Question, choice: Choice) -> Fallback | None:
    """None where the choice is the best, or the GPU's best is unknown."""
    best = best_choice(db, question) if question.gpu in db.architectures else None
    if best is None or best.target == choice.target:
        return None
    gap = _gap(db, question.toolkit, choice.target, choice.ptx, best.target)
    if gap is None:
        return None
    wanted, first = gap.wanted, gap.first
    toolkit, driver, max_ptx = question.toolkit, question.driver, question.max_ptx
    needed_ptx = toolkit.targets.get(wanted) or first.targets[wanted]
    compiler = question.compiler
    if compiler and compiler.is_nvidias:
        needed_ptx = max(toolkit.ptx, first.ptx)
    elif compiler and compiler.targets:
        needed_ptx = max(needed_ptx, compiler.targets.get(wanted, needed_ptx))

    newer_toolkit = None if wanted in toolkit.targets else first.release
    driver_for_cubins = driver_for_ptx = None
    if driver and question.output == "ptx":
        if driver.ptx < needed_ptx:
            driver_for_ptx = lookup.first_release_reading(db, needed_ptx)
    elif driver and newer_toolkit and not driver.runs_cubins_from(newer_toolkit):
        driver_for_cubins = Version(newer_toolkit.major, 0)
    return Fallback(
        wanted=wanted,
        lost_features=gap.features,
        lost_pipeline=gap.pipeline,
        toolkit=newer_toolkit,
        driver_for_cubins=driver_for_cubins,
        driver_for_ptx=driver_for_ptx,
        max_ptx=needed_ptx if max_ptx and max_ptx < needed_ptx else None,
        llvm_lacks_it=bool(compiler and compiler.is_llvm and not compiler.knows(wanted)),
    )


class _Gap(Record):
    wanted: Target
    first: Toolkit  # that knows it
    features: tuple[str, ...]
    pipeline: Pipeline | None


@derived
def _gap(db: Database, toolkit: Toolkit, chosen: Target, ptx: Version, best: Target) -> _Gap | None:
    """What the best target has over the chosen one. None where they are two names for one."""
    if db.present_target(best) == db.present_target(chosen):
        return None
    wanted = _nearest_name(db, best, toolkit)
    first = db.toolkit(db.releases_with(wanted)[0])
    offered = features.lowest_ptx(db, chosen, toolkit, ptx)
    restored = features.lowest_ptx(db, wanted, first)
    pipeline = features.pipeline(db, restored)
    lost = tuple(name for name in restored if name not in offered)
    kept = pipeline == features.pipeline(db, offered)
    return _Gap(wanted=wanted, first=first, features=lost, pipeline=None if kept else pipeline)


def _nearest_name(db: Database, target: Target, toolkit: Toolkit) -> Target:
    """A renamed GPU's target has two names: the one that this toolkit knows, else the earlier."""
    present = db.present_target(target)
    names = [name for name in db.targets if db.present_target(name) == present]
    for name in names:
        if name in toolkit.targets:
            return name
    return min(filter(db.releases_with, names), key=lambda name: db.releases_with(name)[0])


def better_assembler(
    db: Database, question: Question, choice: Choice | None, others: Iterable[Toolkit]
) -> tuple[Toolkit, Target] | None:
    """The first of `others` to improve on `choice`, with the target that it gives."""
    for other in others:
        found = choose(db, question._replace(toolkit=other))
        if found and (
            choice is None
            or (other.release > question.toolkit.release and found.target != choice.target)
        ):
            return other, found.target
    return None

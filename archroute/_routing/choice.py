"""Choosing the target."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from .._database.database import Database, Toolkit
from .._database.lookup import Driver, Gpu
from .._model.compiler import Compiler
from .._model.labels import Output, Portability
from .._model.target import FAMILY, PLAIN, Capability, Target
from .._model.version import Version
from . import features
from .compatibility import preference, runs


class Question(NamedTuple):
    gpu: Capability
    toolkit: Toolkit
    driver: Driver | None = None
    require: tuple[str, ...] = ()
    portability: Portability = "device"
    output: Output = "cubin"
    max_ptx: Version | None = None
    compiler: Compiler | None = None


class Choice(NamedTuple):
    target: Target
    ptx: Version
    features: Mapping[str, Version]


def ptx_ceiling(db: Database, question: Question) -> Version | None:
    """The newest PTX version that every consumer reads."""
    caps = [question.toolkit.ptx]
    if question.driver and question.output == "ptx":
        caps.append(question.driver.ptx)
    if question.max_ptx:
        real = [v for v in (*db.ptx_versions, question.toolkit.ptx) if v <= question.max_ptx]
        if not real:
            return None
        caps.append(max(real))
    ceiling, toolkit, compiler = min(caps), question.toolkit, question.compiler
    if compiler and compiler.is_llvm:
        return max((each for each in compiler.ptx_versions if each <= ceiling), default=None)
    if compiler and compiler.is_nvidias:
        driver = question.driver if question.output == "ptx" else None
        # A release past the database writes a newer version than the one that stands in for it.
        too_new = driver and driver.exact and max(db.releases) <= driver.cuda < toolkit.release
        return None if too_new or ceiling < toolkit.ptx else ceiling
    return ceiling


def candidates(db: Database, question: Question) -> Iterator[Choice]:
    """Every target that the toolkit builds and the GPU runs, the most capable first."""
    gpu, toolkit, driver = question.gpu, question.toolkit, question.driver
    ceiling = ptx_ceiling(db, question)
    if ceiling is None:
        return
    if question.output == "cubin" and driver and not driver.runs_cubins_from(toolkit.release):
        return
    targets = [
        target
        for target, floor in toolkit.targets.items()
        if floor <= ceiling
        and (question.compiler is None or question.compiler.writes(target, ceiling))
        and runs(db, question.output, target, gpu, driver)
        # Another GPU's retired name would work today, and break with the next toolkit.
        and db.renamed.get(target.capability, gpu) == gpu
    ]
    for target in sorted(targets, key=lambda target: preference(db, target), reverse=True):
        yield Choice(target, ceiling, features.lowest_ptx(db, target, toolkit, ceiling))


def choose(db: Database, question: Question) -> Choice | None:
    able = (
        choice
        for choice in candidates(db, question)
        if all(name in choice.features for name in question.require)
        and (question.portability != "forward" or choice.target.suffix == PLAIN)
    )
    best = next(able, None)
    if best and question.portability == "family":
        family = [choice for choice in (best, *able) if choice.target.suffix == FAMILY]
        return family[-1] if family else best
    return best


def lowest_ptx(question: Question, choice: Choice) -> Version:
    """The oldest version with which the target and the required features assemble."""
    floors = [question.toolkit.targets[choice.target]]
    floors += (choice.features[name] for name in question.require)
    if question.compiler and question.compiler.targets:
        floors.append(question.compiler.targets[choice.target])
    return max(floors)


def settle_output(db: Database, question: Question) -> Question:
    """A GPU of a major version that no known toolkit builds for can only be given PTX."""
    known = {*db.architectures, *(target.capability for target in question.toolkit.targets)}
    if question.gpu.major > max(known).major:
        return question._replace(output="ptx")
    return question


def builds_for(
    db: Database,
    toolkit: Toolkit,
    gpu: Gpu,
    output: Output = "cubin",
    compiler: Compiler | None = None,
) -> bool:
    """Whether the toolkit builds anything that this GPU runs under its driver."""
    question = Question(gpu.capability, toolkit, gpu.driver, output=output, compiler=compiler)
    return choose(db, settle_output(db, question)) is not None

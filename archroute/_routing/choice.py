"""Choosing the target."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from .._database.database import Database, Toolkit, derived
from .._database.lookup import Driver, Gpu
from .._model.compiler import Compiler
from .._model.labels import Output, Portability
from .._model.target import FAMILY, PLAIN, Capability, Target
from .._model.version import Version
from . import features
from .compatibility import name_under, preference, runs

PtxCap = Driver | Literal["toolkit", "compiler", "max_ptx"]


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


class Build(NamedTuple):
    """A choice, with as much of its question as it takes to describe it."""

    gpu: Capability
    target: Target
    ptx: Version
    lowest_ptx: Version
    toolkit: Toolkit
    portability: Portability
    output: Output
    compiler: Compiler | None
    ptx_capped_by: PtxCap


def ptx_ceiling(db: Database, question: Question) -> Version | None:
    """The newest PTX version that every consumer reads."""
    toolkit, compiler = question.toolkit, question.compiler
    ceiling = toolkit.ptx
    if question.driver and question.output == "ptx":
        ceiling = min(ceiling, question.driver.ptx)
    if question.max_ptx:
        real = [v for v in (*db.ptx_versions, toolkit.ptx) if v <= question.max_ptx]
        if not real:
            return None
        ceiling = min(ceiling, max(real))
    if compiler and compiler.is_llvm:
        return max((each for each in compiler.ptx_versions if each <= ceiling), default=None)
    if compiler and compiler.is_nvidias:
        driver = question.driver if question.output == "ptx" else None
        # A release past the database writes a newer version than the one that stands in for it.
        too_new = driver and driver.exact and max(db.releases) <= driver.cuda < toolkit.release
        return None if too_new or ceiling < toolkit.ptx else ceiling
    return ceiling


@derived
def _ranked(
    db: Database, toolkit: Toolkit, gpu: Capability, output: Output, driver: Driver | None
) -> list[Target]:
    """The toolkit's targets that the GPU runs, the most capable first."""
    targets = [
        target
        for target in toolkit.targets
        if runs(db, output, target, gpu, driver)
        # Another GPU's retired name would work today, and break with the next toolkit.
        and db.renamed.get(target.capability, gpu) == gpu
    ]
    targets.sort(key=lambda target: preference(db, target), reverse=True)
    return targets


def candidates(db: Database, question: Question) -> Iterator[Choice]:
    """Every target that the toolkit builds and the GPU runs, the most capable first."""
    gpu, toolkit, driver, _, _, output, _, compiler = question
    ceiling = ptx_ceiling(db, question)
    if ceiling is None:
        return
    if output == "cubin" and driver and not driver.runs_cubins_from(toolkit.release):
        return
    # Of the driver, only the number by which it knows the GPU decides which targets run.
    renaming = driver if output == "ptx" and name_under(db, gpu, driver) != gpu else None
    for target in _ranked(db, toolkit, gpu, output, renaming):
        if toolkit.targets[target] <= ceiling and (
            not compiler or compiler.writes(target, ceiling)
        ):
            yield Choice(target, ceiling, features.lowest_ptx(db, target, toolkit, ceiling))


def choose(db: Database, question: Question) -> Choice | None:
    able = candidates(db, question)
    if question.require:
        able = (each for each in able if all(name in each.features for name in question.require))
    if question.portability == "forward":
        able = (each for each in able if each.target.suffix == PLAIN)
    best = next(able, None)
    if best and question.portability == "family":
        family = [choice for choice in (best, *able) if choice.target.suffix == FAMILY]
        return family[-1] if family else best
    return best


def lowest_ptx(question: Question, choice: Choice) -> Version:
    """The oldest version with which the target and the required features assemble."""
    floor = question.toolkit.targets[choice.target]
    for name in question.require:
        floor = max(floor, choice.features[name])
    if question.compiler and question.compiler.targets:
        floor = max(floor, question.compiler.targets[choice.target])
    return floor


def build_of(question: Question, choice: Choice) -> Build:
    gpu, toolkit, driver, _, portability, output, max_ptx, compiler = question
    target, ptx, _ = choice
    cap: PtxCap
    if ptx == toolkit.ptx:
        cap = "toolkit"
    elif output == "ptx" and driver and ptx == driver.ptx:
        cap = driver
    else:
        cap = "compiler" if compiler and compiler.is_llvm and ptx != max_ptx else "max_ptx"
    lowest = lowest_ptx(question, choice)
    return Build(gpu, target, ptx, lowest, toolkit, portability, output, compiler, cap)


def settle_output(db: Database, question: Question) -> Question:
    """A GPU of a major version that no known toolkit builds for can only be given PTX."""
    if question.gpu in db.architectures:
        return question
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

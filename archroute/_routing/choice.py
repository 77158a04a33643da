"""Choosing the target. Explaining the choice is left to `router` and `refusal`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from archroute._database.database import Database, Toolkit
from archroute._database.lookup import Driver
from archroute._model.target import FAMILY, PLAIN, Capability, Target
from archroute._model.version import Version
from archroute._routing import features
from archroute._routing.compatibility import CUBIN, PTX, preference, runs

DEVICE, FAMILY_WIDE, FORWARD = PORTABILITIES = ("device", "family", "forward")
OUTPUTS = (CUBIN, PTX)


class Question(NamedTuple):
    gpu: Capability
    toolkit: Toolkit
    driver: Driver | None = None
    require: tuple[str, ...] = ()
    portability: str = DEVICE
    output: str = CUBIN
    max_ptx: Version | None = None


class Choice(NamedTuple):
    target: Target
    ptx: Version
    features: Mapping[str, Version]


def ptx_ceiling(db: Database, question: Question) -> Version | None:
    """The newest PTX version that every consumer reads."""
    caps = [question.toolkit.ptx]
    if question.driver and question.output == PTX:
        caps.append(question.driver.ptx)
    if question.max_ptx:
        real = [v for v in (*db.ptx_versions, question.toolkit.ptx) if v <= question.max_ptx]
        if not real:
            return None
        caps.append(max(real))
    return min(caps)


def candidates(db: Database, question: Question) -> Iterator[Choice]:
    """Every target that the toolkit builds and the GPU runs, the most capable first."""
    gpu, toolkit, driver, _, _, output, _ = question
    ceiling = ptx_ceiling(db, question)
    if ceiling is None or (
        output == CUBIN and driver and not driver.runs_cubins_from(toolkit.release)
    ):
        return
    targets = [
        target
        for target, floor in toolkit.targets.items()
        if floor <= ceiling
        and runs(db, output, target, gpu, driver)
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
        and (question.portability != FORWARD or choice.target.suffix == PLAIN)
    )
    best = next(able, None)
    if best and question.portability == FAMILY_WIDE:
        family = [choice for choice in (best, *able) if choice.target.suffix == FAMILY]
        return family[-1] if family else best
    return best


def settle_output(db: Database, question: Question) -> Question:
    """A GPU of a major version that no known toolkit builds for can only be given PTX."""
    known = {*db.architectures, *(target.capability for target in question.toolkit.targets)}
    if question.gpu.major > max(known).major:
        return question._replace(output=PTX)
    return question

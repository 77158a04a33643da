"""Is this Python environment healthy for that GPU?"""

from __future__ import annotations

from .._environment import findings, packages
from .._host.assemblers import Assemblers
from .._host.python import python_at
from .._model.finding import Finding
from .._model.labels import Culprit
from .._model.record import Record
from .._verdicts.contents import scanner_for
from ..integrations._compilers import COMPILERS
from .progress import Progress, no_progress
from .session import GpuName, PathName, Session, VersionName


class Diagnosis(Record):
    """A Python environment, held against one GPU.

    Attributes:
        gpu: The GPU's compute capability.
        driver: The driver's CUDA version; null where none was given.
        healthy: Whether nothing is at fault.
        at_fault: Who is to blame for the faults.
        findings: All that was looked at.
    """

    gpu: str
    driver: str | None
    healthy: bool
    at_fault: tuple[Culprit, ...]
    findings: tuple[Finding, ...]


def ask_doctor(
    session: Session,
    *,
    gpu: GpuName | None,
    driver: VersionName | None,
    python: PathName | None,
    progress: Progress = no_progress,
) -> Diagnosis:
    db, named = session.db, session.gpu(gpu, driver)
    interpreter = python_at(python)
    assemblers = Assemblers(db, interpreter)
    scanner, installed, read = scanner_for(db, [named]), packages.distributions(interpreter), []
    with progress("Reading packages", len(installed)) as advance:
        for distribution in installed:
            read.append(packages.read(distribution, interpreter, scanner))
            advance()

    found = [findings.of_driver(db, named)]
    for examine in COMPILERS:
        found += examine(db, named, interpreter, assemblers)
    found += findings.of_assemblers(db, named, assemblers.listing())
    for package in read:
        found += findings.of_package(db, named, package, read)
    at_fault = tuple(dict.fromkeys(each.at_fault for each in found if each.at_fault))
    return Diagnosis(
        gpu=str(named.capability),
        driver=str(named.driver.cuda) if named.driver else None,
        healthy=not at_fault,
        at_fault=at_fault,
        findings=tuple(found),
    )

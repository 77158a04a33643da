"""Will this file or folder run on those GPUs?"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .._binaries.source import ScanLimits
from .._database import lookup
from .._database.database import Toolkit
from .._database.lookup import Gpu
from .._model.errors import InvalidInput
from .._model.problem import Problem
from .._model.text import path_text
from .._verdicts.contents import Contents
from .._verdicts.judge import Judge, Reading
from .._verdicts.layout import Layout
from .._verdicts.report import Report
from .._verdicts.summary import scanner_for
from .machines import Machine, machines
from .progress import Progress, no_progress
from .session import GpuName, PathName, Session, VersionName
from .sources import Source, scan


class Checked(NamedTuple):
    machines: list[Machine]
    reports: list[Report]  # one for each machine
    refusal: InvalidInput | None = None  # where the path could not be read at all


def ask_check(
    session: Session,
    *,
    sources: Sequence[Source],
    gpus: Sequence[GpuName],
    driver: VersionName | None,
    fleet: PathName | None = None,
    toolkit: VersionName | None = None,
    ptxas: PathName | None = None,
    label: str | None = None,
    limits: ScanLimits | None = None,
    progress: Progress = no_progress,
) -> list[Checked]:
    """One reading serves all the GPUs. Among several sources, a bad one hides none of the rest.

    With no GPU and no fleet it is the local GPU, or for PTX and an assembler the module's own,
    which takes a first reading to learn.
    `label` stands for the path in the reports.
    """
    assembler = None
    if toolkit is not None or ptxas is not None:
        assembler = session.toolkit(toolkit, ptxas, lambda _: True).toolkit
    reader = _Reader(session, assembler, label, limits, progress)
    is_named = bool(gpus) or fleet is not None
    named = machines(session, gpus, driver, fleet) if is_named else None
    checked, has_text = [], False
    for source in sources:
        asked = named
        try:
            asked = asked or reader.default_machines(source, driver)
            reading = reader.read(source, asked)
        except InvalidInput as error:
            if len(sources) == 1:
                raise
            asked = asked or machines(session, [], driver)
            checked.append(_refused(session, asked, path_text(source), error))
            continue
        has_text |= any(isinstance(each, Contents) and each.module for each in reading.found)
        judge = Judge(session.db, reading, assembler)
        reports = [judge.report(m.gpu, m.name, notices=m.notices) for m in asked]
        checked.append(Checked(asked, reports))
    if assembler and not has_text and not any(each.refusal for each in checked):
        raise InvalidInput(
            "A toolkit or a ptxas is for PTX text or a build list; a binary tells its own.",
            "Leave it out.",
        )
    return checked


def _refused(session: Session, asked: list[Machine], path: str, error: InvalidInput) -> Checked:
    why = Problem(code="unreadable", message=error.message, remedy=error.remedy, file=path)
    judge = Judge(session.db, Reading(path, [], Layout()))
    return Checked(asked, [judge.report(m.gpu, m.name, fatal=[why]) for m in asked], error)


class _Reader(NamedTuple):
    session: Session
    assembler: Toolkit | None
    label: str | None
    limits: ScanLimits | None
    progress: Progress

    def read(self, source: Source, asked: Sequence[Machine]) -> Reading:
        layout = Layout()
        with self.progress("Reading files", None) as advance:

            def visit(path: str) -> None:
                layout.visit(path)
                advance()

            gpus = [machine.gpu for machine in asked]
            scanner = scanner_for(self.session.db, gpus, self.limits, self.assembler, visit)
            return Reading(*scan(scanner, source, self.label), layout)

    def default_machines(self, source: Source, driver: VersionName | None) -> list[Machine]:
        """Whether PTX assembles can be asked with no GPU at hand."""
        own = None
        if self.assembler:
            found = self._replace(assembler=None).read(source, []).found
            modules = [each.module if isinstance(each, Contents) else None for each in found]
            if modules and all(modules):
                own = max(module.target.capability for module in modules if module)
        if own is None:
            return machines(self.session, [], driver)
        db = self.session.db
        given = None if driver is None else lookup.driver(db, driver)
        gpu = Gpu(db.present_name(own), driver=given)
        return [Machine(gpu, str(own), None if driver is None else str(driver))]

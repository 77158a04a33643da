"""Will a library that is built from this list run on that GPU?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .._arch_lists.build_list import BuildList, build_errors
from .._arch_lists.formats.base import Order
from .._arch_lists.reading import read_list
from .._arch_lists.writing import write_formats
from .._database import lookup
from .._database.database import Toolkit
from .._model.notice import notice
from .._model.problem import Problem
from .._verdicts.contents import Alternatives, Code, Contents
from .._verdicts.judge import Judge, Reading
from .._verdicts.layout import Layout
from .._verdicts.report import Report
from .._verdicts.tallies import Tallies
from .machines import Machine
from .session import Session, VersionName

DRIVER_NOT_CHECKED = notice(
    "driver_not_checked",
    "No toolkit was given, so the build's versions were not held against the driver.",
)


def as_fatbin(built: BuildList, toolkit: Toolkit | None) -> Alternatives:
    release, ptx = (toolkit.release, toolkit.ptx) if toolkit else (None, None)
    cubins = (Code("cubin", target, release) for target in built.cubins)
    return (*cubins, *(Code("ptx", target, ptx) for target in built.ptx))


def ask_check_arch_list(
    session: Session,
    *,
    text: str | Sequence[str],
    machine: Machine,
    toolkit: VersionName | None,
    format: str | None,
) -> Report:
    db, named = session.db, machine.gpu
    given = None if toolkit is None else lookup.toolkit(db, toolkit)
    assumed = given or db.latest
    built = read_list(db, text, format, assumed)
    errors = list(build_errors(built, given))
    lists = write_formats(Order(db, built, assumed, {named.capability, *db.gpus_of(assumed)}))
    notices = [*machine.notices, *assumed.notices, *built.notices, *lists.notices]
    if named.driver and not given:
        notices.append(DRIVER_NOT_CHECKED)

    def judged(reading: BuildList) -> Report:
        library = Contents.of("", *as_fatbin(reading, given))
        judge = Judge(db, Reading(None, [library], Layout()))
        return judge.report(named, machine.name, fatal=errors, notices=notices, formats=lists.texts)

    reports = [judged(reading) for reading in (built, *built.other_readings)]
    is_settled = len({report.usable == "no" for report in reports}) == 1
    return reports[0] if is_settled else _unsettled(reports[0])


def _unsettled(report: Report) -> Report:
    doubt = Problem(
        code="ptx_not_read",
        message="Whether it loads depends on which values are PTX or have a suffix.",
        remedy="Check the built file, or the list that it was built with.",
    )
    return Report(
        path=None,
        gpu=report.gpu,
        gpu_name=report.gpu_name,
        driver=report.driver,
        verdict="unsure",
        usable="unknown",
        reasons=(doubt,),
        fatbins=Tallies().fatbins(Counter(["unsure"])),
        images=report.images,
        files=(),
        problems=(doubt,),
        notices=report.notices,
        formats=report.formats,
    )

"""Will a library that is built from this list run on that GPU?"""

from __future__ import annotations

from collections.abc import Sequence

from .._arch_lists.build_list import BuildList, build_errors
from .._arch_lists.formats.base import Order
from .._arch_lists.reading import read_list
from .._arch_lists.writing import write_formats
from .._database import lookup
from .._database.database import Toolkit
from .._model.notice import notice
from .._verdicts.contents import Alternatives, Code, Contents
from .._verdicts.judge import Judge, Reading
from .._verdicts.layout import Layout
from .._verdicts.report import Report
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
    library = Contents.of("", *as_fatbin(built, given))
    lists = write_formats(Order(db, built, assumed, {named.capability, *db.gpus_of(assumed)}))
    notices = [*machine.notices, *assumed.notices, *built.notices, *lists.notices]
    if named.driver and not given:
        notices.append(DRIVER_NOT_CHECKED)
    errors = list(build_errors(built, given))
    judge = Judge(db, Reading(None, [library], Layout()))
    return judge.report(named, machine.name, fatal=errors, notices=notices, formats=lists.texts)

"""Will a library that is built from this list run on that GPU?"""

from __future__ import annotations

from .._arch_lists.build_list import build_errors
from .._arch_lists.formats.base import Order
from .._arch_lists.reading import read_list
from .._arch_lists.writing import write_formats
from .._database import lookup
from .._model.notice import notice
from .._verdicts.contents import Code, Contents
from .._verdicts.judge import judge
from .._verdicts.report import Report
from .session import GpuName, Session, VersionName


def ask_check_arch_list(
    session: Session,
    *,
    text: str,
    gpu: GpuName | None,
    toolkit: VersionName | None,
    driver: VersionName | None,
    format: str | None,
) -> Report:
    db, named = session.db, session.gpu(gpu, driver)
    given = None if toolkit is None else lookup.toolkit(db, toolkit)
    assumed = given or db.latest
    built = read_list(db, text, format, assumed)
    library = Contents.of(
        "",
        *(Code("cubin", target, given.release if given else None) for target in built.cubins),
        *(Code("ptx", target, given.ptx if given else None) for target in built.ptx),
    )
    lists = write_formats(Order(db, built, assumed, {named.capability, *db.gpus_of(assumed)}))
    notices = [*assumed.notices, *built.notices, *lists.notices]
    if named.driver and not given:
        message = "No toolkit was given, so the build's versions were not held against the driver."
        notices.append(notice("driver_not_checked", message))
    errors = list(build_errors(built, given))
    return judge(db, named, None, [library], fatal=errors, notices=notices, formats=lists.texts)

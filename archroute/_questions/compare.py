"""What does a kernel lose and gain between these two GPUs?"""

from __future__ import annotations

from .._database.database import Toolkit
from .._database.lookup import Gpu
from .._model.errors import InvalidInput
from .._model.notice import notice
from .._routing.choice import builds_for
from .._routing.comparison import Comparison, compare
from .session import GpuName, Session, VersionName


def ask_compare(
    session: Session, *, a: GpuName, b: GpuName, toolkit: VersionName | None
) -> Comparison:
    if a is None or b is None:
        raise InvalidInput("Two GPUs are needed.", "Name both; this machine's is cuda:0.")
    db = session.db
    # The question is about the GPUs, so a local one's driver has no say.
    gpus = [session.gpu(each)._replace(driver=None) for each in (a, b)]
    selection = session.toolkit(
        toolkit,
        None,
        lambda each: all(builds_for(db, each, gpu) for gpu in gpus),
        [gpu.capability for gpu in gpus],
    )
    toolkits = _newest_for_each(session, gpus) if selection.assumed else []
    if len({each.release for each in toolkits}) < 2:
        toolkits = [selection.toolkit, selection.toolkit]
    return compare(db, (gpus[0], toolkits[0]), (gpus[1], toolkits[1]))


def _newest_for_each(session: Session, gpus: list[Gpu]) -> list[Toolkit]:
    """A toolkit that is old enough for one GPU would hide what the other has."""
    on_host = list(dict.fromkeys(each.release for each in session.searched_toolkits()))
    found = []
    for gpu in gpus:
        toolkit = session.db.newest_toolkit_for(gpu.capability)
        assumed = notice(
            "toolkit_assumed",
            f"No toolkit was given, so the newest for GPU {gpu.capability}, {toolkit.release}, "
            "is assumed.",
            "Give yours as `toolkit`.",
            toolkit=toolkit.release,
            on_host=on_host,
        )
        found.append(toolkit._replace(notices=(assumed,)))
    return found

"""Which toolkit a plan is for."""

from __future__ import annotations

from collections.abc import Sequence

from .._arch_lists.build_list import BuildList, build_errors
from .._arch_lists.reading import read_list
from .._database import lookup
from .._database.database import Database, Toolkit
from .._database.lookup import Gpu
from .._model.errors import NoRoute
from .._model.notice import notice
from .._model.target import Capability
from .._model.text import listing
from .._routing.choice import builds_for
from .machines import Machine
from .session import Session, VersionName


def toolkit_for_gpus(
    session: Session, toolkit: VersionName | None, asked: Sequence[Machine]
) -> Toolkit:
    named = {machine.gpu for machine in asked}
    wanted = sorted({gpu.capability for gpu in named})

    def suits(each: Toolkit) -> bool:
        return all(builds_for(session.db, each, gpu) for gpu in named)

    selection = session.toolkit(toolkit, None, suits, wanted)
    if selection.assumed and not suits(selection.toolkit):
        _require_one_toolkit(session.db, wanted)
    return selection.toolkit


def list_and_toolkit(
    session: Session, toolkit: VersionName | None, text: object, format: object, has_kernels: bool
) -> tuple[BuildList, Toolkit]:
    """With none given, it is the newest that builds the list. Kernels prefer the host's."""
    db = session.db
    given = None if toolkit is None else lookup.toolkit(db, toolkit)
    built = read_list(db, text, format, given or db.latest)
    if error := next(build_errors(built, given), None):
        raise NoRoute(error.message, error.remedy)
    if given:
        return built, given

    def suits(each: Toolkit) -> bool:
        return all(target in each.targets for target in built.targets)

    # Kernels get targets that the list does not hold, so for them it matters who builds.
    chosen = session.toolkit(None, None, suits).toolkit if has_kernels else db.newest_toolkit(suits)
    if dropped := [t for t in built.targets if t in db.targets and t not in chosen.targets]:
        message = f"No toolkit builds the whole list: {chosen.release} lacks {listing(dropped)}."
        remedy = "Split it into a build for each toolkit."
        built.notices.append(
            notice("tool_would_refuse", message, remedy, format="nvcc", item=dropped[0])
        )
    return built, chosen


def _require_one_toolkit(db: Database, gpus: list[Capability]) -> None:
    """Where one GPU was dropped before another came, no choice of toolkit is to blame."""
    able = {
        gpu: [key for key in db.toolkit_releases if builds_for(db, db.toolkit(key), Gpu(gpu))]
        for gpu in gpus
    }
    if not all(able.values()):
        return
    last, oldest = min((releases[-1], gpu) for gpu, releases in able.items())
    first, newest = max((releases[0], gpu) for gpu, releases in able.items())
    if last < first:
        raise NoRoute(
            f"No toolkit builds for both GPU {oldest}, whose last is {last}, and GPU {newest}, "
            f"whose first is {first}.",
            "Plan a build for each.",
        )

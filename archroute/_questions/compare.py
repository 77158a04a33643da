"""What does a kernel lose and gain between these two GPUs?"""

from __future__ import annotations

from .._database.database import Toolkit
from .._database.lookup import Gpu
from .._model.errors import InvalidInput
from .._model.notice import notice
from .._model.target import Target
from .._model.text import tidy
from .._routing.choice import builds_for
from .._routing.comparison import Comparison, Subject, compare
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
    left, right = map(Subject, gpus, toolkits, _named_targets(a, b))
    return compare(db, left, right)


def _named_targets(*names: GpuName) -> list[Target | None]:
    """Beside a name with a suffix, `sm_120` is the plain target; so is `12.0` beside `12.0a`."""
    texts = [
        tidy(name).lower().partition("@")[0] if isinstance(name, str) else "" for name in names
    ]
    targets = [Target.read(text) for text in texts]
    suffixed = {target.capability for target in targets if target and target.suffix}
    return [
        target
        if target
        and suffixed
        and (target.capability in suffixed or text.startswith(("sm", "comp")))
        else None
        for target, text in zip(targets, texts, strict=True)
    ]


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

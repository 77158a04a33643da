"""One kernel's answer: its list in every format, and why each other GPU goes without."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from .._model.notice import Notice, notice
from .._model.record import FrozenMap
from .._model.target import Capability, in_order
from .._model.text import few, listing
from .._routing.features import caveat_notes
from .._routing.highlights import generated_for
from .._routing.refusal import refuse
from .._routing.repairs import features_of
from .build_list import BuildList
from .formats import FORMATS
from .formats.base import Order
from .goal import Covers, Goal
from .holding import loaded
from .plan import KernelPlan
from .writing import write_formats


def kernel_plan(goal: Goal, order: Order, gpus: Sequence[Capability]) -> KernelPlan:
    """`order` holds the kernel's list, and `gpus` are those that the answer accounts for."""
    built = order.built
    covers = loaded(goal, built, gpus)
    skipped, notices = {}, []
    for gpu in gpus:
        if gpu in covers:
            continue
        cause, cure = _why_skipped(goal, gpu)
        skipped[str(gpu)] = f"{cause} {cure}" if cure else cause
        if cure:
            notices.append(notice("kernel_not_built", cause, cure, gpus=[gpu], needs=goal.require))
    if not covers:
        notices.insert(0, _for_no_gpu(goal, built, gpus, is_curable=bool(notices)))
    # A build tool reads an empty list as "build the default".
    formats: FrozenMap[str | None] = FrozenMap(dict.fromkeys(FORMATS))
    if built.targets:
        lists = write_formats(order)
        formats, notices = lists.texts, [*notices, *lists.notices]
    return KernelPlan(
        needs=goal.require,
        targets=tuple(map(str, in_order(built.cubins))),
        ptx=tuple(map(str, in_order(built.ptx))),
        covers=FrozenMap({str(gpu): str(target) for gpu, target in covers.items()}),
        skipped=FrozenMap(skipped),
        caveats=FrozenMap(dict(_caveats(goal, covers))),
        formats=formats,
        notices=tuple(dict.fromkeys([*built.notices, *notices])),
    )


def _caveats(goal: Goal, covers: Covers) -> Iterator[tuple[str, str]]:
    for gpu, target in covers.items():
        if notes := caveat_notes(goal.db, goal.require, generated_for(goal.db, target, gpu)):
            yield str(gpu), " ".join(f"{name} is {note}" for name, note in notes.items())


def _why_skipped(goal: Goal, gpu: Capability) -> tuple[str, str | None]:
    """The cause, and the cure where the GPU itself is not at fault."""
    if own := goal.own_choice(gpu):
        needs = f" with {listing(goal.require)}" if goal.require else ""
        return f"The list has no target{needs} for GPU {gpu}.", f"Add {own.target}."
    if missing := _missing(goal, gpu):
        if gpu in goal.db.architectures:
            return f"GPU {gpu} lacks {listing(missing)}.", None
        return f"GPU {gpu} is unknown to the database, and may lack {listing(missing)}.", None
    refusal = refuse(goal.db, goal.question(gpu), ())
    return refusal.message, refusal.remedy


def _missing(goal: Goal, gpu: Capability) -> list[str]:
    """The needs that no toolkit gives this GPU."""
    offered = features_of(goal.db, gpu)
    if not offered and (own := goal._replace(require=()).own_choice(gpu)):  # PTX alone runs on it
        offered = set(own.features)
    return [name for name in goal.require if name not in offered]


def _for_no_gpu(
    goal: Goal, built: BuildList, gpus: Sequence[Capability], *, is_curable: bool
) -> Notice:
    message = f"None of the GPUs gets it ({few(gpus)})"
    if goal.require:
        message += f": it needs {listing(goal.require)}"
    remedy = None
    if not (built.targets or is_curable):
        remedy = "It has no list, so leave it out of the build."
    return notice("kernel_not_built", f"{message}.", remedy, gpus=list(gpus), needs=goal.require)


def narrowing_notices(
    goal: Goal, given: BuildList, built: BuildList, named: Sequence[Capability]
) -> Iterator[Notice]:
    """A list also runs on GPUs that it does not name, where a kernel's own may not."""
    others = loaded(goal, given, (gpu for gpu in goal.db.architectures if gpu not in named))
    served = loaded(goal, built, others)
    if left := [gpu for gpu in others if gpu not in served and not _missing(goal, gpu)]:
        remedy = f"Add {listing(left)} to the list."
        if unknown := [gpu for gpu in left if gpu not in goal.db.gpus_of(goal.toolkit)]:
            remedy += f" For {listing(unknown)}, CUDA {goal.toolkit.release} will not do."
        yield notice(
            "kernel_not_built",
            f"It is not built for GPU {listing(left)}, where the list runs and its needs are met.",
            remedy,
            gpus=left,
            needs=goal.require,
        )


def with_kernel_names(by_kernel: Mapping[str, Iterable[Notice]]) -> Iterator[Notice]:
    """Kernels' notices as their plan repeats them: each once, with the kernels that have it."""
    holders: dict[Notice, list[str]] = {}
    for name, notices in by_kernel.items():
        for each in notices:
            holders.setdefault(each, []).append(name)
    for each, names in holders.items():
        subject = "Kernel" if len(names) == 1 else "Kernels"
        message = f"{subject} {few(names)}: {each.message}"
        yield notice(each.code, message, each.remedy, **each.data, kernels=names)

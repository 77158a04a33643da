"""`archroute plan`."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence

from .._arch_lists.kernel_needs import typed_kernels
from .._arch_lists.kernel_plans import with_kernel_names
from .._arch_lists.plan import KernelPlan, Plan
from .._arch_lists.reading import named_format
from .._arch_lists.writing import is_of_writing
from .._database.database import Database
from .._model.errors import NoRoute
from .._model.notice import Notice
from .._model.text import few
from .._questions.plan import ask_plan
from .._questions.session import current_session
from . import features, output, streams
from .plan_notices import merged

_ABOUT_TARGETS = ("features_lost", "family_macros")


def run(arguments: argparse.Namespace) -> int:
    wanted = None if arguments.format is None else named_format(arguments.format).name
    session, verbose = current_session(), arguments.verbose
    found = ask_plan(
        session,
        gpus=arguments.gpus,
        toolkit=arguments.toolkit,
        require=arguments.require,
        forward=arguments.forward,
        arch_list=arguments.arch_list,
        format=arguments.list_format,
        keep=arguments.keep,
        kernels=typed_kernels(arguments.kernel),
        cmake=arguments.cmake,
        fleet=arguments.fleet,
    )
    if arguments.json:
        output.print_json(found.to_dict())
    elif wanted is None:
        _print_whole(session.db, found, verbose=verbose)
        _warn_of_whole(found, for_cmake=arguments.cmake is not None, verbose=verbose)
    elif found.kernels:
        return _print_kernel_lists(found, wanted, verbose=verbose)
    else:
        print(_text(found, wanted))
        _warn(_about_format(found.notices, wanted), verbose=verbose)
    return output.YES


def _warn(notices: Sequence[Notice], *, verbose: bool) -> None:
    output.warn(notices if verbose else merged(notices), verbose=verbose)


def _print_whole(db: Database, found: Plan, *, verbose: bool) -> None:
    rows = [*_target_rows(found), ("toolkit", found.toolkit)]
    output.fields(rows, copied=("cubins", "PTX"))
    print()
    output.fields(_format_rows(found), copied=found.formats)
    if found.covers:
        print()
        output.table(["GPU", "Runs", "Loses"], _gpu_rows(found), prose=True)
    if verbose:
        for gpu, lost in found.lost_features.items():
            features.print_groups(db, f"GPU {gpu} loses", lost)
    for name, kernel in found.kernels.items():
        rows = [("kernel", name), ("needs", " ".join(kernel.needs) or "nothing")]
        rows += _target_rows(kernel)
        rows += [(f"GPU {gpu}", target) for gpu, target in kernel.covers.items()]
        rows += [("caveat", f"On GPU {gpu}, {note}") for gpu, note in kernel.caveats.items()]
        rows += [("skipped", why) for why in kernel.skipped.values()]
        if kernel.targets or kernel.ptx:
            rows += _format_rows(kernel)
        print()
        output.fields(rows, copied=["kernel", "cubins", "PTX", *kernel.formats])


def _warn_of_whole(found: Plan, *, for_cmake: bool, verbose: bool) -> None:
    """Whoever names a CMake will use its list."""
    shown = _about_format(found.notices, "cmake") if for_cmake else found.notices
    if len(shown) < len(found.notices):
        output.paragraph("Only the cmake list's warnings are shown. For another's, give --format.")
    _warn(shown, verbose=verbose)


def _target_rows(found: Plan | KernelPlan) -> list[tuple[str, str]]:
    return [("cubins", " ".join(found.targets) or "none"), ("PTX", " ".join(found.ptx) or "none")]


def _gpu_rows(found: Plan) -> Iterator[tuple[str, str, str]]:
    """`lost_features` leaves out what is lost because the toolkit lacks the best target."""
    withheld = {
        each.data["gpu"]: lost
        for each in found.notices
        if each.code == "degraded" and isinstance(lost := each.data["lost_features"], tuple)
    }
    for gpu, target in found.covers.items():
        lost = tuple(dict.fromkeys((*withheld.get(gpu, ()), *found.lost_features[gpu])))
        yield gpu, target, few(lost, 2) or "nothing"


def _format_rows(found: Plan | KernelPlan) -> list[tuple[str, str]]:
    return [(name, text or "(cannot express it)") for name, text in found.formats.items()]


def _print_kernel_lists(found: Plan, wanted: str, *, verbose: bool) -> int:
    """A name, a tab and a list on each line. A kernel with nothing to build has no line."""
    lines = [
        f"{name}\t{_text(kernel, wanted, f'Kernel {name}: ')}"
        for name, kernel in found.kernels.items()
        if kernel.targets or kernel.ptx
    ]
    for line in lines:
        streams.write_exactly(f"{line}\n")
    own = {name: _about_format(kernel.notices, wanted) for name, kernel in found.kernels.items()}
    of_whole_list = (*_ABOUT_TARGETS, "forward_ptx_lacks_features")
    shared = [
        each
        for each in found.notices
        if not (each.code in of_whole_list or is_of_writing(each) or "kernels" in each.data)
    ]
    news = {name: [n for n in notices if n not in shared] for name, notices in own.items()}
    output.warn([*shared, *with_kernel_names(news)], verbose=verbose)
    return output.YES if lines else output.NO


def _text(found: Plan | KernelPlan, wanted: str, subject: str = "") -> str:
    if text := found.formats[wanted]:
        return text
    (why,) = (
        each
        for each in found.notices
        if each.code == "format_unavailable" and each.data["format"] == wanted
    )
    raise NoRoute(subject + why.message, "Use another format; without --format, all are shown.")


def _about_format(notices: Sequence[Notice], wanted: str) -> list[Notice]:
    """Without those about other formats, or about targets that this one has replaced."""
    kept = [n for n in notices if not is_of_writing(n) or n.data["format"] == wanted]
    replaced = {each.data.get("drops") for each in kept if each.code == "format_differs"}

    def is_moot(each: Notice) -> bool:
        targets = each.data["targets"] if each.code in _ABOUT_TARGETS else None
        return isinstance(targets, tuple) and replaced.issuperset(targets)

    return [each for each in kept if not is_moot(each)]

"""Why an input as a whole is not usable: its machine, its packages, and what was not read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

from .._binaries.image import UnfollowedLink, Unread
from .._database import lookup
from .._model.labels import NoticeCode
from .._model.problem import Problem
from .._routing.wording import driver_misfit
from .causes import Cause, wrong_cpu
from .contents import Contents, Found
from .layout import Package
from .loading import Loader
from .text_files import is_checked_in_part
from .usable import WORST_FIRST, Reason, Usability

MISFITS: dict[NoticeCode, Literal["driver_too_old", "driver_too_new"]] = {
    "driver_predates_gpu": "driver_too_old",
    "driver_dropped_gpu": "driver_too_new",
}
ONLY_STUBS = Cause(
    "only_linker_stub",
    "It shows only empty cubins, so any kernels that it has are stored in a form of its own.",
    "Try it on the GPU.",
)
NEWER_TEXT = Cause(
    "newer_than_database",
    "Its target or version is not in the database, so it was checked in part.",
    lookup.LEARN_HINT,
)


def reasons_for_whole(
    loader: Loader,
    found: Sequence[Found],
    packages: Sequence[Package],
    judged: Sequence[Usability],
    fatal: Sequence[Problem] = (),
) -> tuple[list[Problem], list[Reason]]:
    """The problems that lie in no fatbin, and all the reasons, the worst first."""
    contents = [each for each in found if isinstance(each, Contents)]
    of_cpu = list(_of_cpu(loader, contents))
    machine = [*_of_driver(loader), *of_cpu]
    reasons = [*machine, *_doubts(found, contents)]
    reasons += [Reason("unknown" if p.code == "unreadable" else "no", p, "package") for p in fatal]
    if not of_cpu:
        reasons += _of_packages(packages, judged)
    reasons.sort(key=lambda reason: WORST_FIRST.index(reason.usable))
    return [reason.problem for reason in machine], reasons


def unread_problem(file: Unread | UnfollowedLink) -> Problem:
    if isinstance(file, UnfollowedLink):
        file = Unread(file.path, "it links to a folder elsewhere", "Name that folder to check it.")
    message = f"Cannot read {file.path}: {file.reason}."
    return Problem(code="unreadable", message=message, remedy=file.remedy, file=file.path)


def _of_driver(loader: Loader) -> Iterator[Reason]:
    gpu = loader.gpu
    if gpu.driver and (misfit := driver_misfit(loader.db, gpu.capability, gpu.driver)):
        cause = Cause(MISFITS[misfit.code], misfit.message, str(misfit.remedy))
        yield Reason("no", cause.problem(""), "driver")


def _of_cpu(loader: Loader, contents: Sequence[Contents]) -> Iterator[Reason]:
    """Where all of it is for another CPU. Binaries with kernels speak for the rest."""
    binaries = [each for each in contents if each.cpu]
    binaries = [each for each in binaries if each.has_kernels] or binaries
    host = loader.gpu.cpu
    if host and binaries and all(each.cpu != host for each in binaries):
        yield Reason(
            "no", wrong_cpu(str(binaries[0].cpu), host).problem(binaries[0].library), "package"
        )


def _doubts(found: Sequence[Found], contents: Sequence[Contents]) -> Iterator[Reason]:
    has_kernels = any(each.has_kernels for each in contents)
    for each in found:
        if not isinstance(each, Contents):
            yield Reason("unknown", unread_problem(each))
        elif each.stubs and not has_kernels:
            yield Reason("unknown", ONLY_STUBS.problem(each.path))
        elif is_checked_in_part(each):
            yield Reason("unknown", NEWER_TEXT.problem(each.path))


def _of_packages(packages: Sequence[Package], judged: Sequence[Usability]) -> Iterator[Reason]:
    """PyTorch comes with cuSPARSELt, and does without it on GPUs that are too old for it."""
    pairs = list(zip(packages, judged, strict=True))
    another_works = any(
        package.has_kernels and answer.usable != "no" and not answer.is_idle
        for package, answer in pairs
    )
    for package, answer in pairs:
        for reason in answer.reasons:
            if another_works and package.is_only_libraries and reason.culprit == "gpu":
                yield Reason("limited", reason.problem)
            else:
                yield reason

"""From what was read to a report for one GPU."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from archroute._artifacts.image import Contents
from archroute._artifacts.loading import Loader, Outcome
from archroute._artifacts.ptx_lint import lint
from archroute._artifacts.report import (
    FAILS,
    JIT,
    NATIVE,
    NO_DEVICE_CODE,
    PARTIAL,
    UNSURE,
    FileReport,
    ImageCount,
    Problem,
    Report,
)
from archroute._artifacts.scan import REBUILD
from archroute._model.record import FrozenMap
from archroute._routing.compatibility import driver_cautions

_VERDICTS = (NATIVE, JIT, UNSURE, FAILS)  # best first
_MOST_CAUSES = 50  # in one file


def overall(counts: Counter[str]) -> str:
    present = [verdict for verdict in _VERDICTS if counts[verdict]]
    if FAILS in present and len(present) > 1:
        return PARTIAL
    return present[-1] if present else NO_DEVICE_CODE


def judge(loader: Loader, path: str | None, found: Sequence[Contents]) -> Report:
    files, problems = [], []
    total: Counter[str] = Counter()
    for contents in sorted(
        (each for each in found if not each.unfollowed), key=lambda each: each.path
    ):
        counts, own = _judge_file(loader, contents)
        total += counts
        problems += own
        files.append(
            FileReport(
                path=contents.path,
                verdict=overall(counts),
                fatbins=_tally(counts),
                images=_images([contents]),
            )
        )
    return Report(
        path=path,
        gpu=str(loader.gpu),
        driver=str(loader.driver.cuda) if loader.driver else None,
        verdict=overall(total),
        fatbins=_tally(total),
        images=_images(found),
        files=tuple(files),
        problems=tuple(problems),
        warnings=tuple(_warnings(loader, found, total)),
    )


def _judge_file(loader: Loader, contents: Contents) -> tuple[Counter[str], list[Problem]]:
    path = contents.path
    if contents.error is not None:
        problem = Problem(
            message=f"Cannot read {path}: {contents.error}.", remedy=REBUILD, file=path
        )
        return Counter([FAILS]), [problem]
    outcomes: Counter[Outcome] = Counter()
    for fatbin, count in contents.fatbins.items():
        outcomes[loader.load(fatbin, bare_ptx=bool(contents.module))] += count
    if contents.opaque and not contents.fatbins:
        cause = "It holds only intermediate code, such as LTO IR, which the driver does not load."
        outcomes[Outcome(UNSURE, cause, "Check the linked result instead.")] = contents.opaque
    whole = outcomes.total()
    problems = [
        Problem(
            message=f"{count} of {whole} fatbins: " * (whole > 1) + outcome.cause,
            remedy=outcome.remedy,
            file=path or None,
            driver_error=outcome.driver_error,
        )
        for outcome, count in outcomes.most_common()
        if outcome.cause
    ][:_MOST_CAUSES]
    if contents.module and (refused := lint(loader, contents.module, path)):
        return Counter([FAILS]), problems + refused
    counts: Counter[str] = Counter()
    for outcome, count in outcomes.items():
        counts[outcome.verdict] += count
    return counts, problems


def _tally(counts: Counter[str]) -> FrozenMap[int]:
    return FrozenMap({verdict: counts[verdict] for verdict in _VERDICTS})


def _images(found: Iterable[Contents]) -> tuple[ImageCount, ...]:
    counts: Counter[tuple[str, object, str]] = Counter()
    for contents in found:
        for fatbin, count in contents.fatbins.items():
            for image in fatbin:
                counts[image.kind, image.target.rank, str(image.target)] += count
    return tuple(
        ImageCount(kind=kind, target=target, count=counts[kind, rank, target])
        for kind, rank, target in sorted(counts)
    )


def _warnings(loader: Loader, found: Sequence[Contents], total: Counter[str]) -> list[str]:
    db = loader.db
    warnings = driver_cautions(db, loader.gpu, loader.driver)
    if loader.gpu not in db.architectures:
        warnings.append(
            f"GPU {loader.gpu} is unknown to the database; the general rules were used."
        )
    if loader.driver is None and total[JIT]:
        warnings.append("No driver was given, so one new enough for the PTX is assumed.")
    for contents in found:
        module = contents.module
        if contents.unfollowed:
            warnings.append(f"{contents.path} links to a folder elsewhere; name it to check it.")
        if contents.fatbins and not contents.fatbins - contents.stubs:
            warnings.append(
                f"{contents.path} shows only the linker's empty cubin. Any kernels that it has are "
                "stored in a form of its own, and were not checked."
            )
        if module and (module.target not in db.targets or module.version > db.ptx_versions[-1]):
            warnings.append(f"{contents.path} is newer than the database, and was checked in part.")
    return warnings

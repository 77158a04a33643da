"""`check`'s reports for a terminal: the summary, then the reasons, then on request the details."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath
from typing import get_args

from .._model.labels import Obstacle, Verdict
from .._model.problem import Problem
from .._model.text import few, listing
from .._questions.check import Checked
from .._verdicts.grouping import folded
from .._verdicts.report import FatbinCounts, ImageCount, Report
from .._verdicts.usable import WORST_FIRST
from . import output

_MOST_REASONS = 10
_MOST_FILES = 200
_MOST_ALIKE = 3
_MEANINGS: dict[Verdict, str] = {
    "native": "it has machine code for this GPU",
    "jit": "the driver must first compile some PTX",
    "partial": "some of it loads, and some does not",
    "unsure": "nothing guarantees that it loads",
    "fails": "none of it is accepted",
    "no_device_code": "it has no CUDA code",
}


def show(checked: Sequence[Checked], *, verbose: bool) -> None:
    if len(checked) == 1 and len(checked[0].reports) == 1:
        _summary_of_one(checked[0].reports[0])
    elif len(checked) == 1:
        output.answer(f"Usable: {_tally(checked[0].reports, 'GPU')} ({title(checked[0])})")
        print()
        _summary_of_several(checked[0])
    else:
        output.answer(f"Usable: {_tally([r for each in checked for r in each.reports], 'check')}")
        for each in checked:
            print(f"\n{output.fitted(title(each))}\n")
            _summary_of_several(each)
    for each in checked:
        where = f"{title(each).rpartition('/')[2]} on " if len(checked) > 1 else ""
        _reasons(each, where, verbose)
        if verbose:
            _details(each, where)


def title(checked: Checked) -> str:
    return checked.reports[0].path or "The build list"


def _tally(reports: Sequence[Report], unit: str) -> str:
    answers: list[str] = [report.usable for report in reports]
    return output.tally(answers, WORST_FIRST[::-1], unit)


def _loading(counts: FatbinCounts) -> str:
    return f"{counts.native + counts.jit:,} of {sum(counts.values()):,}"


def describe(problem: Problem, report: Report) -> str:
    name = "" if problem.code == "unreadable" else _inside(report, problem.file or "")
    place = ", ".join(filter(None, [name, f"line {problem.line}" if problem.line else ""]))
    parts = [f"{place}:"] if place else []
    parts.append(problem.message)
    if problem.driver_error:
        parts.append(f"({problem.driver_error})")
    if problem.kernels:
        parts.append(f"Its kernels include {listing(problem.kernels)}.")
    return " ".join([*parts, problem.remedy])


def _inside(report: Report, path: str) -> str:
    return path.removeprefix(report.path or "").lstrip("/")


def _summary_of_one(report: Report) -> None:
    gpu = report.gpu if report.gpu_name == report.gpu else f"{report.gpu_name} ({report.gpu})"
    rows: list[tuple[str, object]] = [
        ("usable", report.usable),
        ("verdict", f"{report.verdict} ({_MEANINGS[report.verdict]})"),
        ("GPU", [gpu, f"CUDA {report.driver} driver"] if report.driver else [gpu]),
        ("images", list(map(_image, report.images)) or "none"),
    ]
    counts = ", ".join(f"{count} {verdict}" for verdict, count in report.fatbins.items() if count)
    if report.path and counts:
        rows.append(("fatbins", counts))
    rows += [(name, text) for name, text in (report.formats or {}).items() if text]
    output.fields(rows, copied=report.formats or ())


def _image(image: ImageCount) -> str:
    text = f"{image.count} x {image.target}"
    return f"{text} PTX" if image.kind == "ptx" else text


def _summary_of_several(checked: Checked) -> None:
    rows = [
        [m.name, m.shown_driver, report.usable, report.verdict, _loading(report.fatbins)]
        for m, report in zip(checked.machines, checked.reports, strict=True)
    ]
    output.table(["GPU", "Driver", "Usable", "Verdict", "Loaded"], rows)


def _reasons(checked: Checked, where: str, verbose: bool) -> None:
    """GPUs with the same reasons share one list."""
    alike: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for machine, report in zip(checked.machines, checked.reports, strict=True):
        lines = [describe(each, report) for each in report.reasons] if verbose else _briefly(report)
        alike.setdefault((report.usable, tuple(lines)), []).append(machine.label)
    for (usable, shared), names in alike.items():
        heading = list(dict.fromkeys(names))
        heading[0] = where + heading[0]
        heading[-1] += f": {usable}"
        output.bullets(heading, shared)


def _briefly(report: Report) -> list[str]:
    """Where nothing will work, one library tells the story of all that fail in its way."""
    groups: dict[object, list[Problem]] = {}
    for number, problem in enumerate(folded(report.reasons, _MOST_ALIKE)):
        is_more_of_the_same = report.usable == "no" and problem.code in get_args(Obstacle)
        groups.setdefault(problem.code if is_more_of_the_same else number, []).append(problem)
    lines = []
    for first, *others in groups.values():
        line = describe(first, report)
        if others:
            line += f" Likewise {few(PurePath(str(each.file)).name for each in others)}."
        lines.append(line)
    if len(lines) > _MOST_REASONS:
        lines[_MOST_REASONS:] = [f"And {len(lines) - _MOST_REASONS} more; -v shows them."]
    return lines


def _details(checked: Checked, where: str) -> None:
    for machine, report in zip(checked.machines, checked.reports, strict=True):
        if len(report.files) > 1:
            output.paragraph(f"{where}{machine.label}: files")
            print()
            rows = [
                [_inside(report, file.path), file.verdict, _loading(file.fatbins)]
                for file in report.files[:_MOST_FILES]
            ]
            if len(report.files) > _MOST_FILES:
                rows.append([f"and {len(report.files) - _MOST_FILES:,} more; see --json", "", ""])
            output.table(["File", "Verdict", "Loaded"], rows)
        told = {(each.file, each.line, each.message) for each in report.reasons}
        rest = (
            each for each in report.problems if (each.file, each.line, each.message) not in told
        )
        lines = (describe(problem, report) for problem in folded(rest, _MOST_ALIKE))
        output.bullets(f"{where}{machine.label}: what else does not load", lines)

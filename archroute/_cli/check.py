"""`archroute check`."""

from __future__ import annotations

import argparse

from .._model.errors import InvalidInput
from .._model.problem import Problem
from .._model.text import items
from .._questions.check import Checked, ask_check_each
from .._questions.check_arch_list import ask_check_arch_list
from .._questions.session import current_session
from .._verdicts.report import ImageCount, Report
from . import output

_MOST_ROWS = 200


def run(arguments: argparse.Namespace) -> int:
    gpus = [str(name) for name in items(arguments.gpu, "GPUs")] or ["cuda:0"]
    checked = _ask(arguments, gpus)
    reports = [report for each in checked for report in each.reports]
    refusals = [each.refusal for each in checked if each.refusal]
    if arguments.json:
        documents = [report.to_dict() for report in reports]
        output.print_json(documents if len(documents) > 1 else documents[0])
        output.warn(refusals)
    else:
        _print([each.reports for each in checked], gpus)
    if refusals:
        return output.BAD_INPUT
    return output.NO if any(r.verdict in ("fails", "partial") for r in reports) else output.YES


def _ask(arguments: argparse.Namespace, gpus: list[str]) -> list[Checked]:
    if bool(arguments.paths) == (arguments.arch_list is not None):
        raise InvalidInput(
            "check takes either paths or --arch-list.",
            "Try `archroute check libfoo.so --gpu H100`, or --arch-list '8.0;9.0a' in its place.",
        )
    if arguments.paths and (arguments.toolkit or arguments.format):
        raise InvalidInput(
            "--toolkit and --format describe a build list; a file tells its own.", "Leave them out."
        )
    session, driver = current_session(), arguments.driver
    if arguments.paths:
        return ask_check_each(session, paths=arguments.paths, gpus=gpus, driver=driver)
    reports = [
        ask_check_arch_list(
            session,
            text=arguments.arch_list,
            gpu=gpu,
            toolkit=arguments.toolkit,
            driver=driver,
            format=arguments.format,
        )
        for gpu in gpus
    ]
    return [Checked(reports)]


def _print(rows: list[list[Report]], gpus: list[str]) -> None:
    reports = [report for row in rows for report in row]
    table = [line for row in rows for line in _table_rows(row)]
    if len(reports) > 1:
        output.table(["File", *gpus], table)
    else:
        _print_summary(reports[0])
        if len(reports[0].files) > 1:
            print()
            output.table(["File", *gpus], table)
    for report in reports:
        title = " on ".join(filter(None, [report.path, f"GPU {report.gpu}"]))
        output.bullets(output.printable(title), (_describe(p, report) for p in report.problems))
    output.warn(each for report in reports for each in report.notices)


def _print_summary(report: Report) -> None:
    rows = [
        ("verdict", report.verdict),
        ("GPU", f"{report.gpu}, CUDA {report.driver} driver" if report.driver else report.gpu),
        ("images", ", ".join(map(_image, report.images)) or "none"),
    ]
    counts = ", ".join(f"{count} {verdict}" for verdict, count in report.fatbins.items() if count)
    if report.path and counts:
        rows.append(("fatbins", counts))
    rows += [(name, text) for name, text in (report.formats or {}).items() if text]
    output.fields(rows)


def _image(image: ImageCount) -> str:
    text = f"{image.count} x {image.target}"
    return f"{text} PTX" if image.kind == "ptx" else text


def _table_rows(row: list[Report]) -> list[list[str]]:
    path, files = row[0].path or "build list", row[0].files
    lines = [[path, *(report.verdict for report in row)]]
    if [file.path for file in files] != [path]:
        for index, file in enumerate(files[:_MOST_ROWS]):
            name = file.path.removeprefix(path).lstrip("/")
            lines.append([f"  {name}", *(report.files[index].verdict for report in row)])
        if len(files) > _MOST_ROWS:
            lines.append([f"  and {len(files) - _MOST_ROWS} more; see --json", *[""] * len(row)])
    return lines


def _describe(problem: Problem, report: Report) -> str:
    name = (problem.file or "").removeprefix(report.path or "").lstrip("/")
    place = ", ".join(filter(None, [name, f"line {problem.line}" if problem.line else ""]))
    error = f" ({problem.driver_error})" if problem.driver_error else ""
    text = f"{problem.message}{error} {problem.remedy}"
    return f"{place}: {text}" if place else text

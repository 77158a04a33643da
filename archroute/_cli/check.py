"""`archroute check`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from archroute import InvalidInput
from archroute._artifacts.loading import Loader
from archroute._artifacts.report import FAILS, PARTIAL, ImageCount, Problem, Report
from archroute._artifacts.verdict import judge
from archroute._checking import check_arch_list, check_path, loader_for
from archroute._cli import output
from archroute._library import session
from archroute._model.text import items

_MOST_ROWS = 200


def run(arguments: argparse.Namespace) -> int:
    if bool(arguments.paths) == (arguments.arch_list is not None):
        raise InvalidInput(
            "check takes either paths or --arch-list.",
            "Try `archroute check libfoo.so --gpu H100`, or --arch-list '8.0;9.0a' in its place.",
        )
    gpus = [str(name) for name in items(arguments.gpu, "GPUs")] or ["cuda:0"]
    refused: list[InvalidInput] = []
    if arguments.paths:
        if arguments.toolkit or arguments.format:
            raise InvalidInput(
                "--toolkit and --format describe a build list; a file tells its own.",
                "Leave them out.",
            )
        loaders = [loader_for(session(), gpu, arguments.driver) for gpu in gpus]
        alone = len(arguments.paths) == 1
        rows = [_check(path, loaders, None if alone else refused) for path in arguments.paths]
    else:
        options = {key: getattr(arguments, key) for key in ("toolkit", "driver", "format")}
        rows = [[check_arch_list(arguments.arch_list, gpu, **options) for gpu in gpus]]
    reports = [report for row in rows for report in row]
    if arguments.json:
        documents = [report.to_dict() for report in reports]
        output.print_json(documents if len(documents) > 1 else documents[0])
        output.warn(map(str, refused))
    else:
        _print(rows, gpus)
    if refused:
        return output.BAD_INPUT
    return output.NO if any(r.verdict in (FAILS, PARTIAL) for r in reports) else output.YES


def _check(
    path: str, loaders: Sequence[Loader], refused: list[InvalidInput] | None
) -> list[Report]:
    """Among several paths, a bad one is noted in `refused` and does not hide the rest."""
    try:
        return check_path(path, loaders)
    except InvalidInput as error:
        if refused is None:
            raise
        refused.append(error)
        problems = (Problem(message=error.message, remedy=error.remedy, file=path),)
        return [
            judge(each, path, [])._replace(verdict=FAILS, problems=problems) for each in loaders
        ]


def _images(images: Sequence[ImageCount]) -> str:
    return (
        ", ".join(f"{i.count} x {i.target}{' PTX' * (i.kind == 'ptx')}" for i in images) or "none"
    )


def _print(rows: list[list[Report]], gpus: list[str]) -> None:
    first = rows[0][0]
    if len(rows) == len(gpus) == 1:
        counts = ", ".join(
            f"{count} {verdict}" for verdict, count in first.fatbins.items() if count
        )
        output.fields(
            [
                ("verdict", first.verdict),
                ("GPU", first.gpu + (f", CUDA {first.driver} driver" if first.driver else "")),
                ("images", _images(first.images)),
                *([("fatbins", counts)] if first.path and counts else []),
                *((name, text) for name, text in (first.formats or {}).items() if text),
            ]
        )
    if len(rows) > 1 or len(gpus) > 1 or len(first.files) > 1:
        print(end="\n" if len(rows) == len(gpus) == 1 else "")
        output.table(["File", *gpus], [line for row in rows for line in _table_rows(row)])
    for report in (report for row in rows for report in row):
        title = " on ".join(filter(None, [report.path, f"GPU {report.gpu}"]))
        output.bullets(output.printable(title), (_describe(p, report) for p in report.problems))
    output.warn(dict.fromkeys(w for row in rows for report in row for w in report.warnings))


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
    return f"{place}{': ' * bool(place)}{problem.message}{error} {problem.remedy}"

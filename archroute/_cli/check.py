"""`archroute check`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from .._arch_lists.writing import is_of_writing
from .._model.errors import InvalidInput
from .._model.labels import Usable
from .._model.text import choice
from .._questions.check import Checked, ask_check
from .._questions.check_arch_list import ask_check_arch_list
from .._questions.machines import machines, typed_names
from .._questions.session import current_session
from .._verdicts.report import Report
from .._verdicts.usable import WORST_FIRST
from . import check_markdown, check_text, output

_LEVELS = WORST_FIRST[:-1]


def run(arguments: argparse.Namespace) -> int:
    level = None if arguments.fail_on is None else choice(arguments.fail_on, "--fail-on", _LEVELS)
    checked = _ask(arguments)
    reports = [report for each in checked for report in each.reports]
    refusals = [each.refusal for each in checked if each.refusal]
    fails = _fails(reports, level)
    if arguments.json:
        if len(reports) == 1 and arguments.fleet is None:
            output.print_json(reports[0].to_dict())
        else:
            output.print_json_list(report.to_dict() for report in reports)
        output.warn(refusals)
    else:
        if arguments.markdown:
            check_markdown.show(checked)
        else:
            check_text.show(checked, verbose=arguments.verbose)
            if fails and all(report.usable == "yes" for report in reports):
                output.paragraph(
                    "The exit status is 1 because some fatbins do not load, though that does no "
                    "harm here. To fail only on what matters, give `--fail-on limited`."
                )
        is_summary = len(reports) == 1 and not arguments.markdown
        shows_formats = is_summary and any((reports[0].formats or {}).values())
        notices = (each for report in reports for each in report.notices)
        shown = (each for each in notices if shows_formats or not is_of_writing(each))
        output.warn(shown, verbose=arguments.verbose)
    if refusals:
        return output.BAD_INPUT
    return output.NO if fails else output.YES


def _fails(reports: Sequence[Report], level: Usable | None) -> bool:
    if level:
        return any(WORST_FIRST.index(each.usable) <= WORST_FIRST.index(level) for each in reports)
    return any(
        each.verdict in ("fails", "partial")
        or each.usable in ("no", "limited")
        or any(reason.code == "ptx_not_read" for reason in each.reasons)
        for each in reports
    )


def _ask(arguments: argparse.Namespace) -> list[Checked]:
    if bool(arguments.paths) == (arguments.arch_list is not None):
        raise InvalidInput(
            "check takes either paths or --arch-list.",
            "Try `archroute check libfoo.so --gpu H100`, or --arch-list '8.0;9.0a' in its place.",
        )
    if arguments.json and arguments.markdown:
        raise InvalidInput("--json and --markdown are both given.", "Give one of them.")
    session, gpus = current_session(), typed_names(arguments.gpu)
    if arguments.paths:
        if arguments.format:
            raise InvalidInput("--format describes a build list.", "Leave it out.")
        return ask_check(
            session,
            sources=arguments.paths,
            gpus=gpus,
            driver=arguments.driver,
            fleet=arguments.fleet,
            toolkit=arguments.toolkit,
            ptxas=arguments.ptxas,
            progress=output.progress,
        )
    if arguments.ptxas:
        raise InvalidInput("--ptxas assembles PTX text.", "For a build list, give --toolkit.")
    asked = machines(session, gpus, arguments.driver, arguments.fleet)
    reports = [
        ask_check_arch_list(
            session,
            text=arguments.arch_list,
            machine=machine,
            toolkit=arguments.toolkit,
            format=arguments.format,
        )
        for machine in asked
    ]
    return [Checked(asked, reports)]

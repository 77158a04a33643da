"""`archroute occupancy`."""

from __future__ import annotations

import argparse

from .._questions.occupancy import ask_occupancy
from .._questions.session import current_session
from ..kernel._occupancy import Occupancy
from . import output


def run(arguments: argparse.Namespace) -> int:
    answer = ask_occupancy(
        current_session(),
        gpu=arguments.gpu,
        threads=arguments.threads,
        registers=arguments.registers,
        static_smem=arguments.static_smem,
        dynamic_smem=arguments.dynamic_smem,
        max_threads=arguments.max_threads,
        barriers=arguments.barriers,
    )
    if arguments.json:
        output.print_json(answer.to_dict())
    else:
        _print(answer)
    return output.YES if answer.launches else output.NO


def _print(answer: Occupancy) -> None:
    rows: list[tuple[str, object]] = [("launches", answer.launches)]
    if answer.launches:
        rows.append(("blocks per SM", answer.blocks_per_sm))
        rows.append(("occupancy", f"{answer.occupancy:.0%} ({answer.warps_per_sm} warps)"))
    if answer.limited_by:
        rows += [("limited by", answer.limited_by.replace("_", " ")), ("why", answer.message)]
    output.fields(rows)
    output.bullets("What would help", map(str, answer.lifts))
    output.warn(answer.notices)

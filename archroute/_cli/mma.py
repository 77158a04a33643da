"""`archroute mma`."""

from __future__ import annotations

import argparse

from .._questions.mma import ask_mma
from .._questions.session import current_session
from ..kernel._select import MmaPlan
from . import output


def run(arguments: argparse.Namespace) -> int:
    plan = ask_mma(
        current_session(),
        gpu=arguments.gpu,
        a=arguments.a,
        b=arguments.b or arguments.a,
        tile=arguments.tile,
        accumulator=arguments.accumulator,
        scale=arguments.scale,
        scale_block=arguments.scale_block,
        stages=arguments.stages,
        cta_group=arguments.cta_group,
        toolkit=arguments.toolkit,
        a_in_tmem=arguments.a_in_tmem,
        target=arguments.target,
        epilogue_bytes=arguments.epilogue_bytes,
        accumulator_stages=arguments.accumulator_stages,
    )
    if arguments.json:
        output.print_json(plan.to_dict())
    else:
        _print(plan)
    return output.NO if plan.fits is False else output.YES


def _figure(value: int | None) -> str:
    return "unknown" if value is None else f"{value:,}"


def _print(plan: MmaPlan) -> None:
    rows: list[tuple[str, object]] = [
        ("instruction", plan.instruction),
        ("fits", plan.fits),
        ("target", f"{plan.target} ({plan.pipeline})"),
        ("shape", "x".join(map(str, plan.shape))),
        ("native", f"no, widened to {plan.widened_to}" if plan.widened_to else plan.native),
        ("shared memory", f"{_figure(plan.smem_bytes)} of {_figure(plan.smem_limit)} bytes"),
    ]
    if plan.tmem_columns:
        parts = " + ".join(f"{columns} {use}" for use, columns in plan.tmem_parts.items())
        total = f"{plan.tmem_columns} of {output.cell(plan.tmem_limit)} columns ({parts})"
        if plan.tmem_allocated:
            total += f", allocated as {plan.tmem_allocated}"
        rows.append(("tensor memory", total))
        rows.append(("descriptors", " ".join(f"{value:#010x}" for value in plan.descriptors)))
    else:
        held = f"{_figure(plan.accumulator_registers)} of {_figure(plan.register_limit)}"
        if plan.min_warps:
            held += f" ({plan.accumulator_registers_per_thread} a thread in {plan.min_warps} warps)"
        rows.append(("registers", held))
    rows.append(("most stages", plan.max_stages))
    output.fields([*rows, ("limited by", plan.limited_by and plan.limited_by.replace("_", " "))])
    output.bullets("Reasons", plan.reasons)
    output.warn(plan.notices)

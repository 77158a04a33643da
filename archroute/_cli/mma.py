"""`archroute mma`."""

from __future__ import annotations

import argparse

from archroute._cli import output
from archroute.kernel import MmaPlan, select_mma

_OPTIONS = (
    "tile",
    "accumulator",
    "scale",
    "scale_block",
    "stages",
    "cta_group",
    "toolkit",
    "a_in_tmem",
)


def run(arguments: argparse.Namespace) -> int:
    options = {name: getattr(arguments, name) for name in _OPTIONS}
    plan = select_mma(arguments.gpu, arguments.a, arguments.b or arguments.a, **options)
    if arguments.json:
        output.print_json(plan.to_dict())
    else:
        _print(plan)
    return output.NO if plan.fits is False else output.YES


def _print(plan: MmaPlan) -> None:
    rows: list[tuple[str, object]] = [
        ("target", f"{plan.target} ({plan.pipeline})"),
        ("instruction", plan.instruction),
        ("shape", "x".join(map(str, plan.shape))),
        ("native", f"no, widened to {plan.widened_to}" if plan.widened_to else plan.native),
        ("shared memory", f"{plan.smem_bytes} of {output.cell(plan.smem_limit)} bytes"),
    ]
    if plan.tmem_columns:
        parts = " + ".join(f"{columns} {use}" for use, columns in plan.tmem_parts.items())
        total = f"{plan.tmem_columns} of {output.cell(plan.tmem_limit)} columns ({parts})"
        rows.append(
            (
                "tensor memory",
                total + f", allocated as {plan.tmem_allocated}" * bool(plan.tmem_allocated),
            )
        )
        rows.append(("descriptors", " ".join(f"{value:#010x}" for value in plan.descriptors)))
    output.fields([*rows, ("fits", plan.fits), ("most stages", plan.max_stages)])
    output.bullets("Reasons", plan.reasons)
    output.warn(plan.warnings)

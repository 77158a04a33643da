"""`archroute kernels`."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Sequence
from itertools import groupby

from .._model.problem import Problem
from .._questions.kernels import ask_kernels
from .._questions.session import current_session
from .._verdicts.kernel_list import Kernel, KernelList
from . import output
from .streams import columns
from .text import length

_HEADINGS = ("status", "regs", "smem", "stack", "max block", "occupancy", "limited by")
_MOST_PROBLEMS = 5


def run(arguments: argparse.Namespace) -> int:
    found = ask_kernels(
        current_session(),
        source=arguments.path,
        gpu=arguments.gpu,
        driver=arguments.driver,
        threads=arguments.threads,
        dynamic_smem=arguments.dynamic_smem,
        missing=arguments.missing,
        match=arguments.match,
        progress=output.progress,
    )
    if arguments.json:
        _print_json(found)
    else:
        _print(found, arguments)
    if not found.complete or _matches_nothing(found) or (arguments.missing and found.kernels):
        return output.NO
    return output.YES


def _matches_nothing(found: KernelList) -> bool:
    return any(each.code == "no_kernel_matches" for each in found.notices)


def _print_json(found: KernelList) -> None:
    """A kernel to a line, and one in memory at a time."""
    opening = json.dumps(found.keeping(()).to_dict(), indent=2)
    sys.stdout.write(opening.removesuffix("]\n}"))  # `kernels` is the last key
    for position, kernel in enumerate(found):
        sys.stdout.write(f"{',' if position else ''}\n    {json.dumps(kernel.to_dict())}")
    print("\n  ]\n}")


def _print(found: KernelList, arguments: argparse.Namespace) -> None:
    total = sum(found.counts.values())
    counts = ", ".join(f"{count:,} {status}" for status, count in found.counts.items() if count)
    answer = f"{total:,} {'kernel' if total == 1 else 'kernels'} for {found.gpu_name}"
    if not found.complete:
        answer += " in the part that was read"
    output.answer(f"{answer}: {counts}" if counts else answer)
    shown = _chosen(found, arguments.limit or len(found))
    if shown:
        print()
        _print_table(shown, is_one_file=all(kernel.file == found.path for kernel in shown))
    elif total:
        print("None matches." if _matches_nothing(found) else "None is missing.")
    if hidden := len(found) - len(shown):
        output.say(f"... and {hidden:,} more. Narrow them with --match TEXT, or give --limit 0.")
    if any(kernel.threads for kernel in shown):
        block = "each kernel's largest block"
        if arguments.threads:
            block = f"blocks of {arguments.threads} threads"
        dynamic = f"{found.dynamic_smem:,} bytes of dynamic shared memory"
        output.paragraph(f"Occupancy is for {block}, with {dynamic}.")
    lines = [_problem(each, found.path) for each in found.problems[:_MOST_PROBLEMS]]
    if more := len(found.problems) - len(lines):
        lines.append(f"... and {more:,} more, which --json lists.")
    output.bullets("Problems", lines)
    output.warn(each for each in found.notices if each.code != "kernels_not_read")


def _chosen(found: KernelList, limit: int) -> list[Kernel]:
    """What does not load comes first, and leaves most of the rows to what does."""
    loading = [kernel for kernel in found if kernel.loads]
    others = [kernel for kernel in found if not kernel.loads]
    return [*others[: max(limit - len(loading), limit // 5, 1)], *loading][:limit]


def _problem(problem: Problem, path: str) -> str:
    text = f"{problem.message} {problem.remedy}"
    if problem.file and problem.file != path and problem.file not in problem.message:
        return f"{problem.file}: {text}"
    return f"Line {problem.line}: {text}" if problem.line else text


def _print_table(kernels: Sequence[Kernel], *, is_one_file: bool) -> None:
    """Names come last, where a long one moves no column. Those too long for that lead their row."""
    rows = [_HEADINGS, *map(_figures, kernels)]
    if not any(kernel.status == "native" for kernel in kernels):
        rows = [row[:1] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    names = ["kernel", *map(_name, kernels)]
    heading, *lines = (
        "  ".join([*map(str.ljust, row, widths), name])
        for row, name in zip(rows, names, strict=True)
    )
    width = columns(sys.stdout)
    if width and max(map(length, [heading, *lines])) > width:
        _print_narrowly(kernels, rows[0], width, is_one_file=is_one_file)
        return
    print(heading)
    file = None
    for line, kernel in zip(lines, kernels, strict=True):
        if not is_one_file and kernel.file != file:
            file = kernel.file
            print(output.fitted(f"{file}:"))
        print(line)


def _print_narrowly(
    kernels: Sequence[Kernel], headings: Sequence[str], width: int, *, is_one_file: bool
) -> None:
    for file, own in groupby(kernels, lambda kernel: kernel.file):
        if not is_one_file:
            print(output.fitted(f"{file}:"))
        rows = ([_short(_name(k), width), *_figures(k)[: len(headings)]] for k in own)
        output.table(["kernel", *headings], rows)
    if any(_short(name, width) != name for name in map(_name, kernels)):
        output.paragraph("Long names are cut short. A pipe, or --json, gets them whole.")


def _name(kernel: Kernel) -> str:
    return output.printable(kernel.demangled.removeprefix("void "))


def _short(name: str, width: int) -> str:
    """A signature can fill a screen. It is cut before one of its arguments."""
    if length(name) <= width:
        return name
    cuts = [mark.end() for mark in re.finditer(r"[<(]|, ", name)]
    if not cuts:
        return name
    return name[: max((cut for cut in cuts if cut + len("...") <= width), default=cuts[0])] + "..."


def _figures(kernel: Kernel) -> tuple[str, ...]:
    share = None if kernel.occupancy is None else f"{kernel.occupancy:.0%}"
    if kernel.blocks_per_sm == 0:
        share = "refused"
    figures = (kernel.registers, kernel.static_smem, kernel.stack_bytes, kernel.max_threads, share)
    limit: str | None = kernel.limited_by
    if kernel.threads and kernel.required_threads not in (None, kernel.threads):
        limit = f"needs {kernel.required_threads} threads"
    blank = "?" if kernel.status == "native" else "-"
    return kernel.status, *(blank if x is None else str(x) for x in (*figures, limit))

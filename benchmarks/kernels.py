"""`archroute kernels` beside `cuobjdump -res-usage`: figures, CPU time and peak memory.

Give it libraries, such as PyTorch's libtorch_cuda.so, with cuobjdump on PATH. It exits 1 if a
kernel's figures are not among cuobjdump's for that target. cuBLASLt 12.4 differs by right:
it has stubs in its fatbins, and the real kernels of those names where cuobjdump does not look.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import archroute
from archroute._database.launch import reserve_in_cubin
from archroute._model.target import Target

Figures = tuple[int, int | None, int]  # registers, stack and static shared memory
LIBRARY = "import archroute, sys; archroute.list_kernels(*sys.argv[1:])"
DUMPED = re.compile(r"arch = (\w+)|Function (\S+):\s+REG:(\d+) STACK:(\w+) SHARED:(\d+)")


class Cost(NamedTuple):
    seconds: float  # of the CPU, user and system, with any children
    megabytes: float


def timed(command: list[str], output: Path) -> Cost:
    with output.open("w") as file:
        child = subprocess.Popen(command, stdout=file, stderr=subprocess.DEVNULL)
        usage = os.wait4(child.pid, 0)[2]
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def dumped(output: str) -> dict[tuple[str, str], set[Figures]]:
    """By target and name. cuobjdump calls a family cubin plain, and counts the reserve."""
    found, target, reserve = defaultdict(set), "", 0
    for arch, name, registers, stack, shared in DUMPED.findall(output):
        if arch:
            target, reserve = arch.removesuffix("f"), reserve_in_cubin(Target.of(arch).capability)
        else:
            bound = int(stack) if stack.isdigit() else None
            found[target, name].add((int(registers), bound, max(int(shared) - reserve, 0)))
    return found


def compare(ours: Path, theirs: Path) -> int:
    """How many kernels differ."""
    known, listed = dumped(theirs.read_text()), json.loads(ours.read_text())["kernels"]
    native = [each for each in listed if each["status"] == "native"]
    keyed = [((each["target"].removesuffix("f"), each["name"]), each) for each in native]
    shared = [(known[key], each) for key, each in keyed if key in known]
    differing = [
        each
        for figures, each in shared
        if (each["registers"], each["stack_bytes"], each["static_smem"]) not in figures
    ]
    print(
        f"  {len(shared):,} kernels compared, {len(differing):,} differ; "
        f"{len(native) - len(shared):,} more that cuobjdump does not list"
    )
    for each in differing[:5]:
        print(f"  DIFFERENT: {each['name']}")
    return len(differing) if shared else 1


def measure(path: str, gpu: str, runs: int, folder: Path) -> int:
    target = "sm_" + archroute.architecture(gpu).compute_capability.replace(".", "")
    command = [sys.executable, "-m", "archroute", "kernels", path, "--gpu", gpu]
    commands = {
        "cuobjdump": ["cuobjdump", "-res-usage", path],
        "cuobjdump -arch": ["cuobjdump", "-res-usage", "-arch", target, path],
        "list_kernels": [sys.executable, "-c", LIBRARY, path, gpu],
        "kernels": command,
        "kernels --json": [*command, "--json"],
    }
    turns = [{n: timed(c, folder / n) for n, c in commands.items()} for _ in range(runs)]
    seconds = {name: statistics.median(turn[name].seconds for turn in turns) for name in commands}
    print(f"{Path(path).name} for {gpu}; the speed is against cuobjdump, and against its -arch")
    for name, own in seconds.items():
        print(
            f"  {name:<16}{own:6.2f} s{max(turn[name].megabytes for turn in turns):6.0f} MB"
            f"{seconds['cuobjdump'] / own:6.1f}x{seconds['cuobjdump -arch'] / own:6.1f}x"
        )
    return compare(folder / "kernels --json", folder / "cuobjdump")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--gpu", default="H100")
    parser.add_argument("--runs", type=int, default=3, help="the programs take turns")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = [measure(path, options.gpu, options.runs, Path(folder)) for path in options.paths]
    return any(results)


if __name__ == "__main__":
    raise SystemExit(main())

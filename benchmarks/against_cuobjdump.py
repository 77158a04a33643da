"""`archroute check` beside `cuobjdump -lelf -lptx`: image counts, time and peak memory.

Give it libraries or wheels, with cuobjdump on PATH. It exits 1 if any count differs.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from pathlib import Path

Counts = Counter[tuple[str, str]]


def timed(*command: str) -> tuple[str, float, float]:
    """Its output, its seconds, and its peak memory in MB."""
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as child:
        assert child.stdout
        output = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    return output, time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6


def by_cuobjdump(path: Path) -> tuple[Counts, float, float]:
    counts: Counts = Counter()
    seconds = memory = 0.0
    with tempfile.TemporaryDirectory() as folder:
        files = [path]
        if zipfile.is_zipfile(path):
            zipfile.ZipFile(path).extractall(folder)
            files = [file for file in Path(folder).rglob("*") if file.is_file()]
        for file in files:
            with file.open("rb") as stream:
                if not stream.read(8).startswith(
                    (b"\x7fELF", b"!<arch>", b"\x50\xed\x55\xba", b"MZ")
                ):
                    continue
            output, took, peak = timed("cuobjdump", "-lelf", "-lptx", str(file))
            seconds, memory = seconds + took, max(memory, peak)
            counts.update(
                (kind, target)
                for target, kind in re.findall(r"(?m)\.(sm_\d+a?)f?\.(cubin|ptx)$", output)
            )
    return counts, seconds, memory


def by_archroute(path: Path) -> tuple[Counts, float, float]:
    output, seconds, memory = timed(
        sys.executable, "-m", "archroute", "check", str(path), "--gpu", "9.0", "--json"
    )
    counts: Counts = Counter()
    for file in json.loads(output)["files"]:
        for image in file["images"] if not file["path"].endswith(".ptx") else ():
            # cuobjdump names a family cubin as plain, and does not read PTX text.
            counts[image["kind"], image["target"].removesuffix("f")] += image["count"]
    return counts, seconds, memory


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    differing = 0
    for path in parser.parse_args().paths:
        (theirs, their_time, their_memory), (ours, our_time, our_memory) = (
            by_cuobjdump(path),
            by_archroute(path),
        )
        differing += ours != theirs
        verdict = (
            "equal"
            if ours == theirs
            else f"DIFFERENT: +{dict(ours - theirs)} -{dict(theirs - ours)}"
        )
        print(
            f"{path.name}: {theirs.total()} images, {verdict}; "
            f"{their_time / our_time:.1f} times the speed "
            f"({our_time:.2f} s and {our_memory:.0f} MB "
            f"against {their_time:.2f} s and {their_memory:.0f} MB)",
            flush=True,
        )
    return bool(differing)


if __name__ == "__main__":
    raise SystemExit(main())

"""Hold the pruner against what a real Triton allocates, on many kinds of kernel, with no GPU."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from oracles import NEWEST_TRITON, pruning
from oracles import pruning_calls as calls

# Tile, warps and stages, on both sides of each GPU's limit for 16-bit operands.
CONFIGS = [((128, 128, 64), 4, 4), ((128, 128, 128), 8, 4), ((128, 256, 128), 8, 5)]
CONFIGS += [((64, 128, 128), 4, 3)]
# BLOCK_K is scaled for other widths.
DEPTHS = {"ieee": 0.5, "tf32": 0.5, "int8": 2, "fp8": 2, "scaled": 2}
# Kinds that hold few buffers need a larger tile to overflow.
DEEP = [((128, 128, 256), 8, 3)]
MORE = dict.fromkeys(["constexpr_k", "own_stages", "grouped", "pointer_tables", "split_k"], DEEP)
MORE["tutorial"] = [((256, 512, 32), 8, 2)]  # too large for tensor memory alone


def cases(kind: str, capabilities: list[int]) -> list[dict[str, Any]]:
    return [
        {"kind": kind, "capability": capability, "tile": [m, n, int(k * DEPTHS.get(kind, 1))]}
        | {"warps": warps, "stages": stages}
        for capability in capabilities
        for (m, n, k), warps, stages in CONFIGS + MORE.get(kind, [])
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triton", default=NEWEST_TRITON)
    parser.add_argument("--kinds", nargs="+", choices=calls.KINDS, default=calls.KINDS)
    parser.add_argument("--gpus", nargs="+", type=int, default=list(calls.SMEM_LIMITS))
    parser.add_argument("--record", action="store_true", help="rewrite the tests' recording")
    options = parser.parse_args()
    print("Dropped, of those that fit and of those that do not:")
    print(f"{'':16}{'with the kernel':>20}{'by arguments alone':>20}")
    recording, differing = [], 0
    for kind in options.kinds:
        asked = cases(kind, options.gpus)
        figures = pruning.ask("tritons_figures", asked, options.triton)
        rows = [case | each for case, each in zip(asked, figures, strict=True)]
        answers = pruning.ask("pruned", asked, options.triton)
        with_kernel = [answer.pop("kept") for answer in answers]
        differing += sum(ours != theirs for ours, theirs in zip(answers, figures, strict=True))
        by_arguments = [calls.kept_by_arguments(row) for row in rows]
        print(f"{kind:16}{tally(rows, with_kernel):>20}{tally(rows, by_arguments):>20}", flush=True)
        recording += rows
    print(f"The pruner's figures differ from Triton's in {differing} of {len(recording)}.")
    if options.record:
        pruning.RECORDING.write_text("".join(json.dumps(row) + "\n" for row in recording))
    return int(differing > 0)


def tally(rows: list[dict[str, Any]], kept: list[bool]) -> str:
    groups = (
        [keeps for row, keeps in zip(rows, kept, strict=True) if calls.fits(row) == fits]
        for fits in (True, False)
    )
    return ", ".join(f"{group.count(False)}/{len(group)}" for group in groups)


if __name__ == "__main__":
    sys.exit(main())

"""Ask CUTLASS's headers for a grid of main loops' sizes, and for every tcgen05 atom's shapes.

It compares the answers with those in tests/vectors, which the tests hold archroute to, and with
--record replaces them. It needs g++, and takes about five minutes.
"""

import json
import sys
from collections.abc import Iterator
from itertools import cycle, product
from pathlib import Path
from typing import Any

TESTS = Path(__file__).parents[1] / "tests"
sys.path.insert(0, str(TESTS))

from oracles import atoms, collectives  # noqa: E402

Row = dict[str, Any]
LOOPS_IN_A_PROGRAM = 40
MIXED = "e4m3 e4m3*e2m1 e2m1 e3m2*e5m2"
MX8 = "mxfp8 mxfp8*mxfp4 mxfp4*mxfp6 mxfp6"
# Architecture, CTA group, types and tiles.
GRID = [
    (90, 1, "f16 tf32 e4m3*e5m2 s8", "64x8x32 128x256x64 256x128x128 128x208x32"),
    (100, 1, "f16 bf16 tf32 s8", "64x48x32 128x256x64 128x128x128"),
    (100, 2, "f16 tf32 s8", "128x32x32 256x256x64 256x192x128"),
    (100, 1, MIXED, "64x24x128 128x256x128 128x128x256"),
    (100, 2, MIXED, "128x64x128 256x256x128"),
    (100, 1, MX8, "128x64x128 128x192x128 128x256x256"),
    (100, 2, MX8, "256x64x128 256x192x256 256x256x128"),
    (100, 1, "nvfp4 mxfp4", "128x64x128 128x128x256 128x192x256 128x256x512"),
    (100, 2, "nvfp4 mxfp4", "256x64x256 256x128x128 256x192x256 256x256x256"),
    (103, 1, "nvfp4 mxfp4", "128x128x768 128x192x768 128x256x768"),
    (103, 2, "nvfp4 mxfp4", "256x128x768 256x192x768 256x256x768"),
    (107, 1, f"e4m3*e5m2 {MX8}", "128x64x128 128x192x128 128x256x128"),
    (107, 2, f"e4m3*e5m2 {MX8}", "256x128x128 256x192x128"),
    (107, 1, "nvfp4 mxfp4", "128x64x256 128x192x256 128x256x256"),
    (107, 2, "nvfp4 mxfp4", "256x128x256 256x192x256"),
    (120, 1, "e4m3", "128x16x32 128x128x64"),
    (120, 1, MIXED, "128x32x128 128x128x128 256x64x128"),
    (120, 1, MX8, "128x8x128 128x64x128 128x128x128"),
    (120, 1, "nvfp4 mxfp4", "128x32x128 128x128x256 256x128x128 128x256x128"),
]
DEPTHS = {"f16": [16], "tf32": [8], "i8": [32], "f8f6f4": [32, 64], "mxf8f6f4": [32, 64]}
DEPTHS |= {"mxf4": [64, 96, 128], "mxf4nvf4": [64, 96, 128]}


def main_loops() -> Iterator[Row]:
    stages = cycle([2, 3, 5, 4, 7])
    for arch, group, pairs, tiles in GRID:
        for pair, tile in product(pairs.split(), tiles.split()):
            a, _, b = pair.partition("*")
            sides = list(map(int, tile.split("x")))
            count = next(stages)
            yield {"arch": arch, "a": a, "b": b or a, "tile": sides} | {
                "stages": 1 + count % 2 if arch == 103 else count,
                "cta_group": group,
            }


def sizes() -> Iterator[Row]:
    rows = list(main_loops())
    for start in range(0, len(rows), LOOPS_IN_A_PROGRAM):
        some = rows[start : start + LOOPS_IN_A_PROGRAM]
        for row, size in zip(some, collectives.tensor_storage(some), strict=True):
            yield row | {"bytes": size}


def shapes() -> Iterator[Row]:
    for kind, depths in DEPTHS.items():
        ways = product(depths, (1, 2), [(False, False), (True, False), (False, True)])
        forms = [
            {"kind": kind, "k": k << sparse, "cta_group": group, "sparse": sparse}
            | {"a_in_tmem": in_tmem, "m": m}
            for k, group, (sparse, in_tmem) in ways
            for m in (64 * group, 128 * group)
        ]
        cases = [(form, form["m"], n) for form in forms for n in atoms.WIDTHS]
        answers = iter(atoms.accepted(cases))
        for form in forms:
            yield form | {"n": [n for n in atoms.WIDTHS if next(answers)]}


def main() -> int:
    agrees = True
    for name, ask in (("cutlass_atoms.jsonl", shapes), ("cutlass_smem.jsonl", sizes)):
        path, text = TESTS / "vectors" / name, "".join(f"{json.dumps(row)}\n" for row in ask())
        if "--record" in sys.argv:
            path.write_text(text)
        agrees &= (same := path.read_text() == text)
        print(name, "agrees" if same else "DIFFERS", flush=True)
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())

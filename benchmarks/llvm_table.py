"""Hold data/llvm.yaml against more patch releases of llc than the tests do, and every clang.

It needs micromamba, and downloads about 1.5 GB.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from oracles import llvm

from archroute._database.llvm import releases

EARLY_PATCHES = ["17.0.3", "18.1.4", "19.1.0", "20.1.0", "21.1.0", "22.1.0"]


def main() -> int:
    agreement = {}
    for version in sorted([*EARLY_PATCHES, *llvm.LLC_VERSIONS.values()]):
        release = int(version.partition(".")[0])
        agreement[f"llc {version}"] = llvm.measure(llvm.llc(version)) == llvm.recorded(release)
    for release in releases("clang"):
        taken = llvm.taken_by_clang(llvm.clang(release), release)
        agreement[f"clang {release}"] = taken == set(llvm.recorded(release, "clang")[0])
    for name, agrees in agreement.items():
        print(name, "agrees" if agrees else "DIFFERS")
    return 0 if all(agreement.values()) else 1


if __name__ == "__main__":
    sys.exit(main())

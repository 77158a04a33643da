"""A program to put in a zip or to freeze. It prints the answer to a question of each kind.

Its argument is a folder to export into. With more arguments, it is the command line instead.
"""

import json
import sys
import zlib
from pathlib import Path

import archroute
from archroute._cli.main import main
from archroute.kernel import select_mma

PTX = b".version 8.7\n.target sm_90a\n.address_size 64\n.entry k() { wgmma.fence.sync.aligned; }"
ERROR = "ptxas fatal   : Value 'sm_121a' is not defined for option 'gpu-name'"


def answers(folder):
    for kind in ("python", "header", "cmake"):
        assert main(["export", kind, str(folder / kind)]) == 0
    results = [
        archroute.route("GB10", toolkit="13.0"),
        archroute.route("p5.48xlarge", compiler="llvm-22", toolkit="12.8"),
        archroute.check(PTX, "B200", driver="13.0"),
        archroute.plan(["A100", "H100"], toolkit="13.0"),
        archroute.explain(ERROR, toolkit="12.8"),
        archroute.compare("B200", "RTX 5090", toolkit="13.0"),
        select_mma(archroute.route("B200", toolkit="13.0"), "f16", "f16", tile=(128, 128, 64)),
    ]
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    exported = {str(path.relative_to(folder)): zlib.crc32(path.read_bytes()) for path in files}
    return {"results": [each.to_dict() for each in results], "exported": exported}


if __name__ == "__main__":
    if len(sys.argv) > 2:
        raise SystemExit(main(sys.argv[1:]))
    found = answers(Path(sys.argv[1]))
    print(json.dumps({**found, "from": archroute.__file__}))

"""The speed of the library and the command, as ratios to baselines in the same run.

Rows that need a GPU, PyTorch or gcc say so where there is none. service_speed.py has the service.
"""

from __future__ import annotations

import json
import statistics
import sys
import time
from collections.abc import Mapping

from installed import HERE, Installed, Pair, Row, main

sys.path.insert(0, str(HERE.parent / "tests"))
import stand_in

ROUNDS = 41
REPEATED = """
import functools, timeit, archroute
{setup}
ours, theirs = (timeit.Timer(code, globals=globals()) for code in ({ours!r}, {theirs!r}))
rounds = [(ours.timeit(50_000), theirs.timeit(50_000)) for _ in range(15)]
print(*(min(side) / 50_000 for side in zip(*rounds)))
"""
ARCHSPEC = "import archspec.cpu; archspec.cpu.host()"
BARE_PYNVML = (
    "import pynvml; pynvml.nvmlInit(); "
    "print(pynvml.nvmlDeviceGetCudaComputeCapability(pynvml.nvmlDeviceGetHandleByIndex(0)))"
)


def repeated(env: Installed, setup: str, ours: str, theirs: str) -> Pair:
    first, second = env.run("-c", REPEATED.format(setup=setup, ours=ours, theirs=theirs)).split()
    return float(first), float(second)


def repeated_named(env: Installed, arguments: str) -> Pair:
    setup = "route = archroute.route; hit = functools.cache(lambda gpu, toolkit: 0)"
    return repeated(env, setup, f"route({arguments})", "hit('sm_121', toolkit='13.0')")


def repeated_local(env: Installed) -> Pair:
    return repeated(env, "import torch", "archroute.route()", "torch.cuda.get_device_capability()")


def processes(
    env: Installed, ours: list[str], theirs: list[str], variables: Mapping[str, str] | None = None
) -> Pair:
    def seconds(arguments: list[str]) -> float:
        started = time.perf_counter()
        env.run(*arguments, variables=variables)
        return time.perf_counter() - started

    rounds = [(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)]
    return statistics.median(r[0] for r in rounds), statistics.median(r[1] for r in rounds)


def first_route(env: Installed, arguments: str) -> Pair:
    ours = f"import archroute; archroute.route({arguments})"
    return processes(env, ["-c", ours], ["-c", ARCHSPEC])


def detect(env: Installed, variables: Mapping[str, str] | None = None) -> Pair:
    command = [str(env.folder / "bin" / "archroute"), "detect", "--json"]
    env.run("-c", BARE_PYNVML, variables=variables)  # it fails where there is no GPU
    if not json.loads(env.run(*command, variables=variables))["devices"]:
        raise SystemExit("NVML has a GPU, and `detect` finds none.")
    return processes(env, command, ["-c", BARE_PYNVML], variables)


def detect_on_stand_in(env: Installed) -> Pair:
    (folder := env.folder / "stand_in").mkdir()
    gpus = [stand_in.gpu("NVIDIA GB10", "12.1", "1")]
    return detect(env, stand_in.machine(stand_in.build(folder), gpus, gpus))


NAMED = "'sm_121', toolkit='13.0'"
ROWS = [
    Row("Repeated named route", "goal at most 2", lambda env: repeated_named(env, NAMED)),
    # Options bypass the cache of plain routes, so this row shows what that cache saves.
    Row(
        "Repeated named route with an option",
        "no goal",
        lambda env: repeated_named(env, f"{NAMED}, output='ptx'"),
    ),
    Row("Repeated local route", "goal at least 10", repeated_local, is_rate=True),
    Row("First route", "goal at most 0.9", lambda env: first_route(env, NAMED)),
    Row(
        "First route, by product and looking for ptxas",
        "goal at most 0.9",
        lambda env: first_route(env, "'GB10'"),
    ),
    Row("detect --json, on the stand-in NVML", "goal at most 1.4", detect_on_stand_in),
    Row("detect --json, on this machine's GPU", "goal at most 1.8", detect),
]

if __name__ == "__main__":
    main(__doc__, ROWS)

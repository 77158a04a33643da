"""Each speed goal, as a ratio to its baseline in the same run, from an installed wheel.

Rows that need a GPU, PyTorch or wrk say so where there is none. Load goes to loopback only.
"""

from __future__ import annotations

import argparse
import contextlib
import re
import shutil
import site
import socket
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from collections.abc import Callable, Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROCESS_ROUNDS, LOAD_ROUNDS, LOAD_SECONDS = 41, 3, 4
Pair = tuple[float, float]  # seconds for archroute, and for the baseline

REPEATED = """
import functools, timeit, archroute
{setup}
ours, theirs = (timeit.Timer(code, globals=globals()) for code in ({ours!r}, {theirs!r}))
rounds = [(ours.timeit(50_000), theirs.timeit(50_000)) for _ in range(15)]
print(*(min(side) / 50_000 for side in zip(*rounds)))
"""
BARE_PYNVML = (
    "import pynvml; pynvml.nvmlInit(); "
    "print(pynvml.nvmlDeviceGetCudaComputeCapability(pynvml.nvmlDeviceGetHandleByIndex(0)))"
)
DISTINCT_QUERIES = """
local n = 0
request = function()
  n = n + 1
  local driver = "580." .. n % 9000 .. "." .. math.floor(n / 9000)
  return wrk.format("GET", "/v1/route?gpu=sm_121&toolkit=13.0&driver=" .. driver)
end
"""


class Installed:
    """A fresh environment with the wheel and its bytecode, which borrows this one's packages."""

    def __init__(self, folder: Path, wheel: Path | None) -> None:
        self.folder, self.python = folder, str(folder / "bin" / "python")
        venv.create(folder, symlinks=True)
        packages = Path(sysconfig.get_path("purelib", vars={"base": str(folder)}))
        pip = [sys.executable, "-m", "pip", "--python", self.python, "install", "-q", "--no-deps"]
        subprocess.run([*pip, str(wheel or HERE.parent)], check=True, capture_output=True)
        (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    def run(self, *arguments: str) -> str:
        done = subprocess.run(
            [self.python, *arguments], cwd=self.folder, capture_output=True, text=True, check=True
        )
        return done.stdout

    def repeated(self, setup: str, ours: str, theirs: str) -> Pair:
        first, second = self.run(
            "-c", REPEATED.format(setup=setup, ours=ours, theirs=theirs)
        ).split()
        return float(first), float(second)

    def processes(self, ours: list[str], theirs: list[str]) -> Pair:
        def seconds(arguments: list[str]) -> float:
            started = time.perf_counter()
            self.run(*arguments)
            return time.perf_counter() - started

        rounds = [(seconds(ours), seconds(theirs)) for _ in range(PROCESS_ROUNDS)]
        return statistics.median(r[0] for r in rounds), statistics.median(r[1] for r in rounds)

    @contextlib.contextmanager
    def server(self, *arguments: str) -> Iterator[str]:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        command = [self.python, *arguments, "--port", str(port)]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            try:
                for _ in range(200):
                    with (
                        contextlib.suppress(OSError),
                        socket.create_connection(("127.0.0.1", port)),
                    ):
                        break
                    time.sleep(0.1)
                yield f"http://127.0.0.1:{port}/v1/route?gpu=sm_121&toolkit=13.0"
            finally:
                process.terminate()

    def load(self, script: str = "") -> Pair:
        (lua := self.folder / "queries.lua").write_text(script)

        def seconds(url: str) -> float:
            command = ["wrk", "-t1", "-c32", f"-d{LOAD_SECONDS}s", "-s", str(lua), url]
            report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
            if "Non-2xx" in report:
                raise SystemExit(report)
            return 1 / float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0])

        constant = ["-m", "uvicorn", "--app-dir", str(HERE), "--no-access-log", "constant_app:app"]
        with self.server("-m", "archroute", "serve") as ours, self.server(*constant) as theirs:
            rounds = [(seconds(ours), seconds(theirs)) for _ in range(LOAD_ROUNDS)]
        return statistics.median(r[0] for r in rounds), statistics.median(r[1] for r in rounds)


def report(title: str, goal: str, measure: Callable[[], Pair], *, speedup: bool = False) -> None:
    try:
        ours, theirs = measure()
    except (subprocess.CalledProcessError, FileNotFoundError) as error:
        cause = (getattr(error, "stderr", None) or str(error)).strip().splitlines()[-1]
        print(f"{title}: not measured ({cause[:80]})", flush=True)
        return
    ratio = (
        f"{theirs / ours:.2f} times the speed" if speedup else f"{ours / theirs:.2f} times the time"
    )
    print(
        f"{title}: {ratio}; {goal} ({ours * 1e6:,.2f} us against {theirs * 1e6:,.2f} us)",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheel", type=Path, help="measure this wheel (default: build one)")
    wheel = parser.parse_args().wheel
    with tempfile.TemporaryDirectory() as folder:
        env = Installed(Path(folder), wheel and wheel.resolve())
        call = "('sm_121', toolkit='13.0')"
        cached = "route = archroute.route; hit = functools.cache(lambda gpu, toolkit: 0)"
        report(
            "Repeated named route",
            "goal at most 2",
            lambda: env.repeated(cached, f"route{call}", f"hit{call}"),
        )
        # Options bypass the cache of plain routes, so this row shows what that cache saves.
        with_option = "route('sm_121', toolkit='13.0', output='ptx')"
        report(
            "Repeated named route with an option",
            "no goal",
            lambda: env.repeated(cached, with_option, f"hit{call}"),
        )
        torch = ("import torch", "archroute.route()", "torch.cuda.get_device_capability()")
        report(
            "Repeated local route", "goal at least 10", lambda: env.repeated(*torch), speedup=True
        )
        first = ["-c", f"import archroute; archroute.route{call}"]
        archspec = ["-c", "import archspec.cpu; archspec.cpu.host()"]
        report("First route", "goal at most 0.9", lambda: env.processes(first, archspec))
        searching = ["-c", "import archroute; archroute.route('GB10')"]
        report(
            "First route, by product and finding ptxas",
            "no goal",
            lambda: env.processes(searching, archspec),
        )
        detect = [str(env.folder / "bin" / "archroute"), "detect", "--json"]
        report(
            "detect --json", "goal at most 1.8", lambda: env.processes(detect, ["-c", BARE_PYNVML])
        )
        if shutil.which("wrk") is None:
            print("GET /v1/route: not measured (no wrk)")
            return
        report("GET /v1/route", "goal at least 0.9", env.load, speedup=True)
        report(
            "GET /v1/route, never the same query",
            "no goal",
            lambda: env.load(DISTINCT_QUERIES),
            speedup=True,
        )


if __name__ == "__main__":
    main()

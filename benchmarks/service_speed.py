"""The speed of the service with one worker, as ratios to baselines in the same run.

It needs wrk. Load goes to loopback only, and any answer but a 200 ends the run.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import re
import socket
import statistics
import subprocess
import time
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator

from installed import HERE, Installed, Pair, Row, main

ROUNDS, SECONDS = 3, 4
CONNECTIONS = 32  # for single routes
HEAVY_CONNECTIONS = 4  # for batches and uploads
BATCH_ITEMS = 1000
PTX_BYTES = 4 << 20
HEAVY_SECONDS = 20  # long enough for some uploads to be answered
PAUSE_SECONDS = 0.002  # between the routes whose latency is measured

GPUS = ["A100", "sm_89", "H100", "B200", "10.3", "RTX 5090", "GB10"]
TOOLKITS = ["12.8", "12.9", "13.0", "13.1", "13.2"]
OURS = ["-m", "archroute", "serve"]
CONSTANT = ["-m", "uvicorn", "--app-dir", str(HERE), "--no-access-log", "constant_app:app"]

# Each question has a driver's version of its own, so none is ever asked twice. The counts of
# GPUs and toolkits share no factor, so every pair comes up.
QUESTIONS = """
local n = {first}
local gpus, toolkits = {{ {gpus} }}, {{ {toolkits} }}
local function question()
  n = n + 1
  local driver = "580." .. n % 9000 .. "." .. math.floor(n / 9000)
  return gpus[n % #gpus + 1], toolkits[n % #toolkits + 1], driver
end
"""
DISTINCT = """
request = function()
  local gpu, toolkit, driver = question()
  local query = "gpu=" .. gpu:gsub(" ", "+") .. "&toolkit=" .. toolkit .. "&driver=" .. driver
  return wrk.format("GET", "/v1/route?" .. query)
end
"""
SAME = 'wrk.path = "/v1/route?gpu=sm_121&toolkit=13.0"'
BATCHES = f"""
request = function()
  local items = {{}}
  for i = 1, {BATCH_ITEMS} do
    items[i] = string.format('{{"gpu":"%s","toolkit":"%s","driver":"%s"}}', question())
  end
  local body = "[" .. table.concat(items, ",") .. "]"
  return wrk.format("POST", "/v1/routes", {{ ["Content-Type"] = "application/json" }}, body)
end
"""
UPLOADS = """
wrk.method, wrk.path = "POST", "/v1/check?gpu=H100"
wrk.body = io.open("large.ptx"):read("*a")
"""
KERNEL = """
.visible .entry kernel_{n}(.param .u64 p) {{
  .reg .b32 %r<3>; .reg .b64 %rd<2>;
  ld.param.u64 %rd1, [p];
  ld.global.u32 %r1, [%rd1];
  add.s32 %r2, %r1, {n};
  st.global.u32 [%rd1], %r2;
  ret;
}}
"""
_first_numbers = itertools.count(0, 1_000_000)  # each run has its own range of questions


def questions() -> Iterator[dict[str, str]]:
    """As the scripts for wrk make them."""
    for n in itertools.count(next(_first_numbers)):
        gpu, toolkit = GPUS[n % len(GPUS)], TOOLKITS[n % len(TOOLKITS)]
        yield {"gpu": gpu, "toolkit": toolkit, "driver": f"580.{n % 9000}.{n // 9000}"}


@contextlib.contextmanager
def server(env: Installed, arguments: list[str]) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [env.python, *arguments, "--port", str(port)]
    with subprocess.Popen(command, cwd=env.folder, stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(200):
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield port
        finally:
            process.terminate()


def start_load(
    env: Installed, port: int, script: str, connections: int, seconds: int = SECONDS
) -> subprocess.Popen[str]:
    gpus, toolkits = (", ".join(map(json.dumps, names)) for names in (GPUS, TOOLKITS))
    preamble = QUESTIONS.format(first=next(_first_numbers), gpus=gpus, toolkits=toolkits)
    (env.folder / "load.lua").write_text(preamble + script)
    options = f"-t1 -c{connections} -d{seconds}s --timeout 60s -s load.lua".split()
    command = ["wrk", *options, f"http://127.0.0.1:{port}"]
    return subprocess.Popen(command, cwd=env.folder, stdout=subprocess.PIPE, text=True)


def seconds_each(load: subprocess.Popen[str]) -> float:
    report = load.communicate()[0]
    rate = re.search(r"Requests/sec:\s*([\d.]+)", report)
    if not rate or not float(rate[1]) or "Non-2xx" in report or "Socket errors" in report:
        raise SystemExit(f"Some request got no 200, or none was answered:\n{report}")
    return 1 / float(rate[1])


def medians(one_round: Callable[[], Pair]) -> Pair:
    rounds = [one_round() for _ in range(ROUNDS)]
    return statistics.median(r[0] for r in rounds), statistics.median(r[1] for r in rounds)


def single_routes(env: Installed, script: str) -> Pair:
    def seconds(port: int) -> float:
        return seconds_each(start_load(env, port, script, CONNECTIONS))

    with server(env, OURS) as ours, server(env, CONSTANT) as constant:
        return medians(lambda: (seconds(ours), seconds(constant)))


def require_routes_from_a_batch(port: int) -> None:
    """A batch is a 200 even where its items are errors, which wrk would not see."""
    body = json.dumps(list(itertools.islice(questions(), BATCH_ITEMS))).encode()
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(f"http://127.0.0.1:{port}/v1/routes", body, headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        answers = json.load(response)
    if sum("target" in answer for answer in answers) != BATCH_ITEMS:
        raise SystemExit("Not every item of a batch got a route.")


def batches(env: Installed) -> Pair:
    """One batch at a time, so that a second core does not flatter it."""
    with server(env, OURS) as ours, server(env, CONSTANT) as constant:
        require_routes_from_a_batch(ours)
        return medians(
            lambda: (
                seconds_each(start_load(env, ours, BATCHES, connections=1)) / BATCH_ITEMS,
                seconds_each(start_load(env, constant, DISTINCT, CONNECTIONS)),
            )
        )


def median_latency(port: int) -> float:
    """With a pause after each route, or a burst of quick answers would outvote the slow ones."""
    latencies, asked, end = [], questions(), time.monotonic() + SECONDS
    with socket.create_connection(("127.0.0.1", port)) as connection:
        while time.monotonic() < end:
            query = urllib.parse.urlencode(next(asked))
            request = f"GET /v1/route?{query} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
            started = time.perf_counter()
            connection.sendall(request)
            answer = b""
            while not answer.endswith(b"}") and (more := connection.recv(1 << 16)):
                answer += more
            latencies.append(time.perf_counter() - started)
            if not answer.startswith(b"HTTP/1.1 200"):
                raise SystemExit(f"A route was answered with {answer[:200]!r}")
            time.sleep(PAUSE_SECONDS)
    return statistics.median(latencies)


def latency_beside(env: Installed, script: str) -> Pair:
    def one_round() -> Pair:
        with server(env, OURS) as port:  # a new one, or the last load's tail would slow `idle`
            idle = median_latency(port)
            load = start_load(env, port, script, HEAVY_CONNECTIONS, HEAVY_SECONDS)
            time.sleep(2)
            beside = median_latency(port)
            seconds_each(load)
        return beside, idle

    return medians(one_round)


def latency_beside_uploads(env: Installed) -> Pair:
    kernels = "".join(KERNEL.format(n=n) for n in range(PTX_BYTES // len(KERNEL)))
    (env.folder / "large.ptx").write_text(f".version 8.0\n.target sm_90\n.address_size 64{kernels}")
    return latency_beside(env, UPLOADS)


ROWS = [
    Row(
        "GET /v1/route, no query repeated",
        "goal at least 0.8",
        lambda env: single_routes(env, DISTINCT),
        is_rate=True,
    ),
    Row(
        "GET /v1/route, always the same query",
        "goal at least 0.9",
        lambda env: single_routes(env, SAME),
        is_rate=True,
    ),
    Row("Each route in a batch of 1,000", "goal at least 5", batches, is_rate=True),
    Row("Median latency beside large PTX uploads", "goal at most 3", latency_beside_uploads),
    Row(
        "Median latency beside full batches",
        "goal at most 3",
        lambda env: latency_beside(env, BATCHES),
    ),
]

if __name__ == "__main__":
    main(__doc__, ROWS)

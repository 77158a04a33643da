"""The limits on time and on the queues, made small. The service runs in a thread of the test."""

import contextlib
import os
import resource
import select
import signal
import socket
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import oracles
import pytest
import serving
import uvicorn
from archroute.api import answers, limits, pool
from archroute.api.app import create_app
from archroute.api.connections import LimitedConnection
from serving import connected, eventually, problem, response_on, upload_head

pytestmark = pytest.mark.oracle  # for their time
CHECK = "/v1/check?gpu=H100"


@pytest.fixture(scope="module")
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        config = uvicorn.Config(create_app(), http=LimitedConnection, ws="none", log_config=None)
        running = uvicorn.Server(config)
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        port = listener.getsockname()[1]
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", port=port)
        running.should_exit = True
        thread.join(30)
    assert not serving.pool_processes(os.getpid())


@pytest.fixture
def client(server):
    with serving.client(server) as connected_client:
        yield connected_client


def scans(client):
    return client.post(CHECK, content=serving.ptx()).json()["verdict"] == "jit"


@pytest.fixture
def frozen_scanner(client):
    """The scans' one process, stopped. The next upload is handed to it."""
    for pid in (earlier := serving.pool_processes(os.getpid())):
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: not earlier & serving.living_parents().keys())
    assert scans(client)  # so one that died while idle costs no request
    (pid,) = serving.pool_processes(os.getpid())
    os.kill(pid, signal.SIGSTOP)
    # Until it has stopped, it could still read the upload.
    eventually(lambda: "T (stopped)" in Path(f"/proc/{pid}/status").read_text())
    return pid


@pytest.fixture
def hung_upload(server, frozen_scanner):
    """A connection whose upload has reached the stopped process."""
    with connected(server, upload_head(len(serving.ptx())) + serving.ptx()) as connection:
        pipe = os.open(f"/proc/{frozen_scanner}/fd/0", os.O_RDONLY | os.O_NONBLOCK)
        assert select.select([pipe], [], [], 30)[0]
        os.close(pipe)
        yield connection


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGSEGV])
def test_a_scan_that_dies_costs_one_request(server, client, frozen_scanner, hung_upload, death):
    resource.prlimit(frozen_scanner, resource.RLIMIT_CORE, (0, 0))
    with ThreadPoolExecutor(4) as threads:
        others = [threads.submit(scans, client) for _ in range(4)]
        os.kill(frozen_scanner, death)
        with contextlib.suppress(ProcessLookupError):
            os.kill(frozen_scanner, signal.SIGCONT)
        lost = response_on(hung_upload)
        assert all(each.result() for each in others)
    assert problem(lost) == (503, "crashed")
    assert f"signal {death}" in lost.json()["message"]


def test_a_scan_that_overruns_is_ended_alone(client, frozen_scanner, hung_upload, monkeypatch):
    assert scans(client)
    assert client.post("/v1/routes", json=[{"gpu": "H100"}]).json()[0]["target"] == "sm_90a"
    later = SimpleNamespace(monotonic=lambda: time.monotonic() + limits.SCAN_SECONDS)
    monkeypatch.setattr(pool, "time", later)
    assert problem(response_on(hung_upload)) == (503, "too_slow")
    eventually(lambda: frozen_scanner not in serving.living_parents())
    assert scans(client)


def test_a_scan_ends_when_its_client_goes(frozen_scanner, hung_upload):
    hung_upload.close()
    eventually(lambda: frozen_scanner not in serving.living_parents())


def test_the_queue_is_bounded_and_frees_its_places(server, client):
    waiting = upload_head(9).replace(b"Host", b"Expect: 100-continue\r\nHost")
    with contextlib.ExitStack() as uploads:
        for _ in range(32):
            assert b" 100 " in uploads.enter_context(connected(server, waiting)).recv(100)
        refused = client.post(CHECK, content=serving.ptx())
        assert (problem(refused), refused.headers["retry-after"]) == ((429, "busy"), "1")
        assert client.post("/v1/plan", json={"gpus": "H100"}).status_code == 200
    eventually(lambda: client.post(CHECK, content=serving.ptx()).status_code == 200)


@pytest.mark.parametrize(
    ("start", "drip"),
    [(upload_head(1000), b""), (upload_head(1000), b"x"), (b"GET / HTTP/1.1\r\nCookie: ", b"x")],
    ids=["a body stops", "a body trickles", "a header trickles"],
)
def test_a_slow_client_is_timed_out(server, monkeypatch, start, drip):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.3)
    with connected(server, start) as connection:
        for _ in range(200):
            if select.select([connection], [], [], 0.07)[0]:
                break
            connection.sendall(drip)
        else:
            pytest.fail("The service went on waiting.")
        assert problem(response_on(connection)) == (408, "timeout")


def test_a_connection_that_says_nothing_is_closed(server, monkeypatch):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.1)
    with connected(server) as connection:
        assert connection.recv(1) == b""


def test_a_fault_of_the_service_is_a_problem_document(client, monkeypatch, caplog):
    monkeypatch.setattr(answers, "ask_route", lambda *_, **__: {}["a secret"])
    response = client.get("/v1/route?gpu=H100")
    assert problem(response) == (500, "internal_error")
    assert ("a secret" in caplog.text, "a secret" in response.text) == (True, False)
    assert 'route="/v1/route",status="500"} 1' in client.get("/metrics").text


def test_so_is_a_fault_in_a_pools_process(client, monkeypatch):
    monkeypatch.setattr(answers, "plan", divmod)  # it is sent by name, and raises TypeError there
    assert problem(client.post("/v1/plan", json={})) == (500, "internal_error")


def test_a_full_disk_is_named(client, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: open("/dev/full", "w+b"))  # noqa: SIM115
    response = client.post(CHECK, content=serving.ptx())
    assert (problem(response), "No space" in response.text) == ((503, "unavailable"), True)


def test_a_script_may_mount_it_and_ask_through_the_test_client(tmp_path):
    """It has no `if __name__` guard, and never starts the application's lifespan."""
    (tmp_path / "script.py").write_text(
        """from fastapi import FastAPI
from fastapi.testclient import TestClient
from archroute.api.app import create_app
outer = FastAPI()
outer.mount("/gpus", create_app())
client = TestClient(outer)
for gpu in ("H100", "B200"):
    print(client.post("/gpus/v1/routes", json=[{"gpu": gpu}]).json()[0]["target"])
print("etag" in client.head("/gpus/v1/route?gpu=H100").headers)
"""
    )
    printed = oracles.succeed(sys.executable, "script.py", cwd=tmp_path)
    assert printed.split()[-3:] == ["sm_90a", "sm_100a", "True"]

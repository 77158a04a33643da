"""What happens to the service's processes and files when it is stopped, killed or tidied up."""

import os
import re
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
import serving
from serving import connected, eventually, problem, response_on, upload_head

ROUTE = "/v1/route?gpu=GB10&toolkit=13.0"
pytestmark = pytest.mark.oracle  # for their time


def ask(server, method, path, **options):
    """On a new connection, so that any worker may get it."""
    with serving.client(server) as client:
        return client.request(method, path, **options)


def workers(server):
    return serving.children(server.process.pid, "spawn_main")


def descendants(pid):
    return {each for child in serving.children(pid) for each in {child, *descendants(child)}}


def are_gone(pids):
    return not pids & serving.living_parents().keys()


def test_workers_outlast_a_cleaner_and_a_kill_and_end_with_their_parent(serve, overlay, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    path = overlay("format: 1\narchitectures: {12.1: {limits: {blocks_per_sm: 1}}}")
    with serve("--workers", "2", env={"TMPDIR": str(scratch)}) as server:
        etag = ask(server, "GET", ROUTE).headers["etag"]
        path.write_text("not: [an overlay")
        shutil.rmtree(scratch)
        with ThreadPoolExecutor(4) as threads:
            answers = threads.map(lambda p: ask(server, "GET", p), [ROUTE, "/healthz"] * 10)
            assert {each.status_code for each in answers} == {200}
        assert ask(server, "POST", "/v1/check?gpu=H100", content=serving.ptx()).status_code == 200
        scratch.mkdir()

        first = eventually(lambda: len(found := workers(server)) == 2 and found)
        orphans = {each for worker in first for each in descendants(worker)}
        assert orphans
        for worker in first:
            os.kill(worker, signal.SIGKILL)
        eventually(lambda: are_gone(first | orphans))
        assert ask(server, "GET", ROUTE).headers["etag"] == etag
        (answer,) = ask(server, "POST", "/v1/routes", json=[{"gpu": "GB10"}]).json()
        assert answer["limits"]["blocks_per_sm"] == 1
        tile = {"gpu": "B200", "a": "f16", "b": "f16", "tile": [128, 128, 64]}
        assert ask(server, "POST", "/v1/mma", json=tile).json()["descriptors"]
        counted = re.findall(
            r'"/v1/route",status="200"\} (\d+)', ask(server, "GET", "/metrics").text
        )
        assert counted == ["12"]

        everyone = descendants(server.process.pid)
        server.process.kill()
        eventually(lambda: are_gone(everyone))
    assert list(scratch.iterdir()) == []


def test_a_killed_server_leaves_no_upload_and_no_scan(serve, tmp_path):
    large = serving.ptx(kernels=400_000)
    with (
        serve(env={"TMPDIR": str(tmp_path)}) as server,
        connected(server, upload_head(1 << 21) + bytes(1 << 20)),
        connected(server, upload_head(len(large)) + large),
    ):
        scanning = eventually(lambda: serving.pool_processes(server.process.pid))
        server.process.kill()
        eventually(lambda: are_gone(scanning))
    assert list(tmp_path.iterdir()) == []


def test_sigterm_during_an_upload_and_a_scan_gives_problem_documents(serve, tmp_path):
    with serve(env={"TMPDIR": str(tmp_path)}) as server:
        ask(server, "POST", "/v1/check?gpu=H100", content=serving.ptx())
        (scanner,) = serving.pool_processes(server.process.pid)
        os.kill(scanner, signal.SIGSTOP)
        with (
            connected(server, upload_head(1000) + b"half") as uploading,
            connected(server, upload_head(len(serving.ptx())) + serving.ptx()) as scanning,
        ):
            assert ask(server, "GET", ROUTE).status_code == 200
            server.process.terminate()
            assert problem(response_on(uploading)) == (503, "shutting_down")
            assert problem(response_on(scanning)) == (503, "shutting_down")
        assert server.process.wait(30) == 0
    assert are_gone({scanner})
    assert list(tmp_path.iterdir()) == []

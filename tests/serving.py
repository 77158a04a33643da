"""The real service, on a loopback port."""

import contextlib
import http.client
import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import httpx


@contextlib.contextmanager
def started(*options, env=None, command=(sys.executable, "-m", "archroute", "serve"), cwd=None):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    arguments = [*map(str, command), *options, "--port", str(port)]
    process = subprocess.Popen(arguments, env={**os.environ, **(env or {})}, cwd=cwd)
    try:
        for _ in range(600):
            assert process.poll() is None
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", port=port, process=process)
    finally:
        process.terminate()
        process.wait(30)


def client(server):
    # Plain HTTP needs no certificates, which are slow to load.
    return httpx.Client(base_url=server.url, timeout=60, trust_env=False, verify=False)


@contextlib.contextmanager
def connected(server, sent=b""):
    """A bare connection, for what a well-behaved client would not send."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(sent)
        yield connection


def response_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return httpx.Response(response.status, headers=response.getheaders(), content=response.read())


def problem(response):
    """The status and the code of what must be a problem document."""
    assert response.headers["content-type"] == "application/problem+json"
    document = response.json()
    assert document["status"] == response.status_code
    assert document["message"] and document["remedy"]
    return response.status_code, document["code"]


def living_parents():
    """Each living process's parent."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, parent, *rest = stat.read_text().rpartition(") ")[2].split()
            threads = int(rest[15])
            if state != "Z" or threads > 1:  # it cannot be reaped until its last thread ends
                parents[int(stat.parent.name)] = int(parent)
    return parents


def children(pid, holding=""):
    found = set()
    for child in (child for child, parent in living_parents().items() if parent == pid):
        with contextlib.suppress(OSError):
            if holding.encode() in Path(f"/proc/{child}/cmdline").read_bytes():
                found.add(child)
    return found


def pool_processes(pid):
    return children(pid, "api.child")


def eventually(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.025)
    raise AssertionError("It did not happen in 30 seconds.")


def ptx(kernels=1):
    entries = "".join(f".visible .entry k{n}() {{\n  ret;\n}}\n" for n in range(kernels))
    return f"// Made for a test.\n.version 8.0\n.target sm_90\n.address_size 64\n{entries}".encode()


def upload_head(size):
    return f"POST /v1/check?gpu=H100 HTTP/1.1\r\nHost: x\r\nContent-Length: {size}\r\n\r\n".encode()

import contextlib
import io
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import oracles
import pytest
from hypothesis import HealthCheck, settings

import archroute
from archroute._cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def bare_host(request, monkeypatch):
    """No ptxas, overlay or CUDA setting of this machine reaches a test, unless it is a GPU test."""
    if not request.node.get_closest_marker("gpu"):
        for name in list(os.environ):
            if name.startswith(("CUDA_", "TRITON_", "CONDA_", "ARCHROUTE_PTXAS", "ARCHROUTE_DATA")):
                monkeypatch.delenv(name)
        folders = [each for each in os.get_exec_path() if not Path(each, "ptxas").exists()]
        monkeypatch.setenv("PATH", os.pathsep.join(folders))
        monkeypatch.setenv("CUDA_HOME", "/no/such/toolkit")
    archroute.refresh()


@pytest.fixture
def cli():
    def run(*arguments):
        archroute.refresh()
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                status = main(list(map(str, arguments)))
            except SystemExit as stop:
                status = stop.code
        text = out.getvalue()
        return SimpleNamespace(
            status=status, out=text, err=err.getvalue(), json=lambda: json.loads(text)
        )

    return run


@pytest.fixture
def on_path(monkeypatch):
    def put(*releases):
        folders = [str(Path(oracles.ptxas(release)).parent) for release in releases]
        monkeypatch.setenv("PATH", os.pathsep.join([*folders, os.environ["PATH"]]))
        archroute.refresh()

    return put


@pytest.fixture
def overlay(monkeypatch, tmp_path):
    def use(text):
        path = tmp_path / "overlay.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        monkeypatch.setenv("ARCHROUTE_DATA", str(path))
        archroute.refresh()
        return path

    return use


@pytest.fixture(scope="session")
def serve():
    """Starts the real service on a loopback port."""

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

    return started


@pytest.fixture(scope="session")
def service(serve):
    with serve() as running:
        yield running


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    """A folder with a libnvidia-ml and a libcuda that the environment describes."""
    folder = tmp_path_factory.mktemp("stand_ins")
    for name in ("libnvidia-ml.so.1", "libcuda.so.1"):
        source = Path(__file__).parent / "stand_in" / "nvidia.c"
        env = {"PATH": oracles.SYSTEM_PATH}
        oracles.succeed(
            oracles.program("gcc"), "-shared", "-fPIC", source, "-o", folder / name, env=env
        )
    return folder

import contextlib
import io
import json
import os
from pathlib import Path
from types import SimpleNamespace

import oracles
import pytest
import serving
import stand_in
from hypothesis import HealthCheck, settings

import archroute
from archroute._cli.main import main
from archroute._host.python import Python


def pytest_configure(config):
    """The quick run tries a tenth of the full run's generated examples."""
    settings.register_profile(
        "seeded",
        max_examples=150 if config.option.markexpr == "not oracle" else 1500,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    oracles.test_is_marked = item.get_closest_marker("oracle") is not None


@pytest.fixture(autouse=True, scope="session")
def children_keep_bytecode():
    """A hundred child processes would otherwise each compile archroute anew."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(autouse=True)
def bare_host(request, monkeypatch):
    """No ptxas, overlay or CUDA setting of this machine reaches a test, unless it is a GPU test."""
    monkeypatch.delenv("COLUMNS", raising=False)  # readline sets it, and xdist's workers inherit it
    if not request.node.get_closest_marker("gpu"):
        monkeypatch.delenv("VIRTUAL_ENV", raising=False)
        for name in list(os.environ):
            if name.startswith(
                ("CUDA_", "JAX_", "TRITON_", "CONDA_", "ARCHROUTE_PTXAS", "ARCHROUTE_DATA")
            ):
                monkeypatch.delenv(name)
        folders = [each for each in os.get_exec_path() if not Path(each, "ptxas").exists()]
        monkeypatch.setenv("PATH", os.pathsep.join(folders))
        monkeypatch.setenv("CUDA_HOME", "/no/such/toolkit")
    archroute.refresh()


@pytest.fixture
def only_site(monkeypatch):
    """Make a folder the only one with packages, as `doctor` sees it."""

    start = Python.__init__

    def install(folder):
        def only_there(python):
            start(python)
            python.path = [str(folder)]

        monkeypatch.setattr(Python, "__init__", only_there)

    return install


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
def drivers_ptxas(monkeypatch, tmp_path):
    """One that suits the stand-in driver, which the newest toolkit need not."""
    monkeypatch.setenv("ARCHROUTE_PTXAS", str(stand_in.fake_ptxas(tmp_path / "bin", "13.0.88")))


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
    return serving.started


@pytest.fixture(scope="session")
def service(serve):
    with serve() as running:
        yield running


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    return stand_in.build(tmp_path_factory.mktemp("stand_ins"))

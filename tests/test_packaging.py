"""The product as users get it: from a wheel or a git URL, away from the checkout."""

import json
import re
import shutil
import sys

import httpx
import oracles
import pytest

pytestmark = pytest.mark.oracle


def test_from_a_git_url(tmp_path):
    programs = oracles.install(tmp_path / "env", f"git+file://{oracles.ROOT}")
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    assert {path.name.partition("-")[0] for path in packages.iterdir() if path.is_dir()} == {
        "archroute"
    }
    assert (packages / "archroute/py.typed").exists()
    command = [programs / "archroute", "route", "B300", "--field", "pipeline"]
    assert oracles.succeed(*command, cwd=tmp_path) == "tmem\n"
    code = "import archroute.kernel as k; "
    code += "print(k.select_mma('B200', 'f16', 'f16', tile=(64, 8, 16)).fits)"
    for folder in (tmp_path, oracles.ROOT):
        assert oracles.succeed(programs / "python", "-c", code, cwd=folder) == "True\n"


def test_the_dockerfiles_steps_without_docker(tmp_path, serve):
    steps = (oracles.ROOT / "Dockerfile").read_text()
    (tmp_path / "src").mkdir()
    for sources in re.findall(r"(?m)^COPY (.*) /src", steps):
        for name in sources.split():
            copy = shutil.copytree if (oracles.ROOT / name).is_dir() else shutil.copy
            copy(oracles.ROOT / name, tmp_path / "src" / name)
    oracles.succeed(
        sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, tmp_path / "src"
    )
    programs = oracles.install(tmp_path / "env", next(tmp_path.glob("*.whl")))
    shutil.rmtree(tmp_path / "src")

    assert int(re.search(r"(?m)^USER (\d+)", steps)[1]) != 0
    health, start = (json.loads(command) for command in re.findall(r"CMD (\[.*\])", steps))
    with serve(command=[programs / start[0], *start[1:]], cwd=tmp_path) as server:
        probe = [
            programs / health[0],
            *(word.replace("8000", str(server.port)) for word in health[1:]),
        ]
        assert oracles.run(*probe).returncode == 0
        assert "Which targets have which features?" in httpx.get(server.url, trust_env=False).text
    assert oracles.run(*probe).returncode != 0

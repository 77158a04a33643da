import json
import os
import re
import shlex
import shutil
import sys

import oracles
import pytest
from oracles import compilers, tritons
from stand_in import fake_ptxas

from archroute.integrations import triton


def with_triton(version):
    return {**os.environ, "PYTHONPATH": str(oracles.wheel(f"triton=={version}"))}


@pytest.mark.oracle
@pytest.mark.parametrize(
    ("version", "gpu", "capability", "release", "variable"),
    [
        ("3.5.1", "gb10", 121, "12.9", "TRITON_PTXAS_PATH"),
        ("3.6.0", "thor", 110, "13.0", "TRITON_PTXAS_BLACKWELL_PATH"),
    ],
)
def test_a_stock_triton_fails_and_the_exports_fix_it(
    version, gpu, capability, release, variable, tmp_path
):
    case = [{"capability": capability, "tile": (64, 32, 32)}]
    stock = oracles.ask_triton(version, "compile_fully", case)
    assert "is not defined for option 'gpu-name'" in stock.stdout + stock.stderr

    env = with_triton(version)
    advice = oracles.run(sys.executable, "-m", "archroute", "env", gpu, env=env)
    assert (advice.returncode, advice.stdout) == (1, "")
    assert "pip install --no-deps nvidia-cuda-nvcc" in advice.stderr
    assert f"=={release}." in advice.stderr

    folder = tmp_path / "it's $(here) `now`"
    folder.mkdir()
    shutil.copy(oracles.ptxas(release), folder)
    env["PATH"] = f"{folder}:{env['PATH']}"
    dump = "import json, os; print(json.dumps(dict(os.environ)))"
    shell = f'eval "$("$0" -m archroute env {gpu})"; "$0" -c "{dump}"'
    exported = json.loads(oracles.succeed("sh", "-c", shell, sys.executable, env=env))
    changed = {name: value for name, value in exported.items() if name.startswith("TRITON")}
    assert changed == {variable: str(folder / "ptxas")}
    fixed = oracles.ask_triton(version, "compile_fully", case, changed)
    assert f".target sm_{capability}a" in fixed.answers[0]["ptx"]


@pytest.mark.oracle
@pytest.mark.parametrize("gpu", ["gb10", "thor", "h100", "a100"])
def test_the_newest_triton_is_left_alone(gpu, on_path):
    on_path(oracles.TOOLS_RELEASE)
    done = oracles.run(
        sys.executable, "-m", "archroute", "env", gpu, env=with_triton(oracles.NEWEST_TRITON)
    )
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.oracle
def test_the_python_call_also_suits_the_driver(on_path, monkeypatch):
    monkeypatch.syspath_prepend(oracles.wheel(f"triton=={oracles.NEWEST_TRITON}"))
    on_path("13.0", "12.9")
    monkeypatch.setenv("TRITON_PTXAS_BLACKWELL_PATH", "/gone/ptxas")
    found = triton.configure("H100", driver="570")
    assert dict(found.variables) == {"TRITON_PTXAS_BLACKWELL_PATH": oracles.ptxas("12.9")}
    assert os.environ["TRITON_PTXAS_BLACKWELL_PATH"] == oracles.ptxas("12.9")
    assert not triton.configure("H100", driver="570").variables


@pytest.mark.oracle
@pytest.mark.parametrize(
    ("version", "gpus"),
    [
        ("3.2.0", ["7.5", "9.0", "12.0"]),
        ("3.3.1", ["7.5", "10.0", "12.0", "12.1"]),
        ("3.6.0", ["8.8", "12.1"]),
    ],
)
def test_the_verdict_is_that_of_a_real_compile_and_the_remedy_cures(version, gpus):
    trials = [tritons.Trial(gpu) for gpu in gpus]
    trials += [tritons.Trial("9.0", ptxas=release) for release in ("12.6", "12.8", "13.0")]
    assert tritons.disagreements(version, trials, ["3.3.1", "3.6.0", "3.9.0"]) == []


@pytest.mark.oracle
@pytest.mark.parametrize("version", ["3.2.0", "3.6.0"])
def test_a_variable_that_names_no_ptxas_is_a_fault_only_where_it_stops_triton(version, tmp_path):
    assert tritons.disagreements(version, tritons.bad_values(tmp_path)) == []


@pytest.mark.oracle
@pytest.mark.parametrize(
    ("version", "gpu", "driver", "wanted"),
    [
        ("3.2.0", "12.0", "570", "'triton>=3.3.1,<3.7.0'"),
        ("3.3.1", "12.1", "580", "'triton>=3.6.0'"),
    ],
)
def test_env_says_when_no_variable_can_help(version, gpu, driver, wanted, on_path):
    on_path("12.9")
    command = [sys.executable, "-m", "archroute", "env", gpu, "--driver", driver]
    done = oracles.run(*command, env=with_triton(version))
    assert (done.returncode, done.stdout) == (1, "")
    assert f"pip install {wanted}" in done.stderr


@pytest.mark.oracle
def test_the_hyphenated_variable_is_given_as_a_command(on_path, monkeypatch):
    on_path("12.9")
    name, case = "TRITON_PTXAS-BLACKWELL_PATH", [{"capability": 120, "kernel": "double"}]
    monkeypatch.setenv(name, oracles.ptxas("12.6"))
    assert not oracles.triton("attempt", case, "3.3.1")[0]["built"]
    done = oracles.run(sys.executable, "-m", "archroute", "env", "12.0", env=with_triton("3.3.1"))
    assert (done.returncode, done.stdout) == (1, "")
    command = shlex.split(done.stderr.rpartition("instead: ")[2])
    value = oracles.succeed(*command, "-c", f"import os; print(os.environ['{name}'])").strip()
    assert oracles.ask_triton("3.3.1", "attempt", case, {name: value}).answers[0]["built"]


def fake_triton(site, version, ptxas, **distributions):
    (site / "triton").mkdir()
    (site / "triton/__init__.py").write_text(f"__version__ = '{version}'")
    fake_ptxas(site / "triton/backends/nvidia/bin", ptxas)
    for name, text in distributions.items():
        compilers.declare(site, name, *text.split("; "))


def test_a_triton_that_pytorch_pins_is_upgraded_with_it(tmp_path):
    fake_triton(tmp_path, "3.2.0", "12.4.99", torch="2.6.0; triton==3.2.0")
    (found,) = compilers.findings("_triton.findings", "RTX 5090", [tmp_path], driver="570")
    assert (found.code, found.at_fault) == ("compiler_cannot_build", "package")
    assert "PyTorch pins" in found.remedy
    assert "torch==2." in found.remedy.rpartition(" install ")[2]


def test_a_patch_release_of_the_pinned_triton_leaves_pytorch_alone(tmp_path):
    fake_triton(tmp_path, "3.3.0", "12.8.61", torch="2.7.0+cu128; triton==3.3.0")
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch/version.py").write_text("__version__ = '2.7.0+cu128'\ncuda = '12.8'\n")
    (found,) = compilers.findings("_triton.findings", "RTX 5090", [tmp_path], driver="570")
    assert found.remedy.endswith("install 'triton>=3.3.1,==3.3.*'")


def test_pytorchs_own_distribution_is_removed_before_another_is_installed(tmp_path):
    fake_triton(tmp_path, "3.2.0", "12.4.99", pytorch_triton="3.2.0+git35c6c7c6")
    (found,) = compilers.findings("_triton.findings", "RTX 5090", [tmp_path])
    assert re.search(" uninstall (-y )?pytorch-triton && ", found.remedy)


def test_a_build_from_git_is_not_judged_by_its_version(tmp_path):
    fake_triton(tmp_path, "3.2.0", "12.8.61", pytorch_triton="3.2.0+git4b3bb1f8")
    found = compilers.findings("_triton.findings", "RTX 5090", [tmp_path])
    assert [each.code for each in found] == ["compiler_ok", "compiler_not_checked"]


def test_condas_triton_takes_the_ptxas_on_path(tmp_path, monkeypatch):
    fake_triton(tmp_path, "3.6.0", "12.9.86")
    (tmp_path / "triton/knobs.py").write_text("class env_nvidia_tool:\n    shutil.which(name)\n")
    (tmp_path / "triton/backends/nvidia/bin").rename(tmp_path / "bin")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    (found,) = compilers.findings("_triton.findings", "H100", [tmp_path])
    assert (found.code, str(tmp_path / "bin/ptxas") in found.message) == ("compiler_ok", True)


@pytest.mark.oracle
def test_no_ptxas_is_offered_to_a_triton_that_cannot_use_it(on_path):
    on_path(oracles.TOOLS_RELEASE)
    variables = {"TRITON_PTXAS_BLACKWELL_PATH": oracles.ptxas(oracles.TOOLS_RELEASE)}
    case = [{"capability": 107, "tile": (64, 16, 16)}]
    assert oracles.ask_triton("3.6.0", "compile_fully", case, variables).returncode != 0
    done = oracles.run(sys.executable, "-m", "archroute", "env", "10.7", env=with_triton("3.6.0"))
    assert (done.returncode, done.stdout) == (1, "")
    assert "triton>=" in done.stderr

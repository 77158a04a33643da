"""Routes for NVRTC, nvcc and Triton, held against what each really builds."""

import json
import os
import re
import sys
from pathlib import Path

import oracles
import pytest

from archroute import InvalidInput, NoRoute, route

pytestmark = pytest.mark.oracle


def header(ptx):
    return re.findall(r"(?m)^\.(?:version|target) (\w[\w.]*)", ptx)


def with_nvrtc(requirement, questions, *sites):
    (library,) = oracles.wheel(requirement).glob("nvidia/*/lib/libnvrtc.so.*")
    child = Path(oracles.__file__).with_name("nvrtc_child.py")
    env = {"PYTHONPATH": os.pathsep.join(map(str, sites))}
    options = {"input": json.dumps(questions), "env": os.environ | env}
    return json.loads(oracles.succeed(sys.executable, child, library, **options))


def test_a_loaded_nvrtc_from_before_the_gpu_beside_tritons_newer_ptxas():
    questions = [{"gpu": "B300"}, {"gpu": "B300", "compiler": "nvrtc"}]
    triton = oracles.wheel(f"triton=={oracles.NEWEST_TRITON}")
    plain, named = with_nvrtc("nvidia-cuda-nvrtc-cu12==12.8.93", questions, triton)
    assert (plain["target"], plain["toolkit"], plain["compiled"]) == ("sm_103a", "13.4", None)
    assert named["compiled"] == [named["ptx_version"], named["target"]] == ["8.7", "sm_100"]
    assert (named["compiler"], named["ptxas"]) == ("nvrtc-12.8", None)
    (degraded,) = named["notices"]
    assert "NVRTC 12.8 does not know sm_103a" in degraded["message"]
    assert "NVRTC 12.9" in degraded["remedy"]


@pytest.mark.parametrize(
    ("requirement", "release"),
    [("nvidia-cuda-nvrtc-cu12==12.8.93", "12.8"), ("nvidia-cuda-nvrtc==13.0.88", "13.0")],
)
def test_nvrtc_compiles_its_route_for_every_gpu_of_its_release(requirement, release):
    questions = [{"gpu": gpu, "compiler": "nvrtc"} for gpu in oracles.listed_gpus(release)]
    for found in with_nvrtc(requirement, questions):
        assert found["compiled"] == [found["ptx_version"], found["target"]]


def test_the_nvrtc_that_would_be_loaded_is_cuda_pathfinders():
    wheels = ["nvidia-cuda-nvrtc-cu12==12.8.93", "nvidia-cuda-nvrtc==13.0.88"]
    sites = [str(oracles.wheel(each)) for each in (*wheels, "cuda-pathfinder==1.10.2")]
    code = """import site, sys
sys.path += sys.argv[1:]
site.getsitepackages = lambda: sys.argv[1:]
import archroute, cuda.pathfinder
print(archroute.route("H100", compiler="nvrtc").compiler_path)
print(cuda.pathfinder.load_nvidia_dynamic_lib("nvrtc").abs_path)
print(archroute.route("H100", compiler="nvrtc").warnings)"""
    foretold, loaded, warnings = oracles.succeed(sys.executable, "-c", code, *sites).splitlines()
    assert (foretold, warnings) == (loaded, "()")


def test_the_nvcc_on_path_builds_its_route(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{oracles.cuda()}:{os.environ['PATH']}")
    monkeypatch.setenv("ARCHROUTE_PTXAS", oracles.ptxas("12.8"))  # which nvcc does not run
    found = route("B300", compiler="nvcc", output="ptx")
    assert (found.ptxas, found.warnings) == (str(oracles.cuda("ptxas")), ())
    (tmp_path / "k.cu").write_text("__global__ void k() {}")
    assert oracles.nvcc(*found.flags.nvcc, "-ptx", "k.cu", cwd=tmp_path).returncode == 0
    assert header((tmp_path / "k.ptx").read_text()) == [found.ptx_version, found.target]


def test_an_nvcc_from_a_wheel_without_its_front_end(tmp_path):
    nvcc = Path(oracles.ptxas("13.0")).with_name("nvcc")
    (tmp_path / "k.cu").write_text("__global__ void k() {}")
    assert oracles.run(nvcc, "-ptx", "k.cu", cwd=tmp_path).returncode != 0
    assert [each.code for each in route("H100", compiler=nvcc).notices] == ["compiler_not_sure"]


@pytest.mark.parametrize("version", ["3.5.1", oracles.NEWEST_TRITON])
def test_triton_writes_its_route(version, monkeypatch):
    monkeypatch.syspath_prepend(oracles.wheel(f"triton=={version}"))
    gpus = [80, 90, 120]
    built = oracles.triton(
        "compile_fully", [{"capability": gpu, "kernel": "double"} for gpu in gpus], version
    )
    for gpu, kernel in zip(gpus, built, strict=True):
        found = route(gpu, compiler="triton")
        assert header(kernel["ptx"]) == [found.ptx_version, found.target]
        assert (found.compiler, found.warnings) == (f"triton-{version}", ())


def test_triton_never_falls_back_and_its_variable_is_followed(monkeypatch):
    monkeypatch.syspath_prepend(oracles.wheel("triton==3.5.1"))
    variables = {"TRITON_PTXAS_PATH": oracles.ptxas("12.9")}
    cases = [{"capability": 121, "kernel": "double", "variables": each} for each in ({}, variables)]
    assert [each["built"] for each in oracles.triton("attempt", cases, "3.5.1")] == [False, True]

    assert route("H100", compiler="triton").toolkit == "12.8"
    with pytest.raises(NoRoute, match=r"never falls back\. Set TRITON_PTXAS_PATH .* CUDA 12\.9"):
        route("GB10", compiler="triton")
    with pytest.raises(NoRoute, match="with any ptxas"):
        route("10.7", compiler="triton")
    with pytest.raises(NoRoute, match="portability is at fault"):
        route("B200", compiler="triton", portability="forward")

    monkeypatch.setenv("TRITON_PTXAS_PATH", variables["TRITON_PTXAS_PATH"])
    assert route("H100", compiler="triton").ptxas == variables["TRITON_PTXAS_PATH"]
    assert route("GB10", compiler="triton").target == "sm_121a"
    monkeypatch.setenv("TRITON_OVERRIDE_ARCH", "sm80")
    assert [each.code for each in route("GB10", compiler="triton").notices] == ["compiler_not_sure"]


def test_nvidias_second_build_of_nvrtc_and_not_its_builtins():
    folder = oracles.wheel("nvidia-cuda-nvrtc-cu12==12.8.93") / "nvidia/cuda_nvrtc/lib"
    assert route("H100", compiler=folder / "libnvrtc.alt.so.12").compiler == "nvrtc-12.8"
    with pytest.raises(InvalidInput):
        route("H100", compiler=folder / "libnvrtc-builtins.so.12.8")


def test_a_route_says_where_triton_uses_no_tensor_cores():
    """tests/test_agreement.py shows that it builds FMA there."""
    env = {**os.environ, "PYTHONPATH": str(oracles.wheel(f"triton=={oracles.NEWEST_TRITON}"))}
    command = [sys.executable, "-m", "archroute", "route", "--compiler=triton", "--field=warnings"]
    said = {gpu: oracles.succeed(*command, gpu, env=env) for gpu in ("P100", "T4", "A100")}
    assert [gpu for gpu, text in said.items() if "no tensor cores" in text] == ["T4"]

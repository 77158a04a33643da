"""Each before and after in docs/adopting.md, run as it stands there."""

import os
import re
import shlex
import sys

import oracles
import pytest
from stand_in import gpu, machine

import archroute

pytestmark = pytest.mark.oracle
PAGE = (oracles.ROOT / "docs/adopting.md").read_text()


def blocks(heading, language):
    section = PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", section)


def python(code, *arguments, **options):
    return oracles.succeed(sys.executable, "-c", code, *arguments, **options)


def test_a_python_jit():
    (library,) = oracles.wheel("nvidia-cuda-nvrtc-cu12==12.8.93").glob("nvidia/*/lib/libnvrtc.so.*")
    setting = """import ctypes, sys, types
from nvrtc_child import compiled
nvrtc = ctypes.CDLL(sys.argv[1])
class Tensor(tuple):
    device = property(tuple)
torch = types.SimpleNamespace(cuda=types.SimpleNamespace(get_device_capability=tuple))
"""
    use = """
for tensor in map(Tensor, [(9, 0), (10, 0), (10, 3), (12, 0)]):
    kernel, flags = choose(tensor)
    print(kernel, (compiled(nvrtc, flags) or ["refused"])[-1], end=", ")"""
    folder = oracles.ROOT / "tests/oracles"
    before, after = (
        python(setting + code + use, library, cwd=folder)
        for code in blocks("A Python JIT", "python")
    )
    same = "wgmma.cu sm_90a, tcgen05.cu sm_100a, "
    assert before == same + "tcgen05.cu refused, tcgen05.cu sm_120a, "
    assert after == same + "generic.cu sm_100, generic.cu sm_120a, "


def test_a_pytorch_extension(monkeypatch, tmp_path):
    (tmp_path / "torch/utils").mkdir(parents=True)
    (tmp_path / "torch/__init__.py").write_text("class version:\n    cuda = '13.0'")
    (tmp_path / "torch/utils/cpp_extension.py").write_text(
        "def CUDAExtension(name, sources, extra_compile_args):\n"
        "    print(name, *extra_compile_args['nvcc'])"
    )
    monkeypatch.setenv("TORCH_CUDA_ARCH_LIST", "8.0;9.0;12.1")
    code = blocks("A PyTorch extension", "python")[1]
    assert (
        "__CUDA_ARCH_FEAT_SM121_ALL" in oracles.run(sys.executable, "-c", code, cwd=tmp_path).stderr
    )
    printed = python(code, cwd=tmp_path)
    (tmp_path / "k.cu").write_text("__global__ void k() {}")
    running = {}
    for name, *flags in map(str.split, printed.splitlines()):
        assert oracles.nvcc("-fatbin", "k.cu", *flags, cwd=tmp_path).returncode == 0
        reports = {
            gpu: archroute.check(tmp_path / "k.fatbin", gpu) for gpu in ("8.0", "9.0", "12.1")
        }
        running[name] = [gpu for gpu, report in reports.items() if report.verdict == "native"]
    assert running == {"generic": ["8.0", "9.0", "12.1"], "fa3": ["9.0"], "fp4": ["12.1"]}


@pytest.mark.parametrize(
    ("block", "has_instruction"), [(0, {"100f": False}), (1, {"100a": True, "103a": True})]
)
def test_a_cmake_project(block, has_instruction, cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for line in blocks("A CMake project", "sh")[0].splitlines():
        assert cli(*line.split()[1:]).status == 0
    opening = "cmake_minimum_required(VERSION 3.25)\nproject(p CUDA)\n"
    (tmp_path / "CMakeLists.txt").write_text(opening + blocks("A CMake project", "cmake")[block])
    (tmp_path / "gemm.cu").write_text(blocks("A CMake project", "cuda")[block])
    env = {**os.environ, "PATH": oracles.SYSTEM_PATH, "CUDACXX": str(oracles.cuda("nvcc"))}
    env["CUDAFLAGS"] = f"--keep -L{shlex.quote(str(oracles.cuda().parent / 'lib'))}"
    for arguments in (["-S.", "-Bout"], ["--build", "out"]):
        oracles.succeed(oracles.program("cmake"), *arguments, env=env)
    written = [path.read_text() for path in tmp_path.glob("out/gemm*.ptx")]
    found = {re.search(r"\.target sm_(\w+)", ptx)[1]: "tcgen05" in ptx for ptx in written}
    assert found == has_instruction


@pytest.mark.usefixtures("drivers_ptxas")
@pytest.mark.parametrize(
    ("cards", "outcome"),
    [
        ([gpu("NVIDIA B200", "10.0", "1")], "1 passed"),
        ([gpu("NVIDIA GeForce RTX 5090", "12.0", "1")], "1 skipped"),
        ([], "1 skipped"),
    ],
)
def test_a_skip_marker(cards, outcome, stand_ins, tmp_path):
    (tmp_path / "test_gemm.py").write_text(blocks("A test's skip marker", "python")[1])
    env = {**os.environ, **machine(stand_ins, cards), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    env.pop("PYTEST_ADDOPTS", None)
    assert outcome in oracles.succeed(sys.executable, "-m", "pytest", cwd=tmp_path, env=env)

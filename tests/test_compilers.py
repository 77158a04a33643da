"""doctor on the compilers of CuPy, PyTorch, numba and JAX, and on nvcc."""

import os
import shutil
import sys
import venv
from pathlib import Path

import oracles
import pytest
from oracles import compilers
from oracles.compilers import Bench, declare, findings
from stand_in import fake_ptxas

import archroute
from archroute.integrations import _nvcc

NVRTC_12_6 = "nvidia-cuda-nvrtc-cu12==12.6.77"
CUPY = ["cupy-cuda12x==13.4.1", "numpy==2.2.6", "fastrlock==0.8.3"]
NUMBA = ["numba==0.62.1", "llvmlite==0.45.1", "numpy==2.2.6", "numba-cuda==0.30.4"]
NUMBA += ["cuda-core==1.3.1", "nvidia-nvjitlink==13.0.88"]


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def agrees(bench, unit, gpu, driver=None):
    """The finding, once it has been held against a real build and the files that it loaded."""
    found = bench.finding(f"_{unit}", gpu, driver)
    built, said = bench.build(unit, gpu)
    assert (found.status != "fault") == built, (found.message, said)
    loaded = [line for line in said.splitlines() if line.startswith(str(bench.site))]
    assert all(path in found.message for path in loaded), (found.message, said)
    return found


@pytest.mark.oracle
def test_cupy_with_an_nvrtc_from_before_the_gpu(tmp_path):
    bench = Bench(tmp_path, *CUPY, NVRTC_12_6)
    diagnosis = archroute.doctor("RTX 5090", driver="570", python=tmp_path)
    (found,) = [each for each in diagnosis.findings if each.subject == "CuPy's NVRTC"]
    assert (diagnosis.healthy, found.code) == (False, "compiler_cannot_build")
    assert "NVRTC 12.6, which refuses sm_120" in found.message

    bench.follow(agrees(bench, "cupy", "9.0").remedy)  # this CuPy does not look into wheels
    assert agrees(bench, "cupy", "9.0").code == "compiler_ok"
    assert agrees(bench, "cupy", "12.0").code == "compiler_cannot_build"
    bench.env["CUPY_COMPILE_WITH_PTX"] = "1"
    assert agrees(bench, "cupy", "12.0").code == "compiler_limited"

    bench.env = {**os.environ}
    bench.follow(found.remedy)
    codes = [agrees(bench, "cupy", gpu).code for gpu in ("12.0", "12.1", "10.3")]
    assert codes == ["compiler_ok", "compiler_limited", "compiler_cannot_build"]
    (bench.site / "nvidia/cuda_nvrtc/lib/libnvrtc-builtins.so.12.8").unlink()
    assert "builtins" in agrees(bench, "cupy", "12.0").message


@pytest.mark.oracle
@pytest.mark.parametrize("tags", ["--disable-new-dtags", "--enable-new-dtags"])
def test_pytorchs_nvrtc_is_the_one_that_the_loader_gives_it(tags, tmp_path):
    """LD_LIBRARY_PATH comes after an RPATH, and before a RUNPATH."""
    other = tmp_path / "other"
    shutil.copytree(oracles.wheel(NVRTC_12_6) / "nvidia/cuda_nvrtc/lib", other)
    bench = Bench(tmp_path / "env", NVRTC_12_6, env={"LD_LIBRARY_PATH": str(other)})
    declare(bench.site, "torch", "2.7.1")
    write(bench.site / "torch/version.py", "__version__ = '2.7.1+cu126'\ncuda = '12.6'\n")
    caller = write(bench.site / "torch/lib/libcaffe2_nvrtc.so")
    flags = f"-Wl,--no-as-needed,{tags},-rpath,$ORIGIN/../../nvidia/cuda_nvrtc/lib"
    empty = write(tmp_path / "empty.c")
    gcc = oracles.program("gcc")
    oracles.succeed(gcc, "-shared", empty, flags, other / "libnvrtc.so.12", "-o", caller)
    found = agrees(bench, "torch", "9.0")
    assert found.message.rpartition("(")[2][:-1] in bench.build("torch", "9.0")[1]
    assert "cu128" in agrees(bench, "torch", "12.0", "570").remedy


@pytest.mark.oracle
def test_numba_with_an_nvvm_newer_than_its_linker(tmp_path):
    bindings = ["cuda-bindings==13.5.1", "cuda-pathfinder==1.10.2", "nvidia-cuda-nvrtc==13.0.88"]
    bench = Bench(tmp_path, *NUMBA, *bindings, "nvidia-nvvm==13.5.79")
    found = agrees(bench, "numba", "9.0", "580")
    assert "nvJitLink 13.0 cannot read" in found.message
    bench.follow(found.remedy)
    assert agrees(bench, "numba", "9.0", "580").code == "compiler_ok"
    assert agrees(bench, "numba", "7.0").code == "compiler_cannot_build"


@pytest.mark.oracle
def test_numbas_own_target_needs_a_driver_that_reads_nvvms_ptx(tmp_path):
    """NVVM 12.9 writes PTX 8.8, which came with driver 575."""
    sites = [oracles.wheel(NUMBA[0]), tmp_path]
    env = {"CUDA_HOME": Path(oracles.ptxas("12.9")).parents[1]}
    codes = [findings("_numba", "A100", sites, driver, env)[0].code for driver in ("570", "575")]
    assert codes == ["compiler_cannot_build", "compiler_ok"]
    declare(tmp_path, "librosa", "0.11.0", "numba>=0.51")
    assert findings("_numba", "A100", sites, "570", env)[0].status == "note"


def test_what_cannot_be_read_is_not_called_sound(tmp_path):
    declare(tmp_path, "cupy-cuda12x", "99.0")
    write(tmp_path / "cupy/_environment.py", "from cuda import pathfinder")
    (absent,) = findings("_cupy", "H100", [tmp_path])
    assert absent.status != "ok"
    nvrtc = write(tmp_path / "nvidia/cuda_nvrtc/lib/libnvrtc.so.12")
    assert "CUDA release" in findings("_cupy", "H100", [tmp_path])[0].message
    nvrtc.write_text("libnvrtc-builtins.so.12.6")
    write(nvrtc.with_name("libnvrtc-builtins.so.12.6"))
    write(tmp_path / "cupy/cuda/compiler.py", "def _get_max_compute_capability():\n    exit()\n")
    assert findings("_cupy", "H100", [tmp_path])[0].code == "compiler_not_checked"


def test_an_old_cupy_compares_its_targets_as_text(tmp_path):
    """So CuPy 13.3 names sm_120 to NVRTC, though the newest that it lists is 90."""
    declare(tmp_path, "cupy-cuda12x", "13.3.0")
    write(tmp_path / "cupy/_environment.py", "pathfinder")
    rule = "def _get_max_compute_capability():\n    newest = '90'\ndef _get_arch():\n    min({})\n"
    for name in ("libnvrtc.so.12", "libnvrtc-builtins.so.12.8"):
        write(tmp_path / "nvidia/cuda_nvrtc/lib" / name, "libnvrtc-builtins.so.12.8")
    for arguments, status in [("a, b", "ok"), ("a, b, key=int", "fault")]:
        write(tmp_path / "cupy/cuda/compiler.py", rule.format(arguments))
        assert findings("_cupy", "RTX 5090", [tmp_path])[0].status == status


@pytest.fixture
def jax_site(tmp_path):
    site = tmp_path / "site"
    declare(site, "jax-cuda12-pjrt", "0.10.2")
    declare(site, "jax", "0.10.2")
    write(site / "jax/_src/lib/__init__.py", "'nvidia.cu13', 'nvidia.cuda_nvcc'")
    return site


def test_jax_seeks_its_ptxas_in_xlas_order(jax_site, tmp_path):
    """As JAX 0.10.2 logs it; benchmarks/compiler_matrix.py asks the real one."""
    folders = [tmp_path / "root", jax_site / "nvidia/cuda_nvcc", tmp_path / "flag"]
    folders += [tmp_path / "path", tmp_path / "home"]
    env = {"CUDA_ROOT": folders[0], "XLA_FLAGS": f"--xla_gpu_cuda_data_dir={folders[2]}"}
    env |= {"PATH": folders[3] / "bin", "CUDA_HOME": folders[4]}
    for program in [fake_ptxas(folder / "bin", "12.9.86") for folder in folders]:
        (found,) = findings("_jax", "RTX 5090", [jax_site], env=env)
        assert (found.code, str(program) in found.message) == ("compiler_ok", True)
        shutil.rmtree(program.parents[1])
        env.pop("CUDA_ROOT", None)


@pytest.mark.parametrize(
    ("build", "gpu", "driver", "words"),
    [
        ("12.6.85", "RTX 5090", "570", "does not know sm_120a"),
        ("13.0.88", "H100", "570", "cannot load"),
    ],
)
def test_a_jax_whose_ptxas_does_not_do(jax_site, tmp_path, build, gpu, driver, words):
    (jax_site / "nvidia/cu13/lib").mkdir(parents=True)  # PyTorch's, which JAX takes for its root
    fake_ptxas(jax_site / "nvidia/cuda_nvcc/bin", "12.8.93")
    env = {**os.environ, "PATH": str(fake_ptxas(tmp_path / "bin", build).parent)}
    (found,) = findings("_jax", gpu, [jax_site], driver, env)
    assert (found.status, words in found.message) == ("fault", True)
    assert "'nvidia-cuda-nvcc-cu12==12.8.*'" in found.remedy
    env = compilers.after(": " + found.remedy.rpartition("&& ")[2], env)
    assert findings("_jax", gpu, [jax_site], driver, env)[0].code == "compiler_ok"


@pytest.mark.skipif(sys.version_info < (3, 11), reason="JAX for CUDA 13 needs Python 3.11")
def test_a_jax_is_not_sent_to_a_cuda_that_cannot_compile_for_the_gpu(jax_site):
    fake_ptxas(jax_site / "nvidia/cuda_nvcc/bin", "12.9.86")
    (found,) = findings("_jax", "10.7", [jax_site], "13.5", {"PATH": "/nowhere"})
    assert "jax[cuda13]" in found.remedy


@pytest.mark.parametrize(("platforms", "is_off"), [("cpu", True), ("cuda,cpu", False), ("", False)])
def test_a_jax_that_is_told_to_use_the_cpu(jax_site, platforms, is_off):
    found = findings("_jax", "H100", [jax_site], env={"JAX_PLATFORMS": platforms})
    assert any(each.code == "package_blocked_by_variable" for each in found) == is_off


def test_an_xla_from_before_the_gpu_earns_no_yes(tmp_path):
    declare(tmp_path, "jax-cuda12-pjrt", "0.4.30")
    write(tmp_path / "jax_plugins/xla_cuda12/xla_cuda_plugin.so", "sm_80 sm_90 sm_90a")
    fake_ptxas(tmp_path / "nvidia/cuda_nvcc/bin", "12.9.86")
    assert [each.code for each in findings("_jax", "H100", [tmp_path])] == ["compiler_ok"]
    _, doubt = findings("_jax", "RTX 5090", [tmp_path])
    assert (doubt.code, "jax[cuda12]>=" in doubt.remedy) == ("compiler_not_checked", True)


def fake_toolkit(folder, build):
    ptxas = fake_ptxas(folder / "bin", build)
    nvcc = shutil.copy(ptxas, folder / "bin/nvcc")
    nvcc.write_text(ptxas.read_text().replace("ptxas", "nvcc"))
    return folder


def test_the_toolkit_first_on_path_is_at_fault_though_a_later_one_would_do(tmp_path, monkeypatch):
    old, new = (
        fake_toolkit(tmp_path / "old", "12.0.140"),
        fake_toolkit(tmp_path / "it's", "13.0.88"),
    )
    monkeypatch.setenv("PATH", f"{old}/bin:{os.environ['PATH']}:{new}/bin")
    venv.create(tmp_path / "env", symlinks=True)
    diagnosis = archroute.doctor("RTX 5090", driver="580", python=tmp_path / "env")
    (found,) = [each for each in diagnosis.findings if each.status == "fault"]
    assert (found.subject, "does not know sm_120" in found.message) == ("nvcc 12.0.140", True)
    monkeypatch.setenv("PATH", compilers.after(found.remedy, os.environ)["PATH"])
    assert shutil.which("nvcc") == f"{new}/bin/nvcc"
    assert archroute.doctor("RTX 5090", driver="580", python=tmp_path / "env").healthy


def test_the_machines_nvcc_does_not_make_an_empty_environment_healthy(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(fake_toolkit(tmp_path / "cuda", "13.0.88") / "bin"), os.pathsep)
    venv.create(tmp_path / "env", symlinks=True)
    diagnosis = archroute.doctor("H100", driver="580", python=tmp_path / "env")
    assert {each.subject: each.status for each in diagnosis.findings}["nvcc 13.0.88"] == "ok"
    assert diagnosis.health == "unknown"


def test_each_variable_that_leads_to_an_old_nvcc_is_put_right(tmp_path):
    old, new = (
        fake_toolkit(tmp_path / "old", "11.4.152"),
        fake_toolkit(tmp_path / "new", "12.4.131"),
    )
    env = {"PATH": f"{new}/bin", "CUDA_HOME": str(old), "CUDACXX": f"{old}/bin/nvcc -w"}
    sound, faulty = findings("_nvcc", "RTX 4090", [], env=env)
    assert (sound.status, faulty.status) == ("ok", "fault")
    (found,) = findings("_nvcc", "RTX 4090", [], env=compilers.after(faulty.remedy, env))
    assert found.status == "ok"
    assert findings("_nvcc", "A100", [], env=env)[1].status == "ok"


@pytest.mark.parametrize(
    ("build", "gpu", "driver", "wanted"),
    [("13.0.88", "V100", None, "12.9"), ("13.0.88", "H100", "550", "12.4")],
)
def test_with_no_better_nvcc_the_toolkit_to_install_is_named(tmp_path, build, gpu, driver, wanted):
    env = {"PATH": fake_toolkit(tmp_path, build) / "bin"}
    (found,) = findings("_nvcc", gpu, [], driver, env)
    assert (found.status, found.remedy.rpartition("=")[2]) == ("fault", wanted)


def test_an_nvcc_of_another_major_than_pytorchs_is_noted(tmp_path):
    declare(tmp_path, "torch", "2.8.0")
    write(tmp_path / "torch/version.py", "cuda: Optional[str] = '12.8'\n")
    env = {"CUDA_HOME": fake_toolkit(tmp_path / "cuda", "13.0.88")}
    found = findings("_nvcc", "H100", [tmp_path], env=env)
    assert [each.code for each in found] == ["compiler_ok", "compiler_limited"]


@pytest.mark.oracle
def test_a_real_nvcc_builds_once_the_remedy_is_followed(tmp_path):
    source = write(tmp_path / "k.cu", "__global__ void k() {}")
    build = ["/bin/sh", "-c", f"nvcc -arch=sm_107 -cubin {source} -o {tmp_path}/k.cubin"]
    folders = [Path(oracles.ptxas("13.0")).parent, oracles.SYSTEM_PATH, oracles.cuda()]
    env = {**os.environ, "PATH": os.pathsep.join(map(str, folders))}
    assert "Unsupported gpu architecture" in oracles.run(*build, env=env).stderr
    (found,) = findings("_nvcc", "10.7", [], env=env)
    oracles.succeed(*build, env=compilers.after(found.remedy, env))


def test_a_toolkit_that_nothing_names_is_no_fault(tmp_path, monkeypatch, only_site):
    declare(tmp_path, "torch", "2.8.0")
    write(tmp_path / "torch/version.py", "cuda: Optional[str] = '12.8'\n")
    monkeypatch.setattr(_nvcc, "_SYSTEM_TOOLKIT", str(fake_toolkit(tmp_path / "cuda", "12.0.140")))
    monkeypatch.delenv("CUDA_HOME")
    monkeypatch.setenv("PATH", "/nowhere")
    only_site(tmp_path)
    found = archroute.doctor("RTX 5090").findings
    assert [each.code for each in found if each.subject == "nvcc 12.0.140"] == ["compiler_limited"]

"""Whether the CUDA libraries resolve, held against really loading them in a child process."""

import itertools
import os
import shutil
import sys
from pathlib import Path

import oracles
import pip
import pytest
import small_wheels
from shared_libraries import really_load, shared
from small_wheels import Wheel, environment

import archroute

pytestmark = pytest.mark.oracle
JITLINK, SPARSE, CUDART = "libnvJitLink.so.12", "libcusparse.so.12", "libcudart.so.12"
NEW_SYMBOL = "__nvJitLinkComplete_12_4"


def jitlink(new):
    return shared(JITLINK, f"__nvJitLinkComplete_12_1 {NEW_SYMBOL * new}", version=JITLINK)


def sparse(**search):
    needs = ((JITLINK, jitlink(new=True)),)
    return shared(SPARSE, "cusparseCreate", NEW_SYMBOL, needs=needs, version=SPARSE, **search)


def cudart(soname=CUDART):
    return shared(soname, "cudaMalloc", version=soname)


def extension(*needs, calls="", **more):
    return shared("_C.so", "", calls, needs=needs, **more)


def package(name, library, requires=(), **files):
    files = {f"{name}/api.py": "", f"{name}/_C.so": library, **files}
    return Wheel(name, "1.0", files, requires)


def runtime(major=12):
    if major == 12:
        files = {f"nvidia/cuda_runtime/lib/{CUDART}": cudart()}
        return Wheel("nvidia-cuda-runtime-cu12", "12.4.127", files)
    files = {"nvidia/cu13/lib/libcudart.so.13": cudart("libcudart.so.13")}
    return Wheel("nvidia-cuda-runtime", "13.0.96", files)


def jitlink_wheel(version):
    files = {f"nvidia/nvjitlink/lib/{JITLINK}": jitlink(new=version >= "12.4")}
    return Wheel("nvidia-nvjitlink-cu12", version, files)


def sparse_wheel():
    files = {f"nvidia/cusparse/lib/{SPARSE}": sparse(runpath="$ORIGIN/../../nvjitlink/lib")}
    return Wheel("nvidia-cusparse-cu12", "12.3.1.170", files, ["nvidia-nvjitlink-cu12"])


def torch(version, *more_needs, requires=("nvidia-cuda-runtime-cu12==12.4.127",)):
    folders = [f"$ORIGIN/../../nvidia/{each}/lib" for each in ("cuda_runtime", "cusparse", "cudnn")]
    rpath = ":".join([*folders, "$ORIGIN"])
    core = shared(
        "libc10.so", "_ZN3c105ErrorEv", needs=((CUDART, cudart()), *more_needs), rpath=rpath
    )
    python = shared("libtorch_python.so", needs=(("libc10.so", core),), rpath=rpath)
    files = {
        "torch/version.py": f"__version__ = '{version}'\ncuda = '12.4'\n",
        "torch/lib/libc10.so": core,
        "torch/lib/libtorch_python.so": python,
    }
    return Wheel("torch", version, files, requires)


def torch_extension(symbol="_ZN3c105ErrorEv", *needs):
    return package(
        "ops", extension(("libc10.so", shared("libc10.so", symbol)), *needs, calls=symbol)
    )


@pytest.fixture
def env(tmp_path, monkeypatch):
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)

    class Environment:
        def __init__(self, *wheels):
            self.site = environment(tmp_path / "an env", *wheels)
            self.python = tmp_path / "an env/bin/python"

        def doctor(self, gpu="H100"):
            return archroute.doctor(gpu, python=self.python)

        def said(self):
            found = self.doctor().findings
            return [each for each in found if each.code.startswith("library_")]

        def load(self, *paths):
            return really_load(*(self.site / path for path in paths), python=self.python)

        def follow(self, finding, *published):
            """Run the remedy in a shell, with pip, and keep the variable that it sets."""
            for wheel in published:
                wheel.publish(tmp_path / "index")
            (self.site / "pip").symlink_to(Path(pip.__file__).parent)
            index = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path / "index")}
            script = f'({{ {finding.remedy.split("Run: ")[1]}; }} >&2 && echo "$LD_LIBRARY_PATH")'
            settings = {**os.environ, **index, "PIP_CONFIG_FILE": os.devnull}
            value = oracles.succeed("sh", "-c", script, env=settings).strip()
            monkeypatch.setenv("LD_LIBRARY_PATH", value)

    return Environment


SEARCHES = [{}, *({kind: "$ORIGIN/../" + to} for kind in ("rpath", "runpath") for to in "ab")]


@pytest.mark.parametrize("variable", ["", "a", "b", "nowhere:b:a"])
def test_the_search_order_is_the_real_loaders(variable, tmp_path, only_site, monkeypatch):
    """Folder `a` has an old nvJitLink, `b` a new one, and each has cuSPARSE."""
    outcomes = set()
    for number, (own, inner) in enumerate(itertools.product(SEARCHES, SEARCHES)):
        site = tmp_path / str(number)
        user = extension((SPARSE, sparse()), calls="cusparseCreate", **own)
        package("user", user).unpack(site)
        for folder in "ab":
            (site / folder).mkdir()
            (site / folder / JITLINK).write_bytes(jitlink(new=folder == "b"))
            (site / folder / SPARSE).write_bytes(sparse(**inner))
        folders = [str(site / each) for each in variable.split(":") if each]
        monkeypatch.setenv("LD_LIBRARY_PATH", ":".join(folders))
        said = really_load(site / "user/_C.so").stderr
        real = ["library_mismatch"] * (NEW_SYMBOL in said) + ["library_missing"] * (
            "No such" in said
        )
        only_site(site)
        faults = [each.code for each in archroute.doctor("H100").findings if each.at_fault]
        assert faults == real, (own, inner, said)
        outcomes.add(tuple(real))
    assert len(outcomes) > 1


def test_nvidias_own_cusparse_with_an_older_nvjitlink(env):
    found = env()
    cusparse = oracles.wheel("nvidia-cusparse-cu12==12.3.1.170")
    shutil.copytree(cusparse, found.site, dirs_exist_ok=True)
    for version, fits in (("12.1.105", False), ("12.4.127", True)):
        for old in found.site.glob("nvidia_nvjitlink*"):
            shutil.rmtree(old)
        wheel = oracles.wheel(f"nvidia-nvjitlink-cu12=={version}")
        shutil.copytree(wheel, found.site, dirs_exist_ok=True)
        real = found.load(f"nvidia/cusparse/lib/{SPARSE}")
        assert (real.returncode == 0, found.doctor().healthy) == (fits, fits)
        for finding in found.said():
            assert finding.message.split()[-1].rstrip(".") in real.stderr
            assert finding.remedy.endswith("install --upgrade nvidia-nvjitlink-cu12")


def test_upgrading_the_older_library_cures_it(env):
    found = env(sparse_wheel(), jitlink_wheel("12.1.105"))
    (fault,) = found.said()
    assert (fault.code, fault.subject) == ("library_mismatch", "nvidia-cusparse-cu12 12.3.1.170")
    found.follow(fault, jitlink_wheel("12.9.86"))
    assert (found.load(f"nvidia/cusparse/lib/{SPARSE}").returncode, found.said()) == (0, [])


def test_a_framework_with_only_another_cudas_libraries(env):
    found = env(torch("2.6.0"), runtime(13), torch_extension("_ZN3c105ErrorEv", (CUDART, cudart())))
    assert CUDART in found.load("torch/lib/libtorch_python.so").stderr
    (fault,) = found.said()  # and none for the extension, which has done nothing wrong
    assert (fault.code, fault.status, fault.subject) == ("library_missing", "fault", "torch 2.6.0")
    assert f"needs {CUDART}" in fault.message
    assert "libcudart.so.13 instead" in fault.message
    assert fault.remedy.endswith("install nvidia-cuda-runtime-cu12==12.4.127")
    found.follow(fault, runtime())
    assert found.load("torch/lib/libtorch_python.so", "ops/_C.so").returncode == 0
    assert found.doctor().health == "healthy"


def test_an_extension_for_another_cuda_than_its_framework(env):
    nvrtc = "libnvrtc.so.13", shared("libnvrtc.so.13")
    found = env(torch("2.6.0"), runtime(), torch_extension("_ZN3c105ErrorEv", nvrtc))
    loaded = "torch/lib/libtorch_python.so", "ops/_C.so"
    assert nvrtc[0] in found.load(*loaded).stderr
    (fault,) = found.said()
    assert (fault.code, fault.subject) == ("library_missing", "ops 1.0")
    assert "built for CUDA 13, and torch for CUDA 12" in fault.remedy
    found.follow(
        fault, Wheel("nvidia-cuda-nvrtc", "13.0", {f"nvidia/cu13/lib/{nvrtc[0]}": nvrtc[1]})
    )
    assert (found.load(*loaded).returncode, found.said()) == (0, [])


def test_a_file_that_another_wheels_removal_took_is_installed_again(env):
    found = env(torch("2.6.0"), runtime())
    (found.site / f"nvidia/cuda_runtime/lib/{CUDART}").unlink()
    (fault,) = found.said()
    found.follow(fault, runtime())
    assert found.load("torch/lib/libtorch_python.so").returncode == 0
    assert found.doctor().health == "healthy"


def test_an_older_library_on_the_path_hides_the_wheels(env, tmp_path, monkeypatch):
    (tmp_path / JITLINK).write_bytes(jitlink(new=False))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    framework = torch("2.5.1", (SPARSE, sparse()))
    found = env(framework, runtime(), sparse_wheel(), jitlink_wheel("12.4.127"))
    assert NEW_SYMBOL in found.load("torch/lib/libtorch_python.so").stderr
    (fault,) = found.said()
    assert f"{tmp_path / JITLINK} lacks {NEW_SYMBOL}" in fault.message
    found.follow(fault)
    assert (found.load("torch/lib/libtorch_python.so").returncode, found.said()) == (0, [])


def test_a_framework_that_preloads_the_wheels_is_not_misled_by_the_path(env, tmp_path, monkeypatch):
    (tmp_path / JITLINK).write_bytes(jitlink(new=False))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    framework = torch("2.6.0", (SPARSE, sparse()))
    found = env(framework, runtime(), sparse_wheel(), jitlink_wheel("12.4.127"))
    preloaded = f"nvidia/nvjitlink/lib/{JITLINK}"
    assert found.load(preloaded, "torch/lib/libtorch_python.so").returncode == 0
    assert found.doctor().health == "healthy"


@pytest.mark.parametrize("symbol", ["_ZN3c105ErrorEv", "_ZN3c106DeviceEv"])
def test_an_extension_that_was_built_against_another_pytorch(env, symbol):
    found = env(torch("2.6.0"), runtime(), torch_extension(symbol, (CUDART, cudart())))
    real = found.load("torch/lib/libtorch_python.so", "ops/_C.so")
    said = [(each.subject, each.message.split()[-1]) for each in found.said()]
    assert said == [("ops 1.0", f"{symbol}.")] * (symbol in real.stderr)
    assert found.doctor().healthy == (real.returncode == 0)


def test_a_symbol_without_a_version_is_followed_by_its_name(env):
    new, old = (shared("libnccl.so.2", each) for each in ("ncclCommRegister", "ncclSend"))
    user = extension(
        ("libnccl.so.2", new), calls="ncclCommRegister", rpath="$ORIGIN/../nvidia/nccl/lib"
    )
    wheel = Wheel("nvidia-nccl-cu12", "2.18.1", {"nvidia/nccl/lib/libnccl.so.2": old})
    found = env(package("user", user, ["nvidia-nccl-cu12==2.21.5"]), wheel)
    assert "undefined symbol: ncclCommRegister" in found.load("user/_C.so").stderr
    (fault,) = found.said()
    assert fault.remedy.endswith("install nvidia-nccl-cu12==2.21.5")


@pytest.mark.parametrize(
    ("wanted", "said"), [(CUDART, "undefined symbol: cudaMalloc"), ("V2", "version `V2' not found")]
)
def test_a_library_that_has_the_symbol_in_another_version(env, wanted, said):
    new, old = (shared(CUDART, "cudaMalloc", version=each) for each in (wanted, "V1"))
    user = extension((CUDART, new), calls="cudaMalloc", rpath="$ORIGIN")
    found = env(package("user", user, **{f"user/{CUDART}": old}))
    assert said in found.load("user/_C.so").stderr
    assert [each.code for each in found.said()] == ["library_mismatch"]


def test_a_wheel_that_nothing_is_known_to_load_earns_no_yes(env):
    found = env(package("user", extension((CUDART, cudart()))), runtime())
    assert found.load("user/_C.so").returncode == 1
    assert (found.doctor().health, found.doctor().healthy) == ("unknown", True)
    found.follow(*found.said())
    assert (found.load("user/_C.so").returncode, found.doctor().health) == (0, "healthy")


@pytest.mark.parametrize("requires", ["nvidia-cuda-runtime-cu12", "cuda-pathfinder>=1"])
def test_a_package_that_asks_for_the_wheel_is_taken_to_preload_it(env, requires):
    found = env(package("user", extension((CUDART, cudart())), [requires]), runtime())
    assert found.doctor().health == "healthy"


def test_a_wheel_that_only_an_extra_installs_earns_no_yes(env):
    requires = ['nvidia-cuda-runtime-cu12; extra == "cuda"']
    found = env(package("ort", extension((CUDART, cudart())), requires), runtime())
    with open(found.site / "ort-1.0.dist-info/METADATA", "a") as metadata:
        metadata.write("Provides-Extra: cuda\n")
    assert (found.load("ort/_C.so").returncode, found.doctor().health) == (1, "unknown")
    found.follow(*found.said())
    assert (found.load("ort/_C.so").returncode, found.doctor().health) == (0, "healthy")


def test_of_several_builds_one_has_to_load(env):
    eleven = "libcudart.so.11.0"
    builds = {
        "bnb/libbnb_cuda118.so": extension((eleven, cudart(eleven))),
        "bnb/libbnb_cuda124.so": extension((CUDART, cudart())),
    }
    found = env(
        torch("2.6.0"), runtime(), Wheel("bnb", "1", {"bnb/api.py": "", **builds}, ["torch"])
    )
    assert found.said() == []
    (found.site / "bnb/libbnb_cuda124.so").unlink()
    assert [each.code for each in found.said()] == ["library_missing"]


def test_a_plug_in_for_an_add_on_is_optional_while_the_core_loads(env):
    tensorrt = "libnvinfer.so.10", shared("libnvinfer.so.10")
    plug_in = {"ort/libtensorrt.so": extension(tensorrt)}
    core = extension((CUDART, cudart()), rpath="$ORIGIN/../nvidia/cuda_runtime/lib")
    found = env(package("ort", core, **plug_in), runtime())
    assert [(each.code, each.status) for each in found.said()] == [("library_missing", "note")]
    shutil.rmtree(found.site / "nvidia")
    assert [(each.code, each.status) for each in found.said()] == [("library_missing", "fault")]


@pytest.mark.parametrize(("kernels", "healthy"), [("90", False), (None, True)])
def test_any_library_that_kernels_need_must_be_there(env, kernels, healthy):
    needs = (CUDART, cudart()), ("libabsent.so.1", shared("libabsent.so.1"))
    user = package("user", extension(*needs, kernels=kernels), ["nvidia-cuda-runtime-cu12"])
    found = env(user, runtime()).doctor()
    assert found.healthy == healthy
    assert any("libabsent.so.1" in each for each in found.not_checked) == healthy


def test_libraries_that_a_package_opens_by_name(env):
    wanted = ["nvidia-cuda-runtime-cu12>=12.1", "nvidia-cudnn-cu12<10.0,>=9.8"]
    requires = [f'{each}; extra == "with-cuda"' for each in wanted]
    found = env(Wheel("jax-cuda12-plugin", "0.6.0", {"jax_cuda12_plugin/a.py": ""}, requires))
    (fault,) = found.said()
    assert f"{CUDART} and libcudnn.so.9" in fault.message

    cudnn = {"nvidia/cudnn/lib/libcudnn.so.9": shared("libcudnn.so.9")}
    for wheel in (runtime(), Wheel("nvidia-cudnn-cu12", "9.1.0.70", cudnn)):
        wheel.unpack(found.site)
    (fault,) = found.said()
    assert (fault.code, "version 9.8" in fault.message) == ("library_mismatch", True)
    assert fault.remedy.endswith("install 'nvidia-cudnn-cu12<10.0,>=9.8'")


@pytest.mark.parametrize("search", [{}, {"runpath": "$ORIGIN/../nvidia/cuda_runtime/lib"}])
def test_tensorflow_finds_a_wheel_only_by_its_search_path(env, search):
    files = {"tensorflow/libtensorflow_framework.so.2": shared("framework", **search), "a.py": ""}
    requires = ['nvidia-cuda-runtime-cu12==12.4.127; extra == "and-cuda"']
    found = env(Wheel("tensorflow", "2.16.1", files, requires), runtime())
    assert found.doctor().healthy == bool(search)
    for fault in found.said():
        found.follow(fault)
        assert (really_load(CUDART).returncode, found.doctor().health) == (0, "healthy")


def test_a_symbol_that_is_missing_behind_a_library_opened_by_name(env):
    requires = ['nvidia-cusparse-cu12>=12.1; extra == "with-cuda"']
    plugin = Wheel("jax-cuda12-plugin", "0.6.0", {"plugin/a.py": ""}, requires)
    found = env(plugin, sparse_wheel(), jitlink_wheel("12.1.105"))
    assert NEW_SYMBOL in found.load(f"nvidia/cusparse/lib/{SPARSE}").stderr
    (fault,) = found.said()
    assert (fault.code, fault.message.endswith(f"{NEW_SYMBOL}.")) == ("library_mismatch", True)


def test_a_build_that_must_be_replaced_has_one_remedy(env):
    found = env(package("ops", extension((CUDART, cudart()), kernels="80")))
    faults = [each for each in found.doctor("H100").findings if each.at_fault]
    assert [each.code for each in faults] == ["library_missing", "library_lacks_gpu"]
    assert faults[0].remedy == faults[1].remedy


def test_cupy_is_limited_without_the_libraries_that_it_opens_on_demand(env):
    user = package("cupy-cuda12x", extension((CUDART, cudart())), ["cuda-pathfinder"])
    (limit,) = env(user, runtime()).said()
    assert (limit.status, "libcublas.so.12, libcurand.so.10" in limit.message) == ("note", True)


def test_jax_needs_its_other_half_and_refuses_an_older_runtime(env):
    requires = ["jax-cuda12-pjrt==0.6.0", 'nvidia-cuda-runtime-cu12>=12.6; extra == "with-cuda"']
    found = env(Wheel("jax-cuda12-plugin", "0.6.0", {"plugin/a.py": ""}, requires), runtime())
    wanted = [each.remedy.split()[-1] for each in found.said() if each.status == "fault"]
    assert wanted == ["jax-cuda12-pjrt==0.6.0", "'nvidia-cuda-runtime-cu12>=12.6'"]


@pytest.mark.parametrize(("name", "health"), [("ctranslate2", "faulty"), ("unheard", "unknown")])
def test_a_library_that_is_only_named_in_the_constants(env, name, health):
    blas = "libcublas.so.12"
    found = env(package(name, extension(kernels="90", says=blas)))
    assert found.doctor().health == health
    (finding,) = found.said()
    assert "install nvidia-cublas-cu12 && export LD_LIBRARY_PATH=" in finding.remedy
    Wheel("nvidia-cublas-cu12", "12.9", {f"nvidia/cublas/lib/{blas}": shared(blas)}).unpack(
        found.site
    )
    found.follow(*found.said())
    assert (really_load(blas).returncode, found.doctor().health) == (0, "healthy")


def test_a_companion_for_another_pytorch_is_replaced_and_not_pytorch(env):
    other = torch_extension("_ZN3c106DeviceEv")._replace(name="torchvision", version="0.20.1")
    (fault,) = env(torch("2.6.0+cu124"), runtime(), other).said()
    assert fault.remedy.endswith("install --no-deps torchvision==0.21.0")


@pytest.mark.parametrize("fault", ["another PyTorch's", "a CPU build"])
def test_a_companion_is_not_matched_to_a_pytorch_that_has_to_go(tmp_path, fault):
    vision = {
        "another PyTorch's": torch_extension("_ZN3c106DeviceEv"),
        "a CPU build": small_wheels.package("torchvision", "0.21.0+cpu"),
    }[fault]._replace(name="torchvision", version="0.21.0")
    old = small_wheels.torch("2.6.0+cu124", "50 60 70 75 80 86 90")
    environment(tmp_path, old, vision)
    found = archroute.doctor("RTX 5090", driver="570", python=tmp_path).findings
    remedies = [e.remedy for e in found if e.status == "fault" and "torchvision" in e.subject]
    assert remedies
    assert all(each.endswith("install torch==2.8.0 torchvision==0.23.0") for each in remedies)


def test_a_wheel_for_another_cuda_has_overwritten_the_library(env):
    name, path = "libcudnn.so.9", "nvidia/cudnn/lib/libcudnn.so.9"
    own, other = shared(name), shared(name, "cudnnCreate cudnnDestroy")
    wheels = [Wheel(f"nvidia-cudnn-cu{n}", "9.1.0", {path: b}) for n, b in ((12, own), (13, other))]
    found = env(torch("2.6.0", (name, own), requires=["nvidia-cudnn-cu12"]), runtime(), *wheels)
    (doubt,) = found.said()
    assert doubt.code == "library_not_sure"
    assert doubt.remedy.endswith("--force-reinstall --no-deps nvidia-cudnn-cu12==9.1.0")
    wheels[0].unpack(found.site)
    assert found.said() == []


def test_the_kernels_of_a_library_from_outside_are_judged(env, tmp_path, monkeypatch):
    blas = shared("libcublas.so.12", kernels="80 90")
    (tmp_path / "libcublas.so.12").write_bytes(blas)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    found = env(package("user", extension(("libcublas.so.12", blas))))
    assert found.doctor("H100").health == "healthy"
    (fault,) = (each for each in found.doctor("RTX 5090").findings if each.at_fault)
    assert (fault.subject, fault.code) == (f"libcublas.so.12 in {tmp_path}", "library_lacks_gpu")


def test_a_library_that_was_cut_short_does_not_load(env):
    user = package("user", extension((CUDART, cudart())), ["nvidia-cuda-runtime-cu12"])
    found = env(user, runtime())
    for size in (0, 40, len(cudart()) // 2):
        (found.site / f"nvidia/cuda_runtime/lib/{CUDART}").write_bytes(cudart()[:size])
        (fault,) = found.said()
        assert fault.remedy.endswith("--no-deps nvidia-cuda-runtime-cu12==12.4.127")
        assert found.doctor().health == "faulty"
    (found.site / f"nvidia/cuda_runtime/lib/{CUDART}").write_bytes(bytes(len(cudart())))
    assert found.doctor().health == "unknown"


def test_the_symbols_are_those_that_readelf_lists():
    from archroute._linking.dynamic import read_symbols

    libc = next(p for p in really_load().stdout.split() if Path(p).name.startswith("libc."))
    for path in (libc, os.path.realpath(sys.executable)):
        listed = oracles.succeed(oracles.program("readelf"), "-W", "--dyn-syms", path)
        rows = [row for row in map(str.split, listed.splitlines()[4:]) if len(row) > 7]
        wanted = {row[7] for row in rows if row[6] == "UND" and row[4] == "GLOBAL"}
        own = read_symbols(path)
        assert wanted == {
            name.decode() + (f"@{need.version}" if need else "")
            for name, need in own.wanted.items()
        }
        assert {row[7].partition("@")[0].encode() for row in rows if row[6] != "UND"} == set(
            own.defined
        )

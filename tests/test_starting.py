"""`doctor` and `detect` on machines where the driver or NVML is sick."""

import json
import os
import re
import shutil
import sys

import oracles
import pytest
from small_wheels import environment, kernels, package
from stand_in import gpu, machine

pytestmark = pytest.mark.oracle  # for its time
HOPPER = gpu("NVIDIA H100 80GB HBM3", "9.0", "b", memory=80 << 30)
INSTANCE = {"uuid": gpu("", "", "7")["uuid"].replace("GPU", "MIG"), "memory": 10 << 30, "gi": 7}


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    """An environment that takes no time to read."""
    return str(environment(tmp_path_factory.mktemp("empty")).parents[2])


@pytest.fixture
def ask(stand_ins, empty):
    def run(command, *options, cuda=(HOPPER,), nvml=(HOPPER,), mig=(), before="", **settings):
        env = {
            **os.environ,
            **machine(stand_ins, nvml, cuda, mig),
            "VIRTUAL_ENV": empty,
            **settings,
        }
        program = f"{before}\nfrom archroute._cli.main import main; raise SystemExit(main())"
        done = oracles.run(sys.executable, "-c", program, command, *options, env=env)
        assert "Traceback" not in done.stderr
        done.json = json.loads(done.stdout) if "--json" in options else None
        return done

    return run


def start_finding(done):
    (finding,) = (each for each in done.json["findings"] if each["subject"] == "CUDA")
    return finding


def test_cuda_is_started_in_a_child_for_a_local_gpu_only(ask, stand_ins, tmp_path):
    log = tmp_path / "log"
    named = ask("doctor", "--json", "--gpu", "H100", CU_LOG=str(log))
    assert not log.exists()
    assert any("Whether CUDA starts" in each for each in named.json["not_checked"])
    local = ask(
        "doctor",
        "--json",
        CU_LOG=str(log),
        before="import os; open('/dev/stderr', 'w').write(str(os.getpid()))",
    )
    assert log.read_text().split() != [local.stderr] and log.read_text()
    assert start_finding(local)["code"] == "cuda_starts"
    assert f"{stand_ins}/libcuda.so.1" in start_finding(local)["message"]


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (34, "stub"),
        (802, "fabric manager"),
        (803, "match"),
        (804, "compatibility"),
        (12345, "12345"),
    ],
)
def test_nvml_works_and_cuinit_fails(ask, stand_ins, status, cause):
    done = ask("doctor", "--json", CU_99_init=f"!{status}")
    finding = start_finding(done)
    assert (done.returncode, done.json["at_fault"]) == (1, ["driver"])
    assert (finding["code"], bool(finding["remedy"])) == ("cuda_cannot_start", True)
    assert cause in finding["message"]
    assert f"{stand_ins}/libcuda.so.1" in finding["message"]


def test_nvml_works_and_libcuda_is_missing(ask, stand_ins, tmp_path):
    shutil.copy(stand_ins / "libnvidia-ml.so.1", tmp_path)
    hidden = {"LD_LIBRARY_PATH": str(tmp_path)}
    if not oracles.run(
        sys.executable, "-c", "import ctypes; ctypes.CDLL('libcuda.so.1')"
    ).returncode:
        pytest.skip("this machine has a real libcuda")
    finding = start_finding(ask("doctor", "--json", **hidden))
    assert (finding["code"], "not installed" in finding["message"]) == ("cuda_cannot_start", True)


def test_cuda_starts_and_does_not_offer_the_gpu(ask):
    assert start_finding(ask("doctor", "--json", cuda=[]))["code"] == "no_usable_device"


def test_the_remedy_for_a_library_that_hides_the_drivers(ask, stand_ins, tmp_path):
    compat = tmp_path / "cuda 13/compat"
    compat.mkdir(parents=True)
    (tmp_path / "fails.c").write_text("int cuInit(unsigned flags) { return 804; }")
    command = [oracles.program("gcc"), "-shared", "-fPIC", tmp_path / "fails.c", "-o"]
    oracles.succeed(*command, compat / "libcuda.so.595.45.04", env={"PATH": oracles.SYSTEM_PATH})
    (compat / "libcuda.so.1").symlink_to("libcuda.so.595.45.04")
    finding = start_finding(ask("doctor", "--json", LD_LIBRARY_PATH=f"{compat}:{stand_ins}"))
    for part in ("forward-compatibility package", "595.45.04", "kernel's driver is 580.95.05"):
        assert part in finding["message"]
    script = f'{finding["remedy"].split("Run: ")[1]}; printf %s "$LD_LIBRARY_PATH"'
    cured = ask("doctor", "--json", LD_LIBRARY_PATH=oracles.succeed("sh", "-c", script))
    assert start_finding(cured)["code"] == "cuda_starts"


def test_the_driver_is_the_libcuda_that_starts(ask, tmp_path):
    environment(tmp_path, package("ops", "1", kernels("90", cuda=13)))
    options = ("doctor", "--json", "--python", tmp_path)
    assert ask(*options, NVML_99_cuda="12020").json["health"] == "healthy"
    assert ask(*options, CU_99_cuda="12020").json["at_fault"] == ["driver"]


def test_a_libcuda_that_does_not_start_brings_no_faults_of_its_own(ask, tmp_path):
    environment(tmp_path, package("ops", "1", kernels("90", cuda=13)))
    older = {"NVML_99_cuda": "12090", "CU_99_cuda": "12090", "CU_99_init": "!803"}
    findings = ask("doctor", "--json", "--python", tmp_path, **older).json["findings"]
    assert [each["code"] for each in findings if each["at_fault"]] == ["cuda_cannot_start"]


def test_when_nothing_starts_the_error_names_the_cause_and_the_library(ask, stand_ins):
    done = ask("doctor", NVML_99_init="!18", CU_99_init="!803")
    assert done.returncode == 1
    assert all(part in done.stderr for part in (f"{stand_ins}/libcuda.so.1", "reboot"))


@pytest.mark.parametrize("cuda", [[], None])
def test_mig_without_an_instance_is_no_device(ask, cuda):
    host = {"nvml": [HOPPER | {"mig": "on"}], "cuda": cuda}
    for command in ("doctor", "route"):
        done = ask(command, **host)
        assert (done.returncode, "MIG is on" in done.stderr) == (1, True)
    (device,) = ask("detect", "--json", **host).json["devices"]
    assert (device["cuda_index"], bool(device["visible"])) == (None, False)


@pytest.mark.parametrize(
    "visible", [{}, *({"CUDA_VISIBLE_DEVICES": v} for v in ("0", HOPPER["uuid"]))]
)
def test_the_only_mig_instance_is_the_device(ask, visible):
    host = {"nvml": [HOPPER | {"mig": "on"}], "mig": [INSTANCE], "cuda": [HOPPER | INSTANCE]}
    (device,) = ask("detect", "--json", **host, **visible).json["devices"]
    assert (device["memory_bytes"], device["mig_uuid"]) == (10 << 30, INSTANCE["uuid"])
    assert start_finding(ask("doctor", "--json", **host, **visible))["code"] == "cuda_starts"


@pytest.mark.oracle
def test_nvidia_ml_py3_has_overwritten_pynvml(ask, tmp_path):
    install = [sys.executable, "-m", "pip", "install", "-q", "--target", tmp_path]
    oracles.succeed(
        *install, "nvidia-ml-py3==7.352.0", env={**os.environ, "PATH": oracles.SYSTEM_PATH}
    )
    host = ask("detect", "--json", PYTHONPATH=str(tmp_path)).json
    assert [each["compute_capability"] for each in host["devices"]] == ["9.0"]
    assert host["notices"][0]["code"] == "nvml_unavailable"
    assert "nvidia-ml-py3" in host["notices"][0]["remedy"]


def test_a_pynvml_for_python_2(ask, tmp_path):
    (tmp_path / "pynvml.py").write_text("print 'hello'")
    host = ask("detect", "--json", PYTHONPATH=str(tmp_path)).json
    assert (len(host["devices"]), host["notices"][0]["code"]) == (1, "nvml_unavailable")


def test_the_wait_for_a_hung_nvml_is_bounded(ask):
    sooner = "from archroute._host import nvml; nvml._TIMEOUT_SECONDS = 0.1"
    host = ask("detect", "--json", NVML_99_init="hang", before=sooner).json
    assert [each["compute_capability"] for each in host["devices"]] == ["9.0"]
    assert re.search("NVML is unavailable .no answer in", host["warnings"][0])


def test_the_wait_for_a_hung_cuinit_is_bounded(ask):
    sooner = "from archroute._host import cuda_driver; cuda_driver._TIMEOUT_SECONDS = 0.3"
    finding = start_finding(ask("doctor", "--json", CU_99_init="hang", before=sooner))
    assert (finding["code"], "no answer" in finding["message"]) == ("cuda_cannot_start", True)

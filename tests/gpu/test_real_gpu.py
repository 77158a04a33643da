"""On a real GPU; skipped without one. The CUDA driver is the oracle."""

import importlib.util
import json
import os
import re
import sys

import oracles
import pytest
from oracles import loadable
from shared_libraries import really_load

import archroute

pytestmark = [pytest.mark.gpu, pytest.mark.oracle]
ATTRIBUTES = {
    "max_threads_per_block": 1,
    "smem_per_block": 8,
    "regs_per_block": 12,
    "threads_per_sm": 39,
    "smem_per_sm": 81,
    "regs_per_sm": 82,
    "smem_per_block_optin": 97,
    "blocks_per_sm": 106,
    "reserved_smem_per_block": 111,
}
# A 64x8x16 product of ones and twos, so that every result is 32.
WGMMA = """.shared .align 128 .b8 tiles[4096];
mov.u32 r1, tiles; mov.u32 r2, %tid.x; mad.lo.u32 r3, r2, 16, r1;
mov.b32 r4, 0x3c003c00; mov.b32 r5, 0x40004000;
st.shared.v4.b32 [r3], {r4, r4, r4, r4}; st.shared.v4.b32 [r3+2048], {r5, r5, r5, r5};
fence.proxy.async; bar.sync 0;
shr.u32 r1, r1, 4; cvt.u64.u32 d1, r1; or.b64 d1, d1, 0x1000080000; add.u64 d2, d1, 128;
wgmma.fence.sync.aligned;
wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {r6, r7, r8, r9}, d1, d2, 0, 1, 1, 0, 0;
wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;
cvt.rni.u32.f32 r6, r9; mad.wide.u32 d3, r2, 4, d0; st.global.b32 [d3+4], r6;"""


def test_detect_and_the_limits_are_the_drivers(driver):
    host = archroute.detect()
    (device,) = (each for each in host.devices if each.cuda_index == 0)
    assert device.compute_capability == f"{driver.attribute(75)}.{driver.attribute(76)}"
    version = driver.integer("cuDriverGetVersion")
    assert host.driver.cuda_version == f"{version // 1000}.{version % 1000 // 10}"
    limits = archroute.architecture(device).limits
    assert {name: limits[name] for name in ATTRIBUTES} == {
        name: driver.attribute(key) for name, key in ATTRIBUTES.items()
    }


def test_a_kernel_assembled_with_the_route_computes_the_right_result(hopper, tmp_path):
    route = archroute.route()
    (tmp_path / "k.ptx").write_text(
        archroute.retarget_ptx(oracles.module("7.0", "sm_80", WGMMA), route)
    )
    oracles.succeed(route.ptxas, *route.flags["ptxas"], "k.ptx", "-o", "k.cubin", cwd=tmp_path)
    assert (
        hopper.launch((tmp_path / "k.cubin").read_bytes(), threads=128, words=129)
        == [42] + [32] * 128
    )


def test_the_driver_compiles_the_ptx_route_of_a_newer_toolkit(driver):
    route = archroute.route(toolkit="latest", output="ptx")
    assert (
        driver.outcome(archroute.retarget_ptx(oracles.module("9.5", "sm_121a"), route).encode())
        == "ran"
    )


def test_the_cuda_fallback_agrees_with_nvml_and_leaves_fork_working(driver):
    code = """import ctypes, os, sys
sys.modules["pynvml"] = None
import archroute
print(archroute.detect().devices[0].uuid, archroute.route().target, flush=True)
if os.fork() == 0:
    os._exit(ctypes.CDLL("libcuda.so.1").cuInit(0))
print(os.wait()[1])"""
    (device,) = (each for each in archroute.detect().devices if each.cuda_index == 0)
    assert oracles.succeed(sys.executable, "-c", code).split() == [
        device.uuid,
        device.route.target,
        "0",
    ]


def test_verdicts_agree_with_the_driver(hopper):
    """With ARCHROUTE_RECORD=FILE, this writes `vectors/h200_loads.json` anew."""
    real, judged = {}, {}
    for name in loadable.for_hopper():
        real[name] = hopper.outcome(loadable.file(name).read_bytes())
        report = archroute.check(loadable.file(name))
        judged[name] = (
            "ran" if report.verdict in ("native", "jit") else report.problems[0].driver_error
        )
    if path := os.environ.get("ARCHROUTE_RECORD"):
        with open(path, "w") as file:
            json.dump(real, file, indent=0)
    assert judged == real


def test_doctor_is_right_about_pytorch(driver, cli):
    if importlib.util.find_spec("torch") is None:
        pytest.skip("no PyTorch")
    works = oracles.run(
        sys.executable,
        "-c",
        "import torch; (torch.ones(9, 9).cuda() @ torch.ones(9, 9).cuda()).cpu()",
    )
    (finding,) = (
        f for f in cli("doctor", "--json").json()["findings"] if f["subject"].startswith("torch ")
    )
    assert (finding["status"] == "ok") == (works.returncode == 0)


def test_doctor_names_the_libcuda_that_is_really_loaded(driver, cli):
    real = next(each for each in really_load("libcuda.so.1").stdout.split() if "libcuda" in each)
    (finding,) = (f for f in cli("doctor", "--json").json()["findings"] if f["subject"] == "CUDA")
    named = re.search(r"It loaded (\S+?)[,.](?: |$)", finding["message"])[1]
    assert (finding["code"], os.path.realpath(named)) == ("cuda_starts", real)


@pytest.mark.parametrize(("portability", "pipeline"), [("device", "wgmma"), ("forward", "mma_v2")])
def test_the_jit_example(hopper, portability, pipeline):
    pytest.importorskip("cuda.bindings")
    output = oracles.succeed(
        sys.executable, oracles.ROOT / "examples/jit.py", "--portability", portability
    )
    assert output.startswith(pipeline)
    assert "The result is right" in output

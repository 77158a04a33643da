"""The objects that a JIT holds, and the figures that only the CUDA driver tells."""

import json
import os
import pickle
import sys
import weakref
from pathlib import Path
from types import SimpleNamespace

import httpx
import numpy as np
import oracles
import pytest
from packaging.version import Version
from stand_in import frameworks, gpu, machine
from stand_in.frameworks import JaxArray, JaxDevice, Tensor, properties

import archroute
from archroute import InvalidInput, route
from archroute.kernel import select_mma

# The H200's are those of the real one; NVIDIA's data sheets give 4.8 TB/s and 936 GB/s.
HOPPER = gpu("NVIDIA H200", "9.0", "b", sms=132, l2=60 << 20, khz=3201000, bits=6016, integrated=0)
AMPERE = gpu("NVIDIA GeForce RTX 3090", "8.6", "2", sms=82, l2=6 << 20, khz=9751000, bits=384)
IN_ORDER = {"CUDA_DEVICE_ORDER": "PCI_BUS_ID"}  # so that the 3090 is cuda:0, with no driver asked
PRELUDE = """import json, os, pickle, sys, archroute
from archroute import detect, route
from stand_in.frameworks import *
def figures(one): return [one.sm_count, one.l2_cache_bytes, one.memory_bandwidth]
def starts(): return open(os.environ["CU_LOG"]).read().split()
def outcome(call, *arguments):
    try: return call(*arguments)
    except archroute.ArchrouteError as error: return error.code
"""


@pytest.fixture
def on_host(stand_ins, tmp_path, drivers_ptxas):
    """Run a program on a machine that the stand-ins play, and give what it leaves in `answer`."""

    def run(program, nvml=(AMPERE, HOPPER), *, env=IN_ORDER, wheels=(), **description):
        (tmp_path / "log").write_text("")
        path = [Path(__file__).parent, *map(oracles.wheel, wheels)]
        settings = machine(stand_ins, nvml, **{"cuda": nvml, **description}) | env
        settings |= {"CU_LOG": str(tmp_path / "log"), "PYTHONPATH": ":".join(map(str, path))}
        text = f"{PRELUDE}{program}\nprint(json.dumps(answer))"
        return json.loads(oracles.succeed(sys.executable, "-c", text, env=os.environ | settings))

    return run


B200 = JaxDevice("NVIDIA B200", "10.0")


@pytest.mark.parametrize(
    "held",
    [
        properties("NVIDIA B200", 10, 0),
        B200,
        JaxArray(B200),
        JaxArray(B200, JaxDevice("NVIDIA B200", "10.0", 1)),
        SimpleNamespace(compute_capability=(10, 0), name=b"NVIDIA B200"),
        SimpleNamespace(backend="cuda", arch=100, warp_size=32),
        route("B200", toolkit="12.8"),
        np.int64(100),
        np.float32(10.0),
        np.float64(10.0),
        np.array(100),
        np.str_("B200"),
        (np.int32(10), np.int32(0)),
    ],
    ids=lambda held: type(held).__name__,
)
def test_every_question_takes_it_as_one_gpu(held):
    assert route(held, toolkit="13.0").target == "sm_100a"
    assert archroute.architecture(held).compute_capability == "10.0"
    assert archroute.plan(held, toolkit="13.0").targets == ("sm_100a",)
    assert archroute.plan([held, "A100"], toolkit="13.0").targets == ("sm_80", "sm_100a")
    assert archroute.check_arch_list("9.0", held).verdict == "fails"
    report = archroute.check(oracles.module("8.7", "sm_100a").encode(), held)
    assert (report.verdict, report.gpu_name in ("NVIDIA B200", "B200", "10.0", "100")) == (
        "jit",
        True,
    )
    assert select_mma(held, "f16", "f16", tile="128x128x64").pipeline == "tmem"
    assert archroute.explain("", held).causes == ()


def test_a_weak_proxy_of_a_device_is_one_gpu():
    device = JaxDevice("NVIDIA H200", "9.0")
    assert archroute.plan(weakref.proxy(device), toolkit="13.0").targets == ("sm_90a",)


def test_a_numpy_array_of_names_is_a_list():
    for names in (np.array(["A100", "H100"]), np.array([80, 90]), (np.int64(80), np.int64(90))):
        assert archroute.plan(names, toolkit="13.0").targets == ("sm_80", "sm_90a")


@pytest.mark.parametrize(
    ("held", "cause"),
    [
        (Tensor("cpu"), "'cpu', which is no NVIDIA GPU"),
        (Tensor("meta"), "'meta'"),
        (frameworks.device("xpu:0"), "'xpu:0'"),
        (properties("AMD Instinct MI210", 9, 0, arch="gfx90a:sramecc+"), "gfx90a"),
        (SimpleNamespace(backend="hip", arch="gfx942", warp_size=64), "hip gfx942"),
        (JaxDevice("cpu"), "'cpu'"),
        (JaxArray(JaxDevice("TPU v5")), "TPU"),
        (JaxDevice("AMD Instinct MI300X", "gfx942"), "AMD"),
        (JaxDevice("AMD Instinct MI300X", "942"), "AMD"),
        (JaxArray(B200, JaxDevice("NVIDIA H100", "9.0")), "different GPUs"),
        (JaxArray(), "deleted"),
        (frameworks.Tracer(), "does not tell its GPU"),
        (np.bool_(True), "is not a GPU"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_on_no_nvidia_gpu_is_refused(held, cause):
    for ask in (route, archroute.architecture, archroute.plan, archroute.doctor):
        with pytest.raises(InvalidInput, match=cause):
            ask(held)


def test_rocm_pytorch_calls_its_devices_cuda_too(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", frameworks.torch(0, hip="6.4.43482"))
    for held in (Tensor("cuda:0"), frameworks.device("cuda"), properties("AMD", 9, 0)):
        with pytest.raises(InvalidInput, match="ROCm"):
            route(held)


def test_once_cuda_has_started_the_framework_says_which_gpu_a_number_is(monkeypatch):
    """CUDA_VISIBLE_DEVICES may have been changed since, and CUDA no longer reads it."""
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setitem(sys.modules, "torch", torch := frameworks.torch(1))
    seen = [properties("NVIDIA A100", 8, 0), properties("NVIDIA B200", 10, 0)]
    torch.cuda.get_device_properties = seen.__getitem__
    selected = frameworks.device("<torch.cuda.device object>")
    selected.idx = 0
    cupy = type("Device", (), {"__module__": "cupy.cuda.device", "id": 0})()
    cupy.compute_capability = "103"
    held = [Tensor("cuda:0"), frameworks.device("cuda"), selected, SimpleNamespace(device=cupy)]
    targets = [route(each, toolkit="13.0").target for each in held]
    assert targets == ["sm_80", "sm_100a", "sm_80", "sm_103a"]
    with pytest.raises(archroute.NoDevice, match="cuda:2"):
        route(Tensor("cuda:2"))


def test_a_route_stands_for_its_gpu_and_its_driver():
    first = route("GTX 1650", toolkit="12.8", driver="12.2", output="ptx")
    assert route(first, toolkit="12.8", output="ptx") == first
    assert route(first, toolkit="12.8", driver="12.8", output="ptx").ptx_version == "8.7"
    assert archroute.check(oracles.module("8.7", "sm_75").encode(), first).verdict == "fails"


@pytest.mark.parametrize(
    "version",
    [(12, 8), [12, 8, 93], 12080, "12080", np.int32(12080), np.float32(12.8), Version("12.8.1")],
    ids=repr,
)
def test_a_version_as_programs_hold_it(version):
    assert route("B200", toolkit=version).toolkit == "12.8"
    assert route("B200", toolkit="12.9", driver=version, output="ptx").ptx_version == "8.7"
    assert archroute.plan("B300", toolkit=version).toolkit == "12.8"
    assert not archroute.supports("sm_100f", "tma", toolkit=version)
    assert (
        archroute.check(oracles.module("8.8", "sm_90").encode(), "H100", driver=version).verdict
        == "fails"
    )


def test_a_drivers_own_version_and_a_ptx_version_as_numbers():
    assert route("H100", toolkit="12.9", driver=(535, 104, 5)).driver == "12.2"
    for version in ((8, 4), np.int64(84), np.float32(8.4)):
        assert route("H100", toolkit="13.0", max_ptx=version).ptx_version == "8.4"
    for bad in ((), (12, -8), (12.0, 8), (True, 8), ((12, 8),), (10**5000, 0), 99999):
        with pytest.raises(InvalidInput):
            route("H100", toolkit=bad)


def test_a_tensor_is_its_device_and_a_bare_device_follows_pytorch(on_host):
    program = """import gc, weakref
sys.modules["torch"] = module = torch()
bare, tensor = device("cuda"), Parameter("cuda:1")
def targets():
    asked = [route(bare), route(bare, driver="13.0"), route("cuda"), route(), route(tensor)]
    return [each.target for each in asked] + list(archroute.plan(bare).targets)
answer = {"not started": targets()}
for module.cuda.current in (1, 0):
    answer[module.cuda.current] = targets()
host = detect()
answer["tensor"] = [
    route(tensor).driver, archroute.plan(tensor).targets, host.device(tensor).name,
    archroute.check_arch_list("9.0", tensor).gpu_name, outcome(route, Tensor("cuda:2")),
]
alive = weakref.ref(tensor)
gc.disable()
del tensor
answer["left"] = [alive() is not None, starts()]"""
    first = ["sm_86", "sm_86", "sm_86", "sm_86", "sm_90a", "sm_86"]
    assert on_host(program) == {
        "not started": first,
        "1": ["sm_90a", "sm_90a", "sm_86", "sm_86", "sm_90a", "sm_90a"],
        "0": first,
        "tensor": ["13.0", ["sm_90a"], "NVIDIA H200", "cuda:1", "no_device"],
        "left": [False, []],
    }


@pytest.mark.oracle
def test_a_device_that_describes_itself_brings_the_driver_if_such_a_gpu_is_here(on_host):
    program = f"""held = [
    properties("NVIDIA H200", 9, 0, "{HOPPER["uuid"][4:]}"), JaxDevice("NVIDIA H200", "9.0", 1),
    JaxDevice("NVIDIA H200", "9.0", 0, process=1), JaxDevice("NVIDIA B200", "10.0"),
    JaxDevice("NVIDIA H200", "9.0", 0),  # numbered before CUDA_VISIBLE_DEVICES was changed
]
host = detect()
answer = [[route(one).driver, outcome(lambda: host.device(one).name)] for one in held]"""
    assert on_host(program) == [
        ["13.0", "NVIDIA H200"],
        ["13.0", "NVIDIA H200"],
        ["13.0", "invalid_input"],
        [None, "invalid_input"],
        ["13.0", "no_device"],
    ]


@pytest.mark.oracle
def test_tritons_own_target(on_host):
    program = """from triton.backends.compiler import GPUTarget
held = [GPUTarget("cuda", 90, 32), GPUTarget("cuda", 121, 32), GPUTarget("hip", "gfx90a", 64)]
answer = [outcome(lambda: route(one).target) for one in held]"""
    wheels = [f"triton=={oracles.NEWEST_TRITON}"]
    assert on_host(program, wheels=wheels) == ["sm_90a", "sm_121a", "invalid_input"]


@pytest.mark.oracle
def test_cupys_own_device_starts_no_cuda(on_host):
    program = """from cupy.cuda import Device
answer = [[route(Device(index)).target for index in (0, 1)], route(Device(1)).driver, starts()]"""
    wheels = ["cupy-cuda12x==13.4.1", "fastrlock==0.8.3"]
    assert on_host(program, wheels=wheels) == [["sm_86", "sm_90a"], "13.0", []]


@pytest.mark.oracle
def test_numbas_own_device(on_host, stand_ins):
    program = """from numba import cuda
held = [cuda.gpus[1], cuda.gpus[1]._device]
answer = [[route(one).target, route(one).driver, detect().device(one).name] for one in held]"""
    wheels = ["numba==0.62.1", "llvmlite==0.45.1", "numpy==2.2.6"]
    env = IN_ORDER | {"NUMBA_CUDA_DRIVER": str(stand_ins / "libcuda.so.1")}
    assert on_host(program, wheels=wheels, env=env) == [["sm_90a", "13.0", "NVIDIA H200"]] * 2


def test_the_figures_are_asked_once_in_a_child_and_only_when_wanted(on_host):
    program = """from concurrent.futures import ThreadPoolExecutor
host = detect()
before, stored = host.to_dict(), pickle.dumps(host)
route(), hash(host), repr(host)
answer = {"unasked": starts()}
answer["figures"] = list(ThreadPoolExecutor(8).map(figures, host.devices * 4))[:2]
full = detect(hardware=True)
answer["same"] = [host.to_dict() == before, pickle.loads(stored) == host == full]
if (child := os.fork()) == 0:
    os._exit(pickle.loads(stored).devices[1].sm_count)
answer["forked"] = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
answer["json"] = [each.to_dict()["devices"][1]["hardware"] for each in (host, full)]
answer["here"] = [int(pid) == os.getpid() for pid in starts()]"""
    answer = on_host(program)
    ampere, hopper = answer.pop("figures")
    assert ampere == [82, 6 << 20, pytest.approx(936e9, rel=0.001)]
    assert hopper == [132, 60 << 20, pytest.approx(4.8e12, rel=0.005)]
    keys = ("sm_count", "l2_cache_bytes", "memory_bandwidth")
    assert answer == {
        "unasked": [],
        "same": [True, True],
        "forked": 132,
        "json": [None, dict(zip(keys, hopper, strict=True))],
        "here": [False],
    }


SIZES = "answer = [[figures(one) for one in detect().devices], len(starts())]"


@pytest.mark.oracle
def test_a_hidden_gpu_has_none_and_the_others_keep_their_own(on_host):
    sizes, starts = on_host(SIZES, cuda=[HOPPER], env={"CUDA_VISIBLE_DEVICES": "0"})
    assert (sizes[0], sizes[1][0], starts) == ([None] * 3, 132, 1)


@pytest.mark.parametrize(
    "quirk", [{"khz": 0, "bits": 0}, {"khz": "!1"}, {"integrated": 1}], ids=str
)
@pytest.mark.oracle
def test_a_bandwidth_that_is_not_reported_is_not_guessed(on_host, quirk):
    assert on_host(SIZES, [HOPPER | quirk]) == [[[132, 60 << 20, None]], 1]


@pytest.mark.oracle
def test_under_mig_they_are_the_instances(on_host):
    instances = [{"uuid": gpu("", "", d)["uuid"].replace("GPU", "MIG"), "gi": d} for d in "78"]
    seen = HOPPER | instances[1] | {"sms": 16}
    program = f"""held = properties("NVIDIA H200 MIG 1g.18gb", 9, 0, "{seen["uuid"][4:]}")
answer = detect().device(held).sm_count"""
    env = {"CUDA_VISIBLE_DEVICES": seen["uuid"]}
    assert on_host(program, [HOPPER | {"mig": "on"}], mig=instances, cuda=[seen], env=env) == 16


@pytest.mark.oracle
def test_a_driver_that_fails_is_asked_once_and_named(on_host):
    program = """host, full = detect(), detect(hardware=True)
codes = [[each.code for each in one.notices] for one in (detect(), full)]
answer = [figures(host.devices[0]), codes, len(starts())]"""
    assert on_host(program, [HOPPER], cuda=None) == [[None] * 3, [[], ["driver_unreadable"]], 1]


@pytest.mark.oracle
def test_among_unordered_gpus_no_figure_is_guessed(on_host):
    program = 'answer = [route("cuda:0").target, outcome(detect().device, "cuda:0")]'
    cards = [HOPPER, gpu("NVIDIA H100 PCIe", "9.0", "c")]
    assert on_host(program, cards, cuda=None, env={}) == ["sm_90a", "no_device"]


@pytest.mark.oracle
def test_another_machines_device_has_only_the_figures_that_it_brought(on_host, tmp_path):
    program = """hosts = detect(), detect(hardware=True)
answer = [pickle.dumps([host.devices[1] for host in hosts]).hex(), hosts[1].to_dict()]"""
    stored, document = on_host(program)
    program = f"""bare, full = pickle.loads(bytes.fromhex("{stored}"))
answer = [bare.sm_count, full.sm_count, starts()]"""
    assert on_host(program, [gpu("NVIDIA H200", "9.0", "c", sms=1)]) == [None, 132, []]

    bare, full = pickle.loads(bytes.fromhex(stored))
    del vars(bare)["hardware"]  # as earlier releases stored it
    assert (bare.hardware, bare) == (None, full)
    (tmp_path / "host.json").write_text(json.dumps(document))
    command = [sys.executable, "-m", "archroute", "plan", "--fleet", tmp_path / "host.json"]
    assert "sm_90a" in json.loads(oracles.succeed(*command, "--json"))["targets"]


@pytest.mark.oracle
def test_the_three_doors_give_the_same_hardware(on_host, serve, stand_ins):
    document = on_host("answer = detect(hardware=True).to_dict()")
    env = machine(stand_ins, [AMPERE, HOPPER], cuda=[AMPERE, HOPPER]) | IN_ORDER
    command = [sys.executable, "-m", "archroute", "detect", "--hardware"]
    assert json.loads(oracles.succeed(*command, "--json", env=os.environ | env)) == document
    table = oracles.succeed(*command, env=os.environ | env)
    assert "RTX 3090 82 6 MiB 936 GB/s" in " ".join(table.split())
    with serve(env=env) as server:
        assert httpx.get(f"{server.url}/v1/devices?hardware=true").json() == document
        assert httpx.get(f"{server.url}/v1/devices").json()["devices"][0]["hardware"] is None

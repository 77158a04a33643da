"""`detect`, through the real pynvml, on machines that the stand-in libraries play."""

import json
import os
import sys

import oracles
import pytest
from stand_in import gpu, machine

H200 = oracles.vectors("h200.json")
HOPPER = gpu("NVIDIA H200", "9.0", "b")
RTX_5090, RTX_3090 = (
    gpu("NVIDIA GeForce RTX 5090", "12.0", "1"),
    gpu("NVIDIA GeForce RTX 3090", "8.6", "2"),
)
PROGRAM = """
import json, os, sys, archroute
def target(gpu):
    try:
        return archroute.route(gpu, toolkit="13.0").target
    except archroute.ArchrouteError as error:
        return error.code
host = archroute.detect()
routes = [target(json.loads(name)) for name in sys.argv[1:]]
print(json.dumps({**host.to_dict(), "routes": routes, "pid": os.getpid()}))
"""


@pytest.fixture
def detect(stand_ins):
    def run(nvml=(), *, ask=(None,), env=None, program=PROGRAM, **description):
        settings = {**os.environ, **machine(stand_ins, nvml, **description), **(env or {})}
        return json.loads(
            oracles.succeed(sys.executable, "-c", program, *map(json.dumps, ask), env=settings)
        )

    return run


def column(host, key):
    return [device[key] for device in host["devices"]]


@pytest.mark.usefixtures("drivers_ptxas")
def test_one_gpu_needs_no_cuda_driver(detect, tmp_path):
    host = detect(
        [HOPPER], ask=[None, "cuda:0", "cuda:1", "GPU-BBBB"], env={"CU_LOG": str(tmp_path / "log")}
    )
    assert host["driver"] == {"version": "580.95.05", "cuda_version": "13.0"}
    (device,) = host["devices"]
    assert device.pop("route")["target"] == "sm_90a"
    assert device == {
        "name": "NVIDIA H200",
        "uuid": HOPPER["uuid"],
        "mig_uuid": None,
        "compute_capability": "9.0",
        "nvml_index": 0,
        "visible": True,
        "cuda_index": 0,
        "memory_bytes": 1 << 34,
        "hardware": None,
    }
    assert host["routes"] == ["sm_90a", "sm_90a", "no_device", "sm_90a"]
    assert not host["warnings"]
    assert not (tmp_path / "log").exists()


@pytest.mark.parametrize(("value", "recorded"), H200["visible"].items())
def test_cuda_visible_devices_as_a_real_driver_reads_it(detect, value, recorded):
    uuid = HOPPER["uuid"]
    for mark, text in {
        "<UUID>": uuid,
        "<8>": uuid[4:12],
        "<UPPER>": uuid[4:].upper(),
        "<UUID without GPU->": uuid[4:],
    }.items():
        value = value.replace(mark, text)
    host = detect([HOPPER], env={"CUDA_VISIBLE_DEVICES": value})
    shown = recorded == "0 1"
    assert (column(host, "visible"), column(host, "cuda_index")) == (
        [shown],
        [0 if shown else None],
    )
    assert host["routes"] == ["sm_90a" if shown else "no_device"]
    assert shown or "CUDA_VISIBLE_DEVICES" in host["warnings"][0]


@pytest.mark.parametrize(
    ("value", "indices"),
    [
        ("2,0", [1, None, 0]),
        ("1gpu2,2ampere", [None, 0, 1]),
        ("0-2", [0, None, None]),
        ("GPU-3,GPU-1", [1, None, 0]),
    ],
)
def test_the_order_in_the_list_is_cudas_order(detect, value, indices):
    cards = [gpu("NVIDIA H200", "9.0", digit) for digit in "123"]
    assert column(detect(cards, env={"CUDA_VISIBLE_DEVICES": value}), "cuda_index") == indices


@pytest.mark.usefixtures("drivers_ptxas")
def test_a_mixed_host_is_matched_by_uuid_in_a_child_process(detect, tmp_path):
    display, gb300 = gpu("NVIDIA T400", "7.5", "1"), gpu("NVIDIA GB300", "10.3", "2")
    host = detect([display, gb300], cuda=[gb300, display], env={"CU_LOG": str(tmp_path / "log")})
    assert column(host, "cuda_index") == [1, 0]
    assert host["routes"] == ["sm_103a"]
    assert "no tensor cores" in " ".join(host["devices"][0]["route"]["warnings"])
    (initialised_in,) = (tmp_path / "log").read_text().split()
    assert int(initialised_in) != host["pid"]


@pytest.mark.usefixtures("drivers_ptxas")
def test_pci_order_needs_no_driver(detect):
    cards = [RTX_5090 | {"bus": "F:1"}, RTX_3090]
    host = detect(cards, env={"CUDA_DEVICE_ORDER": "PCI_BUS_ID"})
    assert (column(host, "cuda_index"), host["routes"]) == ([1, 0], ["sm_86"])
    assert len({route["cache_key"] for route in column(host, "route")}) == 2


def test_an_order_that_cannot_be_learned_is_not_guessed(detect):
    host = detect([RTX_5090, RTX_3090], ask=[None, RTX_3090["uuid"]])
    assert (column(host, "visible"), column(host, "cuda_index")) == ([True, True], [None, None])
    assert host["routes"] == ["no_device", "sm_86"]
    assert "PCI_BUS_ID" in host["warnings"][0]
    assert column(detect([RTX_5090, RTX_3090], env={"CUDA_VISIBLE_DEVICES": "1"}), "visible") == [
        None,
        None,
    ]


def test_the_order_does_not_matter_among_equal_capabilities(detect):
    host = detect([HOPPER, gpu("NVIDIA H100", "9.0", "c")], ask=["cuda:1", "cuda:2"])
    assert host["routes"] == ["sm_90a", "no_device"]


@pytest.mark.parametrize(
    ("quirk", "key", "expected"),
    [
        ({"memory": "!3"}, "memory_bytes", None),
        ({"memory": "0"}, "memory_bytes", None),
        ({"memory": "!4"}, "memory_bytes", None),
        ({"name": "\udcf8\udc95\udca0"}, "name", None),
        ({"name": "NVIDIA Graphics Device"}, "name", "NVIDIA Graphics Device"),
        ({"uuid": "!3"}, "uuid", None),
        ({"bus": "!3"}, "cuda_index", 0),
    ],
)
def test_one_failing_query_spoils_nothing_else(detect, quirk, key, expected):
    host = detect([gpu("NVIDIA GB10", "12.1", "1") | quirk])
    assert (column(host, key), host["routes"]) == ([expected], ["sm_121a"])


@pytest.mark.parametrize("failure", [{"handle": "!15"}, {"cc": "!15"}, {"handle": "!999"}])
def test_a_lost_gpu_does_not_hide_the_others(detect, failure):
    for cuda in (None, [HOPPER]):
        host = detect([RTX_5090 | failure, HOPPER], cuda=cuda)
        assert (column(host, "compute_capability"), host["routes"]) == ([None, "9.0"], ["sm_90a"])
        assert "GPU 0" in host["warnings"][0]


@pytest.mark.parametrize("error", ["!9", "!17", "!18", "!999"])
def test_without_nvml_the_cuda_driver_is_asked(detect, error):
    orin = gpu("Orin", "8.7", "4")
    host = detect(init=error, cuda=[orin])
    assert (column(host, "uuid"), column(host, "nvml_index")) == ([orin["uuid"]], [None])
    assert (host["routes"], host["driver"]["cuda_version"]) == (["sm_87"], "13.0")


def test_orin_whose_two_uuids_differ_is_one_device(detect):
    seen = gpu("Orin", "8.7", "4")
    host = detect(
        [gpu("Orin (nvgpu)", "8.7", "5", memory="!3")],
        cuda=[seen],
        env={"CUDA_VISIBLE_DEVICES": seen["uuid"]},
    )
    assert (column(host, "cuda_index"), host["routes"]) == ([0], ["sm_87"])


@pytest.mark.oracle
def test_thor_under_its_old_number(detect):
    host = detect(
        [gpu("Thor", "10.1", "1")],
        env={"NVML_99_cuda": "12090", "ARCHROUTE_PTXAS": oracles.ptxas("12.9")},
    )
    assert column(host, "compute_capability") == ["11.0"]
    assert column(host, "route")[0]["target"] == "sm_101a"


INSTANCES = [
    {"uuid": gpu("", "", d)["uuid"].replace("GPU", "MIG"), "memory": 10 << 30, "gi": d}
    for d in "78"
]


@pytest.mark.parametrize("value", [INSTANCES[1]["uuid"], "MIG-888", f"MIG-{HOPPER['uuid']}/8/0"])
def test_a_mig_instance(detect, value):
    cards = [HOPPER | {"mig": "on", "memory": "!4"}, RTX_3090]
    host = detect(cards, mig=INSTANCES, env={"CUDA_VISIBLE_DEVICES": value})
    assert column(host, "mig_uuid") == [INSTANCES[1]["uuid"], None]
    assert (column(host, "visible"), column(host, "memory_bytes")[0]) == ([True, False], 10 << 30)
    assert host["routes"] == ["sm_90a"]


def test_mig_without_a_list_is_left_to_the_driver(detect):
    host = detect([HOPPER | {"mig": "on"}, RTX_3090], mig=INSTANCES, cuda=[HOPPER | INSTANCES[0]])
    assert (column(host, "cuda_index"), column(host, "visible")) == ([0, None], [True, False])


def test_only_a_local_device_brings_the_local_driver(detect):
    program = """import archroute, json
gpus = (None, archroute.detect().devices[0], "H200")
routes = [archroute.route(gpu, toolkit="13.1", output="ptx") for gpu in gpus]
print(json.dumps([route.ptx_version for route in routes]))"""
    assert detect([HOPPER], program=program) == ["9.0", "9.0", "9.1"]


@pytest.mark.oracle
def test_a_device_that_the_local_toolchain_cannot_serve_has_no_route(detect, on_path):
    on_path("12.6")
    host = detect([RTX_5090, RTX_3090], cuda=[RTX_5090, RTX_3090])
    assert [route and route["target"] for route in column(host, "route")] == [None, "sm_86"]
    assert "12.8" in host["warnings"][0]


@pytest.mark.oracle
def test_two_ptxas_are_listed_with_the_reason(detect, on_path):
    on_path("12.8", "13.0", "12.9")
    toolchains = detect([HOPPER], env={"NVML_99_cuda": "12080"})["toolchains"]
    assert [(t["toolkit"], t["used"]) for t in toolchains] == [
        ("13.0", False),
        ("12.9", True),
        ("12.8", False),
    ]
    assert "driver" in toolchains[0]["reason"]
    assert "preferred" in toolchains[2]["reason"]


def test_no_gpu_says_why_and_how_to_route_by_name(detect):
    host = detect(init="!9")
    assert (host["devices"], host["driver"], host["routes"]) == ([], None, ["no_device"])
    assert "Driver Not Loaded" in host["warnings"][0]
    assert "archroute route GB10" in host["warnings"][0]


@pytest.mark.usefixtures("drivers_ptxas")
def test_the_table_keeps_a_name_as_text(stand_ins):
    env = {**os.environ, **machine(stand_ins, [HOPPER | {"name": "[red]H200\x1b[2J"}])}
    table = oracles.succeed(sys.executable, "-m", "archroute", "detect", env=env)
    assert "[red]H200\\x1b[2J" in table
    assert "sm_90a" in table


def test_the_limits_are_those_of_a_real_h200():
    import archroute

    recorded = {
        k: v for k, v in H200["attributes"].items() if k not in ("sm_count", "cluster_launch")
    }
    assert recorded.items() <= dict(archroute.architecture("H200").limits).items()


@pytest.mark.oracle
def test_each_warning_names_the_real_cause(detect, on_path):
    hidden = detect(init="!9", cuda=[], env={"CUDA_VISIBLE_DEVICES": ""})
    assert "CUDA_VISIBLE_DEVICES" in hidden["warnings"][-1]
    assert "cuda:0" not in str(detect([HOPPER | {"cc": "!3"}])["warnings"])
    assert "PCI_BUS_ID" not in str(detect([RTX_5090 | {"handle": "!15"}, HOPPER])["warnings"])
    on_path("13.0")
    (toolchain,) = detect([HOPPER], env={"ARCHROUTE_PTXAS": "/gone"})["toolchains"]
    assert (toolchain["used"], "ARCHROUTE_PTXAS" in toolchain["reason"]) == (False, True)

"""Every code is met by a real question, carries its values, and is in the manual."""

import json
import pickle
import re
import shutil
import sys
import typing

import fake_compilers
import oracles
import pytest
import shipped
from handmade import built, cubin, entry, fatbin, ptx
from packing import zipped
from stand_in import fake_ptxas, gpu, machine

import archroute
from archroute import check, check_arch_list, list_kernels, plan, route
from archroute._model import labels
from archroute.kernel import TensorMap, occupancy, select_mma

FILES = oracles.ROOT / "tests/vectors/released/files"
CUBIN = (FILES / "cuda12.8_sm_90a.cubin").read_bytes()
STRANGER, SIBLING = shipped.UNKNOWN_GPU, shipped.unknown_sibling(12)
NEWEST = shipped.NEWEST_TOOLKIT


def one(notices, code):
    (found,) = (each for each in notices if each["code"] == code)
    return found


def assert_notice(document, code, data):
    notices = document["notices"]
    # Each format has notices of its own.
    about = [each for each in notices if each["data"].get("format") == data.get("format")]
    assert data.items() <= one(about if "format" in data else notices, code)["data"].items()
    sentences = [" ".join(filter(None, [each["message"], each["remedy"]])) for each in notices]
    assert document["warnings"] == sentences


ASKED = [
    (
        "degraded",
        lambda: route("B300", toolkit="12.8"),
        {"target": "sm_100", "wanted_target": "sm_103a", "lost_pipeline": "tmem"}
        | {"toolkit": "12.8", "needs_toolkit": "12.9", "needs_driver": None, "needs_max_ptx": None},
    ),
    (
        "degraded",
        lambda: route("GB10", toolkit="13.0", driver="570", output="ptx", max_ptx="8.7"),
        {"needs_toolkit": None, "needs_driver": "13.0", "needs_max_ptx": "8.8"},
    ),
    (
        "degraded",
        lambda: route("10.7", toolkit="12.9", driver="575"),
        {"lost_pipeline": None, "needs_toolkit": "13.4", "needs_driver": "13.4"},
    ),
    ("degraded", lambda: plan(["H100", "GB10"], toolkit="12.8"), {"gpu": "12.1"}),
    (
        "degraded",
        lambda: select_mma("GB10", "f16", "f16", tile=(64, 64, 64), toolkit="12.8"),
        {"target": "sm_120"},
    ),
    ("toolkit_assumed", lambda: route("H100"), {"toolkit": NEWEST, "on_host": []}),
    ("toolkit_assumed", lambda: plan(["H100", "B200"]), {"toolkit": NEWEST}),
    (
        "toolkit_unknown",
        lambda: route("H100", toolkit=shipped.UNKNOWN_TOOLKIT),
        {"toolkit": shipped.UNKNOWN_TOOLKIT, "stand_in": NEWEST},
    ),
    ("gpu_unknown", lambda: route(SIBLING, toolkit="13.0"), {"gpu": SIBLING, "target": "sm_121f"}),
    ("gpu_unknown", lambda: check_arch_list("9.0+PTX", STRANGER), {"gpu": STRANGER}),
    ("limits_unknown", lambda: route(SIBLING), {"gpu": SIBLING}),
    ("output_is_ptx", lambda: route(STRANGER), {"gpu": STRANGER}),
    (
        "no_family_target",
        lambda: route("H100", toolkit="13.0", portability="family", require=["tma"]),
        {"gpu": "9.0", "toolkit": "13.0", "require": ["tma"], "target": "sm_90a"},
    ),
    ("no_tensor_cores", lambda: route("GTX 1650"), {}),
    ("driver_unknown", lambda: check_arch_list("9.0", "H100", driver="999"), {}),
    (
        "driver_predates_gpu",
        lambda: route("B200", toolkit="12.8", driver="550"),
        {"gpu": "10.0", "driver": "12.4", "needs_driver": "12.8"},
    ),
    (
        "driver_dropped_gpu",
        lambda: route("V100", toolkit="12.9", driver="590"),
        {"gpu": "7.0", "driver": "13.1", "needs_driver": "13.0"},
    ),
    ("driver_unused", lambda: check_arch_list("9.0", "H100@535", driver="580"), {"driver": "580"}),
    (
        "driver_cannot_load",
        lambda: plan(["H100@535"], toolkit="13.0"),
        {"gpu": "9.0", "driver": "12.2"},
    ),
    (
        "driver_cannot_load",
        lambda: check(oracles.module("8.5", "sm_90").encode(), "H100@535", toolkit="12.8"),
        {"gpu": "9.0", "driver": "12.2"},
    ),
    (
        "taken_as_specialised",
        lambda: check(built("90") + built("75 80 90"), "A100"),
        {"paths": ["<bytes>"]},
    ),
    ("ptx_not_assembled", lambda: check(oracles.module("8.0", "sm_90").encode(), "H100"), {}),
    (
        "intermediate_ptx_ignored",
        lambda: check(zipped({"k.ptx": b".version 8.0", "k.cubin": CUBIN, "k.json": b""}), "H100"),
        {"count": 1},
    ),
    (
        "kernels_for_other_gpus",
        lambda: check(zipped({"a": CUBIN, "b": CUBIN, "k-1.dist-info/RECORD": b""}), "A100"),
        {},
    ),
    ("driver_assumed", lambda: check(FILES / "sass80_ptx80.fatbin", "H100"), {}),
    ("driver_not_checked", lambda: check_arch_list("9.0", "H100", driver="580"), {}),
    ("target_unknown", lambda: plan(arch_list="990"), {"target": "sm_990"}),
    ("item_reread", lambda: plan(arch_list="Ada"), {"item": "ada", "read_as": ["8.9+PTX"]}),
    ("item_reread", lambda: plan(arch_list="9.0", format="flashinfer"), {"read_as": ["sm_90a"]}),
    ("item_ignored", lambda: plan(arch_list="-O3 -arch=sm_90"), {"item": "-o3"}),
    ("tool_would_refuse", lambda: plan(arch_list="8.0,9.0"), {"format": "torch", "item": "commas"}),
    (
        "built_from_other_target",
        lambda: plan(arch_list="-gencode arch=compute_80,code=sm_86"),
        {"target": "sm_86", "source": "sm_80"},
    ),
    ("suffix_ignored", lambda: plan(["sm_120a", "12.1"]), {"target": "sm_120a", "gpu": "12.0"}),
    ("gpu_not_covered", lambda: plan(["H100", "GB10"], arch_list="9.0"), {"gpus": ["12.1"]}),
    (
        "forward_ptx_lacks_features",
        lambda: plan(["H100"], require=["wgmma"], forward=True),
        {"target": "sm_90", "features": ["wgmma"]},
    ),
    (
        "format_differs",
        lambda: plan(["B200", "B300"]),
        {"format": "torch", "drops": "sm_100f", "adds": ["sm_100a", "sm_103a"]},
    ),
    ("compiler_unknown", lambda: route("H100", compiler="llvm-99"), {"compiler": "LLVM 99"}),
    (
        "features_lost",
        lambda: plan(["A100", "4090"], toolkit="13.0"),
        {"gpus": ["8.9"], "targets": ["sm_80"], "wanted_targets": ["sm_89"]},
    ),
    (
        "family_macros",
        lambda: plan(["B200", "B300"], toolkit="13.0"),
        {"targets": ["sm_100f"], "macros": ["__CUDA_ARCH_FEAT_SM100_ALL"]},
    ),
    (
        "list_lacks_features",
        lambda: plan(arch_list="8.0;9.0a", require=["wgmma"]),
        {"gpus": ["8.0"], "require": ["wgmma"]},
    ),
    (
        "kernel_not_built",
        lambda: plan(["A100"], toolkit="13.0", kernels={"fa3": ["wgmma"]}),
        {"gpus": ["8.0"], "needs": ["wgmma"], "kernels": ["fa3"]},
    ),
    (
        "tool_lacks_gpu",
        lambda: plan(["V100", "H100"], toolkit="12.8", keep="features"),
        {"format": "flashinfer", "targets": ["sm_70"]},
    ),
    (
        "tool_version_matters",
        lambda: plan(["B200", "B300"], toolkit="13.0"),
        {"format": "cmake", "targets": ["sm_100f"]},
    ),
    ("suffix_ignored", lambda: select_mma("sm_103f", "f16", "f16", tile="64x64x64"), {}),
    ("tensor_map_unproven", lambda: TensorMap("e2m1", [256], [], [32]), {"argument": "dtype"}),
    (
        "smem_opt_in_needed",
        lambda: occupancy("H100", threads=128, registers=32, dynamic_smem=65536),
        {"dynamic_smem": 65536, "limit": 49152},
    ),
    (
        "large_static_smem",
        lambda: occupancy("H100", threads=128, registers=32, static_smem=60000),
        {"static_smem": 60000, "limit": 49152},
    ),
    ("kernels_not_read", lambda: list_kernels(zipped({"a": CUBIN, "b": CUBIN[:99]}), "H100"), {}),
    (
        "other_images_not_read",
        lambda: list_kernels(
            fatbin(
                entry("cubin", 90, version=(1, 7), payload=cubin(90, {"k": 20})), entry("cubin", 80)
            ),
            "H100",
        ),
        {"count": 1},
    ),
    (
        "embedded_ptx_not_checked",
        lambda: list_kernels(fatbin(ptx(80, "8.4")), "H100"),
        {"count": 1},
    ),
    (
        "no_kernel_matches",
        lambda: list_kernels(cubin(90, {"k": 20}), "H100", match="gemm"),
        {"match": "gemm"},
    ),
    ("relocatable_code", lambda: list_kernels(cubin(90, {"k": 20}, relocatable=True), "H100"), {}),
    ("format_unavailable", lambda: plan(["A100"], forward=True), {"format": "flashinfer"}),
]


@pytest.mark.parametrize(("code", "ask", "data"), ASKED, ids=[code for code, *_ in ASKED])
def test_a_questions_notice(code, ask, data):
    result = ask()
    assert_notice(result.to_dict(), code, data)
    assert pickle.loads(pickle.dumps(result)).notices == result.notices


HOPPER, AMPERE = gpu("NVIDIA H200", "9.0", "b"), gpu("NVIDIA A100", "8.0", "2")
DETECTED = [
    ("no_gpu", {"init": "!9"}, {}, {"nvml_error": "Driver Not Loaded"}),
    (
        "no_visible_gpu",
        {"nvml": [HOPPER]},
        {"CUDA_VISIBLE_DEVICES": "7"},
        {"cuda_visible_devices": "7"},
    ),
    ("nvml_unavailable", {"init": "!9", "cuda": [HOPPER]}, {}, {"nvml_error": "Driver Not Loaded"}),
    ("mig_without_instance", {"nvml": [HOPPER | {"mig": "on"}], "cuda": []}, {}, {"nvml_index": 0}),
    ("gpu_unreadable", {"nvml": [HOPPER, AMPERE | {"handle": "!15"}]}, {}, {"nvml_index": 1}),
    ("device_order_unknown", {"nvml": [HOPPER, AMPERE]}, {}, {}),
    ("driver_unreadable", {"nvml": [HOPPER]}, {"NVML_99_cuda": "!3"}, {}),
    ("pinned_ptxas_broken", {"nvml": [HOPPER]}, {"ARCHROUTE_PTXAS": "/gone"}, {}),
    ("no_local_route", {"nvml": [HOPPER]}, {"ARCHROUTE_PTXAS": "/gone"}, {"name": "NVIDIA H200"}),
]


@pytest.mark.parametrize(("code", "host", "env", "data"), DETECTED, ids=[c for c, *_ in DETECTED])
def test_a_hosts_notice(code, host, env, data, stand_ins):
    env = {**machine(stand_ins, **host), "CUDA_HOME": "/no/such/toolkit", **env}
    printed = oracles.succeed(sys.executable, "-m", "archroute", "detect", "--json", env=env)
    assert_notice(json.loads(printed), code, data)


def test_notices_about_other_assemblers(tmp_path, monkeypatch):
    newer = fake_ptxas(tmp_path / "new", "12.9.86")
    broken = fake_ptxas(tmp_path / "broken", "nothing")
    monkeypatch.setenv("PATH", f"{broken.parent}:{newer.parent}")
    found = route("GB10", ptxas=fake_ptxas(tmp_path / "old", "12.8.93"))
    data = {"path": str(newer), "version": "12.9.86", "target": "sm_121a"}
    assert_notice(found.to_dict(), "better_ptxas", data)
    data = {"path": str(broken), "source": "PATH"}
    assert_notice(archroute.detect().to_dict(), "ptxas_broken", data)


def test_a_notice_about_a_compiler(tmp_path, monkeypatch):
    for release in ("12.8", "13.0"):
        fake_compilers.nvrtc(tmp_path, release)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    found = json.loads(
        oracles.succeed(sys.executable, *"-m archroute route H100 --compiler nvrtc --json".split())
    )
    assert_notice(found, "compiler_not_sure", {"compiler": "NVRTC 13.0"})


def test_notices_about_files(tmp_path):
    (tmp_path / "link").symlink_to(FILES)
    (tmp_path / "new.ptx").write_text(oracles.module(shipped.UNKNOWN_PTX, "sm_90"))
    shutil.copy(oracles.ROOT / "tests/vectors/linker_stub.fatbin", tmp_path / "stub")
    report = check(tmp_path, "H100").to_dict()
    names = {"link_not_followed": "link", "ptx_unknown": "new.ptx", "only_linker_stub": "stub"}
    for code, name in names.items():
        assert_notice(report, code, {"path": str(tmp_path / name)})


def test_a_notice_about_a_fleet(tmp_path, cli):
    (tmp_path / "fleet").write_text("name\nTesla T4\n")
    (report,) = cli("check", "--arch-list", "7.5", "--fleet", tmp_path / "fleet", "--json").json()
    assert_notice(report, "driver_not_listed", {"name": "Tesla T4"})


def test_a_result_stored_without_notices_has_one_for_each_warning():
    fresh = route("B300", toolkit="12.8")
    stored = {key: value for key, value in vars(fresh).items() if key != "notices"}
    opened = archroute.Route.__new__(archroute.Route)
    opened.__setstate__(stored)
    assert opened == fresh
    assert_notice(opened.to_dict(), "unclassified", {})
    problem = archroute.Problem.__new__(archroute.Problem)
    problem.__setstate__({"message": "Cause.", "remedy": "Cure."})
    assert problem.code == "unclassified"
    assert problem == archroute.Problem(code="no_kernel_image", message="Cause.", remedy="Cure.")


def test_a_result_rebuilt_with_other_warnings_has_a_notice_for_each():
    fresh = route(SIBLING, toolkit="13.0")
    rebuilt = archroute.Route(**{**vars(fresh), "warnings": (fresh.warnings[1], "Mine.")})
    assert [each.code for each in rebuilt.notices] == ["limits_unknown", "unclassified"]


def test_every_notice_code_is_tested_here():
    tested = {code for code, *_ in (*ASKED, *DETECTED)} | {"better_ptxas", "ptxas_broken"}
    tested |= {"link_not_followed", "ptx_unknown", "only_linker_stub", "unclassified"}
    tested |= {"driver_not_listed", "compiler_not_sure"}
    tested.add("allocation_assumed")  # it needs an overlay: see test_occupancy.py
    assert tested == set(typing.get_args(archroute.NoticeCode))


@pytest.mark.parametrize(
    ("heading", "codes"),
    [
        ("Notices", archroute.NoticeCode),
        ("Problems", archroute.ProblemCode),
        ("Findings", archroute.FindingCode),
        ("Service errors", typing.Literal[labels.RequestErrorCode, "unavailable"]),
    ],
)
def test_the_manual_lists_every_code(heading, codes):
    section = (oracles.ROOT / "docs/codes.md").read_text().split(f"\n## {heading}\n")[1]
    listed = re.findall(r"(?m)^\| `(\w+)` \|", section.split("\n## ")[0])
    assert sorted(listed) == sorted(typing.get_args(codes))


def test_a_field_prints_each_notice_on_a_line(cli):
    lines = cli("route", SIBLING, "--toolkit", "13.0", "--field", "notices").out.splitlines()
    assert [json.loads(line)["code"] for line in lines] == ["gpu_unknown", "limits_unknown"]

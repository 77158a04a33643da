"""The routing rules at their edges. The values follow from the tables in docs/routing.md."""

import oracles
import pytest
from stand_in import fake_ptxas

import archroute
from archroute import NoRoute, check_arch_list, route, supports


def codes(result):
    return [notice.code for notice in result.notices]


def test_a_route_repeats_its_question():
    found = route("GB10", toolkit="cu130", driver="580.95", portability="Family", output="PTX")
    asked = (found.toolkit, found.driver, found.portability, found.output)
    assert asked == ("13.0", "13.0", "family", "ptx")


def test_each_compilers_flags():
    assert dict(route("GB10", toolkit="13.0").flags) == {
        "ptxas": ["--gpu-name=sm_121a"],
        "nvcc": ["-gencode", "arch=compute_121a,code=sm_121a"],
        "nvrtc": ["--gpu-architecture=sm_121a"],
        "llvm": ["-mcpu=sm_121a", "-mattr=+ptx90"],
        "clang": ["--cuda-gpu-arch=sm_121a", "--cuda-feature=+ptx90"],
    }
    capped = route("GB10", toolkit="13.0", output="ptx", max_ptx="8.8").flags
    assert (capped.ptxas, capped.nvcc, capped.nvrtc) == (None, None, None)


def test_the_cache_key_tells_apart_two_builds_of_one_release(tmp_path):
    first, second = (fake_ptxas(tmp_path / name, name) for name in ("12.8.61", "12.8.93"))
    keys = {route("H100", ptxas=each).cache_key for each in (first, second)}
    assert len(keys) == 2
    assert all(key.startswith("sm_90a-") for key in keys)


def test_a_cubin_stays_in_its_major_version_and_ptx_does_not():
    cubin, ptx = (route("8.6", toolkit="13.0", output=each) for each in ("cubin", "ptx"))
    assert {"8.6", "8.9"} <= set(cubin.runs_on)
    assert not {"8.0", "8.7", "9.0"} & set(cubin.runs_on)  # 8.7 is a Jetson
    assert {"8.6", "8.7", "9.0", "12.1"} <= set(ptx.runs_on)


def test_xaviers_cubin_runs_on_xavier_alone():
    assert route("7.2", toolkit="12.9").runs_on == ("7.2",)
    assert "7.5" in route("7.0", toolkit="12.9").runs_on


@pytest.mark.parametrize(("driver", "verdict"), [("12.9", "fails"), ("13.0", "jit")])
def test_thor_compiles_sm_103_ptx_once_its_driver_calls_it_11_0(driver, verdict):
    assert check_arch_list("103-virtual", "Thor", driver=driver).verdict == verdict


def test_thors_retired_number_is_never_another_gpus_target():
    # sm_101 is newer than sm_100, and CUDA 13 no longer has it.
    assert route("B300", toolkit="12.8", output="ptx").target == "sm_100"


@pytest.mark.parametrize(
    ("gpu", "driver", "predates"),
    [
        ("B200", "12.7", True),
        ("B200", "12.8", False),
        ("H100", "11.4", True),
        ("A100", "11.4", False),
    ],
)
def test_a_driver_predates_a_gpu_that_came_with_a_later_cuda(gpu, driver, predates):
    report = check_arch_list("8.0+PTX", gpu, driver=driver)
    assert ("driver_predates_gpu" in codes(report)) == predates


@pytest.mark.parametrize(
    ("gpu", "options", "needs"),
    [
        # sm_121a needs CUDA 12.9 and PTX 8.8, which a 12.9 driver and this cap just reach.
        ("GB10", {"toolkit": "12.8", "driver": "12.9", "output": "ptx"}, ("12.9", None, None)),
        ("GB10", {"toolkit": "12.8", "max_ptx": "8.8"}, ("12.9", None, None)),
        ("GB10", {"toolkit": "12.8", "max_ptx": "8.7"}, ("12.9", None, "8.8")),
        # Thor's first toolkit called it sm_101a.
        ("Thor", {"toolkit": "12.6", "output": "ptx"}, ("12.8", None, None)),
    ],
)
def test_a_degraded_route_asks_only_for_what_it_lacks(gpu, options, needs):
    (data,) = (each.data for each in route(gpu, **options).notices if each.code == "degraded")
    assert (data["needs_toolkit"], data["needs_driver"], data["needs_max_ptx"]) == needs


def test_a_gpu_that_the_latest_toolkit_dropped_can_be_degraded_too():
    found = route("V100", toolkit="12.9", max_ptx="5.0", output="ptx")
    assert (found.target, found.degraded) == ("sm_62", True)


def test_another_ptxas_is_named_only_if_it_is_newer_and_better(tmp_path, monkeypatch):
    mine, other = fake_ptxas(tmp_path / "a", "12.9.86"), fake_ptxas(tmp_path / "b", "13.0.88")
    monkeypatch.setenv("PATH", str(other.parent))
    assert codes(route("10.7", ptxas=mine)) == ["degraded"]  # both give sm_103f
    archroute.refresh()
    monkeypatch.setenv("PATH", str(fake_ptxas(tmp_path / "c", "12.8.93").parent))
    assert codes(route("10.7", ptxas=mine)) == ["degraded"]  # 12.8 gives sm_100


def test_a_local_ptxas_is_chosen_for_the_output_that_is_asked(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(fake_ptxas(tmp_path, "12.6.85").parent))
    assert route("RTX 5090", output="ptx").toolkit == "12.6"
    assert codes(route("RTX 5090")) == ["toolkit_assumed"]


@pytest.mark.parametrize(
    ("gpu", "options", "remedy"),
    [
        ("12.0", {"toolkit": "13.0", "max_ptx": "8.4"}, "raise max_ptx to 8.7; or ask for output"),
        (
            "B200",
            {"toolkit": "13.0", "driver": "12.8", "output": "ptx", "require": ["ld_256bit"]},
            "install a driver for CUDA 12.9 (575 or newer).",
        ),
        (
            "H100",
            {"toolkit": "11.8", "driver": "11.8", "max_ptx": "7.8", "portability": "forward"}
            | {"require": ["wgmma"]},
            'use portability "device", raise max_ptx to 8.0, install a driver for CUDA 12.0 (525 '
            "or newer) and use toolkit 12.0 or newer.",
        ),
    ],
)
def test_a_refusal_asks_for_the_least_that_works(gpu, options, remedy):
    with pytest.raises(NoRoute) as caught:
        route(gpu, **options)
    assert caught.value.remedy.startswith(f"To fix it, {remedy}")


def test_a_gpu_that_was_dropped_is_blamed_only_for_what_it_lacks():
    with pytest.raises(NoRoute, match=r"no target for it has tma\."):
        route("V100", toolkit="12.9", require=["mma_m8n8k4", "tma"])


def test_an_exception_holds_for_its_own_target_and_toolkit_alone(overlay):
    overlay(
        """format: 1
features:
  tma: {exceptions: [{toolkits: [12.6], targets: [sm_90a], ptx: null}]}
  elect: {exceptions: [{toolkits: [12.6], targets: [sm_80], ptx: 8.5}]}
"""
    )
    cells = [("sm_90a", "12.6"), ("sm_90", "12.6"), ("sm_90a", "12.8")]
    assert [supports(target, "tma", toolkit=each) for target, each in cells] == [False, True, True]
    assert route("A100", toolkit="12.6", require=["elect"]).min_ptx_version == "8.5"


def test_a_caveat_may_be_about_one_target_of_a_gpu(overlay):
    overlay((oracles.ROOT / "tests/vectors/overlay_format_1.yaml").read_text())
    details = archroute.architecture("99.0").target_details
    assert ["tma" in details[name].caveats for name in ("sm_990", "sm_990a")] == [False, True]


def test_a_target_is_described_by_the_last_toolkit_that_knows_it():
    details = archroute.architecture("Thor").target_details["sm_101a"]
    assert (details.toolkits, details.features["ld_256bit"]) == (("12.8", "12.9"), "8.8")


def test_the_ptx_that_restores_a_target_is_this_toolkits():
    # ptxas 13.0 takes sm_88 from PTX 7.3, and later ones only from 9.0.
    found = route("8.8", toolkit="13.1", max_ptx="8.0")
    assert found.degraded
    assert "9.0" in found.notices[0].remedy

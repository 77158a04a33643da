"""A list for each kernel, from GPUs or from an arch list."""

import pickle
import re

import httpx
import oracles
import pytest
import shipped

from archroute import InvalidInput, NoRoute, check, plan, supports

FLEET = ["A100", "H100", "B200", "B300", "RTX 5090", "GB10"]
KERNELS = {"fa3": ["wgmma"], "fp4": ["mma_block_scale"], "umma": ["tcgen05_mma"], "generic": []}


def kernel(needs, gpus=(), **options):
    return plan(gpus, kernels={"k": needs}, **{"toolkit": "13.0", **options}).kernels["k"]


def spelt(found):
    return " ".join([name[3:] for name in found.targets] + [f"{name[3:]}+" for name in found.ptx])


def codes(found):
    return [each.code for each in found.notices]


def test_each_kernel_is_built_for_the_gpus_that_can_run_it():
    found = plan(FLEET, toolkit="13.0", kernels=KERNELS)
    assert {name: spelt(each) for name, each in found.kernels.items()} == {
        "fa3": "90a",
        "fp4": "120f",
        "umma": "100f",
        "generic": "80 90a 100f 120f",
    }
    assert found.targets == plan(FLEET, toolkit="13.0").targets
    for name, each in found.kernels.items():
        assert sorted([*each.covers, *each.skipped]) == sorted(found.covers)
        assert all(supports(t, need) for t in each.targets for need in KERNELS[name])
    assert found.kernels["fa3"].skipped["10.0"] == "GPU 10.0 lacks wgmma."
    assert found.kernels["fp4"].formats["torch"] == "12.0a;12.1a"
    assert "kernel_not_built" not in codes(found)
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_toolkit_that_is_too_old_is_told_apart_from_a_gpu_that_lacks_it():
    found = plan(["H100", "5090", "GB10"], toolkit="12.8", kernels={"fp4": "mma_block_scale"})
    skipped = found.kernels["fp4"].skipped
    assert ("toolkit 12.9" in skipped["12.1"], "toolkit" in skipped["9.0"]) == (True, False)
    (told,) = (each for each in found.notices if each.code == "kernel_not_built")
    assert (told.data["gpus"], told.data["kernels"]) == (("12.1",), ("fp4",))
    assert "12.1" in kernel(["mma_block_scale"], ["5090", "GB10"], toolkit="12.9").covers


@pytest.mark.parametrize("source", [{"gpus": ["A100"]}, {"arch_list": "8.0+PTX"}])
def test_a_kernel_that_no_gpu_can_run_has_no_list(source):
    found = plan(**source, kernels={"fa3": ["wgmma"]}, forward=True)
    fa3 = found.kernels["fa3"]
    assert (spelt(fa3), dict(fa3.covers), list(fa3.skipped)) == ("", {}, ["8.0"])
    assert dict(fa3.formats) == dict.fromkeys(found.formats)
    assert any(each.startswith("Kernel fa3: None of the GPUs") for each in found.warnings)


@pytest.mark.parametrize(
    ("text", "needs", "options", "expected"),
    [
        ("8.0;9.0;10.0", "wgmma", {}, "90a"),
        ("8.0;8.6;9.0a;12.0+PTX", "", {}, "80 86 90a 120 120+"),
        ("9.0", "wgmma", {"toolkit": "11.8"}, ""),
        ("9.0;12.0", "mma_block_scale", {}, "120f"),
        ("9.0;12.0", "mma_block_scale", {"toolkit": "12.8"}, "120a"),
        ("12.0a", "mma_block_scale", {}, "120a"),
        ("12.0;12.1", "mma_sparse_fp4", {}, "120a 121a"),
        ("10.0f", "tcgen05_sparse_fp4", {}, "100a 103a"),
        ("10.0f", "tcgen05_ld_red", {"toolkit": "13.4"}, "103f"),
        ("101-real", "tcgen05_mma", {"toolkit": "12.8"}, "101a"),
        ("8.0+PTX;9.0+PTX", "tma", {}, "90 90+"),
        ("9.0+PTX", "wgmma", {}, "90a"),
        ("90-virtual", "wgmma", {}, "90a+"),
        ("8.0;9.0", "tma", {"forward": True}, "90 90+"),
        ("8.0;9.0;12.0", "", {"require": ["tma"]}, "90 120"),
        ("8.0;9.0", "", {"keep": "features"}, "80 90 90a"),
        ("10.3", "", {"keep": "features", "gpus": ["10.7"]}, "103f"),
    ],
)
def test_a_kernels_share_of_a_list(text, needs, options, expected):
    assert spelt(kernel(needs, arch_list=text, **options)) == expected


@pytest.mark.parametrize(
    ("gpus", "needs", "options", "expected"),
    [
        ("B200,B300", "tcgen05_mma", {"keep": "features"}, "100a 103a"),
        ("B200,B300", "tcgen05_mma", {"require": ["cvt_stochastic"]}, "100a 103a"),
        ("B200,B300", "tcgen05_i8", {}, "100a"),
        ("A100,4090", "mma_fp8", {}, "89"),
        ("A100,H100", "tma", {"forward": True}, "90a 90+"),
        ("A100,H100", "wgmma", {"forward": True}, "90a"),
        (f"H100,{shipped.UNKNOWN_GPU}", "tma", {}, "90a 121+"),
        (f"H100,{shipped.UNKNOWN_GPU}", "wgmma", {}, "90a"),
    ],
)
def test_a_kernels_list_for_gpus(gpus, needs, options, expected):
    assert spelt(kernel(needs, gpus, **options)) == expected


def test_what_a_kernels_list_gives_up_is_said():
    assert "forward_ptx_lacks_features" in codes(kernel("wgmma", arch_list="9.0+PTX"))
    assert "forward_ptx_lacks_features" in codes(kernel("wgmma", ["H100"], forward=True))
    assert "forward_ptx_lacks_features" not in codes(kernel("tma", arch_list="8.0+PTX;9.0+PTX"))
    assert "family_macros" in codes(kernel("tcgen05_mma", arch_list="10.0"))
    assert "family_macros" not in codes(kernel("tcgen05_mma", arch_list="10.0f"))
    narrower = kernel("mma_sparse_fp4", arch_list="12.0")
    assert narrower.notices[0].data["gpus"] == ("12.1",)
    unlisted = kernel("mma_fp8", ["4090", "H100"], arch_list="8.0;9.0")
    assert unlisted.skipped["8.9"].endswith("Add sm_89.")
    assert unlisted.caveats["9.0"].startswith("mma_fp8 is emulated")


def test_a_kernels_ptx_is_held_against_the_driver():
    found = plan(
        ["4090@570"], toolkit="12.9", arch_list="80-real;89-virtual", kernels={"k": "mma_fp8"}
    )
    (told,) = (each for each in found.notices if each.code == "driver_cannot_load")
    assert told.data["kernels"] == ("k",)


def test_kernels_of_a_list_are_for_the_hosts_toolkit(drivers_ptxas):
    assert plan(arch_list="9.0", kernels={"k": []}).toolkit == "13.0"


def test_cmake_reaches_each_kernel():
    found = kernel("tcgen05_mma", FLEET, cmake="3.25.1")
    assert found.formats["cmake"] == "100a-real;103a-real"


def test_require_binds_every_gpu_whatever_the_kernels():
    with pytest.raises(NoRoute):
        kernel([], FLEET, require=["tma"])


@pytest.mark.parametrize(
    ("kernels", "cause"),
    [
        (["wgmma"], "does not map"),
        ({"k": ["wgma"]}, "Kernel 'k': Unknown feature"),
        ({"k": 5}, "Unknown feature"),
        ({" ": []}, "not a kernel's name"),
        ({7: []}, "not a kernel's name"),
        ({"a\tb": []}, "not a kernel's name"),
        ({"a\x1b[2J": []}, "not a kernel's name"),
        ({"k" * 201: []}, "not a kernel's name"),
        (dict.fromkeys(map(str, range(101)), ()), "more than 100"),
    ],
)
def test_bad_kernels_are_named(kernels, cause):
    with pytest.raises(InvalidInput, match=cause):
        plan(["H100"], kernels=kernels)


def test_the_capabilities_of_a_plan_with_kernels_are_limited():
    with pytest.raises(InvalidInput, match="at most 64"):
        kernel([], [f"{major}.0" for major in range(30, 95)])


@pytest.mark.oracle
def test_the_three_doors_agree(cli, service):
    kernels = {"Flash Attn-3": ["tma", "wgmma", "clusters"], "generic": []}
    expected = plan(FLEET, toolkit="13.0", keep="features", kernels=kernels).to_dict()
    typed = ["Flash Attn-3 = wgmma, TMA", "generic=", "Flash Attn-3=clusters"]
    options = [f"--kernel={each}" for each in typed] + ["--toolkit=13.0", "--keep=features"]
    assert cli("plan", *FLEET, *options, "--json").json() == expected
    body = {"gpus": FLEET, "toolkit": "13.0", "keep": "features", "kernels": kernels}
    assert httpx.post(f"{service.url}/v1/plan", json=body, trust_env=False).json() == expected
    assert "GPU 8.0 lacks clusters, tma and wgmma." in cli("plan", *FLEET, *options).out


def test_one_format_is_a_line_for_each_kernel_that_is_built(cli):
    def lists(*options):
        return cli("plan", "A100", "4090", "--toolkit", "13.0", *options)

    done = lists("--kernel=fa3=wgmma", "--kernel=fp8=mma_fp8", "--kernel=all=", "--format=cmake")
    assert (done.status, done.out) == (0, "fp8\t89-real\nall\t80-real\n")
    assert ("Kernel fa3" in done.err, "loses" in done.err) == (True, False)
    nothing = lists("--kernel=fa3=wgmma", "--format=torch")
    assert (nothing.status, nothing.out) == (1, "")
    refused = lists("--kernel=k=", "--forward", "--format=flashinfer")
    assert (refused.status, refused.out, "Kernel k" in refused.err) == (1, "", True)
    unfinished = lists("--kernel", "fa3")
    assert (unfinished.status, "fa3=wgmma" in unfinished.err) == (2, True)


INSTRUCTIONS = {
    "wgmma": "wgmma.fence.sync.aligned;",
    "tensor_memory": "tcgen05.wait::ld.sync.aligned;",
    "setmaxnreg": "setmaxnreg.dec.sync.aligned.u32 40;",
}


@pytest.mark.oracle
@pytest.mark.parametrize("need", INSTRUCTIONS)
def test_nvcc_builds_an_unguarded_kernel_from_its_list_alone(need, tmp_path):
    source = f'__global__ void k() {{ asm volatile("{INSTRUCTIONS[need]}"); }}\n'
    (tmp_path / "k.cu").write_text(source)
    options = {"arch_list": "8.0;9.0;10.0;12.0+PTX", "toolkit": oracles.TOOLS_RELEASE}
    whole = plan(FLEET, **options, kernels={"k": [need]})

    def builds(found):
        flags = found.formats["nvcc"].split()
        return oracles.nvcc("-fatbin", "k.cu", *flags, cwd=tmp_path).returncode == 0

    assert (builds(whole), builds(whole.kernels["k"])) == (False, True)
    native = [g for g in whole.covers if check(tmp_path / "k.fatbin", g).verdict == "native"]
    assert native == list(whole.kernels["k"].covers)


def test_only_the_gpus_that_need_another_toolkit_are_said_to():
    found = plan(arch_list="8.0+PTX", kernels={"fp8": ["mma_fp8"]}, toolkit="13.0")
    (remedy,) = (n.remedy for n in found.notices if "to the list" in (n.remedy or ""))
    assert remedy.startswith("Add 8.9, 9.0, ")
    first = {
        gpu: shipped.FACTS["architectures"][gpu]["targets"][shipped.target(gpu)]["since"]
        for gpu in shipped.GPUS
    }
    too_new = [gpu for gpu, release in first.items() if shipped.numbers(release) > (13, 0)]
    named = re.fullmatch(r"Add .* to the list\. For (.*), CUDA 13\.0 will not do\.", remedy)[1]
    assert re.findall(r"\d+\.\d", named) == too_new

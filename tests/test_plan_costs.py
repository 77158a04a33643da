"""What a plan takes from each GPU, and the plan that takes nothing."""

import functools
import itertools
import re

import oracles
import pytest
import shipped

import archroute
from archroute import InvalidInput, NoRoute, plan, route, supports
from archroute._model.target import Target
from archroute._model.version import Version
from archroute._verify import probe

CASES = [
    (["5090", "GB10"], "12.8", "12.0", "mma_block_scale", "FP4 tensor cores", "sm_120a"),
    (["A100", "4090"], "13.0", "8.9", "mma_fp8", "FP8 tensor cores", "sm_89"),
    (["B200", "B300"], "13.0", "10.0", "tcgen05_i8", "int8 on tcgen05", "sm_100a"),
]


def notices(found, code):
    return [each for each in found.notices if each.code == code]


@pytest.mark.parametrize(("gpus", "toolkit", "gpu", "feature", "words", "cure"), CASES)
def test_a_loss_is_told_with_remedies_that_work(gpus, toolkit, gpu, feature, words, cure):
    found = plan(gpus, toolkit=toolkit)
    assert found.lost_features[gpu][0] == feature
    told = found.notices[0]
    assert (told.code, told.data["gpus"]) == ("features_lost", (gpu,))
    assert f"loses {words} ({feature})" in told.message
    assert len(str(told)) < 240
    assert f"build {cure} too" in told.remedy
    assert "--keep features" in told.remedy

    by_hand = plan(gpus, toolkit=toolkit, arch_list=" ".join([*found.targets, cure]))
    assert by_hand.lost_features[gpu] == ()
    kept = plan(gpus, toolkit=toolkit, keep="features")
    assert list(kept.lost_features.values()) == [(), ()]
    assert (kept.covers[gpu], notices(kept, "features_lost")) == (cure, [])


def test_lesser_losses_share_one_notice_after_the_major_ones():
    found = plan(["A100", "3090", "8.8", "4090"], toolkit="13.0")
    told = [(each.data["gpus"], each.data["highlights"][:1]) for each in found.notices]
    assert told == [(("8.9",), ("FP8 tensor cores",)), (("8.6", "8.8"), ())]
    assert (found.lost_features["8.0"], found.lost_features["8.6"]) == ((), ("minmax_xorsign",))


@pytest.mark.parametrize(
    ("gpu", "text", "toolkit", "loads", "lost", "remedy"),
    [
        ("H100", "9.0", None, "sm_90", "wgmma", "build sm_90a."),
        ("4090", "80-real;89-virtual", None, "sm_80", "mma_fp8", "build sm_89."),
        ("4090", "arch=compute_80,code=sm_89", None, "sm_89", "mma_fp8", "from its own PTX"),
        ("B300", "100f-real;103-real", None, "sm_103", "tensor_memory", "build sm_103a."),
        ("B200", "9.0+PTX", "12.4", "sm_90", "tensor_memory", "such as CUDA 12.8"),
        ("10.7", "10.3", "13.0", "sm_103", "tensor_memory", "sm_103f in place of sm_103."),
    ],
)
def test_a_list_gives_a_gpu_what_it_really_loads(gpu, text, toolkit, loads, lost, remedy):
    found = plan([gpu], arch_list=text, toolkit=toolkit)
    ((capability, target),) = found.covers.items()
    assert (target, lost in found.lost_features[capability]) == (loads, True)
    assert remedy in notices(found, "features_lost")[0].remedy
    with pytest.raises(NoRoute, match=f"does not give {lost}"):
        plan([gpu], arch_list=text, toolkit=toolkit, require=[lost])


def test_a_list_may_be_the_one_that_pytorch_reports():
    found = plan(["4090"], arch_list=["sm_80", "sm_90", "compute_90"], kernels={"fa3": ["wgmma"]})
    assert (found.covers["8.9"], found.kernels["fa3"].targets) == ("sm_80", ("sm_90a",))


def test_a_gpu_that_loads_nothing_loses_everything():
    found = plan(["H100", "GB10"], arch_list="9.0a", toolkit="13.0")
    assert set(found.lost_features["12.1"]) == route("GB10", toolkit="13.0").features
    assert found.notices[0].code == "gpu_not_covered"
    assert found.notices[0].remedy == "Build sm_121a."


def test_a_list_is_held_in_a_toolkit_that_builds_it():
    found = plan(["V100", "Thor"], arch_list="70-real;101a-real", require=["wmma"])
    assert (found.toolkit, dict(found.lost_features)) == ("12.9", {"7.0": (), "11.0": ()})


def test_a_list_that_no_toolkit_builds_says_so():
    (told,) = notices(plan(arch_list="70-real;110-real"), "tool_would_refuse")
    assert told.data["item"] == "sm_70"


def test_a_list_tells_of_what_the_toolkit_withholds():
    found = plan(["GB10"], arch_list="12.0", toolkit="12.8")
    assert found.lost_features["12.1"] == ()
    assert "mma_block_scale" in notices(found, "degraded")[0].data["lost_features"]


def test_require_is_held_against_a_list_without_gpus():
    with pytest.raises(NoRoute, match=r"wgmma to GPU 8\.0 and 9\.0") as refusal:
        plan(arch_list="8.0;9.0", require=["wgmma"])
    assert "sm_90a" in refusal.value.remedy
    partly = plan(arch_list="8.0;9.0;9.0a+PTX", require=["wgmma"])
    assert notices(partly, "list_lacks_features")[0].data["gpus"] == ("8.0",)
    assert not notices(plan(arch_list="9.0;9.0a", require=["wgmma"]), "list_lacks_features")
    assert notices(plan(arch_list="90;90a-real", require=["wgmma"]), "forward_ptx_lacks_features")


def test_keeping_features_holds_a_list_against_the_gpus_that_it_names():
    assert plan(arch_list="8.0;9.0").lost_features == {}
    found = plan(arch_list="8.0;9.0", keep="features")
    assert found.targets == ("sm_80", "sm_90")
    assert (found.lost_features["8.0"], found.lost_features["9.0"][0]) == ((), "wgmma")


def test_forward_ptx_counts_when_a_list_is_held():
    found = plan(["GB10"], arch_list="8.0;9.0a", forward=True)
    assert (found.covers["12.1"], "mma_block_scale" in found.lost_features["12.1"]) == (
        "sm_90",
        True,
    )


def test_a_plan_tells_of_a_product_without_tensor_cores():
    assert notices(plan(["T4", "GTX 1650"], toolkit="13.0"), "no_tensor_cores")


@pytest.mark.parametrize("keep", ["all", "", None, ["features"]])
def test_a_bad_keep_names_the_choices(keep):
    with pytest.raises(InvalidInput) as refusal:
        plan(["H100"], keep=keep)
    assert "pipeline or features" in refusal.value.remedy


def test_one_format_brings_only_the_warnings_that_are_true_of_it(cli):
    def said(*options):
        return cli("plan", "B200", "B300", "--toolkit", "13.0", *options).err

    for words in ("tcgen05_i8", "__CUDA_ARCH_FEAT_SM100_ALL"):
        assert words in said()
        assert words in said("--format", "cmake")
        assert words not in said("--format", "torch")  # it has sm_100a and sm_103a
        assert words not in said("--format", "cmake", "--cmake", "3.25.1")
        assert words not in said("--keep", "features")
    assert "PyTorch" not in said("--format", "nvcc")


def parts(target):
    digits, suffix = re.fullmatch(r"sm_(\d+)([af]?)", target).groups()
    return int(digits), ["", "f", "a"].index(suffix)


def loaded_by(gpu, targets):
    """The rule, told again apart from the planner's. `test_nvlink_...` holds both to a tool."""
    number = int(gpu.replace(".", ""))
    is_jetson = "jetson" in shipped.FACTS["architectures"][gpu]

    def runs(target):
        own, suffix = parts(target)
        is_shared = own // 10 == number // 10 and own < number and suffix < 2 and not is_jetson
        return own == number or is_shared

    return max(filter(runs, targets), key=parts, default=None)


@functools.cache
def features_of(target, toolkit):
    return {name for name in shipped.FACTS["features"] if supports(target, name, toolkit=toolkit)}


@pytest.mark.oracle  # for its time
@pytest.mark.parametrize("toolkit", ["12.8", "12.9", "13.0", "13.4"])
@pytest.mark.parametrize("major", [8, 10, 12])
def test_no_smaller_list_keeps_every_feature(major, toolkit):
    family = shipped.gpus_with("", major)
    pool = [
        target
        for gpu in family
        for target, facts in shipped.FACTS["architectures"][gpu]["targets"].items()
        if shipped.numbers(facts["since"]) <= shipped.numbers(toolkit)
    ]
    own = {gpu: route(gpu, toolkit=toolkit).features for gpu in family}

    def keeps_all(gpus, targets):
        picks = {gpu: loaded_by(gpu, targets) for gpu in gpus}
        return all(pick and own[gpu] <= features_of(pick, toolkit) for gpu, pick in picks.items())

    for count in range(1, len(family) + 1):
        for gpus in itertools.combinations(family, count):
            found = plan(gpus, toolkit=toolkit, keep="features")
            assert keeps_all(gpus, found.targets), gpus
            smaller = itertools.combinations(pool, len(found.targets) - 1)
            assert not any(keeps_all(gpus, targets) for targets in smaller), gpus


def test_keeping_features_shares_a_target_where_nothing_is_lost():
    assert plan(["3090", "8.8"], toolkit="13.0", keep="features").targets == ("sm_86",)


def assembled(toolkit, target, names):
    """Those of the features for which the real ptxas takes one of the probes."""
    header = probe.header(Target.of(target), Version.of(shipped.ptx_of(toolkit)))
    probes = {each.name: each.probes for each in archroute.features()}

    def assembles(statements):
        text = header + probe.kernel("k", statements)
        return oracles.assemble(toolkit, text, f"--gpu-name={target}")[0] is not None

    return {name for name in names if any(map(assembles, probes[name]))}


@pytest.mark.oracle
@pytest.mark.parametrize(("gpus", "toolkit", "gpu"), [case[:3] for case in CASES])
def test_the_losses_are_what_ptxas_refuses(gpus, toolkit, gpu):
    found, own = plan(gpus, toolkit=toolkit), route(gpu, toolkit=toolkit)
    refused = own.features - assembled(toolkit, found.covers[gpu], own.features)
    assert set(found.lost_features[gpu]) == refused
    kept = plan(gpus, toolkit=toolkit, keep="features").covers[gpu]
    assert assembled(toolkit, kept, refused) == refused


@pytest.mark.oracle
@pytest.mark.parametrize(
    "targets",
    ["sm_100f sm_103", "sm_103 sm_103a", "sm_100f sm_103a", "sm_100 sm_103f", "sm_100f sm_100a"],
)
def test_nvlink_picks_what_the_plan_says_is_loaded(targets, tmp_path):
    """Each cubin holds a kernel of its own name. nvlink reads a fatbin as the driver's stand-in."""
    images = []
    for target in targets.split():
        text = probe.header(Target.of(target), Version(9, 0)) + probe.kernel(f"from_{target}", "")
        cubin, _ = oracles.assemble(oracles.TOOLS_RELEASE, text, "-c", f"--gpu-name={target}")
        (tmp_path / target).write_bytes(cubin)
        images.append(f"--image3=kind=elf,sm={target[3:]},file={target}")
    oracles.succeed(oracles.cuda("fatbinary"), "--create=k.fatbin", "-64", *images, cwd=tmp_path)
    covers = plan(["10.3", "10.7"], arch_list=targets).covers
    assert len(covers) == 2
    for gpu, target in covers.items():
        arch = f"-arch={shipped.target(gpu, 'a')}"
        oracles.succeed(oracles.cuda("nvlink"), arch, "k.fatbin", "-o", "out", cwd=tmp_path)
        linked = set(re.findall(r"from_(sm_\d+[af]?)", (tmp_path / "out").read_text("latin-1")))
        assert linked == {target} == {loaded_by(gpu, targets.split())}


@pytest.mark.oracle
def test_nvcc_defines_the_macros_as_the_notice_says(tmp_path):
    (told,) = notices(plan(["B200", "B300", "5090", "GB10"], toolkit="13.0"), "family_macros")
    advised = re.search(r"`(__CUDA\w+ == \d+)`", told.remedy)[1]

    def holds(target, condition):
        (tmp_path / "k.cu").write_text(f"#if {condition}\nint it_holds;\n#endif\n")
        done = oracles.nvcc(
            "-E", f"-gencode=arch=compute_{target[3:]},code={target}", "k.cu", cwd=tmp_path
        )
        assert done.returncode == 0, done.stderr
        return "it_holds" in done.stdout

    assert told.data["targets"] == ("sm_100f", "sm_120f")
    for target, macro in zip(told.data["targets"], told.data["macros"], strict=True):
        assert not holds(target, f"defined({macro})")
        assert holds(target.replace("f", "a"), f"defined({macro})")
    assert [holds(each, advised) for each in ("sm_100f", "sm_100a", "sm_100")] == [
        True,
        True,
        False,
    ]


def test_with_a_cmake_the_command_warns_of_that_list_alone(cli):
    done = cli("plan", "B200", "B300", "--toolkit", "13.0", "--cmake", "3.25")
    assert done.err.count("warning:") == 1
    assert "CMake 3.25 refuses sm_100f" in done.err
    assert "Only the cmake list's warnings" in done.out


def test_what_the_toolkit_withholds_is_not_blamed_on_the_list():
    (said,) = (n for n in plan(["5090", "GB10"], toolkit="12.8").notices if n.code == "degraded")
    assert said.message.startswith("GPU 12.1 is degraded whatever the list: ptxas 12.8 does not")

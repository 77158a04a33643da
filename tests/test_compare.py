"""`compare`, and the data that says which features matter."""

import pytest
import shipped

from archroute import InvalidInput, NoRoute, compare, route
from archroute._database.database import current_database
from archroute._routing.highlights import by_group


def codes(found):
    return [each.code for each in found.notices]


@pytest.mark.parametrize(
    ("a", "b", "toolkit"),
    [
        ("B200", "5090", "13.0"),
        ("5090", "GB10", "12.8"),
        ("V100", "B200", None),
        ("K80", "B200", None),
    ],
)
def test_it_is_the_difference_of_the_two_routes(a, b, toolkit):
    found, back = compare(a, b, toolkit=toolkit), compare(b, a, toolkit=toolkit)
    old, new = route(a, toolkit=toolkit), route(b, toolkit=toolkit)
    assert set(found.lost) == old.features - new.features
    assert set(found.gained) == new.features - old.features
    assert (found.lost, found.gained) == (back.gained, back.lost)
    assert found.pipelines == (old.pipeline, new.pipeline)
    assert found.toolkits == (old.toolkit, new.toolkit)


def test_a_type_that_moves_to_another_instruction_is_no_loss():
    found = compare("B200", "RTX 5090", toolkit="13.0")
    assert found.highlights["FP4 tensor cores"] == ["tcgen05_nvfp4", "mma_block_scale"]
    assert found.highlights["tensor memory"] == ["tensor_memory", None]
    assert "BF16 tensor cores" not in found.highlights
    assert found.limits["smem_per_block_optin"] == [227 * 1024, 99 * 1024]
    assert ("regs_per_sm" in found.limits, found.unknown_limits, codes(found)) == (False, (), [])


def test_what_becomes_emulated_is_a_loss_though_it_assembles():
    found = compare("4090", "H100", toolkit="13.0")
    assert found.lost == ()
    assert found.highlights["int4 tensor cores"] == ["mma_int4_k64", None]
    before, after = found.caveats["mma_fp8"]
    assert (before, after.split(":")[0]) == (None, "emulated")
    assert "mma_fp8" in compare("A100", "H100", toolkit="13.0").caveats


def test_a_product_without_tensor_cores_loses_them():
    found = compare("T4", "GTX 1650", toolkit="13.0")
    assert found.highlights["FP16 tensor cores"] == ["mma_f16", None]
    assert codes(found) == ["no_tensor_cores"]


@pytest.mark.parametrize(("a", "b"), [("Xavier", "K80"), ("H100", shipped.UNKNOWN_GPU)])
def test_unknown_limits_do_not_pass_as_equal(a, b, cli):
    found = compare(a, b)
    assert "smem_per_sm" in found.unknown_limits
    assert "limits_unknown" in codes(found)
    assert "the same" not in cli("compare", a, b).out


def test_an_unknown_gpu_is_not_taken_to_be_free_of_caveats():
    found = compare("H100", shipped.UNKNOWN_GPU, toolkit="13.0")
    assert "int4 tensor cores" not in found.highlights


def test_a_loss_that_is_the_toolkits_says_so():
    found = compare("5090", "GB10", toolkit="12.8")
    assert found.lost[0] == "mma_block_scale"
    assert (codes(found), found.notices[0].data["gpu"]) == (["degraded"], "12.1")
    with pytest.raises(NoRoute, match="toolkit is at fault"):
        compare("V100", "H100", toolkit="13.0")
    with pytest.raises(InvalidInput, match="Two GPUs"):
        compare("H100", None)


@pytest.mark.parametrize(
    ("words", "gpus"),
    [
        ("B200 RTX 5090", "10.0 12.0"),
        ("RTX 4090 RTX 5090", "8.9 12.0"),
        ("H100 NVL NVIDIA GeForce RTX 3080 Ti", "9.0 8.6"),
        ("RTX 6000 Ada Jetson AGX Orin", "8.9 8.7"),
        ("H100 vs RTX 5090", "9.0 12.0"),
        ("H100, RTX 5090", "9.0 12.0"),
        ("H100,B200", "9.0 10.0"),
        ("9,0 12,1", "9.0 12.1"),
        ("sm_90a 12.1", "9.0 12.1"),
    ],
)
def test_names_need_no_quotes(words, gpus, cli):
    printed = cli("compare", *words.split(), "--toolkit", "13.0", "--json").json()
    assert printed == compare(*gpus.split(), toolkit="13.0").to_dict()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "two GPUs"),
        ("H100", "two GPUs"),
        ("RTX 5090", "two GPUs"),
        ("A100,H100,B200", "two GPUs"),
        ("A100 H100 B200", "not two known GPUs"),
        ("H100 H1000", "Unknown GPU 'h1000'"),
        ("B200 RTX 6000", "ambiguous"),
        ("H100 " * 200, "at most 200"),
    ],
    ids=lambda value: value[:20],
)
def test_anything_but_two_gpus_is_refused(words, cause, cli):
    done = cli("compare", *words.split())
    assert (done.status, done.out, cause in done.err) == (2, "", True)


def test_the_first_lines_are_the_answer_and_the_features_wait_for_v(cli):
    short, long = (cli("compare", "H100", "5090", "--toolkit=13.0", *v).out for v in ([], ["-v"]))
    assert short.index("warpgroup MMA") < short.index("FP4 tensor") < short.index("101,376")
    assert (len(short.splitlines()) < 20, "wgmma_sparse" in short) == (True, False)
    found = compare("H100", "5090", toolkit="13.0")
    assert all(name in long for name in (*found.lost, *found.gained, *found.caveats))


def test_few_features_are_without_a_heading():
    groups = by_group(current_database(), shipped.FACTS["features"])
    assert sorted(name for names in groups.values() for name in names) == sorted(
        shipped.FACTS["features"]
    )
    assert list(groups) == [*shipped.FACTS["feature_groups"], "other"]
    assert len(groups["other"]) < 10


@pytest.mark.oracle  # for its time
def test_an_overlay_can_say_what_matters(overlay):
    overlay("format: 1\nhighlights: {signed minima: {features: [minmax_xorsign]}}")
    assert compare("3090", "A100").highlights["signed minima"] == ["minmax_xorsign", None]


@pytest.mark.oracle  # for its time
@pytest.mark.parametrize(
    "text", ["highlights: {x: {features: [no]}}", "feature_groups: {x: [no*]}"]
)
def test_an_overlays_heading_must_have_features(text, overlay):
    overlay(f"format: 1\n{text}")
    with pytest.raises(InvalidInput, match="line 2"):
        compare("3090", "A100")


@pytest.mark.parametrize(
    ("a", "b", "targets", "feature"),
    [
        ("sm_120a", "sm_120", ("sm_120a", "sm_120"), "mma_block_scale"),
        ("9.0a", "9.0", ("sm_90a", "sm_90"), "wgmma"),
        ("sm_100a", "sm_100f", ("sm_100a", "sm_100f"), "tcgen05_i8"),
        ("B200", "sm_103f", ("sm_100a", "sm_103f"), "tcgen05_i8"),
        ("sm_90", "sm_100", ("sm_90a", "sm_100a"), "wgmma"),
    ],
)
def test_a_suffix_names_a_target(a, b, targets, feature):
    found = compare(a, b, toolkit="13.0")
    assert (found.targets, feature in found.lost) == (targets, True)


def test_a_named_target_has_its_own_pipeline_and_must_be_in_the_toolkit():
    assert compare("sm_90a", "sm_90", toolkit="13.0").pipelines == ("wgmma", "mma_v2")
    with pytest.raises(NoRoute, match="does not know sm_100f"):
        compare("sm_100f", "sm_100a", toolkit="12.8")

"""A route or a target gets only what that target has."""

import pytest

from archroute import InvalidInput, NoRoute, route
from archroute.kernel import TensorMemory, select_mma

K96, INT8 = ("mxfp4", (128, 128, 384)), ("s8", (128, 128, 64))


def plan(gpu, dtype="f16", tile=(128, 128, 64), **options):
    return select_mma(gpu, dtype, dtype, tile=tile, **options)


@pytest.mark.parametrize(("name", "case"), [("sm_103f", K96), ("sm_100f", INT8), ("10.0F", INT8)])
def test_a_target_given_as_the_gpu_gets_a_notice(name, case):
    (said,) = plan(name, *case, toolkit="13.0").notices
    assert (said.code, said.remedy) == (
        "suffix_ignored",
        f'Give target="{said.data.target}" as well.',
    )
    assert plan(name, *case, toolkit="13.0", target=said.data.target).notices == ()


@pytest.mark.parametrize("name", ["sm_100a", "sm_100", "B200"])
def test_no_suffix_is_lost(name):
    assert plan(name, toolkit="13.0").notices == ()


@pytest.mark.parametrize(
    ("gpu", "target", "case", "pipeline", "k"),
    [
        ("B300", "sm_103a", K96, "tmem", 96),
        ("B300", "sm_103f", K96, "tmem", 64),
        ("10.7", "sm_107f", K96, "tmem", 128),
        ("10.7", "sm_100f", K96, "tmem", 64),
        ("B200", "sm_100a", INT8, "tmem", 32),
        ("B200", "sm_100f", INT8, "mma_v2", 32),
        ("B200", "sm_100", (), "mma_v2", 16),
        ("H100", "sm_90", (), "mma_v2", 16),
        ("H100", "compute_75", (), "mma_v2", 8),
    ],
)
def test_a_target(gpu, target, case, pipeline, k):
    found = plan(gpu, *case, target=target, toolkit="latest")
    assert (found.pipeline, found.shape[2], found.notices) == (pipeline, k, ())
    assert found.smem_limit == route(gpu).limits.smem_per_block_optin


def test_ptx_for_an_older_target_is_emulated_where_it_runs():
    ada, hopper = (plan(gpu, "e4m3", target="sm_89", toolkit="13.0") for gpu in ("L4", "H100"))
    assert (ada.native, hopper.widened_to) == (True, "f16")


def test_a_family_route_stays_one_under_another_toolkit():
    family = route("B200", toolkit="13.0", portability="family")
    for toolkit in (None, "13.0", "12.9"):
        found = plan(family, *INT8, toolkit=toolkit)
        assert (found.target, found.pipeline) == ("sm_100f", "mma_v2")


def test_a_routes_ptx_version_holds():
    old = route("B200", toolkit="13.0", max_ptx="8.7")
    for options in ({}, {"toolkit": "13.0"}, {"target": "sm_100a"}):
        assert plan(old, "nvfp4", **options).instruction.endswith("scale_vec::4X")
    with pytest.raises(NoRoute, match=r"needs PTX 8\.8"):
        plan(old, target="sm_100f")


@pytest.mark.parametrize(
    ("gpu", "target", "error", "cause"),
    [
        ("H100", "sm_100a", InvalidInput, "does not run code for sm_100a. Use sm_90 or sm_90a"),
        ("B300", "sm_100a", InvalidInput, "does not run"),
        ("B200", "sm_103f", InvalidInput, "does not run"),
        ("RTX 5090", "sm_100f", InvalidInput, "does not run"),
        ("H100", "H100", InvalidInput, "not a target"),
        ("H100", "sm_90f", InvalidInput, "No toolkit"),
        ("B200", "sm_100f", NoRoute, "12.8 does not know sm_100f. Use a toolkit from 12.9"),
    ],
)
def test_a_target_that_cannot_be_had(gpu, target, error, cause):
    with pytest.raises(error, match=cause):
        plan(gpu, target=target, toolkit="12.8")


def test_tensor_memory_needs_a_route_that_has_it():
    with pytest.raises(NoRoute, match="sm_100, has no tensor memory"):
        TensorMemory(route("B200", toolkit="13.0", portability="forward"))
    # Going past 512 columns takes an instruction that CUDA 13.0 lacks.
    old, new = (TensorMemory(route("10.7", toolkit=each)) for each in ("13.0", "latest"))
    assert (old.capacity, new.capacity) == (512, 576)


def test_a_family_build_gets_the_tensor_memory_that_all_its_gpus_have():
    def plan(target):
        return select_mma("10.7", "nvfp4", "nvfp4", tile=(256, 256, 64), target=target)

    assert 512 < plan("sm_107a").tmem_columns <= 576
    assert (plan("sm_107a").fits, plan("sm_100f").fits) == (True, False)
    assert plan("sm_100f").tmem_limit == 512

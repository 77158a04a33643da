"""MMA choice and fit at their edges. The values are worked out from the PTX ISA's tables."""

import json

import pytest

from archroute import NoRoute
from archroute.kernel import InstructionDescriptor, select_mma


def test_a_whole_plan():
    # Each CTA has 128 rows of A and 64 of B, at 64 halves a row: 24,576 bytes a stage.
    plan = select_mma(
        "B200", "f16", "f16", tile=(256, 128, 64), stages=2, cta_group=2, toolkit="13.0"
    ).to_dict()
    expected = {
        "compute_capability": "10.0",
        "target": "sm_100a",
        "toolkit": "13.0",
        "tile": [256, 128, 64],
        "cta_group": 2,
        "widened_to": None,
        "smem_bytes": 49152,
        "tmem_columns": 128,
        "max_stages": 9,
        "nearest_tile": None,
    }
    # As text, where 128 and 128.0 differ.
    assert json.dumps({key: plan[key] for key in expected}) == json.dumps(expected)


@pytest.mark.parametrize(
    ("gpu", "a", "b", "options", "instruction", "shape"),
    [
        ("6.1", "f16", "f16", {"toolkit": "12.9"}, "fma.rn.f32", (1, 1, 1)),
        # Neither type holds the other, and tf32 holds both.
        ("B200", "f16", "bf16", {}, "tcgen05.mma.cta_group::1.kind::tf32", (128, 128, 8)),
        (
            "B200",
            "f16",
            "f16",
            {"accumulator": "f16"},
            "tcgen05.mma.cta_group::1.kind::f16",
            (128, 128, 16),
        ),
        # Hopper has int4 only by emulation, which still beats scalar code.
        ("H100", "s4", "s4", {}, "mma.sync.aligned.m16n8k64.row.col.s32.s4.s4.s32", (16, 8, 64)),
        # PTX 8.7 counts the scales in K = 64, where later versions name the block.
        (
            "B200",
            "nvfp4",
            "nvfp4",
            {"toolkit": "12.8"},
            "tcgen05.mma.cta_group::1.kind::mxf4nvf4.block_scale.scale_vec::4X",
            (128, 128, 64),
        ),
        # Only fp8 has the deep K of 10.7.
        ("10.7", "e4m3", "e5m2", {}, "tcgen05.mma.cta_group::1.kind::f8f6f4", (128, 128, 64)),
        ("10.7", "e4m3", "e3m2", {}, "tcgen05.mma.cta_group::1.kind::f8f6f4", (128, 128, 32)),
        ("10.7", "e3m2", "e4m3", {}, "tcgen05.mma.cta_group::1.kind::f8f6f4", (128, 128, 32)),
    ],
)
def test_the_instruction(gpu, a, b, options, instruction, shape):
    plan = select_mma(gpu, a, b, tile=(128, 128, 128), **options)
    assert (plan.instruction, plan.shape) == (instruction, shape)


def test_a_scale_type_needs_its_target():
    rubin, b200 = (
        select_mma(gpu, "e2m1", "e2m1", tile=(128, 128, 128), scale="ue5m3")
        for gpu in ("10.7", "10.0")
    )
    assert InstructionDescriptor.decode(rubin.descriptors[0], "mxf4nvf4").scale == "ue5m3"
    assert (rubin.widened_to, b200.widened_to) == (None, "bf16")
    assert (
        "kind::mxf4nvf4 is passed over: ue5m3 scales per 16 values need sm_107f." in b200.reasons[0]
    )


def test_the_descriptor_has_the_accumulator_that_was_asked_for():
    plan = select_mma("B200", "f16", "f16", tile=(128, 128, 16), accumulator="f16")
    assert plan.descriptors == (0x08200000,)  # M = 128 and N = 128, with 0 for f16 in bits 4 and 5


@pytest.mark.parametrize(
    ("gpu", "dtype", "tile", "reason"),
    [
        (
            "H100",
            "f16",
            (64, 12, 16),
            "wgmma on f16 is passed over: its N is 8 to 256 in steps of 8",
        ),
        ("B300", "s8", (128, 128, 32), "kind::i8 is passed over: sm_103a lacks tcgen05_i8"),
        (
            "B200",
            "mxfp4",
            (16, 8, 64),
            "mma.sync on scaled e2m1 is passed over: sm_100a lacks mma_b",
        ),
    ],
)
def test_what_was_passed_over(gpu, dtype, tile, reason):
    assert reason in " ".join(select_mma(gpu, dtype, dtype, tile=tile).reasons)


@pytest.mark.parametrize(
    ("options", "tile", "cause", "remedy"),
    [
        ({"cta_group": 2}, (64, 64, 64), "its M is 128 or 256", "Leave out cta_group=2."),
        ({"a_in_tmem": True}, (32, 64, 64), "its M is 64 or 128", "Leave out a_in_tmem."),
    ],
)
def test_an_option_that_needs_tcgen05_says_why_there_is_none(options, tile, cause, remedy):
    with pytest.raises(NoRoute, match=cause) as caught:
        select_mma("B200", "f16", "f16", tile=tile, **options)
    assert caught.value.remedy == remedy


def test_fp4_takes_a_byte_in_tensor_memory_under_a_kind_that_pads():
    # 128 values of a byte each are 32 columns of four bytes.
    plan = select_mma("B200", "e2m1", "e4m3", tile=(128, 128, 128), a_in_tmem=True)
    assert plan.tmem_parts["a"] == 32


@pytest.mark.parametrize(
    ("gpu", "tile", "stages", "nearest"),
    [
        # 49,152 bytes in 1,024 stages leave 24 halves a stage: (8 + 8) * 1 is the most work.
        ("6.1", (8, 8, 64), 1024, (8, 8, 1)),
        ("6.1", (1, 64, 1), 1024, (1, 16, 1)),
        ("6.1", (64, 1, 1), 1024, (16, 1, 1)),
        # 101,376 bytes in 264 stages leave 192 halves: (16 + 8) * 8, the smallest mma.sync.
        ("12.0", (64, 64, 64), 264, (16, 8, 8)),
    ],
)
def test_the_nearest_tile_goes_down_to_the_smallest_instruction(gpu, tile, stages, nearest):
    plan = select_mma(gpu, "f16", "f16", tile=tile, stages=stages, toolkit="12.9")
    assert plan.nearest_tile == nearest
    assert plan.reasons[-1] == "The nearest tile that fits is {}x{}x{}.".format(*nearest)


@pytest.mark.parametrize(
    ("gpu", "pipeline"), [("V100", "mma_v1"), ("A100", "mma_v2"), ("H100", "wgmma")]
)
def test_a_register_mma_names_its_pipeline(gpu, pipeline):
    assert select_mma(gpu, "f16", "f16", tile=(128, 128, 64), toolkit="12.9").pipeline == pipeline

import itertools
import re

import oracles
import pytest
import shipped

import archroute
from archroute import InvalidInput, NoRoute, route
from archroute._model.target import Target
from archroute._model.version import Version
from archroute._verify.measure import Prober
from archroute.kernel import InstructionDescriptor, select_mma


def triton_is_narrower(row):
    """The cases that docs/kernels.md lists."""
    capability, dtype, warps = row["capability"], row["dtype"], row["num_warps"]
    return (
        (capability < 80 and dtype not in ("bf16", "tf32"))
        or (capability == 110 and dtype == "int8" and row["block_m"] >= 64)
        or (dtype == "fp64" and capability in (86, 89, 120, 121))
        or (capability in (90, 100) and warps in (2, 16))
    )


@pytest.mark.parametrize(
    "row", oracles.vectors("triton_aot.jsonl"), ids=lambda r: f"{r['capability']}-{r['dtype']}"
)
def test_tritons_instruction_and_tensor_memory(row):
    a, _, b = row["dtype"].partition("_x_")
    tile = (row["block_m"] // row["num_ctas"], row["block_n"], row["block_k"])
    plan = select_mma(
        row["capability"],
        a,
        b or a,
        tile=tile,
        toolkit="13.4" if row["capability"] > 89 else "12.9",
    )
    theirs = [name.replace(".satfinite", "") for name in row["mma"]]
    if triton_is_narrower(row):
        assert plan.pipeline != "fma"
        assert plan.instruction not in theirs
    elif theirs:
        assert [plan.instruction] == theirs
        assert plan.tmem_allocated == row["tmem_size"]
        if row["b_major"] == "k" and not plan.widened_to:
            assert sorted({f"{value:#010x}" for value in plan.descriptors}) == row["idesc"]
    else:
        assert plan.tmem_columns == row["tmem_size"]
        assert plan.fits is False if row["tmem_size"] else plan.pipeline == "fma"


def test_resource_cases():
    too_big = select_mma("12.0", "f16", "f16", tile=(128, 128, 64), stages=4)
    assert (too_big.smem_bytes, too_big.smem_limit, too_big.fits, too_big.max_stages) == (
        131072,
        101376,
        False,
        3,
    )
    with_a = select_mma("B200", "f16", "f16", tile=(256, 256, 32), a_in_tmem=True)
    assert (with_a.tmem_columns, with_a.tmem_limit, with_a.fits) == (544, 512, False)
    mxfp8 = [
        select_mma(gpu, "mxfp8", "mxfp8", tile=(256, 256, 128), toolkit=t)
        for gpu, t in [("10.0", "latest"), ("10.7", "latest"), ("10.7", "13.0")]
    ]
    assert [(p.tmem_columns, p.tmem_allocated, p.fits) for p in mxfp8] == [
        (528, None, False),
        (528, 544, True),
        (528, None, False),
    ]
    for plan, gpu, dtype in ((too_big, "12.0", "f16"), (mxfp8[0], "10.0", "mxfp8")):
        assert select_mma(gpu, dtype, dtype, tile=plan.nearest_tile, stages=plan.stages).fits
    assert (too_big.nearest_tile, mxfp8[0].nearest_tile) == ((128, 128, 32), (128, 256, 128))


@pytest.mark.parametrize(
    ("gpu", "a", "b", "tile", "options", "smem_bytes", "columns"),
    [
        ("10.0", "f16", "f16", (256, 256, 64), {"cta_group": 2}, 32768, 256),
        ("10.0", "f16", "f16", (128, 128, 64), {"cta_group": 2}, 16384, 64),
        ("10.0", "mxfp8", "mxfp4", (128, 128, 128), {"stages": 2}, 67592 - 8, 136),
        ("10.7", "mxfp8", "mxfp4", (128, 128, 128), {"stages": 2}, 51208 - 8, 136),
        ("10.0", "nvfp4", "nvfp4", (128, 128, 256), {"stages": 2}, 73736 - 8, 160),
    ],
)
def test_sizes_that_triton_and_gluon_measured(gpu, a, b, tile, options, smem_bytes, columns):
    plan = select_mma(gpu, a, b, tile=tile, **options)
    assert (plan.smem_bytes, plan.tmem_columns) == (smem_bytes, columns)


@pytest.mark.parametrize(
    ("gpu", "dtype", "tile", "native", "reason"),
    [
        ("10.0", "f16", (32, 64, 64), True, "32 rows"),
        ("10.3", "int8", (128, 128, 64), True, "sm_103a lacks tcgen05_i8"),
        ("9.0", "e4m3", (32, 64, 64), False, "emulated"),
        ("9.0", "int4", (64, 64, 64), False, "emulated"),
        ("9.0", "nvfp4", (128, 128, 64), False, "widened to bf16"),
        ("7.5", "nvfp4", (128, 128, 64), False, "widened to f16"),
        ("9.0", "f16", (100, 100, 30), False, "100 rows"),
    ],
)
def test_it_says_why_a_better_instruction_was_passed_over(gpu, dtype, tile, native, reason):
    plan = select_mma(gpu, dtype, dtype, tile=tile)
    assert plan.native == native
    assert reason in " ".join(plan.reasons)


def test_the_k_loop_for_k96():
    plan = select_mma("10.3", "mxfp4", "mxfp4", tile=(256, 256, 384), cta_group=2)
    assert (plan.shape, plan.descriptors[0]) == ((256, 256, 96), 0x90C00480)
    assert [InstructionDescriptor.decode(d, "mxf4").sf_id_a for d in plan.descriptors] == [
        0,
        3,
        2,
        1,
    ]
    assert select_mma("10.0", "mxfp4", "mxfp4", tile=(256, 256, 384), cta_group=2).shape[2] == 64


def test_spellings():
    import numpy

    clean = select_mma("B200", "e2m1", "e2m1", tile=(128, 128, 64), scale="ue4m3", scale_block=16)
    assert select_mma("B200", "NVFP4", "torch.float4_e2m1fn_x2", tile="128 x 128 x 64") == clean
    assert (
        select_mma("B200", "fp4", "fp4", tile=[128, 128, numpy.int64(64)], scale="float8_e4m3fn")
        == clean
    )
    halves = select_mma(
        "B200", numpy.float16, numpy.dtype("float16"), tile=(64, 64, 64), accumulator="tl.float16"
    )
    assert halves.accumulator == "f16"


def test_an_unknown_gpus_fit_is_unknown():
    plan = select_mma(shipped.unknown_sibling(12), "f16", "f16", tile=(64, 64, 64))
    assert (plan.fits, plan.max_stages) == (None, None)


@pytest.mark.parametrize(
    ("a", "b", "options", "cause"),
    [
        ("f17", "f16", {}, "Unknown type"),
        ("s8", "f16", {}, "No MMA multiplies"),
        ("bf16", "bf16", {"accumulator": "f16"}, "do not accumulate"),
        ("mxfp8", "nvfp4", {}, "disagree"),
        ("f16", "f16", {"scale": "ue8m0"}, "fp8, fp6 or fp4"),
        ("f16", "f16", {"tile": (64, 0, 64)}, "N is 0"),
        ("f16", "f16", {"tile": "64x64"}, "M, N and K"),
        ("f16", "f16", {"stages": 0}, "stages is 0"),
        ("f16", "f16", {"cta_group": 3}, "cta_group is 3"),
    ],
)
def test_bad_questions(a, b, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        select_mma("B200", a, b, **{"tile": (128, 128, 64), **options})


def test_a_cta_pair_needs_tensor_memory():
    with pytest.raises(NoRoute, match="no tensor memory"):
        select_mma("GB10", "f16", "f16", tile=(256, 128, 64), cta_group=2)


BITS = {"f64": 64, "f32": 32, "s32": 32, "tf32": 32, "f16": 16, "bf16": 16, "s4": 4, "u4": 4}


def with_operands(text):
    """A whole statement, with its operands as the PTX ISA lays them out."""
    if text.startswith("tcgen05"):
        return f"{text} [%r0], %d0, %d1, %r1, {'[%r2], [%r3], ' * ('block_scale' in text)}%p0;"
    letter = "d" if "f64" in text else "r"
    if not (size := re.search(r"m(\d+)n(\d+)k(\d+)", text)):
        return f"{text} %{letter}0, %{letter}1, %{letter}2, %{letter}3;"
    m, n, k = map(int, size.groups())
    d, a, *_ = re.findall(r"\.([fsu]\d+|bf16|tf32|e\dm\d)\b", text)
    threads = 128 if "wgmma" in text else 8 if (m, k, a) == (8, 4, "f16") else 32

    def vector(elements, dtype):
        bits = 4 if "mxf4" in text and dtype == a else BITS.get(dtype, 8)
        return f"{{%{letter}0..{elements * bits // threads // max(bits, 32) - 1}}}"

    if "wgmma" in text:
        immediates = {"f16": ", 1, 1, 0, 0", "bf16": ", 1, 1, 0, 0", "s8": "", "u8": ""}.get(
            a, ", 1, 1"
        )
        return f"{text} {vector(m * n, d)}, %d0, %d1, 1{immediates};"
    scales = ", %r8, {0, 0}, %r9, {0, 0}" * ("block_scale" in text)
    total = vector(m * n, d)
    return f"{text} {total}, {vector(m * k, a)}, {vector(n * k, a)}, {total}{scales};"


def every_instruction(gpu, release, target):
    narrow = ["e4m3", "e5m2", "e2m3", "e3m2", "e2m1"]
    groups = [["f16", "bf16"], ["tf32"], ["f64"], ["s8", "u8"], ["s4", "u4"], narrow]
    scales = [(None, None), *itertools.product(["ue8m0", "ue4m3", "ue5m3"], [16, 32])]
    tiles = [
        (256, 8, 768),
        (64, 8, 32),
        (16, 8, 64),
        (16, 8, 16),
        (16, 8, 8),
        (16, 8, 4),
        (8, 8, 32),
        (1, 1, 1),
    ]
    tiles += [(256, 32, 64)] + [(64, n, 32) for n in range(16, 257, 8)] * (
        gpu == "9.0" and release == shipped.NEWEST_WHEEL
    )
    for group in groups:
        options = itertools.product(
            group, group, [None, "f16"], scales if group is narrow else scales[:1], tiles, [1, 2]
        )
        for a, b, accumulator, (scale, block), tile, cta_group in options:
            if cta_group == 1 or tile == (256, 32, 64):
                try:
                    yield select_mma(
                        gpu,
                        a,
                        b,
                        tile=tile,
                        accumulator=accumulator,
                        scale=scale,
                        scale_block=block,
                        cta_group=cta_group,
                        toolkit=release,
                        target=target,
                    ).instruction
                except (InvalidInput, NoRoute):
                    continue


@pytest.mark.oracle
@pytest.mark.parametrize(
    ("gpu", "release"),
    [
        (gpu, shipped.NEWEST_WHEEL)
        for gpu in ["7.5", "8.0", "8.9", "9.0", "10.0", "10.3", "10.7", "11.0", "12.0", "12.1"]
    ]
    + [
        ("7.0", "12.9"),
        ("9.0", "12.0"),
        ("10.0", "12.8"),
        ("10.7", "13.0"),
        ("11.0", "12.8"),
        ("12.0", "12.8"),
        ("12.1", "12.8"),
    ],
)
def test_every_instruction_that_it_can_return_assembles(gpu, release):
    assert_all_assemble(gpu, release)


@pytest.mark.oracle
@pytest.mark.parametrize(("gpu", "target"), [("10.3", "sm_100f"), ("12.1", "sm_120")])
def test_and_so_does_every_one_for_a_lesser_target(gpu, target):
    assert_all_assemble(gpu, shipped.NEWEST_WHEEL, target)


def assert_all_assemble(gpu, release, target=None):
    instructions = set(every_instruction(gpu, release, target))
    statements = {text: with_operands(text) for text in instructions}
    found = route(gpu, toolkit=release)
    outcome = Prober(oracles.ptxas(release), statements).assemble(
        Target.of(target or found.target), Version.of(found.ptx_version), list(statements)
    )
    assert len(statements) >= 5
    assert outcome.errors == {}


def test_the_cli(cli):
    done = cli(
        "mma",
        "B200",
        "--a",
        "nvfp4",
        "--b",
        "nvfp4",
        "--tile",
        "128x128x256",
        "--stages",
        "7",
        "--json",
    )
    assert done.status == 1
    assert (
        done.json()
        == select_mma("B200", "nvfp4", "nvfp4", tile=(128, 128, 256), stages=7).to_dict()
    )


def test_a_route_gets_only_what_its_own_target_has():
    plain = archroute.route("B300", toolkit="12.8")
    assert select_mma(plain, "f16", "f16", tile=(128, 128, 64)).pipeline == "mma_v2"
    assert select_mma(plain, "f16", "f16", tile=(128, 128, 64), toolkit="13.0").pipeline == "tmem"

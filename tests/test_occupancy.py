"""`occupancy`, against cuda_occupancy.h and launches on an H200."""

import itertools
import os
import random
from pathlib import Path

import oracles
import pytest
import shipped

import archroute
from archroute import InvalidInput
from archroute._database import launch
from archroute.kernel import occupancy

PROPERTIES = """max_threads_per_block threads_per_sm regs_per_block regs_per_sm smem_per_block
smem_per_sm smem_per_block_optin reserved_smem_per_block""".split()
ARGUMENTS = ["threads", "registers", "static_smem", "dynamic_smem", "barriers"]
FACTORS = {"threads": 1, "registers": 2, "shared_memory": 4, "blocks": 8, "barriers": 16}
LISTED = {gpu for each in launch.table()["allocation"] for gpu in each["gpus"]}
WITH_LIMITS = [
    gpu
    for gpu in shipped.GPUS
    if gpu in LISTED and "regs_per_sm" in shipped.FACTS["architectures"][gpu]["limits"]
]


def codes(answer):
    return [each.code for each in answer.notices]


def test_launches_on_an_h200():
    for row in oracles.vectors("h200_launches.jsonl"):
        asked = {name: row[name] for name in [*ARGUMENTS[:4], "max_threads"]}
        answer = occupancy("H200", **asked)
        assert answer.launches is row["launches"], row
        assert answer.blocks_per_sm == row.get("blocks_per_sm", 0), row
        if row.get("driver_error") == "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES":
            assert answer.limited_by == "registers", row
        assert answer.launches or answer.lifts, row
        for lift in answer.lifts:
            assert occupancy("H200", **asked | dict(lift.change)).launches, row


@pytest.fixture(scope="module")
def header(tmp_path_factory):
    """Asks the newest header that knows the GPU."""
    older = oracles.wheel("nvidia-cuda-runtime-cu12==12.8.90") / "nvidia/cuda_runtime"
    programs = []
    for toolkit in (oracles.cuda().parent, older):
        programs.append(tmp_path_factory.mktemp("header") / "occupancy")
        source = Path(oracles.__file__).with_name("occupancy.cpp")
        command = [oracles.program("g++"), f"-I{toolkit}/include", source, "-o", programs[-1]]
        oracles.succeed(*command, env={**os.environ, "PATH": oracles.SYSTEM_PATH})

    newer = oracles.listed_gpus(oracles.TOOLS_RELEASE)

    def ask(gpu, launches):
        limits = archroute.architecture(gpu).limits
        device = [*shipped.numbers(gpu), *(limits[name] for name in PROPERTIES)]
        lines = (" ".join(map(str, [*device, *map(each.get, ARGUMENTS)])) for each in launches)
        said = oracles.succeed(programs[gpu not in newer], input="\n".join(lines))
        return [tuple(map(int, line.split())) for line in said.splitlines()]

    return ask


def launches_for(limits):
    """Each bound of each resource from both sides, and mixtures."""
    chance, plain = random.Random(0), dict(zip(ARGUMENTS, (32, 16, 0, 0, 1), strict=True))
    for threads, step in itertools.product((32, 96, 161, 288, 352, 1024, 1025), range(8, 256, 8)):
        yield plain | {"threads": threads, "registers": step + chance.randint(0, 1)}
    for blocks, more in itertools.product(range(1, 18), (0, 1)):
        share = limits.smem_per_sm // blocks // 128 * 128 - limits.reserved_smem_per_block
        yield plain | {"dynamic_smem": share + more}
    for _ in range(300):
        yield {
            "threads": chance.choice([chance.randint(1, 1100), 32 << chance.randint(0, 5)]),
            "registers": chance.choice([0, 255, chance.randint(1, 64), chance.randint(1, 255)]),
            "static_smem": chance.choice([0, 0, chance.randint(1, 60000)]),
            "dynamic_smem": chance.choice([0, chance.randint(1, 9000), chance.randint(1, 240000)]),
            "barriers": chance.choice([0, 1, chance.randint(2, 16)]),
        }


@pytest.mark.oracle
@pytest.mark.parametrize("gpu", WITH_LIMITS)
def test_answers_and_lifts_are_the_headers(header, gpu):
    launches = list(launches_for(archroute.architecture(gpu).limits))
    lifted, timid = [], []
    for asked, (blocks, factors) in zip(launches, header(gpu, launches), strict=True):
        answer = occupancy(gpu, **asked)
        assert (answer.launches, answer.blocks_per_sm) == (blocks > 0, blocks), asked
        assert FACTORS[answer.limited_by] & factors, asked
        lifted += [(asked | dict(lift.change), lift, answer) for lift in answer.lifts]
        timid += [
            (asked | dict(lift.change) | {name: value + 1}, lift)
            for lift in answer.lifts
            for name, value in lift.change.items()
            if name in ("registers", "dynamic_smem", "barriers") and value < asked[name]
        ]
    assert len(lifted) > len(launches) / 2
    real = header(gpu, [each for each, *_ in lifted])
    for (asked, lift, before), (blocks, _) in zip(lifted, real, strict=True):
        assert lift.blocks_per_sm == blocks, asked
        assert blocks * -(-asked["threads"] // 32) == lift.warps_per_sm > before.warps_per_sm, asked
    # No lift asks for more than it must.
    real = header(gpu, [each for each, _ in timid])
    for (asked, lift), (blocks, _) in zip(timid, real, strict=True):
        assert blocks < lift.blocks_per_sm or asked["registers"] > 255, asked


def test_static_shared_memory_past_48_kib_is_moved_and_not_cut():
    lift = occupancy("A100", threads=256, registers=255, static_smem=49152 + 848).lifts[0]
    assert dict(lift.change) == {"registers": 128, "static_smem": 49152, "dynamic_smem": 848}
    assert "the other 848 bytes as dynamic shared memory" in str(lift)


@pytest.mark.parametrize(
    ("asked", "limit", "changes"),
    [
        ({"threads": 256, "registers": 32}, "threads", []),
        ({"threads": 32, "registers": 32}, "blocks", [{"threads": 64}]),
        ({"threads": 256, "registers": 64}, "registers", [{"registers": 48}]),
        ({"threads": 1024, "registers": 65}, "registers", [{"registers": 64}, {"threads": 896}]),
        ({"threads": 1025, "registers": 32}, "threads", [{"threads": 1024}]),
        ({"threads": 32, "registers": 256}, "registers", [{"registers": 255}]),
        (
            {"threads": 512, "registers": 32, "max_threads": 256},
            "max_threads",
            [{"max_threads": 512}, {"threads": 256}],
        ),
        (
            {"threads": 128, "registers": 32, "static_smem": 1000, "dynamic_smem": 232448},
            "shared_memory",
            [{"dynamic_smem": 231448}],
        ),
    ],
)
def test_the_limit_and_what_lifts_it(asked, limit, changes):
    answer = occupancy("H100", **asked)
    assert (answer.limited_by, [dict(lift.change) for lift in answer.lifts]) == (limit, changes)
    assert (answer.remedy is None) == (not changes)


@pytest.mark.parametrize(
    ("static", "dynamic", "said"),
    [
        (0, 49152, []),
        (1, 49152, ["smem_opt_in_needed"]),
        (49152, 0, []),
        (49153, 0, ["large_static_smem"]),
        (0, 232449, []),
    ],
)
def test_it_says_when_shared_memory_takes_more_than_a_launch(static, dynamic, said):
    answer = occupancy("H100", threads=32, registers=32, static_smem=static, dynamic_smem=dynamic)
    assert codes(answer) == said


def new_gpu(overlay, **changes):
    limits = dict(archroute.architecture("12.0").limits) | changes
    given = ", ".join(f"{name}: {value}" for name, value in limits.items() if value is not None)
    overlay(
        f"format: 1\narchitectures:\n  '{shipped.UNKNOWN_GPU}':\n    limits: {{{given}}}\n"
        f"    targets: {{{shipped.target(shipped.UNKNOWN_GPU)}: "
        f"{{ptx: {shipped.NEWEST_PTX}, since: {shipped.NEWEST_TOOLKIT}}}}}\n"
        "    evidence: {limits: [reports], targets: [reports]}\n"
    )
    return shipped.UNKNOWN_GPU


@pytest.mark.oracle  # for its time alone
def test_an_added_gpu_is_answered_from_its_limits(overlay):
    answer = occupancy(new_gpu(overlay, threads_per_sm=512), threads=128, registers=32)
    assert (answer.blocks_per_sm, answer.occupancy) == (4, 1)
    assert codes(answer) == ["allocation_assumed"]


@pytest.mark.oracle  # for its time alone
@pytest.mark.parametrize("lacking", [*PROPERTIES, "blocks_per_sm", "regs_per_thread"])
def test_an_unknown_limit_gives_no_yes_and_still_a_no(overlay, lacking):
    gpu = new_gpu(overlay, **{lacking: None})
    answer = occupancy(gpu, threads=128, registers=32)
    assert (answer.launches, answer.blocks_per_sm, answer.limited_by) == (None, None, None)
    assert answer.notices[0].data["limits"] == (lacking,)
    assert occupancy(gpu, threads=2048, registers=300, dynamic_smem=10**6).launches is False


def test_an_unknown_gpu_gives_no_yes():
    answer = occupancy(shipped.UNKNOWN_GPU, threads=1, registers=1)
    assert (answer.launches, answer.occupancy, codes(answer)) == (None, None, ["limits_unknown"])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("threads", 0),
        ("threads", True),
        ("threads", 1.5),
        ("registers", -1),
        ("registers", None),
        ("static_smem", -1),
        ("dynamic_smem", 10**5000),
        ("max_threads", 0),
        ("barriers", 17),
    ],
    ids=lambda each: type(each).__name__,
)
def test_a_bad_figure_is_named(name, value):
    with pytest.raises(InvalidInput, match=f"^{name} is"):
        occupancy("H100", **{"threads": 32, "registers": 32, name: value})


def test_the_command(cli):
    refused = cli("occupancy", "H100", "--threads", 1024, "--registers", 65)
    assert (refused.status, refused.out.split()[:2]) == (1, ["launches", "no"])
    assert "at most 64 registers" in refused.out
    taken = cli("occupancy", "H100", "--threads", 1024, "--registers", 64, "--json")
    assert taken.status == 0
    assert taken.json() == occupancy("H100", threads=1024, registers=64).to_dict()


TOO_MANY = "CUDA error: too many resources requested for launch"
TRITON = "OutOfResources: out of resource: {}, Required: {}, Hardware limit: {}. Reducing block"


@pytest.mark.parametrize(
    ("text", "gpu", "said"),
    [
        (TOO_MANY, None, ["65,536 on current GPUs", "64 in a block of 1,024"]),
        (TOO_MANY, "6.2", ["32,768 on GPU 6.2", "32 in a block of 1,024"]),
        (TOO_MANY, shipped.UNKNOWN_GPU, ["than a block may have.", "archroute kernels"]),
        # The H200 took 384 threads of 156 registers, and 640 of 96.
        (f"Used 12 registers\nUsed 156 registers\n{TOO_MANY}", "H200", ["at most 384 threads"]),
        (f"REG:96 STACK:0\nblock dims: 32x32x1; {TOO_MANY}", None, ["98,304", "at most 640 "]),
        (f"{TOO_MANY}\nGrid [316x1x1] | Block [640x1x1]", None, ["cap the registers at 96"]),
        (f"Used 20 registers\n{TOO_MANY}", None, ["would launch"]),
        (f"Max threads per block: 512\n{TOO_MANY}", None, ["64 in a block of 1,024"]),
        (TRITON.format("threads", 640, 384), None, ["num_warps=8", "maxnreg=96"]),
        (TRITON.format("threads", 2048, 1024), "H100", ["num_warps=32."]),
        (TRITON.format("threads", 0, 0), None, ["fewer warps"]),
        (TRITON.format("registers", 98304, 65536), None, ["64 for 32 warps"]),
        (TRITON.format("tensor memory", 544, 512), "B200", ["544 columns", "10.7", "32 less"]),
        # The H200 held one block of 115,713 bytes.
        (TRITON.format("shared memory", 262144, 232448), "H200", ["29,696 less", "115,712 two"]),
    ],
)
def test_explain_gives_the_figures_that_would_launch(text, gpu, said):
    (cause,) = archroute.explain(text, gpu).causes
    assert cause.code == "out_of_resources"
    assert [each for each in said if each not in f"{cause.message} {cause.remedy}"] == []


@pytest.mark.parametrize(
    ("gpu", "remedy"),
    [("H100", "Build for sm_90a, or make it dynamic."), ("L4", "Make it dynamic.")],
)
def test_large_static_shared_memory_needs_a_target_that_not_every_gpu_has(gpu, remedy):
    (said,) = occupancy(gpu, threads=32, registers=32, static_smem=60000).notices
    assert said.remedy == remedy


def test_a_lift_asks_for_no_static_shared_memory_that_ptxas_refuses():
    (lift,) = occupancy("L4", threads=32, registers=32, static_smem=120000).lifts
    assert dict(lift.change) == {"static_smem": 49152, "dynamic_smem": 101376 - 49152}

"""The Triton pruner, against what Triton really allocates."""

import itertools
from types import SimpleNamespace

import oracles
import pytest
from oracles import pruning
from oracles import pruning_calls as calls

from archroute import InvalidInput
from archroute.integrations import triton

ROWS = pruning.recorded()


def config(tile, warps, stages):
    blocks = dict(zip(("BLOCK_M", "BLOCK_N", "BLOCK_K"), tile, strict=True))
    return SimpleNamespace(kwargs=blocks, num_warps=warps, num_stages=stages, num_ctas=1)


def kept(case):
    tensor = SimpleNamespace(dtype=case["dtype"], data_ptr=lambda: 4096)
    arguments = {"a": tensor, "b": tensor, "size": 4096 if case.get("aligned", True) else 4095}
    configs = [config((16, 16, 16), 4, 1), config(case["tile"], case["warps"], case["stages"])]
    return len(triton.early_config_prune(case["capability"])(configs, arguments, grid=None)) == 2


@pytest.mark.oracle
@pytest.mark.parametrize(("capability", "smem_limit"), [(90, 232448), (100, 232448), (120, 101376)])
def test_pruning_agrees_with_tritons_own_figures(capability, smem_limit):
    tiles = [
        (32, 256, 128),
        (64, 64, 128),
        (128, 128, 64),
        (128, 128, 128),
        (128, 256, 64),
        (256, 128, 64),
    ]
    plain = [
        {"tile": tile, "stages": stages} for tile, stages in itertools.product(tiles, (2, 3, 4, 5))
    ]
    plain += [{"tile": (256, 512, 32), "stages": 2}]
    # Triton gives these fewer buffers than `num_stages` suggests.
    awkward = [
        {"tile": (128, 128, 128), "stages": 4, "aligned": False},
        {"tile": (128, 128, 128), "stages": 4, "warps": 16},
        {"tile": (128, 128, 128), "stages": 8, "dtype": "i8", "b_k_major": False},
        {"tile": (128, 256, 128), "stages": 5, "dtype": "fp8e5", "b_k_major": False},
        {"tile": (128, 128, 64), "stages": 4, "dtype": "fp32", "b_k_major": False},
    ]
    cases = [
        {"capability": capability, "dtype": "fp16", "warps": 8} | each for each in plain + awkward
    ]
    fits = [
        used["shared"] <= smem_limit and used["tmem_size"] <= 512
        for used in oracles.triton("resources", cases)
    ]
    assert [case for case, fit in zip(cases, fits, strict=True) if fit and not kept(case)] == []
    assert [kept(case) for case in cases[: len(plain) - 1]] == fits[: len(plain) - 1]
    assert not all(fits)
    assert capability != 100 or not kept(cases[len(plain) - 1])  # too large for tensor memory alone


def test_pruning_keeps_the_nearest_miss_and_explains_unknown_names():
    configs = [config((256, 256, 256), 8, 5), config((256, 256, 128), 8, 5)]
    prune = triton.early_config_prune("GB10", dtype="bf16")
    assert prune(configs, {}) == configs[1:]
    configs[0].kwargs = {"BM": 16, "BN": 16, "BK": 16}
    with pytest.raises(InvalidInput, match="block_names"):
        prune(configs, {})
    assert (
        triton.early_config_prune("GB10", dtype="bf16", block_names=("BM", "BN", "BK"))(
            configs[:1], {}
        )
        == configs[:1]
    )


# Its arguments are those of a matmul, so only the kernel can tell it from one.
@pytest.mark.parametrize("kind", [kind for kind in calls.KINDS if kind != "no_dot"])
def test_arguments_alone_drop_nothing_that_fits(kind):
    fitting = [row for row in ROWS if row["kind"] == kind and calls.fits(row)]
    assert {row["capability"] for row in fitting} >= {80, 90, 100}
    assert [row for row in fitting if not calls.kept_by_arguments(row)] == []


# The persistent kernel has NUM_SMS=132.
@pytest.mark.parametrize("kind", ["tutorial", "transposed", "output_first", "persistent"])
def test_arguments_alone_drop_a_plain_matmul_that_does_not_fit(kind):
    oversized = [row for row in ROWS if row["kind"] == kind and not calls.fits(row)]
    assert len(oversized) >= 8
    assert [row for row in oversized if calls.kept_by_arguments(row)] == []


@pytest.mark.parametrize(
    "change",
    [
        {"alpha": 0.5},
        {"bias": calls.Tensor("fp16")},
        {"more": (calls.Tensor("i32"),)},
        {"b": calls.Tensor("i32")},
        {"b": calls.Tensor("complex64")},
        {"K": SimpleNamespace(value=128)},
        {"K": 1},
        {"M": 1},
        {"N": 1},
        {"K": None},
        {"NUM_STAGES": 2},
        {"stride_am": 8192, "stride_ak": 16, "stride_cm": 4096, "stride_cn": 1},
    ],
    ids=lambda change: "-".join(change),
)
def test_an_argument_that_a_plain_matmul_lacks_keeps_everything(change):
    configs = [config((16, 16, 16), 4, 1), config((128, 256, 128), 8, 5)]
    prune = triton.early_config_prune("H100")
    assert prune(configs, calls.strided(), num_sms=132) == configs[:1]
    assert prune(configs, calls.strided() | change) == configs


def test_attention_needs_no_tile_names():
    configs = [SimpleNamespace(kwargs={"BLOCK_M": 128}, num_warps=4, num_stages=9, num_ctas=1)] * 2
    arguments = calls.calls((16, 16, 16))["attention"][1]
    assert triton.early_config_prune("H100")(configs, arguments) == configs


def test_a_kernel_that_cannot_be_asked_keeps_everything_and_says_so(caplog):
    configs = [config((256, 256, 256), 8, 5)] * 2
    prune = triton.early_config_prune("H100", kernel=SimpleNamespace(arg_names=[]))
    assert prune(configs, calls.matmul()) == configs
    assert "keeps every configuration" in caplog.text
    with pytest.raises(InvalidInput, match=r"triton\.jit"):
        triton.early_config_prune("H100", kernel="matmul")


def tightest(kind, capability, fit):
    """The recorded row that is nearest to the limit, on one side of it."""
    rows = (row for row in ROWS if (row["kind"], row["capability"]) == (kind, capability))
    side = sorted((row for row in rows if calls.fits(row) == fit), key=lambda r: r["shared"])
    return side[-1:] if fit else side[:1]


@pytest.mark.oracle
def test_under_the_autotuner_exactly_what_fits_is_kept():
    gpus = itertools.cycle(calls.SMEM_LIMITS)
    sample = [
        row
        for kind, capability in [*zip(calls.KINDS, gpus, strict=False), ("tutorial", 100)]
        for fit in (True, False)
        for row in tightest(kind, capability, fit)
    ]
    assert any(row["tmem_size"] > calls.TMEM_COLUMNS for row in sample)
    assert pruning.ask("pruned", sample) == [
        {"kept": calls.fits(row), "shared": row["shared"], "tmem_size": row["tmem_size"]}
        for row in sample
    ]


@pytest.mark.oracle
@pytest.mark.parametrize("version", ["3.2.0", "3.3.1", "3.6.0", oracles.NEWEST_TRITON])
def test_the_figures_are_those_of_a_real_launch(version):
    case = {"kind": "attention", "capability": 90, "tile": [64, 128, 128], "warps": 4}
    cases = [case | {"stages": stages} for stages in (2, 5)]
    figures = pruning.ask("tritons_figures", cases, version)
    assert pruning.ask("pruned", cases, version) == [
        figures[0] | {"kept": True},
        figures[1] | {"kept": False},
    ]


@pytest.mark.oracle
def test_the_kernel_is_found_through_what_people_wrap_it_in():
    # Eight stages of two 128x64 tiles of halves are 256 KiB.
    assert pruning.ask("habits", [{}]) == [
        {"heuristics": [2], "wrapped hook": [2], "given kernel": [2], "unknown wrapper": [2, 8]}
    ]


@pytest.mark.oracle
def test_a_kernel_in_tritons_cache_gives_its_own_figure():
    case = {"kind": "tutorial", "capability": 80, "tile": [32, 32, 32], "warps": 4, "stages": 3}
    ((ours, tritons),) = pruning.ask("after_a_whole_compile", [case])
    assert ours == tritons > 0


@pytest.mark.parametrize("names", [True, "MNK", ("M", "N"), ("M", "N", [])])
def test_block_names_are_three_names(names):
    with pytest.raises(InvalidInput, match="block_names"):
        triton.early_config_prune("H100", block_names=names)

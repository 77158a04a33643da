"""Rules whose expected values are worked out on paper, in the comments."""

import shutil

import oracles
import pytest

from archroute import check, route
from archroute.kernel import select_mma

FILES = oracles.ROOT / "tests/vectors/released/files"


@pytest.mark.parametrize(
    ("gpu", "names", "each", "verdict"),
    [
        ("H100", ["cubins", "ptx"], ["native", "jit"], "jit"),
        # Orin has no guarantee for the sm_80 cubin, and compiles the sm_80 PTX.
        ("Orin", ["cubins", "ptx"], ["unsure", "jit"], "unsure"),
        ("Orin", ["ptx", "cubins"], ["jit", "unsure"], "unsure"),
        ("A100", ["cubins", "hopper"], ["native", "fails"], "partial"),
        ("B300", ["cubins", "hopper"], ["fails", "fails"], "fails"),
    ],
)
def test_the_worst_verdict_wins_in_a_mixed_folder(tmp_path, gpu, names, each, verdict):
    sources = {
        "cubins": "sass80_sass90a_sass100a.fatbin",
        "ptx": "sass80_ptx80.fatbin",
        "hopper": "cuda12.8_sm_90a.cubin",
    }
    for index, name in enumerate(names):
        shutil.copy(FILES / sources[name], tmp_path / f"{index}.so")
    report = check(tmp_path, gpu)
    assert ([file.verdict for file in report.files], report.verdict) == (each, verdict)


def test_a_tile_at_exactly_max_stages_fits():
    # A stage is (128 + 128) * 64 * 2 = 32,768 bytes. Seven are 229,376, and the limit is 232,448.
    seven, eight = (
        select_mma("H100", "f16", "f16", tile=(128, 128, 64), stages=stages) for stages in (7, 8)
    )
    assert (seven.max_stages, seven.smem_bytes, seven.fits) == (7, 229_376, True)
    assert (eight.max_stages, eight.smem_bytes, eight.fits) == (7, 262_144, False)


def test_a_in_tmem_frees_shared_memory():
    # A is 128 * 64 * 2 = 16,384 bytes and B is 256 * 64 * 2 = 32,768. In tensor memory, A's 64
    # halves take 32 columns beside the accumulator's 256.
    shared, moved = (
        select_mma("B200", "f16", "f16", tile=(128, 256, 64), a_in_tmem=each)
        for each in (False, True)
    )
    assert (shared.smem_bytes, dict(shared.tmem_parts)) == (49_152, {"accumulator": 256})
    assert (moved.smem_bytes, dict(moved.tmem_parts)) == (32_768, {"accumulator": 256, "a": 32})


def test_each_cta_of_a_pair_holds_all_of_bs_scales():
    # Each CTA has 128 rows of A and 128 of B's 256, at 128 bytes a row: 32,768. A row has four
    # scales: 128 * 4 = 512 bytes for A, and 256 * 4 = 1,024 for the whole of B. In tensor memory
    # each 128 rows by four scales take four columns.
    plan = select_mma("B200", "mxfp8", "mxfp8", tile=(256, 256, 128), cta_group=2)
    assert plan.smem_bytes == 32_768 + 512 + 1_024
    assert dict(plan.tmem_parts) == {"accumulator": 256, "scale_a": 4, "scale_b": 8}


def test_a_ptx_routes_caveats_are_the_real_gpus():
    # sm_90 emulates fp8 mma.sync. The driver compiles the same PTX for 12.0, where it is native.
    hopper, consumer = (route(gpu, toolkit="12.6", output="ptx") for gpu in ("H100", "RTX 5090"))
    assert (hopper.target, consumer.target) == ("sm_90a", "sm_90")
    assert "mma_fp8" in hopper.features & consumer.features
    assert hopper.caveats["mma_fp8"].startswith("emulated")
    assert "mma_fp8" not in consumer.caveats

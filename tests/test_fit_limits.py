"""Each limit that `fits` counts. The values are worked out in the comments, or are ptxas's."""

import re

import oracles
import pytest

from archroute import InvalidInput
from archroute.kernel import occupancy, select_mma


def plan(gpu, types, tile, **options):
    a, _, b = types.partition("*")
    return select_mma(gpu, a, b or a, tile=tile, **{"toolkit": "latest", **options})


def test_scales_are_padded_to_whole_tiles():
    # B's 192 rows have the scales of 256: 16 a row.
    found = plan("B200", "nvfp4", "128x192x256", stages=5)
    assert (found.smem_bytes, found.fits, found.max_stages) == (235_520, False, 4)
    assert found.smem_parts == {"a": 81_920, "b": 122_880, "scale_a": 10_240, "scale_b": 20_480}


def test_fp4_beside_fp8_takes_a_byte():
    found = plan("RTX 5090", "e4m3*e2m1", "128x128x128", stages=4)
    assert (found.smem_bytes, found.fits, found.limited_by) == (131_072, False, "shared_memory")


def test_only_the_deep_k_of_10_7_reads_fp4_packed():
    deep, shallow = (plan("10.7", "mxfp8*mxfp4", (128, 128, k)) for k in (64, 96))
    assert (deep.shape[2], deep.smem_parts["b"]) == (64, 128 * 32)
    assert (shallow.shape[2], shallow.smem_parts["b"]) == (32, 128 * 96)
    assert "a multiple of 128" in shallow.stricter_in_cutlass[0]


def test_an_accumulator_of_four_register_files():
    found = plan("H100", "f16", "512x512x32")
    assert (found.accumulator_registers, found.register_limit) == (4 * 65_536, 65_536)
    assert (found.fits, found.max_stages, found.min_warps) == (False, 0, None)
    assert (found.limited_by, found.nearest_tile) == ("registers", (128, 256, 32))


@pytest.mark.parametrize(
    ("gpu", "types", "tile", "options", "warps", "per_thread"),
    [
        ("H100", "f16", "64x256x64", {}, 4, 128),
        ("H100", "f16", "128x256x64", {}, 8, 128),  # 256 a thread is one too many for 4 warps
        ("H100", "f16", "128x256x64", {"accumulator": "f16"}, 4, 128),
        ("H100", "f16", "192x256x64", {}, 12, 128),
        ("H100", "f16", "128x128x64", {"accumulator_stages": 2}, 8, 128),
        ("H100", "f16", "256x224x64", {}, 8, 224),
        # 232 + 26 is past 255, and 512 threads of 116 + 26 are past the block's 65,536.
        ("H100", "f16", "256x232x64", {}, None, None),
        ("H100", "f16", "256x256x64", {}, None, None),  # the whole file, with nothing to spare
        ("A100", "f16", "128x128x32", {}, 4, 128),  # 3 warps would have unequal shares
        ("A100", "f16", "16x536x16", {}, 2, 136),  # 67 blocks have no equal shares
        ("A100", "f64", "128x128x16", {}, 8, 128),
        ("6.2", "f16", "128x256x8", {"toolkit": "12.9"}, None, None),  # a block has 32,768
        ("B200", "f16", "256x256x64", {}, 4, 0),
    ],
)
def test_the_fewest_warps(gpu, types, tile, options, warps, per_thread):
    found = plan(gpu, types, tile, **options)
    assert (found.min_warps, found.accumulator_registers_per_thread) == (warps, per_thread)
    assert found.fits == (warps is not None)


def test_the_epilogue_takes_room_from_the_stages():
    # Seven stages of 32,768 leave 3,072 of 232,448.
    just, over, all_of_it = (
        plan("H100", "f16", "128x128x64", stages=7, epilogue_bytes=size)
        for size in (3072, 3073, 300_000)
    )
    assert (just.smem_bytes, just.fits, just.smem_parts["epilogue"]) == (232_448, True, 3072)
    assert (over.fits, over.max_stages, over.nearest_tile) == (False, 6, (128, 128, 32))
    assert (all_of_it.max_stages, all_of_it.nearest_tile) == (0, None)


def test_accumulator_stages_take_tensor_memory():
    # Two of 256 columns fill it, and leave none for scales.
    plain, scaled = (plan("B200", t, "128x256x128", accumulator_stages=2) for t in ("f16", "mxfp8"))
    assert (plain.tmem_columns, plain.fits) == (512, True)
    assert (scaled.tmem_columns, scaled.fits, scaled.limited_by) == (524, False, "tensor_memory")
    assert scaled.nearest_tile == (128, 128, 128)


def test_one_known_limit_is_enough_for_a_no_but_not_for_a_yes(cli, monkeypatch):
    # Its GPU has 65,536 bytes of shared memory, and no other limit.
    monkeypatch.setenv("ARCHROUTE_DATA", str(oracles.ROOT / "tests/vectors/overlay_format_1.yaml"))
    asked = "mma 99.0 --a f16 --tile 128x128x64 --toolkit 19.1 --json --stages".split()
    assert [cli(*asked, stages).json()["fits"] for stages in "23"] == [None, False]


def test_it_says_what_was_not_counted():
    bare, fuller = (plan("A100", "f16", "64x64x64", epilogue_bytes=size) for size in (0, 8))
    assert bare.not_counted == ("barriers", "alignment", "epilogue", "other_registers")
    assert bare.reasons[-1].startswith("Not counted: barriers")
    assert "epilogue" not in fuller.not_counted
    assert "widened_operands" in plan("H100", "nvfp4", "64x64x64").not_counted


@pytest.mark.parametrize("option", ["epilogue_bytes", "accumulator_stages"])
@pytest.mark.parametrize("value", [-1, 1.5, True, "2", None])
def test_bad_counts(option, value):
    with pytest.raises(InvalidInput, match=option):
        plan("H100", "f16", "64x64x64", **{option: value})


def test_the_cli_takes_them(cli):
    asked = "mma H100 --a f16 --tile 128x128x64 --epilogue-bytes 64 --accumulator-stages 2"
    done = cli(*asked.split(), "--target", "sm_90", "--json").json()
    assert (done["smem_bytes"], done["accumulator_registers"]) == (32_832, 32_768)
    assert done["target"] == "sm_90"


@pytest.mark.oracle
@pytest.mark.parametrize("gpu", ["T4", "A100", "H100", "B200", "10.7", "RTX 5090"])
def test_whatever_fits_launches_and_so_does_the_nearest_tile(gpu):
    for types in ("f16", "e4m3*e2m1", "nvfp4"):
        for tile in ("64x64x128", "192x208x128", "256x256x256", "512x128x64", "50x70x30"):
            for extra in ({}, {"epilogue_bytes": 30_001, "accumulator_stages": 2}):
                found = plan(gpu, types, tile, stages=3, **extra)
                if found.max_stages:
                    most = found.max_stages
                    fit = [plan(gpu, types, tile, stages=n, **extra) for n in (most, most + 1)]
                    assert [each.smem_bytes <= each.smem_limit for each in fit] == [True, False]
                if found.nearest_tile:
                    found = plan(gpu, types, found.nearest_tile, stages=3, **extra)
                    assert found.fits
                if found.fits:
                    assert occupancy(
                        gpu,
                        threads=32 * found.min_warps,
                        registers=found.accumulator_registers_per_thread + 1,
                        dynamic_smem=found.smem_bytes,
                    ).launches


def bare_wgmma(n, blocks_a_group, threads):
    """A kernel that does nothing but fill its accumulators and store them."""
    each, total = n // 2, n // 2 * blocks_a_group
    sums = [", ".join(f"%f{i}" for i in range(s, s + each)) for s in range(0, total, each)]
    opcode = f"wgmma.mma_async.sync.aligned.m64n{n}k16.f32.f16.f16"
    lines = [
        f".reg .f32 %f<{total}>; .reg .b64 %d; ld.param.u64 %d, [p];",
        *(f"mov.f32 %f{i}, {i}.0;" for i in range(total)),
        "wgmma.fence.sync.aligned;",
        *(f"{opcode} {{{registers}}}, %d, %d, 1, 1, 1, 0, 0;" for registers in sums),
        "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;",
        *(f"st.global.f32 [%d + {4 * i}], %f{i};" for i in range(total)),
    ]
    head = ".version 8.0\n.target sm_90a\n.address_size 64\n"
    return f"{head}.entry k(.param .u64 p) .maxntid {threads} {{\n" + "\n".join(lines) + "\n}\n"


@pytest.mark.oracle
@pytest.mark.parametrize(
    ("m", "n"), [(256, 224), (256, 232), (320, 136), (320, 144), (192, 256), (256, 256)]
)
def test_registers_fit_where_ptxas_holds_the_accumulator(m, n):
    def holds(groups):
        text = bare_wgmma(n, -(-m // 64 // groups), 128 * groups)
        cubin, said = oracles.assemble("13.0", text, "-v", "-arch", "sm_90a")
        return cubin and not re.search(r"[1-9]\d* bytes spill stores|serialized", said)

    found = plan("H100", "f16", (m, n, 16))
    if found.fits:
        assert holds(found.min_warps // 4)
    else:
        assert not any(map(holds, range(2, m // 64 + 1)))

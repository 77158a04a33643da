import itertools

import numpy as np
import pytest

import archroute
from archroute import InvalidInput
from archroute.kernel import SmemLayout, TensorMap, select_mma

TILE = SmemLayout((128, 64), "f16")
FORMS = list(itertools.product((0, 32, 64, 128), ("k", "mn"), (False, True)))


def swizzled(address, span):
    """TMA's swizzle: the number of a 16-byte chunk is XORed with that of its 128-byte line."""
    return address ^ (address // 128 % max(span // 16, 1) * 16)


@pytest.mark.parametrize(("swizzle", "major", "k_first"), FORMS)
def test_the_boxes_fill_the_tile(swizzle, major, k_first):
    layout = SmemLayout((128, 320), "f16", swizzle=swizzle, major=major, k_first=k_first)
    copy = TensorMap("f16", (512, 512), (1024,), layout.box, swizzle=swizzle)
    boxes, (inner, outer) = layout.boxes(), layout.box
    assert [box.offset for box in boxes] == list(range(0, layout.nbytes, copy.box_bytes))
    for box, along, line in itertools.product(
        boxes[:: len(boxes) // 3 + 1], (0, inner - 1), (1, outer - 1)
    ):
        row, col = (line, along) if major == "k" else (along, line)
        written = swizzled(box.offset + (line * inner + along) * 2, swizzle)
        assert layout.offset(box.row + row, box.col + col) == written


def test_known_offsets_and_descriptors():
    assert (TILE.nbytes, TILE.alignment, TILE.box) == (16384, 1024, (64, 128))
    assert [TILE.offset(*at) for at in [(0, 8), (1, 0), (1, 8), (9, 1)]] == [16, 144, 128, 1170]
    assert TILE.descriptor("sm_90a") == 0x4000_0040_0001_0000
    for target in ("sm_100a", "sm_100f", "SM_103A", "sm_107a", "sm_110a"):
        assert TILE.descriptor(target, 0x400) == 0x4000_4040_0001_0040
    assert TILE.descriptor("sm_107a", 0x40000) == 0x4000_4040_0001_4000
    assert TILE.descriptor(archroute.route("H100", toolkit="13.0")) == TILE.descriptor("sm_90a")


def test_a_part_of_a_tile_moves_only_the_start():
    wide = SmemLayout((128, 128), np.float16)
    first = wide.descriptor("sm_90a", 2048)
    steps = [wide.descriptor("sm_90a", 2048, col=col) - first for col in range(0, 128, 16)]
    assert steps == [0, 2, 4, 6, 1024, 1026, 1028, 1030]
    assert wide.descriptor("sm_90a", 2048, row=64) - first == 64 * 128 // 16


def test_a_plan_gives_the_depth_of_a_step():
    plan = select_mma("10.3", "nvfp4", "nvfp4", tile=(128, 128, 768), toolkit="13.0")
    tile = SmemLayout((128, 768), "e2m1")
    assert plan.shape[2] == 96
    assert tile.descriptor(plan, col=96) - tile.descriptor(plan) == 3
    with pytest.raises(InvalidInput, match="columns 192 to 287, across atoms"):
        tile.descriptor(plan, col=192)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: SmemLayout((128, 32), "f16"), "whole 8x64 atoms"),
        (lambda: SmemLayout((32, 64), "f16", major="mn"), "whole 64x8 atoms"),
        (lambda: SmemLayout((128, 0), "f16"), "K is 0"),
        (lambda: SmemLayout(128, "f16"), "Give .M, K."),
        (lambda: SmemLayout((128, 128), "e3m2"), "as u8"),
        (lambda: SmemLayout((128, 64), "f16", swizzle=16), "0, 32, 64 or 128"),
        (lambda: SmemLayout((128, 64), "f16", major="row"), "mn"),
        (lambda: SmemLayout((128, 32), "f64").descriptor("sm_90a"), "cannot read K-major f64"),
        (lambda: TILE.offset(128, 0), "0 to 127"),
        (lambda: TILE.descriptor("sm_90"), "neither"),
        (lambda: TILE.descriptor("sm_120a"), "neither"),
        (lambda: TILE.descriptor("sm_90a", 512), "multiple of 1024"),
        (lambda: TILE.descriptor("sm_90a", -1024), "address"),
        (lambda: TILE.descriptor("sm_100f", 0x40000), "reaches 0x40000"),
        (lambda: TILE.descriptor("sm_107a", 0x80000), "reaches 0x80000"),
        (lambda: TILE.descriptor("sm_90a", row=4), "multiple of 8"),
        (lambda: TILE.descriptor("sm_90a", col=8), "multiple of 16"),
        (lambda: TILE.descriptor("sm_90a", col=64), "0 to 63"),
        (lambda: SmemLayout((8, 8), "f16", swizzle=0).descriptor("sm_90a"), "16 at a time"),
        (lambda: SmemLayout((128, 32), "e4m3", major="mn").descriptor("sm_90a"), "MN-major"),
        (lambda: SmemLayout((128, 32), "tf32", major="mn").descriptor("sm_100a"), "MN-major"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InvalidInput, match=words):
        call()


@pytest.mark.parametrize(
    ("gpu", "types", "right", "wrong"),
    [
        ("H100", ("f16", "f16"), "f16", "f32"),
        ("B200", ("e4m3", "e2m1"), "u8", "e2m1"),  # kind::f8f6f4 reads fp4 a byte an element
        ("B200", ("nvfp4", "nvfp4"), "e2m1", "u8"),
    ],
)
def test_a_plan_takes_only_a_layout_of_the_width_that_it_reads(gpu, types, right, wrong):
    plan = select_mma(gpu, *types, tile=(128, 128, 256), toolkit="13.0")
    fitting = SmemLayout((128, 256), right)
    assert fitting.descriptor(plan) == fitting.descriptor(plan.target)
    with pytest.raises(InvalidInput, match="reads elements of"):
        SmemLayout((128, 256), wrong).descriptor(plan)


@pytest.mark.parametrize("swizzle", [np.array([64, 128]), np.array(64.0), np.array([])])
def test_an_array_is_no_swizzle(swizzle):
    with pytest.raises(InvalidInput, match="swizzle"):
        SmemLayout((128, 64), "f16", swizzle=swizzle)

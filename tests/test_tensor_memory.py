import re

import numpy as np
import oracles
import pytest

from archroute import InvalidInput, NoRoute
from archroute.kernel import TensorMemory, TmemLayout

ROWS = oracles.vectors("tmem_layouts.jsonl")
LEGAL = [row for row in ROWS if row["ok"]]
TILE = TmemLayout((128, 32), "f32", block_m=128, block_n=32)


def layout_of(row):
    options = {
        key: row[key] for key in ("block_m", "block_n", "col_stride", "two_ctas", "fp4_padded")
    }
    return TmemLayout((row["M"], row["N"]), row["dtype"], **options)


def test_tritons_verifier_and_allocator():
    for row in ROWS:
        if row["ok"]:
            layout = layout_of(row)
            assert (layout.columns, layout.lanes) == (row["columns"], row["lanes"]), row
            assert TensorMemory("B200").allocate(layout).columns == row["tmem_size"]
        else:
            bad_value = re.search(r"[Gg]ot (\d+)", row["error"])[1]
            with pytest.raises(InvalidInput, match=rf"\b{bad_value}(\b|x)"):
                layout_of(row)


def test_the_layout_that_crashes_triton_is_refused():
    with pytest.raises(InvalidInput, match="at least 2"):
        TmemLayout((128, 1), "f32", block_m=64, block_n=1, two_ctas=True)


@pytest.mark.oracle
def test_places_are_those_of_tritons_linear_layout():
    more = [
        {"M": 512, "N": 16, "block_n": 4},
        {"M": 256, "N": 8, "block_n": 32},
        {"M": 128, "N": 64, "block_n": 8},
    ]
    rows = LEGAL + [LEGAL[1] | {"two_ctas": two} | each for each in more for two in (False, True)]
    for row, linear in zip(rows, oracles.triton("linear_layout", rows), strict=True):
        layout, width = layout_of(row), int(row["dtype"][1:])
        # Both maps are linear over bits, so the bases and their sum decide them.
        bases = [(at, 1 << bit, 0) for bit, at in enumerate(linear["rows"]) if any(at)]
        bases += [(at, 0, 1 << bit) for bit, at in enumerate(linear["cols"]) if any(at)]
        last = [sum(base[0][axis] for base in bases) for axis in (0, 1)]
        for at, lane, slot in [*bases, (last, sum(b[1] for b in bases), sum(b[2] for b in bases))]:
            place = layout.locate(*at)
            assert (place.cta, place.lane, place.column * 32 + place.bit_offset) == (
                0,
                lane,
                slot * width,
            ), row
        # One CTA holds the rows up to `last`, and its peer the same pattern after them.
        assert last == [row["M"] // (1 + row["two_ctas"]) - 1, row["N"] - 1]
        assert layout.locate(row["M"] - 1, row["N"] - 1).to_dict() == place.to_dict() | {
            "cta": int(row["two_ctas"])
        }


def test_every_tile_comes_back_equal():
    random = np.random.default_rng(0)
    for layout in [*map(layout_of, LEGAL), TmemLayout((3, 64, 16), "bf16", block_m=64, block_n=16)]:
        dtype = {"f32": np.float32, "f16": np.float16, "bf16": np.uint16}.get(layout.dtype, np.int8)
        tile = random.uniform(0 if dtype is np.uint16 else -128, 127, layout.shape).astype(dtype)
        with TensorMemory("B200") as memory:
            allocation = memory.allocate(layout)
            memory.store(allocation, layout, tile)
            np.testing.assert_array_equal(memory.load(allocation, layout), tile, strict=True)
            memory.free(allocation)


def test_it_is_one_memory_under_every_layout():
    memory = TensorMemory("Thor")
    allocation = memory.allocate(32)
    padded = TmemLayout((128, 2), "u8", block_m=128, block_n=2, fp4_padded=True)
    memory.store(allocation, padded, np.tile(np.uint8([0x21, 0x43]), (128, 1)), column=4)
    words = TmemLayout((128, 1), "u32", block_m=128, block_n=1)
    assert (memory.load(allocation, words, column=4) == 0x04030201).all()


@pytest.mark.parametrize("gpu", ["GB10", "RTX 5090", "H100"])
def test_gpus_without_tensor_memory_are_refused(gpu):
    with pytest.raises(NoRoute, match="tensor_memory"):
        TensorMemory(gpu)


@pytest.mark.parametrize(
    ("gpu", "sizes", "cause"),
    [
        ("B200", [96], "cannot be allocated"),
        ("B200", [-576], "of 512"),
        ("B200", [-48], "cannot be allocated"),
        ("B200", [64, 128], "may not grow"),
        ("B200", [256, 256, 32], "no room"),
        ("Rubin", [576], "cannot be allocated"),
        ("Rubin", [-576, 32], "only live one"),
        ("Rubin", [64, -32], "only live one"),
    ],
)
def test_allocation_rules(gpu, sizes, cause):
    """A negative size stands for an exclusive allocation."""
    memory = TensorMemory(gpu)
    for size in sizes[:-1]:
        memory.allocate(abs(size), exclusive=size < 0)
    with pytest.raises(InvalidInput, match=cause):
        memory.allocate(abs(sizes[-1]), exclusive=sizes[-1] < 0)


def test_misuse_is_caught():
    memory = TensorMemory("B200")
    first, second = memory.allocate(32), memory.allocate(32)
    memory.store(first, TILE, np.ones(TILE.shape))
    memory.free(first)
    reused = memory.allocate(32)
    assert (reused.column, second.column) == (0, 32)
    for misuse, cause in [
        (lambda: memory.load(reused, TILE), "never stored"),
        (lambda: memory.load(first, TILE), "not a live"),
        (lambda: memory.free(first), "not a live"),
        (lambda: memory.store(second, TILE, np.ones(TILE.shape), column=1), "ends at column 33"),
        (lambda: memory.store(second, TILE, np.ones((32, 128))), "shape"),
        (lambda: memory.store(second, TILE, np.full(TILE.shape, 0.1)), "not exactly f32"),
        (lambda: memory.__exit__(None), "live at exit"),
        (lambda: TILE.locate(128, 0), "row is 128"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            misuse()

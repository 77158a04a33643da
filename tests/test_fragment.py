import itertools

import numpy as np
import pytest

from archroute import InvalidInput
from archroute._database.kernels import kernels
from archroute.kernel import Fragment, TensorMemory, TmemLayout, select_mma

MMA = "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
LOAD = Fragment("tcgen05.ld.16x256b.x1")


def plan(gpu, dtype="f16", tile=(128, 128, 64), **options):
    return select_mma(gpu, dtype, dtype, tile=tile, toolkit="13.0", **options)


def test_the_isas_formulas_for_m16n8k16():
    a, b, d = (Fragment(plan("A100"), name) for name in "abc")
    for thread, i in itertools.product(range(32), range(8)):
        group, pair = thread >> 2, thread % 4 * 2 + i % 2
        assert a.element(thread, i) == (group + 8 * (i in (2, 3, 6, 7)), pair + 8 * (i >= 4))
        if i < 4:
            assert b.element(thread, i) == (group, pair + 8 * (i >= 2))
            assert d.element(thread, i) == (group + 8 * (i >= 2), pair)
    assert a.locate(9, 11).to_dict() == {
        "thread": 5,
        "value": 7,
        "register": 3,
        "bit_offset": 16,
        "bits": 16,
    }


def test_narrow_floats_take_a_byte_unless_the_kind_packs_them():
    places = [Fragment(plan("12.0", t), "a").locate(0, 1) for t in ("e2m1", "e3m2", "nvfp4")]
    assert [(place.bit_offset, place.bits) for place in places] == [(10, 4), (8, 6), (4, 4)]


def test_an_opcode_as_cutlass_orders_it():
    kind = "kind::mxf4nvf4.block_scale.scale_vec::4X"
    opcode = f"mma.sync.aligned.{kind}.m16n8k64.row.col.f32.e2m1.e2m1.f32.ue4m3"
    fragment = Fragment(f" {opcode.upper()}\n", "B")
    assert (fragment.instruction, fragment.shape, fragment.registers) == (opcode, (8, 64), 2)


def test_every_form_of_select_mma_holds_each_element_once():
    for form in kernels()["register_mma"]["forms"]:
        d, a, n = form["accumulators"][-1], form["operands"][-1], min(form["n"][0][1], 24)
        family, names = ("wgmma", "ad") if form["pipeline"] == "wgmma" else ("mma", "abd")
        parts = [family, f"m{form['m']}n{n}k{form['k']}", form["modifiers"], d, a, a]
        parts += [d, form["scale"]["type"]] if form["scale"] else []
        for name in names:
            fragment = Fragment(".".join(filter(None, parts)), name)
            tile = np.arange(np.prod(fragment.shape)).reshape(fragment.shape)
            held = fragment.scatter(tile)
            assert np.array_equal(fragment.gather(held), tile)
            assert held.size == tile.size * (4 if form["pipeline"] == "mma_v1" else 1)


@pytest.mark.parametrize("shape", ["32x32b", "16x64b", "16x128b", "16x256b", "16x32bx2"])
@pytest.mark.parametrize(("dtype", "pack"), [("f32", ""), ("f16", ""), ("f16", ".unpack::16b")])
def test_a_tile_goes_from_registers_through_tensor_memory_and_back(shape, dtype, pack):
    store = Fragment(f"tcgen05.st.{shape}.x4{pack}", dtype=dtype)
    load = Fragment(f"tcgen05.ld.32x32b.x2{pack.replace('un', '')}", dtype=dtype)
    lanes, width = store.shape
    layout = TmemLayout(
        (128, width), dtype, block_m=128, block_n=width, col_stride=2 if pack else 1
    )
    tile = np.random.default_rng(0).random(layout.shape).astype(f"float{dtype[1:]}")
    memory = TensorMemory("B200")
    columns = memory.allocate(128)
    for lane in range(0, 128, lanes):
        held = store.scatter(tile[lane : lane + lanes])
        memory.store_fragment(columns, store, held, warp=lane // 32, lane=lane, column=8)
    assert np.array_equal(memory.load(columns, layout, 8), tile)
    held = memory.load_fragment(columns, load, warp=6, column=8)
    assert np.array_equal(load.gather(held), tile[64:96, : load.shape[1]])


def test_a_plan_for_tcgen05_gives_the_load_of_its_accumulator():
    wide, narrow = (
        Fragment(plan("B200")),
        Fragment(plan("B200", tile=(128, 24, 64), accumulator="f16")),
    )
    assert (wide.instruction, wide.shape) == ("tcgen05.ld.sync.aligned.32x32b.x32.b32", (32, 32))
    assert (narrow.shape, narrow.dtype, narrow.col_stride) == ((32, 8), "f16", 2)


@pytest.mark.parametrize(
    ("fragment", "where", "words"),
    [
        (LOAD, {"warp": 1, "lane": 0}, "only lanes 32 to 63"),
        (LOAD, {"warp": 4, "lane": 8}, "lane 0 or 16"),
        (Fragment("32x32b"), {"warp": 0, "lane": 16}, "lane 0,"),
        (LOAD, {"warp": 0, "column": 25}, "ends at column 33"),
        (LOAD, {"warp": 0, "cta": 1}, "never stored"),
        (LOAD, {"warp": 0, "lane": 16}, "never stored"),
        (Fragment(MMA), {"warp": 0}, "tcgen05.ld"),
    ],
)
def test_what_a_warp_cannot_load(fragment, where, words):
    memory = TensorMemory("B200")
    columns = memory.allocate(32)
    memory.store_fragment(columns, LOAD, np.zeros((32, 4)), warp=0)
    with pytest.raises(InvalidInput, match=words):
        memory.load_fragment(columns, fragment, **where)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Fragment(None), "not a dense"),
        (lambda: Fragment(MMA.replace("mma", "mma.sp")), "not a dense"),
        (lambda: Fragment(plan("A100", tile=(3, 3, 3))), "not a dense"),
        (lambda: Fragment(MMA.replace("k16", "k32")), "not one of the forms"),
        (lambda: Fragment("mma.m8n8k4.col.row.f32.f16.f16.f32"), "not one of the forms"),
        (lambda: Fragment("mma.m8n8k4.row.col.f32.f16.f16.f16"), "not one of the forms"),
        (lambda: Fragment(MMA, "e"), "operand"),
        (lambda: Fragment(MMA, dtype="f16"), "d is f32"),
        (lambda: Fragment(plan("B200"), dtype="f16"), "d is f32"),
        (lambda: Fragment(plan("H100"), "b"), "only from shared memory"),
        (lambda: Fragment(plan("B200"), "a"), "not read A from registers"),
        (lambda: Fragment(plan("B200", tile=(64, 64, 64))), "64 rows"),
        (lambda: Fragment("16x256b.x64"), "16 or 32"),
        (lambda: Fragment("32x32b.x3"), "repeat count"),
        (lambda: Fragment("16x512b"), "16x256b"),
        (lambda: Fragment("32x32b", dtype="f64"), "64 bits"),
        (lambda: Fragment("32x32b.x1.pack::16b", dtype="f32"), "32 bits"),
        (lambda: LOAD.locate(16, 0), "0 to 15"),
        (lambda: LOAD.element(32, 0), "0 to 31"),
        (lambda: LOAD.scatter(np.zeros((8, 16))), "16, 8"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(InvalidInput, match=words):
        call()

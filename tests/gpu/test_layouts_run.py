"""SmemLayout and Fragment on a Hopper GPU: real copies and products against NumPy."""

import itertools

import numpy as np
import pytest
from oracles import tensor_maps

from archroute.kernel import Fragment, SmemLayout, TensorMap

pytestmark = [pytest.mark.gpu, pytest.mark.oracle, pytest.mark.usefixtures("hopper")]
LAYOUTS = [
    {"swizzle": swizzle, "major": major, "k_first": k_first}
    for swizzle, major, k_first in itertools.product((0, 32, 64, 128), ("k", "mn"), (False, True))
]
ROOM = 65536
# `base` is shared memory, aligned for any swizzle and filled from global memory.
KERNEL = """.version 8.7
.target sm_90a
.address_size 64
.visible .entry k(.param .u64 out) {{
.reg .b32 base, bar, at, t, w, a<8>, b<8>, c<128>; .reg .b64 to, from, d<2>; .reg .pred p, q;
.shared .align 8 .b8 room[{room} + 1024]; .shared .align 8 .b64 barrier;
ld.param.u64 to, [out]; mov.u32 t, %tid.x; mov.u32 bar, barrier;
mov.u32 base, room; add.u32 base, base, 1023; and.b32 base, base, -1024;
mov.u32 at, 0;
fill: cvt.u64.u32 from, at; add.u64 from, from, {image}; ld.global.b32 w, [from];
add.u32 c0, base, at; st.shared.b32 [c0], w;
add.u32 at, at, 4; setp.lt.u32 p, at, {room}; @p bra fill;
fence.proxy.async; bar.sync 0;
{body}
ret;
}}""".replace("[{room} + 1024]", f"[{ROOM + 1024}]")
# The wait gives up, so that a wrong count of bytes cannot hang the GPU.
COPY = """mbarrier.init.shared.b64 [bar], 1; fence.proxy.async;
mbarrier.arrive.expect_tx.shared.b64 _, [bar], {expected};
mov.u64 from, {map};
{copies}
mov.u32 at, 0;
wait: nanosleep.u32 1000; add.u32 at, at, 1; setp.lt.u32 q, at, 2000; @q bra wait;
mbarrier.test_wait.parity.shared.b64 p, [bar], 0;
selp.b32 w, 1, 0, p; st.global.b32 [to], w;
mov.u32 at, 0;
dump: add.u32 c0, base, at; ld.shared.b32 w, [c0]; add.u64 to, to, 4; st.global.b32 [to], w;
add.u32 at, at, 4; setp.lt.u32 p, at, {room}; @p bra dump;"""


def run(driver, body, threads, words, shared=b""):
    image = tensor_maps.upload(driver, shared.ljust(ROOM, b"\xff"))
    text = KERNEL.format(room=ROOM, image=image, body=body)
    return np.array(driver.launch(text.encode(), threads, words), np.uint32)


def offsets(layout):
    return np.vectorize(layout.offset)(*np.indices(layout.shape))


def copied(driver, tensor, call, places):
    """Whether the barrier got the bytes that it expected, and shared memory as 16-bit words."""
    encoded = tensor_maps.encode(driver, tensor_maps.upload(driver, tensor.tobytes()), call)
    copies = "\n".join(
        f"cp.async.bulk.tensor.{len(start)}d.shared::cluster.global.mbarrier::complete_tx::bytes "
        f"[base+{offset}], [from, {{{', '.join(map(str, start))}}}], [bar];"
        for offset, start in places
    )
    body = COPY.format(
        expected=TensorMap(**call).box_bytes * len(places),
        map=tensor_maps.upload(driver, encoded),
        copies=copies,
        room=ROOM,
    )
    words = run(driver, body, 1, 1 + ROOM // 4)
    return bool(words[0]), words[1:].view(np.uint16)


def names(letter, fragment):
    return "{" + ", ".join(f"{letter}{n}" for n in range(fragment.registers)) + "}"


def loaded(driver, letter, fragment, tile):
    """PTX that gives each thread its registers of a tile."""
    held = fragment.scatter(tile)
    if fragment.slot_bits == 4:
        held = held[:, 0::2] & 15 | held[:, 1::2] << 4
    address = tensor_maps.upload(driver, held.tobytes())
    loads = (f"ld.global.b32 {letter}{n}, [from+{4 * n}];" for n in range(fragment.registers))
    return f"mad.wide.u32 from, t, {4 * fragment.registers}, {address}; {' '.join(loads)}"


def product(driver, lines, fragment, dtype, shared=b""):
    count = fragment.registers
    body = [
        *(f"mov.b32 c{n}, 0;" for n in range(count)),
        *lines,
        f"mad.wide.u32 to, t, {4 * count}, to;",
        *(f"st.global.b32 [to+{4 * n}], c{n};" for n in range(count)),
    ]
    words = run(driver, "\n".join(body), fragment.threads, fragment.threads * count, shared)
    return fragment.gather(words.view(dtype).reshape(fragment.threads, -1))


def small(shape, seed):
    return np.random.default_rng(seed).integers(0, 4, shape)


def stored_as(dtype, numbers):
    """The numbers 0 to 3 in a type's bits."""
    codes = {
        "f16": np.arange(4, dtype=np.float16),
        "tf32": np.arange(4, dtype=np.float32),
        "e4m3": np.array([0, 0x38, 0x40, 0x44], np.uint8),
    }
    return codes.get(dtype, np.arange(4, dtype=np.uint8))[numbers]


@pytest.mark.parametrize("options", LAYOUTS, ids=str)
def test_the_boxes_write_each_element_at_its_offset(driver, options):
    layout = SmemLayout((128, 128), "u16", **options)
    tile = np.arange(128 * 128, dtype=np.uint16).reshape(layout.shape)
    by_k = layout.major == "k"
    call = {"dtype": "u16", "shape": [128, 128], "strides": [256], "box": layout.box}
    places = [(b.offset, (b.col, b.row) if by_k else (b.row, b.col)) for b in layout.boxes()]
    call["swizzle"] = layout.swizzle
    complete, shared = copied(driver, tile if by_k else tile.T, call, places)
    assert complete
    assert np.array_equal(shared[offsets(layout) // 2], tile)


@pytest.mark.parametrize("options", LAYOUTS, ids=str)
def test_wgmma_reads_a_tile_through_its_descriptors(driver, options):
    layout, opcode = SmemLayout((128, 128), "f16", **options), "m64n128k16.f32.f16.f16"
    a, b, d = small(layout.shape, 1), small(layout.shape, 2), Fragment(f"wgmma.{opcode}")
    shared = np.zeros((2, layout.nbytes // 2), np.float16)
    shared[:, offsets(layout) // 2] = a, b
    transposed = int(layout.major == "mn")
    lines = ["shr.u32 w, base, 4; cvt.u64.u32 from, w; wgmma.fence.sync.aligned;"]
    for col in range(0, 128, 16):
        lines += [
            f"add.u64 d0, from, {layout.descriptor('sm_90a', row=64, col=col):#x};",
            f"add.u64 d1, from, {layout.descriptor('sm_90a', layout.nbytes, col=col):#x};",
            f"wgmma.mma_async.sync.aligned.{opcode} {names('c', d)}, d0, d1, 1, 1, 1, "
            f"{transposed}, {transposed};",
        ]
    lines += ["wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"]
    assert np.array_equal(product(driver, lines, d, np.float32, shared.tobytes()), a[64:] @ b.T)


@pytest.mark.parametrize(
    ("opcode", "immediates", "result"),
    [
        ("m64n24k16.f16.f16.f16", "1, 1, 1, 0", np.float16),
        ("m64n40k8.f32.tf32.tf32", "1, 1, 1", np.float32),
        ("m64n8k32.f32.e4m3.e4m3", "1, 1, 1", np.float32),
        ("m64n48k32.s32.s8.s8", "1", np.int32),
    ],
)
def test_wgmma_takes_a_from_registers(driver, opcode, immediates, result):
    a, d = (Fragment(f"wgmma.mma_async.sync.aligned.{opcode}", name) for name in "ad")
    layout = SmemLayout((d.shape[1], a.shape[1]), a.dtype, swizzle=32)
    left, right = small(a.shape, 1), small(layout.shape, 2)
    raw = stored_as(a.dtype, right)
    shared = np.zeros(raw.size, raw.dtype)
    shared[offsets(layout) // raw.itemsize] = raw
    lines = [
        loaded(driver, "a", a, stored_as(a.dtype, left)),
        f"shr.u32 w, base, 4; cvt.u64.u32 d0, w; add.u64 d0, d0, {layout.descriptor('sm_90a'):#x};",
        "wgmma.fence.sync.aligned;",
        f"{d.instruction} {names('c', d)}, {names('a', a)}, d0, {immediates};",
        "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;",
    ]
    assert np.array_equal(product(driver, lines, d, result, shared.tobytes()), left @ right.T)


@pytest.mark.parametrize(
    ("opcode", "result"),
    [
        ("m16n8k16.row.col.f32.f16.f16.f32", np.float32),
        ("m16n8k8.row.col.f16.f16.f16.f16", np.float16),
        ("m8n8k4.row.col.f32.f16.f16.f32", np.float32),
        ("m8n8k4.row.col.f16.f16.f16.f16", np.float16),
        ("m16n8k8.row.col.f32.tf32.tf32.f32", np.float32),
        ("m16n8k4.row.col.f32.tf32.tf32.f32", np.float32),
        ("m16n8k32.row.col.f32.e4m3.e4m3.f32", np.float32),
        ("m16n8k16.row.col.f32.e4m3.e4m3.f32", np.float32),
        ("m8n8k16.row.col.s32.s8.u8.s32", np.int32),
        ("m16n8k64.row.col.s32.s4.s4.s32", np.int32),
        ("m8n8k32.row.col.s32.u4.u4.s32", np.int32),
    ],
)
def test_mma_sync_multiplies_its_fragments(driver, opcode, result):
    a, b, d = (Fragment(f"mma.sync.aligned.{opcode}", name) for name in "abd")
    left, right = small(a.shape, 1), small(b.shape, 2)
    lines = [
        loaded(driver, "a", a, stored_as(a.dtype, left)),
        loaded(driver, "b", b, stored_as(b.dtype, right)),
        f"{d.instruction} {names('c', d)}, {names('a', a)}, {names('b', b)}, {names('c', d)};",
    ]
    assert np.array_equal(product(driver, lines, d, result), left @ right.T)


@pytest.mark.parametrize(
    ("box", "options"),
    [
        ([32, 8, 2], {}),
        ([32, 8, 5], {"element_strides": [1, 3, 2]}),
        ([16, 8, 2], {"swizzle": 128}),
        ([8, 8, 2], {"swizzle": 64}),
        ([32, 8, 2], {"element_strides": [2, 1, 1]}),
        ([32, 8, 2], {"element_strides": [3, 1, 1]}),
        ([8, 4, 2], {"interleave": 16}),
        ([16, 4, 3], {"interleave": 16}),
        ([16, 4, 3], {"interleave": 16, "element_strides": [2, 1, 1]}),
        ([16, 4, 2], {"interleave": 32, "swizzle": 32}),
        ([8, 3, 5, 2], {"interleave": 16}),
        ([8, 2, 3, 5, 7], {"interleave": 16}),
        ([8, 7, 5, 7], {"interleave": 32, "swizzle": 32, "element_strides": [3, 2, 2, 3]}),
        ([8, 3, 5], {"interleave": 16, "swizzle": 128}),
        ([24, 3, 5], {"interleave": 16, "swizzle": 64}),
        ([8, 3, 5], {"interleave": 32}),
        ([8, 3, 5], {"interleave": 32, "swizzle": 128}),
    ],
    ids=str,
)
def test_a_copy_moves_the_bytes_of_its_box(driver, box, options):
    strides = [2048 << 3 * power for power in range(len(box) - 1)]
    shape = [64] + [8] * len(strides)
    call = {"dtype": "u16", "shape": shape, "strides": strides, "box": box, **options}
    complete, shared = copied(driver, np.zeros(1 << 22, np.uint16), call, [(0, [0] * len(box))])
    (written,) = np.nonzero(shared == 0)
    ours, moved, end = TensorMap(**call), 2 * len(written), 2 * int(written[-1]) + 2
    assert (complete, moved) == (True, ours.box_bytes)
    assert ours.smem_bytes - max(ours.swizzle, 1) < end <= ours.smem_bytes, (end, ours.smem_bytes)

"""cuTensorMapEncodeTiled through ctypes, and calls to try it with."""

import ctypes
import random

# As cuda.h numbers them.
TYPES = ("u8", "u16", "u32", "s32", "u64", "s64", "f16", "f32", "f64", "bf16")
TYPES += ("f32_ftz", "tf32", "tf32_ftz", "16u4_align8b", "16u4_align16b", "16u6_align16b")
SWIZZLES = (0, 32, 64, 128, "128_atom_32b", "128_atom_32b_flip_8b", "128_atom_64b")
INTERLEAVES = (0, 16, 32)


def upload(driver, data):
    """The address of a copy on the GPU, which lasts as long as the context."""
    address, size = ctypes.c_uint64(), ctypes.c_size_t(len(data))
    driver.call("cuMemAlloc_v2", ctypes.byref(address), size)
    driver.call("cuMemcpyHtoD_v2", address, data, size)
    return address.value


def encode(driver, base, call):
    """The map's 128 bytes, or None if the driver refuses. The call's address counts from `base`."""
    room = ctypes.create_string_buffer(256)
    start = -ctypes.addressof(room) % 128
    wide, narrow = ctypes.c_uint64 * 8, ctypes.c_uint32 * 8
    try:
        driver.call(
            "cuTensorMapEncodeTiled",
            ctypes.byref(room, start),
            TYPES.index(call["dtype"]),
            len(call["shape"]),
            ctypes.c_void_p(base + call.get("address", 0)),
            wide(*call["shape"]),
            wide(*call["strides"]),
            narrow(*call["box"]),
            narrow(*call.get("element_strides", [1] * 8)),
            INTERLEAVES.index(call.get("interleave", 0)),
            SWIZZLES.index(call.get("swizzle", 0)),
            0,
            int(call.get("nan_fill", False)),
        )
    except OSError:
        return None
    return room.raw[start : start + 128]


def with_box(dtype, box, **options):
    rank = len(box)
    return dict(dtype=dtype, shape=[256] * rank, strides=[4096] * (rank - 1), box=box, **options)


def random_calls(seed, count):
    """Mostly legal values, with now and then one on either side of a limit."""
    rng = random.Random(seed)

    def pick(usual, edges):
        return rng.choice(edges if rng.random() < 0.06 else usual)

    for _ in range(count):
        rank = pick([1, 2, 3, 3, 4, 5], [1, 6])
        sizes = [0, 2**31, 2**31 + 1, 2**32, 2**32 + 1]
        strides = [0, 8, 16, 24, 48, 2**40 - 32, 2**40 - 16, 2**40]
        inner = pick([4, 8, 16, 16, 32, 48, 64, 128, 256], [0, 1, 2, 6, 12, 24, 255, 272])
        outer = [1, 1, 2, 3, 7, 8, 19, rng.randint(1, 256)]
        yield {
            "dtype": pick(TYPES[:13], TYPES),
            "shape": [pick([1, 7, 128, 1000, 4096], sizes) for _ in range(rank)],
            "strides": [pick([32, 96, 4096, 2**33], strides) for _ in range(rank - 1)],
            "box": [inner, *(pick(outer, [0, 256, 257]) for _ in range(rank - 1))],
            "element_strides": [pick([1, 1, 1, 1, 2, 3], [0, 5, 8, 9]) for _ in range(rank)],
            "address": pick([0, 32, 128], [1, 8, 16, 48]),
            "interleave": rng.choice([0, 0, 0, 0, 16, 32]),
            "swizzle": pick([0, 0, 32, 64, 128, 128], SWIZZLES),
            "nan_fill": rng.random() < 0.1,
        }

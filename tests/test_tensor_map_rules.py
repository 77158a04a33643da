import pickle
import re

import numpy as np
import oracles
import pytest

from archroute import InvalidInput
from archroute.kernel import TensorMap

PLAIN = {"dtype": "f16", "shape": (4096, 512), "strides": (8192,), "box": (64, 128)}
CUBE = {"shape": (256, 256, 256), "strides": (512, 1 << 17), "box": (64, 8, 8)}


def made(**changes):
    return TensorMap(**PLAIN | changes)


def accepted(call):
    try:
        return not any("Hopper lacks" in warning for warning in TensorMap(**call).warnings)
    except InvalidInput:
        return False


@pytest.mark.parametrize(("gpu", "count"), [("h200", 300), ("h100", 64)])
def test_every_recorded_answer_of_the_driver(gpu, count):
    rows = oracles.vectors(f"{gpu}_tensor_maps.jsonl")
    assert len(rows) == count
    for row in rows:
        assert accepted({key: row[key] for key in row if key != "ok"}) == row["ok"], row


@pytest.mark.oracle
def test_the_codes_are_those_of_cuda_h():
    header = (oracles.cuda().parent / "include/cuda.h").read_text()

    def members(enum):
        body = re.search(rf"enum CUtensorMap{enum}_enum {{(.*?)}}", header, re.S)[1]
        return [name.lower() for name in re.findall(r"(?:TYPE|SWIZZLE|INTERLEAVE)_(\w+)", body)]

    types = members("DataType")
    assert [made(dtype=name, box=(128, 8)).dtype_code for name in types] == list(range(16))
    swizzles = [re.sub(r"^(\d+)b", r"\1", name).replace("none", "0") for name in members("Swizzle")]
    assert [made(swizzle=name, box=(16, 8)).swizzle_code for name in swizzles] == list(range(7))
    interleaves = [int(name.replace("none", "0").rstrip("b")) for name in members("Interleave")]
    assert [made(**CUBE, interleave=each).interleave_code for each in interleaves] == [0, 1, 2]


@pytest.mark.parametrize(
    ("box", "options", "moved", "spanned"),
    [
        ((32, 8, 5), {"element_strides": (1, 3, 2)}, 576, 576),
        ((32, 8, 2), {"element_strides": (3, 1, 1)}, 1024, 1024),
        ((16, 8, 2), {"swizzle": 128}, 512, 2048),
        ((16, 4, 3), {"interleave": 16, "element_strides": (2, 1, 1)}, 384, 384),
        ((16, 4, 2), {"interleave": 32, "swizzle": 32}, 1024, 1024),
    ],
)
def test_the_bytes_that_an_h100_wrote(box, options, moved, spanned):
    copy = made(**CUBE | {"box": box}, **options)
    assert (copy.box_bytes, copy.smem_bytes) == (moved, spanned)


def test_types_as_frameworks_spell_them():
    spellings = [np.int64, np.dtype("uint64"), "torch.bfloat16", "float8_e4m3fn", "i8", "fp4"]
    assert [made(dtype=each).dtype_code for each in spellings] == [5, 4, 9, 0, 0, 13]
    assert pickle.loads(pickle.dumps(made(dtype="fp4"))) == made(dtype="e2m1")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"shape": ()}, "rank is 1 to 5"),
        ({"shape": (64, 0)}, r"shape\[1\] is 0"),
        ({"strides": (2, 8192)}, "each dimension but the first"),
        ({"strides": (8200,)}, "Pad it to 8208"),
        ({"strides": (1 << 40,)}, r"strides\[0\]"),
        ({"box": (64, 257)}, "1 to 256"),
        ({"box": (4, 8)}, "multiple of 8 elements"),
        ({"box": (128, 8), "swizzle": 128}, "at most 64 elements"),
        (CUBE | {"box": (64, 256, 8)}, "262144 bytes"),
        ({"element_strides": (1, 9)}, "1 to 8"),
        ({"address": 8}, "aligned to 16"),
        (CUBE | {"address": 16, "interleave": 32}, "aligned to 32"),
        ({"interleave": 16}, "at least 3"),
        ({"swizzle": 16}, "swizzle"),
        ({"dtype": "e4m3", "nan_fill": True}, "travels as u8"),
        ({"dtype": "nvfp4"}, "scaled format"),
        ({"dtype": "e2m1", "shape": (63, 8)}, "multiple of 2"),
        ({"dtype": "e3m2"}, "must be 128"),
        ({"dtype": "16u4_align16b", "box": (128, 8), "swizzle": 64}, "0, 128 or 128_atom_32b"),
        (CUBE | {"dtype": "e3m2", "box": (128, 8, 8), "interleave": 16}, "cannot be interleaved"),
    ],
)
def test_a_refusal_names_its_rule(changes, words):
    with pytest.raises(InvalidInput, match=words):
        made(**changes)


@pytest.mark.parametrize(
    ("changes", "arguments"),
    [
        ({"swizzle": 128}, []),
        ({"dtype": "e2m1", "swizzle": "128_ATOM_32B"}, ["dtype", "swizzle"]),
        ({"shape": (2**31, 8)}, []),
        ({"shape": (2**31 + 1, 8)}, ["shape"]),
        (CUBE | {"interleave": 32}, ["swizzle"]),
        ({"box": (256, 198)}, []),
        ({"box": (256, 199)}, ["box"]),
        (CUBE | {"box": (8, 256, 8), "swizzle": 128}, ["box"]),
    ],
)
def test_what_is_unproven_is_said(changes, arguments):
    assert [each.data.argument for each in made(**changes).notices] == arguments

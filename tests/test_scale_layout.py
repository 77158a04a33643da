import sys

import numpy as np
import oracles
import pytest

from archroute import InvalidInput
from archroute.kernel import ScaleLayout


@pytest.mark.parametrize("row", oracles.vectors("scale_layout.jsonl"), ids=lambda row: row["what"])
def test_cutlass_layouts(row):
    layout = ScaleLayout(row["rows"], row["k"], row["block"])
    if row["what"] == "tmem_columns":
        assert layout.tmem_columns == row["columns"]
        return
    assert layout.nbytes == row["bytes"]
    assert [layout.offset(r, g) for r, g in np.ndindex(layout.logical_shape)] == row["offsets"]
    scales = np.arange(1, len(row["offsets"]) + 1).reshape(layout.logical_shape)
    expected = np.zeros(row["bytes"], int)
    expected[row["offsets"]] = scales.ravel()
    np.testing.assert_array_equal(layout.pack(scales).ravel(), expected)
    np.testing.assert_array_equal(layout.unpack(expected), scales)


@pytest.mark.parametrize("operand", "ab")
def test_the_ascend_form(operand):
    layout = ScaleLayout(48, 256, 32, "ascend", operand=operand)
    assert (layout.shape, layout.strides) == ((1, 3, 4, 16, 2), (384, 128, 32, 2, 1))
    scales = np.arange(48 * 8).reshape(48, 8)
    logical = scales if operand == "a" else scales.T
    np.testing.assert_array_equal(
        layout.pack(logical)[0], scales.reshape(3, 16, 4, 2).transpose(0, 2, 1, 3)
    )
    np.testing.assert_array_equal(layout.unpack(layout.pack(logical)), logical)
    assert layout.offset(17, 3) == (1 * 4 + 1) * 32 + 1 * 2 + 1


@pytest.mark.parametrize(
    ("style", "rows", "start"), [("nvidia", 200, (128, 4)), ("ascend", 64, (16, 2))]
)
def test_a_window_is_the_packed_form_of_its_slice(style, rows, start):
    layout = ScaleLayout(rows, 320, 32, style)
    scales = np.random.default_rng(0).integers(1, 255, layout.logical_shape, np.uint8)
    part = scales[start[0] :, start[1] :]
    window = layout.window(*start, *part.shape)
    view = np.lib.stride_tricks.as_strided(
        layout.pack(scales).ravel()[window.offset :], window.shape, window.strides
    )
    np.testing.assert_array_equal(
        view, ScaleLayout(len(part), part.shape[1] * 32, 32, style).pack(part)
    )


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: ScaleLayout(24, 64, 32, "ascend"), "rows is 24"),
        (lambda: ScaleLayout(16, 96, 32, "ascend"), "k is 96"),
        (lambda: ScaleLayout(128, 128, 0), "block is 0"),
        (lambda: ScaleLayout(256, 256, 32).window(64, 0, 128, 4), "row is 64"),
        (lambda: ScaleLayout(256, 256, 32).window(0, -4, 128, 4), "group is -4"),
        (lambda: ScaleLayout(256, 256, 32).window(0, 0, 128, 3), "groups is 3"),
        (lambda: ScaleLayout(256, 256, 32).window(128, 0, 256, 4), "rows is 256"),
        (lambda: ScaleLayout(128, 128, 32).pack(np.zeros((4, 128))), r"\(128, 4\)"),
    ],
)
def test_mistakes_name_the_bad_value(mistake, cause):
    with pytest.raises(InvalidInput, match=cause):
        mistake()


def test_numpy_is_needed_only_for_arrays():
    code = """import sys; sys.modules["numpy"] = None
from archroute.kernel import *
TensorMemory("B200").allocate(32), select_mma("B200", "nvfp4", "nvfp4", tile=(128, 128, 64))
ScaleLayout(128, 128, 32).pack([])"""
    assert "pip install numpy" in oracles.run(sys.executable, "-c", code).stderr

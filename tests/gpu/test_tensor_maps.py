"""TensorMap against the real driver; skipped without a GPU that has TMA."""

import bisect
import json

import pytest
from oracles import tensor_maps

import archroute
from archroute.kernel import TensorMap

pytestmark = [pytest.mark.gpu, pytest.mark.oracle, pytest.mark.usefixtures("hopper")]


@pytest.fixture(scope="module")
def accepts(driver):
    base = tensor_maps.upload(driver, bytes(4096))
    return lambda call: tensor_maps.encode(driver, base, call) is not None


def we_accept(call):
    try:
        made = TensorMap(**call)
    except archroute.InvalidInput:
        return False
    return not any("Hopper lacks" in warning for warning in made.warnings)


@pytest.mark.parametrize(
    ("dtype", "inner", "options"),
    [
        ("u8", 16, {}),
        ("f16", 8, {}),
        ("f64", 2, {}),
        ("u8", 16, {"swizzle": 128}),
        ("u8", 128, {"swizzle": 128}),
        ("u8", 16, {"interleave": 16}),
        ("f32", 8, {"interleave": 32, "swizzle": 32}),
        ("u8", 32, {"element_strides": [2, 1, 1]}),
        ("u8", 16, {"element_strides": [3, 1, 1]}),
        ("u8", 32, {"element_strides": [2, 1, 1], "interleave": 16}),
        ("u8", 64, {"element_strides": [1, 2, 1]}),
        ("u8", 128, {"element_strides": [1, 3, 5]}),
    ],
)
def test_the_largest_box(accepts, dtype, inner, options):
    steps = options.get("element_strides", [1, 1, 1])
    sides = {
        (a // steps[1]) * (b // steps[2]): (a, b) for a in range(8, 257) for b in range(8, 257)
    }
    calls = [tensor_maps.with_box(dtype, [inner, *sides[n]], **options) for n in sorted(sides)]
    first = bisect.bisect(calls, False, key=lambda call: not accepts(call))
    edge = calls[max(first - 1, 0) : first + 1]
    for call in edge:
        print("\n" + json.dumps({**call, "ok": accepts(call)}), end="")
    assert list(map(we_accept, edge)) == list(map(accepts, edge))


def test_a_box_too_large_for_32_bits(accepts):
    boxes = [[256] * 4, [256] * 5, [16, 256, 256, 256, 16], [16, 256, 256, 241, 17]]
    calls = [tensor_maps.with_box(dtype, box) for dtype in ("u8", "f64") for box in boxes]
    assert list(map(we_accept, calls)) == list(map(accepts, calls))


def test_random_calls(accepts):
    calls = list(tensor_maps.random_calls(seed=2, count=20_000))
    answers = list(map(accepts, calls))
    wrong = [{**c, "ok": ok} for c, ok in zip(calls, answers, strict=True) if we_accept(c) != ok]
    print(f"\n{sum(answers)} of {len(calls)} accepted; {len(wrong)} differ")
    print("\n".join(json.dumps(list(call.values())) for call in wrong[:25]))

    assert sum(answers) > 2000
    assert len(wrong) == 0

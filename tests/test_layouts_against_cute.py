"""SmemLayout and Fragment against CuTe, built on the host, and against ptxas."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import oracles
import pytest
from oracles import cutlass

from archroute import InvalidInput
from archroute.kernel import Fragment, SmemLayout

pytestmark = pytest.mark.oracle
SOURCES = Path(oracles.__file__).parent


def check_shared_memory(row):
    dtype = {4: "e2m1", 8: "e4m3", 16: "f16", 32: "tf32"}[row["bits"]]
    options = {key: row[key] for key in ("swizzle", "major", "k_first")}
    layout = SmemLayout(row["shape"], dtype, **options)
    assert np.vectorize(layout.offset)(*np.indices(layout.shape)).tolist() == row["offsets"], layout
    assert layout.nbytes == np.max(row["offsets"]) + max(row["bits"] // 8, 1)
    assert layout.descriptor("sm_100a") == row["sm_100a"], layout
    if dtype == "f16" or (layout.major == "k" and dtype != "e2m1"):  # what wgmma can read
        assert layout.descriptor("sm_90a") == row["sm_90a"], layout


def check_operand(row):
    fragment = Fragment(row["opcode"], row["operand"])
    assert (fragment.registers, fragment.values) == (row["registers"], len(row["elements"][0]))
    for thread, elements in zip(row["threads"][0], row["elements"], strict=True):
        for value, element in enumerate(elements):
            position = divmod(element, fragment.shape[0])[::-1]
            place = fragment.locate(*position)
            assert fragment.element(thread, value) == position, fragment
            assert (place.thread, place.value) == (thread, value), fragment


def check_load(row):
    lanes, bits = np.divmod(row["bits"], row["lane_bits"])
    halves = Fragment(row["copy"], dtype="u16")
    rows, cols = (halves.scatter(each) for each in np.indices(halves.shape))
    assert np.array_equal(rows, lanes), halves
    assert np.array_equal(cols * 16 * halves.col_stride, bits), halves
    if "pack" not in row["copy"]:
        whole = Fragment(row["copy"])
        rows, cols = (whole.scatter(each) for each in np.indices(whole.shape))
        assert np.array_equal(rows, lanes[:, ::2]), whole
        assert np.array_equal(cols * 32, bits[:, ::2]), whole


def test_offsets_descriptors_and_registers_are_cutes():  # one test, as the build is slow
    checks = {"offsets": check_shared_memory, "opcode": check_operand, "copy": check_load}
    seen = Counter()
    for line in cutlass.run(SOURCES / "cute_layouts.cpp").splitlines():
        if line.startswith("{"):
            row = json.loads(line)
            (kind,) = checks.keys() & row.keys()
            checks[kind](row)
            seen[kind] += 1
    assert seen == {"offsets": 28, "opcode": 67, "copy": 40}


@pytest.mark.parametrize(
    ("target", "flags"), [("sm_100a", []), ("sm_107f", ["-DCUTLASS_ARCH_MMA_SM107F_ENABLED"])]
)
def test_the_highest_address_is_cutes(target, flags):
    highest = int(cutlass.run(SOURCES / "cute_descriptor.cpp", *flags))
    layout = SmemLayout((8, 16), "f16", swizzle=0)
    last = (highest + 1) * 16 - layout.nbytes
    assert layout.descriptor(target, last) - layout.descriptor(target) == last // 16
    with pytest.raises(InvalidInput, match="reaches"):
        layout.descriptor(target, last + 16)


@pytest.mark.parametrize("shape", ["32x32b", "16x64b", "16x128b", "16x256b", "16x32bx2"])
def test_ptxas_takes_the_copies_with_their_registers_and_no_longer_one(shape):
    def statements(opcode, count):
        registers = "{" + ", ".join(f"v{n}" for n in range(count)) + "}"
        address = "[r0], 1" if shape.endswith("x2") else "[r0]"
        return f"{opcode} " + (
            f"{registers}, {address};" if ".ld" in opcode else f"{address}, {registers};"
        )

    def assembles(body):
        text = oracles.module("8.8", "sm_100a", f".reg .b32 v<256>;\n{body}")
        return oracles.assemble("13.0", text, "-arch=sm_100a")[0]

    copies, repeats = [], 1
    with pytest.raises(InvalidInput, match="repeat count"):
        while True:
            for form in ("ld.{}.x{}.pack::16b", "st.{}.x{}.unpack::16b", "st.{}.x{}", "ld.{}.x{}"):
                copies.append(Fragment("tcgen05." + form.format(shape, repeats)))
            repeats *= 2
    assert assembles("\n".join(statements(each.instruction, each.registers) for each in copies))
    longer = f"tcgen05.ld.sync.aligned.{shape}.x{repeats}.b32"
    assert not assembles(statements(longer, 2 * copies[-1].registers))

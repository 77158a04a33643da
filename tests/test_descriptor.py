import contextlib

import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st

from archroute import InvalidInput
from archroute.kernel import InstructionDescriptor

ROWS = oracles.vectors("idesc.jsonl")
F16 = {"kind": "f16", "a": "f16", "b": "f16", "d": "f32", "m": 128, "n": 128}
I8 = F16 | {"kind": "i8", "a": "s8", "b": "s8", "d": "s32"}
FP8 = F16 | {"kind": "f8f6f4", "a": "e4m3", "b": "e4m3"}
FP4 = F16 | {"kind": "mxf4nvf4", "a": "e2m1", "b": "e2m1"}
SPARSE_FP4 = FP4 | {"sparse": True}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["idesc"])
def test_constants_from_cutlass_and_triton(row):
    fields = {k: v for k, v in row.items() if k not in ("idesc", "oracle", "also", "needs")}
    descriptor = InstructionDescriptor(**fields)
    assert descriptor.encode() == int(row["idesc"], 16)
    assert InstructionDescriptor.decode(row["idesc"], row["kind"]) == descriptor
    if "needs" in row:
        assert InstructionDescriptor(**fields, target="sm_107a").encode() == descriptor.encode()
        with pytest.raises(InvalidInput, match="sm_107"):
            InstructionDescriptor(**fields, target="sm_100a")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (F16 | {"a": "bf16", "b": "bf16", "d": "f16"}, "d is 'f16'"),
        (F16 | {"a": "e4m3"}, "a is 'e4m3'"),
        (F16 | {"m": 96}, "m is 96"),
        (F16 | {"n": 264}, "n is 264"),
        (F16 | {"k": 32}, "k is 32"),
        (F16 | {"m": 256, "n": 8}, "n is 8"),
        (F16 | {"m": 256, "cta_group": 1}, "m is 256"),
        (F16 | {"m": 32, "n": 32}, "n is 32"),
        (F16 | {"m": 32, "ws": False}, "m is 32"),
        (F16 | {"ws": True, "cta_group": 2}, "one CTA"),
        (F16 | {"max_shift": 8, "ws": False}, "max_shift"),
        (F16 | {"max_shift": 4}, "max_shift is 4"),
        (F16 | {"saturate": True}, "saturate"),
        (F16 | {"scale": "ue8m0"}, "scale"),
        (F16 | {"target": "sm_120a"}, "sm_120a lacks"),
        (F16 | {"kind": "f32"}, "Unknown kind"),
        (I8 | {"n": 40}, "n is 40"),
        (I8 | {"neg_a": True}, "neg_a"),
        (I8 | {"target": "sm_103a"}, "tcgen05_i8"),
        (FP8 | {"trans_b": True, "n": 24}, "n is 24"),
        (FP8 | {"k": 64, "m": 64}, "m is 64"),
        (FP8 | {"k": 64, "b": "e2m1"}, "b is 'e2m1'"),
        (FP4 | {"m": 64}, "m is 64"),
        (FP4 | {"trans_a": True}, "trans_a"),
        (FP4 | {"sf_id_a": 1}, "sf_id_a is 1"),
        (FP4 | {"kind": "mxf4", "scale": "ue4m3"}, "scale is 'ue4m3'"),
        (FP4 | {"k": 96, "target": "sm_103f"}, "k is 96"),
        (FP4 | {"k": 96, "cta_group": 2}, "m is 128"),
        (FP4 | {"sparse": True, "target": "sm_100f"}, "tcgen05_sparse_fp4"),
        (SPARSE_FP4 | {"target": "sm_107a"}, "sparsity_version is 0.*on sm_107a. Use 1"),
        (SPARSE_FP4 | {"sparsity_version": 1, "target": "sm_103a"}, "sm_103a lacks"),
        (SPARSE_FP4 | {"k": 256}, "k is 256.*when sparse. Use 128 or 192"),
        (SPARSE_FP4 | {"k": 192, "target": "sm_103a"}, "k is 192, which sm_103a lacks.*sm_107a"),
        # With no target: only sm_107a has these, and it has no version 0.
        (SPARSE_FP4 | {"k": 192}, "sparsity_version is 0"),
        (SPARSE_FP4 | {"scale": "ue5m3"}, "sparsity_version is 0"),
        (SPARSE_FP4 | {"cta_group": 2}, "m is 128"),
        (FP4 | {"k": 128, "cta_group": 2}, "m is 128"),
        (FP8 | {"k": 64, "n": 24}, "n is 24"),
        (FP8 | {"a": "e2m1", "trans_a": True}, "no transposed layout for e2m1"),
        (FP8 | {"kind": "mxf8f6f4", "b": "e3m2", "trans_b": True}, "trans_b is set"),
        (FP8 | {"sparse": True, "sparse_selector": 1}, "sparse_selector is 1"),
        (I8 | {"sparse": True, "sparse_selector": 1}, "sparse_selector is 1"),
        # Before sm_107, ue4m3 scales come four to a cell.
        (FP4 | {"sf_id_b": 2, "target": "sm_100a"}, "sf_id_b is 2"),
        (FP4 | {"k": 96, "sf_id_a": 3, "target": "sm_103a"}, "sf_id_a is 3.*Use 0 or 2"),
    ],
)
def test_what_the_kind_or_target_does_not_allow(fields, cause):
    with pytest.raises(InvalidInput, match=cause):
        InstructionDescriptor(**fields)


@pytest.mark.parametrize(
    ("fields", "value"),
    [
        # 0x08200480 is dense. Sparse is bit 2, the version bit 12, and K=192 bit 31.
        (SPARSE_FP4 | {"target": "sm_103a"}, 0x08200484),
        (SPARSE_FP4 | {"sparsity_version": 1, "k": 192, "target": "sm_107a"}, 0x88201484),
        (FP4 | {"sf_id_b": 2, "target": "sm_107f"}, 0x082004A0),
        # e2m1 is 5 in bits 10 to 12, and the fp8 A is transposed by bit 15.
        (FP8 | {"b": "e2m1", "trans_a": True}, 0x08209410),
    ],
)
def test_the_legal_neighbours_of_those(fields, value):
    assert InstructionDescriptor(**fields).encode() == value


def test_a_descriptor_says_where_cutlass_is_stricter():
    (why,) = InstructionDescriptor(**I8 | {"n": 24}).stricter_in_cutlass
    assert why.endswith("for 8-bit integers, its N is 8 or 16 to 256 in steps of 16.")
    assert "for .ws" in InstructionDescriptor(**F16 | {"m": 32}).stricter_in_cutlass[0]
    assert InstructionDescriptor(**F16).stricter_in_cutlass == ()


def test_decoding_needs_the_kind_and_refuses_stray_bits():
    assert [
        InstructionDescriptor.decode(0x08200010, kind).a for kind in ("f16", "kind::f8f6f4")
    ] == ["f16", "e4m3"]
    for value in (0xFFFFFFFF, 0x08200050, 0, 1 << 32, "zero"):
        with pytest.raises(InvalidInput):
            InstructionDescriptor.decode(value, "f16")


@given(st.sampled_from(ROWS), st.sets(st.integers(0, 31), max_size=3))
def test_whatever_decodes_encodes_to_the_same_value(row, flipped):
    value = int(row["idesc"], 16) ^ sum(1 << bit for bit in flipped)
    with contextlib.suppress(InvalidInput):
        assert InstructionDescriptor.decode(value, row["kind"]).encode() == value

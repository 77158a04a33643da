"""Plans and descriptors, against the PTX ISA's table of shapes and against CUTLASS's headers.

`benchmarks/cutlass_fit.py` records CUTLASS's answers, and a sample of them is asked again here.
"""

import contextlib
from itertools import product

import oracles
import pytest
from oracles import atoms, collectives

from archroute import InvalidInput, NoRoute, route
from archroute.kernel import InstructionDescriptor, select_mma

SIZES, ATOMS = (oracles.vectors(f"cutlass_{name}.jsonl") for name in ("smem", "atoms"))
GPUS = {"sm_100a": "10.0", "sm_100f": "10.7", "sm_103a": "10.3", "sm_103f": "10.3"}
GPUS |= {"sm_107a": "10.7", "sm_107f": "10.7", "sm_110a": "11.0", "sm_110f": "11.0"}
TYPES = {"f16": "f16", "tf32": "tf32", "i8": "s8", "f8f6f4": "e4m3", "mxf8f6f4": "e4m3"}
TYPES |= {"mxf4": "e2m1", "mxf4nvf4": "e2m1"}

BY_8, BY_16, BY_32 = (set(range(step, 257, step)) for step in (8, 16, 32))
ALL, RUBIN = set(GPUS), {"sm_107a", "sm_107f"}
SPECIFIC = {name for name in GPUS if name.endswith("a")}
INT8, FP4 = {"sm_100a", "sm_110a"}, "mxf4 mxf4nvf4"
# PTX ISA 9.4, table 48 and its notes: kinds, CTA group, dense K, sparse K, M, N, targets.
ISA = [
    ("f16", 1, 16, 32, {64, 128}, BY_8, ALL),
    ("f16", 2, 16, 32, {128, 256}, BY_16, ALL),
    ("tf32", 1, 8, 16, {64, 128}, BY_8, ALL),
    ("tf32", 2, 8, 16, {128, 256}, BY_16, ALL),
    ("i8", 1, 32, 64, {64, 128}, BY_16 | {8, 24}, INT8),
    ("i8", 2, 32, 64, {128, 256}, BY_32, INT8),
    ("f8f6f4", 1, 32, 64, {64, 128}, BY_8, ALL),
    ("f8f6f4", 2, 32, 64, {128, 256}, BY_16, ALL),
    ("f8f6f4", 1, 64, 128, {128}, BY_16, RUBIN),
    ("f8f6f4", 2, 64, 128, {256}, BY_16, RUBIN),
    ("mxf8f6f4", 1, 32, 64, {128}, BY_8, ALL),
    ("mxf8f6f4", 2, 32, None, {128, 256}, BY_16, ALL),
    ("mxf8f6f4", 2, None, 64, {256}, BY_16, ALL),
    ("mxf8f6f4", 1, 64, 128, {128}, BY_8, RUBIN),
    ("mxf8f6f4", 2, 64, 128, {256}, BY_16, RUBIN),
    (FP4, 1, 64, None, {128}, BY_8, ALL),
    (FP4, 2, 64, None, {128, 256}, BY_16, ALL),
    (FP4, 1, None, 128, {128}, BY_8, SPECIFIC),
    (FP4, 2, None, 128, {256}, BY_16, SPECIFIC),
    (FP4, 1, 96, None, {128}, BY_8, {"sm_103a", "sm_107a"}),
    (FP4, 2, 96, None, {256}, BY_16, {"sm_103a", "sm_107a"}),
    (FP4, 1, None, 192, {128}, BY_8, {"sm_107a"}),
    (FP4, 2, None, 192, {256}, BY_16, {"sm_107a"}),
    (FP4, 1, 128, None, {128}, BY_8, RUBIN),  # not in the table; CUTLASS and Triton issue it
    (FP4, 2, 128, None, {256}, BY_16, RUBIN),
]


def isa_widths(target, kind, group, sparse, m, k):
    for kinds, its_group, *depths, heights, widths, targets in ISA:
        same_form = kind in kinds.split() and (group, k) == (its_group, depths[sparse])
        if same_form and m in heights and target in targets:
            return widths
    return set()


def cutlass_widths(kind, group, sparse, m, k, a_in_tmem=False):
    form = {"kind": kind, "cta_group": group, "sparse": sparse, "m": m, "k": k}
    form["a_in_tmem"] = a_in_tmem
    return next(row["n"] for row in ATOMS if form.items() <= row.items())


@pytest.mark.oracle
@pytest.mark.parametrize("target", GPUS)
def test_a_descriptor_is_accepted_exactly_where_the_isa_has_its_shape(target):
    depths = (8, 16, 32, 64, 96, 128, 192, 256)
    for kind, group, sparse, m, k in product(TYPES, (1, 2), (False, True), (64, 128, 256), depths):
        legal = isa_widths(target, kind, group, sparse, m, k)
        fields = {"kind": kind, "a": TYPES[kind], "b": TYPES[kind], "m": m, "k": k, "ws": False}
        fields["sparsity_version"] = int(sparse and "mxf4" in kind and target in RUBIN)
        accepted = {}
        for n in BY_8 if legal else [128]:
            with contextlib.suppress(InvalidInput):
                accepted[n] = InstructionDescriptor(
                    **fields, n=n, sparse=sparse, cta_group=group, target=target
                )
        assert set(accepted) == legal, (fields, group, sparse)
        if legal:
            theirs = legal & set(cutlass_widths(kind, group, sparse, m, k))
            unremarked = {n for n, each in accepted.items() if not each.stricter_in_cutlass}
            assert unremarked == theirs, (fields, group, sparse)


@pytest.mark.oracle
@pytest.mark.parametrize("target", ["sm_100a", "sm_103a", "sm_107a"])
def test_every_plan_has_a_shape_of_the_isa_and_says_if_cutlass_lacks_it(target):
    pairs = "f16 tf32 s8 e4m3 e2m1*e4m3 mxfp8 mxfp4*mxfp6 mxfp4 nvfp4".split()
    tiles = product((64, 128, 256), (8, 24, 48, 256), (64, 96, 128))
    checked = 0
    for pair, tile, group, in_tmem in product(pairs, tiles, (1, 2), (False, True)):
        a, _, b = pair.partition("*")
        options = {"cta_group": group, "a_in_tmem": in_tmem, "target": target, "toolkit": "latest"}
        try:
            plan = select_mma(GPUS[target], a, b or a, tile=tile, **options)
        except NoRoute:
            continue
        if plan.pipeline == "tmem":
            (m, n, k), kind = plan.shape, plan.instruction.split("kind::")[1].split(".")[0]
            assert n in isa_widths(target, kind, group, False, m, k), plan
            for value in set(plan.descriptors):
                InstructionDescriptor.decode(value, kind, target=target, cta_group=group)
            has_atom = n in cutlass_widths(kind, group, False, m, k, "a" in plan.tmem_parts)
            assert has_atom == all("this shape" not in s for s in plan.stricter_in_cutlass), plan
            checked += 1
    assert checked > 400


@pytest.mark.parametrize(("dtype", "usual", "deep"), [("nvfp4", 64, 128), ("mxfp8", 32, 64)])
def test_the_deep_k_of_two_ctas_needs_256_rows(dtype, usual, deep):
    low, tall = (
        select_mma("10.7", dtype, dtype, tile=(m, 128, 256), cta_group=2, toolkit="latest")
        for m in (128, 256)
    )
    assert (low.shape, tall.shape) == ((128, 128, usual), (256, 128, deep))


def test_a_in_tensor_memory_with_24_columns_is_legal_but_not_in_cutlass():
    plan = select_mma("B200", "f16", "f16", tile=(128, 24, 64), a_in_tmem=True)
    (why,) = plan.stricter_in_cutlass
    assert (plan.shape, why in plan.reasons) == ((128, 24, 16), True)
    assert why.endswith("its N is 16 to 256 in steps of 16.")


def test_shared_memory_is_cutlasss_sizeof():
    routes = {arch: route(arch, toolkit="latest") for arch in {row["arch"] for row in SIZES}}
    assert set(routes) == {90, 100, 103, 107, 120}
    for row in SIZES:
        options = {key: row[key] for key in ("tile", "stages", "cta_group")}
        plan = select_mma(routes[row["arch"]], row["a"], row["b"], **options)
        assert (plan.smem_bytes, plan.native, plan.stricter_in_cutlass) == (row["bytes"], True, ())


@pytest.mark.oracle
def test_the_recorded_sizes_are_cutlasss():
    last_of_each = list({row["arch"]: row for row in SIZES}.values())
    assert collectives.tensor_storage(last_of_each) == [row["bytes"] for row in last_of_each]


@pytest.mark.oracle
def test_the_recorded_shapes_are_cutlasss():
    cases = [(row, row["m"], n) for row in ATOMS[::8] for n in (24, 64)]
    assert atoms.accepted(cases) == [n in row["n"] for row, _, n in cases]

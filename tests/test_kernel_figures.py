"""`list_kernels` on real cubins, against cuobjdump, c++filt and what the kernels declare."""

import contextlib
import random

import damage
import handmade
import oracles
import pytest
import shipped
from oracles import resources

from archroute import InvalidInput, list_kernels

pytestmark = pytest.mark.oracle
NEWEST = shipped.NEWEST_WHEEL


def assembled(release, version, target, *flags):
    cubin, said = oracles.assemble(
        release, resources.module(version, target), "-arch", target, *flags
    )
    assert cubin, said
    return cubin


def assert_as_declared(listed, *but):
    assert {each.name for each in listed} == resources.KERNELS.keys()
    for kernel in listed:
        _, declared = resources.KERNELS[kernel.name]
        for name in declared.keys() - but:
            assert getattr(kernel, name) == declared[name], (kernel.name, name)


@pytest.mark.parametrize(
    ("release", "version", "target", "gpu", "reserve"),
    [
        ("11.8", "7.8", "sm_75", "7.5", 0),
        ("11.8", "7.8", "sm_90", "9.0", 1024),
        ("12.6", "8.0", "sm_80", "8.6", 0),
        ("12.6", "8.0", "sm_90a", "9.0", 1024),
        ("12.8", "8.7", "sm_120", "12.1", 1024),
        ("13.0", "8.0", "sm_90", "9.0", 1024),
        (NEWEST, "8.0", "sm_89", "8.9", 0),
        (NEWEST, "9.0", "sm_100f", "10.3", 1024),
    ],
)
def test_figures_are_cuobjdumps_in_both_abis(release, version, target, gpu, reserve):
    cubin = assembled(release, version, target)
    listed, dumped = list_kernels(cubin, gpu), resources.by_cuobjdump(cubin)
    assert_as_declared(listed)
    for kernel in listed:
        registers, stack, shared = dumped[kernel.name]
        assert (kernel.status, kernel.target) == ("native", target)
        assert (kernel.registers, kernel.stack_bytes) == (registers, stack), kernel.name
        assert kernel.static_smem == max(shared - reserve, 0), kernel.name


@pytest.mark.parametrize("release", ["12.6", NEWEST])
def test_relocatable_code_before_and_after_linking(release, tmp_path):
    (tmp_path / "k.cubin").write_bytes(assembled(release, "8.0", "sm_90", "-c"))
    before = list_kernels(tmp_path / "k.cubin", "9.0")
    assert [each.code for each in before.notices] == ["relocatable_code"]
    assert_as_declared(before, "stack_bytes")
    assert {each.stack_bytes for each in before} == {None}
    oracles.succeed(oracles.cuda("nvlink"), "-arch=sm_90", "k.cubin", "-o", "linked", cwd=tmp_path)
    after = list_kernels(tmp_path / "linked", "9.0")
    assert not after.notices
    assert_as_declared(after)


def test_damage_to_a_real_cubin_gives_an_answer_or_a_clear_error():
    cubin, chance, outcomes = assembled(NEWEST, "8.0", "sm_90"), random.Random(0), set()
    for _ in range(600):
        with contextlib.suppress(InvalidInput):
            outcomes.add(list_kernels(damage.damaged(cubin, chance), "H100").complete)
    assert outcomes == {True, False}


def test_a_real_wheels_kernels_and_their_names():
    (library,) = oracles.wheel("torchvision==0.21.0").glob("torchvision/_C.so")
    listed = list_kernels(library, "H100")
    dumped = resources.by_cuobjdump(library.read_bytes(), "-arch", "sm_90")
    assert {k.name: [k.registers, k.stack_bytes] for k in listed} == {
        name: figures[:2] for name, figures in dumped.items()
    }
    said = oracles.succeed(oracles.program("c++filt"), input="\n".join(k.name for k in listed))
    assert [each.demangled for each in listed] == said.splitlines() != list(dumped)


def doubling(times):
    """Each parameter is a pair of the one before, so that the signature doubles with each."""
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    return "_Z1f1PIiiE" + "".join(f"S_IS{n}_S{n}_E" for n in digits[:times])


def test_a_symbol_that_stands_for_gigabytes_costs_its_neighbours_nothing():
    names = [doubling(1), doubling(12), doubling(36), "_Z5afterv"]
    listed = list_kernels(handmade.cubin(90, dict.fromkeys(names, 20)), "H100")
    assert [each.demangled for each in listed] == [
        "f(P<int, int>, P<P<int, int>, P<int, int> >)",
        "f",
        "f",
        "after()",
    ]


@pytest.mark.parametrize("code", ["sm_90", "compute_90"])
def test_a_static_kernel_is_not_made_up_for_by_its_namesake(code):
    def image(target):
        text = f".version 8.0\n.target {target}\n.address_size 64\n"
        return text + ".entry own() { ret; }\n.visible .entry shared() { ret; }\n"

    def built(target):
        made = oracles.assemble(NEWEST, image(target), "-arch", target)[0]
        return handmade.entry("cubin", int(target[3:]), version=(1, 7), payload=made)

    text = handmade.entry("ptx", 90, version=(8, 0), payload=image("sm_90").encode())
    hoppers = built("sm_90") if code == "sm_90" else text
    source = handmade.library(handmade.fatbin(built("sm_80")), handmade.fatbin(hoppers))
    assert [each.name for each in list_kernels(source, "A100", missing=True)] == ["own"]

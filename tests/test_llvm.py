"""The table of LLVM's releases and the flags for them, held against the real programs."""

import oracles
import pytest
import shipped
from oracles import llvm

from archroute import NoRoute, route
from archroute._database.llvm import releases

pytestmark = pytest.mark.oracle
RELEASES = list(releases("LLVM"))
CLANGS = [llvm.DEBIAN_RELEASE, RELEASES[-1]]
TOOLKITS = ["12.9", shipped.NEWEST_WHEEL]


def routes(toolkit, **options):
    """One for each target that some GPU gets."""
    found = {}
    for gpu in oracles.listed_gpus(toolkit):
        for portability in ("device", "family"):
            try:
                one = route(gpu, toolkit=toolkit, portability=portability, **options)
            except NoRoute:
                continue
            found[one.target] = one
    assert len(found) >= 6
    return list(found.values())


def assembles(found, written):
    return oracles.assemble(found.toolkit, written.text, *found.flags.ptxas)[0] is not None


@pytest.mark.parametrize("release", RELEASES)
def test_the_table_is_what_each_release_writes(release):
    assert llvm.measure(llvm.back_end(release)) == llvm.recorded(release)


@pytest.mark.parametrize("release", RELEASES)
def test_each_release_writes_its_routes_and_ptxas_takes_them(release):
    tool, toolkit = llvm.back_end(release), TOOLKITS[release % 2]
    for found in routes(toolkit, compiler=f"llvm-{release}"):
        written = llvm.compile_ir(tool, found.flags.llvm)
        assert written[:3] == (found.ptx_version, found.target, "")
        assert assembles(found, written), found.target


@pytest.mark.parametrize("release", RELEASES)
def test_a_path_gives_the_routes_of_its_release(release):
    tool = llvm.back_end(release)
    name = f"{'clang' if tool.name.startswith('clang') else 'llvm'}-{release}"
    asked, listed = (routes(shipped.NEWEST_WHEEL, compiler=each) for each in (tool, name))
    assert [(each.flags, each.features, each.warnings) for each in asked] == [
        (each.flags, each.features, each.warnings) for each in listed
    ]
    assert (asked[0].compiler, asked[0].compiler_path) == (name, str(tool))


@pytest.mark.parametrize("release", CLANGS)
def test_clang_takes_its_flags(release):
    tool = llvm.clang(release)
    assert llvm.taken_by_clang(tool, release) == set(llvm.recorded(release, "clang")[0])
    for found in routes(shipped.NEWEST_WHEEL, compiler=f"clang-{release}"):
        written = llvm.compile_cuda(tool, found.flags.clang)
        assert written[:3] == (found.ptx_version, found.target, "")
        assert assembles(found, written), found.target


@pytest.mark.parametrize("toolkit", ["13.1", shipped.NEWEST_WHEEL])
def test_flags_with_a_toolkit_whose_ptx_llvm_22_lacks(toolkit):
    tool = llvm.back_end(22)
    known = llvm.compile_ir(tool, ["-mattr=+help"]).complaints.split()
    for found in routes(toolkit):
        if found.target not in known:
            assert found.flags.llvm is found.flags.clang is None
            assert f"writes {found.target}" in " ".join(found.reasons)
            continue
        written = llvm.compile_ir(tool, found.flags.llvm)
        assert written[:3] == ("9.0", found.target, "")
        assert assembles(found, written), found.target


def test_a_required_feature_gets_flags_that_it_assembles_with():
    needs = "clmad"  # newer than LLVM 22's PTX
    body = "clmad.lo.u64 d1, d2, d3, d4;"

    def takes_it(flags):
        version = llvm.compile_ir(llvm.back_end(23), flags).version
        text = oracles.module(version, "sm_90a", body)
        return oracles.assemble("13.5", text, "-arch=sm_90a")[0] is not None

    plain = route("H100", toolkit="13.5")
    assert plain.has(needs) and not takes_it(plain.flags.llvm)
    assert "LLVM's code cannot have" in " ".join(plain.reasons)
    assert not route("H100", toolkit="13.5", compiler="llvm-22").has(needs)
    assert takes_it(route("H100", toolkit="13.5", require=needs).flags.llvm)

"""route's `compiler`: its spellings, its blame, its cache and its doors."""

import json
import os
import pickle
import re
import shutil
import sys

import fake_compilers
import httpx
import oracles
import pytest
from stand_in import fake_ptxas

import archroute
from archroute import InvalidInput, NoRoute, Route, route
from archroute._database.database import current_database
from archroute._questions.route import ask_route
from archroute._questions.session import Session


def codes(found):
    return [each.code for each in found.notices]


@pytest.mark.parametrize(
    "typed", ["llvm22", "LLVM 22", " llvm-22.1.8", "llvm@22", "LLVM version 22.1.8", "'llvm_22'"]
)
def test_spellings_of_a_release(typed):
    found = route("B300", toolkit="13.5", compiler=typed)
    assert found == route("B300", toolkit="13.5", compiler="llvm-22")
    assert (found.compiler, found.target, found.ptx_version) == ("llvm-22", "sm_103a", "9.0")
    assert (found.degraded, found.warnings) == (False, ())


@pytest.mark.parametrize(
    "given",
    ["", "llvm", "llvm-16", "llvm-" + "9" * 5000, "a\0b", 22, ["nvcc"], b"nvcc", "/", "/bin/true"],
    ids=lambda given: repr(given)[:12],
)
def test_what_is_no_compiler(given):
    with pytest.raises(InvalidInput, match="Give"):
        route("H100", compiler=given)


@pytest.mark.parametrize("name", ["nvcc", "triton", "llc-19"])
def test_an_absent_compiler_is_never_assumed(name, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(InvalidInput, match=r"no nvcc|not installed|no compiler"):
        route("H100", toolkit="13.0", compiler=name)


def test_clang_lacks_targets_that_its_back_end_has():
    options = {"toolkit": "13.0", "portability": "family"}
    for_llc = route("GB10", compiler="llvm-22", **options)
    assert (for_llc.target, for_llc.flags.clang) == ("sm_120f", None)
    for_clang = route("GB10", compiler="clang-22", **options)
    assert for_clang.flags.clang == ["--cuda-gpu-arch=sm_121a", "--cuda-feature=+ptx90"]
    assert "use clang 23 or newer" in for_clang.warnings[0]


@pytest.mark.parametrize(
    ("gpu", "options", "target", "cure"),
    [
        ("B300", {"compiler": "llvm-20", "toolkit": "13.0"}, "sm_100", "LLVM 21 or newer."),
        ("B300", {"compiler": "llvm-22", "toolkit": "12.8"}, "sm_100", "CUDA 12.9 or newer."),
        (
            "B300",
            {"compiler": "llvm-20", "toolkit": "12.8"},
            "sm_100",
            "LLVM 21 or newer with CUDA",
        ),
        ("10.7", {"compiler": "llvm-22", "toolkit": "13.5"}, "sm_103f", "NVRTC or nvcc (no LLVM"),
    ],
)
def test_a_degraded_route_has_the_culprits_cure(gpu, options, target, cure):
    found = route(gpu, **options)
    assert (found.target, codes(found)) == (target, ["degraded"])
    assert f", use {cure}" in found.notices[0].remedy


@pytest.mark.parametrize(
    ("gpu", "options", "words"),
    [
        ("B200", {"compiler": "llvm-19"}, "LLVM 19 does not know sm_100a. To fix it, use LLVM 20"),
        ("H100", {"compiler": "llvm-22", "require": "clmad"}, "only up to 9.0, .* use LLVM 23"),
        ("Thor", {"compiler": "llvm-21"}, "use LLVM 22 or newer; or use toolkit 12.9"),
        ("V100", {"compiler": "llvm-22"}, "The toolkit is at fault"),
        ("H100", {"compiler": "llvm-22", "require": "tensor_memory"}, "The GPU is at fault"),
    ],
)
def test_no_route_blames_the_culprit(gpu, options, words):
    with pytest.raises(NoRoute, match=words):
        route(gpu, toolkit="13.5", **options)


def test_the_hosts_ptxas_is_chosen_to_go_with_the_llvm(monkeypatch, tmp_path):
    newer, older = (fake_ptxas(tmp_path / each, each).parent for each in ("13.0.88", "12.9.86"))
    monkeypatch.setenv("PATH", str(newer))
    with pytest.raises(NoRoute, match="LLVM 21 does not know sm_110a") as refusal:
        route("Thor", compiler="llvm-21")
    assert "No ptxas" not in str(refusal.value)
    monkeypatch.setenv("PATH", f"{newer}:{older}")
    archroute.refresh()
    assert route("Thor", compiler="llvm-21").target == "sm_101a"
    assert route("Thor", compiler="llvm-22").target == "sm_110a"


def test_an_llvm_past_the_table(tmp_path):
    assert codes(route("H100", toolkit="13.5", compiler="llvm-99")) == ["compiler_unknown"]
    llc = fake_compilers.llc(tmp_path, "99.0.0git", "sm_107a", "ptx90", "ptx94")
    found = route("10.7", toolkit="13.5", compiler=llc)
    assert found.flags.llvm == ["-mcpu=sm_107a", "-mattr=+ptx94"]
    assert codes(found) == ["compiler_unknown"]
    with pytest.raises(InvalidInput, match="no NVPTX"):
        route("H100", compiler=fake_compilers.llc(tmp_path / "x86", "22.1.0", "znver3"))


def test_nvrtc_writes_only_its_own_ptx(tmp_path):
    nvrtc = fake_compilers.nvrtc(tmp_path, "12.9")
    assert route("H100", compiler=nvrtc, driver="12.8").ptx_version == "8.8"
    with pytest.raises(NoRoute, match=r'use NVRTC 12\.8; or ask for output "cubin"') as refusal:
        route("H100", compiler=nvrtc, driver="12.8", output="ptx")
    assert "writes only its own version" in refusal.value.message
    with pytest.raises(NoRoute, match=r"too new for the CUDA 12\.8 driver"):
        route("Jetson TX2", compiler=nvrtc, driver="12.8", output="ptx")


def test_an_nvrtc_past_the_database_is_too_new_for_every_known_driver(tmp_path):
    newest = max(current_database().releases)
    nvrtc = fake_compilers.nvrtc(tmp_path, f"{newest.major}.{newest.minor + 1}")
    assert codes(route("H100", compiler=nvrtc, output="ptx")) == ["compiler_unknown"]
    with pytest.raises(NoRoute, match="driver is at fault"):
        route("H100", compiler=nvrtc, output="ptx", driver="latest")


def test_a_compiler_that_is_its_own_toolkit_takes_no_other(tmp_path):
    nvrtc = fake_compilers.nvrtc(tmp_path, "12.8")
    assert route("H100", compiler=nvrtc, toolkit="cu128") == route("H100", compiler=str(nvrtc))
    for other in ({"toolkit": "13.0"}, {"ptxas": fake_ptxas(tmp_path, "12.8.93")}):
        with pytest.raises(InvalidInput, match="without `toolkit` and `ptxas`"):
            route("H100", compiler=nvrtc, **other)


def test_an_nvcc_whose_parts_differ(tmp_path):
    nvcc = fake_compilers.nvcc(tmp_path / "bin", "13.0.88")
    (tmp_path / "bin/nvcc.profile").touch()
    (tmp_path / "nvvm/lib64").mkdir(parents=True)
    (tmp_path / "nvvm/lib64/libnvvm.so.4").write_text("Cuda compilation tools, release 13.5, V")
    (warning,) = route("H100", compiler=nvcc).warnings
    assert "nvcc 13.0 has NVVM 13.5 beside it" in warning


LOADS_IN_TURN = """import ctypes, json, os, shutil, sys
import archroute
def show():
    try:
        found = archroute.route("H100", compiler="nvrtc")
    except archroute.InvalidInput as error:
        return print(json.dumps([None, error.remedy]))
    assert found is archroute.route("H100", compiler="nvrtc")
    print(json.dumps([found.compiler_path, " ".join(found.warnings)]))
show()
for path in sys.argv[1:]:
    ctypes.CDLL(path)
    show()
os.remove(path)
shutil.copy(sys.argv[1], path)  # as an upgrade does
archroute.refresh()
show()"""


def test_an_nvrtc_that_is_loaded_later_is_noticed(tmp_path):
    wheel = fake_compilers.nvrtc(tmp_path / "site", "13.1")
    first, second = (fake_compilers.nvrtc(tmp_path, each, True) for each in ("13.0", "12.8"))
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    printed = oracles.succeed(sys.executable, "-c", LOADS_IN_TURN, first, second, env=env)
    before, one, both, replaced = map(json.loads, printed.splitlines())
    assert (before, one) == ([str(wheel), ""], [str(first), ""])
    assert both[0] == str(second) and str(first) in both[1]
    assert replaced == [None, "Restart the process."]


def test_two_wheels_of_nvrtc_are_a_doubt(tmp_path, only_site):
    only_site(tmp_path)
    for release in ("12.8", "13.0"):
        fake_compilers.nvrtc(tmp_path, release)
    found = route("H100", compiler="NVRTC")
    assert (found.compiler, codes(found)) == ("nvrtc-13.0", ["compiler_not_sure"])


@pytest.mark.parametrize(
    "options", [{"ptxas": "./ptxas"}, {"ptxas": "."}, {"compiler": "./nvcc"}, {"compiler": "nvcc"}]
)
def test_a_relative_path_follows_the_working_folder(options, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", ".")
    for version in ("12.8.93", "13.0.88"):
        fake_ptxas(tmp_path / version, version)
        monkeypatch.chdir(fake_compilers.nvcc(tmp_path / version, version).parent)
        assert route("B300", **options).toolkit == version[:4]
    shutil.rmtree(tmp_path / version)
    with pytest.raises(InvalidInput, match="There is no"):
        route("B300", **options)


@pytest.mark.parametrize("options", [{"ptxas": "ptxas"}, {"compiler": "nvcc"}])
def test_a_programs_name_follows_path(options, monkeypatch, tmp_path):
    for version in ("12.8.93", "13.0.88"):
        fake_ptxas(tmp_path / version, version)
        monkeypatch.setenv("PATH", str(fake_compilers.nvcc(tmp_path / version, version).parent))
        assert route("B300", **options).toolkit == version[:4]


def test_each_compiler_has_its_own_cache_key(tmp_path):
    nvccs = [fake_compilers.nvcc(tmp_path / each, each) for each in ("12.8.61", "12.8.93")]
    named = [None, "llvm-20", "llvm-21", "clang-21", fake_compilers.nvrtc(tmp_path, "12.8"), *nvccs]
    found = [route("H100", toolkit="12.8", compiler=each) for each in named]
    assert {(each.target, each.ptx_version) for each in found} == {("sm_90a", "8.7")}
    assert len({each.cache_key for each in found}) == len(named)


def test_a_route_stored_before_compilers_equals_a_fresh_one():
    fresh = route("H100", toolkit="13.0")
    stored = Route.__new__(Route)
    vars(stored).update({k: v for k, v in vars(fresh).items() if not k.startswith("compiler")})
    flags = {name: value for name, value in fresh.flags.items() if name != "clang"}
    vars(stored).update(flags=archroute.Flags(flags), reasons=fresh.reasons[:3])
    opened = pickle.loads(pickle.dumps(stored))
    assert (opened, hash(opened), opened.compiler) == (fresh, hash(fresh), None)


def test_the_command_gives_the_librarys_answer(cli):
    arguments = ["route", "B300", "--toolkit", "13.0", "--compiler", "llvm-20"]
    expected = route("B300", toolkit="13.0", compiler="llvm-20").to_dict()
    assert cli(*arguments, "--json").json() == expected
    assert "compiler       llvm-20\n" in cli(*arguments).out


def test_the_service_gives_the_librarys_answer(service):
    url = f"{service.url}/v1/route?gpu=B300&toolkit=13.0&compiler=LLVM+20"
    answer = httpx.get(url, trust_env=False, verify=False).json()
    assert answer == route("B300", toolkit="13.0", compiler="llvm-20").to_dict()


def test_the_service_takes_only_a_release_and_runs_nothing(tmp_path, monkeypatch):
    nvcc = tmp_path / "nvcc"
    nvcc.write_text(f"#!/bin/sh\n: > {tmp_path}/ran\n")
    nvcc.chmod(0o755)
    monkeypatch.setenv("PATH", str(fake_ptxas(tmp_path, "12.8.93").parent))
    session = Session(current_database(), local=False)
    for name in ("nvcc", "nvrtc", "triton", "llc-19", str(nvcc)):
        with pytest.raises(InvalidInput, match="cannot see your machine"):
            ask_route(session, gpu="H100", compiler=name)
    assert ask_route(session, gpu="H100", compiler="clang-19").ptxas is None
    assert not (tmp_path / "ran").exists()


def test_a_plain_route_loads_no_finder_of_compilers():
    code = "import sys, archroute; archroute.route('9.0', toolkit='13.0'); print(*sys.modules)"
    loaded = oracles.succeed(sys.executable, "-c", code).split()
    assert [name for name in loaded if re.match(r"archroute.*compiler", name)] == [
        "archroute._model.compiler"
    ]


def test_a_build_from_git_has_only_what_the_release_before_it_has():
    found = route("B300", toolkit="13.0", compiler="llvm-21.0.0git")  # as in Triton 3.3.1
    assert found.flags.llvm == ["-mcpu=sm_100", "-mattr=+ptx87"]
    assert codes(found) == ["degraded", "compiler_unknown"]


def test_an_nvrtc_on_the_loaders_path_is_a_rival_to_a_wheels(tmp_path):
    fake_compilers.nvrtc(tmp_path / "site", "13.0")
    system = fake_compilers.nvrtc(tmp_path / "system", "12.8", loadable=True)
    env = {
        **os.environ,
        "PYTHONPATH": str(tmp_path / "site"),
        "LD_LIBRARY_PATH": str(system.parent),
    }
    command = "-m archroute route B300 --compiler nvrtc --field warnings".split()
    assert f"NVRTC 12.8 ({system})" in oracles.succeed(sys.executable, *command, env=env)


def test_stored_flags_have_null_for_a_compiler_that_came_later():
    stored = pickle.dumps(archroute.Flags({"ptxas": ["--gpu-name=sm_90a"]}))
    assert (pickle.loads(stored).ptxas, pickle.loads(stored).clang) == (["--gpu-name=sm_90a"], None)

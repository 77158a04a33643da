"""The header's device macros, held against real compilers and ptxas."""

import re
import shlex

import oracles
import pytest
import shipped
from oracles import macros

import archroute
from archroute._database.database import current_database
from archroute._exports import header

pytestmark = pytest.mark.oracle
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Wundef", "-Wshadow", "-Wconversion", "-Werror"]
CLANG = "clang-19"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("header")
    (folder / "archroute.h").write_text(header.render(oracles.SHIPPED))
    (folder / "macros.cu").write_text(macros.SOURCE)
    return folder


def defined(folder, *flags):
    """The public macros under a preprocessor with these flags, which warns of nothing."""
    command = [oracles.program("gcc"), "-E", "-dM", "-Wundef", "-Werror", *flags, "archroute.h"]
    return dict(re.findall(r"#define ARCHROUTE_(\w+) (.*)", oracles.succeed(*command, cwd=folder)))


def having(folder, *flags):
    values = {k[4:].lower(): v for k, v in defined(folder, *flags).items() if k[:4] == "HAS_"}
    assert set(values.values()) <= {"0", "1"}
    assert values.keys() == current_database().features.keys()
    return {name for name, value in values.items() if value == "1"}


def as_nvcc(target, toolkit):
    """The macros of CUDA 12.9 and later, for targets and toolkits that do not exist."""
    arch, (major, minor) = re.sub(r"\D", "", target) + "0", toolkit.split(".")
    flags = [f"-D__CUDA_ARCH__={arch}", f"-D__CUDACC_VER_MAJOR__={major}"]
    flags += [f"-D__CUDACC_VER_MINOR__={minor}"]
    flags += [f"-D__CUDA_ARCH_FAMILY_SPECIFIC__={arch}"] if target[-1] in "af" else []
    return flags + ([f"-D__CUDA_ARCH_SPECIFIC__={arch}"] if target[-1] == "a" else [])


def supported(target, toolkit):
    names = current_database().features
    return {name for name in names if archroute.supports(target, name, toolkit=toolkit)}


@pytest.mark.parametrize("release", macros.NVRTC_WHEELS)
def test_each_macro_under_nvrtc_is_what_ptxas_says_of_each_target(folder, release):
    targets = oracles.listed_targets(release)
    found = macros.by_nvrtc(release, (folder / "archroute.h").read_text(), targets)
    assert len(found) >= 14
    for target, compiled in found.items():
        assert (compiled.target, compiled.version) == (target, shipped.ptx_of(release))
        assert macros.disagreements(release, compiled) == ([], []), target


def test_nvcc_gets_the_same_macros_on_each_target_and_none_on_the_host(folder):
    release = oracles.TOOLS_RELEASE
    targets = oracles.listed_targets(release)
    expected = macros.by_nvrtc(release, (folder / "archroute.h").read_text(), targets)
    for target in targets:
        gencode = f"-gencode=arch=compute_{target[3:]},code={target}"
        steps = oracles.nvcc("--dryrun", "-c", gencode, "macros.cu", cwd=folder).stderr
        passes = [shlex.split(line) for line in steps.splitlines() if " -E " in line]
        found = [having(folder, *(w for w in words if w[:2] == "-D")) for words in passes]
        assert sorted(found, key=len) == [set(), expected[target].features], target


@pytest.fixture(scope="module")
def clang(tmp_path_factory, folder):
    toolkit = macros.toolkit_for_clang(tmp_path_factory.mktemp("cuda") / "toolkit")

    def compile(target, *flags):
        options = [f"--cuda-path={toolkit}", "-Wno-unknown-cuda-version", "-nocudalib", *STRICT]
        device = ["--cuda-device-only", f"--cuda-gpu-arch={target}", "-S", "-o-", "macros.cu"]
        ptx = oracles.succeed(oracles.program(CLANG), *options, *flags, *device, cwd=folder)
        return macros.Compiled.of(ptx)

    return compile


@pytest.mark.parametrize("target", ["sm_70", "sm_89", "sm_90", "sm_90a"])
def test_under_clang_the_macros_follow_its_own_ptx_version(clang, target):
    compiled = clang(target)
    assert compiled.version == "8.5" != shipped.ptx_of("12.8")
    assert macros.disagreements("12.8", compiled) == ([], [])


def test_clang_is_not_taken_for_nvcc_when_a_build_lends_it_nvccs_macros(clang):
    lent = clang("sm_90a", "-D__CUDACC_VER_MAJOR__=12", "-D__CUDACC_VER_MINOR__=8")
    assert lent == clang("sm_90a")


def test_a_ptx_version_given_to_clang_can_be_given_to_the_header(clang):
    compiled = clang("sm_90a", "--cuda-feature=+ptx82", "-DARCHROUTE_CLANG_PTX=82", "-nocudainc")
    assert macros.disagreements("12.8", compiled._replace(version="8.2")) == ([], [])


def test_clang_without_cudas_headers_gets_what_the_targets_first_ptx_has(clang):
    compiled = clang("sm_90a", "-nocudainc")
    assert macros.disagreements("12.8", compiled._replace(version="8.0")) == ([], [])


def test_a_target_newer_than_the_header_gets_only_what_is_guaranteed(folder):
    newest = shipped.NEWEST_TOOLKIT
    sibling, last = shipped.unknown_sibling(10), shipped.gpus_with("f", 10)[-1]
    for target, stand_in in [
        (shipped.target(sibling, "a"), shipped.target(last, "f")),
        (shipped.target(sibling, "f"), shipped.target(last, "f")),
        (shipped.target(sibling), shipped.target(last)),
        (shipped.target(shipped.UNKNOWN_GPU, "a"), shipped.target(shipped.GPUS[-1])),
    ]:
        found = having(folder, *as_nvcc(target, shipped.UNKNOWN_TOOLKIT))
        assert found == supported(stand_in, newest), target


def test_the_compilers_own_toolkit_wins_over_one_that_is_claimed(folder):
    found = having(folder, *as_nvcc("sm_120a", "12.9"), "-DARCHROUTE_TOOLKIT=13050")
    assert found == supported("sm_120a", "12.9") != supported("sm_120a", "13.5")


def test_the_device_pipeline_and_caveats_are_the_routes(folder):
    for gpu in oracles.listed_gpus(oracles.TOOLS_RELEASE):
        route = archroute.route(gpu, toolkit=oracles.TOOLS_RELEASE)
        found = defined(folder, *as_nvcc(route.target, oracles.TOOLS_RELEASE))
        assert found["PIPELINE"] == f"ARCHROUTE_PIPELINE_{route.pipeline.upper()}"
        flagged = {key for key, value in found.items() if value == "1"}
        assert {key for key in flagged if key.startswith(("EMULATED_", "SLOW_"))} == {
            f"{kind}_{name}".upper()
            for name, note in route.caveats.items()
            for kind in re.findall(r"(emulated|slow): ", note)
        }
    assert defined(folder)["PIPELINE"] == "ARCHROUTE_PIPELINE_NONE"


def test_an_overlays_exception_holds_for_its_toolkit_alone(overlay, tmp_path):
    overlay(
        "format: 1\nfeatures:\n  wgmma:\n"
        "    exceptions: [{toolkits: [12.9], targets: [sm_90a], ptx: null}]\n"
    )
    (tmp_path / "archroute.h").write_text(header.render(current_database()))
    found = ["wgmma" in having(tmp_path, *as_nvcc("sm_90a", v)) for v in ("12.8", "12.9", "13.0")]
    assert found == [True, False, True]


@pytest.mark.parametrize("flag", ["-DARCHROUTE_TOOLKIT=128", "-DARCHROUTE_TOOLKIT"])
def test_a_toolkit_in_another_form_stops_the_build_with_the_right_one(folder, flag):
    done = oracles.run(oracles.program("gcc"), "-E", flag, "archroute.h", cwd=folder)
    assert done.returncode and "12080 for CUDA 12.8" in done.stderr


@pytest.mark.parametrize(
    ("compiler", "language", "standard"),
    [
        ("gcc", "c", "c99"),
        ("g++", "c++", "c++11"),
        (CLANG, "c", "c99"),
        (CLANG, "c++", "c++20"),
    ],
)
def test_many_files_include_it_without_a_warning(folder, tmp_path, compiler, language, standard):
    include = '#include "archroute.h"\n' * 2
    (tmp_path / "idle").write_text(f"{include}int idle(void);\nint idle(void) {{ return 0; }}\n")
    (tmp_path / "main").write_text(
        f"{include}int main(void) {{ return !archroute_has(9, 0, ARCHROUTE_FEATURE_WGMMA); }}\n"
    )
    options = [f"-I{folder}", "-nostdinc", f"-std={standard}", "-O2", *STRICT, "-x", language]
    oracles.succeed(oracles.program(compiler), *options, "idle", "main", "-oout", cwd=tmp_path)
    oracles.succeed(tmp_path / "out")


def test_nvcc_builds_both_sides_without_a_warning_and_the_host_has_its_toolkit(folder, tmp_path):
    major, minor = shipped.numbers(oracles.TOOLS_RELEASE)
    (tmp_path / "both.cu").write_text(
        f'#include "archroute.h"\nstatic_assert(ARCHROUTE_CUDA == {major * 1000 + minor * 10});\n'
        "__global__ void kernel(int* out) { *out = ARCHROUTE_HAS_WGMMA + ARCHROUTE_PIPELINE; }\n"
        "int has_wgmma() { return archroute_has(9, 0, ARCHROUTE_FEATURE_WGMMA); }\n"
    )
    strict = ["-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror"]
    done = oracles.nvcc(f"-I{folder}", "-arch=sm_90a", *strict, "-c", "both.cu", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")

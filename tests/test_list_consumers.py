"""What each release of CMake, PyTorch, FlashInfer and XLA makes of a list."""

import os
import re
import shlex
from unittest import mock

import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_build_lists import names, real_parser

from archroute import InvalidInput, NoRoute, check, check_arch_list, explain, plan

BLACKWELLS = ["H100", "B200", "B300", "RTX 5090", "GB10"]
FAMILIES = "90a-real;100f-real;120f-real"
MEMBERS = "90a-real;100a-real;103a-real;120a-real;121a-real"


def said(result, code, format):
    return [n for n in result.notices if n.code == code and n.data["format"] == format]


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        (["3.25", 3.25, 3.30, "3.31", "3.31.7", (3, 31, 6), "4", 4, 4.0, "4.0.1"], MEMBERS),
        (["3.31.8", " v3.31.10\n", (4, 0, 2), 4.1, "4.1.0-rc1", "3.22.1", 3.20], FAMILIES),
        (["cmake version 4.0.2\n\nCMake suite maintained and supported by Kitware."], FAMILIES),
        (["3.24.4", "3.17", "3.3"], None),
    ],
)
def test_the_list_for_a_cmake(versions, expected):
    for version in versions:
        found = plan(BLACKWELLS, toolkit="13.0", cmake=version)
        assert found.formats["cmake"] == expected, version
        assert bool(said(found, "format_differs", "cmake")) == (expected == MEMBERS)
        assert bool(said(found, "format_unavailable", "cmake")) == (expected is None)
        assert not said(found, "tool_version_matters", "cmake")


@pytest.mark.parametrize("junk", ["", "new", "3.x", "331", True, -3.25, (), (3, None), {}, b"3"])
def test_junk_is_no_cmake_version(junk):
    with pytest.raises(InvalidInput, match="CMake version"):
        plan(["A100"], cmake=junk)


def test_a_family_target_names_the_cmake_that_it_needs(cli):
    (needs,) = said(plan(BLACKWELLS), "tool_version_matters", "cmake")
    assert needs.data["needs"] == ("3.31.8", "4.0.2")
    assert "3.31.8" in cli("plan", "B200", "B300", "--format", "cmake").err
    assert "CMake" not in cli("plan", "B200", "B300", "--format", "torch").err
    assert not said(plan(["A100", "H100"]), "tool_version_matters", "cmake")


def test_explain_names_the_cmake_too():
    text = (
        "CMake Error at CMakeDetermineCUDACompiler.cmake:279 (message):\n"
        "  CMAKE_CUDA_ARCHITECTURES:\n\n    100f-real\n\n  is not one of the following:\n"
    )
    assert "3.31.8 or 4.0.2" in explain(text).causes[0].remedy


@pytest.mark.oracle
@pytest.mark.parametrize(
    "version", ["3.22.6", "3.24.3", "3.25.0", "3.31.6", "3.31.10", "4.0.0", "4.0.2"]
)
def test_a_real_cmake_takes_its_list_and_no_more(version, tmp_path):
    cmake = oracles.wheel(f"cmake=={version}") / "cmake/data/bin/cmake"
    (tmp_path / "k.cu").write_text("__global__ void k(int *p) { *p = 42; }\n")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(p CUDA)\nadd_library(k STATIC k.cu)\n"
    )
    env = {**os.environ, "PATH": oracles.SYSTEM_PATH, "CUDACXX": str(oracles.cuda("nvcc"))}
    env["CUDAFLAGS"] = f"-L{shlex.quote(str(oracles.cuda().parent / 'lib'))}"

    def configure(folder, listed):
        option = f"-DCMAKE_CUDA_ARCHITECTURES={listed}"
        return oracles.run(cmake, "-S.", f"-B{folder}", option, cwd=tmp_path, env=env)

    gpus = ["B200", "B300"]
    listed = plan(gpus, cmake=oracles.succeed(cmake, "--version")).formats["cmake"]
    if listed != "100f-real":
        refused = configure("refused", "100f-real" if listed else "100a-real")
        assert "is not one of the following" in refused.stderr
    if listed:
        done = configure("out", listed)
        assert done.returncode == 0, done.stderr
        oracles.succeed(cmake, "--build", "out", cwd=tmp_path, env=env)
        assert [check(tmp_path / "out/libk.a", gpu).verdict for gpu in gpus] == ["native"] * 2


@pytest.mark.parametrize(
    ("text", "format", "item"),
    [
        ("8.0; 9.0", "torch", "a space beside a semicolon"),
        ("8.0;9.0;", "torch", "an empty item"),
        ('TORCH_CUDA_ARCH_LIST="8.0  9.0"', "torch", "an empty item"),
        ("ampere", "torch", "'ampere'"),
        ("Hopper+PTX", "torch", "'Hopper+PTX'"),
        ("9.0+ptx", "torch", "'9.0+ptx'"),
        ("80 90", "cmake", "spaces"),
        ("90A", "cmake", "capitals"),
        ("8.0;9.0a", "flashinfer", "semicolons"),
        ("sm_80, sm_90", "xla", "spaces"),
        ("sm_100f", "xla", "sm_100f"),
    ],
)
def test_a_spelling_that_its_consumer_refuses(text, format, item):
    report = check_arch_list(text, "H100", format=format)
    assert [each.data["item"] for each in said(report, "tool_would_refuse", format)] == [item]


@pytest.mark.parametrize(
    ("text", "format", "toolkit", "needs"),
    [
        ("8.0;9.0a", "torch", "12.8", None),
        ("10.0;12.0", "torch", "12.8", "2.7"),
        ("10.0;12.0", "torch", "13.0", None),  # every PyTorch for CUDA 13 takes it
        ("10.7", "torch", "13.4", "2.14"),
        ("Blackwell", "torch", "13.0", "2.8"),
        ("9.0", "flashinfer", "13.0", "0.7.1"),
        ("8.9 9.0a", "flashinfer", "13.0", None),
        ("sm_80,compute_120", "xla", "12.8", "0.6.0"),
        ("sm_80,sm_90a", "xla", "12.8", None),
    ],
)
def test_where_a_consumers_version_matters(text, format, toolkit, needs):
    found = plan(arch_list=text, format=format, toolkit=toolkit)
    notices = said(found, "tool_version_matters", format)
    assert [each.data["needs"] for each in notices] == ([(needs,)] if needs else [])


def torch_parser(version):
    # The wheels for macOS have the same file, at a tenth of the size.
    platform = "manylinux_2_28_x86_64" if version == "2.14.1" else "macosx_11_0_arm64"
    member = "torch/utils/cpp_extension.py"
    parse = real_parser(f"torch=={version}", platform, member, "_get_cuda_arch_flags")

    def built(text):
        with mock.patch.dict(os.environ, TORCH_CUDA_ARCH_LIST=text):
            try:
                return set(re.findall(r",code=(\w+)", " ".join(parse())))
            except ValueError:
                return None

    return built


def codes(report):
    prefix = {"cubin": "sm_", "ptx": "compute_"}
    return {image.target.replace("sm_", prefix[image.kind]) for image in report.images}


GENERATIONS = "Kepler+Tesla Maxwell Volta Ampere Ampere+Tegra Ada Hopper Blackwell Blackwell+Tegra"


@pytest.mark.oracle
def test_a_warning_comes_just_where_pytorchs_parser_refuses():
    built = torch_parser("2.14.1")
    item = st.builds(
        lambda name, ending, case: case(name + ending),
        st.sampled_from([*GENERATIONS.split(), "8.0", "8.8", "9.0a", "10.0f", "10.1", "8.6(8.0)"]),
        st.sampled_from(["", "", "", "+PTX", "+PTX", "+ptx", " +PTX", "+ PTX"]),
        st.sampled_from([str, str, str, str, str.lower, str.upper]),
    )
    gap = st.sampled_from([";", ";", ";", " ", " ", "; ", " ;", ",", ";;", "  "])
    outcomes = set()

    @settings(max_examples=600)
    @given(item, st.lists(st.tuples(gap, item).map("".join), max_size=2), st.just("") | gap)
    def hold(first, others, end):
        text = first + "".join(others) + end
        report = check_arch_list(f'TORCH_CUDA_ARCH_LIST="{text}"', "H100")
        refused = bool(said(report, "tool_would_refuse", "torch"))
        assert built(text) == (None if refused else codes(report))
        outcomes.add(refused)

    hold()
    assert outcomes == {True, False}


@pytest.mark.oracle
@pytest.mark.parametrize("version", ["2.6.0", "2.7.1", "2.8.0", "2.9.1"])
def test_an_older_pytorch_differs_just_where_a_notice_says(version):
    built, newest = torch_parser(version), torch_parser("2.14.1")
    series = tuple(map(int, version.split(".")[:2]))
    dotted = [re.sub(r"sm_(\d+)(\d)", r"\1.\2", each) for each in oracles.listed_targets("13.5")]
    for item in filter(newest, [*dotted, *GENERATIONS.split(), "Rubin"]):
        report = check_arch_list(item, "H100", toolkit="12.9")
        needs = [
            tuple(map(int, each.data["needs"][0].split(".")))
            for each in said(report, "tool_version_matters", "torch")
        ]
        assert (built(item) == newest(item)) == all(series >= each for each in needs), item
    (refusal,) = said(check_arch_list("10.1a", "Thor"), "tool_would_refuse", "torch")
    first, before = (tuple(map(int, v)) for v in re.findall(r"from (\d)\.(\d+)", refusal.message))
    assert bool(built("10.1a")) == (first <= series < before)


@pytest.mark.oracle
@pytest.mark.parametrize(("version", "as_here"), [("0.6.6", False), ("0.7.1", True)])
def test_an_older_flashinfer_adds_no_suffix(version, as_here, monkeypatch):
    member = "flashinfer/compilation_context.py"
    context = real_parser(f"flashinfer-python=={version}", "any", member, "CompilationContext")
    monkeypatch.setenv("FLASHINFER_CUDA_ARCH_LIST", "8.9 9.0 10.3")
    real = {f"sm_{major}{minor}" for major, minor in context().TARGET_CUDA_ARCHS}
    assert (real == set(plan(arch_list="8.9 9.0 10.3", format="flashinfer").targets)) == as_here


@pytest.mark.parametrize(
    ("text", "built"),  # as the rules' own function gave them
    [
        ("sm_80,compute_90", "80 90 90+"),
        ("sm_90a,compute_120", "90a 120 120+"),
        ("7.5,8.0", "75 80 80+"),
        ("9.0,12.0", "90 120 90+"),
        ("sm_75,8.0,9.0", "75 80 90 80+ 90+"),
    ],
)
def test_reading_xlas_list(text, built):
    for variable in ("HERMETIC_CUDA_COMPUTE_CAPABILITIES", "TF_CUDA_COMPUTE_CAPABILITIES"):
        assert names(check_arch_list(f"{variable}={text}", "H100")) == built


def test_writing_xlas_list():
    found = plan(["A100", "B200", "B300"], toolkit="13.0", forward=True)
    assert found.formats["xla"] == "sm_80,compute_100,sm_100a,sm_103a"
    assert [each.data["adds"] for each in said(found, "format_differs", "xla")] == [
        ("sm_100a", "sm_103a"),
        ("sm_100",),
    ]
    with pytest.raises(NoRoute):
        plan(["H100"], arch_list="sm_80", format="xla")

"""The CMake module, run by the oldest and the newest CMake, and held against the library."""

import os
import re

import oracles
import pytest
import shipped

import archroute
from archroute import InvalidInput, NoRoute
from archroute._database.database import current_database
from archroute._exports import cmake
from archroute._exports.spellings import spellings

pytestmark = pytest.mark.oracle
RELEASES = [str(release) for release in oracles.SHIPPED.toolkit_releases]
UNKNOWN = [shipped.unknown_sibling(10), shipped.unknown_sibling(12), shipped.UNKNOWN_GPU]


class CMake:
    def __init__(self, program, folder, module):
        self.program, self.folder = program, folder
        (folder / "archroute.cmake").write_text(module)

    def run(self, *arguments, **variables):
        env = {**os.environ, **variables}
        done = oracles.run(self.program, *arguments, cwd=self.folder, env=env)
        done.lists = re.findall(r"^-- list: \[(.*)\]$", done.stdout, re.MULTILINE)
        done.said = " ".join((done.stdout + done.stderr).split())
        return done

    def script(self, *calls, before="", **variables):
        (self.folder / "script.cmake").write_text(f"{before}\n{self.body(calls)}")
        return self.run("-P", "script.cmake", **variables)

    def lists(self, *calls, **options):
        done = self.script(*calls, **options)
        assert done.returncode == 0, done.stderr[-2000:]
        assert "(dev)" not in done.stderr
        return done.lists

    @staticmethod
    def body(calls):
        each = 'archroute_architectures(out {})\nmessage(STATUS "list: [${{out}}]")\n'
        return "include(archroute.cmake)\n" + "".join(map(each.format, calls))


@pytest.fixture(scope="module")
def module():
    return cmake.render(oracles.SHIPPED)


@pytest.fixture
def newest(tmp_path, module):
    return CMake(oracles.program("cmake"), tmp_path, module)


@pytest.fixture
def oldest(tmp_path, module):
    return CMake(oracles.wheel("cmake==3.25.2") / "cmake/data/bin/cmake", tmp_path, module)


@pytest.fixture(params=["oldest", "newest"])
def either(request):
    return request.getfixturevalue(request.param)


def routed(gpus, **options):
    items = []
    for gpu in sorted(gpus, key=shipped.numbers):
        try:
            route = archroute.route(gpu, **options)
        except NoRoute:
            continue
        items.append(route.target[3:] + ("-real" if route.output == "cubin" else "-virtual"))
    return ";".join(dict.fromkeys(items))


def test_each_gpu_under_each_toolkit_gets_its_routes_target(newest):
    gpus, releases = [*shipped.GPUS, "10.1", *UNKNOWN], [*RELEASES, shipped.UNKNOWN_TOOLKIT]
    cases = [(gpu, release) for gpu in gpus for release in releases]
    found = newest.lists(*(f"GPUS {g} TOOLKIT {r} SKIP_UNSUPPORTED QUIET" for g, r in cases))
    expected = {(gpu, release): routed([gpu], toolkit=release) for gpu, release in cases}
    assert dict(zip(cases, found, strict=True)) == expected


@pytest.mark.parametrize("release", ["12.8", shipped.NEWEST_TOOLKIT])
def test_each_feature_keeps_the_gpus_that_route_serves(newest, release):
    names, gpus = list(current_database().features), " ".join(shipped.GPUS)
    found = newest.lists(*(f"GPUS {gpus} REQUIRE {n} TOOLKIT {release} QUIET" for n in names))
    expected = {name: routed(shipped.GPUS, toolkit=release, require=[name]) for name in names}
    assert dict(zip(names, found, strict=True)) == expected


def test_each_product_is_the_gpu_that_the_library_reads(newest):
    names = [
        name
        for entry in shipped.FACTS["architectures"].values()
        for name in [*entry.get("products", []), *entry.get("products_without_tensor_cores", [])]
    ]
    names += [f"NVIDIA GeForce {name}" for name in names if name.startswith("RTX 40")]
    names += ["h100 sxm5 80GB", "A100-40GB", "rtx5090", "4090", "Hopper", "V100", "Jetson Orin"]
    by_gpu = {}
    for name in names:
        by_gpu.setdefault(archroute.route(name).compute_capability, []).append(f'"{name}"')
    calls = [
        f"GPUS {' '.join(named)} TOOLKIT {archroute.route(gpu).toolkit}"
        for gpu, named in by_gpu.items()
    ]
    assert newest.lists(*calls) == [routed([gpu]) for gpu in by_gpu]


def test_each_short_name_is_one_that_the_library_reads_alike():
    found = spellings(current_database())
    assert len(found) > 500
    for key, gpu in found.items():
        if gpu:
            assert archroute.architecture(key).compute_capability == str(gpu), key
    for key in ("blackwell", "rtx6000"):
        assert found[key] is None
        with pytest.raises(InvalidInput, match="ambiguous"):
            archroute.route(key)


@pytest.mark.parametrize(
    "call",
    [
        "GPUS 9.0 12.1 TOOLKIT 13.0",
        "TOOLKIT 13.0.88 GPUS 121 90 90",
        "GPUS sm_90a SM121 TOOLKIT cu130",
        'GPUS "9.0;12.1" TOOLKIT 13',
        'GPUS "9.0 12.1" TOOLKIT 13000',
        'GPUS "H100, DGX Spark" TOOLKIT "CUDA 13.0"',
        'GPUS "" compute_90 gb10 A100 REQUIRE "TMA;mma-f16" TOOLKIT latest',
        "GPUS H100 GB10 REQUIRE TOOLKIT 13.0",
    ],
)
def test_input_as_people_type_it(either, call):
    assert either.lists(call) == ["90a-real;121a-real"]


@pytest.mark.parametrize(
    ("call", "cure"),
    [
        ("GPUS 9.0 REQUIRE wgmmma", "Unknown feature 'wgmmma'. Did you mean wgmma"),
        ('GPUS 9.0 REQUIRE "(["', "`archroute show` lists every feature"),
        ("GPUS 9.0 REQUIRES wgmma", "meant as a keyword, those are GPUS, REQUIRE, TOOLKIT"),
        ("GPUS 9.0 REQUIRE wgmma TOOLKTI 13.0", "meant as a keyword"),
        ("GPU 9.0", "'GPU' is no keyword. The keywords are GPUS"),
        ("GPUS", "No GPU was named"),
        ("GPUS H1000", "Unknown GPU 'H1000'"),
        ("GPUS RTX 5090", "in quotes if it has spaces"),
        ("GPUS 8.5", "No GPU of compute capability 8.5"),
        ("GPUS 970", "with its dot"),
        ("GPUS Blackwell", "ambiguous"),
        ('GPUS "GTX 960 Mobile"', "Unknown GPU"),
        ("GPUS 9.0+PTX", "The PTX keyword adds PTX"),
        ("GPUS 9.0 TOOLKIT", "TOOLKIT has no value"),
        ("GPUS 9.0 TOOLKIT 580", "not a CUDA toolkit version"),
        ("GPUS 9.0 TOOLKIT 12.7", "There is no CUDA 12.7"),
        ("GPUS 9.0 TOOLKIT 11.4", "Use 11.8 or later"),
        ("GPUS V100 TOOLKIT 13.0", "sm_70 needs a CUDA before 13.0. Use such a compiler"),
        ("GPUS 10.0f 12.0f", "'10.0f' is a target for a whole family"),
        ('GPUS "9.0 sm_120F"', "'sm_120F' is a target for a whole family"),
        ("GPUS B200 TOOLKIT 12.6", "sm_100a needs CUDA 12.8 or later"),
        ("GPUS Thor TOOLKIT 12.6", "sm_101a needs CUDA 12.8 or later"),
    ],
)
def test_a_mistake_stops_the_configuration_and_names_the_cure(either, call, cure):
    done = either.script(call)
    assert (done.returncode, done.lists) == (1, [])
    assert cure in done.said


@pytest.mark.parametrize(
    ("call", "result", "level", "words"),
    [
        ("GPUS A100 H100 REQUIRE wgmma", "90a-real", "--", "the GPUs that lack wgmma: 8.0."),
        ("GPUS A100 REQUIRE wgmma", "", "--", "No GPU is left, so out is empty"),
        ("GPUS H100 REQUIRE mma_fp8", "90a-real", "--", "mma_fp8 is emulated on sm_90a"),
        ('GPUS "GTX 1660" REQUIRE mma_f16', "75-real", "Warning", "has no tensor cores"),
        ("GPUS B300", "100-real", "Warning", "sm_103a needs CUDA 12.9"),
        ("GPUS B300 REQUIRE tcgen05_mma", "", "Warning", "with CUDA 12.8, cannot use that"),
        ("GPUS 3.7 SKIP_UNSUPPORTED", "", "Warning", "CUDA 12.8 builds nothing that it runs"),
        (f"GPUS {UNKNOWN[-1]}", "120-virtual", "Warning", "is not known"),
    ],
)
def test_what_is_given_up_is_said_unless_quiet(either, call, result, level, words):
    done = either.script(f"{call} TOOLKIT 12.8")
    assert done.lists == [result]
    assert words in done.said
    assert ("CMake Warning" in done.stderr) == (level == "Warning")
    assert "archroute:" not in either.script(f"{call} TOOLKIT 12.8 QUIET").said


def test_ptx_is_for_the_newest_gpu_that_needs_no_suffix(either):
    assert either.lists(
        "GPUS A100 B200 PTX TOOLKIT 13.0", "GPUS H100 B200 REQUIRE wgmma PTX TOOLKIT 13.0"
    ) == ["80-real;100a-real;100-virtual", "90a-real"]


def test_the_gpus_that_are_covered_and_the_headers_definitions(either):
    (either.folder / "script.cmake").write_text(
        "set(CMAKE_CUDA_COMPILER_ID Clang)\nset(CMAKE_CUDA_COMPILER_VERSION 22.1.8)\n"
        "set(CMAKE_CUDA_COMPILER_TOOLKIT_VERSION 12.9.86)\ninclude(archroute.cmake)\n"
        "archroute_architectures(out GPUS Thor A100 B300 REQUIRE tensor_memory COVERED gpus)\n"
        'archroute_definitions(flags)\nmessage(STATUS "list: [${out} ${gpus} ${flags}]")\n'
    )
    assert either.run("-P", "script.cmake").lists == [
        "103a-real;101a-real 10.3;11.0 ARCHROUTE_TOOLKIT=12090;ARCHROUTE_CLANG=22"
    ]


def test_the_callers_variables_neither_change_nor_count(either):
    names = "gpu gpus target kind read required ptx clang version missing cure real wgmma items"
    before = "".join(f"set({name} mine)\n" for name in names.split())
    call = "GPUS A100 H100 REQUIRE wgmma TOOLKIT 13.0"
    assert either.lists(call, before=before) == ["90a-real"]
    (either.folder / "script.cmake").write_text(
        "include(archroute.cmake)\nget_cmake_property(before VARIABLES)\n"
        "archroute_architectures(out GPUS H100)\nget_cmake_property(after VARIABLES)\n"
        'list(REMOVE_ITEM after before ${before})\nmessage(STATUS "list: [${after}]")\n'
    )
    assert either.run("-P", "script.cmake").lists == ["out"]


def test_an_overlay_counts(newest, overlay):
    overlay(
        "format: 1\narchitectures: {9.0: {products: [H100, Mine 7]}}\nfeatures:\n  wgmma:\n"
        "    exceptions: [{toolkits: [12.9], targets: [sm_90a], ptx: null}]\n"
    )
    (newest.folder / "archroute.cmake").write_text(cmake.render(current_database()))
    calls = [f'GPUS "Mine 7" REQUIRE wgmma TOOLKIT {each}' for each in ("12.8", "12.9", "13.0")]
    assert newest.lists(*calls) == ["90a-real", "", "90a-real"]


def test_the_default_toolkit_before_the_language_is_enabled(either):
    """A B300 gets its own target only from 12.9 on, and a ptxas says its version as nvcc does."""
    old, new = oracles.ptxas("12.8"), oracles.cuda("nvcc")
    (either.folder / "bin").mkdir()
    (either.folder / "bin/nvcc").symlink_to(old)
    on_path = {"PATH": str(either.folder / "bin")}
    for result, before, variables in [
        ("100-real", "", on_path),
        ("103a-real", "set(CUDAToolkit_VERSION 13.0.88)", on_path),
        ("100-real", "set(CUDAToolkit_VERSION 13.0.88)", {"CUDACXX": f"{old} -w"}),
        ("103a-real", f"set(CMAKE_CUDA_COMPILER {new})", {"CUDACXX": old}),
        ("", f"set(CMAKE_CUDA_COMPILER {oracles.program('clang-19')})", on_path),
    ]:
        done = either.script("GPUS B300 SKIP_UNSUPPORTED", before=before, **variables)
        assert done.lists == [result], done.said
    assert "is assumed" in either.script("GPUS B300", PATH="/nowhere").said
    assert "does not say its version" in either.script("GPUS B300", CUDACXX="/no/nvcc").said


def test_a_project_takes_and_builds_the_list_that_its_cmake_is_given(either):
    """An unknown member of a family gets an `f` target, which CMake 3.25 refuses."""
    sibling, last = UNKNOWN[0], shipped.gpus_with("f", 10)[-1].replace(".", "")
    (either.folder / "k.cu").write_text("__global__ void k() {}\n")
    (either.folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\n"
        + either.body([f"GPUS H100 {sibling} PTX"])
        + 'set(CMAKE_CUDA_ARCHITECTURES "${out}")\nproject(p CUDA)\nadd_library(k STATIC k.cu)\n'
        + either.body(["GPUS B300 Rubin REQUIRE tensor_memory"])
    )
    env = {"PATH": oracles.SYSTEM_PATH, "CUDACXX": str(oracles.cuda("nvcc"))}
    env["LIBRARY_PATH"] = str(oracles.cuda().parent / "lib")
    done = either.run("-S.", "-Bout", **env)
    assert done.returncode == 0, done.said
    suffix = "" if "3.25" in str(either.program) else "f"
    assert done.lists == [f"90a-real;{last}{suffix}-real;{last}-virtual", "103a-real;107a-real"]
    assert either.run("--build", "out", **env).returncode == 0
    assert archroute.check(either.folder / "out/libk.a", sibling).verdict == "native"


def test_an_old_cmake_is_named_where_it_costs_a_gpu_its_kernel(oldest, newest):
    call = "GPUS Rubin REQUIRE tensor_memory TOOLKIT 13.0"
    assert newest.lists(call) == ["103f-real"]
    done = oldest.script(call)
    assert done.lists == [""]
    assert "CMake 3.31.8 would take 103f" in done.said

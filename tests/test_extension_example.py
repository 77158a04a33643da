"""examples/extension, as far as it goes without a GPU. tests/gpu runs it."""

import os
import platform
import re

import oracles
import pytest
import shipped
from oracles import cutlass

import archroute
from archroute.kernel import InstructionDescriptor

EXAMPLE = oracles.ROOT / "examples/extension"
GENERATED = {"archroute.h": "header", "archroute.cmake": "cmake"}
KERNELS = {
    "A100": "generic",
    "H100": "wgmma",
    "B200": "tcgen05",
    "B300": "tcgen05",
    "RTX 5090": "block_scaled",
    "GB10": "block_scaled",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extension")
    oracles.program("g++")
    env = {**os.environ, "PATH": oracles.SYSTEM_PATH, "CUDACXX": str(oracles.cuda("nvcc"))}
    env["LIBRARY_PATH"] = str(oracles.cuda().parent / "lib")
    for arguments in (["-S", EXAMPLE, "-B."], ["--build", "."]):
        done = oracles.run(oracles.program("cmake"), *arguments, cwd=folder, env=env)
        assert (done.returncode, done.stderr) == (0, "")
    return folder


def object_of(built, kernel):
    return built / f"CMakeFiles/{kernel}.dir/{kernel}.cu.o"


def fatbin_of(path):
    """The device code alone, which is the same for every CPU."""
    fatbin = path.with_suffix(".fatbin")
    oracles.succeed(oracles.program("objcopy"), "-Obinary", "-j.nv_fatbin", path, fatbin)
    return fatbin


def test_its_source_has_no_capability_number():
    dotted = "|".join(map(re.escape, shipped.GPUS))
    digits = "|".join(gpu.replace(".", "") for gpu in shipped.GPUS)
    number = rf"(?<![\w.])({dotted}|({digits})0?[af]?)(?![\w.])|sm_?\d|compute_\d|ARCH__ *[<>=]"
    sources = [path for path in EXAMPLE.iterdir() if path.is_file() and path.name not in GENERATED]
    assert len(sources) > 8
    for path in sources:
        assert not re.search(number, path.read_text()), path


@pytest.mark.oracle
@pytest.mark.parametrize(("name", "kind"), GENERATED.items())
def test_its_exports_are_current(cli, name, kind):
    assert cli("export", kind, EXAMPLE / name, "--check").status == 0


@pytest.mark.oracle
def test_it_builds_and_is_usable_on_all_six(built):
    library = built / "libextension.so"
    for product in KERNELS:
        report = archroute.check(library, product)
        if product == "GB10" and platform.machine() != "aarch64":
            # It comes only with an Arm CPU. Nothing else may stand in its way.
            assert (report.usable, report.problems[0].code) == ("no", "wrong_cpu")
            report = archroute.check(fatbin_of(library), product)
        assert (report.usable, len(report.images)) == ("yes", 6), product
    assert archroute.check(library, "T4").usable == "no"

    sass = {}
    for kernel in set(KERNELS.values()):
        env = {**os.environ, "PATH": str(oracles.cuda())}
        text = oracles.succeed(
            oracles.cuda("cuobjdump"), "-sass", object_of(built, kernel), env=env
        )
        for target, code in re.findall(r"(?s)code for (sm_\w+)(.*?)(?=code for|\Z)", text):
            sass[kernel, target] = set(re.findall(r"\b(UTCHMMA|HGMMA|QMMA\.SF|HMMA)\b", code))
    everywhere = ["sm_80", "sm_90a", "sm_100a", "sm_103a", "sm_120a", "sm_121a"]
    assert sass == {
        ("wgmma", "sm_90a"): {"HGMMA"},
        ("tcgen05", "sm_100a"): {"UTCHMMA"},
        ("tcgen05", "sm_103a"): {"UTCHMMA"},
        ("block_scaled", "sm_120a"): {"QMMA.SF"},
        ("block_scaled", "sm_121a"): {"QMMA.SF"},
        **{("generic", target): set() for target in everywhere},
    }

    # The real dispatcher, over a runtime in which a kernel loads where `check` says that it does.
    objects = [*built.glob("CMakeFiles/*.dir/*.cpp.o"), oracles.ROOT / "tests/stand_in/cudart.cpp"]
    include = f"-I{oracles.cuda().parent / 'include'}"
    oracles.succeed(oracles.program("g++"), include, *objects, "-o", built / "pretend")
    outside = {"RTX 4090": "generic", "T4": None, "Vera Rubin": None, "Thor": None}
    for product, expected in (KERNELS | outside).items():
        gpu = archroute.route(product).compute_capability
        loads = {
            kernel
            for kernel in KERNELS.values()
            if archroute.check(fatbin_of(object_of(built, kernel)), gpu).verdict == "native"
        }
        done = oracles.run(built / "pretend", env={"CAPABILITY": gpu, "LOADS": " ".join(loads)})
        assert set(re.findall(r"launched: (\w+)", done.stdout)) == loads, product
        assert re.findall(r"chosen: (\w+)", done.stdout) == [expected] * bool(expected), product
        assert done.returncode == (1 if expected else 2)  # nothing was computed, and it notices


@pytest.mark.oracle
def test_the_blackwell_kernels_layouts_are_cutlasss():
    printed = cutlass.run(oracles.ROOT / "tests/oracles/extension_layouts.cpp", f"-I{EXAMPLE}")
    descriptor = InstructionDescriptor(kind="f16", a="bf16", b="bf16", d="f32", m=128, n=16)
    assert printed.endswith(f"\n0 wrong of 9154, instruction {descriptor.encode()}\n"), printed

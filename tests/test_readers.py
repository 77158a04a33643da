"""Device code outside the usual sections, in what real compilers build."""

import random
import re
import shutil

import damage
import lz4.block
import oracles
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import loadable
from packing import scanned, written

from archroute import InvalidInput
from archroute._binaries import blocks, payloads
from archroute._binaries.scan import Scanner
from archroute._binaries.source import Budget, ScanLimits, Window

KERNEL = "__global__ void k(int *p) { *p = 42; }\n"
# With no CUDA headers, clang needs only these.
BARE_KERNEL = """struct dim3 { unsigned x, y, z; };
extern "C" int cudaConfigureCall(dim3, dim3, unsigned long long, void *);
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long long, void *);
extern "C" __attribute__((global)) void k(int *p) { *p = 42; }
"""
OPENMP = "int f(int x) {\n#pragma omp target map(x)\nx = 42;\nreturn x; }\n"
WINDOWS = "--target=x86_64-pc-windows-msvc"


@pytest.fixture
def build(tmp_path):
    sources = {"k.cu": KERNEL, "bare.cu": BARE_KERNEL, "omp.c": OPENMP}
    written(tmp_path, {name: text.encode() for name, text in sources.items()})

    def run(command):
        oracles.claim()
        name, *arguments = command.split()
        if name == "nvcc":
            done = oracles.nvcc(*arguments, cwd=tmp_path)
            assert done.returncode == 0, done.stderr
            return done.stdout
        if name == "clang-19":
            arguments += ["-nogpuinc", "-nogpulib", f"--cuda-path={oracles.cuda().parent}"]
        return oracles.succeed(oracles.program(name), *arguments, cwd=tmp_path)

    return run


def read(path, summarise):
    return Scanner(lambda binary, budget: summarise(binary), ScanLimits()).named(str(path))


def as_array(data):
    return f"{{{','.join(map(str, data))}}}"


@pytest.mark.oracle
@pytest.mark.parametrize(
    ("commands", "cpu"),
    [
        (["gcc -shared data.c -o out"], None),
        (["gcc -shared data.c -o full", "llvm-objcopy-19 --strip-sections full out"], None),
        (["clang-19 --target=aarch64-linux-gnu -c data.c -o out"], "aarch64"),
        (["clang-19 --target=powerpc64le-linux-gnu -c data.c -o out"], "ppc64le"),
        ([f"clang-19 {WINDOWS} -c data.c -o out"], "x86_64"),
        (["clang-19 --target=aarch64-pc-windows-msvc -c data.c -o out"], "aarch64"),
    ],
)
def test_fatbins_and_cubins_kept_as_data(commands, cpu, build, tmp_path):
    fatbin = loadable.file("sass80_sass90a_zstd.fatbin").read_bytes()
    plain = loadable.file("sass75_plain.fatbin").read_bytes()  # its cubin must not count again
    cubin = loadable.file("cuda12.8_sm_86.cubin").read_bytes()
    packed = zstandard.compress(loadable.file("cuda13.0_sm_100a.cubin").read_bytes())
    packed += zstandard.compress(loadable.file("cuda12.8_sm_90a.cubin").read_bytes(), -99)
    decoys = fatbin[:8] + bytes(99) + cubin[:64] + packed[:4] + zstandard.compress(b"text" * 99)
    (tmp_path / "data.c").write_text(
        f"const unsigned char constant[] = {as_array(decoys + fatbin + cubin + packed)};\n"
        f"unsigned char variable[] = {as_array(plain)};\n"
    )
    for command in commands:
        build(command)
    ((_, targets),) = scanned(tmp_path / "out")
    assert sorted(targets.split(" | ")) == ["sm_100a", "sm_75", "sm_80 sm_90a", "sm_86", "sm_90a"]
    expected = (cpu or oracles.succeed("uname", "-m").strip(), {True})
    assert read(tmp_path / "out", lambda b: (b.cpu, {f.embedded for f in b.fatbins})) == [expected]


@pytest.mark.oracle
@pytest.mark.parametrize(
    "options",
    [
        "-fgpu-rdc --offload-new-driver --cuda-feature=+ptx80 bare.cu",
        f"-fgpu-rdc --offload-new-driver --cuda-feature=+ptx80 bare.cu {WINDOWS}",
        "-fopenmp omp.c",
    ],
)
def test_clangs_offload_sections_have_llvm_objdumps_images(options, build, tmp_path):
    build(f"clang-19 -c --offload-arch=sm_80 --offload-arch=sm_86 {options} -o k.o")
    listed = re.findall(r"(?m)^arch\s+(\w+)", build("llvm-objdump-19 --offloading k.o"))
    assert scanned(tmp_path / "k.o") == [("", " ".join(listed))] == [("", "sm_80 sm_86")]


@pytest.mark.oracle
def test_offload_images_of_two_source_files_and_of_other_kinds(build, tmp_path):
    ptx, cubin = loadable.file("ptx8.0_sm_90a.ptx"), loadable.file("cuda12.8_sm_80.cubin")
    shutil.copy(ptx, tmp_path / "k.s")
    images = [
        f"file={cubin},triple=nvptx64-nvidia-cuda,arch=sm_80",
        "file=k.s,triple=nvptx64-nvidia-cuda,arch=sm_90a",
        f"file={oracles.program('true')},triple=amdgcn-amd-amdhsa,arch=gfx90a",
    ]
    build("clang-offload-packager-19 -o images " + " ".join(f"--image={each}" for each in images))
    for name in "ab":
        build(f"clang-19 -c -Df={name} omp.c -Xclang -fembed-offload-object=images -o {name}.o")
    build("ld -r a.o b.o -o both.o")
    ((_, targets),) = scanned(tmp_path / "both.o")
    assert [sorted(each.split()) for each in targets.split(" | ")] == [["sm_80", "sm_90a"]] * 2


@pytest.mark.oracle
def test_offloaded_bitcode_is_intermediate_code(build, tmp_path):
    build("clang-19 -c -fopenmp --offload-arch=sm_80 -foffload-lto omp.c -o k.o")
    assert read(tmp_path / "k.o", lambda binary: list(binary.fatbins)) == [[((), 1, False)]]


def host_side(build, options):
    fatbin = loadable.file("sass80_sass90a_zstd.fatbin")
    embed = f"-Xclang -fcuda-include-gpubinary -Xclang {fatbin}"
    build(f"clang-19 -c --cuda-host-only {embed} bare.cu {options}")


@pytest.mark.oracle
def test_coff_objects_alone_and_in_a_library(build, tmp_path):
    host_side(build, f"{WINDOWS} -o k.obj")
    (tmp_path / "other.def").write_text("LIBRARY other.dll\nEXPORTS\nf\n")
    build("llvm-dlltool-19 -m i386:x86-64 -d other.def -l imports.lib")
    build(f"llvm-lib-19 {tmp_path}/k.obj imports.lib /out:k.lib")
    build("objcopy -O pe-bigobj-x86-64 k.obj big.obj")
    assert scanned(tmp_path) == [
        (name, "sm_80 sm_90a") for name in ("big.obj", f"k.lib{tmp_path}/k.obj", "k.obj")
    ]


@pytest.mark.oracle
def test_lto_objects_are_named_only_where_they_hide_device_code(build, tmp_path):
    build("nvcc -c -arch=sm_80 -Xcompiler -flto k.cu -o gcc.o")
    build("nvcc -c -gencode arch=compute_80,code=sm_80 -Xcompiler -flto,-ffat-lto-objects k.cu")
    host_side(build, "-flto -o llvm.o")
    build("clang-19 -c -flto -fopenmp --offload-arch=sm_80 omp.c -o openmp.o")
    build("gcc -c -flto omp.c -o host_gcc.o")
    build("clang-19 -c -flto omp.c -o host_llvm.o")
    build("clang-19 -c -emit-llvm --target=nvptx64-nvidia-cuda omp.c -o library.bc")
    found = dict(scanned(tmp_path))
    assert found.pop("k.o") == "sm_80"
    assert {name: "link-time" in each.reason for name, each in found.items()} == dict.fromkeys(
        ["gcc.o", "llvm.o", "openmp.o"], True
    )
    with pytest.raises(InvalidInput, match="linked from it"):
        scanned(tmp_path / "gcc.o")


@pytest.mark.oracle
@pytest.mark.parametrize("packing", loadable.PACKING)
def test_a_ptx_entrys_own_header_and_the_names_of_kernels(packing, tmp_path):
    ptx, cubin = loadable.file("ptx8.0_sm_90a.ptx"), loadable.file("cuda12.8_sm_80.cubin")
    images = [f"--image3=kind=elf,sm=80,file={cubin}", f"--image3=kind=ptx,sm=90,file={ptx}"]
    create = f"--create={tmp_path}/k"
    oracles.succeed(oracles.cuda("fatbinary"), create, *loadable.PACKING[packing], *images)

    def summarise(binary):
        (fatbin,) = binary.fatbins
        (text,) = (image for image in fatbin.images if image.kind == "ptx")
        budget = Budget(ScanLimits(), 0)
        names = [list(payloads.kernel_names(image, budget)) for image in fatbin.images]
        return list(map(str, payloads.ptx_header(text))), names

    assert read(tmp_path / "k", summarise) == [(["sm_90a", "8.0"], [["k"], ["k"]])]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.binary(min_size=1, max_size=300), st.integers(1, 99)), max_size=9),
    st.integers(1, 3000),
)
def test_the_opening_of_an_lz4_block_is_what_lz4_packed(runs, size):
    plain = b"".join(data * times for data, times in runs)
    packed = lz4.block.compress(plain, store_size=False)
    assert blocks.lz4_opening(Window.of(packed), size) == plain[:size]


@pytest.mark.oracle
def test_damaged_objects_are_read_or_refused(build, tmp_path):
    offload = "-fgpu-rdc --offload-new-driver --offload-arch=sm_80 --cuda-feature=+ptx80 bare.cu"
    cubin = loadable.file("cuda12.8_sm_86.cubin").read_bytes()
    data = cubin + zstandard.compress(cubin) + loadable.file("sass80_ptx80_lz4.fatbin").read_bytes()
    (tmp_path / "data.c").write_text(f"unsigned char data[] = {as_array(data)};")
    chance = random.Random(0)
    for options in (offload, f"{offload} {WINDOWS}", "data.c", f"data.c {WINDOWS}"):
        build(f"clang-19 -c {options} -o k.o")
        sound = (tmp_path / "k.o").read_bytes()
        assert damage.read(sound) == [4 if "data.c" in options else 1]
        assert None in [damage.read(damage.damaged(sound, chance)) for _ in range(1000)]

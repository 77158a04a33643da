import re
import shutil
import zipfile
from collections import Counter

import oracles
import pytest
import shipped
from oracles import loadable

from archroute import check

pytestmark = pytest.mark.oracle
SOURCE = "__global__ void k(int *p) { *p = 42; }\nint main() { k<<<1, 1>>>(0); }\n"


def images(report):
    return {(image.kind, image.target): image.count for image in report.images}


def by_cuobjdump(*paths):
    listings = "".join(
        oracles.run(oracles.cuda("cuobjdump"), "-lelf", "-lptx", path).stdout for path in paths
    )
    return Counter(
        (kind, target)
        for target, kind in re.findall(r"(?m)\.(sm_\d+[af]?)\.(cubin|ptx)$", listings)
    )


def as_the_driver_says(report):
    if report.verdict in ("native", "jit"):
        return "ran"
    return report.problems[0].driver_error


@pytest.mark.parametrize(("name", "recorded"), oracles.vectors("h200.json")["load"].items())
def test_loads_recorded_on_an_h200(name, recorded):
    assert as_the_driver_says(check(loadable.file(name), "H200", driver="580.178.04")) == recorded


def test_loads_recorded_by_the_gpu_test():
    recorded = oracles.vectors("h200_loads.json")
    judged = {
        name: as_the_driver_says(check(loadable.file(name), "H100", driver="13.0"))
        for name in recorded
    }
    assert judged == recorded


@pytest.mark.parametrize(
    ("release", "target"),
    [("11.8", "sm_52"), ("12.0", "sm_90a")]
    + [
        (r, t)
        for r in ("12.8", "12.9", "13.0", shipped.NEWEST_WHEEL)
        for t in ("sm_90", "sm_90a", "sm_100", "sm_120a")
    ]
    + [(r, t) for r in ("12.9", shipped.NEWEST_WHEEL) for t in ("sm_100f", "sm_120f")],
)
def test_a_cubins_target_and_toolkit_in_both_abis(release, target):
    cubin = loadable.file(f"cuda{release}_{target}.cubin")
    assert images(check(cubin, target)) == {("cubin", target): 1}
    assert check(cubin, target, driver="12.9").verdict == ("fails" if release >= "13" else "native")
    assert check(cubin, target, driver="11.8").verdict == ("fails" if release >= "12" else "native")


@pytest.mark.parametrize("packing", loadable.PACKING)
def test_a_fatbins_cubins_are_dated_through_any_compression(packing):
    fatbin = loadable.file(f"sass80_sass90a_sass100f_sass120a@12.8_ptx90a_ptx75_{packing}.fatbin")
    assert set(images(check(fatbin, "9.0"))) == {
        *(("cubin", target) for target in ("sm_80", "sm_90a", "sm_100f", "sm_120a")),
        *(("ptx", target) for target in ("sm_75", "sm_90a")),
    }
    last = "fails" if packing == "concat" else "native"  # no CUDA 12 driver reads a group
    verdicts = {gpu: check(fatbin, gpu, driver="12.9") for gpu in ("9.0", "10.3", "12.0")}
    assert [report.verdict for report in verdicts.values()] == ["fails", "fails", last]
    assert "580" in verdicts["9.0"].problems[0].remedy


@pytest.mark.parametrize(
    ("name", "gpu", "driver", "verdict"),
    [
        ("sass75@12.9_sass80@12.9_ptx80@8.8.fatbin", "H100", "12.8", "fails"),
        ("sass75@12.9_sass80@12.9_ptx80@8.8.fatbin", "H100", "12.9", "jit"),
        ("cuda12.8_sm_120.cubin", "GB10", "13.0", "native"),
        ("sass100a.fatbin", "B300", None, "fails"),
        ("sass100f.fatbin", "B300", None, "native"),
        ("sass100.fatbin", "Thor", None, "fails"),
        ("cuda12.9_sm_101a.cubin", "Thor", None, "native"),
        ("sass80.fatbin", "Orin", None, "unsure"),
        ("sass80_sass87.fatbin", "Orin", None, "native"),
        ("sass80_ptx80.fatbin", "Orin", None, "jit"),
        ("sass90@12.0_zstd.fatbin", "H100", "12.2", "fails"),
        ("sass90@12.0_lz4.fatbin", "H100", "12.2", "native"),
        ("sass75_sass90a_concat.fatbin", "H100", "13.2", "unsure"),
        ("sass75_sass90a_concat.fatbin", "H100", "13.4", "native"),
        (f"ptx{shipped.UNKNOWN_PTX}_sm_90.ptx", "H100", shipped.UNKNOWN_TOOLKIT, "unsure"),
    ],
)
def test_reported_cases(name, gpu, driver, verdict):
    report = check(loadable.file(name), gpu, driver=driver)
    assert report.verdict == verdict
    assert bool(report.problems) == (verdict in ("fails", "unsure"))
    assert verdict != "native" or not report.warnings


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "k.cu").write_text(SOURCE)
    (folder / "other.cu").write_text("__global__ void other(int *p) { *p = 1; }\n")
    link = ["-L", oracles.cuda().parent / "lib", "-arch=sm_80"]
    for command in (
        ["-c", "-Xcompiler", "-fPIC", "-arch=sm_80", "k.cu", "-o", "a_name_too_long_for_ar.o"],
        ["-c", "-Xcompiler", "-fPIC", "-gencode", "arch=compute_100a,code=sm_100a", "other.cu"],
        ["-lib", "a_name_too_long_for_ar.o", "other.o", "-o", "static.a"],
        ["-shared", *link, "a_name_too_long_for_ar.o", "other.o", "-o", "shared.so"],
        ["-rdc=true", *link, "k.cu", "-o", "linked"],
        ["-dc", "-arch=sm_80", "k.cu", "-o", "relocatable.o"],
        ["-dc", "-gencode", "arch=compute_90,code=lto_90", "k.cu", "-o", "lto.o"],
    ):
        done = oracles.nvcc(*command, cwd=folder)
        assert done.returncode == 0, done.stderr
    return folder


@pytest.mark.parametrize("name", ["other.o", "static.a", "shared.so", "linked", "relocatable.o"])
def test_what_nvcc_builds_has_cuobjdumps_images(built, name, tmp_path):
    disguised = shutil.copy(built / name, tmp_path / "notes.txt")
    assert images(check(disguised, "8.0")) == by_cuobjdump(built / name) != {}


def test_partial_says_which_and_how_many(built):
    report = check(built / "static.a", "A100")
    assert report.verdict == "partial"
    assert [(file.path.rpartition("/")[2], file.verdict) for file in report.files] == [
        ("a_name_too_long_for_ar.o", "native"),
        ("other.o", "fails"),
    ]
    assert re.match(
        r"1 of \d fatbins: .*sm_100a", check(built / "shared.so", "A100").problems[0].message
    )


def test_files_without_loadable_code(built):
    assert check(oracles.program("sh"), "H100").verdict == "no_device_code"
    assert check(built / "lto.o", "H100").verdict == "unsure"


@pytest.mark.parametrize(
    ("requirement", "platform"),
    [
        ("torchvision==0.20.1", "manylinux1_x86_64"),
        ("nvidia-curand-cu12==10.3.10.19", "manylinux_2_27_aarch64"),
        ("nvidia-curand-cu12==10.3.10.19", "win_amd64"),
    ],
)
def test_real_wheels_have_cuobjdumps_images(requirement, platform, tmp_path):
    wheel = oracles.foreign_wheel(requirement, platform)
    zipfile.ZipFile(wheel).extractall(tmp_path)
    unpacked = images(check(tmp_path, "9.0"))
    for dll in tmp_path.rglob("*.dll"):  # Linux's cuobjdump reads no DLL, but does read its section
        oracles.succeed(oracles.program("objcopy"), "-Obinary", "-j.nv_fatb", dll, f"{dll}.so")
    expected = by_cuobjdump(*tmp_path.rglob("*.so*"))
    assert images(check(wheel, "9.0")) == unpacked == expected != {}


def test_the_release_gate_table(cli, built):
    paths = [built / "other.o", loadable.file("sass90a_sass100f.fatbin")]
    done = cli("check", *paths, "--gpu", "H100", "--gpu", "B200")
    assert done.status == 1
    rows = [line.split()[:4] for line in done.out.splitlines() if " newest " in line]
    assert rows == [
        ["H100", "newest", "no", "fails"],
        ["B200", "newest", "yes", "native"],
        ["H100", "newest", "yes", "native"],
        ["B200", "newest", "yes", "native"],
    ]
    reports = cli("check", *paths, "--gpu", "B200", "--json")
    assert reports.status == 0
    assert reports.json() == [check(path, "B200").to_dict() for path in paths]

"""The verdict rules at their edges. The values follow from the rules in docs/check.md."""

import oracles
import pytest
import shipped
from handmade import NO_CODE, entry, fatbin, ptx
from oracles import loadable

from archroute import check, check_arch_list

FILES = oracles.ROOT / "tests/vectors/released/files"
AMPERE, HOPPER = fatbin(entry("cubin", 80)), fatbin(entry("cubin", 90))
STUB = fatbin(entry("cubin", 75, payload=NO_CODE))


@pytest.fixture
def judge(tmp_path):
    def run(data, gpu="H100", driver=None):
        (tmp_path / "lib").write_bytes(data)
        return check(tmp_path / "lib", gpu, driver=driver)

    return run


def codes(things):
    return [each.code for each in things]


@pytest.mark.oracle
def test_cuobjdump_reads_a_handmade_fatbin_as_it_is_meant(tmp_path):
    cubin = (FILES / "cuda12.8_sm_90a.cubin").read_bytes()
    (tmp_path / "lib").write_bytes(fatbin(entry("cubin", 90, "a", version=(1, 7), payload=cubin)))
    assert "sm_90a.cubin" in oracles.succeed(oracles.cuda("cuobjdump"), "-lelf", tmp_path / "lib")


def test_a_whole_report(judge, tmp_path):
    other_ampere = fatbin(entry("cubin", 80), entry("cubin", 80))
    report = judge(AMPERE * 2 + other_ampere + HOPPER, driver=shipped.NEWEST_TOOLKIT).to_dict()
    path = str(tmp_path / "lib")
    summary = {
        "path": path,
        "verdict": "partial",
        "fatbins": {"native": 1, "jit": 0, "unsure": 0, "fails": 3},
        "images": [
            {"kind": "cubin", "target": "sm_80", "count": 4},
            {"kind": "cubin", "target": "sm_90", "count": 1},
        ],
    }
    assert (summary | {"gpu": "9.0", "driver": shipped.NEWEST_TOOLKIT}).items() <= report.items()
    assert report["files"] == [summary]
    (problem,) = report["problems"]
    assert (problem["code"], problem["file"]) == ("no_kernel_image", path)
    assert problem["message"] == "3 of 4 fatbins: GPU 9.0 does not run sm_80."


def test_a_count_is_given_only_among_several_fatbins(judge):
    assert judge(AMPERE).problems[0].message == "GPU 9.0 does not run sm_80."
    assert judge(AMPERE + HOPPER).problems[0].message.startswith("1 of 2 fatbins: ")


def test_a_file_lists_at_most_fifty_causes(judge):
    report = judge(b"".join(fatbin(entry("cubin", number)) for number in range(10, 70)))
    assert (report.fatbins.fails, len(report.problems)) == (60, 50)


def test_a_folders_files_come_in_order_and_a_link_hides_none(tmp_path):
    (tmp_path / "a").symlink_to(FILES)
    (tmp_path / "b").mkdir()
    for name, data in {"b/good": HOPPER, "c": HOPPER[:-3], "d": fatbin()}.items():
        (tmp_path / name).write_bytes(data)
    report = check(tmp_path, "H100")
    found = [(file.path, file.verdict) for file in report.files]
    expected = {"a": "fails", "b/good": "native", "c": "fails"}
    assert found == [(str(tmp_path / name), verdict) for name, verdict in expected.items()]
    link, problem = report.problems
    assert "links to a folder elsewhere" in link.message
    assert (problem.code, problem.file) == ("unreadable", str(tmp_path / "c"))
    assert "truncated" in problem.message and "again" in problem.remedy
    assert check(tmp_path / "d", "H100").verdict == "no_device_code"


def test_a_build_list_has_no_files():
    report = check_arch_list("8.0", "H100")
    assert (report.path, report.files, report.problems[0].file) == (None, (), None)


def test_intermediate_code_counts_only_where_there_is_nothing_else(judge):
    lto = fatbin(entry("lto", 90))
    report = judge(lto * 2)
    assert (report.verdict, report.fatbins.unsure) == ("unsure", 2)
    assert codes(report.problems) == ["intermediate_code_only"]
    assert judge(lto + HOPPER).verdict == "native"


@pytest.mark.parametrize(
    ("data", "only_stubs"),
    [
        (STUB * 2, True),
        (fatbin(entry("cubin", 75, payload=NO_CODE.ljust(4096))), True),
        (fatbin(entry("cubin", 75, payload=NO_CODE.ljust(4104))), False),
        (STUB + fatbin(entry("cubin", 75)), False),
        (fatbin(entry("cubin", 75, payload=NO_CODE), entry("cubin", 80)), False),
        (fatbin(entry("ptx", 75, payload=NO_CODE)), False),
        (fatbin(entry("cubin", 75, "zstd", payload=NO_CODE)), False),  # it does not unpack
    ],
    ids=range(7),
)
def test_a_stub_is_one_small_cubin_without_code(judge, data, only_stubs):
    assert ("only_linker_stub" in codes(judge(data).notices)) == only_stubs


def test_a_cubin_is_unpacked_only_where_its_toolkit_matters(judge):
    """These payloads are no real cubins, so reading one is an error."""
    assert judge(AMPERE, driver="12.8").verdict == "fails"  # it would not load anyway
    old_abi = fatbin(entry("cubin", 90, version=(1, 7)))  # which no CUDA 13 toolkit writes
    assert judge(old_abi, driver="12.8").verdict == "native"
    assert judge(fatbin(ptx(90, "8.0")), driver="11.8").verdict == "fails"


@pytest.mark.parametrize(
    ("entries", "gpu", "driver", "verdict", "problems"),
    [
        # The `a` PTX is the closer one, although 9.0 is the same number.
        (
            [ptx(90, "8.0"), ptx(90, "9.0", "a")],
            "H100",
            "12.8",
            "fails",
            ["ptx_too_new_for_driver"],
        ),
        # A larger number is closer than a family's PTX, as nvlink shows below.
        (
            [ptx(103, "9.1"), ptx(100, "8.8", "f")],
            "B300",
            "13.0",
            "fails",
            ["ptx_too_new_for_driver"],
        ),
        ([ptx(90, "8.0", "zstd")], "H100", "12.3", "fails", ["packing_too_new_for_driver"]),
        ([ptx(90, "8.0", "zstd")], "H100", "12.4", "jit", []),
        ([entry("cubin", 80)], "Orin", None, "unsure", ["not_guaranteed_on_jetson"]),
        (
            [ptx(90, shipped.UNKNOWN_PTX)],
            "H100",
            shipped.NEWEST_TOOLKIT,
            "fails",
            ["ptx_too_new_for_driver"],
        ),
        (
            [ptx(90, shipped.UNKNOWN_PTX)],
            "H100",
            shipped.UNKNOWN_TOOLKIT,
            "unsure",
            ["newer_than_database"],
        ),
    ],
)
def test_what_the_driver_picks(judge, entries, gpu, driver, verdict, problems):
    report = judge(fatbin(*entries), gpu, driver)
    assert (report.verdict, codes(report.problems)) == (verdict, problems)


def test_a_cubin_from_a_newer_major_version():
    report = check(FILES / "sass80_sass90a_sass100a.fatbin", "H100", driver="12.9")
    assert codes(report.problems) == ["cubin_too_new_for_driver"]


@pytest.mark.parametrize(
    ("version", "target", "body", "problems", "notices"),
    [
        (shipped.NEWEST_PTX, "sm_90", "", [], []),
        ("8.0", "sm_990", "", ["no_kernel_image"], ["ptx_unknown"]),
        ("8.9", "sm_90", "", ["no_such_ptx_version"], []),
        ("8.0", "sm_89a", "", ["no_kernel_image", "no_such_target"], ["ptx_unknown"]),
        ("7.8", "sm_90a", "", ["ptx_too_old_for_target"], []),
        ("7.8", "sm_90", "elect.sync r1|p0, -1;", ["ptx_too_old_for_instruction"], []),
        ("8.0", "sm_80", "elect.sync r1|p0, -1;", ["instruction_unsupported"], []),
        (
            "8.0",
            "sm_80",
            "elect.sync r1|p0, -1;\n" * 203,
            ["instruction_unsupported"] * 200 + ["too_many_problems"],
            [],
        ),
    ],
    ids=range(8),
)
def test_a_ptx_files_codes(judge, tmp_path, version, target, body, problems, notices):
    report = judge(oracles.module(version, target, body).encode(), driver="latest")
    assert (codes(report.problems), codes(report.notices)) == (
        problems,
        [*notices, "ptx_not_assembled"],
    )
    assert all(problem.file == str(tmp_path / "lib") for problem in report.problems)


def test_a_lists_codes():
    assert codes(check_arch_list("100;100f", "B200").problems) == ["bad_arch_list"]
    assert codes(check_arch_list("12.1", "GB10", toolkit="12.8").problems) == [
        "target_not_in_toolkit"
    ]


@pytest.mark.oracle
@pytest.mark.parametrize(("driver", "verdict"), [("13.0", "fails"), ("13.1", "unsure")])
def test_a_packing_that_no_driver_was_seen_to_read_is_not_passed(driver, verdict):
    report = check(loadable.file("sass75_sass90a_concat.fatbin"), "H100", driver=driver)
    assert (report.verdict, codes(report.problems)) == (verdict, ["packing_too_new_for_driver"])
    assert "13.4" in report.problems[0].remedy


@pytest.mark.oracle
@pytest.mark.parametrize("order", [1, -1])
def test_nvlink_takes_the_ptx_of_the_nearest_number_before_a_familys(order, tmp_path):
    images = []
    for target in ["103", "100f"][::order]:
        text = oracles.module("9.0", f"sm_{target}").replace(" k(", f" from_{target}(")
        (tmp_path / f"{target}.ptx").write_text(text)
        images.append(f"--image3=kind=ptx,sm={target},file={target}.ptx")
    oracles.succeed(
        oracles.cuda("fatbinary"), "--create=k.fatbin", "--device-c", "-64", *images, cwd=tmp_path
    )
    oracles.succeed(oracles.cuda("nvlink"), "-arch=sm_103a", "k.fatbin", "-o", "out", cwd=tmp_path)
    linked = (tmp_path / "out").read_bytes()
    assert (b"from_103" in linked, b"from_100f" in linked) == (True, False)

"""`list_kernels`: which image it reads, what it says was not read, and its command."""

import contextlib
import pickle
import random

import damage
import handmade
import pytest
from handmade import cubin, entry, fatbin, library
from packing import zipped

import archroute
from archroute import InvalidInput, list_kernels
from archroute._verdicts import kernel_reading, signatures


def image(architecture, *flags, **kernels):
    return entry(
        "cubin", architecture, *flags, version=(1, 7), payload=cubin(architecture, kernels)
    )


def seen(source, gpu, **options):
    return [(k.name, k.status, k.registers) for k in list_kernels(source, gpu, **options)]


def codes(items):
    return [each.code for each in items]


SEVERAL = fatbin(image(80, k=20), image(86, k=21), image(90, "a", k=23), image(90, k=22))
WITH_HOPPERS = fatbin(image(80, k=20), image(90, k=30, hopper=99))
STATIC = "__nv_static_19__f2593648_4_k_cu_cl__Z2stPi"  # as nvcc -rdc=true wrote it
WITH_PTX = fatbin(image(80, ptx_kernel=20), handmade.ptx(80, "8.4"))
MIXED = library(
    fatbin(image(80, anywhere=20), image(90, anywhere=30)), fatbin(image(90, hopper=99))
)


@pytest.mark.parametrize(
    ("source", "gpu", "status", "registers"),
    [
        (SEVERAL, "8.0", "native", 20),
        (SEVERAL, "8.9", "native", 21),
        (SEVERAL, "9.0", "native", 23),
        (SEVERAL, "10.0", "missing", None),
        (SEVERAL, "8.7", "unsure", None),
        (SEVERAL, "H100@470", "missing", None),
        (WITH_PTX, "8.6", "native", 20),
        (WITH_PTX, "9.0", "jit", None),
        (WITH_PTX, "H100@535", "missing", None),
        (cubin(80, {"k": 20}), "8.6", "native", 20),
        (cubin(80, {"k": 20}), "9.0", "missing", None),
    ],
    ids=lambda each: "" if isinstance(each, bytes) else None,
)
def test_the_image_that_the_gpu_loads_is_the_one_read(source, gpu, status, registers):
    listed = list_kernels(source, gpu)
    assert [(each.status, each.registers) for each in listed] == [(status, registers)]
    assert listed.complete
    assert bool(listed.problems) == (status in ("missing", "unsure"))


def test_a_kernel_is_missing_only_if_no_fatbin_of_its_library_gives_it():
    each_gpu = [fatbin(image(70, k=10, old=10)), fatbin(image(75, k=15, old=10))]
    source = library(*each_gpu, fatbin(image(90, k=30)))
    assert seen(source, "9.0") == [("old", "missing", None), ("k", "native", 30)]


def test_a_kernel_that_only_another_gpus_image_has_is_missing():
    for holder in (WITH_HOPPERS, library(WITH_HOPPERS)):
        assert seen(holder, "8.0") == [("k", "native", 20), ("hopper", "missing", None)]
        assert seen(holder, "7.5") == [("k", "missing", None), ("hopper", "missing", None)]
        assert list_kernels(holder, "8.0").problems[0].code == "no_kernel_image"


def test_past_its_allowance_only_asking_for_the_missing_reads_other_images(monkeypatch):
    monkeypatch.setattr(kernel_reading, "_BYTES_COMPARED", 10)
    listed = list_kernels(WITH_HOPPERS, "8.0")
    assert (len(listed), codes(listed.notices)) == (1, ["other_images_not_read"])
    assert seen(WITH_HOPPERS, "8.0", missing=True) == [("hopper", "missing", None)]


@pytest.mark.parametrize(
    ("instruction", "gpu", "status"),
    [("", "9.0", "jit"), ("", "7.5", "missing"), ("wgmma.fence.sync.aligned;", "9.0", "missing")],
)
def test_ptx_text(instruction, gpu, status):
    text = ".version 8.0\n.target sm_80\n.address_size 64\n// .entry no()\n.func f() { ret; }\n"
    text += f".visible .entry a() {{ ret; }}\n.entry b() {{ {instruction} ret; }}\n"
    assert seen(text.encode(), gpu) == [("a", status, None), ("b", status, None)]


@pytest.mark.parametrize(
    ("source", "code", "names"),
    [
        (fatbin(entry("lto", 90)), "intermediate_code_only", []),
        (library(SEVERAL, fatbin(entry("lto", 90))), "intermediate_code_only", ["k"]),
        (library(SEVERAL, handmade.built("90")), "unreadable", ["k"]),
        (fatbin(entry("cubin", 90, "zstd")), "unreadable", []),
        (zipped({"a.so": library(SEVERAL), "b.so": library(SEVERAL)[:99]}), "unreadable", ["k"]),
        (library(fatbin(image(90))), "only_linker_stub", []),
        (cubin(90, {"k": 0}), "unreadable", []),
    ],
    ids=lambda each: "" if isinstance(each, bytes) else None,
)
def test_what_was_not_read_is_in_the_answer(source, code, names):
    listed = list_kernels(source, "H100")
    assert ([each.name for each in listed], listed.complete) == (names, False)
    assert (codes(listed.problems), codes(listed.notices)) == ([code], ["kernels_not_read"])


def test_a_file_without_device_code_has_an_empty_and_complete_list():
    listed = list_kernels(library(), "H100")
    assert (len(listed), listed.complete, listed.warnings) == (0, True, ())


def test_a_binary_for_another_cpu_is_a_problem_of_its_own():
    listed = list_kernels(library(SEVERAL), "GH200")
    assert (listed[0].status, codes(listed.problems)) == ("native", ["wrong_cpu"])


def test_relocatable_code_is_named():
    listed = list_kernels(cubin(90, {"k": 20}, relocatable=True), "H100")
    assert (listed[0].registers, codes(listed.notices)) == (20, ["relocatable_code"])


def test_occupancy_is_for_the_launch_that_is_asked_about():
    def launch(**options):
        (kernel,) = list_kernels(cubin(90, {"k": 96}), "H200", **options)
        return kernel.max_threads, kernel.threads, kernel.blocks_per_sm, kernel.limited_by

    assert launch() == (640, 640, 1, "registers")  # the H200's own bound for 96 registers
    assert launch(threads=641) == (640, 641, 0, "registers")
    assert launch(threads=64, dynamic_smem=115713) == (640, 64, 1, "shared_memory")


@pytest.mark.oracle  # for its time alone
def test_damage_gives_an_answer_or_a_clear_error():
    chance, outcomes = random.Random(0), set()
    for source in [SEVERAL, WITH_PTX, MIXED, cubin(90, {"a": 20, "b": 30})] * 60:
        with contextlib.suppress(InvalidInput):
            outcomes.add(list_kernels(damage.damaged(source, chance), "H100").complete)
    assert outcomes == {True, False}


def test_names_are_demangled_only_when_read_and_survive_a_pickle(monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(signatures, "demangle", None)
        listed = list_kernels(
            cubin(90, {"_ZN2ns1kIfLi4EEEvPT_": 20, "i": 20, "_Z": 20, STATIC: 20}), "H100"
        )
        copy = pickle.loads(pickle.dumps(listed))
        assert (copy, hash(copy)) == (listed, hash(listed))
    assert [each.demangled for each in copy] == [
        "void ns::k<float, 4>(float*)",
        "i",
        "_Z",
        "st(int*)",
    ]


def test_with_no_demangler_a_name_has_its_outline(monkeypatch):
    monkeypatch.setattr("sys.frozen", True, raising=False)
    (kernel,) = list_kernels(cubin(90, {"_ZN2ns6launchINS_4GemmIfEEEEvT_": 20}), "H100")
    assert kernel.demangled == "ns::launch<Gemm<...>...>"


@pytest.fixture
def mixed(tmp_path):
    (tmp_path / "k.so").write_bytes(MIXED)
    return tmp_path / "k.so"


def test_the_command_opens_with_the_answer_and_what_is_missing(cli, mixed):
    done = cli("kernels", mixed, "--gpu", "A100", "--limit", 1)
    lines = done.out.splitlines()
    assert (done.status, lines[0]) == (0, "2 kernels for A100: 1 native, 1 missing")
    assert lines[3].split() == ["missing", "hopper"]
    assert lines[4].startswith("... and 1 more")


def test_the_missing_do_not_crowd_out_the_table_and_problems_name_their_file(cli, tmp_path):
    many = dict.fromkeys("abcdefgh", 20)
    (tmp_path / "k.whl").write_bytes(zipped({"old": cubin(80, many), "new": cubin(90, many)}))
    out = cli("kernels", tmp_path / "k.whl", "--gpu", "H100", "--limit", 5).out
    assert (out.count("\nmissing "), out.count("\nnative ")) == (1, 4)
    assert "k.whl/old" in out.partition("Problems")[2]


@pytest.mark.parametrize(
    ("options", "status", "names"),
    [
        (["--gpu", "A100", "--missing"], 1, ["hopper"]),
        (["--gpu", "H100", "--missing"], 0, []),
        (["--gpu", "H100", "--match", "ANY"], 0, ["anywhere"]),
        (["--gpu", "A100", "--missing", "--match", "anywhere"], 0, []),
        (["--gpu", "A100", "--missing", "--match", "misspelt"], 1, []),
    ],
)
def test_the_commands_filters(cli, mixed, options, status, names):
    done = cli("kernels", mixed, "--json", *options)
    assert (done.status, [each["name"] for each in done.json()["kernels"]]) == (status, names)


def test_the_commands_json_is_the_librarys(cli, mixed):
    printed = cli("kernels", mixed, "--gpu", "A100", "--json", "--limit", 1).json()
    assert printed == archroute.list_kernels(mixed, "A100").to_dict()


def test_a_name_cannot_steer_the_terminal(cli, tmp_path):
    (tmp_path / "k").write_bytes(cubin(90, {"a\x1b[2J\nb": 20}))
    assert "a\\x1b[2J\\nb" in cli("kernels", tmp_path / "k", "--gpu", "H100").out


def test_a_symbol_too_long_to_demangle_is_found_by_its_words():
    symbol = "_ZN7cutlass6launchINS_4gemm6kernel4GemmI" + "Li1E" * 300 + "EEEEvT_"
    source = cubin(90, {symbol: 20, "_Z7cutlassv": 20})
    assert [k.name for k in list_kernels(source, "9.0", match="cutlass::gemm::kernel")] == [symbol]
    assert not list_kernels(source, "9.0", match="cutlass::conv::kernel")


@pytest.mark.parametrize(
    ("size", "said"), [(49152, []), (49153, ["smem_opt_in_needed"]), (1 << 20, [])]
)
def test_it_says_when_a_launch_must_opt_in(size, said):
    assert codes(list_kernels(cubin(90, {"k": 20}), "H100", dynamic_smem=size).notices) == said

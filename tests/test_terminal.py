"""What a person sees: the answer first, in lines that fit, with the rest behind -v."""

import contextlib
import os
import pty
import re
import struct
import subprocess
import sys
import termios
import threading
from fcntl import ioctl

import pytest
import shipped
from handmade import built, cubin, library
from packing import written
from stand_in import gpu, machine

import archroute
from archroute._cli import tables
from archroute._cli.main import main
from archroute._cli.text import wrapped

FLEET = {
    "Tesla V100-SXM2-32GB": "7.0",
    "Tesla T4": "7.5",
    "NVIDIA A100-SXM4-80GB": "8.0",
    "NVIDIA A10G": "8.6",
    "NVIDIA GeForce RTX 4090": "8.9",
    "NVIDIA H100 80GB HBM3": "9.0",
    "NVIDIA GH200 480GB": "9.0",
    "NVIDIA B200": "10.0",
    "NVIDIA B300 SXM6 AC": "10.3",
    "NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition": "12.0",
    "NVIDIA GB10": "12.1",
}
# gemm<Tile<128, 256>, Tile<...>, ...>(float const*, float*)
LONG_KERNEL = f"_Z4gemmIJ{'4TileILi128ELi256EE' * 8}EEvPKfPf"
TO_COPY = r"\s*(archroute |eval |(nvcc|xla|torch|cmake|clang)  )"
WIDTHS = [60, 80, 120]


@contextlib.contextmanager
def terminal(width):
    """Yields a pty's descriptor, and the list that holds its text once the block has ended."""
    ours, theirs = pty.openpty()
    ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    chunks, lines = [], []

    def read():
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 1 << 16):
                chunks.append(chunk)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        yield theirs, lines
    finally:
        os.close(theirs)
        reader.join()
        os.close(ours)
    lines += b"".join(chunks).decode().splitlines()


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, only_site):
    rows = "".join(f"{name}, {capability}, 570.86.15\n" for name, capability in FLEET.items())
    contents = {
        "fleet.csv": f"name, compute_cap, driver_version\n{rows}".encode(),
        "ops/core.so": library(built("70 75 80 90"), built("100a")),
        "ops/extra.so": library(built("80")),
        "ops-1.dist-info/METADATA": b"Name: ops\nVersion: 1\n",
        "ops-1.dist-info/RECORD": b"ops/core.so,,\nops/extra.so,,\n",
        "k.cubin": cubin(90, {LONG_KERNEL: 128, "short": 20}),
        "log": b"CUDA error: no kernel image is available for execution on the device",
    }
    monkeypatch.chdir(written(tmp_path, contents))
    monkeypatch.setattr("archroute._cli.output.progress", no_progress)
    only_site(tmp_path)


def no_progress(title, total):
    return contextlib.nullcontext(lambda: None)


def seen(line, width):
    with (
        terminal(width) as (descriptor, lines),
        open(descriptor, "w", closefd=False, encoding="utf-8") as stream,
        contextlib.redirect_stdout(stream),
        contextlib.redirect_stderr(stream),
        contextlib.suppress(SystemExit),
    ):
        main(line.split())
    return lines


def words_of(text):
    """Without the marks that a table has and its list does not."""
    return set(re.findall(r"\w[\w.+/-]*\w", text.replace("sm_", "")))


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("route B300 --toolkit 12.8", "sm_100 (degraded)"),
        ("route GB10 --toolkit 13.0 -v", "sm_121a"),
        ("route V100 --toolkit 13.0", "No route"),
        ("show B200", "sm_100a"),
        ("show B200 -v", "sm_100a"),
        ("show --toolkit 13.0", "tcgen05_nvfp4"),
        ("show --toolkit 12.9 -v", "tensor_memory"),
        ("compare B200 RTX 5090 --toolkit 13.0 -v", "tmem to mma_v2"),
        ("check ops --gpu B200", "usable   no"),
        ("check ops --fleet fleet.csv -v", "Usable: yes for 3 GPUs, limited for 3 GPUs, no for 5"),
        (
            "check ops/core.so ops/extra.so --gpu A100,T4",
            "Usable: yes for 3 checks, no for 1 check",
        ),
        ("doctor --gpu B200@570", "Not healthy: ops 1."),
        ("doctor --fleet fleet.csv", "Healthy: yes for"),
        ("explain log --gpu GB10", "no code that GPU 12.1 can run"),
        ("plan --fleet fleet.csv --toolkit 12.9", "sm_70 sm_75 sm_80 sm_90a sm_100f sm_120f"),
        ("plan A100 H100 4090 --toolkit 13.0 --kernel fa3=wgmma -v", "sm_80 sm_90a"),
        ("mma H100 --a bf16 --tile 128x256x64 --stages 9 --toolkit 13.0", "fits           no"),
        ("occupancy H100 --threads 256 --registers 128", "25%"),
        ("export json routes.json --check", "There is no export"),
        ("--help", "Route any NVIDIA GPU"),
        ("check --help", "usage: archroute check"),
    ],
)
@pytest.mark.oracle
def test_the_answer_leads_and_every_line_fits_with_its_words_whole(cli, line, answer, width):
    lines, piped = seen(line, width), cli(*line.split())
    assert answer in "\n".join(lines[:3])
    is_excused = re.compile(rf"{TO_COPY}|.*wgmma\.mma_async|Environment: ").match
    assert [each for each in lines if len(each) > width and not is_excused(each)] == []
    assert words_of("\n".join(lines)) == words_of(piped.out + piped.err)


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("line", ["check ops", "doctor"])
def test_eleven_gpus_keep_their_names_whole(line, width):
    text = "\n".join(seen(f"{line} --fleet fleet.csv", width))
    rows = [re.search(rf"(?m)^{name}\s+570.86.15 +(\w+)", text)[1] for name in FLEET]
    assert rows[-4:] == ["no"] * 4  # nothing general is built for Blackwell


@pytest.mark.parametrize("width", WIDTHS)
def test_detect_with_eleven_gpus(stand_ins, width):
    cards = [gpu(*card, f"{n + 1:x}") for n, card in enumerate(FLEET.items())]
    env = {**os.environ, **machine(stand_ins, cards, cuda=cards)}
    with terminal(width) as (descriptor, lines):
        command = [sys.executable, "-m", "archroute", "detect", "-v"]
        subprocess.run(command, stdout=descriptor, stderr=descriptor, env=env, check=True)
    assert lines[0] == "11 GPUs, driver 580.95.05 (CUDA 13.0)"
    assert max(map(len, lines)) <= width
    for index, (name, capability) in enumerate(FLEET.items()):
        assert re.search(rf"(?m)^{name}\s+\D*cuda:{index}\D+{capability}", "\n".join(lines))


@pytest.mark.parametrize("width", WIDTHS)
def test_a_long_kernel_name_is_cut_between_arguments_and_a_pipe_gets_it_whole(cli, width):
    lines = seen("kernels k.cubin --gpu H100", width)
    assert (lines[0], max(map(len, lines)) <= width) == ("2 kernels for H100: 2 native", True)
    (name,) = (line for line in lines if line.startswith("gemm<Tile<128, 256>"))
    assert name.endswith(("<...", ", ..."))
    assert cli("kernels", "k.cubin", "--gpu", "H100").out.count("Tile<128, 256>") == 8


@pytest.mark.parametrize("width", [1, 60])
def test_what_is_copied_stays_on_one_line(width):
    lines = seen("plan A100 H100 B200 --toolkit 13.0", width)
    flags = " ".join(f"-gencode arch=compute_{t},code=sm_{t}" for t in ("80", "90a", "100a"))
    assert f"nvcc        {flags}" in lines


@pytest.mark.parametrize(
    "command",
    [
        "pip install --force-reinstall --no-deps ops==1.0",
        "'/my envs/St. Paul/bin/python' -m pip install . --no-deps",
        "UV_PYTHON=/env/bin/python uv pip install torch && export A=b",
        'eval "$(archroute env GB10 --python /env)"',
    ],
)
def test_a_remedys_command_gets_a_line_of_its_own(command):
    assert wrapped(f"Then run: {command}. It helps.", 20) == ["Then run:", command, "It helps."]
    assert wrapped(f"Run: {command}", 20) == ["Run:", command]


def test_wide_characters_keep_a_table_in_line():
    lines = list(tables.fitted(["File", "Verdict"], [["模型库.so", "jit"]], 80, prose=False))
    assert (lines[0], lines[2]) == ("File       Verdict", "模型库.so  jit")


def rows_of(text):
    """The values of `name  value` lines, split at commas."""
    pairs = re.findall(r"(?m)^(\S.*?)  +(.*(?:\n .*)*)", text)
    return {name: " ".join(value.split()).split(", ") for name, value in pairs}


def test_route_names_the_few_features_and_keeps_the_rest_for_v(cli):
    brief, full = (cli("route", "GB10", "--toolkit", "13.0", *v).out for v in ([], ["-v"]))
    rows = rows_of(brief)
    assert (len(brief.splitlines()) <= 20, "sin_turns" in brief) == (True, False)
    assert ("FP4" in rows["tensor cores"], "TMA" in rows["has"]) == (True, True)
    assert ("warpgroup MMA" in rows["lacks"], "TMA multicast" in rows["slow"]) == (True, True)
    assert rows["shared memory"][0] == "99 KiB for a block"
    route = archroute.route("GB10", toolkit="13.0")
    assert set(route.features) <= words_of(full)
    assert all(reason in " ".join(full.split()) for reason in route.reasons)
    assert ("-mcpu" in brief, "-mcpu=sm_121a" in full) == (False, True)
    assert "-mcpu=sm_90a" in cli("route", "H100", "--compiler", "llvm-20").out


@pytest.mark.parametrize("command", ["route", "show"])
def test_a_product_without_tensor_cores_is_not_said_to_have_them(cli, command):
    assert rows_of(cli(command, "GTX 1660").out)["tensor cores"] == ["none"]
    assert "FP16" in rows_of(cli(command, "T4").out)["tensor cores"]


def test_show_reaches_the_limits_on_its_first_screens(cli):
    brief, full = cli("show", "B200").out, cli("show", "B200", "-v").out
    assert "227 KiB" in "".join(brief.splitlines()[:6])
    assert (len(brief.splitlines()) < 45, "232,448" in brief) == (True, True)
    assert "tensor memory" in rows_of(brief)["sm_100f adds"]
    assert "int8 on tcgen05" in rows_of(brief)["sm_100a adds"]
    assert set(archroute.architecture("B200").target_details["sm_100a"].features) <= words_of(full)


def test_the_matrix_is_short_until_v(cli):
    assert len(cli("show").out.splitlines()) < 50
    names = [line.partition(" ")[0] for line in cli("show", "-v").out.splitlines()]
    assert set(shipped.FACTS["features"]) <= set(names)


def test_a_matrix_that_is_too_wide_goes_on_below_with_its_cells_in_place():
    found = {}
    for name, *cells in filter(None, map(str.split, seen("show --toolkit 13.0", 60))):
        if name == "ptxas":
            gpus = cells[1:]
        elif name == "wgmma":
            found |= zip(gpus, cells, strict=True)
    assert {gpu: cell for gpu, cell in found.items() if cell != "-"} == {"90": "a"}
    assert {"75", "121"} <= set(found)


def test_notices_are_in_a_terminals_words_and_v_has_the_librarys(cli):
    words = ("route", "B300", "--toolkit", "12.8")
    brief = cli(*words).err
    assert all(part in brief for part in ("FP4 tensor cores", "tensor memory", "CUDA 12.9"))
    assert "tcgen05_nvfp4" not in brief
    (warning,) = archroute.route("B300", toolkit="12.8").warnings
    assert cli(*words, "-v").err == f"warning: {warning}\n"
    assert "Give yours as --toolkit." in cli("route", "H100").err
    assert "--output ptx" in cli("route", "5090", "--toolkit", "12.4").err


def test_a_plans_losses_are_one_warning_until_v(cli):
    words = ("plan", "--fleet", "fleet.csv", "--toolkit", "12.9")
    (losses,) = (line for line in cli(*words).err.splitlines() if "mma_" in line)
    assert "FP8 tensor cores (mma_fp8) on 8.9" in losses
    assert "(mma_sparse_fp4) on 12.0 and 12.1" in losses
    swapped = "The torch and xla lists have sm_100a, sm_103a, sm_120a and sm_121a in place of"
    assert swapped in cli(*words).err
    told = [line.removeprefix("warning: ") for line in cli(*words, "-v").err.splitlines()]
    assert told == cli(*words, "--json").json()["warnings"]


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("rout", "Did you mean route?"),
        ("route H100 --tolkit=13", "Did you mean --toolkit?"),
        ("check ops --gpu RTX 5090", "quote a value that has spaces"),
        ("route --gpu H100", "Give its value alone"),
        ("completion csh", "bash or zsh"),
        ("", "archroute route GB10"),
    ],
)
def test_a_slip_gets_its_cure(cli, line, hint):
    done = cli(*line.split())
    assert (done.status, done.out, hint in done.err) == (2, "", True)


def test_a_plans_table_counts_what_the_toolkit_withholds(cli):
    """ptxas 12.8 has no sm_103a, and plain sm_100 has no tensor memory."""
    lines = cli("plan", "H100", "B300", "--toolkit", "12.8").out.splitlines()
    assert lines[-2].split() == ["9.0", "sm_90a", "nothing"]
    assert lines[-1].split()[:3] == ["10.3", "sm_100", "tensor_memory,"]

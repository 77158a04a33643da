"""The examples in each `--help` are run, and completion is tried in real shells."""

import os
import re
import select
import shlex
import subprocess
import sys
import time
from pathlib import Path

import httpx
import oracles
import pytest
from packing import written
from small_wheels import environment
from stand_in import fake_ptxas, gpu, machine

import archroute
from archroute._cli.arguments import COMMANDS
from archroute._database import snapshot

pytestmark = pytest.mark.oracle  # for their time
NO_IMAGE = "CUDA error: no kernel image is available for execution on the device"
TESTED_APART = ("serve", "verify", "completion")
ON_THE_LOCAL_GPU = ("archroute route", "archroute doctor", "archroute detect --json >> fleet.json")


def examples(cli, command):
    section = cli(*command.split(), "--help").out.partition("\nexamples:\n")[2]
    lines = [line.strip() for line in section.splitlines() if not line.startswith("  #")]
    assert lines
    return lines


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    files = {
        "libfoo.so": oracles.ROOT.joinpath(
            "tests/vectors/released/files/sass80_sass90a_sass100a.fatbin"
        ).read_bytes(),
        "fleet.csv": b"name\nH100\nB200\n",
        "build.log": NO_IMAGE.encode(),
        "train.py": f"raise RuntimeError({NO_IMAGE!r})".encode(),
    }
    monkeypatch.chdir(written(tmp_path, files))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    return tmp_path


@pytest.mark.parametrize("command", ["", *(c for c in COMMANDS if c not in TESTED_APART)])
def test_every_example_succeeds(cli, command, folder, stand_ins, monkeypatch):
    environment(folder / ".venv")
    monkeypatch.setenv("VIRTUAL_ENV", str(folder / ".venv"))
    monkeypatch.setenv("ARCHROUTE_PTXAS", str(fake_ptxas(folder / "bin", "13.0.88")))
    hopper = gpu("NVIDIA H200", "9.0", "b")
    for line in examples(cli, command):
        assert f"archroute {command}" in line
        if line in ON_THE_LOCAL_GPU or re.search(r"[|>$]", line):
            env = os.environ | machine(stand_ins, [hopper], cuda=[hopper])
            if line.startswith("eval"):  # it succeeds even if what it runs does not
                line += ' && test -x "$TRITON_PTXAS_PATH"'
            oracles.succeed(oracles.program("bash"), "-c", line, env=env)
        else:
            done = cli(*shlex.split(line)[1:])
            assert (done.status, bool(done.out)) == (0, True), (line, done.err)


def test_the_examples_of_serve(cli, serve):
    for line in examples(cli, "serve"):
        with serve(*shlex.split(line)[2:]) as server:  # on a spare port
            answer = httpx.get(f"{server.url}/v1/route?gpu=H100", trust_env=False, timeout=60)
            assert answer.json()["target"] == "sm_90a"


def test_the_examples_of_verify(cli, folder, on_path, monkeypatch):
    def with_few_features(overlays):  # all of them take a while, and other tests verify those
        facts = whole(overlays)
        return facts | {"features": {name: facts["features"][name] for name in ("tma", "wgmma")}}

    whole = snapshot.overlaid
    monkeypatch.setattr(snapshot, "overlaid", with_few_features)
    oldest = oracles.CI_RELEASES[0]
    on_path(oldest)
    (folder / "new").symlink_to(Path(oracles.ptxas(oldest)).parent)
    for line in examples(cli, "verify"):
        done = cli(*shlex.split(line)[1:])
        assert done.status == 0
        assert done.out.splitlines()[0].endswith("cells verified, 0 mismatches.")
    assert f"\nexport ARCHROUTE_DATA={folder}/new.yaml\n" in done.out


@pytest.fixture
def after_tab(cli, folder):
    """Type each line and a Tab in an interactive shell, and give the line as it then stands."""

    def run(shell, lines):
        options, setup = ["--norc"], next(e for e in examples(cli, "completion") if shell in e)
        if shell == "zsh":
            options, setup = ["-f"], f"bindkey -e; autoload -U compinit; compinit -uD; {setup}"
        keys = f"{setup}\n" + "".join(f"{line}\t\x01echo >>typed \n" for line in lines) + "exit\n"
        ours, theirs = os.openpty()
        process = subprocess.Popen(
            [oracles.program("setsid"), "-cw", oracles.program(shell), *options, "-i"],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env={"PATH": os.environ["PATH"], "TERM": "xterm", "HOME": str(folder)},
        )
        os.write(ours, keys.encode())
        deadline = time.monotonic() + 60
        while process.poll() is None and time.monotonic() < deadline:
            if select.select([ours], [], [], 0.05)[0]:
                os.read(ours, 1 << 16)
        process.kill()
        os.close(ours)
        os.close(theirs)
        return (folder / "typed").read_text().splitlines()

    return run


COMPLETED = {
    "archroute occ": "archroute occupancy",
    "archroute route --port": "archroute route --portability",
    "archroute route --portability fam": "archroute route --portability family",
    "archroute route GB1": "archroute route GB10",
    "archroute route H100 --require tensor_mem": "archroute route H100 --require tensor_memory",
    "archroute route --field flags.nvc": "archroute route --field flags.nvcc",
    "archroute plan H100 --toolkit 12.8 --format to": (
        "archroute plan H100 --toolkit 12.8 --format torch"
    ),
    "archroute compare B200 DGX-Sp": "archroute compare B200 DGX-Spark",
    "archroute check libf": "archroute check libfoo.so",
    "archroute check libfoo.so --fleet fl": "archroute check libfoo.so --fleet fleet.csv",
    "archroute export hea": "archroute export header",
    "archroute mma B200 --a nvf": "archroute mma B200 --a nvfp4",
}


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_tab_completes_commands_flags_choices_files_and_names(after_tab, shell):
    expected = dict(COMPLETED)
    if shell == "bash":
        expected["archroute doctor --gpu gb1"] = "archroute doctor --gpu GB10"
    assert after_tab(shell, expected) == list(expected.values())


def test_every_gpu_that_is_offered_is_understood(cli):
    names = re.search(r"for name in (.*); do", cli("completion", "bash").out)[1].split()
    assert {"A100", "V100", "T4", "B300", "RTX-5090", "sm_100f", "12.1"} <= set(names)
    assert all(archroute.architecture(name).known for name in names)


def test_an_overlays_names_are_offered_and_never_run(cli, overlay):
    overlay('format: 1\narchitectures:\n  9.0: {products: [Zebra 9, "Z $(touch ran) 8"]}\n')
    script = cli("completion", "bash").out
    assert ("Zebra-9" in script, "touch" in script) == (True, False)

"""Closed, full and broken streams, locales, and paths that are not UTF-8, in a real shell."""

import json
import os
import shlex
import subprocess
import sys

import oracles
import pytest
from stand_in import fake_ptxas

pytestmark = pytest.mark.oracle  # for their time
DEGRADED = "route GB10 --toolkit 12.8 --field target"  # it prints a value and a warning
LOCALES = {
    "utf8": {"LC_ALL": "C.UTF-8"},
    "ascii": {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    "ascii output": {"LC_ALL": "C.UTF-8", "PYTHONIOENCODING": "ascii"},
}


@pytest.fixture
def shell(tmp_path):
    def run(line, **variables):
        script = f'archroute() {{ {shlex.quote(sys.executable)} -m archroute "$@"; }}\n{line}'
        env = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"} | variables
        command = [oracles.program("bash"), "-c", script]
        done = subprocess.run(command, capture_output=True, cwd=tmp_path, env=env, input=b"")
        return done.returncode, done.stdout, done.stderr

    return run


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("route H100 --toolkit 13.0", 0),
        ("occupancy H100 --threads 1024 --registers 255", 1),
        ("--help", 0),
    ],
)
def test_a_closed_stdout_is_quiet_and_keeps_the_status(shell, line, status):
    assert shell(f"archroute {line} >&-") == (status, b"", b"")


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", "2</dev/null <&-"])
def test_a_useless_stderr_changes_neither_stdout_nor_the_status(shell, redirection):
    assert shell(f"archroute {DEGRADED} {redirection}") == (0, b"sm_120\n", b"")
    assert shell(f"archroute route Blackwell {redirection}") == (2, b"", b"")


def test_a_file_does_not_take_the_place_of_a_closed_stream(shell, cli, tmp_path):
    assert shell("archroute export header a.h <&- >&- 2>&-")[0] == 0
    assert cli("export", "header", tmp_path / "a.h", "--check").status == 0


@pytest.mark.parametrize("line", [DEGRADED, "show -v", "route --help", "--version"])
def test_a_full_stdout_is_an_error_that_says_so(shell, line):
    status, _, err = shell(f"archroute {line} >/dev/full")
    assert (status, b"No space left" in err, len(err.splitlines())) == (2, True, 2)


def test_that_error_is_json_where_json_was_asked_for(shell):
    assert json.loads(shell("archroute show --json >/dev/full")[2])["code"] == "unavailable"


@pytest.mark.parametrize("line", ["show --json", DEGRADED])
def test_a_reader_that_has_left_is_no_error_to_print(line):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "archroute", *line.split()]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("explain <&-", b"no standard input"),
        ("explain 0>/dev/null", b"Cannot read standard input"),
        ("plan --fleet - <&-", b"fleet file"),
    ],
)
def test_a_stdin_that_cannot_be_read_is_bad_input(shell, line, cause):
    status, out, err = shell(f"archroute {line}")
    assert (status, out, cause in err, b"Traceback" in err) == (2, b"", True, False)


@pytest.mark.parametrize("locale", LOCALES)
def test_a_path_comes_back_as_the_bytes_that_name_it(shell, tmp_path, locale):
    folder = tmp_path / os.fsdecode(b"caf\xe9 'caf\xc3\xa9'")
    ptxas = fake_ptxas(folder, "13.0.88")
    variables = {"ARCHROUTE_PTXAS": str(ptxas), "FOLDER": str(folder), **LOCALES[locale]}
    script = """eval "$(archroute env GB10)"; echo "$TRITON_PTXAS_PATH"
        archroute route GB10 --field ptxas
        advice=$(archroute export header "$FOLDER/a.h" --check)
        eval "echo ${advice##*export header}" """
    assert shell(script, **variables)[:2] == (
        0,
        (os.fsencode(ptxas) + b"\n") * 2 + os.fsencode(folder / "a.h") + b"\n",
    )


def test_tables_and_names_show_in_an_ascii_locale(shell, tmp_path):
    fake_ptxas(tmp_path / os.fsdecode(b"caf\xe9"), "13.0.88")
    status, out, _ = shell(
        "ARCHROUTE_PTXAS=$PWD/$'caf\\xe9'/ptxas archroute detect", **LOCALES["ascii"]
    )
    assert (status, out.isascii(), rb"/caf\xe9/ptxas" in out) == (0, True, True)

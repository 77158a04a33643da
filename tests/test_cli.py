import json
import sys

import oracles
import pytest

import archroute


@pytest.mark.oracle
def test_json_is_the_librarys(cli):
    options = "--toolkit 13.0 --driver 580 --require tma --require cvt_fp4"
    options += " --portability family --output ptx --max-ptx 8.8"
    expected = archroute.route(
        "RTX 5090",
        toolkit="13.0",
        driver="580",
        require=["tma", "cvt_fp4"],
        portability="family",
        output="ptx",
        max_ptx="8.8",
    )
    assert cli("route", "RTX", "5090", *options.split(), "--json").json() == expected.to_dict()
    assert cli("show", "thor", "--json").json() == archroute.architecture("Thor").to_dict()
    assert cli("show", "--json").json() == [each.to_dict() for each in archroute.features()]
    assert (
        cli("doctor", "--gpu", "GB10", "--driver", "550", "--json").json()
        == archroute.doctor("GB10", driver="550").to_dict()
    )
    assert cli("detect", "--json").json() == archroute.detect().to_dict()
    assert (
        cli("plan", "H100", "--forward", "--json").json()
        == archroute.plan(["H100"], forward=True).to_dict()
    )


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("target", "sm_120"),
        ("degraded", "true"),
        ("flags.llvm", "-mcpu=sm_120 -mattr=+ptx87"),
        ("limits.tmem_columns", "0"),
    ],
)
def test_a_field_is_bare_and_warnings_go_to_stderr(cli, field, value):
    done = cli("route", "GB10", "--toolkit", "12.8", "--field", field)
    assert (done.status, done.out) == (0, value + "\n")
    assert "12.9" in done.err


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("route V100 --toolkit 13.0", 1),
        ("route cuda:99", 1),
        ("route Blackwell", 2),
        ("route cuda:x", 2),
        ("route H100 --field nothing", 2),
        ("route H100 --nonsense", 2),
        ("check --gpu H100", 2),
        ("plan", 2),
        ("serve --port 99999", 2),
        ("", 2),
    ],
)
def test_failures_go_to_stderr_with_their_status(cli, arguments, status):
    done = cli(*arguments.split())
    assert (done.status, done.out) == (status, "")
    assert done.err


def test_an_error_is_json_when_json_was_asked_for(cli):
    assert json.loads(cli("route", "V100", "--toolkit", "13.0", "--json").err)["code"] == "no_route"


def test_show_prints_the_matrix_and_the_evidence(cli):
    rows = {line.split()[0]: line.split()[1:] for line in cli("show").out.splitlines() if line}
    cells = dict(zip(rows["ptxas"][1:], rows["tcgen05_i8"], strict=True))
    assert {target for target, cell in cells.items() if cell != "-"} == {"sm_100", "sm_110"}
    assert "CCCL" in cli("show", "GB10", "-v").out


@pytest.mark.parametrize(
    ("line", "spared"),
    [
        ("detect --json", {"argparse", "rich", "shtab", "pydantic"}),
        ("route H100", {"rich", "shtab", "pydantic", "archroute._cli.examples"}),
    ],
)
def test_a_command_imports_only_what_it_uses(line, spared):
    program = f"import sys, archroute._cli.main as m; m.main({line.split()}); print(*sys.modules)"
    loaded = set(oracles.succeed(sys.executable, "-c", program).splitlines()[-1].split())
    assert (f"archroute._cli.{line.split()[0]}" in loaded, loaded & spared) == (True, set())


def test_an_older_spelling_of_an_instruction_is_no_lack(cli):
    """`mma.sp` came with PTX 7.1, and its ordered form only with 8.5."""
    has, _, lacks = cli("route", "A100", "--toolkit", "11.8").out.partition("\nlacks")
    assert "sparse" in has
    assert "sparse tensor cores" not in lacks

"""Which environment `doctor` reads, which files it finds there, and what it says it left."""

import shutil
import sys
from unittest.mock import Mock

import oracles
import pytest
from handmade import built, library
from small_wheels import Wheel, environment, kernels, package

import archroute
from archroute._environment import scanning

AMPERE_ONLY = package("ops", "1.0", kernels("80 86"))


@pytest.fixture
def site(tmp_path):
    return environment(tmp_path / "env", AMPERE_ONLY)


@pytest.mark.parametrize("variable", ["VIRTUAL_ENV", "CONDA_PREFIX"])
def test_the_activated_environment_is_read_and_named(site, cli, monkeypatch, variable):
    other = environment(site / "other").parents[2]
    prefix = site.parents[2]
    monkeypatch.setenv(variable, str(prefix))
    done = cli("doctor", "--gpu", "H100")
    lines = done.out.splitlines()
    assert (done.status, lines[0]) == (1, "Not healthy: ops 1.0.")
    assert lines[2].startswith(f"Environment: {prefix} (Python 3.")
    assert done.out.split("\n\n")[-1].startswith("Not checked\n")
    assert cli("doctor", "--gpu", "H100", "--json").json()["python"] == f"{prefix}/bin/python"
    assert cli("doctor", "--gpu", "H100", "--python", other).status == 0


def test_a_program_asks_about_its_own_environment(site, monkeypatch, only_site):
    monkeypatch.setenv("VIRTUAL_ENV", str(site.parents[2]))
    only_site(site / "nothing")
    assert archroute.doctor("H100").python == sys.executable


@pytest.mark.parametrize(("mark", "status"), [("README", 0), ("pipx_metadata.json", 1)])
def test_condas_base_yields_to_any_environment_but_a_tools(
    site, cli, monkeypatch, tmp_path, mark, status
):
    monkeypatch.setenv("CONDA_PREFIX", str(site.parents[2]))
    monkeypatch.setenv("CONDA_DEFAULT_ENV", "base")
    (tmp_path / mark).touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert cli("doctor", "--gpu", "H100").status == status


def test_an_activated_environment_that_is_gone_is_an_error(cli, monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", "/deleted")
    done = cli("doctor", "--gpu", "H100")
    assert (done.status, "VIRTUAL_ENV" in done.err, "--python" in done.err) == (2, True, True)


def test_an_environment_without_cuda_is_not_called_healthy(tmp_path, cli):
    environment(tmp_path, package("plain", "1"))
    done = cli("doctor", "--gpu", "H100", "--python", tmp_path)
    assert (done.status, "Healthy" in done.out) == (0, False)
    assert "--python" in done.out.split("\nNot checked\n")[1]


def without_record(site):
    (site / "ops-1.0.dist-info/RECORD").unlink()


def as_egg(site):
    shutil.rmtree(site / "ops-1.0.dist-info")
    (site / "renamed-1.0.egg-info").mkdir()
    (site / "renamed-1.0.egg-info/PKG-INFO").write_text("Name: renamed\nVersion: 1.0\n")
    (site / "renamed-1.0.egg-info/top_level.txt").write_text("ops\n")
    (site / "renamed-1.0.egg-info/SOURCES.txt").write_text("setup.py\nsrc/ops/api.py\n")


def copied_in(site):
    shutil.rmtree(site / "ops-1.0.dist-info")
    (site / "ops/__init__.py").touch()


@pytest.mark.parametrize("change", [without_record, as_egg, copied_in])
def test_a_package_whose_files_no_installer_listed_is_still_read(site, change):
    change(site)
    assert archroute.doctor("H100", python=site.parents[2]).at_fault == ("package",)
    assert archroute.doctor("A100", python=site.parents[2]).health == "healthy"


def test_a_package_that_was_built_in_place_on_pythonpath(site, tmp_path, monkeypatch):
    copied_in(site)
    shutil.move(site / "ops", tmp_path / "ops")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert archroute.doctor("H100", python=site.parents[2]).at_fault == ("package",)


def test_a_listed_library_that_is_gone_earns_no_yes(site, cli):
    (site / "ops/_C.so").unlink()
    done = cli("doctor", "--gpu", "A100", "--python", site.parents[2])
    assert done.out.splitlines()[0].startswith("Not sure")
    assert "--force-reinstall --no-deps ops==1.0" in done.out


def test_a_package_whose_files_cannot_be_found_is_named(site):
    without_record(site)
    shutil.move(site / "ops", site / "elsewhere")
    found = archroute.doctor("A100", python=site.parents[2])
    assert any("files of ops" in each for each in found.not_checked)


def test_a_packages_own_test_inputs_do_not_count(tmp_path):
    inputs = {"ops/tests/data/broken.ptx": ".version 0.1\n.target sm_5\n", "ops/tests/empty.so": ""}
    environment(tmp_path, AMPERE_ONLY._replace(files=AMPERE_ONLY.files | inputs))
    assert archroute.doctor("A100", python=tmp_path).health == "healthy"


@pytest.mark.parametrize("can_fork", [True, False])
def test_several_processes_find_what_one_does(tmp_path, cli, monkeypatch, can_fork):
    files = {"more/k.ptx": oracles.module("8.0", "sm_90"), "more/cut.so": kernels("90")[:99]}
    environment(
        tmp_path, AMPERE_ONLY, Wheel("more", "1", files), package("new", "1", kernels("90"))
    )
    monkeypatch.setattr(scanning, "_BYTES_A_BATCH", 1)
    if not can_fork:
        monkeypatch.setattr(scanning.multiprocessing, "get_context", Mock(side_effect=OSError))
    printed = cli("doctor", "--gpu", "H100", "--python", tmp_path, "--json").json()
    assert printed == archroute.doctor("H100", python=tmp_path).to_dict()
    assert {each["usable"] for each in printed["findings"]} == {None, "no", "unknown", "yes"}


def test_metadata_in_latin_1_is_still_read(site):
    for name in ("METADATA", "WHEEL"):
        with open(site / "ops-1.0.dist-info" / name, "ab") as file:
            file.write(b"Author: Ren\xe9\n")
    (fault,) = (f for f in archroute.doctor("H100", python=site.parents[2]).findings if f.at_fault)
    assert fault.subject == "ops 1.0"


@pytest.mark.parametrize(("only_ptx", "healthy"), [(1, True), (8, False)])
def test_a_few_kernels_that_need_a_newer_driver_only_limit_a_library(tmp_path, only_ptx, healthy):
    sparse = library(built("70 80 90") * 20, built("70 70@8.8") * only_ptx)
    files = {"nvidia/cusparse/lib/libcusparse.so.12": sparse}
    environment(tmp_path, Wheel("nvidia-cusparse-cu12", "12.5.10.65", files))
    found = archroute.doctor("A100", driver="550", python=tmp_path)
    assert (found.healthy, found.findings[-1].usable) == (healthy, "limited")


def test_an_environment_of_uv_is_cured_with_uv(site):
    with open(site.parents[2] / "pyvenv.cfg", "a") as settings:
        settings.write("uv = 0.9.0\n")
    (site / "ops/_C.so").unlink()
    (remedy,) = (
        f.remedy for f in archroute.doctor("A100", python=site.parents[2]).findings if f.remedy
    )
    assert f"UV_PYTHON={site.parents[2]}/bin/python uv pip install" in remedy

"""The package in a zip, and what it tells PyInstaller. benchmarks/frozen.py makes real builds."""

import json
import runpy
import shutil
import sys
import zipapp
from importlib import metadata
from pathlib import Path

import bundled_program
import oracles
import pytest

from archroute import _freezing

pytestmark = pytest.mark.oracle  # for their time
ROOT = oracles.ROOT
ROUTE = "import archroute; print(archroute.route('GB10', toolkit='13.0').target)"


def lay_out(folder, data="archroute/data"):
    for source, place in (("archroute", "archroute"), ("data", data)):
        shutil.copytree(ROOT / source, folder / place, ignore=shutil.ignore_patterns("__pycache__"))
    return folder


def from_zip(folder, code):
    archive = shutil.make_archive(folder, "zip", folder)
    # -S hides every installed package, archroute among them.
    command = [sys.executable, "-S", "-c", f"import sys; sys.path[0] = {archive!r}; {code}"]
    return oracles.run(*command)


def test_a_zipapp_answers_every_kind_of_question_and_so_does_its_export(tmp_path):
    expected = bundled_program.answers(tmp_path / "expected")
    shutil.copy(bundled_program.__file__, lay_out(tmp_path / "app") / "__main__.py")
    zipapp.create_archive(tmp_path / "app", compressed=True)
    printed = oracles.succeed(sys.executable, "app.pyz", "out", cwd=tmp_path)
    found = json.loads(printed.splitlines()[-1])
    assert "app.pyz" in found.pop("from")
    assert found == expected
    assert found["results"][0]["target"] == "sm_121a"

    code = "import python as own; print(own.route('A100', toolkit='13.0').target, own.detect().cpu)"
    assert from_zip(tmp_path / "out", code).stdout.startswith("sm_80 ")


def test_a_zip_of_the_checkout_routes(tmp_path):
    assert from_zip(lay_out(tmp_path / "checkout", data="data"), ROUTE).stdout == "sm_121a\n"


def test_a_bundle_without_the_data_is_told_so(tmp_path):
    complaint = from_zip(lay_out(tmp_path / "code", data="elsewhere"), ROUTE).stderr
    last_line = complaint.splitlines()[-1]
    assert "Unavailable" in last_line and "must hold its data files" in last_line


@pytest.fixture
def hooks():
    (folder,) = _freezing.hook_folders()
    return {path.stem: runpy.run_path(path) for path in Path(folder).glob("hook-*.py")}


def test_pyinstaller_is_told_where_the_hooks_are():
    declared = metadata.entry_points(group="pyinstaller40", name="hook-dirs")
    assert _freezing.hook_folders in [e.load() for e in declared if e.dist.name == "archroute"]


def test_the_hook_names_every_file_that_is_read(hooks):
    bundled = {f"{place}/{Path(path).name}" for path, place in hooks["hook-archroute"]["datas"]}
    listing = oracles.succeed(
        oracles.program("git"),
        "ls-files",
        "-co",
        "--exclude-standard",
        "archroute",
        "data",
        cwd=ROOT,
    )
    shipped = {name for name in listing.split() if (ROOT / name).exists()} - {"archroute/py.typed"}
    assert {name.replace("data/", "archroute/data/", 1) for name in shipped} <= bundled


def test_the_hook_names_every_command(hooks):
    commands = ROOT.glob("archroute/_cli/*.py")
    runnable = {f"archroute._cli.{p.stem}" for p in commands if "\ndef run(" in p.read_text()}
    assert set(hooks["hook-archroute._cli.main"]["hiddenimports"]) == runnable

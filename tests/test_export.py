"""`archroute export`: keeping a copy current, the Python package and the JSON table."""

import ast
import json
import os
import re
import shutil
import sys
import zipfile

import oracles
import pytest
import shipped
import stand_in

import archroute
from archroute._cli.main import main
from archroute._exports import package

FILE_KINDS = ["header", "cmake", "json"]
OVERLAY = (
    "format: 1\narchitectures:\n  '9.0':\n    products: [Imaginary 1]\n    notes: [\"'''$x\\\\\"]\n"
)
# Run with a package's name, so that the copy and the installed library answer the same questions.
ASK = """import importlib, json, sys
router = importlib.import_module(sys.argv[1])
answers = []
for name, arguments, options in json.load(sys.stdin):
    try:
        found = getattr(router, name)(*arguments, **options)
    except router.ArchrouteError as error:
        found = error
    answers.append(found if isinstance(found, bool) else found.to_dict())
json.dump(answers, sys.stdout)"""


def ask(name, questions, folder=None, **options):
    # -S hides every installed package, archroute and pynvml among them.
    alone = ["-S"] if folder else []
    command = [sys.executable, *alone, "-c", ASK, name]
    return json.loads(oracles.succeed(*command, input=json.dumps(questions), cwd=folder, **options))


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project") / "compiler/third_party/gpus"
    archroute.refresh()
    assert main(["export", "python", str(folder)]) == 0
    return folder


@pytest.fixture
def copy(exported, tmp_path):
    return shutil.copytree(exported, tmp_path / "gpus")


@pytest.mark.oracle
def test_the_package_answers_as_the_library_does_for_every_gpu_and_toolkit(exported):
    toolkits = [*map(str, oracles.SHIPPED.toolkit_releases), "latest", "99.0", "10.2", None]
    gpus = [*shipped.GPUS, "10.1", "99.0", "RTX 5090", "Blackwell", "10de:2b85", "p5.48xlarge"]
    options = [
        {},
        {"portability": "family", "require": ["tma"]},
        {"output": "ptx", "driver": "12.4"},
        {"compiler": "llvm-19"},
    ]
    questions = [
        ["route", [gpu], {"toolkit": toolkit, **more}]
        for gpu in gpus
        for toolkit in toolkits
        for more in options
    ]
    questions += [["architecture", [gpu], {}] for gpu in gpus]
    questions += [["route", ["H100"], {"compiler": name}] for name in ("nvrtc", "nvcc", "triton")]
    questions += [
        ["supports", [str(target), feature], {}]
        for target in oracles.SHIPPED.targets
        for feature in oracles.SHIPPED.features
    ]
    theirs = ask("compiler.third_party.gpus", questions, exported.parents[2])
    assert theirs == ask("archroute", questions)
    assert {"no_route", "invalid_input", "sm_121a"} <= {
        each.get("target") or each.get("code") for each in theirs if isinstance(each, dict)
    }


def test_the_package_is_small_and_is_our_own_source(exported):
    files = [p for p in exported.rglob("*") if p.is_file() and "__pycache__" not in p.parts]
    assert sum(path.stat().st_size for path in files) < 400_000
    written = {"__init__.py", "_database/snapshot.py", "FILES.txt", "LICENSE"}
    for path in files:
        name = path.relative_to(exported).as_posix()
        if name not in written:
            assert path.read_text() == (oracles.ROOT / "archroute" / name).read_text()
    assert (exported / "LICENSE").read_text() == (oracles.ROOT / "LICENSE").read_text()


def test_the_package_needs_nothing_that_it_does_not_hold(exported):
    imported, tables = set(), set()
    for path in exported.rglob("*.py"):
        tables |= set(re.findall(r'snapshot\.load\("(\w+)"\)', path.read_text()))
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    # The first is optional, and only a type checker reads the second.
    assert imported - sys.stdlib_module_names == {"pynvml", "typing_extensions"}
    assert tables - {"kernels"} == set(package.TABLES)
    source = "".join(path.read_text() for path in exported.rglob("*.py"))
    parts = set(re.findall(r'ecosystem\(\)(?:\["(\w+)"|[^ ])', source))
    assert parts == set(package.TABLES["ecosystem"])
    # The one function that reads "start_failures".
    assert set(re.findall(r"_database\.libraries import (.*)", source)) == {"why_cuda_cannot_start"}


@pytest.mark.usefixtures("drivers_ptxas")
def test_without_pynvml_the_package_detects_through_the_driver(exported, stand_ins):
    cards = [stand_in.gpu("NVIDIA GB10", "12.1", "1"), stand_in.gpu("NVIDIA B200", "10.0", "2")]
    env = {**os.environ, **stand_in.machine(stand_ins, cards, cuda=cards)}
    questions = [["detect", [], {}], ["route", ["cuda:1"], {}]]
    host, route = ask("gpus", questions, exported.parent, env=env)
    assert [device["route"]["target"] for device in host["devices"]] == ["sm_121a", "sm_100a"]
    assert [notice["code"] for notice in host["notices"]] == ["nvml_unavailable"]
    assert [route] == ask("archroute", questions[1:], env=env)


def test_the_package_works_from_a_zip(exported, stand_ins, tmp_path):
    with zipfile.ZipFile(tmp_path / "app.zip", "w") as archive:
        for path in exported.rglob("*.py"):
            archive.write(path, path.relative_to(exported.parent))
    env = stand_in.machine(stand_ins, cuda=[stand_in.gpu("NVIDIA GB10", "12.1", "1")])
    question = ["route", [], {"toolkit": "13.0"}]
    (route,) = ask("gpus", [question], tmp_path, env={**env, "PYTHONPATH": "app.zip"})
    assert route["target"] == "sm_121a"


@pytest.mark.oracle  # for its time
def test_the_package_holds_the_overlay_of_its_export_and_reads_no_other(cli, overlay, copy):
    overlay(OVERLAY)
    questions = [["architecture", ["Imaginary 1"], {}]]
    assert ask("gpus", questions, copy.parent)[0]["code"] == "invalid_input"
    assert cli("export", "python", copy, "--check", "--json").json()["found"] == "outdated"
    assert cli("export", "python", copy).status == 0
    (found,) = ask("gpus", questions, copy.parent, env={})
    assert (found["compute_capability"], found["notes"][-1]) == ("9.0", "'''$x\\")


@pytest.mark.oracle  # for its time
def test_a_package_is_updated_and_other_files_are_left(cli, copy):
    outside = copy.parent / "outside.py"
    for path in (copy / "mine.py", copy / "_host/retired.py", outside):
        path.write_text("x = 1")
    assert cli("export", "python", copy, "--check").status == 0
    with (copy / "FILES.txt").open("a") as manifest:
        manifest.write(f"_host/retired.py\n../outside.py\n{outside}\n")
    (copy / "_routing/choice.py").unlink()
    stale = cli("export", "python", copy, "--check")
    assert (stale.status, "choice.py" in stale.out) == (1, True)
    assert (copy / "_host/retired.py").exists()

    assert cli("export", "python", copy).status == 0
    assert cli("export", "python", copy, "--check").status == 0
    assert (copy / "mine.py").exists() and outside.exists()
    assert not (copy / "_host/retired.py").exists()


@pytest.mark.oracle  # for its time
def test_a_package_does_not_replace_a_file_of_the_users(cli, copy, tmp_path):
    manifest = copy / "FILES.txt"
    manifest.write_text(manifest.read_text().replace("LICENSE\n", ""))
    (copy / "LICENSE").write_text("ours")
    for folder in (copy, tmp_path):
        assert cli("export", "python", folder).status == 2
    assert (copy / "LICENSE").read_text() == "ours"
    assert list(tmp_path.iterdir()) == [copy]


def test_the_table_has_every_answer_of_route(cli):
    table = cli("export", "json", "-").json()
    assert (table["format"], table["gpus"]) == (1, shipped.GPUS)
    assert table["toolkits"][-1] == shipped.NEWEST_TOOLKIT
    for gpu in table["gpus"]:
        for toolkit in table["toolkits"]:
            try:
                part, answer = "routes", archroute.route(gpu, toolkit=toolkit)
            except archroute.NoRoute as refusal:
                part, answer = "refusals", refusal
            assert table[part][gpu].pop(toolkit) == answer.to_dict()
    assert not any([*table["routes"].values(), *table["refusals"].values()])


@pytest.mark.oracle  # for its time
@pytest.mark.parametrize("kind", FILE_KINDS)
def test_check_fails_until_the_copy_is_current(kind, cli, overlay, tmp_path):
    path = tmp_path / "new folder/copy"

    def check():
        done = cli("export", kind, path, "--check", "--json")
        return done.status, done.json()["found"]

    assert check() == (1, "missing")
    assert not path.parent.exists()
    digest = cli("export", kind, path, "--json").json()["digest"]
    text = path.read_text()
    assert digest in text[:1000]

    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig").rstrip())
    assert check() == (0, "current")
    path.write_text(text[:1000] + "edited" + text[1000:])
    assert check() == (1, "differs")
    overlay(OVERLAY)
    assert check() == (1, "outdated")


@pytest.mark.oracle  # for its time
@pytest.mark.parametrize("joined", ["project(mine)\n{}", "{}add_library(mine a.cu)\n"])
def test_a_file_that_holds_more_than_an_export_is_kept(joined, cli, tmp_path):
    path = tmp_path / "CMakeLists.txt"
    path.write_text(text := joined.format(cli("export", "cmake", "-").out))
    assert (cli("export", "cmake", path).status, path.read_text()) == (2, text)


@pytest.mark.oracle  # for its time
def test_a_package_is_mended_without_its_manifest(cli, copy):
    errors = copy / "_model/errors.py"
    errors.write_text(f"  {(whole := errors.read_text())}")
    (copy / "FILES.txt").unlink()
    assert cli("export", "python", copy).status == 0
    assert (errors.read_text(), (copy / "FILES.txt").exists()) == (whole, True)


def test_a_current_copy_is_not_touched_and_a_link_is_followed(cli, tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(0o640)
    link.symlink_to(real)
    assert cli("export", "json", link).status == 0
    written = real.stat()
    assert (link.is_symlink(), written.st_mode & 0o777, written.st_size > 0) == (True, 0o640, True)
    assert "is current" in cli("export", "json", link).out
    assert real.stat().st_ino == written.st_ino


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["json", "mine.txt"], "not written by"),
        (["json", "folder/"], "is a folder"),
        (["json", "."], "is not a file"),
        (["json", ""], "is not a path"),
        (["json", "mine.txt/below"], "Cannot use"),
        (["json", "-", "--check"], "on disk"),
        (["python", "mine.txt"], "Not a directory"),
        (["python", "-"], "cannot be printed"),
        (["rust", "out"], "json or python"),
    ],
)
def test_bad_input_changes_nothing(arguments, cause, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine = tmp_path / "mine.txt"
    mine.write_text("my work")
    done = cli("export", *arguments)
    assert (done.status, cause in done.err) == (2, True), done.err
    assert (list(tmp_path.iterdir()), mine.read_text()) == ([mine], "my work")

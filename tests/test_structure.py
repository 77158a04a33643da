"""The shape of the code: its layers, what can be copied out, and what one edit is enough for."""

import ast
import functools
import importlib.util
import os
import re
import shutil
import sys
from pathlib import Path

import invented
import oracles
import pytest
import shipped

ROOT = oracles.ROOT
SOURCES = sorted([*ROOT.glob("archroute/**/*.py"), *ROOT.glob("api/**/*.py")])
SOURCES = [path for path in SOURCES if not path.name.startswith("hook-")]  # PyInstaller's scripts
# From the top down. A unit imports only from the lines below its own.
LAYERS = [
    ["__main__", "_freezing"],
    ["_cli", "api", "_regenerate"],
    ["__init__"],
    ["_library", "kernel.__init__", "integrations.triton"],
    ["_questions"],
    ["_explain", "_exports"],
    ["_environment", "integrations", "_arch_lists", "_verify"],
    ["_verdicts", "kernel", "_linking"],
    ["_binaries", "_remedies"],
    ["_ptx"],
    ["_routing", "_host"],
    ["_database"],
    ["_model"],
]
DEPTH = {unit: depth for depth, units in enumerate(LAYERS) for unit in units}
CORE = ["_model", "_database", "_routing", "_host"]


def module_name(path):
    """As it is installed, but with `__init__` spelled out."""
    parts = path.relative_to(ROOT).with_suffix("").parts
    return ".".join(parts if parts[0] == "archroute" else ("archroute", *parts))


MODULES = {module_name(path): path for path in SOURCES}


def unit_of(module):
    name = module.removeprefix("archroute.")
    return name if name in DEPTH else name.partition(".")[0]


@functools.cache
def imports(module):
    return set(_imports(module))


def _imports(module):
    """Every module of ours that it imports, inside functions and for type checking too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text())):
        if isinstance(node, ast.Import):
            found = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            relative = "." * node.level + (node.module or "")
            base = importlib.util.resolve_name(relative, module.rpartition(".")[0])
            named = (f"{base}.{alias.name}" for alias in node.names)
            found = [n if n in MODULES or f"{n}.__init__" in MODULES else base for n in named]
        else:
            continue
        for name in found:
            if name.partition(".")[0] == "archroute":
                yield name if name in MODULES else f"{name}.__init__"


def test_imports_point_down_only():
    edges = {(module, imported) for module in MODULES for imported in imports(module)}
    assert ("archroute._cli.route", "archroute._questions.route") in edges
    upward = [
        (module, imported)
        for module, imported in sorted(edges)
        if unit_of(module) != unit_of(imported)
        and DEPTH[unit_of(imported)] <= DEPTH[unit_of(module)]
    ]
    assert upward == []


@pytest.mark.parametrize(
    "question",
    "route architecture features detect check plan compare mma occupancy explain".split(),
)
def test_all_three_doors_call_the_same_question(question):
    callers = {unit_of(m) for m in MODULES if f"archroute._questions.{question}" in imports(m)}
    assert {"_cli", "api"} <= callers
    assert callers & {"_library", "kernel.__init__"}


def test_doctor_names_no_compiler():
    for path in [
        ROOT / "archroute/_questions/doctor.py",
        *ROOT.glob("archroute/_environment/*.py"),
    ]:
        assert "triton" not in path.read_text().lower(), path


def test_the_core_works_when_copied_under_another_name(tmp_path):
    for folder in CORE:
        shutil.copytree(ROOT / "archroute" / folder, tmp_path / "vendored" / folder)
    shutil.copytree(ROOT / "data", tmp_path / "vendored/data")
    code = """import vendored._host.assemblers, vendored._host.devices
from vendored._database import database, lookup
from vendored._routing import choice, router
db = database.current_database()
question = choice.Question(lookup.gpu(db, "GB10").capability, lookup.toolkit(db, "12.8"))
print(router.find_route(db, question).target)"""
    # -S hides every installed package, archroute among them.
    assert oracles.succeed(sys.executable, "-S", "-c", code, cwd=tmp_path) == "sm_120\n"


def test_every_package_is_listed_for_the_wheel():
    listed = set(re.findall(r'"(archroute[\w.]*)",', (ROOT / "pyproject.toml").read_text()))
    assert {module.rpartition(".")[0] for module in MODULES} <= listed


def test_ruff_sees_every_tracked_python_file(tmp_path):
    def seen(folder):
        listing = oracles.succeed(oracles.program("ruff"), "check", "--show-files", cwd=folder)
        return set(map(Path, listing.splitlines()))

    tracked = oracles.succeed(oracles.program("git"), "ls-files", "*.py", cwd=ROOT).split()
    assert {ROOT / name for name in tracked if (ROOT / name).exists()} <= seen(ROOT)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "_build").mkdir()
    (tmp_path / "_build/new.py").touch()
    assert tmp_path / "_build/new.py" in seen(tmp_path)


def test_a_new_list_format_is_one_module_and_one_line(tmp_path):
    for folder in ("archroute", "data"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    formats = tmp_path / "archroute/_arch_lists/formats"
    (formats / "slashed.py").write_text(
        """from .base import ListFormat, Written
class Slashed(ListFormat):
    name, example, telltale = "slashed", "80/90a", "/"
    def read(self, body, reader):
        reader.found.cubins += map(reader.target, body.split("/"))
    def write(self, order):
        return Written("/".join(target.short for target in order.built.cubins))
"""
    )
    listing = (formats / "__init__.py").read_text().replace("Nvcc(),", "Nvcc(), Slashed(),")
    (formats / "__init__.py").write_text(f"from .slashed import Slashed\n{listing}")

    def plan(*arguments):
        return oracles.succeed(sys.executable, "-m", "archroute", "plan", *arguments, cwd=tmp_path)

    assert plan("A100", "H100", "--toolkit", "13.0", "--format", "slashed") == "80/90a\n"
    assert plan("--arch-list", "86/120f", "--format", "cmake") == "86-real;120f-real\n"
    assert "slashed" in plan("--help")


@pytest.mark.oracle
def test_a_new_gpu_is_an_edit_of_the_data_alone(tmp_path):
    """A copy with an invented GPU is installed, and must pass the tests that need no oracle."""
    copy = tmp_path / "copy"
    git = oracles.program("git")
    for name in oracles.succeed(git, "ls-files", "-co", "--exclude-standard", cwd=ROOT).split():
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    oracles.succeed(git, "init", cwd=copy)
    gpu = shipped.unknown_sibling(shipped.numbers(shipped.GPUS[-1])[0])
    major, minor = shipped.numbers(shipped.NEWEST_TOOLKIT)
    invented.add_gpu(copy / "data/targets.yaml", gpu, f"{major}.{minor + 1}")
    python = oracles.install(tmp_path / "env", "-e", copy) / "python"

    def run(*arguments):
        env = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        env["PATH"] = f"{Path(sys.executable).parent}:{oracles.SYSTEM_PATH}"
        return oracles.succeed(python, "-m", *arguments, cwd=copy, env=env)

    run("archroute._regenerate")
    routed = run("archroute", "route", "Imaginary 9000", "--toolkit", "latest", "--field", "target")
    assert routed.strip() == shipped.target(gpu, "a")
    assert " passed" in run("pytest", "-n0", "-m", "not oracle", "--basetemp", tmp_path / "tests")

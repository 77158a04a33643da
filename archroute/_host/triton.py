"""What the installed Triton does about ptxas, read from its files without importing it.

Its source is read, not its version, since conda's builds and forks patch these rules.
"""

from __future__ import annotations

import os
import re
import shlex
import shutil
from typing import NamedTuple

from .._database.tables import ecosystem
from .._model.target import Capability
from .._model.version import Version
from .python import Python
from .search import TRITON_COPIES, TRITON_FOLDERS
from .sources import definition, source

VARIABLE, NEWER_VARIABLE = TRITON_COPIES
_HYPHENATED_VARIABLE = "TRITON_PTXAS-BLACKWELL_PATH"
VARIABLES = (VARIABLE, NEWER_VARIABLE, _HYPHENATED_VARIABLE)
_DISTRIBUTIONS = ("pytorch-triton", "triton", "triton-nightly", "triton-windows")


class Triton(NamedTuple):
    folder: str
    version: str
    distribution: str
    from_git: bool  # its version then says little of what it knows
    compiler: str  # the source of its NVIDIA backend
    finder: str  # the source of what turns a variable into a ptxas

    def variables(self, gpu: Capability) -> tuple[str, ...]:
        """The variable that it reads for this GPU; both, if its rule cannot be made out."""
        chooser = definition(self.compiler, "get_ptxas")
        if not re.search("ptxas[_-]blackwell", chooser):
            return (VARIABLE,)
        newer = NEWER_VARIABLE if "ptxas_blackwell" in chooser else _HYPHENATED_VARIABLE
        thresholds = re.findall(r"arch\s*(?:>=|<)\s*(\d+)", chooser)
        if len(thresholds) != 1:
            return newer, VARIABLE
        return (newer,) if gpu.digits >= int(thresholds[0]) else (VARIABLE,)

    def fallbacks(self, variable: str, python: Python) -> list[str]:
        """What it tries after the variable: its own copy, and in conda's builds PATH."""
        name = TRITON_COPIES[variable.replace("-", "_")]
        found = [shutil.which(os.path.join(self.folder, *each, name)) for each in TRITON_FOLDERS]
        if "shutil.which" in self.finder:
            found += [shutil.which(name), shutil.which(os.path.join(python.prefix, "bin", name))]
        return list(filter(None, found))

    def tries(self, value: str) -> bool:
        """Whether it runs a variable's value. It takes no quotes, and looks into no folder."""
        if "os.access" in self.finder:
            return os.access(value, os.X_OK)
        if "FileNotFoundError" in self.finder:
            return not value or os.path.exists(value) or bool(shutil.which(value))
        return os.path.isfile(value)

    @property
    def passes_over_failures(self) -> bool:
        return "CalledProcessError" in self.finder

    def can_spell(self, path: str) -> bool:
        """Early releases put the path, unquoted, into a shell's line."""
        return "shell=True" not in self.compiler or shlex.quote(path) == path

    def is_too_new(self, ptxas: Version) -> bool:
        """Whether it refuses this release, or writes a PTX version that the release lacks."""
        formula = definition(self.compiler, "ptx_get_version")
        majors = re.findall(r"major (==|>=) (\d+)", formula)
        if not majors or any(test == ">=" for test, _ in majors):
            return False
        newest_major = max(int(major) for _, major in majors)
        last_plain = Version.of(ecosystem()["triton"]["plain_ptx_formula_until"])
        if ptxas.major != last_plain.major or "minor - 1" in formula:
            return ptxas.major > newest_major
        return ptxas > last_plain and f"minor == {ptxas.minor}" not in formula

    def is_too_old(self, ptxas: Version) -> bool:
        options = ecosystem()["triton"]["ptxas_options"].items()
        return any(name in self.compiler and ptxas < Version.of(first) for name, first in options)


def find_triton(python: Python) -> Triton | None:
    folder = next(iter(python.locate("triton")), None)
    # A folder that an uninstall left behind passes for a namespace package.
    if folder is None or not os.path.isfile(os.path.join(folder, "__init__.py")):
        return None
    found = re.search(r"__version__\s*=\s*['\"]([\w.+]+)", source(folder, "__init__.py"))
    version = found[1] if found else "of unknown version"
    owners = {
        name: python.distributions[name].version or ""
        for name in _DISTRIBUTIONS
        if name in python.distributions
    }
    compiler, knobs = source(folder, "backends/nvidia/compiler.py"), source(folder, "knobs.py")
    finder = definition(knobs, "NvidiaTool") + definition(knobs, "env_nvidia_tool")
    return Triton(
        folder,
        version,
        distribution=next(iter(owners), "triton"),
        from_git=any("+" in each for each in (version, *owners.values())),
        compiler=compiler,
        finder=finder or definition(compiler, "_path_to_binary"),
    )

"""What the installed Triton does about ptxas, read from its files without importing it."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from ..._host.python import Python
from ..._host.search import TRITON_COPIES, TRITON_FOLDERS
from ..._model.target import Capability

VARIABLE, NEWER_VARIABLE = TRITON_COPIES


class Triton(NamedTuple):
    folder: str
    version: str
    chooser: str  # the source of its `get_ptxas`
    newest_cuda_major: int | None  # where it refuses any newer ptxas

    def variables(self, gpu: Capability) -> tuple[str, ...]:
        """The variable that it reads for this GPU; both, if its rule cannot be made out."""
        if "ptxas_blackwell" not in self.chooser:
            return (VARIABLE,)
        thresholds = re.findall(r"arch\s*(?:>=|<)\s*(\d+)", self.chooser)
        if len(thresholds) != 1:
            return NEWER_VARIABLE, VARIABLE
        return (NEWER_VARIABLE,) if gpu.digits >= int(thresholds[0]) else (VARIABLE,)

    def assemblers(self, gpu: Capability) -> list[str]:
        """The paths that it tries, in order: a bad variable falls back to its own copy."""
        variable = self.variables(gpu)[0]
        name = TRITON_COPIES[variable]
        bundled = [os.path.join(self.folder, *inside, name) for inside in TRITON_FOLDERS]
        return [*filter(None, [os.environ.get(variable)]), *bundled]


def _source(*parts: str) -> str:
    try:
        with open(os.path.join(*parts), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def _function(source: str, name: str) -> str:
    found = re.search(rf"^def {name}\(.*?(?=^\S|\Z)", source, re.MULTILINE | re.DOTALL)
    return found[0] if found else ""


def find_triton(python: Python) -> Triton | None:
    folder = next(iter(python.locate("triton")), None)
    # A folder that an uninstall left behind passes for a namespace package.
    if folder is None or not os.path.isfile(os.path.join(folder, "__init__.py")):
        return None
    version = re.search(r"__version__\s*=\s*['\"]([\w.+]+)", _source(folder, "__init__.py"))
    compiler = _source(folder, "backends", "nvidia", "compiler.py")
    majors = re.findall(r"major (==|>=) (\d+)", _function(compiler, "ptx_get_version"))
    closed = majors and all(test == "==" for test, _ in majors)
    return Triton(
        folder,
        version[1] if version else "of unknown version",
        _function(compiler, "get_ptxas"),
        max(int(major) for _, major in majors) if closed else None,
    )

"""The ptxas that the installed Triton would run for a GPU, and whether it does for that GPU."""

import contextlib
import os
import shutil
from functools import cached_property
from typing import Literal

from .._database.database import Toolkit
from .._database.lookup import Gpu
from .._model.errors import InvalidInput
from .._model.target import Target
from .._model.text import quote
from . import ptxas
from .assemblers import Assemblers
from .python import Python
from .triton import NEWER_VARIABLE, VARIABLE, Triton

_Flaw = Literal[
    "lacks_target", "too_new_for_driver", "too_new_for_triton", "too_old_for_triton", "odd_path"
]


class TritonPtxas:
    def __init__(
        self,
        gpu: Gpu,
        target: Target,
        triton: Triton | None,
        assemblers: Assemblers,
        python: Python,
    ) -> None:
        self.gpu, self.target, self.triton = gpu, target, triton
        self.assemblers, self.python = assemblers, python
        self.variables: tuple[str, ...] = (VARIABLE, NEWER_VARIABLE)
        if triton:
            self.variables = triton.variables(self.target.capability)

    @cached_property
    def current(self) -> Toolkit | str:
        """The ptxas that Triton would really run, or else the words for why there is none."""
        if self.triton is None:
            return "Triton is not installed in this Python"
        variable = self.variables[0]
        value = os.environ.get(variable)
        if value is not None and self.triton.tries(value):
            stops = f"Triton {self.triton.version} stops at {variable}={quote(value)}"
            program = os.path.abspath(value) if os.path.isfile(value) else None
            if not (program := shutil.which(program or value)):
                return f"{stops}, which is no program"
            try:
                return self.assemblers.at(program)
            except ptxas.NoAnswer:
                return f"{stops}, which hangs"
            except InvalidInput:
                if not self._is_passed_over(program, self.triton):
                    return f"{stops}, which fails"
        for program in self.triton.fallbacks(variable, self.python):
            with contextlib.suppress(InvalidInput):
                return self.assemblers.at(program)
        return f"Triton {self.triton.version} has no working ptxas"

    @staticmethod
    def _is_passed_over(program: str, triton: Triton) -> bool:
        try:
            return ptxas.run(program, "--version").status == 0 or triton.passes_over_failures
        except InvalidInput:
            return False

    def flaw(self, toolkit: Toolkit) -> _Flaw | None:
        if self.target not in toolkit.targets:
            return "lacks_target"
        if self.gpu.driver and not self.gpu.driver.runs_cubins_from(toolkit.release):
            return "too_new_for_driver"
        if self.triton is None:
            return None
        if self.triton.is_too_new(toolkit.release):
            return "too_new_for_triton"
        if self.triton.is_too_old(toolkit.release):
            return "too_old_for_triton"
        return "odd_path" if toolkit.path and not self.triton.can_spell(toolkit.path) else None

    def state(self, current: Toolkit) -> str:
        words: dict[_Flaw | None, str] = {
            None: f"builds {self.target}",
            "lacks_target": f"does not know {self.target}",
            "too_new_for_driver": f"builds cubins that {self.gpu.driver} cannot load",
            "too_new_for_triton": "is too new for this Triton",
            "too_old_for_triton": "lacks an option that this Triton passes",
            "odd_path": "has a path that this Triton does not quote for the shell",
        }
        version = self.triton.version if self.triton else ""
        return f"Triton {version} uses ptxas {current.build}, which {words[self.flaw(current)]}"

"""The answer to "what must be set for Triton?"."""

from __future__ import annotations

import shlex

from ..._host.python import Python
from ..._model.record import FrozenMap, Record


class Environment(Record):
    """The environment variables that Triton needs for one GPU.

    Attributes:
        gpu: The GPU's compute capability.
        target: The target that Triton asks ptxas for.
        triton: The installed Triton's version; null where there is none.
        ptxas: The path of the ptxas that it should run.
        variables: The environment variables to set; none where it already works.
        reason: Why they are needed or not, for people. The wording may change.
    """

    gpu: str
    target: str
    triton: str | None
    ptxas: str
    variables: FrozenMap[str]
    reason: str


def without_a_shell(found: Environment, python: Python) -> str | None:
    """How to set variables that have a name which no shell can export; None if it can."""
    if all(name.isidentifier() for name in found.variables):
        return None
    settings = [f"{name}={value}" for name, value in found.variables.items()]
    command = shlex.join(["env", *settings, python.executable])
    return f"No shell can export this Triton's variable. Start Python with it instead: {command}"

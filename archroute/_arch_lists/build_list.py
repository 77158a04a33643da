"""What a build list asks for, whatever its format."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from .._database.database import Toolkit
from .._model.notice import Notice
from .._model.problem import Problem
from .._model.target import FAMILY, PLAIN, Target, in_order

MAX_LIST_CHARACTERS = 10_000


@dataclass
class BuildList:
    cubins: list[Target] = field(default_factory=list)
    ptx: list[Target] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    sources: list[Target] = field(default_factory=list)  # which the toolkit must know too
    errors: list[Problem] = field(default_factory=list)  # whatever the toolkit
    other_readings: list[BuildList] = field(default_factory=list)  # that the text allows as well

    @property
    def targets(self) -> list[Target]:
        """Those of the cubins and the PTX, in order."""
        return in_order([*self.cubins, *self.ptx])


def build_errors(built: BuildList, toolkit: Toolkit | None) -> Iterator[Problem]:
    """Why nvcc would refuse the list."""
    yield from built.errors
    for target in built.cubins:
        if target.suffix == FAMILY and (plain := target._replace(suffix=PLAIN)) in built.cubins:
            yield Problem(
                code="bad_arch_list",
                message=f"nvcc refuses {plain} beside {target}.",
                remedy=f"Keep {target}: it runs on the same GPUs.",
            )
    for target in dict.fromkeys([*built.cubins, *built.ptx, *built.sources]):
        if toolkit and target not in toolkit.targets:
            yield Problem(
                code="target_not_in_toolkit",
                message=f"CUDA {toolkit.release} does not know {target}, so the build would stop.",
                remedy=(
                    f"Drop it, or use a toolkit that `archroute show {target.capability}` lists."
                ),
            )

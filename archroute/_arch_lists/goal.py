"""What a build list must achieve, and what a target gives toward it."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from .._database.database import Database, Toolkit
from .._model.labels import Keep
from .._model.target import Capability, Target
from .._routing import features
from .._routing.choice import Choice, Question, choose, settle_output

Covers = dict[Capability, Target]  # the target that each GPU loads


class Goal(NamedTuple):
    db: Database
    toolkit: Toolkit
    require: tuple[str, ...]
    keep: Keep
    forward: bool

    def question(self, gpu: Capability) -> Question:
        return settle_output(self.db, Question(gpu, self.toolkit, require=self.require))

    def own_choice(self, gpu: Capability) -> Choice | None:
        """That of the GPU's own route."""
        return choose(self.db, self.question(gpu))

    def offered(self, target: Target) -> Collection[str]:
        """A given list may hold a target that the assumed toolkit does not know."""
        if target in self.toolkit.targets:
            return features.lowest_ptx(self.db, target, self.toolkit)
        return features.at_best(self.db, target) or features.introduced_in(
            self.db, target, self.toolkit.features_from
        )

    def lacking(self, target: Target) -> list[str]:
        offered = self.offered(target)
        return [name for name in self.require if name not in offered]

"""A plan's whole list, and what it and each kernel's list are made with."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from .._arch_lists import holding, kernel_targets
from .._arch_lists.build_list import BuildList
from .._arch_lists.formats.base import Order
from .._arch_lists.goal import Goal
from .._arch_lists.kernel_needs import MAX_CAPABILITIES
from .._arch_lists.kernel_plans import kernel_plan, narrowing_notices
from .._arch_lists.plan import KernelPlan
from .._model.errors import InvalidInput
from .._model.notice import Notice
from .._model.target import Capability
from .machines import Machine
from .session import VersionName


class Build(NamedTuple):
    goal: Goal
    built: BuildList
    machines: list[Machine]
    is_given: bool  # the user's list, not the planner's
    knows_toolkit: bool
    cmake: VersionName | None

    @property
    def gpus(self) -> list[Capability]:
        return sorted({machine.gpu.capability for machine in self.machines})

    def order(self, built: BuildList) -> Order:
        db, toolkit = self.goal.db, self.goal.toolkit
        served = sorted({*self.gpus, *db.gpus_of(toolkit)}) if self.is_given else self.gpus
        return Order(db, built, toolkit, served, self.cmake)

    def kernel(self, needs: tuple[str, ...]) -> KernelPlan:
        goal = self.goal._replace(require=tuple(sorted({*self.goal.require, *needs})))
        gpus = self.gpus or holding.named_gpus(goal, self.built)
        if len(gpus) > MAX_CAPABILITIES:
            raise InvalidInput(
                f"Kernels are planned for at most {MAX_CAPABILITIES} compute capabilities.",
                "Leave out those that no GPU has; `archroute show` lists the known ones.",
            )
        if self.is_given:
            built = kernel_targets.from_list(goal, self.built, gpus)
        else:
            built = kernel_targets.for_gpus(goal, gpus)
        if not self.machines:
            built.notices += narrowing_notices(goal, self.built, built, gpus)
        built.notices += self.driver_notices(built, holding.loaded(goal, built, gpus))
        return kernel_plan(goal, self.order(built), gpus)

    def driver_notices(self, built: BuildList, gpus: Collection[Capability]) -> list[Notice]:
        # A local GPU's driver is this machine's, and a plan is as often made for others.
        remote = (each for each in self.machines if each.gpu.driver and not each.gpu.driver.local)
        with_drivers = [each for each in remote if each.gpu.capability in gpus]
        if not with_drivers:
            return []
        from .plan_drivers import notices_of_drivers

        toolkit = self.goal.toolkit if self.knows_toolkit else None
        return list(notices_of_drivers(self.goal.db, built, toolkit, with_drivers))

"""Which Triton to install. It reads every package's requirements, which is slow to import."""

from __future__ import annotations

import itertools

from ..._database.database import Database
from ..._database.lookup import Gpu
from ..._database.tables import ecosystem
from ..._host.python import Python
from ..._host.triton import Triton
from ..._model.target import Capability, Target
from ..._model.version import Version
from ..._remedies import commands
from ..._remedies.distributions import demands
from ..._remedies.pytorch import torch_to_install
from ..._routing.triton import aborts, lacks_half_dot, numbers, target_for


def upgrade(db: Database, gpu: Gpu, triton: Triton, python: Python) -> str:
    """A remedy: the nearest later releases that build for the GPU, as they come if any does."""
    target = target_for(db, gpu)
    later = [
        name
        for name in ecosystem()["triton"]["releases"]
        if numbers(name) > numbers(triton.version)
    ]

    def knows_it(name: str) -> bool:
        return not aborts(name, target.capability) and not lacks_half_dot(name, target.capability)

    def works(name: str) -> bool:
        return knows_it(name) and _own_ptxas_does(db, name, target, gpu)

    suits = works if any(map(works, later)) else knows_it
    from_first = list(itertools.dropwhile(lambda name: not suits(name), later))
    if not from_first:
        return f"Upgrade Triton: {python.install('--upgrade', 'triton')}"
    first, past = from_first[0], next(itertools.filterfalse(suits, from_first), None)
    before = "" if suits is works else "It will need another ptxas, which `archroute env` finds. "
    wanted = f"triton>={first}" + (f",<{past}" if past else "")
    if pinned_by_torch := _pinned_by_torch(python):
        if advice := torch_to_install(db, gpu, python=python, triton=Version.of(first)):
            pinned = f"Triton {first} builds for it, but PyTorch pins its Triton: upgrade both."
            return f"{pinned} {before}{advice}"
        # This PyTorch's series has a Triton that does: the one that it pins, or a later patch.
        series = max(Version(*numbers(each)[:2]) for each in (first, *pinned_by_torch))
        wanted = f"triton>={first},=={series}.*"
        before = f"PyTorch pins its Triton, and takes any {series}. {before}"
    other = [] if triton.distribution == "triton" else [triton.distribution]
    return f"{before}Upgrade Triton: {commands.replace(python.pip, other, [wanted])}"


def _own_ptxas_does(db: Database, name: str, target: Target, gpu: Gpu) -> bool:
    ships = ecosystem()["triton"]["releases"][name]["ships"]
    reached = [first for first in ships if Capability.of(first) <= target.capability]
    ptxas = Version.of(ships[max(reached, key=Capability.of)])
    loads = gpu.driver is None or gpu.driver.runs_cubins_from(ptxas)
    return loads and ptxas in db.releases_with(target)


def _pinned_by_torch(python: Python) -> list[str]:
    return [
        clause.version
        for name in ("triton", "pytorch-triton")
        for user, requirement in demands(python.distributions, name, extras=False)
        for clause in requirement.specifier
        if user == "torch" and clause.operator in ("==", "~=")
    ]

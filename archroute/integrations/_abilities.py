"""What the compilers of one CUDA release can build for a GPU, where none is there to ask."""

from __future__ import annotations

from collections.abc import Callable, Collection

from .._database.database import Database
from .._database.lookup import Gpu
from .._model.target import Target
from .._model.version import Version
from .._remedies.drivers import newer_driver
from .._routing.compatibility import name_under
from .._routing.compilers import toolkit_of


def own_target(db: Database, gpu: Gpu) -> Target:
    """For the number that the driver reports, which is what each package asks for."""
    return Target(name_under(db, gpu.capability, gpu.driver))


def ptx_of(db: Database, release: Version) -> Version:
    return toolkit_of(db, release).ptx


def targets_of(db: Database, release: Version) -> list[Target]:
    return list(toolkit_of(db, release).targets)


def is_past_the_database(db: Database, gpu: Gpu, release: Version) -> bool:
    """A release newer than all that are known may know a GPU that is too."""
    return release > db.latest.release and gpu.capability not in db.architectures


def flaw(db: Database, gpu: Gpu, release: Version, target: Target) -> str | None:
    """Why its cubins for this target do not do, as words that follow "which"."""
    return flaw_of(gpu, release, targets_of(db, release), target)


def flaw_of(gpu: Gpu, release: Version, known: Collection[Target], target: Target) -> str | None:
    if target not in known:
        return f"does not know {target}"
    if gpu.driver and not gpu.driver.runs_cubins_from(release):
        return f"builds cubins that {gpu.driver} cannot load"
    return None


def best_release(
    db: Database, gpu: Gpu, suits: Callable[[Version], bool], major: int | None = None
) -> Version | None:
    """Of those with wheels that suit, the newest that is not past the driver, else the oldest."""
    able = [
        release
        for release in db.toolkit_releases
        if db.requirement(release) and major in (None, release.major) and suits(release)
    ]
    came_with = [release for release in able if not gpu.driver or release <= gpu.driver.cuda]
    return came_with[-1] if came_with else next(iter(able), None)


def when_no_release_suits(db: Database, gpu: Gpu, otherwise: str) -> str:
    """A remedy. Every toolkit for the GPU may be too new for the driver."""
    first = next(iter(db.releases_for(gpu.capability)), None)
    if first and gpu.driver and not gpu.driver.runs_cubins_from(first):
        return newer_driver(db, gpu, first) or otherwise
    return otherwise

"""What each release of Triton can build whatever its ptxas."""

from __future__ import annotations

import re

from .._database.database import Database
from .._database.lookup import Gpu
from .._database.tables import TritonRelease, ecosystem
from .._model.target import PLAIN, SPECIFIC, Capability, Target
from . import features
from .compatibility import name_under


def target_for(db: Database, gpu: Gpu) -> Target:
    reported = name_under(db, gpu.capability, gpu.driver)
    first = Capability.of(ecosystem()["triton"]["suffix_from"])
    return Target(reported, SPECIFIC if reported >= first else PLAIN)


def measured(version: str) -> TritonRelease | None:
    """That release, or the last before it; None for one older than all."""
    releases = ecosystem()["triton"]["releases"]
    earlier = [name for name in releases if numbers(name) <= numbers(version)]
    return releases[max(earlier, key=numbers)] if earlier else None


def aborts(version: str, gpu: Capability) -> bool:
    first, release = ecosystem()["triton"]["knows_from"].get(str(gpu)), measured(version)
    if first and () < numbers(version) < numbers(first):
        return True
    return release is not None and str(gpu) in release["aborts_on"]


def lacks_half_dot(version: str, gpu: Capability) -> bool:
    release = measured(version)
    first = release["half_dot_from"] if release else None
    return first is not None and gpu < Capability.of(first)


def leaves_tensor_cores_idle(db: Database, version: str, target: Target) -> bool:
    release, first = measured(version), Capability.of(ecosystem()["triton"]["tensor_cores_from"])
    if release is None or release["half_dot_from"] or target.capability >= first:
        return False
    return features.pipeline(db, features.at_best(db, target)) != "fma"


def numbers(version: str) -> tuple[int, ...]:
    """The first three of a package's version, for comparing; empty where it has none."""
    found = re.match(r"\d{1,9}(\.\d{1,9}){0,2}", version)
    return (*map(int, found[0].split(".")), 0, 0)[:3] if found else ()

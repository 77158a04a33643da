"""The few things that people choose kernels by, and the headings for all the other features."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from .._database.database import Database
from .._model.target import Capability, Target
from . import features

UNGROUPED = "other"


def generated_for(db: Database, target: Target, gpu: Capability) -> Target:
    """Whose caveats apply: the real GPU's, or the target's own where that GPU is unknown."""
    return target._replace(capability=gpu) if gpu in db.architectures else target


def highlights(
    db: Database,
    offered: Collection[str],
    target: Target,
    gpu: Capability,
    *,
    tensor_cores: bool = True,
) -> dict[str, str]:
    """Those that `target` gives this GPU at full speed, each with the feature that gives it."""
    on_gpu = generated_for(db, target, gpu)
    found = {}
    for words, entry in db.facts["highlights"].items():
        ways = [
            name
            for name in entry["features"]
            if name in offered and not features.caveats(db, name, on_gpu)
        ]
        if ways and (tensor_cores or not entry["tensor_cores"]):
            found[words] = ways[0]
    return found


def by_importance(db: Database, names: Collection[str]) -> tuple[str, ...]:
    """The features of the highlights, and then the others."""
    leading = (name for entry in db.facts["highlights"].values() for name in entry["features"])
    return tuple(name for name in dict.fromkeys([*leading, *db.features]) if name in names)


def by_group(db: Database, names: Iterable[str]) -> dict[str, list[str]]:
    """The features under their headings. A heading with none is left out."""
    patterns = db.facts["feature_groups"]
    groups: dict[str, list[str]] = {heading: [] for heading in (*patterns, UNGROUPED)}
    for name in names:
        fitting = (key for key, own in patterns.items() if any(fnmatchcase(name, p) for p in own))
        groups[next(fitting, UNGROUPED)].append(name)
    return {heading: members for heading, members in groups.items() if members}


def with_feature(words: str, feature: str) -> str:
    """Such as `FP4 tensor cores (mma_block_scale)`. A name that repeats the words is left out."""
    return words if words.lower().replace(" ", "_") == feature else f"{words} ({feature})"

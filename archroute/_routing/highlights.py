"""The few things that people choose kernels by, and the headings for all the other features."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from typing import Literal

from .._database.database import Database
from .._model.target import Capability, Target
from . import features

UNGROUPED = "other"
Standing = Literal["fast", "slow", "missing"]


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


def standings(
    db: Database, offered: Collection[str], caveats: Collection[str], *, tensor_cores: bool = True
) -> dict[str, Standing]:
    """Every highlight, given a target's features and those of them that are emulated or slow."""
    found: dict[str, Standing] = {}
    for words, entry in db.facts["highlights"].items():
        ways = [name for name in entry["features"] if name in offered]
        if not ways or (entry["tensor_cores"] and not tensor_cores):
            found[words] = "missing"
        else:
            found[words] = "slow" if all(name in caveats for name in ways) else "fast"
    return found


def leading_features(db: Database) -> list[str]:
    """The features of the highlights."""
    names = (name for entry in db.facts["highlights"].values() for name in entry["features"])
    return list(dict.fromkeys(names))


def by_importance(db: Database, names: Collection[str]) -> tuple[str, ...]:
    """The features of the highlights, and then the others."""
    ordered = dict.fromkeys([*leading_features(db), *db.features])
    return tuple(name for name in ordered if name in names)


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

"""What is known of the machine on which a log was written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from .._arch_lists.build_list import BuildList
from .._arch_lists.reading import read_list
from .._database import lookup
from .._database.database import Database
from .._database.lookup import Driver, Gpu
from .._model.errors import InvalidInput
from .._model.target import Target
from .._model.version import Version
from .gpu_names import GPU_FIELDS, gpu_in
from .matching import Fields, Hit
from .results import LogFacts

_MOST_GPU_NAMES = 16  # a name that is not known is slow to refuse
_TARGET = re.compile(r"(?:sm|compute|lto)_([1-9][0-9]{1,2}[af]?)")


class Options(NamedTuple):
    """What the user gave beside the text, and in place of what it says."""

    gpu: Gpu | None = None
    toolkit: Version | None = None
    driver: Driver | None = None
    gpu_name: str | None = None


class Case(NamedTuple):
    db: Database
    hits: Sequence[Hit]
    clues: Sequence[Fields]
    said: Fields  # the most trusted value of each field
    gpus: Sequence[Gpu]  # of different capabilities, each with the driver
    toolkit: Version | None
    driver: Driver | None
    target: Target | None
    built: BuildList | None

    @property
    def gpu(self) -> Gpu | None:
        return self.gpus[0] if len(self.gpus) == 1 else None

    @property
    def is_rocms(self) -> bool:
        """ROCm borrows CUDA's words, and none of NVIDIA's remedies helps it."""
        return "uses_rocm" in self.said and not any(
            (self.gpus, self.toolkit, self.driver, self.target)
        )

    def version(self, field: str) -> Version | None:
        return Version.read(self.said.get(field, ""))

    def facts(self) -> LogFacts:
        values = {
            "gpu": self.gpu and self.gpu.capability,
            "toolkit": self.toolkit,
            "driver": self.driver and self.driver.cuda,
            "target": self.target,
            "arch_list": self.built and spelled(self.built),
        }
        return LogFacts({name: str(value) if value else None for name, value in values.items()})


def spelled(built: BuildList) -> str:
    return " ".join([*map(str, built.cubins), *(f"compute_{each.short}" for each in built.ptx)])


def target_named(name: str) -> Target | None:
    found = _TARGET.fullmatch(name.lower())
    return Target.of(found[1]) if found else None


def gather(db: Database, hits: Sequence[Hit], clues: Sequence[Fields], options: Options) -> Case:
    """An option comes before an error's own words, and those before the rest of the log."""
    sources = [*(hit.fields for hit in hits), *clues]
    said = {name: value for fields in reversed(sources) for name, value in fields.items()}
    if options.gpu:
        said["gpu_name"] = options.gpu_name or ""
    driver = options.driver or next(filter(None, (_driver(db, each) for each in sources)), None)
    gpus = [options.gpu] if options.gpu else _gpus(db, [hit.fields for hit in hits], clues)
    targets = (target_named(each["target"]) for each in sources if "target" in each)
    return Case(
        db,
        hits,
        clues,
        said,
        [gpu._replace(driver=driver) for gpu in gpus],
        options.toolkit or Version.read(said.get("toolkit", "")),
        driver,
        next(filter(None, targets), None),
        _built(db, sources),
    )


def _driver(db: Database, fields: Fields) -> Driver | None:
    with suppress(InvalidInput):
        return lookup.driver(db, fields["driver"]) if "driver" in fields else None
    return None


def _gpus(db: Database, errors: Sequence[Fields], clues: Sequence[Fields]) -> list[Gpu]:
    """Those that an error names; else those that a tool lists; else any that is mentioned."""
    listed = [each for each in clues if "mention" not in each]
    for sources in (errors, listed, [each for each in clues if "mention" in each]):
        naming = [each for each in sources if any(name in each for name in GPU_FIELDS)]
        found = filter(None, (gpu_in(db, each) for each in naming[:_MOST_GPU_NAMES]))
        if distinct := {gpu.capability: gpu for gpu in found}:
            return list(distinct.values())
    return []


def _numbered(digits: Iterable[int]) -> BuildList:
    return BuildList(cubins=[Target.numbered(each) for each in dict.fromkeys(digits)])


def _built(db: Database, sources: Sequence[Fields]) -> BuildList | None:
    if dotted := [each["built_cc"] for each in sources if "built_cc" in each]:
        return _numbered(int(each.replace(".", "")) for each in dotted)
    for fields in sources:
        if "sm_list" in fields:
            names = re.findall(r"(sm|compute)_(\d+[af]?)", fields["sm_list"].lower())
            return BuildList(
                cubins=[Target.of(name) for kind, name in names if kind == "sm"],
                ptx=[Target.of(name) for kind, name in names if kind == "compute"],
            )
        if "macro_list" in fields:  # values of __CUDA_ARCH__
            return _numbered(int(each) // 10 for each in fields["macro_list"].split(","))
        if "build_list" in fields:
            with suppress(InvalidInput):
                return read_list(db, fields["build_list"], None, db.latest)
    return None

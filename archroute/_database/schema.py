"""The schema of `targets.yaml` and of overlays. Routing reads a snapshot, not this."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from archroute._model.pattern import compile_pattern
from archroute._model.target import Capability, Target
from archroute._model.version import Version

FORMAT = 1

Dotted = Annotated[str, StringConstraints(pattern=r"^[1-9][0-9]?\.(0|[1-9][0-9]?)$")]
Gpu = Annotated[str, StringConstraints(pattern=r"^[1-9][0-9]?\.[0-9]$")]
TargetName = Annotated[str, StringConstraints(pattern=r"^sm_[1-9][0-9]{1,2}[af]?$")]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
Text = Annotated[str, StringConstraints(min_length=1)]
Evidence = Annotated[list[Name], Field(min_length=1)]
Count = Annotated[int, Field(ge=0, lt=1 << 40)]
Place = tuple[str | int, ...]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Source(Strict):
    kind: Literal["assembled", "hardware", "source", "inferred"]
    detail: Text


class Release(Strict):
    ptx: Dotted
    driver: Count | None = None
    ptxas: Annotated[str, StringConstraints(pattern=r"^[0-9]+(\.[0-9]+){1,2}$")] | None = None
    wheel: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9-]*$")] | None = None
    evidence: Evidence


class Pipeline(Strict):
    feature: Name | None = None
    description: Text


class Naming(Strict):
    vendor_words: list[Text]
    optional_words: list[Text]
    packaging: re.Pattern[str]
    placeholders: list[Text]


class TargetFacts(Strict):
    ptx: Dotted
    since: Dotted
    until: Dotted | None = None
    ptx_in: dict[Dotted, Dotted] = {}


class Limits(Strict):
    smem_per_sm: Count | None = None
    smem_per_block: Count | None = None
    smem_per_block_optin: Count | None = None
    smem_per_block_oversized: Count | None = None
    reserved_smem_per_block: Count | None = None
    tmem_columns: Annotated[int, Field(ge=0, lt=1 << 16)] | None = None
    threads_per_sm: Count | None = None
    blocks_per_sm: Count | None = None
    max_threads_per_block: Count | None = None
    regs_per_sm: Count | None = None
    regs_per_block: Count | None = None
    regs_per_thread: Count | None = None


class Architecture(Strict):
    name: Text | None = None
    formerly: Gpu | None = None
    jetson: bool = False
    cubins_run_elsewhere: bool = True
    targets: Annotated[dict[TargetName, TargetFacts], Field(min_length=1)]
    limits: Limits = Limits()
    products: list[Text] = []
    products_without_tensor_cores: list[Text] = []
    notes: list[Text] = []
    evidence: dict[Name, Evidence]


class Cells(Strict):
    toolkits: Annotated[list[Dotted], Field(min_length=1)]
    targets: Annotated[list[TargetName], Field(min_length=1)]
    ptx: Dotted | None


class Caveat(Strict):
    kind: Literal["emulated", "slow"]
    where: list[Text]
    note: Text
    native_sass: Text | None = None
    evidence: Evidence


class Removal(Strict):
    from_target: TargetName
    from_ptx: Dotted


class Feature(Strict):
    description: Text
    instead: Text | None = None
    support: dict[TargetName, Dotted] = {}
    exceptions: list[Cells] = []
    removed: Removal | None = None
    ungated_until: Dotted | None = None
    probe: Annotated[
        list[Text], BeforeValidator(lambda v: [v] if isinstance(v, str) else v), Field(min_length=1)
    ]
    match: list[Text] = []
    caveats: list[Caveat] = []
    evidence: Evidence


class Facts(Strict):
    format: int
    sources: dict[Name, Source]
    ptx_versions: list[Dotted]
    releases: dict[Dotted, Release]
    pipelines: Annotated[dict[Name, Pipeline], Field(min_length=1)]
    naming: Naming
    architectures: dict[Gpu, Architecture]
    features: dict[Name, Feature]

    def contradictions(self) -> Iterator[tuple[Place, str]]:
        """Entries that are well formed, but refer to something that is not there."""
        for version, release in self.releases.items():
            yield from self._missing(("releases", version), release.evidence, "sources")
        for name, pipeline in self.pipelines.items():
            needed = [pipeline.feature] if pipeline.feature else []
            yield from self._missing(("pipelines", name), needed, "features")
        *preferred, last = self.pipelines.items()
        if last[1].feature or not all(pipeline.feature for _, pipeline in preferred):
            yield ("pipelines", last[0]), "the last pipeline, and only that, must need no feature"
        for gpu, architecture in self.architectures.items():
            yield from self._architecture(gpu, architecture)
        targets = {name for entry in self.architectures.values() for name in entry.targets}
        for name, feature in self.features.items():
            yield from self._feature(("features", name), feature, targets)

    def _missing(self, place: Place, names: list[str], table: str) -> Iterator[tuple[Place, str]]:
        known: dict[str, Any] = getattr(self, table)
        for name in names:
            if name not in known:
                yield place, f"{name} is not listed under `{table}`"

    def _architecture(self, gpu: str, entry: Architecture) -> Iterator[tuple[Place, str]]:
        place = ("architectures", gpu)
        if entry.formerly in self.architectures:
            yield ("architectures", entry.formerly), f"{entry.formerly} is an old name of {gpu}"
        for other, rival in self.architectures.items():
            if entry.formerly and other != gpu and rival.formerly == entry.formerly:
                claimant = gpu if Capability.of(gpu) > Capability.of(other) else other
                yield ("architectures", claimant), f"two GPUs claim the old name {entry.formerly}"
        own = {Capability.of(name) for name in (gpu, entry.formerly) if name}
        for name, target in entry.targets.items():
            here = (*place, "targets", name)
            if Target.of(name).capability not in own:
                yield here, f"{name} is not a target of {gpu}"
            releases = [target.since, *target.ptx_in, *filter(None, [target.until])]
            yield from self._missing(here, releases, "releases")
            if (first := self.releases.get(target.since)) and not first.ptxas:
                yield here, f"release {target.since} needs its `ptxas` version to have targets"
            if first and Version.of(target.ptx_in.get(target.since, target.ptx)) > Version.of(
                first.ptx
            ):
                yield here, f"CUDA {target.since} reads PTX only up to {first.ptx}"
            if target.until and Version.of(target.until) < Version.of(target.since):
                yield here, "`until` is earlier than `since`"
        for key, sources in entry.evidence.items():
            yield from self._missing((*place, "evidence", key), sources, "sources")
        stated = [key for key in ("targets", "products") if getattr(entry, key)]
        if "limits" not in entry.evidence:
            stated += entry.limits.model_dump(exclude_none=True)
        for key in stated:
            if key not in entry.evidence:
                yield place, f"`evidence` does not say how `{key}` is known"

    def _feature(
        self, place: Place, feature: Feature, targets: set[str]
    ) -> Iterator[tuple[Place, str]]:
        yield from self._missing((*place, "evidence"), feature.evidence, "sources")
        named = [((*place, "support", name), name) for name in feature.support]
        for cells in feature.exceptions:
            yield from self._missing((*place, "exceptions"), cells.toolkits, "releases")
            named += [((*place, "exceptions"), name) for name in cells.targets]
        for caveat in feature.caveats:
            yield from self._missing((*place, "caveats"), caveat.evidence, "sources")
            named += [((*place, "caveats"), n) for n in caveat.where if n not in self.architectures]
        for here, name in named:
            if name not in targets:
                yield here, f"{name} is not a target of any architecture"
        for pattern in feature.match:
            try:
                compile_pattern(pattern)
            except ValueError as error:
                yield (*place, "match"), str(error)

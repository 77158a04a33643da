"""The schema of `targets.yaml` and of overlays. Routing reads a snapshot, typed by `facts`."""

from __future__ import annotations

import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from .._model.labels import EvidenceKind

FORMAT = 1

Dotted = Annotated[str, StringConstraints(pattern=r"^[1-9][0-9]?\.(0|[1-9][0-9]?)$")]
Gpu = Annotated[str, StringConstraints(pattern=r"^[1-9][0-9]?\.[0-9]$")]
TargetName = Annotated[str, StringConstraints(pattern=r"^sm_[1-9][0-9]{1,2}[af]?$")]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
Text = Annotated[str, StringConstraints(min_length=1)]
Evidence = Annotated[list[Name], Field(min_length=1)]
Count = Annotated[int, Field(ge=0, lt=1 << 40)]
Branch = Annotated[int, Field(ge=400, lt=1000)]
JetsonNumber = Annotated[str, StringConstraints(pattern=r"^[1-9][0-9]{1,2}\.[0-9]{1,2}$")]
Place = tuple[str | int, ...]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Source(Strict):
    kind: EvidenceKind
    detail: Text


class Release(Strict):
    ptx: Dotted
    driver: Count | None = None
    ptxas: Annotated[str, StringConstraints(pattern=r"^[0-9]+(\.[0-9]+){1,2}$")] | None = None
    wheel: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9-]*$")] | None = None
    evidence: Evidence


class JetsonDriver(Strict):
    cuda: Dotted
    evidence: Evidence


class Pipeline(Strict):
    feature: Name | None = None
    description: Text


class Highlight(Strict):
    features: Annotated[list[Name], Field(min_length=1)]
    tensor_cores: bool = False


class Naming(Strict):
    vendor_words: list[Text]
    optional_words: list[Text]
    laptop_words: list[Text] = []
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
    first_driver: Branch | None = None
    last_driver: Branch | None = None
    cpu: Name | None = None
    product_cpus: dict[Name, list[Text]] = {}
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
    jetson_drivers: dict[JetsonNumber, JetsonDriver] = {}
    pipelines: Annotated[dict[Name, Pipeline], Field(min_length=1)]
    highlights: dict[Text, Highlight] = {}
    feature_groups: dict[Text, list[Text]] = {}
    naming: Naming
    architectures: dict[Gpu, Architecture]
    features: dict[Name, Feature]

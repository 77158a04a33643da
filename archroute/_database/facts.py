"""The types of the validated `targets.yaml`, as JSON holds it. A test holds them to `schema`.

Import this only for type checking: building these classes would slow a first route.
"""

from __future__ import annotations

from typing import Literal, TypedDict

from .._model.labels import EvidenceKind, Pipeline


class Source(TypedDict):
    kind: EvidenceKind
    detail: str


class Release(TypedDict):
    ptx: str
    driver: int | None
    ptxas: str | None
    wheel: str | None
    evidence: list[str]


class JetsonDriver(TypedDict):
    cuda: str
    evidence: list[str]


class PipelineFacts(TypedDict):
    feature: str | None
    description: str


class Highlight(TypedDict):
    features: list[str]
    tensor_cores: bool


class Naming(TypedDict):
    vendor_words: list[str]
    optional_words: list[str]
    laptop_words: list[str]
    packaging: str
    placeholders: list[str]


class TargetFacts(TypedDict):
    ptx: str
    since: str
    until: str | None
    ptx_in: dict[str, str]


class ArchitectureFacts(TypedDict):
    name: str | None
    formerly: str | None
    jetson: bool
    cubins_run_elsewhere: bool
    first_driver: int | None
    last_driver: int | None
    cpu: str | None
    product_cpus: dict[str, list[str]]
    targets: dict[str, TargetFacts]
    limits: dict[str, int | None]  # read them through `Database.limits`, which names each
    products: list[str]
    products_without_tensor_cores: list[str]
    notes: list[str]
    evidence: dict[str, list[str]]


class Cells(TypedDict):
    toolkits: list[str]
    targets: list[str]
    ptx: str | None


class Caveat(TypedDict):
    kind: Literal["emulated", "slow"]
    where: list[str]
    note: str
    native_sass: str | None
    evidence: list[str]


class Removal(TypedDict):
    from_target: str
    from_ptx: str


class FeatureFacts(TypedDict):
    description: str
    instead: str | None
    support: dict[str, str]
    exceptions: list[Cells]
    removed: Removal | None
    ungated_until: str | None
    probe: list[str]
    match: list[str]
    caveats: list[Caveat]
    evidence: list[str]


class Facts(TypedDict):
    format: int
    sources: dict[str, Source]
    ptx_versions: list[str]
    releases: dict[str, Release]
    jetson_drivers: dict[str, JetsonDriver]
    pipelines: dict[Pipeline, PipelineFacts]
    highlights: dict[str, Highlight]
    feature_groups: dict[str, list[str]]
    naming: Naming
    architectures: dict[str, ArchitectureFacts]
    features: dict[str, FeatureFacts]

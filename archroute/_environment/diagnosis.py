"""`doctor`'s answer."""

from __future__ import annotations

from collections.abc import Sequence

from .._model.finding import Finding
from .._model.labels import Culprit, FindingCode, Health
from .._model.record import Record

_DOUBTS: tuple[FindingCode, ...] = (
    "cuda_not_checked",
    "compiler_not_checked",
    "library_not_sure",
)
_LIMITS: tuple[FindingCode, ...] = ("library_missing", "compiler_limited", "cpu_only_build")


class Diagnosis(Record):
    """What `doctor` found when it checked a Python environment against one GPU.

    `health` is "unknown" if no fault was found but something could not be judged, or if nothing in
    the environment uses CUDA.

    Attributes:
        python: The interpreter whose environment was read.
        gpu: The GPU's compute capability.
        gpu_name: The GPU's name as it was given, without any `@driver`.
        driver: The driver's CUDA version; null where none was given.
        health: The answer: "healthy", "unknown" or "faulty".
        healthy: Whether no fault was found. It is true for a `health` of "unknown" too.
        at_fault: Which of the GPU, the driver, the toolkit and the packages have a fault.
        findings: One entry for each thing that was checked.
        not_checked: What was not checked, for people. The wording may change.
    """

    python: str | None = None
    gpu: str
    gpu_name: str | None = None
    driver: str | None
    health: Health = "unknown"
    healthy: bool
    at_fault: tuple[Culprit, ...]
    findings: tuple[Finding, ...]
    not_checked: tuple[str, ...] = ()

    # So that a diagnosis stored without them equals a fresh one.
    _not_compared = ("gpu_name", "python", "health", "not_checked")


def is_doubt(finding: Finding) -> bool:
    return finding.status == "note" and (finding.usable == "unknown" or finding.code in _DOUBTS)


def is_limit(finding: Finding) -> bool:
    """Whether a part is lost, and nobody is at fault."""
    is_partial = finding.usable in ("limited", "no") or finding.code in _LIMITS
    return finding.status == "note" and is_partial


def health(findings: Sequence[Finding], *, uses_cuda: bool) -> Health:
    if any(each.status == "fault" for each in findings):
        return "faulty"
    return "healthy" if uses_cuda and not any(map(is_doubt, findings)) else "unknown"

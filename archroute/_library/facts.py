"""What the database says."""

from __future__ import annotations

from .._questions.architecture import ask_architecture
from .._questions.features import ask_features
from .._questions.session import GpuName, VersionName, current_session
from .._questions.supports import ask_supports
from .._routing.description import Architecture, Feature


def supports(target: str, feature: str, *, toolkit: VersionName | None = "latest") -> bool:
    """Whether a toolkit's ptxas assembles a feature for a target.

    Args:
        target: A target such as "sm_121a". For a GPU, use `route(gpu).has(feature)`.
        feature: A name from `features()`.
        toolkit: A CUDA release, such as "12.8", "cu128" or "latest". None means the newest that has
            the target.

    Raises:
        InvalidInput: There is no such target, feature or toolkit.
    """
    return ask_supports(current_session(), target=target, feature=feature, toolkit=toolkit)


def architecture(gpu: GpuName | None) -> Architecture:
    """Describe a GPU: its limits, targets and products, with the evidence for each.

    Args:
        gpu: A compute capability, a product or a local device; None is `cuda:0`.

    Raises:
        InvalidInput: The name is unknown or ambiguous.
        NoDevice: There is no such local GPU.
    """
    return ask_architecture(current_session(), gpu=gpu)


def features() -> tuple[Feature, ...]:
    """Every feature, with its lowest PTX version on each target that has it."""
    return ask_features(current_session())

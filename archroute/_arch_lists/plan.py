"""The answer to "what do I build for these GPUs?"."""

from __future__ import annotations

from .._model.notice import Notice, WithNotices
from .._model.record import FrozenMap


class KernelPlan(WithNotices):
    """One kernel's own build list, for the GPUs that can run it.

    Attributes:
        needs: The features that it was planned with, the plan's required ones among them.
        targets: The targets to build as cubins.
        ptx: The targets to embed as PTX.
        covers: The target that each GPU loads, by compute capability.
        skipped: The other capabilities, each with why it does not get the kernel.
        caveats: A note for each covered GPU on which one of its needs is emulated or slow.
        formats: The list in each format, or null. All are null where there is nothing to build.
        warnings: Each of the notices as a sentence.
        notices: What this list gives up, and why a format is null.
    """

    needs: tuple[str, ...]
    targets: tuple[str, ...]
    ptx: tuple[str, ...]
    covers: FrozenMap[str]
    skipped: FrozenMap[str]
    caveats: FrozenMap[str]
    formats: FrozenMap[str | None]
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()


class Plan(WithNotices):
    """A build list.

    Attributes:
        toolkit: The CUDA release that it is for.
        targets: The targets to build as cubins.
        ptx: The targets to embed as PTX.
        covers: The target that each GPU loads, by compute capability.
        lost_features: For each GPU, what its own route has and this list does not give it.
        formats: The list in each format, or null where a format cannot express it.
        kernels: Each kernel's own list, by the name that it was given.
        warnings: Each of the notices as a sentence.
        notices: What was assumed or given up, and why a format is null.
    """

    toolkit: str
    targets: tuple[str, ...]
    ptx: tuple[str, ...]
    covers: FrozenMap[str]
    lost_features: FrozenMap[tuple[str, ...]] = FrozenMap({})
    formats: FrozenMap[str | None]
    kernels: FrozenMap[KernelPlan] = FrozenMap({})
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()

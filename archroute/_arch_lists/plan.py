"""The answer to "what do I build for these GPUs?"."""

from __future__ import annotations

from .._model.notice import Notice, WithNotices
from .._model.record import FrozenMap


class KernelPlan(WithNotices):
    """One kernel's own build list, for the GPUs that can run it.

    Attributes:
        needs: The features that the kernel needs, including those that the whole plan requires.
        targets: The targets to build as cubins.
        ptx: The targets to embed as PTX.
        covers: The target that each GPU loads, by compute capability.
        skipped: Why each of the other GPUs does not get the kernel, by compute capability.
        caveats: A note for each covered GPU on which a needed feature is emulated or slow.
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
    """What to build for some GPUs, in each build tool's format, and what each GPU gives up.

    Attributes:
        toolkit: The CUDA release that it is for.
        targets: The targets to build as cubins.
        ptx: The targets to embed as PTX.
        covers: The target that each GPU loads, by compute capability.
        lost_features: For each GPU, the features of its own best target that this list lacks.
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

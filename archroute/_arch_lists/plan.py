"""The answer to "what do I build for these GPUs?"."""

from __future__ import annotations

from .._model.notice import Notice, WithNotices
from .._model.record import FrozenMap


class Plan(WithNotices):
    """A build list.

    Attributes:
        toolkit: The CUDA release that it is for.
        targets: The targets to build as cubins.
        ptx: The targets to embed as PTX.
        covers: The target that serves each GPU, by compute capability.
        formats: The list in each format, or null where a format cannot express it.
        warnings: Each of the notices as a sentence.
        notices: What was assumed or given up, and why a format is null.
    """

    toolkit: str
    targets: tuple[str, ...]
    ptx: tuple[str, ...]
    covers: FrozenMap[str]
    formats: FrozenMap[str | None]
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()

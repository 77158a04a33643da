"""The answer to "will this run there?"."""

from __future__ import annotations

from .._model.labels import Output, Usable, Verdict
from .._model.notice import Notice, WithNotices
from .._model.problem import Problem
from .._model.record import FrozenMap, NamedMap, Record


class FatbinCounts(NamedMap[int]):
    """How many fatbins have each outcome, as attributes or as a mapping.

    Attributes:
        native: Fatbins with machine code that this GPU runs.
        jit: Fatbins that load only after the driver has compiled their PTX.
        unsure: Fatbins that may load, with no guarantee.
        fails: Fatbins that do not load. An unreadable file counts as one.
    """

    __slots__ = ()

    native: int
    jit: int
    unsure: int
    fails: int


class ImageCount(Record):
    """How many images there are of one kind and target.

    Attributes:
        kind: Machine code, or PTX.
        target: What they were built for, such as "sm_90a".
        count: How many there are.
    """

    kind: Output
    target: str
    count: int


class FileReport(Record):
    """The verdict on one file or archive member.

    Attributes:
        path: The file's path. An archive member's path starts with its archive's.
        verdict: The verdict on this file alone.
        fatbins: How many of its fatbins have each outcome.
        images: Its cubins and PTX, counted by target.
    """

    path: str
    verdict: Verdict
    fatbins: FatbinCounts
    images: tuple[ImageCount, ...]


class Report(WithNotices):
    """Whether a file, a folder or a build list runs on one GPU.

    Act on `usable`. It is "yes" if the input works there, and "limited" if its main library works
    but some other part does not. It is "unknown" if a part was not read or has no guarantee. It is
    "no" if the main library does not load or is for another CPU, or the driver does not support the
    GPU.

    A problem that more than 50 files share is listed once.

    Attributes:
        path: What was checked; null for a build list.
        gpu: The GPU's compute capability.
        gpu_name: The GPU's name as it was given, without any `@driver`.
        driver: The driver's CUDA version; null where the newest was assumed.
        verdict: The worst outcome of any fatbin, or "partial" if only some of them fail.
        usable: Whether it will work for you: "yes", "limited", "unknown" or "no".
        reasons: Why `usable` is not "yes", the worst first, with the files and kernels affected.
        fatbins: How many fatbins have each outcome.
        images: The cubins and PTX that were found, counted by target.
        files: The verdict and counts for each file that holds device code, or could not be read.
        problems: Why each piece of code would not load, whether that is harmless or not.
        warnings: Each of the notices as a sentence.
        notices: What was assumed or left unread.
        formats: For a build list, the list in each format; null where a format cannot express it.
    """

    path: str | None
    gpu: str
    gpu_name: str | None = None
    driver: str | None
    verdict: Verdict
    usable: Usable = "unknown"
    reasons: tuple[Problem, ...] = ()
    fatbins: FatbinCounts
    images: tuple[ImageCount, ...]
    files: tuple[FileReport, ...]
    problems: tuple[Problem, ...]
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    formats: FrozenMap[str | None] | None = None

    # So that a report stored without them equals a fresh one, under any name for the GPU.
    _not_compared = ("notices", "gpu_name", "usable", "reasons")

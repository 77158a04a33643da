"""The answer to "will this run there?"."""

from __future__ import annotations

from archroute._model.record import FrozenMap, Record

NATIVE, JIT, UNSURE, FAILS = "native", "jit", "unsure", "fails"
PARTIAL, NO_DEVICE_CODE = "partial", "no_device_code"


class ImageCount(Record):
    kind: str
    target: str
    count: int


class Problem(Record):
    message: str
    remedy: str
    file: str | None = None
    line: int | None = None
    driver_error: str | None = None


class FileReport(Record):
    path: str
    verdict: str
    fatbins: FrozenMap[int]
    images: tuple[ImageCount, ...]


class Report(Record):
    """docs/check.md describes each field."""

    path: str | None
    gpu: str
    driver: str | None
    verdict: str
    fatbins: FrozenMap[int]
    images: tuple[ImageCount, ...]
    files: tuple[FileReport, ...]
    problems: tuple[Problem, ...]
    warnings: tuple[str, ...]
    formats: FrozenMap[str | None] | None = None

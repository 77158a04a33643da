"""`check` and `check_arch_list`: from what the caller names to a report."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence

from archroute._artifacts.image import Contents, Image
from archroute._artifacts.loading import Loader
from archroute._artifacts.report import FAILS, Problem, Report
from archroute._artifacts.scan import Scanner
from archroute._artifacts.source import Limits
from archroute._artifacts.verdict import judge
from archroute._build.reading import read_list
from archroute._build.writing import build_errors, write_formats
from archroute._database import lookup
from archroute._errors import InvalidInput
from archroute._library import GpuName, VersionName, session
from archroute._model.text import quote
from archroute._routing.compatibility import CUBIN, PTX
from archroute._session import Session


def check(
    path: str | os.PathLike[str], gpu: GpuName | None = None, *, driver: VersionName | None = None
) -> Report:
    """Will this PTX, cubin, fatbin, library, wheel or folder run on the GPU? It is only read."""
    return check_path(path, [loader_for(session(), gpu, driver)])[0]


def loader_for(current: Session, gpu: object, driver: object) -> Loader:
    named, installed = current.gpu(gpu, driver)
    return Loader(current.db, named.capability, installed)


def scanner_for(loaders: Sequence[Loader], limits: Limits | None = None) -> Scanner:
    return Scanner(
        loaders[0].db,
        lambda target, new_abi: any(loader.needs_date(target, new_abi) for loader in loaders),
        limits,
    )


def check_path(
    path: object, loaders: Sequence[Loader], label: str | None = None, limits: Limits | None = None
) -> list[Report]:
    """One report for each GPU, from a single reading."""
    name = os.fsdecode(path) if isinstance(path, str | os.PathLike) else ""
    if not name or "\0" in name:
        raise InvalidInput(f"{quote(path)} is not a path.", "Give the path of a file or folder.")
    label = label or name
    real = name if os.path.exists(name) else os.path.expanduser(name)
    found = scanner_for(loaders, limits).named(real, label)
    return [judge(loader, label, found) for loader in loaders]


def check_arch_list(
    text: str,
    gpu: GpuName | None = None,
    *,
    toolkit: VersionName | None = None,
    driver: VersionName | None = None,
    format: str | None = None,
) -> Report:
    """Will a library that `toolkit` builds from this list run on the GPU?

    `format` is "torch", "cmake", "nvcc" or "flashinfer"; by default the text decides.
    """
    loader = loader_for(session(), gpu, driver)
    db = loader.db
    given = None if toolkit is None else lookup.toolkit(db, toolkit)
    assumed = given or db.latest
    built = read_list(db, text, format, assumed)
    images = (
        *(Image(CUBIN, target, given and given.release) for target in built.cubins),
        *(Image(PTX, target, given and given.ptx) for target in built.ptx),
    )
    report = judge(loader, None, [Contents("", Counter([images]))])
    errors = [Problem(message=cause, remedy=cure) for cause, cure in build_errors(built, given)]
    formats, notes = write_formats(db, built, assumed, {loader.gpu, *db.gpus_of(assumed)})
    if loader.driver and not given:
        notes.append(
            "No toolkit was given, so the build's versions were not held against the driver."
        )
    return report._replace(
        verdict=FAILS if errors else report.verdict,
        files=(),
        problems=(*errors, *report.problems),
        warnings=tuple(
            dict.fromkeys([*report.warnings, *assumed.warnings, *built.warnings, *notes])
        ),
        formats=formats,
    )

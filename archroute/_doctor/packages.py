"""The installed packages that hold device code, and whether each serves a GPU."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import metadata
from typing import NamedTuple

from archroute._artifacts.image import Contents, Fatbin
from archroute._artifacts.loading import Loader
from archroute._artifacts.report import FAILS
from archroute._artifacts.scan import Scanner
from archroute._model.target import PLAIN

# cuBLAS 13.1 loads 38% of its general fatbins on 7.5, the oldest GPU that it supports.
_FAIR_SHARE = 0.25
# Skipping these unread is what makes a large environment quick.
_SOURCE_FILES = (".py", ".pyc", ".pyi", ".h", ".hpp", ".cuh", ".cu", ".cpp", ".inl", ".json")


class Package(NamedTuple):
    name: str
    version: str
    requires: frozenset[str]
    contents: list[Contents]
    has_modules: bool  # as opposed to a shared library that other packages load


def _canonical(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement, maxsplit=1)[0]).lower()


def distributions() -> list[metadata.Distribution]:
    """Where a name is installed twice, the copy that Python would import."""
    found: dict[str, metadata.Distribution] = {}
    for distribution in metadata.distributions():
        try:
            found.setdefault(_canonical(distribution.name), distribution)
        except (OSError, ValueError, TypeError, KeyError):  # left over from a broken install
            continue
    return [found[name] for name in sorted(found)]


def read(distribution: metadata.Distribution, scanner: Scanner) -> Package:
    contents = []
    try:
        paths = [str(file.locate()) for file in distribution.files or ()]
    except (OSError, ValueError, TypeError) as error:
        paths, contents = (
            [],
            [Contents(distribution.name, error=f"its file list is broken ({error})")],
        )
    for path in paths:
        if not path.endswith(_SOURCE_FILES):
            contents += scanner.found(path)
    modules = any(path.endswith(".py") and not path.endswith("__init__.py") for path in paths)
    requires = frozenset(map(_canonical, distribution.requires or ()))
    return Package(_canonical(distribution.name), distribution.version, requires, contents, modules)


def kernels(package: Package) -> Counter[Fatbin]:
    """Its fatbins that hold kernels. Loose PTX is left out: it is as often a template or a test."""
    found: Counter[Fatbin] = Counter()
    for contents in package.contents:
        if not contents.module:
            found += contents.fatbins - contents.stubs
    return found


def _is_general(fatbin: Fatbin) -> bool:
    majors = {image.target.capability.major for image in fatbin}
    return len(majors) > 1 and any(image.target.suffix == PLAIN for image in fatbin)


def failing(fatbins: Counter[Fatbin], loader: Loader) -> list[Fatbin]:
    """Nothing if the package serves the GPU; else the fatbins that should load, commonest first.

    Beside its general kernels, a library holds many for single architectures, which it never loads
    elsewhere. So some general ones must load, and they, or all that load, must be a fair share.
    """
    loading = Counter({f: n for f, n in fatbins.items() if loader.load(f).verdict != FAILS})
    general = Counter({f: n for f, n in fatbins.items() if _is_general(f)})
    if not general:
        serves = bool(loading)
    else:
        share = (general & loading).total() / general.total()
        serves = share > 0 and max(share, loading.total() / fatbins.total()) >= _FAIR_SHARE
    return [] if serves else [f for f, _ in ((general or fatbins) - loading).most_common()]


def users(library: Package, packages: Sequence[Package]) -> Iterator[Package]:
    """The packages with kernels that need this one, directly or through metapackages."""
    seen, pending = {library.name}, [library.name]
    while pending:
        name = pending.pop()
        for other in packages:
            if name in other.requires and other.name not in seen:
                seen.add(other.name)
                if kernels(other):
                    yield other
                else:
                    pending.append(other.name)

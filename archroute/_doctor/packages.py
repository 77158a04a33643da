"""The installed packages that hold device code, and whether each serves a GPU."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import metadata
from typing import NamedTuple

from archroute._artifacts.image import Contents, Fatbin
from archroute._artifacts.loading import Loader, Outcome
from archroute._artifacts.report import FAILS
from archroute._artifacts.scan import Scanner

# Skipping these unread is what makes a large environment quick.
_SOURCE_FILES = (".py", ".pyc", ".pyi", ".h", ".hpp", ".cuh", ".cu", ".cpp", ".inl", ".json")


class Package(NamedTuple):
    name: str
    version: str
    requires: frozenset[str]
    contents: list[Contents]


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
    requires = frozenset(map(_canonical, distribution.requires or ()))
    return Package(_canonical(distribution.name), distribution.version, requires, contents)


def _breadth(fatbin: Fatbin) -> int:
    return len({image.target.capability.major for image in fatbin})


def kernels(package: Package) -> Counter[Fatbin]:
    """Its fatbins that hold kernels. Loose PTX is left out: it is as often a template or a test."""
    found: Counter[Fatbin] = Counter()
    for contents in package.contents:
        if not contents.module:
            found += contents.fatbins - contents.stubs
    return found


def failure(fatbins: Counter[Fatbin], loader: Loader) -> Outcome | None:
    """Why the package does not serve the GPU, if it does not.

    Libraries hold kernels for single architectures beside their general ones. The general ones are
    those built for the most major versions, and the package serves the GPU when most of them load.
    Where every fatbin is for one major version, it is enough that some do.
    """
    widest = max(map(_breadth, fatbins))
    outcomes: Counter[Outcome] = Counter()
    for fatbin, count in fatbins.items():
        if _breadth(fatbin) == widest or (widest > 2 and _breadth(fatbin) > 1):
            outcomes[loader.load(fatbin)] += count
    failed = Counter({outcome: n for outcome, n in outcomes.items() if outcome.verdict == FAILS})
    if failed.total() < outcomes.total() * (1 if widest == 1 else 0.5):
        return None
    # A newer driver is the smaller change, so it is named if it would help.
    return max(failed, key=lambda outcome: (bool(outcome.needs_driver), failed[outcome]))


def dependents(package: Package, packages: Sequence[Package]) -> Iterator[Package]:
    """The packages that need this one, directly or through others."""
    seen, pending = {package.name}, [package.name]
    while pending:
        name = pending.pop()
        for other in packages:
            if name in other.requires and other.name not in seen:
                seen.add(other.name)
                pending.append(other.name)
                yield other

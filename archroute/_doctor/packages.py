"""The installed packages that hold device code, and whether each serves a GPU."""

from __future__ import annotations

import contextlib
import importlib.util
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib import metadata
from typing import NamedTuple

from archroute._artifacts.image import Contents, Fatbin
from archroute._artifacts.loading import Loader
from archroute._artifacts.report import FAILS
from archroute._artifacts.scan import Scanner
from archroute._model.target import Capability

# cuBLAS 13.1 loads 38% of its general fatbins on 7.5, the oldest GPU that it supports.
_FAIR_SHARE = 0.25
_LEAST_SHARE = 0.1  # of the fatbins built for several GPUs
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
    editable = _is_editable(distribution)
    if editable:
        contents += _editable_contents(distribution, scanner)
    modules = editable or any(
        path.endswith(".py") and not path.endswith("__init__.py") for path in paths
    )
    requires = frozenset(map(_canonical, distribution.requires or ()))
    return Package(_canonical(distribution.name), distribution.version, requires, contents, modules)


def _is_editable(distribution: metadata.Distribution) -> bool:
    try:
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        return bool(origin["dir_info"]["editable"])
    except (ValueError, LookupError, TypeError):
        return False


def _editable_contents(distribution: metadata.Distribution, scanner: Scanner) -> Iterator[Contents]:
    """An editable install lists none of its files, so its packages are sought, and not imported."""
    names = (distribution.read_text("top_level.txt") or distribution.name.replace("-", "_")).split()
    places: list[str] = []
    for name in filter(str.isidentifier, names):
        with contextlib.suppress(ImportError, ValueError):
            if spec := importlib.util.find_spec(name):
                places += spec.submodule_search_locations or filter(None, [spec.origin])
    if not places:
        yield Contents(
            distribution.name, error="it is an editable install whose files were not found"
        )
    for place in places:
        yield from scanner.named(place) if os.path.isdir(place) else scanner.found(place)


def kernels(files: Iterable[Contents]) -> Counter[Fatbin]:
    """The fatbins that hold kernels. Loose PTX is left out: it is as often a template or a test."""
    found: Counter[Fatbin] = Counter()
    for contents in files:
        if not contents.module:
            found += contents.fatbins - contents.stubs
    return found


def _breadth(fatbin: Fatbin) -> tuple[int, int]:
    """How many major versions and capabilities it is for; none if it has no plain target."""
    if all(image.target.suffix for image in fatbin):
        return 0, 0
    capabilities = {image.target.capability for image in fatbin}
    return len({each.major for each in capabilities}), len(capabilities)


def _share(part: Counter[Fatbin], whole: Counter[Fatbin]) -> float:
    return (part & whole).total() / whole.total() if whole else 1


def _refused(fatbins: Counter[Fatbin], loader: Loader) -> list[Fatbin]:
    """Nothing if these serve the GPU; else those of them that should load, the commonest first.

    Beside its general kernels, a library holds many for single architectures, which it never loads
    elsewhere. So some general ones must load, and they, or all that load, must be a fair share.
    """
    loading = Counter({f: n for f, n in fatbins.items() if loader.load(f).verdict != FAILS})
    general, several = (
        Counter({f: n for f, n in fatbins.items() if _breadth(f)[axis] > 1}) for axis in (0, 1)
    )
    of_general = _share(loading, general)
    serves = (
        loading
        and of_general > 0
        and max(of_general, _share(loading, fatbins)) >= _FAIR_SHARE
        and _share(loading, several) >= _LEAST_SHARE
    )
    return (
        [] if serves else [f for f, _ in ((several - loading) or fatbins - loading).most_common()]
    )


def oldest(fatbins: Iterable[Fatbin]) -> Capability:
    return min(image.target.capability for fatbin in fatbins for image in fatbin)


def failing(package: Package, loader: Loader) -> list[Fatbin]:
    """Nothing if the package serves the GPU; else the fatbins that show why not."""
    if refused := _refused(kernels(package.contents), loader):
        return refused
    # A bundled library must not hide the package's own. Files whose names differ only in
    # digits are builds for several CUDA versions, of which one is enough.
    builds: dict[str, list[Contents]] = {}
    for contents in package.contents:
        builds.setdefault(re.sub(r"\d+", "", os.path.basename(contents.path)), []).append(contents)
    for fatbins in map(kernels, builds.values()):
        general = [fatbin for fatbin in fatbins if _breadth(fatbin)[0] > 1]
        # A module that starts at a newer GPU is an optional one.
        needed = general and oldest(general) <= loader.gpu
        if needed and all(loader.load(fatbin).verdict == FAILS for fatbin in fatbins):
            return general
    return []


def users(library: Package, packages: Sequence[Package]) -> Iterator[Package]:
    """The packages with kernels that need this one, directly or through metapackages."""
    seen, pending = {library.name}, [library.name]
    while pending:
        name = pending.pop()
        for other in packages:
            if name in other.requires and other.name not in seen:
                seen.add(other.name)
                if kernels(other.contents):
                    yield other
                else:
                    pending.append(other.name)

"""Whether a package serves a GPU."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from .._database.database import Database
from .._database.lookup import Gpu
from .._model.target import Capability
from .._verdicts.contents import Alternatives, Contents
from .._verdicts.loading import load
from .packages import Package

# cuBLAS 13.1 loads 38% of its general fatbins on 7.5, the oldest GPU that it supports.
_FAIR_SHARE = 0.25
_LEAST_SHARE = 0.1  # of the fatbins built for several GPUs


def kernels(files: Iterable[Contents]) -> Counter[Alternatives]:
    """The fatbins that hold kernels. Loose PTX is left out: it is as often a template or a test."""
    found: Counter[Alternatives] = Counter()
    for contents in files:
        if not contents.module:
            found += contents.fatbins - contents.stubs
    return found


def _built_for(fatbin: Alternatives) -> set[Capability]:
    """Nothing if it has no plain target: it is then specialised, however many it has."""
    if all(code.target.suffix for code in fatbin):
        return set()
    return {code.target.capability for code in fatbin}


def _is_general(fatbin: Alternatives) -> bool:
    return len({gpu.major for gpu in _built_for(fatbin)}) > 1


def _share(part: Counter[Alternatives], whole: Counter[Alternatives]) -> float:
    return (part & whole).total() / whole.total() if whole else 1


def _refused(db: Database, gpu: Gpu, fatbins: Counter[Alternatives]) -> list[Alternatives]:
    """Nothing if these serve the GPU; else those of them that should load, the commonest first.

    Beside its general kernels, a library holds many for single architectures, which it never loads
    elsewhere. So it is the general ones that count most.
    """
    loading = Counter({f: n for f, n in fatbins.items() if load(db, gpu, f).verdict != "fails"})
    general = Counter({f: n for f, n in fatbins.items() if _is_general(f)})
    for_several = Counter({f: n for f, n in fatbins.items() if len(_built_for(f)) > 1})
    of_general = _share(loading, general)
    if (
        loading
        and of_general > 0
        and max(of_general, _share(loading, fatbins)) >= _FAIR_SHARE
        and _share(loading, for_several) >= _LEAST_SHARE
    ):
        return []
    refused = (for_several - loading) or (fatbins - loading)
    return [fatbin for fatbin, _ in refused.most_common()]


def oldest(fatbins: Iterable[Alternatives]) -> Capability:
    return min(code.target.capability for fatbin in fatbins for code in fatbin)


def failing(db: Database, gpu: Gpu, package: Package) -> list[Alternatives]:
    """Nothing if the package serves the GPU; else the fatbins that show why not."""
    if refused := _refused(db, gpu, kernels(package.files)):
        return refused
    # A bundled library must not hide the package's own. Files whose names differ only in
    # digits are builds for several CUDA versions, of which one is enough.
    builds: dict[str, list[Contents]] = {}
    for contents in package.files:
        builds.setdefault(re.sub(r"\d+", "", os.path.basename(contents.path)), []).append(contents)
    for fatbins in map(kernels, builds.values()):
        general = list(filter(_is_general, fatbins))
        # A module that starts at a newer GPU is an optional one.
        needed = general and oldest(general) <= gpu.capability
        if needed and all(load(db, gpu, fatbin).verdict == "fails" for fatbin in fatbins):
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
                if kernels(other.files):
                    yield other
                else:
                    pending.append(other.name)

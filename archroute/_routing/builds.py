"""What the data says of a build, whichever question led to it."""

from __future__ import annotations

from .._database.database import Database, derived, digest
from .._model.record import FrozenMap
from . import features
from .choice import Build
from .compatibility import runs_on
from .flags import flags_for
from .reasons import reasons
from .route import Route


@derived
def describe(db: Database, build: Build) -> Route:
    """The build as a route. The router adds the driver, what was lost, and the notices."""
    gpu, target, ptx, toolkit = build.gpu, build.target, build.ptx, build.toolkit
    offered = features.lowest_ptx(db, target, toolkit, ptx)
    pipeline = features.pipeline(db, offered)
    # The driver compiles PTX for the real GPU, so that is where emulation is decided.
    generated = target._replace(capability=gpu) if build.output == "ptx" else target
    key = f"{target} {pipeline} {ptx} {build.output} {toolkit.build or toolkit.release}"
    if compiler := build.compiler:
        key += f" {compiler} {compiler.build}"
    return Route(
        compute_capability=str(gpu),
        pipeline=pipeline,
        target=str(target),
        ptx_version=str(ptx),
        min_ptx_version=str(build.lowest_ptx),
        output=build.output,
        portability=build.portability,
        toolkit=str(toolkit.release),
        ptxas=toolkit.path,
        compiler=f"{compiler.name.lower()}-{compiler.version}" if compiler else None,
        compiler_path=compiler.path if compiler else None,
        driver=None,
        tensor_memory="tensor_memory" in offered,
        features=frozenset(offered),
        caveats=FrozenMap(features.caveat_notes(db, offered, generated)),
        limits=db.limits(gpu),
        runs_on=tuple(map(str, runs_on(db, build.output, target))),
        degraded=False,
        lost_features=(),
        reasons=tuple(reasons(db, build, offered)),
        warnings=(),  # the service's JSON has its keys in the order of these arguments
        notices=(),
        flags=flags_for(build),
        cache_key=f"{target}-{digest(key)}",
    )

"""Which target is a kernel's question about: a route's, a named one, or the GPU's best?"""

from __future__ import annotations

from collections.abc import Iterator

from .._database import lookup
from .._database.database import Database, Toolkit
from .._model.errors import InvalidInput, NoRoute
from .._model.labels import Output
from .._model.notice import Notice, notice
from .._model.target import Capability, Target, in_order
from .._model.text import either, tidy
from .._model.version import Version
from .._routing.compatibility import cubin_runs, ptx_runs
from .._routing.route import Route
from .route import ask_route, route_with
from .session import GpuName, Session, VersionName

# These compare a route with the GPU's best target, which a named target does not ask for.
_ABOUT_THE_CHOICE = ("degraded", "better_ptxas")


def route_for_kernel(
    session: Session, gpu: GpuName | None, toolkit: VersionName | None, target: str | None
) -> Route:
    if target is not None:
        return _route_to(session, gpu, toolkit, lookup.target(session.db, target))
    if not isinstance(gpu, Route):
        found = ask_route(session, gpu=gpu, toolkit=toolkit)
        ignored = tuple(_ignored_suffix(session.db, gpu, found))
        return _with_notices(found, (*found.notices, *ignored)) if ignored else found
    if _keeps_toolkit(session.db, gpu, toolkit):
        return gpu
    return ask_route(
        session, gpu=gpu, toolkit=toolkit, portability=gpu.portability, output=gpu.output
    )


def _keeps_toolkit(db: Database, route: Route, toolkit: VersionName | None) -> bool:
    return toolkit is None or str(lookup.toolkit(db, toolkit).release) == route.toolkit


def _with_notices(route: Route, notices: tuple[Notice, ...]) -> Route:
    fields = vars(route).copy()
    fields.update(notices=notices, warnings=tuple(map(str, notices)))
    return Route(**fields)


def _ignored_suffix(db: Database, gpu: object, found: Route) -> Iterator[Notice]:
    named = Target.read(tidy(gpu).lower()) if isinstance(gpu, str) else None
    if named and named.suffix and str(named) != found.target:
        yield notice(
            "suffix_ignored",
            f"{named} was read as GPU {found.compute_capability}, so this answer is for "
            f"{found.target}. It may not hold for {named}.",
            f'Give target="{named}" as well.' if named in db.targets else None,
            target=named,
            gpu=found.compute_capability,
        )


def _route_to(
    session: Session, gpu: GpuName | None, toolkit: VersionName | None, target: Target
) -> Route:
    db, named = session.db, session.gpu(gpu)
    output: Output = "cubin" if cubin_runs(db, target, named.capability) else "ptx"
    if output == "ptx" and not ptx_runs(db, target, named.capability):
        raise _does_not_run(db, target, named.capability)
    max_ptx = None
    if isinstance(gpu, Route) and _keeps_toolkit(db, gpu, toolkit):
        toolkit, max_ptx = gpu.toolkit, Version.of(gpu.ptx_version)
        output = "ptx" if gpu.output == "ptx" else output

    def builds_it(each: Toolkit) -> bool:
        runs = output == "ptx" or not named.driver or named.driver.runs_cubins_from(each.release)
        return runs and target in each.targets

    selection = session.toolkit(toolkit, None, builds_it, [named.capability])
    floor = selection.toolkit.targets.get(target)
    if floor is None:
        releases = db.releases_with(target)
        raise NoRoute(
            f"CUDA {selection.toolkit.release} does not know {target}.",
            f"Use a toolkit from {releases[0]} to {releases[-1]}, or another target.",
        )
    if max_ptx and floor > max_ptx:
        raise NoRoute(
            f"{target} needs PTX {floor}, and the route has {max_ptx}.",
            "Give the GPU in place of the route, or another target.",
        )
    only_it = selection._replace(toolkit=selection.toolkit._replace(targets={target: floor}))
    found = route_with(session, named, only_it, output=output, max_ptx=max_ptx)
    return _with_notices(found, tuple(n for n in found.notices if n.code not in _ABOUT_THE_CHOICE))


def _does_not_run(db: Database, target: Target, gpu: Capability) -> InvalidInput:
    runnable = in_order(each for each in db.targets if cubin_runs(db, each, gpu))
    return InvalidInput(
        f"GPU {gpu} does not run code for {target}.",
        f"Use {either(runnable)}, or leave out target." if runnable else "Leave out target.",
    )

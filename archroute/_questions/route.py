"""How do I compile for this GPU?"""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import get_args

from .._database import lookup
from .._database.lookup import Gpu
from .._model.compiler import Compiler
from .._model.labels import Output, Portability
from .._model.text import choice
from .._model.version import Version
from .._routing.choice import Question, builds_for
from .._routing.route import Route
from .._routing.router import find_route
from .held import plain_gpu
from .session import GpuName, PathName, Selection, Session, VersionName

MOST_ROUTES_KEPT = 1024
PORTABILITIES: tuple[Portability, ...] = get_args(Portability)
OUTPUTS: tuple[Output, ...] = get_args(Output)


def ask_route(
    session: Session,
    *,
    gpu: GpuName | None,
    toolkit: VersionName | None = None,
    ptxas: PathName | None = None,
    compiler: PathName | None = None,
    driver: VersionName | None = None,
    require: Iterable[str] = (),
    portability: str = "device",
    output: str = "cubin",
    max_ptx: VersionName | None = None,
) -> Route:
    gpu = plain_gpu(gpu)
    arguments = (gpu, toolkit, ptxas, compiler, driver, require, portability, output, max_ptx)
    key = _cache_key(arguments) if session.local else None  # a service's questions seldom repeat
    if key and (ptxas is not None or compiler is not None):
        key = _with_surroundings(key, compiler)
    if key and (known := session.routes.get(key)):
        return known

    db = session.db
    required = lookup.features(db, require)
    portable = choice(portability, "portability", PORTABILITIES)
    kind = choice(output, "output", OUTPUTS)
    cap = None if max_ptx is None else lookup.ptx_version(max_ptx)
    named = session.gpu(gpu, driver)
    if compiler is None:
        writer = None
        selection = session.toolkit(
            toolkit, ptxas, lambda each: builds_for(db, each, named, kind), [named.capability]
        )
    else:
        from .compiler import select

        writer, selection = select(session, compiler, named, toolkit, ptxas, kind)
    route = route_with(
        session,
        named,
        selection,
        require=required,
        portability=portable,
        output=kind,
        max_ptx=cap,
        compiler=writer,
    )
    if key is None:
        return route
    if len(session.routes) >= MOST_ROUTES_KEPT:
        session.routes.clear()
    return session.routes.setdefault(key, route)


def route_with(
    session: Session,
    gpu: Gpu,
    selection: Selection,
    *,
    require: tuple[str, ...] = (),
    portability: Portability = "device",
    output: Output = "cubin",
    max_ptx: Version | None = None,
    compiler: Compiler | None = None,
) -> Route:
    """The same, once the GPU and the toolkit are settled."""
    toolkit = selection.toolkit
    may_use_another = toolkit.path and (compiler is None or compiler.is_llvm)
    return find_route(
        session.db,
        Question(
            gpu.capability, toolkit, gpu.driver, require, portability, output, max_ptx, compiler
        ),
        tensor_cores=gpu.tensor_cores,
        toolkit_reasons=selection.reasons,
        alternatives=session.searched_toolkits if may_use_another else list,
    )


def _with_surroundings(key: tuple[object, ...], compiler: object) -> tuple[object, ...] | None:
    """A path or a program's name means another file in another folder, or with another PATH."""
    try:
        key += (os.getcwd(), os.environ.get("PATH"))
    except OSError:  # the folder has been deleted
        return None
    if compiler is None:
        return key
    from .compiler import host_state

    return (*key, host_state(compiler))


def _cache_key(arguments: tuple[object, ...]) -> tuple[object, ...] | None:
    """Types are part of it, because 12 == 12.0 and just one of the two is a GPU."""
    parts: list[object] = []
    for value in arguments:
        if value is None or type(value) is str:
            parts.append(value)
        elif isinstance(value, (tuple, list, set, frozenset)):
            parts.append(tuple([(type(item), item) for item in value]))
        elif isinstance(value, Iterable):  # an iterator is used up by one call
            return None
        else:
            parts.append((type(value), value))
    try:
        hash(key := tuple(parts))
    except TypeError:  # the parser accepts or explains such an argument
        return None
    return key

"""The calls that a JIT makes. This is all that `import archroute` loads."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .._database.database import forget_database
from .._model.labels import Output, Portability
from .._questions.route import MOST_ROUTES_KEPT, ask_route
from .._questions.session import GpuName, PathName, VersionName, current_session
from .._routing.route import Route

_NOTHING: tuple[str, ...] = ()
_DEVICE, _CUBIN = "device", "cubin"

# Routes with default options, by GPU and then toolkit. Building the key for the session's own
# cache takes many times as long as this look-up: docs/measurements.md has the figures.
_plain_routes: dict[Any, dict[Any, Route]] = {}


def refresh() -> None:
    """Forget the host's facts, the overlays and every cached route. The next call rereads them."""
    global _plain_routes
    forget_database()
    _plain_routes = {}  # a call under way fills the old one, which nobody reads again


def route(
    gpu: GpuName | None = None,
    *,
    toolkit: VersionName | None = None,
    ptxas: PathName | None = None,
    compiler: PathName | None = None,
    driver: VersionName | None = None,
    require: Iterable[str] = _NOTHING,
    portability: Portability | str = _DEVICE,
    output: Output | str = _CUBIN,
    max_ptx: VersionName | None = None,
) -> Route:
    """The pipeline, target and PTX version for a GPU. A repeated call is a cache hit.

    Args:
        gpu: A compute capability ("12.1", "sm_121", (12, 1)), a product ("GB10") or a local device
            ("cuda:1", a UUID, a `Device`, a framework's tensor or device). None is `cuda:0`.
        toolkit: The assembler's CUDA release, such as "12.8", "cu128" or "latest".
        ptxas: The assembler's path. With neither this nor `toolkit`, one on this host is used.
        compiler: The compiler that writes the PTX. The route keeps to the targets and PTX versions
            that it knows. Give "nvrtc" (the one that this process has loaded or would load), "nvcc"
            (the one on PATH), "triton", "llvm-22", "clang-22", or the path of nvcc, llc, clang or
            libnvrtc. NVRTC, nvcc and Triton bring their own toolkit.
        driver: The driver, as "580.95.05" or as its CUDA version, "13.0". For a local device the
            default is the local driver.
        require: Features that the route must have.
        portability: "device" for this GPU's best target, "family" for one that its family shares,
            or "forward" for a plain one.
        output: "cubin" if ptxas assembles the code, or "ptx" if the driver compiles it.
        max_ptx: The newest PTX version that your own compiler writes.

    Raises:
        InvalidInput: An argument is malformed, or the compiler is not there.
        NoRoute: No target meets the request. The error says what is at fault, and the cure.
        NoDevice: There is no such local GPU.
    """
    if (
        ptxas is None
        and compiler is None
        and driver is None
        and max_ptx is None
        and require is _NOTHING
        and portability is _DEVICE
        and output is _CUBIN
    ):
        try:
            return _plain_routes[gpu][toolkit]
        except (KeyError, TypeError):
            pass  # an error in what follows must not show this one as its context
        return _plain_route(gpu, toolkit)
    return ask_route(
        current_session(),
        gpu=gpu,
        toolkit=toolkit,
        ptxas=ptxas,
        compiler=compiler,
        driver=driver,
        require=require,
        portability=portability,
        output=output,
        max_ptx=max_ptx,
    )


def _plain_route(gpu: GpuName | None, toolkit: VersionName | None) -> Route:
    kept = _plain_routes
    found = ask_route(current_session(), gpu=gpu, toolkit=toolkit)
    # Only text is filed here, because 12 == 12.0 and just one of the two is a GPU.
    if (gpu is None or type(gpu) is str) and (toolkit is None or type(toolkit) is str):
        if sum(map(len, list(kept.values()))) >= MOST_ROUTES_KEPT:
            kept.clear()
        kept.setdefault(gpu, {})[toolkit] = found
    return found

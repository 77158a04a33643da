"""Two GPUs side by side."""

from __future__ import annotations

from .._questions.compare import ask_compare
from .._questions.session import GpuName, VersionName, current_session
from .._routing.comparison import Comparison


def compare(a: GpuName, b: GpuName, *, toolkit: VersionName | None = None) -> Comparison:
    """What a kernel loses and gains when it moves from GPU `a` to GPU `b`, limits included.

    Args:
        a: The GPU that it runs on now, named as for `route`.
        b: The GPU that it moves to.
        toolkit: The CUDA release that builds for both. The default is one on this machine that can.
            If there is none, each GPU gets the newest release that builds for it.

    Raises:
        InvalidInput: An argument is malformed.
        NoRoute: The toolkit builds nothing for one of the GPUs.
        NoDevice: There is no such local GPU.
    """
    return ask_compare(current_session(), a=a, b=b, toolkit=toolkit)

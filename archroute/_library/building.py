"""What to build."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from .._arch_lists.plan import Plan
from .._questions.plan import ask_plan
from .._questions.session import GpuName, VersionName, current_session


def plan(
    gpus: Iterable[GpuName] | str = (),
    *,
    toolkit: VersionName | None = None,
    require: Iterable[str] = (),
    forward: bool = False,
    arch_list: str | Sequence[str] | None = None,
    format: str | None = None,
    keep: str = "pipeline",
    kernels: Mapping[str, Iterable[str]] | None = None,
    cmake: VersionName | None = None,
) -> Plan:
    """The fewest targets with which every GPU keeps its pipeline and has the required features.

    Args:
        gpus: The GPUs to build for. Add a driver, as in "H100@535", if it must load the build.
        toolkit: The CUDA release that will build. By default one on this host is used.
        require: Features that every GPU must have.
        forward: Add PTX for future GPUs.
        arch_list: A list of your own, as text or from `torch.cuda.get_arch_list()`. Its targets are
            kept, and `gpus` and `require` are only checked against it.
        format: The format of `arch_list`, such as "torch" or "cmake". By default it is recognised
            from the text.
        keep: What no GPU may lose: its "pipeline", or any of its "features".
        kernels: The features that each kernel needs, as in `{"fa3": ["wgmma"]}`. Each kernel gets a
            list of its own, for the GPUs that can run it. There may be up to 100.
        cmake: The version of CMake that will read the list.

    Raises:
        InvalidInput: An argument is malformed, or no GPU and no list is given.
        NoRoute: A GPU has no route, or the list would not build or covers none of the GPUs.
        NoDevice: There is no such local GPU.
    """
    return ask_plan(
        current_session(),
        gpus=gpus,
        toolkit=toolkit,
        require=require,
        forward=forward,
        arch_list=arch_list,
        format=format,
        keep=keep,
        kernels=kernels,
        cmake=cmake,
    )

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
        gpus: The GPUs to build for. One given as "H100@535" must load the build on that driver.
        toolkit: The CUDA release that will build. By default one on this host is used.
        require: Features that every GPU must have.
        forward: Add PTX for future GPUs.
        arch_list: A list to convert as it stands, as text or as `torch.cuda.get_arch_list()` gives
            it. `gpus` and `require` are then only held against it.
        format: How to read that list, such as "torch" or "cmake". By default its text decides.
        keep: What no GPU may lose: its "pipeline", or any of its "features".
        kernels: The features that each kernel needs, by its name, as in `{"fa3": ["wgmma"]}`. Each
            of at most 100 gets a list of its own, for the GPUs that can run it.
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

"""The kernels of a file."""

from __future__ import annotations

from .._questions.kernels import ask_kernels
from .._questions.session import GpuName, PathName, VersionName, current_session
from .._verdicts.kernel_list import KernelList


def list_kernels(
    source: PathName | bytes,
    gpu: GpuName | None = None,
    *,
    driver: VersionName | None = None,
    threads: int | None = None,
    dynamic_smem: int = 0,
    missing: bool = False,
    match: str | None = None,
) -> KernelList:
    """Each kernel of a file, from the image that the GPU would load. The file is only read.

    Args:
        source: The path of anything that `check` reads, or a file's content as bytes.
        gpu: A compute capability, a product or a local device, optionally with its driver as in
            "H100@535"; None is `cuda:0`.
        driver: Its CUDA version, or its own. A local device brings its own; for a named GPU the
            newest is assumed.
        threads: The block size for each kernel's occupancy; by default its largest.
        dynamic_smem: The bytes of dynamic shared memory for each kernel's occupancy.
        missing: Give only the kernels that are missing or unsure. Every image for another GPU is
            then searched for them, where otherwise only the first 32 MiB are.
        match: Give only the kernels that have this text in their name, in any case.

    Raises:
        InvalidInput: An argument is malformed, or the source itself cannot be read.
        NoDevice: There is no such local GPU.
        Unavailable: This machine ran short, as of room in the temporary folder.
    """
    return ask_kernels(
        current_session(),
        source=source,
        gpu=gpu,
        driver=driver,
        threads=threads,
        dynamic_smem=dynamic_smem,
        missing=missing,
        match=match,
    )

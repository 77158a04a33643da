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
    """List a file's kernels, from the images that a GPU would load. The file is never run.

    Args:
        source: The path of anything that `check` reads, or a file's content as bytes.
        gpu: A compute capability, a product or a local device. Add its driver as in "H100@535".
            None is `cuda:0`.
        driver: The driver, as "580.95.05" or as its CUDA version, "13.0". The default is the local
            driver for a local device, and otherwise the newest.
        threads: The block size for which occupancy is worked out. The default is each kernel's
            largest.
        dynamic_smem: The bytes of dynamic shared memory for which occupancy is worked out.
        missing: List only the kernels that are missing or unsure. All images for other GPUs are
            then searched, and not just the first 32 MiB of them.
        match: List only the kernels that have this text in their name. Letter case is ignored.

    Raises:
        InvalidInput: An argument is malformed, or the source itself cannot be read.
        NoDevice: There is no such local GPU.
        Unavailable: This machine ran out of something, such as room in the temporary folder.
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

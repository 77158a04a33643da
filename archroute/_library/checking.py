"""Whether a file, or what a build list makes, will run."""

from __future__ import annotations

from collections.abc import Sequence

from .._model.errors import InvalidInput
from .._questions.check import ask_check
from .._questions.check_arch_list import ask_check_arch_list
from .._questions.machines import machines
from .._questions.session import GpuName, PathName, VersionName, current_session
from .._verdicts.report import Report


def check(
    path: PathName | bytes | None = None,
    gpu: GpuName | None = None,
    *,
    driver: VersionName | None = None,
    toolkit: VersionName | None = None,
    ptxas: PathName | None = None,
    source: PathName | bytes | None = None,
) -> Report:
    """Say whether a file will run on a GPU. Act on the report's `usable`.

    The file is read, and never loaded or run.

    Args:
        path: The path of a PTX file, cubin, fatbin, object, library, executable, wheel, conda or
            Debian package, archive, container image or folder. Or a file's content, as bytes.
        gpu: A compute capability, a product or a local device. Add its driver as in "H100@535".
            None is `cuda:0`; with `toolkit` or `ptxas`, it is the GPU of the PTX's `.target`.
        driver: The driver, as "580.95.05" or as its CUDA version, "13.0". The default is the local
            driver for a local device, and otherwise the newest.
        toolkit: For a PTX file, ask whether this CUDA release's ptxas would assemble it. By default
            the question is whether the driver would compile it.
        ptxas: For a PTX file, run this assembler on it and report what it says.
        source: Another name for `path`.

    Raises:
        InvalidInput: An argument is malformed, or the source itself cannot be read.
        NoDevice: There is no such local GPU.
        Unavailable: This machine ran out of something, such as room in the temporary folder.
    """
    given = [each for each in (source, path) if each is not None]
    if len(given) != 1:
        raise InvalidInput("check takes one source.", "Give a path, or a file's content as bytes.")
    (checked,) = ask_check(
        current_session(),
        sources=given,
        gpus=[] if gpu is None else [gpu],
        driver=driver,
        toolkit=toolkit,
        ptxas=ptxas,
    )
    return checked.reports[0]


def check_arch_list(
    text: str | Sequence[str],
    gpu: GpuName | None = None,
    *,
    toolkit: VersionName | None = None,
    driver: VersionName | None = None,
    format: str | None = None,
) -> Report:
    """Say whether a library built from this list would run on a GPU.

    Args:
        text: A build list, such as "8.0;9.0a+PTX", "90a-real;120" or nvcc's flags. It may be pasted
            with the script around it, or be a sequence such as `torch.cuda.get_arch_list()`.
        gpu: A compute capability, a product or a local device; None is `cuda:0`.
        toolkit: The CUDA release that builds the list. Without it, archroute cannot check that the
            driver is new enough for the build.
        driver: The driver, as "580.95.05" or as its CUDA version, "13.0". For a local device the
            default is the local driver.
        format: The list's format, such as "torch" or "cmake". By default it is recognised from the
            text.

    Raises:
        InvalidInput: An argument, or an item of the list, is malformed.
        NoDevice: There is no such local GPU.
    """
    session = current_session()
    (machine,) = machines(session, [gpu], driver)
    return ask_check_arch_list(session, text=text, machine=machine, toolkit=toolkit, format=format)

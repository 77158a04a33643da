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
    """Will this file run on the GPU? It is only read. Act on the report's `usable`.

    Args:
        path: That of PTX, a cubin, a fatbin, an object, a library, an executable, a wheel,
            a conda or Debian package, an archive, a container image or a folder; or a file's
            content as bytes.
        gpu: A compute capability, a product or a local device, optionally with its driver as in
            "H100@535"; None is `cuda:0`, or with an assembler the GPU that the PTX is for.
        driver: Its CUDA version, or its own. A local device brings its own; for a named GPU the
            newest is assumed.
        toolkit: For PTX, ask whether this CUDA release's ptxas assembles it for its `.target`,
            not whether the driver compiles it.
        ptxas: The same, but this program is run, and has the last word.
        source: Another name for `path`.

    Raises:
        InvalidInput: An argument is malformed, or the source itself cannot be read.
        NoDevice: There is no such local GPU.
        Unavailable: This machine ran short, as of room in the temporary folder.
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
    """Will a library that is built from this list run on the GPU?

    Args:
        text: A build list, such as "8.0;9.0a+PTX", "90a-real;120" or nvcc's flags: bare, or as
            it stands in a script or a configuration file. Or its items, as
            `torch.cuda.get_arch_list()` gives them.
        gpu: A compute capability, a product or a local device; None is `cuda:0`.
        toolkit: The CUDA release that builds it. Without it, versions are not checked.
        driver: Its CUDA version, or its own. A local device brings its own.
        format: How to read the list, such as "torch" or "cmake". By default its text decides.

    Raises:
        InvalidInput: An argument, or an item of the list, is malformed.
        NoDevice: There is no such local GPU.
    """
    session = current_session()
    (machine,) = machines(session, [gpu], driver)
    return ask_check_arch_list(session, text=text, machine=machine, toolkit=toolkit, format=format)

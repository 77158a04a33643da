"""Whether an environment, or the database itself, is sound."""

from __future__ import annotations

from collections.abc import Iterable

from .._host.python import python_at
from .._questions.doctor import Diagnosis, ask_doctor
from .._questions.machines import machines
from .._questions.session import GpuName, PathName, VersionName, current_session
from .._questions.verify import ask_verify
from .._verify.results import Verification


def doctor(
    gpu: GpuName | None = None, *, driver: VersionName | None = None, python: PathName | None = None
) -> Diagnosis:
    """Check the driver, the compilers, and every package with its libraries against a GPU.

    No package is imported or loaded. For a local GPU, CUDA is started in a child process.

    Args:
        gpu: A compute capability, a product or a local device; None is `cuda:0`.
        driver: The driver, as "580.95.05" or as its CUDA version, "13.0". For a local device the
            default is the local driver.
        python: The interpreter or virtual environment to check, in place of the current one. The
            interpreter is run, to ask where its packages are.

    Raises:
        InvalidInput: An argument is malformed, or `python` is not an interpreter.
        NoDevice: There is no such local GPU.
    """
    session = current_session()
    (found,) = ask_doctor(
        session, machines=machines(session, [gpu], driver), python=python_at(python)
    )
    return found


def verify(
    ptxas: PathName | Iterable[PathName] = (),
    *,
    fetch: bool | VersionName | Iterable[VersionName] = False,
    learn: PathName | None = None,
    jobs: int | None = None,
) -> Verification:
    """Compare the database with real assemblers. Each one takes several seconds.

    Args:
        ptxas: The path of one assembler, or several. With neither this nor `fetch`, all those on
            this machine are used.
        fetch: The CUDA releases whose ptxas to download with pip, or True for all of them.
        learn: An overlay file in which to record what the database lacks. To load it, name it in
            ARCHROUTE_DATA and call `refresh()`.
        jobs: How many assemblers run at once; by default one for each core.

    Raises:
        InvalidInput: There is no ptxas, one cannot be fetched or run, or the overlay is unusable.
    """
    return ask_verify(ptxas=ptxas, fetch=fetch, learn=learn, jobs=jobs)

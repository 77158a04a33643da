"""Why a fatbin does not load, and the cure, in words."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from .._database import lookup
from .._database.database import Database
from .._database.lookup import Driver
from .._model.labels import DriverError, ProblemCode
from .._model.problem import Problem
from .._model.target import Capability, Target
from .._model.text import listing
from .._routing.choice import Question, choose
from .._routing.drivers import driver_to_install
from .contents import Alternatives, Code
from .loading import Loader, Outcome, packing_of

_MOST_IMAGES_NAMED = 20


class Cause(NamedTuple):
    """What several fatbins, or several files, may have in common."""

    code: ProblemCode
    message: str
    remedy: str
    driver_error: DriverError | None = None

    def counted(self, count: int, whole: int, *, is_example: bool = False) -> Cause:
        if whole == 1:
            return self
        which = ", for example" if is_example else ""
        return self._replace(message=f"{count} of {whole} fatbins{which}: {self.message}")

    def problem(self, path: str, kernels: tuple[str, ...] = ()) -> Problem:
        return Problem(
            code=self.code,
            message=self.message,
            remedy=self.remedy,
            file=path or None,
            driver_error=self.driver_error,
            kernels=kernels,
        )


ONLY_INTERMEDIATE = Cause(
    "intermediate_code_only",
    "It holds only intermediate code, such as LTO IR, which the driver does not load.",
    "Check the linked result instead.",
)


def wrong_cpu(built_for: str, host: str) -> Cause:
    message = f"It was built for the {built_for} CPU, and this GPU's host is {host}."
    return Cause("wrong_cpu", message, f"Use a build for {host}.")


def left_out(gpu: Capability, loaded: Target) -> Cause:
    message = f"GPU {gpu} loads the {loaded} image, and only its other images have this code."
    return Cause(
        "no_kernel_image", message, "If it is meant for this GPU, look for an #if around it."
    )


def explain(loader: Loader, outcome: Outcome) -> Cause:
    """For an outcome that has an obstacle."""
    assert outcome.obstacle
    if outcome.needs_driver:
        message, remedy = _of_driver(loader, outcome)
    else:
        message, remedy = _of_code(loader.db, loader.gpu.capability, outcome)
    return Cause(outcome.obstacle, message, remedy, outcome.driver_error)


def _of_code(db: Database, gpu: Capability, outcome: Outcome) -> tuple[str, str]:
    if outcome.obstacle == "no_kernel_image":
        return _runs_none(gpu, outcome.culprits), _what_to_build(db, gpu)
    (code,) = outcome.culprits
    if outcome.obstacle == "ptx_for_other_gpu":
        return (
            f"The PTX that is listed as {code.target} is written for {code.text_target}, which "
            f"GPU {gpu} does not run.",
            _what_to_build(db, gpu),
        )
    if outcome.obstacle == "ptx_not_read":
        return (
            f"The {code.target} PTX applies, and its text is corrupt or obfuscated.",
            f"Try it on the GPU, or add a cubin for GPU {gpu}.",
        )
    if outcome.obstacle == "jit_forced":
        return (
            "CUDA_FORCE_PTX_JIT makes the driver ignore the cubin, and no PTX applies.",
            "Unset CUDA_FORCE_PTX_JIT and CUDA_FORCE_JIT.",
        )
    if outcome.obstacle == "jit_disabled":
        return (
            f"Only the {code.target} PTX applies, and CUDA_DISABLE_PTX_JIT forbids compiling it.",
            f"Unset CUDA_DISABLE_PTX_JIT and CUDA_DISABLE_JIT, or add a cubin for GPU {gpu}.",
        )
    if outcome.obstacle == "not_guaranteed_on_jetson":
        return (
            f"NVIDIA does not guarantee that a desktop {code.target} cubin runs on Jetson GPU "
            f"{gpu}.",
            f"Add {Target(gpu)} or plain PTX to the build, to make it sure.",
        )
    return f"The driver and PTX {code.version} are both newer than the database.", lookup.LEARN_HINT


def _of_driver(loader: Loader, outcome: Outcome) -> tuple[str, str]:
    db, gpu = loader.db, loader.gpu.capability
    driver, needed = loader.driver, outcome.needs_driver
    assert driver and needed
    (code,) = outcome.culprits
    if outcome.obstacle == "cubin_too_new_for_driver":
        message = f"The {code.target} cubin is from CUDA {needed.major}, too new for {driver}."
        cures = [f"use a build for CUDA {driver.cuda.major}"]
    elif outcome.obstacle == "ptx_too_new_for_driver":
        message = (
            f"The {code.target} PTX applies, and its version {code.version} is too new for "
            f"{driver}, which compiles up to {driver.ptx}."
        )
        cures = [_older_toolkit(db, driver, code), f"add a cubin for GPU {gpu}"]
    else:
        does = "does" if outcome.verdict == "fails" else "may"
        message = (
            f"The code for GPU {gpu} was packed with {packing_of(code)['option']}, which "
            f"{driver} {does} not read."
        )
        cures = ["build without that option"]
    if newer := driver_to_install(db, gpu, needed):
        cures.insert(0, f"install {newer}")
    else:
        message += " No newer driver that reads it drives this GPU."
    remedy = ", or ".join(cures)
    return message, f"{remedy[0].upper()}{remedy[1:]}."


def _older_toolkit(db: Database, driver: Driver, code: Code) -> str:
    """A driver's CUDA version, such as 12.7, need not be that of any toolkit."""
    able = [each for each in db.releases_with(code.target) if db.toolkit(each).ptx <= driver.ptx]
    if able:
        return f"build with CUDA {able[-1]} or older"
    return f"build PTX {driver.ptx} or older"


def _runs_none(gpu: Capability, fatbin: Alternatives) -> str:
    names = (f"{code.target} PTX" if code.kind == "ptx" else str(code.target) for code in fatbin)
    held = list(dict.fromkeys(names))
    if len(held) == 1:
        return f"GPU {gpu} does not run {held[0]}."
    return f"GPU {gpu} runs none of {listing(held[:_MOST_IMAGES_NAMED])}."


@lru_cache(maxsize=64)
def _what_to_build(db: Database, gpu: Capability) -> str:
    own = choose(db, Question(gpu, db.newest_toolkit_for(gpu), portability="forward"))
    if own is None:
        return "Use a build that has plain PTX."
    releases = db.releases_with(own.target)
    return (
        f"Use a build for {own.target}, which CUDA {releases[0]} to {releases[-1]} can make; "
        f"`archroute plan {gpu}` gives the build list."
    )

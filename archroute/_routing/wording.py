"""A route's notices."""

from __future__ import annotations

from collections.abc import Iterator

from .._database import lookup
from .._database.database import Database, Toolkit, derived
from .._database.lookup import Driver
from .._model.labels import NoticeCode, Pipeline
from .._model.notice import Notice, notice
from .._model.target import SPECIFIC, Capability, Target
from .._model.text import listing
from .choice import Build, Choice, Question
from .drivers import driver_to_install, has_dropped, least_driver, predates
from .fallback import Fallback, best_choice

_NAMES_IN_A_WARNING = 4


def toolkit_name(question: Question | Build) -> str:
    """What a person must replace to get another CUDA release."""
    compiler = question.compiler
    return compiler.name if compiler and compiler.is_nvidias else "CUDA"


def degraded(db: Database, question: Question, choice: Choice, fallback: Fallback) -> Notice:
    causes, cures = _causes_and_cures(db, question, choice, fallback)
    target, wanted = str(choice.target), str(fallback.wanted)
    loss = _loss(db, fallback.lost_features, fallback.lost_pipeline)
    return notice(
        "degraded",
        f"Degraded: {listing(causes)}. Using {target}, {loss}.",
        f"To restore {wanted}, use {listing(cures, 'with')}.",
        target=target,
        wanted_target=wanted,
        lost_pipeline=fallback.lost_pipeline,
        lost_features=fallback.lost_features,
        toolkit=question.toolkit.release,
        needs_toolkit=fallback.toolkit,
        needs_driver=fallback.driver and least_driver(db, question.gpu, fallback.driver),
        needs_max_ptx=fallback.max_ptx,
        **({"compiler": question.compiler} if question.compiler else {}),
    )


def _causes_and_cures(
    db: Database, question: Question, choice: Choice, fallback: Fallback
) -> tuple[list[str], list[str]]:
    causes, cures = [], []
    compiler = question.compiler
    if compiler and fallback.llvm_lacks_it:
        from .compilers import advice_for

        causes.append(f"{compiler} does not know {fallback.wanted}")
        cures.append(advice_for(compiler, fallback.wanted))
    if fallback.toolkit:
        assembler = compiler.name if compiler and compiler.is_nvidias else "ptxas"
        causes.append(f"{assembler} {question.toolkit.release} does not know {fallback.wanted}")
        cures.append(f"{toolkit_name(question)} {fallback.toolkit} or newer")
    if fallback.driver_for_ptx and question.driver:
        causes.append(f"{question.driver} compiles PTX only up to {question.driver.ptx}")
    if needed := fallback.driver:
        cures.append(driver_to_install(db, question.gpu, needed) or "a cubin, which needs no JIT")
    if fallback.max_ptx:
        causes.append(f"max_ptx is {question.max_ptx}")
        cures.append(f"a max_ptx of {fallback.max_ptx}")
    # Otherwise the target is at hand, but a required feature is newer than it.
    if not causes and (best := best_choice(db, question)):
        causes.append(f"{best.target} lacks a required feature in PTX {choice.ptx}")
        needed_ptx = max(best.features[n] for n in question.require or best.features)
        cures.append(f"PTX {needed_ptx}")
        if compiler and compiler.is_llvm and needed_ptx > max(compiler.ptx_versions):
            causes.append(f"{compiler} writes none after {max(compiler.ptx_versions)}")
    return causes, cures


@derived
def _loss(db: Database, features: tuple[str, ...], pipeline: Pipeline | None) -> str:
    from .highlights import by_importance

    lost = by_importance(db, features)
    shown = list(lost[:_NAMES_IN_A_WARNING])
    if len(lost) > len(shown):
        shown.append(f"{len(lost) - len(shown)} more")
    if pipeline:
        shown.insert(0, f"the {pipeline} pipeline")
    return f"without {listing(shown)}" if shown else "which runs on another set of GPUs"


def guaranteed_only(gpu: Capability, target: Target) -> Notice:
    return notice(
        "gpu_unknown",
        f"GPU {gpu} is unknown to the database. {target} is what the compatibility rules "
        "guarantee, without any feature of the GPU's own; a newer toolkit has those.",
        gpu=gpu,
        target=target,
    )


def better_ptxas(toolkit: Toolkit, target: Target) -> Notice:
    return notice(
        "better_ptxas",
        f"This host has {toolkit.path} ({toolkit.build}), which gives {target}.",
        path=toolkit.path,
        version=toolkit.build,
        target=target,
    )


def limits_unknown(gpu: Capability) -> Notice:
    message = f"The limits of GPU {gpu} are unknown."
    return notice("limits_unknown", message, lookup.LEARN_HINT, gpu=gpu)


def no_family_target(question: Question, target: Target) -> Notice:
    needs = f" with {listing(question.require)}" if question.require else ""
    compiler, tools = question.compiler, f"{toolkit_name(question)} {question.toolkit.release}"
    if compiler and not compiler.is_nvidias:
        tools = f"{compiler} and {tools}"
    reach = ", which runs on this GPU alone" if target.suffix == SPECIFIC else ""
    return notice(
        "no_family_target",
        f"No family target{needs} is at hand for GPU {question.gpu} with {tools}. "
        f"Using {target}{reach}.",
        gpu=question.gpu,
        toolkit=question.toolkit.release,
        require=question.require,
        target=target,
    )


def no_tensor_cores() -> Notice:
    return notice(
        "no_tensor_cores",
        "This product has no tensor cores: mma.sync assembles for it, but runs slowly on its "
        "ordinary cores.",
        "Prefer a kernel without it.",
    )


def output_is_ptx(gpu: Capability) -> Notice:
    message = f"No known cubin runs on GPU {gpu}, so this route's output is PTX."
    return notice("output_is_ptx", message, gpu=gpu)


def driver_notices(db: Database, gpu: Capability, driver: Driver | None) -> Iterator[Notice]:
    if driver and not driver.exact:
        message = f"The driver is newer than the database, so it is taken for CUDA {driver.cuda}."
        yield notice("driver_unknown", message, driver=driver.cuda)
    if driver and (misfit := driver_misfit(db, gpu, driver)):
        yield misfit


def driver_misfit(db: Database, gpu: Capability, driver: Driver) -> Notice | None:
    """Where the driver does not drive the GPU at all."""
    code: NoticeCode
    if needed := predates(db, gpu, driver):
        code, fact = "driver_predates_gpu", f"GPU {gpu} needs a driver for CUDA {needed} or newer"
    elif needed := has_dropped(db, gpu, driver):
        code, fact = "driver_dropped_gpu", f"The last driver for GPU {gpu} is for CUDA {needed}"
    else:
        return None
    return notice(
        code,
        f"{fact}; {driver} does not drive it.",
        f"Install {driver_to_install(db, gpu, needed)}.",
        gpu=gpu,
        driver=driver.cuda,
        needs_driver=needed,
    )

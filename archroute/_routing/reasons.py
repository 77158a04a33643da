"""Why a route is as it is, in words."""

from collections.abc import Iterator

from .._database import llvm
from .._database.database import Database
from .._model.target import FAMILY, Target
from .._model.text import few, listing
from . import features
from .choice import Choice, Question, lowest_ptx
from .flags import first_to_honour, llvm_ptx
from .wording import toolkit_name


def reasons(db: Database, question: Question, choice: Choice) -> Iterator[str]:
    yield from _target_reasons(db, question, choice.target)
    yield _pipeline_reason(db, choice)
    yield _ptx_reason(question, choice)
    if question.compiler and question.compiler.is_triton and choice.ptx != question.toolkit.ptx:
        yield "Triton writes that version only if it is given as the option `ptx_version`."
    waiting: dict[str, list[str]] = {}
    eventual = features.at_best(db, db.present_target(choice.target))
    for name, version in sorted(eventual.items(), key=lambda item: item[1]):
        if name not in choice.features and version > choice.ptx:
            waiting.setdefault(str(version), []).append(name)
    if waiting:
        groups = "; ".join(f"{', '.join(names)} ({version})" for version, names in waiting.items())
        yield f"These features only wait for a newer PTX version: {groups}."
    yield from _llvm_reasons(question, choice)


def _llvm_reasons(question: Question, choice: Choice) -> Iterator[str]:
    target, ptx = choice.target, llvm_ptx(question, choice)
    if ptx is None:
        newest, floor = max(llvm.releases("LLVM")), lowest_ptx(question, choice)
        yield (
            f"There are no flags for LLVM or clang: no release up to {newest} writes {target} in "
            f"a PTX version from {floor} to {choice.ptx}."
        )
        return
    first = {name: first_to_honour(name, question, target, ptx) for name in ("LLVM", "clang")}
    if not (question.compiler and question.compiler.is_llvm):
        oldest = listing(filter(None, first.values()))
        yield f"LLVM's flags ask for PTX {ptx}. Releases before {oldest} ignore or refuse them."
    if not first["clang"]:
        yield f"There are no flags for clang: that release is not known to take those for {target}."
    if lost := [name for name, needed in choice.features.items() if needed > ptx]:
        yield (
            f"In that PTX version, LLVM's code cannot have {few(lost)}. Give an LLVM "
            "as `compiler` for a route that has only what it can use."
        )


def _target_reasons(db: Database, question: Question, target: Target) -> Iterator[str]:
    gpu, release = question.gpu, question.toolkit.release
    if question.portability == "forward":
        rule = "the nearest plain target"
    elif question.portability == "family" and target.suffix == FAMILY:
        rule = "the lowest family target with the required features"
    else:
        rule = "the most capable target"
    compiler, tools = question.compiler, f"{toolkit_name(question)} {release}"
    if compiler and compiler.is_llvm:
        tools = f"{compiler} writes, {tools}"
    if compiler and compiler.is_triton:
        yield f"{target} is the only target that {compiler} builds for GPU {gpu}."
    else:
        yield f"{target} is {rule} that {tools} builds and GPU {gpu} runs."
    if target.capability in db.renamed:
        yield f"CUDA {release} knows GPU {gpu} by its old number, {target.capability}."


def _pipeline_reason(db: Database, choice: Choice) -> str:
    pipelines = db.facts["pipelines"]
    pipeline, names = features.pipeline(db, choice.features), list(pipelines)
    opening = f"The pipeline is {pipeline}, {pipelines[pipeline]['description']}"
    if absent := [pipelines[better]["feature"] for better in names[: names.index(pipeline)]]:
        return f"{opening}: {choice.target} lacks {listing(absent)}."
    return f"{opening}."


def _ptx_reason(question: Question, choice: Choice) -> str:
    toolkit, driver = question.toolkit, question.driver
    compiler = question.compiler
    if compiler and compiler.is_nvidias:
        return f"{compiler} writes only its own toolkit's PTX version."
    if choice.ptx == toolkit.ptx:
        return f"PTX {choice.ptx} is the newest that CUDA {toolkit.release} reads."
    if question.output == "ptx" and driver and choice.ptx == driver.ptx:
        return f"PTX {choice.ptx} is the newest that {driver} compiles."
    if compiler and compiler.is_llvm and choice.ptx != question.max_ptx:
        return f"PTX {choice.ptx} is the newest of those allowed that {compiler} writes."
    return f"PTX {choice.ptx} is the newest that max_ptx allows."

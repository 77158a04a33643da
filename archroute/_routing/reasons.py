"""Why a route is as it is, in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from .._database import llvm
from .._database.database import Database
from .._model.labels import Pipeline
from .._model.target import FAMILY
from .._model.text import few, listing
from .._model.version import Version
from . import features
from .choice import Build
from .flags import first_to_honour, llvm_ptx
from .wording import toolkit_name


def reasons(db: Database, build: Build, offered: Mapping[str, Version]) -> Iterator[str]:
    yield from _target_reasons(db, build)
    yield _pipeline_reason(db, build, features.pipeline(db, offered))
    yield _ptx_reason(build)
    if build.compiler and build.compiler.is_triton and build.ptx != build.toolkit.ptx:
        yield "Triton writes that version only if it is given as the option `ptx_version`."
    waiting: dict[str, list[str]] = {}
    eventual = features.at_best(db, db.present_target(build.target))
    for name, version in sorted(eventual.items(), key=lambda item: item[1]):
        if name not in offered and version > build.ptx:
            waiting.setdefault(str(version), []).append(name)
    if waiting:
        groups = "; ".join(f"{', '.join(names)} ({version})" for version, names in waiting.items())
        yield f"These features only wait for a newer PTX version: {groups}."
    yield from _llvm_reasons(build, offered)


def _llvm_reasons(build: Build, offered: Mapping[str, Version]) -> Iterator[str]:
    target, ptx = build.target, llvm_ptx(build)
    if ptx is None:
        newest, floor = max(llvm.releases("LLVM")), build.lowest_ptx
        yield (
            f"There are no flags for LLVM or clang: no release up to {newest} writes {target} in "
            f"a PTX version from {floor} to {build.ptx}."
        )
        return
    first = {name: first_to_honour(name, build, ptx) for name in ("LLVM", "clang")}
    if not (build.compiler and build.compiler.is_llvm):
        oldest = listing(filter(None, first.values()))
        yield f"LLVM's flags ask for PTX {ptx}. Releases before {oldest} ignore or refuse them."
    if not first["clang"]:
        yield f"There are no flags for clang: that release is not known to take those for {target}."
    if lost := [name for name, needed in offered.items() if needed > ptx]:
        yield (
            f"In that PTX version, LLVM's code cannot have {few(lost)}. Give an LLVM "
            "as `compiler` for a route that has only what it can use."
        )


def _target_reasons(db: Database, build: Build) -> Iterator[str]:
    gpu, target, release = build.gpu, build.target, build.toolkit.release
    if build.portability == "forward":
        rule = "the nearest plain target"
    elif build.portability == "family" and target.suffix == FAMILY:
        rule = "the lowest family target with the required features"
    else:
        rule = "the most capable target"
    compiler, tools = build.compiler, f"{toolkit_name(build)} {release}"
    if compiler and compiler.is_llvm:
        tools = f"{compiler} writes, {tools}"
    if compiler and compiler.is_triton:
        yield f"{target} is the only target that {compiler} builds for GPU {gpu}."
    else:
        yield f"{target} is {rule} that {tools} builds and GPU {gpu} runs."
    if target.capability in db.renamed:
        yield f"CUDA {release} knows GPU {gpu} by its old number, {target.capability}."


def _pipeline_reason(db: Database, build: Build, pipeline: Pipeline) -> str:
    pipelines = db.facts["pipelines"]
    names = list(pipelines)
    opening = f"The pipeline is {pipeline}, {pipelines[pipeline]['description']}"
    if absent := [pipelines[better]["feature"] for better in names[: names.index(pipeline)]]:
        return f"{opening}: {build.target} lacks {listing(absent)}."
    return f"{opening}."


def _ptx_reason(build: Build) -> str:
    ptx, compiler, cap = build.ptx, build.compiler, build.ptx_capped_by
    if compiler and compiler.is_nvidias:
        return f"{compiler} writes only its own toolkit's PTX version."
    if cap == "toolkit":
        return f"PTX {ptx} is the newest that CUDA {build.toolkit.release} reads."
    if cap == "compiler":
        return f"PTX {ptx} is the newest of those allowed that {compiler} writes."
    if cap == "max_ptx":
        return f"PTX {ptx} is the newest that max_ptx allows."
    return f"PTX {ptx} is the newest that {cap} compiles."

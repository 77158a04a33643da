"""Build tools that refuse an item of a list: PyTorch's, CMake and LLVM."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._arch_lists.formats.cmake import releases_for
from .._database.lookup import Gpu
from .._database.tables import ecosystem
from .._model.target import FAMILY, SPECIFIC
from .._model.text import either, quote
from .advice import Reason, candidate, other_torch, sentences, span_for, toolkit_span
from .case import Case, target_named
from .matching import Hit

_CMAKE_ITEM = re.compile(r"\d+[af]?(?:-real|-virtual)?")


def _plan(case: Case, format: str) -> str:
    gpu = case.gpu.capability if case.gpu else "GPU"
    return f"`archroute plan {gpu} --format {format}` prints a sound list."


def torch_arch(case: Case, hit: Hit) -> Iterator[Reason]:
    item, torch = hit.fields.get("entry", ""), ecosystem()["torch"]
    bare = item.removesuffix("+PTX")
    if bare in torch["accepts"] or item in torch["names"]:
        yield Reason(
            "build_tool_too_old",
            f"{item} is sound, but this PyTorch is from before that GPU and cannot build for it.",
            sentences(
                other_torch(case, case.gpu) or "Update PyTorch.",
                "Or set TORCH_CUDA_ARCH_LIST to the newest entry that it takes, with +PTX.",
            ),
        )
        return
    yield Reason(
        "bad_arch_list",
        f"PyTorch does not take {quote(item)} in TORCH_CUDA_ARCH_LIST.",
        f"Write entries such as 8.6 or 9.0a, with only a ; between them. {_plan(case, 'torch')}",
    )


def cmake_list(case: Case, hit: Hit) -> Iterator[Reason]:
    text = hit.fields["listed"]
    items = [item for item in text.split(";") if item]
    if items and all(map(_CMAKE_ITEM.fullmatch, items)):
        suffix = FAMILY if any(FAMILY in item for item in items) else SPECIFIC
        yield Reason(
            "build_tool_too_old",
            f"{text} is sound, but this CMake does not know its {suffix} suffix.",
            f"Update CMake to {either(releases_for(suffix))} or newer, as with "
            "`pip install --upgrade cmake`.",
        )
        return
    yield Reason(
        "bad_arch_list",
        f"CMake does not take {quote(text)} as CMAKE_CUDA_ARCHITECTURES.",
        f"Write entries such as 86 or 90a-real, with a ; between them. {_plan(case, 'cmake')}",
    )


def llvm_target(case: Case, hit: Hit) -> Iterator[Reason]:
    db, target = case.db, target_named(hit.fields["target"])
    if target is None:
        return
    if target not in db.targets and target.capability <= max(db.architectures):
        message = f"{target} is a target in no CUDA toolkit."
        yield Reason("bad_arch_list", message, "`archroute route GPU` prints the right one.")
        return
    owner = case.said.get("owner")
    first = toolkit_span(db, target).first if target in db.targets else None
    came = f", which came with CUDA {first}" if first else ""
    remedy = f"Update {owner}." if owner else "Update LLVM, or the program that is built on it."
    knows_from = ecosystem()["triton"]["knows_from"].get(str(db.present_name(target.capability)))
    if owner == "Triton" and knows_from:
        remedy = f"Update Triton to {knows_from} or newer. No other ptxas helps."
    elif knows_from and not owner:
        remedy += f" Triton, for one, knows this GPU from {knows_from} on."
    whose = f"The LLVM inside {owner}" if owner else "This LLVM"
    yield Reason("build_tool_too_old", f"{whose} is from before {target}{came}.", remedy)


def triton_aborts(case: Case, hit: Hit) -> Iterator[Reason]:
    """Its own passes fail, on a GPU that is either too new or too old for them."""
    gpu = case.gpu.capability if case.gpu else case.target and case.target.capability
    knows_from = ecosystem()["triton"]["knows_from"].get(str(gpu))
    name = f"GPU {gpu}" if gpu else "this GPU"
    if knows_from:
        message = f"This Triton's own compiler does not know {name}."
        yield Reason("build_tool_too_old", message, f"Update Triton to {knows_from} or newer.")
        return
    if gpu is None or span_for(case, Gpu(gpu)).last is None:
        message = f"The compiler, most often Triton's own, may be from before {name}."
        yield candidate("build_tool_too_old", message, "Update Triton, or LLVM.")
    message = f"Triton may have no code for this operation on {name}, if the GPU is an old one."
    yield candidate("library_lacks_gpu", message, "Use a kernel that is not Triton's.")

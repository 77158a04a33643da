"""From a text to its explanation: match, ask each message's rule, and rank."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import get_args

from .._database.database import Database
from . import builds, drivers, instructions, kernels, libraries, ptx_versions, resources, toolkits
from .advice import Reason, candidate
from .case import Case, Options, gather
from .log import Log, plain_lines
from .matching import Hit, find_clues, find_messages
from .results import Cause, Explanation
from .table import Weight

MOST_CAUSES = 20
Rule = Callable[[Case, Hit], Iterator[Reason]]
_RULES: tuple[Rule, ...] = (
    builds.cmake_list,
    builds.llvm_target,
    builds.torch_arch,
    builds.triton_aborts,
    drivers.cannot_start,
    drivers.cpu_only_torch,
    drivers.driver_too_old,
    drivers.invalid_image,
    drivers.legacy_gpu,
    drivers.no_gpu_seen,
    drivers.unsupported_gpu,
    instructions.refused_instruction,
    instructions.target_mismatch,
    kernels.library_lacks_gpu,
    kernels.no_kernel_image,
    kernels.torch_lacks_gpu,
    libraries.missing_library,
    libraries.old_nvjitlink,
    ptx_versions.driver_refuses_ptx,
    ptx_versions.jit_failed,
    ptx_versions.ptx_too_new,
    ptx_versions.ptx_too_old_for_instruction,
    ptx_versions.ptx_too_old_for_target,
    resources.block_registers,
    resources.shared_memory,
    resources.tensor_memory,
    resources.too_many_registers,
    resources.too_many_threads,
    toolkits.unknown_target,
)
RULES = {rule.__name__: rule for rule in _RULES}  # as `messages.yaml` names them
_UNRECOGNISED = (
    "No known error was recognised, which does not rule out an architecture problem. Give the "
    "whole log, or run `archroute doctor` on that machine."
)
_ROCM = (
    "The text is from ROCm, and archroute knows only NVIDIA's GPUs. That does not rule out an "
    "architecture problem."
)


def explain_text(db: Database, text: str, options: Options) -> Explanation:
    lines = plain_lines(text)
    log = Log(lines)
    hits = find_messages(log) or find_messages(Log(lines, between=""))
    case = gather(db, hits, find_clues(log), options)
    other = next((hit for hit in hits if hit.meaning["unrelated"]), None)
    causes = [] if case.is_rocms else _ranked(case, other)
    return Explanation(
        summary=_summary(case, causes, other),
        causes=tuple(causes[:MOST_CAUSES]),
        unrelated=other.meaning["unrelated"] if other else None,
        facts=case.facts(),
    )


def _reasons(case: Case, hit: Hit) -> Iterable[Reason]:
    meaning = hit.meaning
    if meaning["rule"]:
        return RULES[meaning["rule"]](case, hit)
    code, message, remedy = meaning["cause"], meaning["message"], meaning["remedy"]
    if not (code and message and remedy):
        return ()
    return [Reason(code, message.format_map(hit.fields), remedy.format_map(hit.fields))]


def _was_survived(hit: Hit, reason: Reason, other: Hit | None) -> bool:
    """The program warned, went on, and failed of something else. Missing kernels may be why."""
    is_followed = other is not None and not other.is_warning and other.line > hit.line
    return hit.is_warning and is_followed and reason.code != "no_kernel_image"


def _ranked(case: Case, other: Hit | None) -> list[Cause]:
    """A symptom that a cause accounts for is left out, and a hint wherever there is more."""
    causes: dict[str, Cause] = {}
    warnings: set[str] = set()
    for weight in get_args(Weight):
        if weight == "hint" and (causes or other):
            break
        for hit in (each for each in case.hits if each.meaning["weight"] == weight):
            reasons = [each for each in _reasons(case, hit) if not _was_survived(hit, each, other)]
            codes = {cause.code for cause in causes.values()}
            if weight != "cause" and any(reason.code in codes for reason in reasons):
                continue
            for reason in reasons:
                if weight == "hint" and reason.certain:
                    reason = candidate(reason.code, reason.message, reason.remedy)
                cause = Cause(**reason._asdict(), line=hit.line, excerpt=hit.excerpt)
                causes.setdefault(reason.message, cause)
                if hit.is_warning:
                    warnings.add(reason.message)
    return sorted(causes.values(), key=lambda each: (not each.certain, each.message in warnings))


def _summary(case: Case, causes: Sequence[Cause], other: Hit | None) -> str:
    if causes:
        unsettled = "" if causes[0].certain else "The text does not settle the cause. "
        return unsettled + causes[0].message
    if other:
        kind = other.meaning["unrelated"]
        return f"This is no architecture problem: line {other.line} reports {kind}."
    if case.is_rocms:
        return _ROCM
    if case.hits:  # and their rules found nothing wrong
        return f"Line {case.hits[0].line} is a known warning, which does no harm on this GPU."
    return _UNRECOGNISED

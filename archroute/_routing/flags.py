"""How each compiler is told to produce a route."""

from __future__ import annotations

from archroute._model.target import Target
from archroute._routing.choice import Choice, Question
from archroute._routing.compatibility import CUBIN


def code_name(kind: str, target: Target) -> str:
    """nvcc and NVRTC say `sm_` for machine code, and `compute_` for PTX."""
    return str(target) if kind == CUBIN else f"compute_{target.short}"


def gencode(kind: str, target: Target) -> list[str]:
    return ["-gencode", f"arch=compute_{target.short},code={code_name(kind, target)}"]


def flags(question: Question, choice: Choice) -> dict[str, list[str] | None]:
    target, output = choice.target, question.output
    # nvcc and NVRTC always write their own toolkit's PTX version.
    reachable = output == CUBIN or choice.ptx == question.toolkit.ptx
    return {
        "ptxas": [f"--gpu-name={target}"] if output == CUBIN else None,
        "nvcc": gencode(output, target) if reachable else None,
        "nvrtc": [f"--gpu-architecture={code_name(output, target)}"] if reachable else None,
        "llvm": [f"-mcpu={target}", f"-mattr=+ptx{choice.ptx.major}{choice.ptx.minor}"],
    }

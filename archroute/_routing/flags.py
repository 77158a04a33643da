"""How each compiler is told to produce a route."""

from __future__ import annotations

from .._model.labels import Output
from .._model.record import NamedMap
from .._model.target import Target
from .choice import Choice, Question


class Flags(NamedMap[list[str] | None]):
    """Each compiler's arguments, as attributes or as a mapping; null where it cannot comply.

    Attributes:
        ptxas: For ptxas, which makes only cubins.
        nvcc: For nvcc, which writes only its own toolkit's PTX version.
        nvrtc: For NVRTC, which does the same.
        llvm: For LLVM's NVPTX back end.
    """

    __slots__ = ()

    ptxas: list[str] | None
    nvcc: list[str] | None
    nvrtc: list[str] | None
    llvm: list[str] | None


def code_name(kind: Output, target: Target) -> str:
    """nvcc and NVRTC say `sm_` for machine code, and `compute_` for PTX."""
    return str(target) if kind == "cubin" else f"compute_{target.short}"


def gencode(kind: Output, target: Target) -> list[str]:
    return ["-gencode", f"arch=compute_{target.short},code={code_name(kind, target)}"]


def flags_for(question: Question, choice: Choice) -> Flags:
    target, output = choice.target, question.output
    # nvcc and NVRTC always write their own toolkit's PTX version.
    reachable = output == "cubin" or choice.ptx == question.toolkit.ptx
    return Flags(
        {
            "ptxas": [f"--gpu-name={target}"] if output == "cubin" else None,
            "nvcc": gencode(output, target) if reachable else None,
            "nvrtc": [f"--gpu-architecture={code_name(output, target)}"] if reachable else None,
            "llvm": [f"-mcpu={target}", f"-mattr=+ptx{choice.ptx.major}{choice.ptx.minor}"],
        }
    )

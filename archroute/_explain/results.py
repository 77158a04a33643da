"""What `explain` returns."""

from __future__ import annotations

from .._model.labels import CauseCode
from .._model.record import NamedMap, Record


class Cause(Record):
    """One reason for the error.

    Attributes:
        code: The kind of cause. Codes keep their meaning, and releases may add new ones.
        message: The cause, for people. Its wording may change.
        remedy: The cure. If the cause is not certain, it includes a command that settles it.
        line: The number of the first line that shows the cause, counted from 1.
        excerpt: That line, without colours and prefixes, and cut short if it is long.
        certain: False if the text only suggests this cause, and does not prove it.
    """

    code: CauseCode
    message: str
    remedy: str
    line: int
    excerpt: str = ""
    certain: bool = True


class LogFacts(NamedMap[str | None]):
    """The facts that `explain` took from the text or from its arguments. An unknown one is null.

    Attributes:
        gpu: The GPU's compute capability; also null if the text lists several kinds of GPU.
        toolkit: The CUDA release of the compiler.
        driver: The newest CUDA version that the driver supports.
        target: What the code was being compiled for, such as sm_121a.
        arch_list: What a library was built for, such as "sm_80 sm_90 compute_90".
    """

    __slots__ = ()

    gpu: str | None
    toolkit: str | None
    driver: str | None
    target: str | None
    arch_list: str | None


class Explanation(Record):
    """What a pasted error or log means.

    Attributes:
        summary: The answer in a sentence or two. It is given even if no cause was found.
        causes: The likeliest first; empty if the error is of another kind, or is not recognised.
        unrelated: The kind of a known error that is not about architectures, as "out of memory".
        facts: The GPU, toolkit, driver, target and build list that the answer rests on.
    """

    summary: str
    causes: tuple[Cause, ...]
    unrelated: str | None
    facts: LogFacts

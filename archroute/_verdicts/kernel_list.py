"""The kernels of a file, as one GPU gets them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import cast, overload

from .._model.labels import KernelStatus, Limiter
from .._model.notice import Notice, WithNotices, notice
from .._model.problem import Problem
from .._model.record import FrozenMap, Record
from .._model.text import quote
from .kernel_names import outline
from .signatures import Signatures


class _Demangled:
    """A field that is worked out when it is read."""

    def __get__(self, kernel: Kernel | None, owner: object = None) -> str:
        if kernel is None:
            return ""
        signatures: Signatures = vars(kernel).get("_signatures") or Signatures([kernel.name])
        return signatures.of(kernel.name)


class Kernel(Record):
    """One kernel. Its figures are null unless it is `native`, since only a cubin records them.

    Attributes:
        name: Its symbol, as in the file.
        demangled: Its C++ signature, as c++filt gives it; or an outline, where that gives none.
        status: `native` if the GPU loads a cubin with it, `jit` if the driver compiles it from
            PTX, `missing` if it does neither, and `unsure` if that cannot be told.
        file: The file or archive member that it is in.
        target: That of the image that the GPU loads; if it is missing, of one that has it.
        registers: Registers for each thread.
        static_smem: Bytes of shared memory that it declares, without the driver's reserve.
        stack_bytes: Bytes of stack for each thread; null too where recursion leaves no bound.
        max_threads: The largest block that launches, by its registers and its launch bounds.
        required_threads: The only block size that it takes, where it has `.reqntid`.
        barriers: The named barriers that it uses.
        code_bytes: The size of its code. A few hundred bytes can be a body that was compiled out.
        threads: The block size that the next three are for: as asked, or else `max_threads`.
        blocks_per_sm: The blocks that one SM holds; 0 if that launch would be refused.
        occupancy: Their warps, as a share of what an SM can hold, from 0 to 1.
        limited_by: The limit that binds.
    """

    name: str
    demangled: str = cast(str, _Demangled())
    status: KernelStatus
    file: str
    target: str
    registers: int | None = None
    static_smem: int | None = None
    stack_bytes: int | None = None
    max_threads: int | None = None
    required_threads: int | None = None
    barriers: int | None = None
    code_bytes: int | None = None
    threads: int | None = None
    blocks_per_sm: int | None = None
    occupancy: float | None = None
    limited_by: Limiter | None = None

    _not_compared = ("demangled",)

    @property
    def loads(self) -> bool:
        """Whether it is `native` or `jit`."""
        return self.status in ("native", "jit")

    def _matches(self, text: str) -> bool:
        """An outline has lost most of a name, so there each word is looked for in the symbol."""
        text, symbol = text.strip().lower(), self.name.lower()
        if text in symbol or text in self.demangled.lower():
            return True
        words = re.findall(r"\w+", text)
        is_outline = self.demangled == outline(self.name) != self.name
        return is_outline and bool(words) and all(word in symbol for word in words)

    def _among(self, signatures: Signatures) -> Kernel:
        """The kernels of one list are demangled together."""
        vars(self)["_signatures"] = signatures
        return self


class KernelList(WithNotices, Sequence[Kernel]):
    """A file's kernels for one GPU. It is a sequence of them, too.

    Attributes:
        path: What was read.
        gpu: The compute capability.
        gpu_name: The GPU as it was given.
        driver: The driver's CUDA version; null where the newest was assumed.
        dynamic_smem: The bytes of dynamic shared memory that each occupancy assumes, with the
            opt-in where they need it. A file does not record them.
        complete: Whether all was read. If not, `problems` says what was not.
        counts: How many kernels have each status, before any were filtered out.
        problems: What was not read, a binary for another CPU, and why kernels are missing or
            unsure.
        warnings: The notices as text.
        notices: What the answer assumed or left out.
        kernels: In the order of the files.
    """

    path: str
    gpu: str
    gpu_name: str
    driver: str | None
    dynamic_smem: int
    complete: bool
    counts: FrozenMap[int]
    problems: tuple[Problem, ...]
    warnings: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    kernels: tuple[Kernel, ...]

    def keeping(self, kernels: Iterable[Kernel]) -> KernelList:
        """The same answer with only these kernels."""
        return KernelList(**{**vars(self), "kernels": tuple(kernels)})

    def _matching(self, text: str) -> KernelList:
        found = self.keeping(each for each in self if each._matches(text))
        if found.kernels:
            return found
        said = notice(
            "no_kernel_matches",
            f"No kernel in {self.path} has {quote(text)} in its name.",
            "Give a shorter part of the name, or list them all.",
            match=text,
        )
        notices = (*self.notices, said)
        changes = {"notices": notices, "warnings": tuple(map(str, notices))}
        return KernelList(**{**vars(found), **changes})

    @overload
    def __getitem__(self, index: int) -> Kernel: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Kernel, ...]: ...

    def __getitem__(self, index: int | slice) -> Kernel | tuple[Kernel, ...]:
        return self.kernels[index]

    def __iter__(self) -> Iterator[Kernel]:
        return iter(self.kernels)

    def __len__(self) -> int:
        return len(self.kernels)

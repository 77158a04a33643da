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

    `status` is "native" if the GPU loads a cubin that has the kernel, "jit" if the driver compiles
    it from PTX, "missing" if neither is so, and "unsure" if there is no guarantee.

    Attributes:
        name: Its symbol, as in the file.
        demangled: Its C++ signature as c++filt prints it, or an outline if that is not available.
        status: How the GPU gets it: "native", "jit", "missing" or "unsure".
        file: The file or archive member that it is in.
        target: The target of the loaded image. For a missing kernel, that of an image that has it.
        registers: Registers for each thread.
        static_smem: Bytes of shared memory that it declares, without the driver's reserve.
        stack_bytes: Bytes of stack for each thread; also null if recursion leaves no bound.
        max_threads: The largest block that launches, by its registers and its launch bounds.
        required_threads: The only block size that it takes, where it has `.reqntid`.
        barriers: The named barriers that it uses.
        code_bytes: The size of its code. A few hundred bytes can mean that `#if` left its body out.
        threads: The block size that its occupancy is for: the one given, or else `max_threads`.
        blocks_per_sm: The blocks that one SM holds; 0 if that launch would be refused.
        occupancy: The warps of those blocks, as a share of what an SM can hold, from 0 to 1.
        limited_by: The resource that sets `blocks_per_sm`.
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
    """A file's kernels for one GPU. You can index it and loop over it.

    A file does not record dynamic shared memory, so each occupancy assumes `dynamic_smem`, and that
    the kernel has opted in if it must.

    Attributes:
        path: What was read.
        gpu: The compute capability.
        gpu_name: The GPU as it was given.
        driver: The driver's CUDA version; null where the newest was assumed.
        dynamic_smem: The bytes of dynamic shared memory that each occupancy assumes.
        complete: Whether the whole input was read. If not, `problems` names the unread parts.
        counts: How many kernels have each status, before any were filtered out.
        problems: Unread parts, binaries for another CPU, and why kernels are missing or unsure.
        warnings: The notices as text.
        notices: What the answer assumed or left out.
        kernels: The kernels, in the order of their files.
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

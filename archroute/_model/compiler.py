"""The program that writes the PTX, where a question names one."""

from collections.abc import Mapping
from typing import NamedTuple

from .target import Target
from .version import Version


class Compiler(NamedTuple):
    name: str  # NVRTC, nvcc, Triton, LLVM or clang
    version: str
    path: str | None = None
    build: str = ""  # what tells two copies of one version apart
    # With the lowest PTX version of each. None is those of its toolkit.
    targets: Mapping[Target, Version] | None = None
    ptx_versions: tuple[Version, ...] = ()  # only LLVM has its own

    def __hash__(self) -> int:
        return hash((self.name, self.version))  # `targets` has no hash

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def is_llvm(self) -> bool:
        return self.name in ("LLVM", "clang")

    @property
    def is_triton(self) -> bool:
        return self.name == "Triton"

    @property
    def is_nvidias(self) -> bool:
        """NVRTC and nvcc are their toolkit, and write no PTX version but its own."""
        return self.name in ("NVRTC", "nvcc")

    def knows(self, target: Target) -> bool:
        return self.targets is None or target in self.targets

    def writes(self, target: Target, ptx: Version) -> bool:
        return self.targets is None or (target in self.targets and self.targets[target] <= ptx)

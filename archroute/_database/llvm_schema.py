"""The schema of `llvm.yaml`."""

from __future__ import annotations

from typing import Annotated

from pydantic import StringConstraints, model_validator

from .schema import Dotted, Strict, TargetName, Text

Major = Annotated[str, StringConstraints(pattern=r"^[1-9][0-9]$")]


class Release(Strict):
    ptx: list[Dotted] = []
    targets: dict[TargetName, Dotted] = {}
    clang_lacks: list[TargetName] = []
    clang_ptx: Dotted


class Llvm(Strict):
    evidence: Text
    flags_for: Major
    releases: dict[Major, Release]

    @model_validator(mode="after")
    def _builds_on_earlier_releases(self) -> Llvm:
        numbers = list(map(int, self.releases))
        if self.flags_for not in self.releases:
            raise ValueError("`flags_for` is not among the releases")
        if numbers != list(range(numbers[0], numbers[-1] + 1)):
            raise ValueError("`releases` must be in order, with none left out")
        targets, versions = set[str](), set[str]()
        for number, release in self.releases.items():
            targets |= release.targets.keys()
            versions |= set(release.ptx)
            named = {*release.clang_lacks, release.clang_ptx, *release.targets.values()}
            if unknown := named - targets - versions:
                raise ValueError(f"release {number} names {min(unknown)}, which it does not have")
        return self

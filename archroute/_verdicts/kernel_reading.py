"""From an open binary to its kernels. Figures are from the image that the GPU loads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from .._binaries.faults import unread
from .._binaries.image import Binary, Fatbin, Image
from .._binaries.payloads import kernel_names, text_kernels
from .._binaries.resources import Cubin, Resources
from .._binaries.source import MIB, Budget
from .._database.launch import reserve_in_cubin
from .._model.errors import Unreadable
from .._model.labels import KernelStatus, LoadVerdict
from .._model.problem import Problem
from .._model.target import Target
from .._ptx.text import decode
from .causes import ONLY_INTERMEDIATE, Cause, explain, left_out
from .contents import Code
from .loading import Loader
from .summary import Summariser
from .text_files import TextJudge, is_checked_in_part
from .whole import NEWER_TEXT, unread_problem

# Of images for other GPUs, which seldom have a kernel more and would take most of the time.
_BYTES_COMPARED = 32 * MIB
_STATUSES: dict[LoadVerdict, KernelStatus] = {
    "native": "native",
    "jit": "jit",
    "unsure": "unsure",
    "fails": "missing",
}


class Sighting(NamedTuple):
    """One kernel in one image."""

    name: str
    status: KernelStatus
    target: Target
    resources: Resources | None = None
    cause: Cause | None = None  # why it is missing or unsure
    is_static: bool = False  # so that another of its name is a different kernel


class FileKernels:
    def __init__(self, path: str, cpu: str | None) -> None:
        self.path, self.cpu = path, cpu
        self.kernels: list[Sighting] = []
        self.problems: list[Problem] = []  # of PTX text, which all its kernels share
        self.unread: Counter[Problem] = Counter()
        self.images = 0
        self.not_compared = 0  # images for other GPUs
        self.is_relocatable = self.is_text = False


class KernelReader:
    def __init__(self, loader: Loader, *, compares_all: bool) -> None:
        self._allowance = inf if compares_all else _BYTES_COMPARED
        self._loader = loader
        self._summariser = Summariser(loader.db, [loader.gpu], None)

    def read(self, binary: Binary, budget: Budget) -> FileKernels | None:
        found = FileKernels(binary.path, binary.cpu)
        if binary.ptx is not None:
            self._text(binary.ptx, found)
        for fatbin in [Fatbin((binary.cubin,), 0)] if binary.cubin else binary.fatbins:
            if not fatbin.images:
                if fatbin.other_entries:
                    found.unread[ONLY_INTERMEDIATE.problem(binary.path)] += 1
                continue
            found.images += 1
            try:
                kernels = self._fatbin(fatbin, binary, budget, found)
            except Unreadable as error:
                if budget.spent:
                    raise
                found.unread[unread_problem(unread(binary.path, error))] += 1
            else:
                budget.count_small(len(kernels))
                found.kernels += kernels
        found.kernels = _without_stand_ins(found.kernels)
        return found if found.images or found.unread else None

    def _text(self, raw: bytes, found: FileKernels) -> None:
        contents = self._summariser.text(found.path, raw)
        (codes,) = contents.fatbins
        status, cause = self._status(codes)
        found.images, found.is_text = 1, True
        found.problems = TextJudge(self._loader, None).refusals(contents)
        if found.problems:
            status = "missing"
        elif status == "jit" and is_checked_in_part(contents):
            status, cause = "unsure", NEWER_TEXT
        names = text_kernels(decode(raw).partition("\0")[0])
        found.kernels = _sightings(names, status, codes[0].target, cause)

    def _status(self, codes: tuple[Code, ...]) -> tuple[KernelStatus, Cause | None]:
        outcome = self._loader.load(codes)
        cause = explain(self._loader, outcome) if outcome.obstacle else None
        return _STATUSES[outcome.verdict], cause

    def _fatbin(
        self, fatbin: Fatbin, binary: Binary, budget: Budget, found: FileKernels
    ) -> list[Sighting]:
        codes = self._summariser.alternatives(fatbin, budget)
        if binary.cubin:
            codes = (codes[0]._replace(is_bare=True),)
        outcome = self._loader.load(codes)
        status, cause = self._status(codes)
        taken = outcome.runs or (outcome.compiles if status == "jit" else None)
        image = fatbin.images[codes.index(taken)] if taken else self._nearest(fatbin)
        if status == "native":
            kernels = list(_with_figures(image, budget, found))
        else:
            kernels = _sightings(kernel_names(image, budget), status, image.target, cause)
        seen = {each.name for each in kernels}
        for other in _others(fatbin, image):
            names = self._names(other, budget, found)
            if extra := {name: static for name, static in names.items() if name not in seen}:
                seen.update(extra)
                if taken:
                    status, cause = "missing", left_out(self._loader.gpu.capability, image.target)
                kernels += _sightings(extra, status, other.target, cause)
        return kernels

    def _names(self, other: Image, budget: Budget, found: FileKernels) -> dict[str, bool]:
        if other.size <= self._allowance:
            self._allowance -= other.size
            try:
                return kernel_names(other, budget)
            except Unreadable:
                if budget.spent:
                    raise
        found.not_compared += 1
        return {}

    def _nearest(self, fatbin: Fatbin) -> Image:
        """The one most like what this GPU would have got. A cubin is the quicker to read."""
        gpu = self._loader.gpu.capability

        def distance(image: Image) -> tuple[bool, int, int]:
            other = image.target.capability
            return image.kind != "cubin", abs(other.major - gpu.major), -other.minor

        return min(fatbin.images, key=distance)


def _sightings(
    names: dict[str, bool], status: KernelStatus, target: Target, cause: Cause | None
) -> list[Sighting]:
    return [Sighting(name, status, target, None, cause, static) for name, static in names.items()]


def _with_figures(image: Image, budget: Budget, found: FileKernels) -> Iterator[Sighting]:
    cubin = Cubin(image.payload(), budget)
    # The linker is what adds it.
    reserve = 0 if cubin.is_relocatable else reserve_in_cubin(image.target.capability)
    for name, resources in cubin.kernels(reserve):
        found.is_relocatable |= cubin.is_relocatable
        yield Sighting(name, "native", image.target, resources)


def _others(fatbin: Fatbin, read: Image) -> list[Image]:
    """A cubin speaks for the PTX that it was made from."""
    built = {image.target for image in fatbin.images if image.kind == "cubin"}
    others = (image for image in fatbin.images if image is not read)
    return [image for image in others if image.kind == "cubin" or image.target not in built]


def _without_stand_ins(kernels: list[Sighting]) -> list[Sighting]:
    """A library may keep a fatbin for each GPU, so one that loads makes up for the others."""
    seen = {each.name for each in kernels if each.status in ("native", "jit")}
    unsure = {each.name for each in kernels if each.status == "unsure"}
    kept = []
    for each in kernels:
        if each.status in ("native", "jit") or each.is_static:
            kept.append(each)
        elif each.name not in seen and (each.status == "unsure" or each.name not in unsure):
            seen.add(each.name)
            kept.append(each)
    return kept

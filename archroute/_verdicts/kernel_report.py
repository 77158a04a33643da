"""From the kernels that were read to the list for one GPU."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from .._binaries.image import UnfollowedLink, Unread
from .._binaries.resources import Resources
from .._model.labels import KernelStatus
from .._model.notice import Notice, notice
from .._model.problem import Problem
from .._model.record import FrozenMap
from .._model.text import few
from .._routing.residency import Block, Sm
from .._routing.wording import driver_misfit
from .causes import Cause, wrong_cpu
from .grouping import folded
from .kernel_list import Kernel, KernelList
from .kernel_reading import FileKernels, Sighting
from .loading import Loader
from .notices import not_assembled, of_machine
from .signatures import Signatures
from .whole import MISFITS, ONLY_STUBS, unread_problem

_MOST_CAUSES = 50  # in one file
_MOST_PATHS = 10


class KernelJudge:
    """`threads` is the block size for each occupancy; None is each kernel's largest."""

    def __init__(self, loader: Loader, threads: int | None, dynamic_smem: int) -> None:
        self._loader, self._threads, self._dynamic_smem = loader, threads, dynamic_smem
        self._sm = Sm(loader.db, loader.gpu.capability)
        self._launches: dict[tuple[object, ...], dict[str, Any]] = {}  # thousands of kernels agree

    def report(
        self,
        path: str,
        found: Sequence[FileKernels | Unread | UnfollowedLink],
        gpu_name: str,
        notices: Sequence[Notice],
    ) -> KernelList:
        gpu = self._loader.gpu
        files = [each for each in found if isinstance(each, FileKernels)]
        unread = [unread_problem(each) for each in found if not isinstance(each, FileKernels)]
        unread += [problem for file in files for problem in file.unread]
        if not unread and not any(file.kernels for file in files):
            unread = [ONLY_STUBS.problem(file.path) for file in files if file.cpu]
        signatures = Signatures(each.name for file in files for each in file.kernels)
        kernels: list[Kernel] = []
        problems: list[Problem] = []
        for file in files:
            if file.kernels and gpu.cpu and file.cpu and file.cpu != gpu.cpu:
                problems.append(wrong_cpu(file.cpu, gpu.cpu).problem(file.path))
            sightings = self._as_loaded(file)
            kernels += (self._kernel(file.path, each)._among(signatures) for each in sightings)
            problems += [*file.problems, *_causes(file.path, sightings)]
        counts = Counter(kernel.status for kernel in kernels)
        return KernelList(
            path=path,
            gpu=str(gpu.capability),
            gpu_name=gpu_name,
            driver=str(gpu.driver.cuda) if gpu.driver else None,
            dynamic_smem=self._dynamic_smem,
            complete=not unread,
            counts=FrozenMap({status: counts[status] for status in get_args(KernelStatus)}),
            problems=(*folded(unread), *folded(problems)),
            notices=(*_not_read(unread), *self._notices(files, counts), *notices),
            kernels=tuple(kernels),
        )

    def _as_loaded(self, file: FileKernels) -> list[Sighting]:
        """Nothing loads under a driver that lacks the GPU."""
        db, gpu = self._loader.db, self._loader.gpu
        misfit = gpu.driver and driver_misfit(db, gpu.capability, gpu.driver)
        if not misfit:
            return file.kernels
        cause = Cause(MISFITS[misfit.code], misfit.message, str(misfit.remedy))
        return [Sighting(each.name, "missing", each.target, cause=cause) for each in file.kernels]

    def _kernel(self, path: str, seen: Sighting) -> Kernel:
        figures: dict[str, Any] = {}
        if own := seen.resources:
            alike = (
                own.registers,
                own.shared_bytes,
                own.max_threads,
                own.required_threads,
                own.barriers,
            )
            if alike not in self._launches:
                self._launches[alike] = self._launch(own)
            figures = {"stack_bytes": own.stack_bytes, "code_bytes": own.code_bytes}
            figures |= self._launches[alike]
        return Kernel(
            name=seen.name, status=seen.status, file=path, target=str(seen.target), **figures
        )

    def _launch(self, own: Resources) -> dict[str, Any]:
        sm, bound = self._sm, own.required_threads or own.max_threads
        largest = sm.largest_block(own.registers)
        if largest and bound:
            largest = min(largest, bound)
        figures: dict[str, Any] = {
            "registers": own.registers,
            "static_smem": own.shared_bytes,
            "max_threads": largest,
            "required_threads": own.required_threads,
            "barriers": own.barriers,
        }
        threads = self._threads or own.required_threads or largest
        if not threads:
            return figures
        if own.required_threads not in (None, threads):
            bound = 0
        block = Block(
            threads, own.registers, own.shared_bytes, self._dynamic_smem, bound, own.barriers
        )
        return figures | {
            "threads": threads,
            "blocks_per_sm": sm.blocks(block),
            "occupancy": sm.share(block),
            "limited_by": next(iter(sm.binding(block)), None),
        }

    def _notices(self, files: list[FileKernels], counts: Counter[KernelStatus]) -> Iterator[Notice]:
        yield from of_machine(self._loader, relies_on_jit=bool(counts["jit"]))
        if counts["native"]:
            yield from self._sm.notices()
            yield from self._opt_in(files)
        if paths := [file.path for file in files if file.is_relocatable]:
            yield notice(
                "relocatable_code",
                f"Kernels in {few(paths, 3)} are not linked yet. They load only once they are, and "
                "what they call can then add to their figures.",
                "List the linked result.",
                paths=paths[:_MOST_PATHS],
            )
        if count := sum(file.not_compared for file in files):
            yield notice(
                "other_images_not_read",
                f"Images for other GPUs were not read ({count:,}), so a kernel that only they have "
                "is not listed.",
                "Ask for only the missing kernels, which reads all that can be read.",
                count=count,
            )
        if any(file.is_text for file in files):
            yield not_assembled("Assemble it, and list the cubin for each kernel's figures.")
        elif counts["jit"]:
            yield notice(
                "embedded_ptx_not_checked",
                "A kernel is `jit` by the target and version of its PTX. The instructions in that "
                "PTX were not checked.",
                "`archroute check` checks them in a PTX file.",
                count=counts["jit"],
            )

    def _opt_in(self, files: list[FileKernels]) -> Iterator[Notice]:
        """For the kernel with the most static shared memory, of those that have room."""
        declared = {k.resources.shared_bytes for f in files for k in f.kernels if k.resources}
        for static in sorted(declared, reverse=True):
            said = self._sm.smem_notices(Block(1, 1, static, self._dynamic_smem))
            if needed := [each for each in said if each.code == "smem_opt_in_needed"]:
                yield from needed
                return


def _causes(path: str, kernels: list[Sighting]) -> Iterator[Problem]:
    causes = Counter(each.cause for each in kernels if each.cause)
    for cause, count in causes.most_common(_MOST_CAUSES):
        message = f"{count:,} of {len(kernels):,} kernels: {cause.message}"
        yield (cause._replace(message=message) if len(kernels) > 1 else cause).problem(path)


def _not_read(unread: list[Problem]) -> Iterator[Notice]:
    if paths := list(dict.fromkeys(str(problem.file) for problem in unread)):
        yield notice(
            "kernels_not_read",
            f"The list may lack kernels of {few(paths, 3)}. {unread[0].message}",
            unread[0].remedy,
            paths=paths[:_MOST_PATHS],
        )

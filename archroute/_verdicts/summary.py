"""From an open binary to its `Contents`. Only images on which an answer rests are unpacked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice

from .._binaries import cubin
from .._binaries.image import Binary, Fatbin, Image
from .._binaries.payloads import kernel_names, ptx_header
from .._binaries.scan import Scanner
from .._binaries.source import MIB, Budget, ScanLimits
from .._database.database import Database, Toolkit
from .._database.lookup import Gpu
from .._model.errors import Unreadable
from .._ptx.assembly import refusals
from .._ptx.module import read_module
from .._routing.compatibility import cubin_links
from .contents import Alternatives, Code, Contents
from .kernel_names import KERNELS_NAMED
from .loading import Loader

_LARGEST_STUB = 4096
_LARGEST_IMAGE_NAMED = 16 * MIB


def scanner_for(
    db: Database,
    gpus: Sequence[Gpu],
    limits: ScanLimits | None = None,
    toolkit: Toolkit | None = None,
    visit: Callable[[str], None] | None = None,
) -> Scanner[Contents]:
    """What it gives can be judged for these GPUs alone. `visit` is told each path that it meets."""
    return Scanner(Summariser(db, gpus, toolkit).summarise, limits or ScanLimits(), visit)


class Summariser:
    def __init__(self, db: Database, gpus: Sequence[Gpu], toolkit: Toolkit | None) -> None:
        self._db, self._toolkit = db, toolkit
        self._loaders = [Loader(db, gpu) for gpu in dict.fromkeys(gpus)]
        # Blame needs to know what a better driver would do, too.
        self._all_loaders = [*self._loaders, *(loader.at_best for loader in self._loaders)]
        self._has_cpus = any(gpu.cpu for gpu in gpus)
        self._compiled: dict[Alternatives, set[Code | None]] = {}

    def summarise(self, binary: Binary, budget: Budget) -> Contents | None:
        if binary.ptx is not None:
            return self.text(binary.path, binary.ptx)
        fatbins: Counter[Alternatives] = Counter()
        stubs: Counter[Alternatives] = Counter()
        kernels: dict[Alternatives, tuple[str, ...]] = {}
        intermediate = 0
        for fatbin in [Fatbin((binary.cubin,), 0)] if binary.cubin else binary.fatbins:
            if not fatbin.images:
                intermediate += bool(fatbin.other_entries)
                continue
            codes = self.alternatives(fatbin, budget)
            if binary.cubin:
                codes = (codes[0]._replace(is_bare=True),)
            elif all(map(is_empty, fatbin.images)):
                stubs[codes] += 1
                continue
            fatbins[codes] += 1
            is_wanted = codes not in kernels and self._may_not_load(codes)
            if is_wanted and (names := _some_kernels(fatbin, budget)):
                kernels[codes] = names
        if binary.cpu is None and not fatbins:  # the driver is given this very file
            fatbins = stubs
        contents = Contents(
            binary.path,
            fatbins,
            stubs,
            intermediate,
            cpu=binary.cpu,
            kernels=kernels,
        )
        return contents if contents.has_device_code or self._has_cpus else None

    def text(self, path: str, raw: bytes) -> Contents:
        module, toolkit = read_module(self._db, raw), self._toolkit
        return Contents.of(path, Code("ptx", module.target, module.version, is_bare=True))._replace(
            module=module,
            refusals=refusals(toolkit, raw, module, path) if toolkit and toolkit.path else None,
        )

    def alternatives(self, fatbin: Fatbin, budget: Budget) -> Alternatives:
        headers = tuple(self._header(image, budget) for image in fatbin.images)
        compiled = self._compiled.get(headers)
        if compiled is None:
            compiled = {loader.load(headers).compiles for loader in self._all_loaders}
            self._compiled[headers] = compiled
        return tuple(
            _with_its_text(code, image) if code in compiled else code
            for code, image in zip(headers, fatbin.images, strict=True)
        )

    def _header(self, image: Image, budget: Budget) -> Code:
        version = image.version
        if version is None and any(self._toolkit_matters(each, image) for each in self._loaders):
            version = cubin.read_cubin(image.payload(), budget).version
        return Code(image.kind, image.target, version, image.packing)

    def _toolkit_matters(self, loader: Loader, image: Image) -> bool:
        """Whether this cubin could be from a toolkit that is too new for the GPU's driver."""
        newest = self._db.latest.release if image.new_abi else cubin.LAST_OLD_ABI_TOOLKIT
        return (
            loader.driver is not None
            and not loader.driver.runs_cubins_from(newest)
            and cubin_links(self._db, image.target, loader.gpu.capability)
        )

    def _may_not_load(self, codes: Alternatives) -> bool:
        return any(loader.load(codes).obstacle for loader in self._loaders)


def _with_its_text(code: Code, image: Image) -> Code:
    try:
        target, version = ptx_header(image)
    except Unreadable:
        return code._replace(text_target="unreadable")
    return code._replace(version=version, text_target=None if target == code.target else target)


def is_empty(image: Image) -> bool:
    """nvcc makes such a cubin for its link step, and for a source file with no kernel."""
    if image.kind != "cubin" or image.packing == "concat" or image.size > _LARGEST_STUB:
        return False
    try:
        return cubin.has_no_code(image.payload())
    except Unreadable:
        return False


def _some_kernels(fatbin: Fatbin, budget: Budget) -> tuple[str, ...]:
    """Names only illustrate an answer, so an image that will not give them changes nothing."""
    image = min(fatbin.images, key=lambda image: (image.kind != "cubin", image.size))
    if image.size > _LARGEST_IMAGE_NAMED:
        return ()
    try:
        return tuple(islice(kernel_names(image, budget), KERNELS_NAMED))
    except Unreadable:
        if budget.spent:
            raise
        return ()

"""What the driver does with one fatbin."""

from __future__ import annotations

from typing import NamedTuple

from archroute._artifacts.cubin import LAST_OLD_ABI_TOOLKIT
from archroute._artifacts.image import Fatbin, Image
from archroute._artifacts.report import FAILS, JIT, NATIVE, UNSURE
from archroute._database import lookup, snapshot
from archroute._database.database import Database, Entry
from archroute._database.lookup import Driver
from archroute._model.target import Capability, Target
from archroute._model.text import listing
from archroute._model.version import Version
from archroute._routing.choice import FORWARD, Question, choose
from archroute._routing.compatibility import (
    CUBIN,
    PTX,
    cubin_links,
    cubin_runs,
    preference,
    ptx_runs,
)

NO_BINARY = "CUDA_ERROR_NO_BINARY_FOR_GPU"
INVALID_PTX = "CUDA_ERROR_INVALID_PTX"
PTX_TOO_NEW = "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"


class Outcome(NamedTuple):
    verdict: str
    cause: str = ""
    remedy: str = ""
    driver_error: str | None = None
    needs_driver: Version | None = None  # the CUDA version of a driver that would load it


def is_unissued(db: Database, version: Version | None) -> bool:
    """Whether a PTX version, such as 8.9, lies between real ones and never existed."""
    real = db.ptx_versions
    return version is not None and real[0] < version < real[-1] and version not in real


class Loader:
    """One GPU under one driver. Without a driver, the newest is assumed."""

    def __init__(self, db: Database, gpu: Capability, driver: Driver | None) -> None:
        self.db, self.gpu, self.driver = db, gpu, driver

    def needs_date(self, target: Target, new_abi: bool) -> bool:
        """Whether this cubin could be from a toolkit that is too new for the driver."""
        newest = self.db.latest.release if new_abi else LAST_OLD_ABI_TOOLKIT
        return bool(
            self.driver
            and not self.driver.runs_cubins_from(newest)
            and cubin_links(self.db, target, self.gpu)
        )

    def load(self, fatbin: Fatbin, bare_ptx: bool = False) -> Outcome:
        outcome = self._pick(fatbin, bare_ptx)
        opaque = {image: packing for image in fatbin if (packing := self._too_new_packing(image))}
        if not opaque:
            return outcome
        rest = self._pick(tuple(image for image in fatbin if image not in opaque), bare_ptx)
        if rest.verdict != FAILS:
            return rest
        assert self.driver
        packing = max(opaque.values(), key=lambda each: Version.of(each["read_from"]))
        if outcome.verdict == FAILS:  # unpacking would not help, so the deeper cause is given
            return outcome._replace(driver_error=packing["driver_error"] or outcome.driver_error)
        needed = Version.of(packing["read_from"])
        certain = self.driver.cuda <= Version.of(packing["refused_until"])
        return Outcome(
            FAILS if certain else UNSURE,
            f"The code for GPU {self.gpu} was packed with {packing['option']}, which {self.driver} "
            f"{'does' if certain else 'may'} not read.",
            f"Install {lookup.driver_name(self.db, needed)}, or build without that option.",
            packing["driver_error"] if certain else None,
            needed,
        )

    def _too_new_packing(self, image: Image) -> Entry | None:
        if self.driver is None or image.packing is None:
            return None
        packing: Entry = snapshot.table("ecosystem")["fatbin_packings"][image.packing]
        return packing if self.driver.cuda < Version.of(packing["read_from"]) else None

    def _pick(self, fatbin: Fatbin, bare_ptx: bool) -> Outcome:
        db, gpu = self.db, self.gpu
        cubins = [i for i in fatbin if i.kind == CUBIN and cubin_links(db, i.target, gpu)]
        loadable = [image for image in cubins if self._driver_reads(image)]
        if any(cubin_runs(db, image.target, gpu) for image in loadable):
            return Outcome(NATIVE)
        # The driver takes the closest PTX, and tries no other if that one is too new for it.
        ptx = max(
            (i for i in fatbin if i.kind == PTX and ptx_runs(db, i.target, gpu, self.driver)),
            key=lambda image: preference(db, image.target),
            default=None,
        )
        if ptx and self._driver_reads(ptx):
            return Outcome(JIT)
        if loadable:
            return Outcome(
                UNSURE,
                f"NVIDIA does not guarantee that a desktop {loadable[0].target} cubin runs on "
                f"Jetson GPU {gpu}.",
                f"Add {Target(gpu)} or plain PTX to the build, to make it sure.",
            )
        if cubins:
            return self._cubin_too_new(cubins[0])
        if ptx:
            return self._ptx_too_new(ptx)
        if not bare_ptx:
            return self._no_match(fatbin, NO_BINARY)
        # A bare module's version is read before its target.
        known = self._driver_reads(fatbin[0]) and not is_unissued(db, fatbin[0].version)
        return self._no_match(fatbin, INVALID_PTX if known else PTX_TOO_NEW)

    def _driver_reads(self, image: Image) -> bool:
        if self.driver is None or image.version is None:
            return True
        if image.kind == CUBIN:
            return self.driver.runs_cubins_from(image.version)
        return image.version <= self.driver.ptx

    def _cubin_too_new(self, image: Image) -> Outcome:
        assert image.version and self.driver
        needed = Version(image.version.major, 0)
        return Outcome(
            FAILS,
            f"The {image.target} cubin is from CUDA {needed.major}, too new for {self.driver}.",
            f"Install {lookup.driver_name(self.db, needed)}, or use a build for CUDA "
            f"{self.driver.cuda.major}.",
            needs_driver=needed,
        )

    def _ptx_too_new(self, image: Image) -> Outcome:
        assert image.version and self.driver
        if not self.driver.exact or self.driver.cuda > max(self.db.releases):
            cause = f"The driver and PTX {image.version} are both newer than the database."
            return Outcome(UNSURE, cause, lookup.LEARN_HINT)
        needed = lookup.first_release_reading(self.db, image.version)
        return Outcome(
            FAILS,
            f"The {image.target} PTX applies, and its version {image.version} is too new for "
            f"{self.driver}, which compiles up to {self.driver.ptx}.",
            f"Install {lookup.driver_name(self.db, needed)}, or build with CUDA {self.driver.cuda} "
            f"or older, or add a cubin for GPU {self.gpu}.",
            PTX_TOO_NEW,
            needed,
        )

    def _no_match(self, fatbin: Fatbin, driver_error: str) -> Outcome:
        held = dict.fromkeys(f"{i.target}{' PTX' * (i.kind == PTX)}" for i in fatbin)
        toolkit = self.db.newest_toolkit_for(self.gpu)
        own = choose(self.db, Question(self.gpu, toolkit, portability=FORWARD))
        remedy = "Use a build that has plain PTX."
        if own:
            releases = self.db.releases_with(own.target)
            remedy = (
                f"Use a build for {own.target}, which CUDA {releases[0]} to {releases[-1]} "
                f"can make; `archroute plan {self.gpu}` gives the build list."
            )
        cause = f"GPU {self.gpu} runs none of {listing(list(held)[:20])}."
        if len(held) == 1:
            cause = f"GPU {self.gpu} does not run {next(iter(held))}."
        return Outcome(FAILS, cause, remedy, driver_error)

"""What the driver does with one fatbin. `causes` puts the outcome in words."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from .._database import lookup
from .._database.database import Database
from .._database.lookup import Gpu
from .._database.tables import Packing, ecosystem
from .._model.labels import DriverError, LoadVerdict, Obstacle
from .._model.version import Version
from .._routing.compatibility import cubin_links, ptx_runs
from .._routing.drivers import last_driver
from .._routing.picking import picked
from .contents import Alternatives, Code


class Outcome(NamedTuple):
    verdict: LoadVerdict
    obstacle: Obstacle | None = None
    culprits: Alternatives = ()  # the images that the obstacle is about
    driver_error: DriverError | None = None
    needs_driver: Version | None = None  # the CUDA version of a driver that would load it
    compiles: Code | None = None  # the PTX that the driver turns to
    runs: Code | None = None  # the cubin that it takes


class Loader:
    """One machine's driver. Where none was given, it is the newest that drives the GPU."""

    def __init__(self, db: Database, gpu: Gpu) -> None:
        self.db, self.gpu = db, gpu
        self.driver = gpu.driver or last_driver(db, gpu.capability)
        self._outcomes: dict[Alternatives, Outcome] = {}

    @cached_property
    def at_best(self) -> Loader:
        """The same GPU with the newest driver, set up as it comes."""
        return Loader(self.db, self.gpu._replace(driver=None, forces_jit=False, disables_jit=False))

    def load(self, fatbin: Alternatives) -> Outcome:
        if (outcome := self._outcomes.get(fatbin)) is None:
            outcome = self._outcomes[fatbin] = self._unpack_and_pick(fatbin)
        return outcome

    def is_drivers_fault(self, fatbin: Alternatives) -> bool:
        return self.load(fatbin).verdict == "fails" and self.at_best.load(fatbin).verdict != "fails"

    def _unpack_and_pick(self, fatbin: Alternatives) -> Outcome:
        outcome, driver = self._pick(fatbin), self.driver
        if driver is None:
            return outcome
        sealed = [code for code in fatbin if code.packing and driver.cuda < _read_from(code)]
        if not sealed:
            return outcome
        rest = self._pick(tuple(code for code in fatbin if code not in sealed))
        if rest.verdict != "fails":
            return rest
        newest = max(sealed, key=_read_from)
        error = packing_of(newest)["driver_error"]
        if outcome.verdict == "fails":  # unpacking would not help, so the deeper cause is given
            return outcome._replace(driver_error=error or outcome.driver_error)
        obstacle: Obstacle = "packing_too_new_for_driver"
        if driver.cuda <= Version.of(packing_of(newest)["refused_until"]):
            return Outcome("fails", obstacle, (newest,), error, _read_from(newest))
        return Outcome("unsure", obstacle, (newest,), None, _read_from(newest))

    def _pick(self, fatbin: Alternatives) -> Outcome:
        db, gpu = self.db, self.gpu.capability
        suited = [c for c in fatbin if c.kind == "cubin" and cubin_links(db, c.target, gpu)]
        cubins = [code for code in suited if code.is_bare or not self.gpu.forces_jit]
        loadable = [code for code in cubins if self._reads(code)]
        if best := picked(db, gpu, (code.target for code in loadable)):
            return Outcome("native", runs=next(code for code in loadable if code.target == best))
        # The driver takes the closest PTX, and tries no other if that one is too new for it.
        ptx = max(
            (c for c in fatbin if c.kind == "ptx" and ptx_runs(db, c.target, gpu, self.driver)),
            key=lambda code: db.present_target(code.target).rank,
            default=None,
        )
        compiled = self._compile(ptx) if ptx else None
        if compiled and compiled.verdict == "jit":
            outcome = compiled
        elif loadable:
            outcome = Outcome("unsure", "not_guaranteed_on_jetson", (loadable[0],))
        elif cubins:
            outcome = _cubin_too_new(cubins[0])
        elif compiled:
            outcome = compiled
        elif suited:
            outcome = Outcome("fails", "jit_forced", (suited[0],), "CUDA_ERROR_NO_BINARY_FOR_GPU")
        else:
            outcome = Outcome("fails", "no_kernel_image", fatbin, self._error_for_none(fatbin))
        return outcome._replace(compiles=ptx)

    def _compile(self, ptx: Code) -> Outcome:
        if self.gpu.disables_jit:
            return Outcome("fails", "jit_disabled", (ptx,), "CUDA_ERROR_JIT_COMPILATION_DISABLED")
        if not self._reads(ptx):
            return self._ptx_too_new(ptx)
        if ptx.text_target == "unreadable":
            return Outcome("unsure", "ptx_not_read", (ptx,))
        text = ptx.text_target
        if text and not ptx_runs(self.db, text, self.gpu.capability, self.driver):
            return Outcome("fails", "ptx_for_other_gpu", (ptx,), "CUDA_ERROR_INVALID_PTX")
        return Outcome("jit")

    def _reads(self, code: Code) -> bool:
        if self.driver is None or code.version is None:
            return True
        if code.kind == "cubin":
            return self.driver.runs_cubins_from(code.version)
        return code.version <= self.driver.ptx

    def _ptx_too_new(self, code: Code) -> Outcome:
        assert code.version and self.driver
        if not self.driver.exact or self.driver.cuda > max(self.db.releases):
            return Outcome("unsure", "newer_than_database", (code,))
        needed = lookup.first_release_reading(self.db, code.version)
        return Outcome(
            "fails", "ptx_too_new_for_driver", (code,), "CUDA_ERROR_UNSUPPORTED_PTX_VERSION", needed
        )

    def _error_for_none(self, fatbin: Alternatives) -> DriverError:
        code = next((each for each in fatbin if each.is_bare and each.kind == "ptx"), None)
        if code is None:
            return "CUDA_ERROR_NO_BINARY_FOR_GPU"
        # The driver reads a bare module's version before its target.
        if code.version and (not self._reads(code) or self.db.never_issued(code.version)):
            return "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"
        return "CUDA_ERROR_INVALID_PTX"


def packing_of(code: Code) -> Packing:
    assert code.packing
    return ecosystem()["fatbin_packings"][code.packing]


def _read_from(code: Code) -> Version:
    return Version.of(packing_of(code)["read_from"])


def _cubin_too_new(code: Code) -> Outcome:
    assert code.version
    needed = Version(code.version.major, 0)
    return Outcome("fails", "cubin_too_new_for_driver", (code,), needs_driver=needed)

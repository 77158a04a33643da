"""What the driver does with one fatbin. `causes` puts the outcome in words."""

from __future__ import annotations

from typing import NamedTuple

from .._database import lookup
from .._database.database import Database
from .._database.lookup import Driver, Gpu
from .._database.tables import Packing, ecosystem
from .._model.labels import DriverError, LoadVerdict, Obstacle
from .._model.version import Version
from .._routing.compatibility import cubin_links, cubin_runs, preference, ptx_runs
from .contents import Alternatives, Code


class Outcome(NamedTuple):
    verdict: LoadVerdict
    obstacle: Obstacle | None = None
    culprits: Alternatives = ()  # the images that the obstacle is about
    driver_error: DriverError | None = None
    needs_driver: Version | None = None  # the CUDA version of a driver that would load it


def load(db: Database, gpu: Gpu, fatbin: Alternatives, *, bare_ptx: bool = False) -> Outcome:
    outcome = _pick(db, gpu, fatbin, bare_ptx)
    driver = gpu.driver
    if driver is None:
        return outcome
    sealed = [code for code in fatbin if code.packing and driver.cuda < _read_from(code)]
    if not sealed:
        return outcome
    rest = _pick(db, gpu, tuple(code for code in fatbin if code not in sealed), bare_ptx)
    if rest.verdict != "fails":
        return rest
    newest = max(sealed, key=_read_from)
    error = packing_of(newest)["driver_error"]
    if outcome.verdict == "fails":  # unpacking would not help, so the deeper cause is given
        return outcome._replace(driver_error=error or outcome.driver_error)
    if driver.cuda <= Version.of(packing_of(newest)["refused_until"]):
        return Outcome("fails", "packing_too_new_for_driver", (newest,), error, _read_from(newest))
    return Outcome("unsure", "packing_too_new_for_driver", (newest,), None, _read_from(newest))


def packing_of(code: Code) -> Packing:
    assert code.packing
    return ecosystem()["fatbin_packings"][code.packing]


def _read_from(code: Code) -> Version:
    return Version.of(packing_of(code)["read_from"])


def _pick(db: Database, gpu: Gpu, fatbin: Alternatives, bare_ptx: bool) -> Outcome:
    capability, driver = gpu.capability, gpu.driver
    cubins = [c for c in fatbin if c.kind == "cubin" and cubin_links(db, c.target, capability)]
    loadable = [code for code in cubins if _reads(driver, code)]
    if any(cubin_runs(db, code.target, capability) for code in loadable):
        return Outcome("native")
    # The driver takes the closest PTX, and tries no other if that one is too new for it.
    ptx = max(
        (c for c in fatbin if c.kind == "ptx" and ptx_runs(db, c.target, capability, driver)),
        key=lambda code: preference(db, code.target),
        default=None,
    )
    if ptx and _reads(driver, ptx):
        return Outcome("jit")
    if loadable:
        return Outcome("unsure", "not_guaranteed_on_jetson", (loadable[0],))
    if cubins:
        return _cubin_too_new(cubins[0])
    if ptx:
        return _ptx_too_new(db, driver, ptx)
    error = _bare_ptx_error(db, driver, fatbin[0]) if bare_ptx else "CUDA_ERROR_NO_BINARY_FOR_GPU"
    return Outcome("fails", "no_kernel_image", fatbin, error)


def _reads(driver: Driver | None, code: Code) -> bool:
    if driver is None or code.version is None:
        return True
    if code.kind == "cubin":
        return driver.runs_cubins_from(code.version)
    return code.version <= driver.ptx


def _cubin_too_new(code: Code) -> Outcome:
    assert code.version
    needed = Version(code.version.major, 0)
    return Outcome("fails", "cubin_too_new_for_driver", (code,), needs_driver=needed)


def _ptx_too_new(db: Database, driver: Driver | None, code: Code) -> Outcome:
    assert code.version and driver
    if not driver.exact or driver.cuda > max(db.releases):
        return Outcome("unsure", "newer_than_database", (code,))
    needed = lookup.first_release_reading(db, code.version)
    return Outcome(
        "fails", "ptx_too_new_for_driver", (code,), "CUDA_ERROR_UNSUPPORTED_PTX_VERSION", needed
    )


def _bare_ptx_error(db: Database, driver: Driver | None, code: Code) -> DriverError:
    """The driver reads a bare module's version before its target."""
    assert code.version
    if _reads(driver, code) and not db.never_issued(code.version):
        return "CUDA_ERROR_INVALID_PTX"
    return "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"

"""What is at fault (GPU, driver, toolkit or package), and the fix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from archroute._artifacts.loading import Loader
from archroute._artifacts.report import FAILS, JIT, UNSURE
from archroute._database import lookup
from archroute._doctor.packages import Package, failing, kernels, oldest, users
from archroute._errors import InvalidInput, NoRoute
from archroute._model.record import Record
from archroute._routing.choice import Question
from archroute._routing.compatibility import driver_cautions
from archroute._routing.router import find_route
from archroute._session import Session
from archroute.integrations._assembler import TritonNeeds

OK, NOTE, FAULT = "ok", "note", "fault"


class Finding(Record):
    subject: str
    status: str  # ok, note or fault
    message: str
    at_fault: str | None = None  # gpu, driver, toolkit or package
    remedy: str | None = None


class Diagnosis(Record):
    gpu: str
    driver: str | None
    healthy: bool
    at_fault: tuple[str, ...]
    findings: tuple[Finding, ...]


def diagnose(session: Session, loader: Loader, packages: Sequence[Package]) -> Diagnosis:
    findings = (
        _driver(loader),
        *_triton(session, loader),
        *_assemblers(session, loader),
        *(finding for each in packages for finding in _package(each, packages, loader)),
    )
    at_fault = tuple(dict.fromkeys(f.at_fault for f in findings if f.at_fault))
    return Diagnosis(
        gpu=str(loader.gpu),
        driver=str(loader.driver.cuda) if loader.driver else None,
        healthy=not at_fault,
        at_fault=at_fault,
        findings=findings,
    )


def _fault(subject: str, culprit: str, message: str, remedy: str) -> Finding:
    return Finding(subject=subject, status=FAULT, message=message, at_fault=culprit, remedy=remedy)


def _driver(loader: Loader) -> Finding:
    db, gpu, driver = loader.db, loader.gpu, loader.driver
    if driver is None:
        return Finding(subject="driver", status=NOTE, message="Not checked; give it with --driver.")
    cautions = driver_cautions(db, gpu, driver)
    # A driver that is already driving the GPU is not too old for it.
    if cautions and driver.exact and not driver.local:
        remedy = f"Install {lookup.driver_name(db, db.releases_for(gpu)[0])}."
        return _fault("driver", "driver", cautions[0], remedy)
    return Finding(
        subject="driver", status=OK, message=f"CUDA {driver.cuda}, PTX up to {driver.ptx}."
    )


def _triton(session: Session, loader: Loader) -> Iterator[Finding]:
    needs = TritonNeeds(session, loader.gpu, loader.driver)
    if needs.triton is None:
        return
    subject = "Triton's ptxas"
    try:
        found = needs.environment()
    except (NoRoute, InvalidInput) as error:
        yield _fault(subject, "toolkit", error.message, error.remedy)
        return
    if found.variables:
        driver = f" --driver {loader.driver.cuda}" if loader.driver else ""
        settings = ", ".join(f"{name} to {path}" for name, path in found.variables.items())
        remedy = f'Run: eval "$(archroute env {loader.gpu}{driver})". It sets {settings}.'
        yield _fault(subject, "toolkit", found.reason, remedy)
    else:
        yield Finding(subject=subject, status=OK, message=f"{found.reason} ({found.ptxas})")


def _assemblers(session: Session, loader: Loader) -> Iterator[Finding]:
    """Only the one that ARCHROUTE_PTXAS names can be at fault: nothing need use the others."""
    found, broken = session.machine.toolchains()
    for warning in broken:
        yield Finding(subject="ptxas", status=NOTE, message=warning)
    try:
        pinned = session.machine.pinned()
    except InvalidInput as error:
        pinned = None
        yield _fault("ptxas", "toolkit", error.message, error.remedy)
    toolkits = {one.path: one for one in (*filter(None, [pinned]), *(f.toolkit for f in found))}
    for path, toolkit in toolkits.items():
        subject = f"ptxas {toolkit.build}"
        try:
            route = find_route(loader.db, Question(loader.gpu, toolkit, loader.driver))
        except NoRoute as error:
            message = f"{error.message} ({path})"
            if toolkit == pinned:
                yield _fault(subject, "toolkit", message, error.remedy)
            else:
                yield Finding(subject=subject, status=NOTE, message=message, remedy=error.remedy)
            continue
        yield Finding(
            subject=subject,
            status=NOTE if route.degraded else OK,
            message=f"Builds {route.target}{', degraded' * route.degraded}. ({path})",
            remedy=route.warnings[0] if route.degraded else None,
        )


def _package(package: Package, packages: Sequence[Package], loader: Loader) -> Iterator[Finding]:
    subject = f"{package.name} {package.version}"
    for contents in package.contents:
        if contents.error:
            message = f"Cannot read {contents.path}: {contents.error}."
            yield Finding(
                subject=subject,
                status=NOTE,
                message=message,
                remedy="Check it with `archroute check`, or reinstall it.",
            )
    if not (fatbins := kernels(package.contents)):
        return
    refused = failing(package, loader)
    if not refused:
        verdicts = [loader.load(fatbin).verdict for fatbin in fatbins.elements()]
        parts = {JIT: "through PTX", UNSURE: "without a guarantee", FAILS: "are for other GPUs"}
        details = [f"{n} {text}" for key, text in parts.items() if (n := verdicts.count(key))]
        message = f"{len(verdicts) - verdicts.count(FAILS)} of {len(verdicts)} fatbins load"
        status = NOTE if UNSURE in verdicts else OK
        yield Finding(subject=subject, status=status, message="; ".join([message, *details]) + ".")
        return
    with_newest_driver = failing(package, Loader(loader.db, loader.gpu, None))
    if not with_newest_driver:
        failed = max(map(loader.load, refused), key=lambda outcome: bool(outcome.needs_driver))
        yield _fault(subject, "driver", failed.cause, failed.remedy)
        return
    failed = loader.load(with_newest_driver[0])
    first = oldest(with_newest_driver)
    # PyTorch needs cuSPARSELt installed, and does without it on GPUs that are too old for it.
    served = [u.name for u in users(package, packages) if not failing(u, loader)]
    if loader.gpu < first and served and not package.has_modules:
        message = f"Serves only GPU {first} and newer; {served[0]} has its own code for this one."
        yield Finding(subject=subject, status=NOTE, message=message)
    elif loader.gpu < first:
        remedy = f"Install an older build of {package.name}, or use a newer GPU. {failed.remedy}"
        yield _fault(subject, "gpu", f"It starts at GPU {first}. {failed.cause}", remedy)
    else:
        remedy = f"Upgrade or rebuild {package.name}. {failed.remedy}"
        yield _fault(subject, "package", failed.cause, remedy)

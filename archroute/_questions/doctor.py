"""Is this Python environment healthy for that GPU?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .._database import lookup
from .._environment import cpu_builds, findings
from .._environment.diagnosis import Diagnosis, health
from .._environment.link_findings import giving_way, link_findings
from .._environment.package_findings import PackageFindings
from .._environment.reading import Reading, read_environment
from .._environment.scanning import Scanned, scan
from .._environment.start_findings import Startup
from .._host.assemblers import Assemblers
from .._host.python import Python
from .._model.errors import InvalidInput
from .._model.finding import Finding
from .._verdicts.loading import Loader
from .._verdicts.summary import scanner_for
from ..integrations._compilers import COMPILERS, MACHINE_COMPILERS
from .machines import Machine
from .progress import Progress, no_progress
from .session import Session

__all__ = ["Diagnosis", "ask_doctor"]  # stored diagnoses name this module

_NEVER_CHECKED = (
    "What shows only when a program runs: no package was imported and no kernel launched. That "
    "includes kernels that a package downloads, libraries that an unknown one opens by name, and "
    "each package's own tests."
)


def ask_doctor(
    session: Session,
    *,
    machines: Sequence[Machine],
    python: Python,
    progress: Progress = no_progress,
    may_fork: bool = False,
) -> list[Diagnosis]:
    """One diagnosis for each machine, from one reading of the packages."""
    startup = None
    if any(machine.card for machine in machines):
        startup = Startup.tried(python.executable, session.devices.inventory().driver_version)
        machines = [_as_started(session, machine, startup) for machine in machines]
    scanner = scanner_for(session.db, [machine.gpu for machine in machines])

    def scan_all(paths: list[str]) -> dict[str, Scanned]:
        scanned = {}
        with progress("Reading packages", len(paths)) as advance:
            for path, found in scan(scanner, paths, may_fork=may_fork):
                scanned[path] = found
                advance()
        return scanned

    reading = read_environment(session.db, python, scan_all)
    assemblers = Assemblers(session.db, python)

    def diagnose(machine: Machine) -> Diagnosis:
        found = [findings.of_driver(session.db, machine.gpu)]
        if startup and machine.card:
            found.append(startup.finding(machine.card))
        in_use = _of_environment(session, machine, python, reading, assemblers)
        found += findings.of_assemblers(session.db, machine.gpu, assemblers.listing())
        for examine in MACHINE_COMPILERS:
            found += examine(session.db, machine.gpu, python, assemblers)
        found += in_use
        at_fault = tuple(dict.fromkeys(each.at_fault for each in found if each.at_fault))
        return Diagnosis(
            python=python.executable,
            gpu=str(machine.gpu.capability),
            gpu_name=machine.name,
            driver=str(machine.gpu.driver.cuda) if machine.gpu.driver else None,
            health=health(found, uses_cuda=bool(in_use)),
            healthy=not at_fault,
            at_fault=at_fault,
            findings=tuple(found),
            not_checked=(*_gaps(machine, uses_cuda=bool(in_use)), *reading.gaps(), _NEVER_CHECKED),
        )

    return list(map(diagnose, machines))


def _as_started(session: Session, machine: Machine, startup: Startup) -> Machine:
    """Packages meet the libcuda that works. One that does not has to give way to the kernel's."""
    gpu, version = machine.gpu, startup.cuda or startup.kernel_driver
    if not (machine.card and version) or (gpu.driver and not gpu.driver.local):
        return machine
    try:
        driver = lookup.driver(session.db, str(version))._replace(local=True)
    except InvalidInput:
        return machine
    return machine._replace(gpu=gpu._replace(driver=driver))


def _of_environment(
    session: Session, machine: Machine, python: Python, reading: Reading, assemblers: Assemblers
) -> list[Finding]:
    db, gpu = session.db, machine.gpu
    product = machine.card.name if machine.card else machine.name
    kernels = PackageFindings(Loader(db, gpu), reading.installed, python, product)
    of_kernels = [finding for each in reading.installed for finding in kernels.of(each)]
    of_cpu_builds = cpu_builds.findings(db, gpu, python, reading.installed)
    of_links = link_findings(db, gpu, python, reading.linkage, reading.copies)
    return [
        *(each for examine in COMPILERS for each in examine(db, gpu, python, assemblers)),
        *giving_way([*of_cpu_builds, *of_links], of_kernels),
        *of_kernels,
    ]


def _gaps(machine: Machine, uses_cuda: bool) -> Iterator[str]:
    if not uses_cuda:
        yield "Any other environment. Nothing in this one uses CUDA: name yours with --python."
    if machine.card is None:
        yield "Whether CUDA starts: that is tried only for a local GPU, such as cuda:0."
    if machine.gpu.driver is None:
        yield "The driver: none was given, so the newest for the GPU is assumed."

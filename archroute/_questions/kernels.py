"""Which kernels does this file give that GPU, and what does each of them take?"""

from __future__ import annotations

from .._binaries.scan import Scanner
from .._binaries.source import ScanLimits
from .._model.errors import InvalidInput
from .._model.text import quote
from .._verdicts.kernel_list import KernelList
from .._verdicts.kernel_reading import KernelReader
from .._verdicts.kernel_report import KernelJudge
from .._verdicts.layout import Layout
from .._verdicts.loading import Loader
from ..kernel._values import integer
from .machines import machines
from .progress import Progress, no_progress
from .session import GpuName, Session, VersionName
from .sources import Source, scan


def ask_kernels(
    session: Session,
    *,
    source: Source,
    gpu: GpuName | None,
    driver: VersionName | None = None,
    threads: int | None = None,
    dynamic_smem: int = 0,
    missing: bool = False,
    match: str | None = None,
    label: str | None = None,
    limits: ScanLimits | None = None,
    progress: Progress = no_progress,
) -> KernelList:
    """`missing` and `match` narrow the list. `label` stands for the path in the answer."""
    if not isinstance(match, str | None):
        raise InvalidInput(f"match is {quote(match)}.", "Give a part of a kernel's name, as text.")
    (machine,) = machines(session, [gpu], driver)
    loader, layout = Loader(session.db, machine.gpu), Layout()
    judge = KernelJudge(
        loader,
        threads=None if threads is None else integer(threads, "threads"),
        dynamic_smem=integer(dynamic_smem, "dynamic_smem", 0),
    )
    with progress("Reading files", None) as advance:

        def visit(path: str) -> None:
            layout.visit(path)
            advance()

        reader = KernelReader(loader, compares_all=missing)
        scanner = Scanner(reader.read, limits or ScanLimits(), visit)
        label, found = scan(scanner, source, label)
    present = {each.path for each in found}
    kept = [each for each in found if not layout.is_intermediate(each.path, present)]
    listed = judge.report(label, kept, machine.name, machine.notices)
    if match:
        listed = listed._matching(match)
    if missing:
        listed = listed.keeping(each for each in listed if not each.loads)
    return listed

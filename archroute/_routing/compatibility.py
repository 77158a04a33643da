"""Which code runs on which GPU. This is the only copy of that rule."""

from __future__ import annotations

from .._database.database import Database
from .._database.lookup import Driver
from .._model.labels import Output
from .._model.target import FAMILY, PLAIN, SPECIFIC, SUFFIXES, Capability, Target


def cubin_links(db: Database, target: Target, gpu: Capability) -> bool:
    """Whether the machine code suits the GPU, as nvlink judges it."""
    built_for, gpu = db.present_name(target.capability), db.present_name(gpu)
    if built_for == gpu:
        return True
    entry = db.architectures.get(built_for)
    if entry and not entry["cubins_run_elsewhere"]:
        return False
    return target.suffix != SPECIFIC and _later_in_major(built_for, gpu)


def cubin_runs(db: Database, target: Target, gpu: Capability) -> bool:
    """Whether it is also guaranteed to run: on Jetson, only the GPU's own cubins are."""
    gpu = db.present_name(gpu)
    entry = db.architectures.get(gpu)
    if entry and entry["jetson"]:
        return db.present_name(target.capability) == gpu
    return cubin_links(db, target, gpu)


def ptx_runs(db: Database, target: Target, gpu: Capability, driver: Driver | None = None) -> bool:
    """Whether PTX for `target` compiles for the GPU, leaving its `.version` aside."""
    written_for, gpu = db.present_name(target.capability), db.present_name(gpu)
    if written_for == gpu:
        return True
    if target.suffix == PLAIN:
        return target.capability <= name_under(db, gpu, driver)
    return target.suffix == FAMILY and _later_in_major(written_for, gpu)


def runs(
    db: Database, kind: Output, target: Target, gpu: Capability, driver: Driver | None = None
) -> bool:
    return cubin_runs(db, target, gpu) if kind == "cubin" else ptx_runs(db, target, gpu, driver)


def runs_on(db: Database, kind: Output, target: Target) -> list[Capability]:
    return [gpu for gpu in db.architectures if runs(db, kind, target, gpu)]


def preference(db: Database, target: Target) -> tuple[int, Capability]:
    """A sort key for targets that all run on one GPU: the most capable is the greatest."""
    return SUFFIXES.index(target.suffix), db.present_name(target.capability)


def extends(db: Database, target: Target, base: Target) -> bool:
    """Whether `target` offers every instruction that `base` does."""
    if base.suffix == PLAIN:
        return base.capability <= target.capability
    suffixes = (FAMILY, SPECIFIC) if base.suffix == FAMILY else (SPECIFIC,)
    return target.suffix in suffixes and ptx_runs(db, base, target.capability)


def _later_in_major(earlier: Capability, later: Capability) -> bool:
    return earlier.major == later.major and earlier.minor <= later.minor


def name_under(db: Database, gpu: Capability, driver: Driver | None) -> Capability:
    """A driver from before a rename compares PTX with the GPU's old number."""
    for old, present in db.renamed.items():
        if driver and present == gpu:
            since_rename = db.releases_with(Target(gpu))
            if not since_rename or driver.cuda < since_rename[0]:
                return old
    return gpu

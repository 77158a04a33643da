"""The statements of a PTX module that its `.target` or `.version` does not allow."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from archroute._artifacts.loading import INVALID_PTX, PTX_TOO_NEW, Loader, is_unissued
from archroute._artifacts.ptx_module import PtxModule, Use
from archroute._artifacts.report import Problem
from archroute._database.database import Database
from archroute._model.target import Target
from archroute._model.text import either, listing
from archroute._model.version import Version
from archroute._routing import features
from archroute._routing.compatibility import ptx_runs

_MOST_PROBLEMS = 200


def lint(loader: Loader, module: PtxModule, path: str) -> list[Problem]:
    db, target = loader.db, module.target
    faults = list(_header_faults(loader, module))
    if target in db.targets:
        offered = _offered(db, target)
        for use, lines in module.uses.items():
            if fault := _fault(loader, module, use, offered):
                faults += [(line, *fault) for line in lines]
    faults.sort()
    if len(faults) > _MOST_PROBLEMS:
        more = f"At least {len(faults) - _MOST_PROBLEMS} more statements are refused from here on."
        faults[_MOST_PROBLEMS:] = [(faults[_MOST_PROBLEMS][0], more, "Fix those above first.")]
    return _unissued(db, module, path) + [
        Problem(message=message, remedy=remedy, file=path, line=line, driver_error=INVALID_PTX)
        for line, message, remedy in dict.fromkeys(faults)
    ]


def _unissued(db: Database, module: PtxModule, path: str) -> list[Problem]:
    if not is_unissued(db, module.version):
        return []
    earlier = max(known for known in db.ptx_versions if known < module.version)
    problem = Problem(
        message=f"There is no PTX version {module.version}.",
        remedy=f"Use .version {earlier}.",
        file=path,
        line=module.version_line,
        driver_error=PTX_TOO_NEW,
    )
    return [problem]


def _offered(db: Database, target: Target) -> Mapping[str, Version]:
    return features.stated(db, target, db.latest.release)


def _header_faults(loader: Loader, module: PtxModule) -> Iterator[tuple[int, str, str]]:
    db, target, version = loader.db, module.target, module.version
    if entry := db.targets.get(target):
        floor = Version.of(
            entry["ptx_in"].get(str(loader.driver and loader.driver.cuda), entry["ptx"])
        )
        if version < floor:
            message = f".target {target} needs PTX {floor}, and the file has .version {version}."
            yield module.target_line, message, f"Use .version {floor} or later."
    elif own := [known for known in db.targets if known.capability == target.capability]:
        yield module.target_line, f"There is no target {target}.", f"Use {either(own)}."


def _predates_removal(db: Database, name: str, version: Version) -> bool:
    removed = db.features[name]["removed"]
    return bool(removed) and version < Version.of(removed["from_ptx"])


def _fault(
    loader: Loader, module: PtxModule, use: Use, offered: Mapping[str, Version]
) -> tuple[str, str] | None:
    db = loader.db
    missing = [
        name
        for name in use.features
        if name not in offered and not _predates_removal(db, name, module.version)
    ]
    if not missing:
        needed = max(offered.get(name, module.version) for name in use.features)
        if needed <= module.version:
            return None
        return (
            f"{use.spelling} needs PTX {needed}, and the file has .version {module.version}.",
            f"Use .version {needed} or later.",
        )
    able = [t for t in db.latest.targets if all(name in _offered(db, t) for name in use.features)]
    near = [t for t in able if ptx_runs(db, t, loader.gpu)]
    if near:
        remedy = f"Use .target {either(reversed(near[-4:]))}."
    else:
        gpus = dict.fromkeys(target.capability for target in able)
        remedy = f"No target for GPU {loader.gpu} has it" + (
            f"; {listing(gpus)} can." if gpus else "."
        )
    hints = [db.features[name]["instead"] for name in missing]
    return (
        f"{use.spelling} needs {listing(missing)}, which .target {module.target} lacks.",
        " ".join([remedy, *filter(None, hints)]),
    )

"""What `doctor` says of the libraries that the packages need."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from .._database.database import Database
from .._database.libraries import family_of
from .._database.lookup import Gpu
from .._host.python import Python
from .._linking.process import Failure
from .._model.finding import Finding, fault, note, ok
from .._model.text import few
from .._remedies.installed_torch import COMPANIONS
from .copies import Copies
from .link_remedies import LinkRemedies
from .linkage import Linkage, Linked, framework_of
from .preloading import Habits

_LONGEST_SYMBOL = 120
_PYTHON_TAG = re.compile(r"\.(?:cpython-[\w-]+|abi3)(?=\.so$)")


def link_findings(
    db: Database, gpu: Gpu, python: Python, linkage: Linkage, copies: Copies
) -> Iterator[Finding]:
    found = [
        finding
        for linked in linkage.linked
        for finding in _of_package(
            linked, linkage, copies, LinkRemedies(db, gpu, python, linked.habits, linkage, copies)
        )
    ]
    paths = {p for each in linkage.linked for p in each.loaded if family_of(os.path.basename(p))}
    if paths and all(each.code == "library_missing" and each.status == "note" for each in found):
        outside = sorted({os.path.dirname(path) for path in paths if not copies.owner(path)})
        where = f"Some are from {few(outside)}." if outside else "All are from installed packages."
        message = f"{len(paths)} would be loaded, and no symbol is missing. {where}"
        yield ok("libraries_resolve", "CUDA libraries", message)
    yield from found


def giving_way(findings: Iterable[Finding], of_kernels: Sequence[Finding]) -> Iterator[Finding]:
    """There is no use in mending a build that has to be replaced, alone or along with PyTorch."""
    replaced = {
        each.subject: each.remedy
        for each in of_kernels
        if each.usable == "no" and each.at_fault in ("package", "gpu")
    }
    of_torch = next((cure for name, cure in replaced.items() if name.startswith("torch ")), None)
    for each in findings:
        remedy = replaced.get(each.subject)
        if each.subject.partition(" ")[0] in COMPANIONS:
            remedy = of_torch or remedy
        is_changed = remedy and each.status == "fault"
        yield Finding(**{**vars(each), "remedy": remedy}) if is_changed else each


def _of_package(
    linked: Linked, linkage: Linkage, copies: Copies, remedies: LinkRemedies
) -> Iterator[Finding]:
    subject = linked.habits.installed.subject
    failures = [*linked.failures, *copies.misfits(linked)]

    def of_kind(*kinds: str) -> list[Failure]:
        return [each for each in failures if each.kind in kinds]

    if half := linked.habits.lost_half():
        message = f"It does nothing without {half.text}, which is not installed."
        yield fault("library_missing", subject, "package", message, remedies.install(half.text))
    missing = of_kind("missing")
    if missing:
        message = _needs(missing, "not found") + _other_versions(missing, linkage)
        yield fault("library_missing", subject, "package", message, remedies.missing(missing))
    elif linked.optional:
        message = f"Limited. {_needs(linked.optional, 'not found')}"
        yield note("library_missing", subject, message, remedies.missing(linked.optional))
    for failure in _one_a_library(of_kind("symbol", "version", "older")):
        message = _mismatch(failure, copies)
        yield fault("library_mismatch", subject, "package", message, remedies.mismatch(failure))
    if missing:
        return  # its remedy covers what follows
    if other := of_kind("other_cuda"):
        names = few(dict.fromkeys(each.library for each in other))
        message = (
            f"Not sure. It is for CUDA {linked.habits.cuda_major}, and would get the build of "
            f"{names} for CUDA {other[0].detail}."
        )
        yield note("library_not_sure", subject, message, remedies.missing(other))
    if named := of_kind("named"):
        names = few(each.library for each in named)
        message = f"Not sure. It may open {names} at run time, and would find none."
        yield note("library_not_sure", subject, message, remedies.missing(named))
    if unreached := of_kind("unreached"):
        yield _unreached(linked.habits, unreached, linkage, remedies)
    for failure in _one_a_library(of_kind("unreadable")):
        yield _unreadable(subject, failure, copies, remedies)


def _unreadable(subject: str, failure: Failure, copies: Copies, remedies: LinkRemedies) -> Finding:
    path = failure.found or failure.user
    if owner := copies.that_lost_the_end_of(path):
        message = f"{_who(failure)} needs {path}, which is cut short."
        return fault("library_missing", subject, "package", message, remedies.again(owner.name))
    message = f"Not sure. Cannot read {path}: {failure.detail}."
    return note("library_not_sure", subject, message, "Install that library again.")


def _one_a_library(failures: Sequence[Failure]) -> list[Failure]:
    """A framework's libraries are replaced together."""
    first: dict[str, Failure] = {}
    for each in failures:
        first.setdefault(framework_of(each.library) or each.library, each)
    return list(first.values())


def _who(failure: Failure) -> str:
    return _PYTHON_TAG.sub("", os.path.basename(failure.user)) or "It"


def _needs(failures: Sequence[Failure], state: str) -> str:
    names = list(dict.fromkeys(each.library for each in failures))
    users = list(dict.fromkeys(map(_who, failures)))
    if not all(each.user for each in failures):  # some are opened by name
        users = ["It"]
    who = f"{users[0]} needs" if len(users) == 1 else f"{few(users, 2)} need"
    return f"{who} {few(names, 12)}, which {'is' if len(names) == 1 else 'are'} {state}."


def _other_versions(missing: Sequence[Failure], linkage: Linkage) -> str:
    stems = tuple({each.library.partition(".so")[0] + ".so." for each in missing})
    others = sorted(name for name in linkage.wheels if name.startswith(stems))
    return f" The installed wheels have {few(others, 3)} instead." if others else ""


def _mismatch(failure: Failure, copies: Copies) -> str:
    path = str(failure.found)
    owner = copies.owner(path)
    copy = f"the {failure.library} of {owner.subject}" if owner else path
    if owner and framework_of(failure.library):
        copy = owner.subject
    if failure.kind == "older":
        return f"It was built for version {failure.detail} of {failure.library}; {copy} is older."
    detail = failure.detail
    if len(detail) > _LONGEST_SYMBOL:
        detail = detail[:_LONGEST_SYMBOL] + "..."
    if failure.kind == "version":
        return f"{_who(failure)} needs version {detail}, which {copy} lacks."
    return f"{_who(failure)} fails to load with an undefined symbol: {copy} lacks {detail}."


def _unreached(
    habits: Habits, failures: Sequence[Failure], linkage: Linkage, remedies: LinkRemedies
) -> Finding:
    subject = habits.installed.subject
    message = _needs(failures, "only in another package, where the loader does not look")
    remedy = remedies.on_the_path(os.path.dirname(str(each.found)) for each in failures)
    framework = linkage.framework
    if framework and all(each.library in framework.process.loaded for each in failures):
        message = f"Limited. {message} It works after `import {framework.habits.installed.name}`."
        return note("library_missing", subject, message, remedy)
    if habits.has_only_the_loader:
        return fault("library_missing", subject, "package", message, remedy)
    return note("library_not_sure", subject, f"Not sure. {message}", remedy)

"""Commands that give an environment another release of a compiler's libraries."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Sequence

from .._database.libraries import has_suffix, wheel_name
from .._database.tables import ecosystem
from .._host.libraries import Library, conda_prefix, facts
from .._host.python import Python
from .._model.text import few
from .._model.version import Version
from .._remedies import commands
from .._remedies.distributions import pinned_by


def wheel_of(name: str, major: int) -> str:
    entry = facts(name)
    stem = entry["suffixed_wheel"] if has_suffix(major) else None
    return wheel_name(stem or entry["wheel"], major)


def wheel_folder(python: Python, beside: str, old_folder: str, major: int) -> str:
    """Where one of NVIDIA's wheels lands, when it is installed beside that package."""
    site = str(python.distributions[beside].locate_file(""))
    return os.path.join(site, "nvidia", old_folder if has_suffix(major) else f"cu{major}")


def conda_has_parts_of(release: Version) -> bool:
    return release >= Version.of(ecosystem()["compiler_libraries"]["conda_from"])


def found_before(present: Iterable[Library | None], major: int) -> list[str]:
    """The wheels that must go, since cuda-pathfinder prefers them to those of this major."""
    later = (each for each in present if each and each.in_wheel and each.release.major > major)
    return [wheel_of(each.name, each.release.major) for each in later]


def install(
    python: Python,
    names: Sequence[str],
    release: Version,
    present: Iterable[Library | None],
    *,
    extra: Sequence[str] = (),
    then: str | None = None,
) -> str:
    """A remedy: these libraries in this release. `extra` and `then` are for pip's route alone."""
    wheels = [each for each in present if each and each.in_wheel]
    what = f"CUDA {release}'s {few(facts(name)['label'] for name in names)}"
    prefix = conda_prefix(python)
    if prefix and not wheels:
        packages = [*(facts(name)["conda"] for name in names), f"cuda-version={release}"]
        if not conda_has_parts_of(release):
            packages = [f"cudatoolkit={release}"]
        command = ["conda", "install", "-p", prefix, "-c", "conda-forge", *packages]
        return f"Install {what}: {shlex.join(command)}"
    old = found_before(wheels, release.major)
    new = [*(wheel_of(name, release.major) for name in names), *extra]
    command_line = commands.replace(
        python.pip, old, ["--no-deps", *(f"{wheel}=={release}.*" for wheel in new)]
    )
    pinning = (pinned_by(python.distributions, wheel, extras=False) for wheel in (*old, *new))
    users = sorted({user for each in pinning for user in each})
    if users:
        what += f", in place of what {few(users)} pinned"
    return f"Install {what}: {command_line}" + (f" && {then}" if then else "")


def repair(python: Python, library: Library) -> str:
    """A remedy for one that has lost a file."""
    wheel = wheel_of(library.name, library.release.major)
    if library.in_wheel and wheel in python.distributions:
        return f"Reinstall it: {commands.reinstall(python, [wheel])}"
    return f"Reinstall the toolkit or the package that {library.path} belongs to."

"""What a named compiler can do. This loads only where one is named."""

from collections.abc import Iterator
from typing import NamedTuple

from .._database import llvm, lookup
from .._database.database import Database, Toolkit
from .._model.compiler import Compiler
from .._model.notice import Notice, notice
from .._model.target import Target
from .._model.version import Version


class Found(NamedTuple):
    """A compiler, and why it is that copy."""

    compiler: Compiler
    reason: str
    toolkit: Toolkit | None = None  # LLVM has none of its own
    notices: tuple[Notice, ...] = ()


def unknown(compiler: Compiler, assumed: str, remedy: str | None = None) -> Notice:
    message = f"The database does not know {compiler}, so {assumed}."
    return notice("compiler_unknown", message, remedy, compiler=compiler)


def toolkit_of(db: Database, release: Version) -> Toolkit:
    """Before the oldest toolkit that was measured, it has the targets that its PTX can name."""
    earlier = [each for each in db.releases if each <= release] or [min(db.releases)]
    ptx, nearest = Version.of(db.releases[earlier[-1]]["ptx"]), lookup.nearest_toolkit(db, release)
    targets = {target: lowest for target, lowest in nearest.targets.items() if lowest <= ptx}
    return nearest._replace(release=release, ptx=ptx, targets=targets)


def replacements(compiler: Compiler) -> Iterator[Compiler | None]:
    """The later releases of an LLVM, and last any compiler at all."""
    known = llvm.releases(compiler.name)
    yield from (known[number] for number in known if number > int(compiler.version))
    yield None


def advice(present: Compiler, later: Compiler | None) -> str:
    if later:
        return f"{later} or newer"
    newest = max(*llvm.releases(present.name), int(present.version))
    return f"NVRTC or nvcc (no {present.name} up to {newest} will do)"


def advice_for(present: Compiler, target: Target) -> str:
    able = (each for each in replacements(present) if each and each.knows(target))
    return advice(present, next(able, None))

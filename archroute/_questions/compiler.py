"""From the compiler that a caller names to the copy that would run."""

import os
import re
import shutil
from functools import lru_cache
from typing import NamedTuple

from .._database import llvm
from .._database.database import Database, Toolkit, lowest_target_ptx
from .._database.lookup import Gpu
from .._host import compilers, libraries
from .._host.compilers import REMEDY
from .._host.python import Python
from .._model.compiler import Compiler
from .._model.errors import InvalidInput
from .._model.labels import Output
from .._model.notice import Notice, notice
from .._model.text import listing, path_text, quote, tidy, typed_path
from .._model.version import Version
from .._routing.choice import builds_for
from .._routing.compilers import toolkit_of
from .session import PathName, Selection, Session, VersionName

_LLVM = re.compile(r"(llvm|clang)(?:\+\+)?[-_ @=]*(?:version |v)?(\d{1,3})(?:\.\d+)*(?:git)?")
_OR_BY_NUMBER = "Give its path as `compiler`, or only its release as `toolkit`."


class Found(NamedTuple):
    compiler: Compiler
    reason: str
    toolkit: Toolkit | None = None  # LLVM has none of its own
    notices: tuple[Notice, ...] = ()


def _spelling(given: object) -> str:
    return tidy(given).lower() if isinstance(given, str) else ""


def host_state(given: object) -> object:
    """What may change while the process runs, and with it the copy that this name leads to."""
    name = _spelling(given)
    if name == "triton":
        from .triton import variables

        return variables()
    return compilers.loaded_nvrtcs() if name == "nvrtc" else None


def select(
    session: Session,
    given: object,
    gpu: Gpu,
    toolkit: VersionName | None,
    ptxas: PathName | None,
    output: Output,
) -> tuple[Compiler, Selection]:
    db = session.db
    compiler, reason, own, notices = _find(session, given, gpu)

    def suiting(writer: Compiler | None) -> Selection:
        return session.toolkit(
            toolkit, ptxas, lambda each: builds_for(db, each, gpu, output, writer), [gpu.capability]
        )

    selection = Selection(own) if own and toolkit is None and ptxas is None else suiting(compiler)
    if selection.assumed:
        # The host's ptxas must not be blamed, or passed over, for what this LLVM lacks.
        alone = suiting(None)
        if not (alone.assumed and builds_for(db, selection.toolkit, gpu, output, compiler)):
            selection = alone
    asked = selection.toolkit
    if own and (
        asked.release != own.release or (asked.path and not _same_file(asked.path, own.path))
    ):
        raise InvalidInput(
            f"{compiler} assembles with {own.path or 'its own library'} (CUDA {own.release}), and "
            f"not with {asked.path or f'CUDA {asked.release}'}.",
            "Give `compiler` without `toolkit` and `ptxas`.",
        )
    chosen = own or asked
    chosen = chosen._replace(notices=(*notices, *chosen.notices))
    return compiler, Selection(chosen, (reason, *(() if own else selection.reasons)))


def _same_file(path: str, other: str | None) -> bool:
    return other is not None and os.path.samefile(path, other)


def _find(session: Session, given: object, gpu: Gpu) -> Found:
    name = _spelling(given)
    if release := _LLVM.fullmatch(name):
        return _llvm_release("LLVM" if release[1] == "llvm" else "clang", int(release[2]))
    if not session.local:
        raise InvalidInput(
            f"{quote(given)} is no release of LLVM, and the service cannot see your machine.",
            "Give one such as llvm-22. For another compiler, give its CUDA release as `toolkit`.",
        )
    if name == "triton":
        from .triton import installed_triton

        compiler, toolkit, notices = installed_triton(session, gpu)
        reason = f"{compiler} runs {toolkit.path} ({toolkit.build}) for this GPU."
        return Found(compiler, reason, toolkit, notices)
    if name == "nvrtc":
        return _nvrtc_of_process(session.db)
    if name == "nvcc":
        if on_path := shutil.which(name):
            return _program(session, os.path.abspath(on_path), "the first on PATH")
        raise InvalidInput("There is no nvcc on PATH.", _OR_BY_NUMBER)
    typed = typed_path(path_text(given))
    path = typed if os.path.isfile(typed) else shutil.which(typed)
    if not path:
        raise InvalidInput(f"There is no compiler {quote(given)}.", REMEDY)
    path = os.path.abspath(path)
    if os.path.basename(os.path.realpath(path)).startswith("libnvrtc"):
        return _nvrtc(session.db, _nvrtc_at(path), "as asked")
    return _program(session, path, "as asked")


def _unknown(compiler: Compiler, assumed: str, remedy: str | None = None) -> Notice:
    message = f"The database does not know {compiler}, so {assumed}."
    return notice("compiler_unknown", message, remedy, compiler=compiler)


def _llvm_release(name: str, number: int) -> Found:
    known = llvm.releases(name)
    remedy = "Give the path of its llc or clang to have it asked."
    if number < min(known):
        raise InvalidInput(f"The database describes {name} only from {min(known)} on.", remedy)
    nearest = known[min(number, max(known))]
    compiler = nearest._replace(version=str(number))
    notices = [] if number in known else [_unknown(compiler, f"it is taken for {nearest}", remedy)]
    return Found(compiler, f"{compiler} writes the PTX.", None, tuple(notices))


@lru_cache(maxsize=64)
def _program(session: Session, path: str, how: str) -> Found:
    name, build = compilers.identify(path)
    reason = f"Using {name} {build} ({path}), {how}."
    if name == "nvcc":
        return _nvcc(session, path, build, reason)
    number = int(build.partition(".")[0])
    targets, versions = compilers.llvm_knows(path, name)
    known = llvm.releases(name)
    # A build from git lies between two releases, and its clang is no more sure than the earlier.
    is_release = number in known and "git" not in build
    floors = {each: lowest_target_ptx(entry, None) for each, entry in session.db.targets.items()}
    floors |= llvm.releases("LLVM")[max(known)].targets or {}
    taken = {each: floors.get(each, max(versions)) for each in targets}
    if is_release and name == "clang":
        taken = {each: ptx for each, ptx in taken.items() if known[number].writes(each, ptx)}
    compiler = Compiler(name, str(number), path, build, taken, tuple(versions))
    notices = [] if is_release else [_unknown(compiler, "its back end was asked what it knows")]
    return Found(compiler, reason, None, tuple(notices))


def _nvcc(session: Session, path: str, build: str, reason: str) -> Found:
    release, folder = Version.of(build), os.path.dirname(os.path.realpath(path))
    compiler = Compiler("nvcc", str(release), path, build)
    found = _by_release(session.db, compiler, reason)
    others = []
    if beside := shutil.which(os.path.join(folder, "ptxas")):
        own = session.assemblers.at(beside)
        if own.release == release:
            found = Found(compiler, reason, own)
        else:
            others.append(f"ptxas {own.release}")
    # pip installs nvcc's front end from another wheel, of any release.
    places = libraries.under(os.path.dirname(folder), "nvvm", libraries.facts("nvvm")["sonames"])
    try:
        if (nvvm := libraries.first("nvvm", places)) and nvvm.release != release:
            others.append(str(nvvm))
    except libraries.UnknownRelease:
        pass
    if not others:
        return found
    message = f"{compiler} runs {listing(others)}, and may fail or write another PTX version."
    mixed = notice("compiler_not_sure", message, "Install all from one release.", others=others)
    return found._replace(notices=(*found.notices, mixed))


def _by_release(db: Database, compiler: Compiler, reason: str) -> Found:
    toolkit = toolkit_of(db, Version.of(compiler.version))
    if toolkit.release == toolkit.features_from:
        return Found(compiler, reason, toolkit)
    unknown = _unknown(compiler, f"this answer is drawn from CUDA {toolkit.features_from}")
    return Found(compiler, reason, toolkit, (unknown,))


def _nvrtc_at(path: str) -> libraries.Library:
    try:
        if library := libraries.first("nvrtc", [path]):
            return library
    except libraries.UnknownRelease as error:
        raise InvalidInput(str(error), "Give NVRTC itself, or its release as `toolkit`.") from None
    raise InvalidInput(f"The loaded NVRTC is gone from the disk: {path}.", "Restart the process.")


def _nvrtc_of_process(db: Database) -> Found:
    if loaded := compilers.loaded_nvrtcs():
        copies = sorted(map(_nvrtc_at, loaded), key=lambda each: each.release)
        found = _nvrtc(db, copies[0], "which this process has loaded")
        doubt = "This process has loaded {}. The answer is for the oldest."
    else:
        python = Python()
        sought = filter(None, libraries.as_pathfinder_seeks("nvrtc", python))
        if not (path := next(filter(os.path.isfile, sought), None)):
            raise InvalidInput("This process has no NVRTC, and would find none.", _OR_BY_NUMBER)
        wheels = libraries.in_wheels(python, libraries.facts("nvrtc")["sonames"])
        copies = list(map(_nvrtc_at, dict.fromkeys([path, *wheels])))
        found = _nvrtc(db, copies[0], "which is not loaded yet, and cuda-pathfinder would load")
        doubt = "None is loaded yet of {}. The answer is for the first."
    if len({each.release for each in copies}) == 1:
        return found
    several = notice(
        "compiler_not_sure",
        doubt.format(listing(f"{each} ({each.path})" for each in copies)),
        "Give the path of the one that compiles as `compiler`.",
        others=copies[1:],
    )
    return found._replace(notices=(*found.notices, several))


def _nvrtc(db: Database, library: libraries.Library, how: str) -> Found:
    if builtins := libraries.lacks_builtins(library):
        message = f"{library.path} compiles nothing without {builtins}, which is missing."
        raise InvalidInput(message, "Reinstall it.")
    # The file shows no patch number, and its size differs from patch to patch.
    size = str(os.path.getsize(library.path))
    compiler = Compiler("NVRTC", str(library.release), library.path, size)
    return _by_release(db, compiler, f"Using {library} ({library.path}), {how}.")

"""From the compiler that a caller names to the copy that would run."""

import os
import re
import shutil
from functools import lru_cache

from .._database import llvm
from .._database.database import lowest_target_ptx
from .._database.lookup import Gpu
from .._host import compilers
from .._host.compilers import REMEDY
from .._model.compiler import Compiler
from .._model.errors import InvalidInput
from .._model.labels import Output
from .._model.text import path_text, quote, tidy, typed_path
from .._routing.choice import builds_for
from .._routing.compilers import Found, unknown
from . import compiler_nvidia as nvidia
from . import compiler_triton as triton
from .session import PathName, Selection, Session, VersionName

_LLVM = re.compile(
    r"(llvm|clang)(?:\+\+)?[-_ @=]*(?:version |v)?(\d{1,3})(?:\.\d+)*(?:(git)|-?rc\d)?"
)
_BY_NUMBER = "An NVRTC or nvcc that is elsewhere is given by its release, as `toolkit`."


def _spelling(given: object) -> str:
    return tidy(given).lower() if isinstance(given, str) else ""


def host_state(given: object) -> object:
    """What may change while the process runs, and with it the copy that this name leads to."""
    name = _spelling(given)
    if name == "triton":
        return triton.variables()
    return compilers.loaded_nvrtcs_quickly() if name == "nvrtc" else None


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
    # Behind a wrapper, which ptxas an nvcc runs is known only by its release.
    may_be_its = compiler.name == "nvcc" and own and own.path is None
    is_another = asked.path and not may_be_its and not _same_file(asked.path, own and own.path)
    if own and (asked.release != own.release or is_another):
        raise InvalidInput(
            f"{compiler} assembles with {own.path or 'its own assembler'} (CUDA {own.release}), "
            f"and not with {asked.path or f'CUDA {asked.release}'}.",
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
        product = "LLVM" if release[1] == "llvm" else "clang"
        return _llvm_release(product, int(release[2]), from_git=bool(release[3]))
    if not session.local:
        raise InvalidInput(
            f"{quote(given)} is no release of LLVM, and the service cannot see your machine.",
            "Give one such as llvm-22. For another compiler, give its CUDA release as `toolkit`.",
        )
    if name == "triton":
        return triton.installed(session, gpu)
    if name == "nvrtc":
        return nvidia.nvrtc_of_process(session.db)
    if name == "nvcc":
        if on_path := shutil.which(name):
            return _program(session, os.path.abspath(on_path), "the first on PATH")
        raise InvalidInput("There is no nvcc on PATH.", nvidia.REMEDY)
    typed = typed_path(path_text(given))
    path = typed if os.path.isfile(typed) else shutil.which(typed)
    if not path:
        raise InvalidInput(f"There is no compiler {quote(given)}.", f"{REMEDY} {_BY_NUMBER}")
    path = os.path.abspath(path)
    if re.match(r"libnvrtc(?!-builtins)", os.path.basename(os.path.realpath(path))):
        return nvidia.nvrtc_at(session.db, path)
    return _program(session, path, "as asked")


def _llvm_release(name: str, number: int, from_git: bool) -> Found:
    known = llvm.releases(name)
    remedy = "Give the path of its llc or clang to have it asked."
    if from_git:  # it bears the next release's number from the day after the last one branched
        number -= 1
    if number < min(known):
        raise InvalidInput(f"The database describes {name} only from {min(known)} on.", remedy)
    nearest = known[min(number, max(known))]
    compiler = nearest._replace(version=str(number))
    notices = []
    if from_git or number not in known:
        given = compiler._replace(version=f"{number + 1} from git") if from_git else compiler
        notices.append(unknown(given, f"it is taken for {nearest}", remedy))
    return Found(compiler, f"{compiler} writes the PTX.", None, tuple(notices))


@lru_cache(maxsize=64)
def _program(session: Session, path: str, how: str) -> Found:
    name, build = compilers.identify(path)
    reason = f"Using {name} {build} ({path}), {how}."
    if name == "nvcc":
        return nvidia.nvcc(session, path, build, reason)
    number = int(build.partition(".")[0])
    targets, versions = compilers.llvm_knows(path, name)
    known = llvm.releases(name)
    is_release = number in known and "git" not in build  # that lies between two releases
    floors = {each: lowest_target_ptx(entry, None) for each, entry in session.db.targets.items()}
    floors |= llvm.releases("LLVM")[max(known)].targets or {}
    taken = {each: floors.get(each, max(versions)) for each in targets}
    if is_release and name == "clang":
        taken = {each: ptx for each, ptx in taken.items() if known[number].knows(each)}
    compiler = Compiler(name, str(number), path, build, taken, tuple(versions))
    notices = [] if is_release else [unknown(compiler, "its back end was asked what it knows")]
    return Found(compiler, reason, None, tuple(notices))

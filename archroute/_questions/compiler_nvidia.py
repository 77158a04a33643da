"""NVRTC and nvcc as a route's compiler. Each is its own toolkit."""

import contextlib
import os
import shutil

from .._database.database import Database
from .._host import compilers, libraries
from .._host.python import Python
from .._model.compiler import Compiler
from .._model.errors import InvalidInput
from .._model.notice import notice
from .._model.text import listing
from .._model.version import Version
from .._routing.compilers import Found, toolkit_of, unknown
from .session import Session

REMEDY = "Give its path as `compiler`, or only its release as `toolkit`."


def _by_release(db: Database, compiler: Compiler, reason: str) -> Found:
    toolkit = toolkit_of(db, Version.of(compiler.version))
    if toolkit.release == toolkit.features_from:
        return Found(compiler, reason, toolkit)
    assumed = f"this answer is drawn from CUDA {toolkit.features_from} and PTX {toolkit.ptx}"
    return Found(compiler, reason, toolkit, (unknown(compiler, assumed),))


def _doubting(found: Found, message: str, remedy: str) -> Found:
    doubt = notice("compiler_not_sure", message, remedy, compiler=found.compiler)
    return found._replace(notices=(*found.notices, doubt))


def nvcc(session: Session, path: str, build: str, reason: str) -> Found:
    release, folder = Version.of(build), os.path.dirname(os.path.realpath(path))
    compiler = Compiler("nvcc", str(release), path, build)
    found = _by_release(session.db, compiler, reason)
    # pip installs nvcc's parts from several wheels, which need not be of one release.
    strays = ["no front end (cicc)"] if libraries.lacks_front_end(folder) else []
    if beside := shutil.which(os.path.join(folder, "ptxas")):
        own = session.assemblers.at(beside)
        if own.release == release:
            found = Found(compiler, reason, own)
        else:
            strays.append(f"ptxas {own.release}")
    places = libraries.under(os.path.dirname(folder), "nvvm", libraries.facts("nvvm")["sonames"])
    with contextlib.suppress(libraries.UnknownRelease):
        if (nvvm := libraries.first("nvvm", places)) and nvvm.release != release:
            strays.append(str(nvvm))
    # Without its profile it is a wrapper, whose neighbours say nothing.
    if not (strays and os.path.isfile(os.path.join(folder, "nvcc.profile"))):
        return found
    message = f"{compiler} has {listing(strays)} beside it, and may compile nothing."
    return _doubting(found, message, "Install all its parts from one release.")


def nvrtc_at(db: Database, path: str, how: str = "as asked") -> Found:
    library = _read(path)
    # The file shows no patch number, so its size stands for that.
    compiler = Compiler("NVRTC", str(library.release), library.path, str(os.path.getsize(path)))
    found = _by_release(db, compiler, f"Using {library} ({library.path}), {how}.")
    if builtins := libraries.lacks_builtins(library):
        message = f"{library} compiles nothing without {builtins}, which was not found."
        return _doubting(found, message, "Reinstall it.")
    return found


def _read(path: str) -> libraries.Library:
    try:
        if library := libraries.first("nvrtc", [path]):
            return library
    except libraries.UnknownRelease as error:
        raise InvalidInput(str(error), "Give NVRTC itself, or its release as `toolkit`.") from None
    raise InvalidInput(f"The loaded NVRTC is gone from the disk: {path}.", "Restart the process.")


def nvrtc_of_process(db: Database) -> Found:
    if loaded := compilers.loaded_nvrtcs():
        copies = sorted(map(_read, loaded), key=lambda each: each.release)
        how = "which this process has loaded"
        doubt = "This process has loaded {}. The answer is for the oldest."
    else:
        sought = filter(None, libraries.as_pathfinder_seeks("nvrtc", Python()))
        if not (paths := list(dict.fromkeys(filter(os.path.isfile, sought)))):
            raise InvalidInput("No libnvrtc.so is loaded, and none was found to load.", REMEDY)
        copies = [_read(paths[0])]
        for path in paths[1:]:  # not every package seeks as cuda-pathfinder does
            with contextlib.suppress(InvalidInput):
                if (rival := _read(path)).release not in (each.release for each in copies):
                    copies.append(rival)
        how = "which is not loaded yet, and is the one that cuda-pathfinder would load"
        doubt = "A package may load any of {}. The answer is for the first."
    found = nvrtc_at(db, copies[0].path, how)
    if len({each.release for each in copies}) == 1:
        return found
    message = doubt.format(listing(f"{each} ({each.path})" for each in copies))
    return _doubting(
        found, message, "Load the one that compiles first, or give its path as `compiler`."
    )

"""What a report assumed, left out or read only in part."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .._binaries.image import UnfollowedLink
from .._model.labels import NoticeCode
from .._model.notice import Notice, notice
from .._model.text import few
from .._routing.wording import driver_notices
from .contents import Contents, Found
from .layout import common_folder
from .loading import Loader
from .text_files import is_checked_in_part
from .usable import Usability

_MOST_ALIKE = 10
_OF_A_FILE: dict[NoticeCode, str] = {
    "link_not_followed": "links to a folder elsewhere; name it to check it.",
    "only_linker_stub": "shows only empty cubins, such as the linker's.",
    "ptx_unknown": "has a target or version that the database lacks, and was checked in part.",
}


def of_machine(loader: Loader, *, relies_on_jit: bool) -> Iterator[Notice]:
    db, gpu = loader.db, loader.gpu
    yield from driver_notices(db, gpu.capability, gpu.driver)
    if gpu.capability not in db.architectures:
        message = f"GPU {gpu.capability} is unknown to the database; the general rules were used."
        yield notice("gpu_unknown", message, gpu=gpu.capability)
    if gpu.driver is None and relies_on_jit:
        message = "No driver was given, so one new enough for the PTX is assumed."
        yield notice("driver_assumed", message)


def of_packages(judged: Sequence[Usability]) -> Iterator[Notice]:
    if any(each.is_idle for each in judged):
        message = "A package holds only optional kernels for other GPUs, which is harmless."
        yield notice("kernels_for_other_gpus", message)
    if paths := [path for each in judged for path in each.presumed]:
        yield notice(
            "taken_as_specialised",
            f"Plain code for just one other GPU generation was taken as specialised: {few(paths)}.",
            "If those are kernels for any GPU, add this one to their build.",
            paths=paths[:_MOST_ALIKE],
        )


def of_files(found: Sequence[Found]) -> Iterator[Notice]:
    contents = [each for each in found if isinstance(each, Contents)]
    has_kernels = any(each.has_kernels for each in contents)
    stubs = [each for each in contents if each.stubs and not each.has_kernels]
    yield from _each("link_not_followed", [f.path for f in found if isinstance(f, UnfollowedLink)])
    yield from _each("only_linker_stub", [f.path for f in stubs if not (f.cpu and has_kernels)])
    yield from _each("ptx_unknown", [f.path for f in contents if is_checked_in_part(f)])
    if any(each.module and each.refusals is None for each in contents):
        yield not_assembled("To be sure, give a ptxas, which is then run on it.")


def not_assembled(remedy: str) -> Notice:
    message = "The PTX was checked against a table of instructions, and was not assembled."
    return notice("ptx_not_assembled", message, remedy)


def _each(code: NoticeCode, paths: Sequence[str]) -> Iterator[Notice]:
    if len(paths) <= _MOST_ALIKE:
        yield from (notice(code, f"{path} {_OF_A_FILE[code]}", path=path) for path in paths)
    else:
        folder = common_folder(paths)
        message = f"Each of {len(paths):,} files in {folder} {_OF_A_FILE[code]}"
        yield notice(code, message, path=folder)


def of_assembled(loader: Loader, found: Sequence[Found]) -> Iterator[Notice]:
    """An assembler's yes is about the cubin, and the driver may still refuse the text."""
    texts = (each for each in found if isinstance(each, Contents) and each.module)
    if loader.gpu.driver and any(loader.is_drivers_fault(f) for t in texts for f in t.fatbins):
        yield notice(
            "driver_cannot_load",
            f"This answer is the assembler's; {loader.gpu.driver} does not compile the PTX itself.",
            "Ship the cubin, or check again with no toolkit and no ptxas.",
            gpu=loader.gpu.capability,
            driver=loader.gpu.driver.cuda,
        )

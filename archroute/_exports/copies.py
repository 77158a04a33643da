"""Holding exported files against those on disk, and replacing only what an export wrote."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from .._host.saving import write_whole
from .._model.errors import InvalidInput
from .._model.text import few
from .stamp import MARK, mark_of

MANIFEST = "FILES.txt"
_MOST_CHARACTERS = 64 << 20  # far more than any export has
_ELSEWHERE = "Nothing was changed. Name another place, or delete it first."


class Changes(NamedTuple):
    """What would bring a copy up to date."""

    remove: list[Path]
    write: dict[Path, str]
    earlier: str | None  # the stamped file as it stands; None where there is no copy yet


def changes_to_file(path: Path, kind: str, text: str) -> Changes:
    earlier = _read(path)
    # What stands before the stamp, or after the export's last line, is the user's own.
    if earlier and not earlier.startswith(text.partition(mark_of(kind))[0] + mark_of(kind)):
        raise InvalidInput(f"{path} was not written by `archroute export {kind}`.", _ELSEWHERE)
    if earlier and earlier.partition(text.rstrip())[2]:
        raise InvalidInput(f"{path} has lines of its own after the export.", _ELSEWHERE)
    return Changes([], {} if earlier == text.rstrip() else {path: text}, earlier or None)


def changes_to_folder(folder: Path, head: list[str], files: Mapping[str, str]) -> Changes:
    """A manifest says which files are the export's. Any others in the folder are left alone."""
    earlier = _read(folder / MANIFEST)
    if earlier and earlier.startswith(f"# {MARK}"):
        ours = {MANIFEST, *(line.strip() for line in earlier.splitlines())}
    elif (earlier := _read(folder / "__init__.py")) and earlier.startswith(f"# {MARK}"):
        ours = set(files)  # a build that ships only source has lost the manifest
    else:
        _require_empty(folder)
        earlier, ours = None, set()
    # The manifest is written first, so that an export that is cut short can be repeated.
    manifest = "".join(f"{line}\n" for line in [*(f"# {each}" for each in head), *files])
    write = {}
    for name, text in {MANIFEST: manifest, **files}.items():
        present = _read(folder / name)
        if present != text.rstrip():
            if present and name not in ours:
                raise InvalidInput(f"{folder / name} was not written by archroute.", _ELSEWHERE)
            write[folder / name] = text
    # Looked for on disk, so that no line of a manifest can name a file outside the folder.
    retired = ours - {MANIFEST, *files}
    on_disk = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    remove = [path for path in on_disk if path.relative_to(folder).as_posix() in retired]
    return Changes(sorted(remove), write, earlier)


def apply(changes: Changes) -> None:
    for path in changes.remove:
        path.unlink()
    for path, text in changes.write.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, text)


def _require_empty(folder: Path) -> None:
    names = sorted(os.listdir(folder)) if folder.exists() else []
    if others := [name for name in names if not name.startswith((".", "__pycache__"))]:
        raise InvalidInput(
            f"{folder} holds {few(others, 3)}, and is not an exported package.",
            f"Name the package's own folder, such as {folder / '_archroute'}.",
        )


def _read(path: Path) -> str | None:
    """Without what an editor or a checkout may change: line ends, a BOM, the last newline."""
    if not path.exists():
        return None
    if not path.is_file():
        raise InvalidInput(f"{path} is not a file.", "Name the file to write, or - to print it.")
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_MOST_CHARACTERS).rstrip()

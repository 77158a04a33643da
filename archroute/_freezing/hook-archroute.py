"""The files that archroute reads."""

from __future__ import annotations

from pathlib import Path

import archroute
from archroute._database import snapshot

_PACKAGE = Path(archroute.__file__).parent


def _files(folder: Path, pattern: str, place: str) -> list[tuple[str, str]]:
    found = (path for path in folder.rglob(pattern) if "__pycache__" not in path.parts)
    return [
        (str(path), str(place / path.parent.relative_to(folder)))
        for path in found
        if path.is_file()
    ]


datas = [
    *_files(Path(snapshot.FOLDER), "*", "archroute/data"),
    *_files(_PACKAGE / "_exports/templates", "*", "archroute/_exports/templates"),
    *_files(_PACKAGE, "*.py", "archroute"),  # `export python` copies source
]
# archroute imports it only for a program that has imported it itself.
excludedimports = ["triton"]

"""Rewrite every file that is generated from the data or the code.

Run it as `python -m archroute._regenerate`.
"""

from __future__ import annotations

import json
import os

from .._database import snapshot
from .._database.database import Database
from .._database.schema import Facts
from .._exports import cmake, header
from . import library_page, matrix_page


def generated_files() -> dict[str, str]:
    """The text that each generated file should have, by path."""
    files: dict[str, object] = {
        snapshot.snapshot_path(table): {
            "checksum": snapshot.checksum(table),
            "content": snapshot.parse(table),
        }
        for table in snapshot.TABLES
    }
    files[snapshot.snapshot_path("targets.schema")] = Facts.model_json_schema()
    texts = {path: json.dumps(value, separators=(",", ":")) + "\n" for path, value in files.items()}
    root, db = os.path.dirname(snapshot.FOLDER), Database.load([])
    example = os.path.join(root, "examples", "extension")
    return texts | {
        os.path.join(root, "docs", "matrix.md"): matrix_page.render(db),
        os.path.join(root, "docs", "library.md"): library_page.render(),
        os.path.join(example, "archroute.h"): header.render(db),
        os.path.join(example, "archroute.cmake"): cmake.render(db),
    }


def main() -> None:
    for path, text in generated_files().items():
        if os.path.isdir(os.path.dirname(path)):  # an installed copy has no docs or examples
            with open(path, "w", encoding="utf-8") as file:
                file.write(text)

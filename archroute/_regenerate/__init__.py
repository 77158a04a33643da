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


def generated_files() -> dict[str, bytes]:
    """What each generated file should hold, by path."""
    schema = json.dumps(Facts.model_json_schema(), separators=(",", ":")) + "\n"
    root, db = os.path.dirname(snapshot.FOLDER), Database.load([])
    example = os.path.join(root, "examples", "extension")
    texts = {
        os.path.join(snapshot.FOLDER, "generated", "targets.schema.json"): schema,
        os.path.join(root, "docs", "matrix.md"): matrix_page.render(db),
        os.path.join(root, "docs", "library.md"): library_page.render(),
        os.path.join(example, "archroute.h"): header.render(db),
        os.path.join(example, "archroute.cmake"): cmake.render(db),
    }
    snapshots = {snapshot.snapshot_path(table): snapshot.dump(table) for table in snapshot.TABLES}
    return snapshots | {path: text.encode() for path, text in texts.items()}


def main() -> None:
    for path, content in generated_files().items():
        if os.path.isdir(os.path.dirname(path)):  # an installed copy has no docs or examples
            with open(path, "wb") as file:
                file.write(content)

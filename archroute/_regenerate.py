"""Rewrite every file that is generated from `data/`: `python -m archroute._regenerate`."""

from __future__ import annotations

import json
import os

from ._database import snapshot
from ._database.database import Database
from ._database.schema import Facts
from ._exports import cmake, header
from ._routing.matrix import LEGEND, matrix


def _row(*cells: object) -> str:
    return "| " + " | ".join(str(cell).replace("*", "\\*") for cell in cells) + " |"


def _matrix_page(db: Database) -> str:
    table = matrix(db, db.latest)
    headings, rows = table.headings, table.rows
    lines = [
        "# Feature matrix",
        "",
        f"What ptxas {db.latest.release} assembles. Generated from `data/targets.yaml`.",
        "`archroute show --toolkit V` prints it for another release, and `archroute show GPU` adds",
        "each lowest PTX version.",
        "",
        LEGEND.replace("*", "\\*"),
        "",
        _row("Feature", *(heading.removeprefix("sm_") for heading in headings), "What it is"),
        _row(*["---"] * (len(headings) + 2)),
        *(_row(f"`{k}`", *cells, db.features[k]["description"]) for k, cells in rows.items()),
        "",
        "## Assembles, but is emulated or slow",
        "",
        _row("Feature", "Kind", "Where", "What happens"),
        _row(*["---"] * 4),
        *(
            _row(f"`{name}`", caveat["kind"], ", ".join(caveat["where"]), caveat["note"])
            for name, entry in db.features.items()
            for caveat in entry["caveats"]
        ),
    ]
    return "\n".join(lines) + "\n"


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
        os.path.join(root, "docs", "matrix.md"): _matrix_page(db),
        os.path.join(example, "archroute.h"): header.render(db),
        os.path.join(example, "archroute.cmake"): cmake.render(db),
    }


def main() -> None:
    for path, text in generated_files().items():
        if os.path.isdir(os.path.dirname(path)):  # an installed copy has no docs or examples
            with open(path, "w", encoding="utf-8") as file:
                file.write(text)


if __name__ == "__main__":
    main()

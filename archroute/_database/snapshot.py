"""JSON snapshots of the YAML tables, so that routing needs neither PyYAML nor pydantic.

A snapshot carries the checksum of its YAML. When they disagree the YAML is read instead, so an
edit takes effect at once. `python -m archroute._database.snapshot` writes them anew.
"""

from __future__ import annotations

import json
import os
import zlib
from typing import Any

from archroute import data

FOLDER = os.path.dirname(data.__file__)
TABLES = ("targets",)


def source_path(table: str) -> str:
    return os.path.join(FOLDER, f"{table}.yaml")


def snapshot_path(table: str) -> str:
    return os.path.join(FOLDER, "generated", f"{table}.json")


def checksum(table: str) -> int:
    with open(source_path(table), "rb") as file:
        return zlib.crc32(file.read().replace(b"\r", b""))


def load(table: str) -> dict[str, Any]:
    try:
        with open(snapshot_path(table), "rb") as file:
            stored = json.load(file)
    except (OSError, ValueError):
        return parse(table)
    content: dict[str, Any] = stored["content"]
    return content if stored["checksum"] == checksum(table) else parse(table)


def parse(table: str) -> dict[str, Any]:
    from archroute._database import document, overlay

    source = document.read(source_path(table))
    if table == "targets":
        return overlay.apply({}, [source])
    return table_schemas.validate(table, source)


def generated_files() -> dict[str, str]:
    """The text that each file under `data/generated` should have, by path."""
    from archroute._database.schema import Facts

    contents = {
        snapshot_path(table): {"checksum": checksum(table), "content": parse(table)}
        for table in TABLES
    }
    contents[snapshot_path("targets.schema")] = Facts.model_json_schema()
    return {path: json.dumps(content) + "\n" for path, content in contents.items()}


def main() -> None:
    for path, text in generated_files().items():
        with open(path, "w", encoding="utf-8") as file:
            file.write(text)


if __name__ == "__main__":
    main()

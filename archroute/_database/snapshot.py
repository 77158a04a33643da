"""JSON snapshots of the YAML tables, so that routing needs neither PyYAML nor pydantic.

A snapshot carries the checksum of its YAML. When they disagree the YAML is read instead, so an
edit takes effect at once. `python -m archroute._regenerate` writes them anew.
"""

from __future__ import annotations

import json
import os
import zlib
from functools import cache
from typing import Any

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# Installed, the folder is inside the package; in a checkout, beside it.
_PARENT = _PACKAGE if os.path.isdir(os.path.join(_PACKAGE, "data")) else os.path.dirname(_PACKAGE)
FOLDER = os.path.join(_PARENT, "data")
TABLES = ("targets", "kernels", "ecosystem")


def source_path(name: str) -> str:
    return os.path.join(FOLDER, f"{name}.yaml")


def snapshot_path(name: str) -> str:
    return os.path.join(FOLDER, "generated", f"{name}.json")


def checksum(name: str) -> int:
    with open(source_path(name), "rb") as file:
        return zlib.crc32(file.read().replace(b"\r", b""))


def load(name: str) -> dict[str, Any]:
    try:
        with open(snapshot_path(name), "rb") as file:
            stored = json.load(file)
    except (OSError, ValueError):
        return parse(name)
    content: dict[str, Any] = stored["content"]
    return content if stored["checksum"] == checksum(name) else parse(name)


def parse(name: str) -> dict[str, Any]:
    from archroute._database import document, overlay, table_schemas

    source = document.read(source_path(name))
    if name == "targets":
        return overlay.apply({}, [source])
    return table_schemas.validate(name, source)


@cache
def table(name: str) -> dict[str, Any]:
    """A table that overlays do not change, read once."""
    return load(name)

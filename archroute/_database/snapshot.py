"""JSON snapshots of the YAML tables, so that routing needs neither PyYAML nor pydantic.

A snapshot carries the checksum of its YAML. When they disagree the YAML is read instead, so an
edit takes effect at once. `python -m archroute._regenerate` writes them anew.

An exported package has a module of its own in this one's place, which holds the tables.
"""

import json
import os
import zlib
from collections.abc import Sequence
from typing import Any

OVERLAY_VARIABLE = "ARCHROUTE_DATA"

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# Installed, the folder is inside the package; in a checkout, beside it.
_PARENT = _PACKAGE if os.path.isdir(os.path.join(_PACKAGE, "data")) else os.path.dirname(_PACKAGE)
FOLDER = os.path.join(_PARENT, "data")
TABLES = (
    "targets",
    "names",
    "kernels",
    "ecosystem",
    "instructions",
    "frameworks",
    "libraries",
    "messages",
    "layouts",
    "launch",
    "llvm",
)


def source_path(name: str) -> str:
    return os.path.join(FOLDER, f"{name}.yaml")


def snapshot_path(name: str) -> str:
    return os.path.join(FOLDER, "generated", f"{name}.json")


def checksum(name: str) -> int:
    with open(source_path(name), "rb") as file:
        return zlib.crc32(file.read().replace(b"\r", b""))


def load(name: str) -> object:
    """A validated table, whose type the caller knows by its name."""
    try:
        with open(snapshot_path(name), "rb") as file:
            stored = json.load(file)
    except (OSError, ValueError):
        return parse(name)
    return stored["content"] if stored["checksum"] == checksum(name) else parse(name)


def overlay_paths() -> list[str]:
    names = os.environ.get(OVERLAY_VARIABLE, "").split(os.pathsep)
    return [os.path.expanduser(name.strip()) for name in names if name.strip()]


def overlaid(overlays: Sequence[str]) -> object:
    """The table of targets, with these overlay files laid over it in turn."""
    facts: Any = load("targets")
    if overlays:
        from . import document, overlay

        for each in [document.read(path) for path in overlays]:
            facts = overlay.apply(facts, each)
    return facts


def parse(name: str) -> object:
    from . import document, overlay, validation

    source = document.read(source_path(name))
    if name == "targets":
        return overlay.apply(None, source)
    return validation.validate(name, source)

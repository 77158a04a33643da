"""Snapshots of the YAML tables, so that routing needs neither PyYAML nor pydantic.

They hold JSON's types in marshal's format, because importing `json` and parsing with it would add a
fourteenth to a first route. That format has been the same since Python 2.5.

A snapshot carries the checksum of its YAML. When they disagree the YAML is read instead, so an
edit takes effect at once. `python -m archroute._regenerate` writes them anew.

An exported package has a module of its own in this one's place, which holds the tables.
"""

import contextlib
import marshal
import os
import zlib
from collections.abc import Sequence
from typing import Any

from .._model.errors import Unavailable

OVERLAY_VARIABLE = "ARCHROUTE_DATA"

_MARSHAL_VERSION = 2  # later ones write other bytes for the same table from run to run


def _read(path: str) -> bytes:
    """A file that ships with the package, which may lie in a zip or in a frozen program."""
    content: bytes = __spec__.loader.get_data(path)  # type: ignore[union-attr]
    return content


def _data_folder() -> str:
    """Installed, it is inside the package; in a checkout, beside it."""
    package = os.path.dirname(os.path.dirname(__file__))
    beside = os.path.join(os.path.dirname(package), "data")
    for folder in (inside := os.path.join(package, "data"), beside):
        with contextlib.suppress(OSError):
            _read(os.path.join(folder, "launch.yaml"))  # a zip has no folders to look for
            return folder
    return inside


FOLDER = _data_folder()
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
    return os.path.join(FOLDER, "generated", f"{name}.marshal")


def _source(name: str) -> bytes:
    try:
        return _read(source_path(name))
    except OSError:
        raise Unavailable(
            f"archroute's own data cannot be read: {source_path(name)}.",
            "Reinstall archroute. A bundle must hold its data files as well as its code.",
        ) from None


def _checksum(name: str) -> int:
    return zlib.crc32(_source(name).replace(b"\r", b""))


def dump(name: str) -> bytes:
    """What the table's snapshot should hold."""
    content: Any = parse(name)
    return marshal.dumps((_checksum(name), content), _MARSHAL_VERSION)


def load(name: str) -> object:
    """A validated table, whose type the caller knows by its name."""
    try:
        checksum, content = marshal.loads(_read(snapshot_path(name)))
    except (OSError, EOFError, ValueError, TypeError):
        return parse(name)
    return content if checksum == _checksum(name) else parse(name)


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
    raw = _source(name)
    from . import document, overlay, validation

    source = document.parse(source_path(name), raw)
    if name == "targets":
        return overlay.apply(None, source)
    return validation.validate(name, source)

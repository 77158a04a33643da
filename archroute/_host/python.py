"""Where a Python looks for packages. Nothing is imported from there."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from typing import Any

from .._model.errors import InvalidInput
from .._model.text import quote, typed_path

_TIMEOUT_SECONDS = 60
_REMEDY = "Give the path of a Python 3 interpreter, or of its virtual environment."
# The working folder is dropped first, so that no file there stands in for a module.
_ASK = """import sys
sys.path[:] = filter(None, sys.path)
import importlib.util, json
specs = [spec for spec in map(importlib.util.find_spec, sys.argv[1:]) if spec]
places = [each for spec in specs for each in spec.submodule_search_locations or [spec.origin]]
print("\\n" + json.dumps({"path": sys.path, "prefix": sys.prefix, "places": places}))
"""


class Python:
    """The one that is running."""

    def __init__(self) -> None:
        self.path, self.prefix = sys.path, sys.prefix

    def locate(self, name: str) -> list[str]:
        """The folders of a top-level package, or the file of a module."""
        import importlib.util

        try:
            spec = importlib.util.find_spec(name)
        except (ImportError, ValueError):
            return []
        if spec and spec.submodule_search_locations:
            return list(spec.submodule_search_locations)
        return [spec.origin] if spec and spec.origin else []


class OtherPython(Python):
    """Another interpreter, which is run and asked."""

    def __init__(self, given: object) -> None:
        self._program = _find_program(given)
        answer = self._ask()
        self.path, self.prefix = answer["path"], answer["prefix"]

    def locate(self, name: str) -> list[str]:
        return list(filter(None, self._ask(name)["places"]))

    def _ask(self, *names: str) -> Any:
        try:
            done = subprocess.run(
                [self._program, "-c", _ASK, *names],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TIMEOUT_SECONDS,
                check=True,
            )
            answer = json.loads(done.stdout.splitlines()[-1])
            return {key: answer[key] for key in ("path", "prefix", "places")}
        except (OSError, subprocess.SubprocessError, ValueError, LookupError, TypeError):
            raise InvalidInput(
                f"{self._program} does not answer as Python does.", _REMEDY
            ) from None


def _find_program(given: object) -> str:
    import shutil

    name = os.fspath(given) if isinstance(given, str | os.PathLike) else None
    if isinstance(name, str) and name.strip() and "\0" not in name:
        path = typed_path(name)
        inside = [os.path.join(path, folder, "python") for folder in ("bin", "Scripts")]
        for option in (*inside, path):
            if program := shutil.which(option):
                return program
    raise InvalidInput(f"There is no Python at {quote(name or given)}.", _REMEDY)

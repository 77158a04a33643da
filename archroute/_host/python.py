"""Where a Python looks for packages. Nothing is imported from there."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
from typing import Any

from .._model.errors import InvalidInput
from .._model.text import path_text, quote, typed_path

_TIMEOUT_SECONDS = 60
_REMEDY = "Give the path of a Python 3 interpreter, or of its virtual environment."
_MARK = "archroute:"  # a site's own code may print before and after the answer
# The working folder is dropped first, so that no file there stands in for a module.
_ASK = f"""import sys
sys.path[:] = [str(each) for each in sys.path if each]
import importlib.util, json
specs = [spec for spec in map(importlib.util.find_spec, sys.argv[1:]) if spec]
places = [each for spec in specs for each in spec.submodule_search_locations or [spec.origin]]
print("\\n{_MARK}" + json.dumps(dict(path=sys.path, prefix=sys.prefix, places=places)))
"""


class Python:
    """The one that is running."""

    program: str | None = None  # only another one needs naming

    def __init__(self) -> None:
        self.path, self.prefix = sys.path, sys.prefix

    @property
    def pip(self) -> str:
        """The shell command that installs into it."""
        import shlex

        return f"{shlex.quote(self.program)} -m pip" if self.program else "pip"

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

    program: str

    def __init__(self, given: object) -> None:
        self.program = _find_program(given)
        answer = self._ask()
        self.path, self.prefix = answer["path"], answer["prefix"]
        if not os.path.isdir(self.prefix):
            raise InvalidInput(
                f"{self.program} has its packages in {self.prefix}, which is not on this machine.",
                "If it runs in a container or on another host, run archroute there.",
            )

    def locate(self, name: str) -> list[str]:
        return list(filter(None, self._ask(name)["places"]))

    def _ask(self, *names: str) -> Any:
        try:
            done = subprocess.run(
                [self.program, "-c", _ASK, *names],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TIMEOUT_SECONDS,
            )
        except (OSError, subprocess.SubprocessError) as error:
            cause = getattr(error, "strerror", None) or f"no answer in {_TIMEOUT_SECONDS} seconds"
            raise InvalidInput(f"{self.program} cannot be run: {cause}.", _REMEDY) from None
        for line in done.stdout.splitlines():
            if line.startswith(_MARK):
                with contextlib.suppress(ValueError):
                    return json.loads(line.removeprefix(_MARK))
        said = done.stderr.strip().splitlines()
        last_words = f" It said: {said[-1][:200]}" if said else ""
        raise InvalidInput(f"{self.program} does not answer as Python does.{last_words}", _REMEDY)


def python_at(given: object) -> Python:
    """None is the one that is running."""
    return Python() if given is None else OtherPython(given)


def _find_program(given: object) -> str:
    import shutil

    name = path_text(given)
    if name.strip():
        path = typed_path(name)
        inside = [os.path.join(path, folder, "python") for folder in ("bin", "Scripts")]
        for option in (*inside, path):
            if program := shutil.which(option):
                return os.path.abspath(program)
    raise InvalidInput(f"There is no Python at {quote(name or given)}.", _REMEDY)

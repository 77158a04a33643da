"""Where a Python looks for packages. Nothing is imported from there."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .._model.errors import InvalidInput
from .._model.text import path_text, quote, typed_path
from .._model.version import Version

if TYPE_CHECKING:
    from importlib import metadata

SITE_NAMES = ("site-packages", "dist-packages")
_TIMEOUT_SECONDS = 60
_REMEDY = "Give the path of a Python 3 interpreter, or of its virtual environment."
_MARK = "archroute:"  # a site's own code may print before and after the answer
# The working folder is dropped first, so that no file there stands in for a module.
_ASK = f"""import sys
sys.path[:] = [str(each) for each in sys.path if each]
import importlib.util, json
specs = [spec for spec in map(importlib.util.find_spec, sys.argv[1:]) if spec]
places = [each for spec in specs for each in spec.submodule_search_locations or [spec.origin]]
answer = dict(path=sys.path, prefix=sys.prefix, version=sys.version_info[:2], places=places)
print("\\n{_MARK}" + json.dumps(answer))
"""


def canonical(requirement: str) -> str:
    """The name of the distribution that a requirement names, as package indexes spell it."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement, maxsplit=1)[0]).lower()


class Python:
    """The one that is running."""

    program: str | None = None  # only another one needs naming

    def __init__(self) -> None:
        self.path, self.prefix = sys.path, sys.prefix
        self.executable, self.version = sys.executable, Version(*sys.version_info[:2])

    @cached_property
    def distributions(self) -> dict[str, metadata.Distribution]:
        """By name. Where one is installed twice, the copy that Python would import."""
        from importlib import metadata

        from .distributions import Remembered

        found: dict[str, metadata.Distribution] = {}
        for distribution in map(Remembered, metadata.distributions(path=self.path)):
            # What a broken install leaves behind has no name.
            with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
                found.setdefault(canonical(distribution.name), distribution)
        return dict(sorted(found.items()))

    @cached_property
    def pip(self) -> str:
        """The shell command that installs into it, up to the word `install`."""
        import shlex
        import shutil

        if "uv" in _settings(self.prefix) and "pip" not in self.distributions:
            return f"UV_PYTHON={shlex.quote(self.executable)} uv pip"
        on_path = shutil.which("pip")
        is_own = on_path and os.path.dirname(on_path) == os.path.dirname(self.executable)
        return "pip" if is_own and not self.program else f"{shlex.quote(self.executable)} -m pip"

    @property
    def site(self) -> str:
        """Where pip installs."""
        inside = (str(each) for each in self.path if str(each).startswith(self.prefix))
        usual = os.path.join(self.prefix, "lib", f"python{self.version}", "site-packages")
        return next((each for each in inside if each.endswith(SITE_NAMES)), usual)

    def install(self, *arguments: str) -> str:
        import shlex

        return f"{self.pip} install {shlex.join(arguments)}"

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
        self.executable, self.version = self.program, Version(*answer["version"])
        if not os.path.isdir(self.prefix):
            raise InvalidInput(
                f"{self.program} has its packages in {self.prefix}, which is not on this machine.",
                "If it runs in a container or on another host, run archroute there.",
            )

    def locate(self, name: str) -> list[str]:
        return list(filter(None, self._ask(name)["places"]))

    def _ask(self, *names: str) -> Any:
        import json
        import subprocess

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


def default_python() -> Python:
    """The activated environment's, since uvx and pipx give archroute one of its own."""
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        if prefix := os.environ.get(variable):
            if os.path.realpath(prefix) == os.path.realpath(sys.prefix):
                break
            if variable == "CONDA_PREFIX" and not _conda_was_chosen(prefix):
                break
            try:
                return OtherPython(prefix)
            except InvalidInput as error:
                message = f"{variable} names the activated environment. {error.message}"
                raise InvalidInput(message, "Deactivate it, or give --python.") from None
    return Python()


def _conda_was_chosen(prefix: str) -> bool:
    """Conda activates `base` in every shell, and its environments need not hold a Python."""
    if not _program_in(prefix):
        return False
    if os.environ.get("CONDA_DEFAULT_ENV") != "base":
        return True
    marks = (os.path.join(sys.prefix, name) for name in ("pipx_metadata.json", "uv-receipt.toml"))
    return any(map(os.path.exists, marks)) or "relocatable" in _settings(sys.prefix)  # uvx's


def _settings(prefix: str) -> list[str]:
    """The keys in a virtual environment's pyvenv.cfg."""
    try:
        with open(os.path.join(prefix, "pyvenv.cfg"), encoding="utf-8", errors="replace") as file:
            return [line.partition("=")[0].strip() for line in file]
    except OSError:
        return []


def _program_in(prefix: str) -> str | None:
    import shutil

    options = (os.path.join(prefix, folder, "python") for folder in ("bin", "Scripts", ""))
    return next(filter(None, map(shutil.which, options)), None)


def _find_program(given: object) -> str:
    import shutil

    name = path_text(given)
    if name.strip():
        path = typed_path(name)
        if program := _program_in(path) or shutil.which(path):
            return os.path.abspath(program)
    raise InvalidInput(f"There is no Python at {quote(name or given)}.", _REMEDY)

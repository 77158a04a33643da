"""Asking one ptxas what it is."""

import os
import re
from collections.abc import Sequence

from .._model.errors import InvalidInput
from .._model.target import Target, in_order
from .._model.text import path_text, quote, typed_path
from .._model.version import Version
from .programs import Run as Run
from .programs import run_all

TIMEOUT_SECONDS = 20
VERSION_TIMEOUT_SECONDS = 4
_REMEDY = "Give the path of a working ptxas, such as /usr/local/cuda/bin/ptxas."


class NoAnswer(InvalidInput):
    """It hung, and so would whatever else ran it."""


def run(path: str, *arguments: str, timeout: float = TIMEOUT_SECONDS) -> Run:
    (outcome,) = run_all([[path, *arguments]], timeout)
    return _answered(path, outcome, timeout)


def _answered(path: str, outcome: Run | OSError, timeout: float) -> Run:
    if isinstance(outcome, TimeoutError):
        raise NoAnswer(f"{path} gave no answer in {timeout} seconds.", _REMEDY)
    if isinstance(outcome, OSError):
        raise InvalidInput(f"Cannot run {path}: {outcome.strerror}.", _REMEDY)
    return outcome


def locate(given: object) -> str:
    """The absolute path of a ptxas given as a file, a toolkit's folder or a name on PATH."""
    name = path_text(given)
    if not name.strip():
        raise InvalidInput(f"{quote(given)} is not the path of a ptxas.", _REMEDY)
    path = typed_path(name)
    program = "ptxas.exe" if os.name == "nt" else "ptxas"
    options = [path, os.path.join(path, program), os.path.join(path, "bin", program)]
    if not os.path.dirname(path):
        options += [os.path.join(folder, path) for folder in os.get_exec_path() if folder]
    for option in options:
        if os.path.isfile(option):
            return os.path.abspath(option)
    raise InvalidInput(f"There is no ptxas at {name[:4096]!r}.", _REMEDY)


def ask_versions(paths: Sequence[str]) -> dict[str, Run | OSError]:
    """Side by side, so that the waits for hung ones do not add up."""
    outcomes = run_all([[path, "--version"] for path in paths], VERSION_TIMEOUT_SECONDS)
    return dict(zip(paths, outcomes, strict=True))


def full_version(path: str, program: str = "ptxas", asked: Run | OSError | None = None) -> str:
    """Such as `12.8.93`. The toolkit's other programs answer in the same way.

    `asked` is its part of `ask_versions`, if that has been called.
    """
    text = _answered(path, asked or ask_versions([path])[path], VERSION_TIMEOUT_SECONDS).output
    found = re.search(r"release (\d+\.\d+)(?:, V(\d+\.\d+\.\d+))?", text)
    if not found or program not in text.lower():
        raise InvalidInput(f"{path} does not answer --version as {program} does.", _REMEDY)
    return found[2] or found[1]


def _all_said(path: str, option: str) -> str:
    done = run(path, option)
    if done.was_killed:
        raise InvalidInput(f"{path} was killed as it answered {option}.", _REMEDY)
    return done.output


def targets(path: str) -> list[Target]:
    names = set(re.findall(r"'(sm_\d{2,3}[af]?)'", _all_said(path, "--help")))
    if not names:
        raise InvalidInput(f"{path} lists no targets under --help.", _REMEDY)
    return in_order(map(Target.of, names))


def newest_ptx(path: str) -> Version:
    complaint = run(path, "--input-as-string", ".version 99.99").output
    found = re.search(r"current version is '(\d+\.\d+)'", complaint)
    if not found:
        raise InvalidInput(f"{path} does not reveal its PTX version.", _REMEDY)
    return Version.of(found[1])


def listed_ptx_versions(path: str) -> list[Version]:
    """Every PTX version that it reads; empty for releases that cannot list them."""
    listed = re.findall(r"^\s*(\d+\.\d+)\s*$", _all_said(path, "--list-version"), re.MULTILINE)
    return [Version.of(text) for text in listed]

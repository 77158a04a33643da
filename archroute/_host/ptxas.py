"""Asking one ptxas what it is."""

import contextlib
import os
import re
import signal
import subprocess
import time
from typing import NamedTuple

from .._model.errors import InvalidInput
from .._model.target import Target, in_order
from .._model.text import path_text, quote, typed_path
from .._model.version import Version

TIMEOUT_SECONDS = 20
VERSION_TIMEOUT_SECONDS = 4
_STEP_SECONDS = 0.2
_REMEDY = "Give the path of a working ptxas, such as /usr/local/cuda/bin/ptxas."


class Run(NamedTuple):
    status: int
    output: str  # all that it printed

    @property
    def was_killed(self) -> bool:
        """A shell script around it gives 128 plus the signal's number."""
        return self.status < 0 or 128 < self.status < 128 + signal.NSIG


class NoAnswer(InvalidInput):
    """It hung, and so would whatever else ran it."""


def run(path: str, *arguments: str, timeout: float = TIMEOUT_SECONDS) -> Run:
    try:
        process = subprocess.Popen(
            [path, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # so that a wrapper's own children can be ended with it
        )
    except OSError as error:
        raise InvalidInput(f"Cannot run {path}: {error.strerror}.", _REMEDY) from None
    try:
        output = _output_within(process, timeout)
    finally:
        _end(process)
    if output is None:
        raise NoAnswer(f"{path} gave no answer in {timeout} seconds.", _REMEDY)
    return Run(process.returncode, output.decode(errors="replace"))


def _output_within(process: "subprocess.Popen[bytes]", timeout: float) -> bytes | None:
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        had_ended = process.poll() is not None
        try:
            return process.communicate(timeout=_STEP_SECONDS)[0]
        except subprocess.TimeoutExpired as waiting:
            if had_ended:  # only something that it left behind still holds the pipe
                return waiting.output or b""
    return None


def _end(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is None:
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            if os.name == "nt":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait(_STEP_SECONDS)  # one that is stuck in the kernel does not die
    if process.stdout:
        process.stdout.close()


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


def full_version(path: str, program: str = "ptxas") -> str:
    """Such as `12.8.93`. The toolkit's other programs answer in the same way."""
    text = run(path, "--version", timeout=VERSION_TIMEOUT_SECONDS).output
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

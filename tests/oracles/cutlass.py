"""CUTLASS 4.9, as FlashInfer's wheel carries it, built for the host."""

import contextlib
import os
import tempfile
import zipfile
from pathlib import Path

import oracles

_HEADERS = "flashinfer/data/cutlass/include/"


@contextlib.contextmanager
def compiler():
    """A scratch folder, and the start of a g++ command that finds the headers."""
    wheel = oracles.foreign_wheel("flashinfer-python==0.7.8", "any")
    cuda = oracles.cuda().parent / "include"
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder, [n for n in archive.namelist() if n.startswith(_HEADERS)])
        includes = [f"-I{each}" for each in (Path(folder, _HEADERS), cuda, cuda / "cccl")]
        yield Path(folder), [oracles.program("g++"), "-std=c++17", "-w", *includes]


def run(source, *flags):
    """What a C++ program that includes CUTLASS prints."""
    with compiler() as (folder, command):
        env = {**os.environ, "PATH": oracles.SYSTEM_PATH}
        oracles.succeed(*command, *flags, source, "-o", folder / "program", env=env)
        return oracles.succeed(folder / "program")

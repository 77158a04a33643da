"""Fetching NVIDIA's ptxas wheels into a cache, through pip and its configured index."""

from __future__ import annotations

import glob
import os
import subprocess
import sys
import tempfile

from .._database.database import Database
from .._model.errors import InvalidInput
from .._model.version import Version

CACHE_VARIABLE = "ARCHROUTE_CACHE"


def cache_folder() -> str:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.environ.get(CACHE_VARIABLE) or os.path.join(home, "archroute")


def unpack(*requirements: str, name: str | None = None) -> str:
    """The cache folder that holds these wheels, without their dependencies."""
    folder = os.path.join(cache_folder(), name or requirements[0].replace("==", "-"))
    if os.path.isdir(folder):
        return folder
    remedy = (
        f"Check that `pip install {requirements[0]}` works, and that {CACHE_VARIABLE} is writable."
    )
    try:
        os.makedirs(cache_folder(), exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache_folder()) as scratch:
            draft = os.path.join(scratch, "draft")
            options = ["--quiet", "--no-deps", "--no-compile", "--only-binary=:all:"]
            command = [sys.executable, "-m", "pip", "install", *options, "--target", draft]
            done = subprocess.run(
                [*command, *requirements], capture_output=True, text=True, check=False
            )
            if done.returncode:
                last_line = done.stderr.strip().rpartition("\n")[2]
                raise InvalidInput(f"Cannot fetch {requirements[0]}: {last_line}", remedy)
            if not os.path.isdir(folder):  # another process may have finished first
                os.rename(draft, folder)
    except OSError as error:
        raise InvalidInput(f"Cannot fill {folder}: {error.strerror}.", remedy) from None
    return folder


def ptxas(db: Database, release: Version) -> str:
    wanted = db.requirement(release)
    if wanted is None:
        raise InvalidInput(f"No wheel is known for CUDA {release}.", "Give its ptxas with --ptxas.")
    folder = unpack(wanted)
    found = glob.glob(os.path.join(glob.escape(folder), "nvidia", "*", "bin", "ptxas*"))
    if not found:
        raise InvalidInput(f"{folder} holds no ptxas.", "Delete that folder, and fetch again.")
    return found[0]

"""What decides, beside the GPU and the driver's version, whether a library loads here."""

from __future__ import annotations

import os
import re

_OTHER_NAMES = {"amd64": "x86_64", "arm64": "aarch64"}  # Windows's
_ONE = r"\s*\+?0*1(?![0-9])"


def cpu() -> str:
    if os.name != "nt":
        return cpu_named(os.uname().machine)
    import platform  # slow to import

    return cpu_named(platform.machine())


def cpu_named(name: str) -> str:
    return _OTHER_NAMES.get(name.lower(), name.lower())


def forces_jit() -> bool:
    return _is_set("CUDA_FORCE_PTX_JIT", "CUDA_FORCE_JIT")


def disables_jit() -> bool:
    return _is_set("CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT")


def _is_set(name: str, wider_name: str) -> bool:
    """As driver 580 reads them: the first has the say, and only the number 1 turns it on."""
    return re.match(_ONE, os.environ.get(name, os.environ.get(wider_name, ""))) is not None

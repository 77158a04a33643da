"""Asking the CUDA driver, in a child process: after cuInit, a fork cannot use CUDA."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from typing import Any

from .._model.target import Capability
from .._model.version import Version
from .facts import Card, Inventory, Unavailable

_TIMEOUT_SECONDS = 60
_CHILD = os.path.join(os.path.dirname(__file__), "cuda_child.py")
_NOTHING_VISIBLE = (100, 101)  # CUDA_ERROR_NO_DEVICE, CUDA_ERROR_INVALID_DEVICE
_CAUSES = {
    34: "the library found is only the toolkit's stub",
    802: "the system is not ready; is the fabric manager running?",
    803: "the library does not match the kernel module; reboot after a driver update",
    804: "forward compatibility is not supported on this GPU",
}


def read() -> Inventory:
    """The visible devices, in CUDA's order."""
    if not sys.executable or getattr(sys, "frozen", False):
        raise Unavailable("there is no Python interpreter to ask it in")
    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", _CHILD],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            check=True,
        )
        report = json.loads(done.stdout.splitlines()[-1])
    except subprocess.TimeoutExpired:
        raise Unavailable(f"no answer in {_TIMEOUT_SECONDS} seconds") from None
    except (OSError, subprocess.CalledProcessError, ValueError, IndexError):
        raise Unavailable("the process that asked it failed") from None
    if "error" in report:
        raise Unavailable(report["error"])
    if (status := report["status"]) not in (0, *_NOTHING_VISIBLE):
        raise Unavailable(_CAUSES.get(status, f"cuInit returned error {status}"))
    return Inventory(
        cuda_version=Version.of_driver_api(report["version"]) if report["version"] else None,
        cards=tuple(_card(index, device) for index, device in enumerate(report["devices"])),
    )


def _card(index: int, device: dict[str, Any]) -> Card:
    uuids = list(dict.fromkeys(device["uuids"]))
    return Card(
        name=device["name"] or None,
        uuid=f"GPU-{uuids[0]}" if uuids else None,
        capability=None if None in device["capability"] else Capability(*device["capability"]),
        memory_bytes=device["memory"] or None,
        visible=True,
        cuda_index=index,
        mig_uuid=f"MIG-{uuids[1]}" if len(uuids) > 1 else None,
    )

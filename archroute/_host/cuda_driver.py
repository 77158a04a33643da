"""Asking the CUDA driver, in a child process: after cuInit, a fork cannot use CUDA."""

from __future__ import annotations

import json
import pkgutil
import re
import subprocess
import sys
from typing import Any, NamedTuple

from .._database.libraries import why_cuda_cannot_start
from .._model.target import Capability
from .._model.version import Version
from .facts import NO_DRIVER, Card, Figures, Inventory, Unavailable

_TIMEOUT_SECONDS = 20
NO_DEVICE, _INVALID_DEVICE = 100, 101  # statuses
_CHECK_THE_HOST = "Check that nvidia-smi answers, and look for lines with NVRM in `sudo dmesg`."


class Start(NamedTuple):
    """What came of `cuInit`."""

    status: int
    library: str | None  # the libcuda that was loaded
    seen: Inventory  # the visible devices, in CUDA's order

    @property
    def has_failed(self) -> bool:
        return self.status not in (0, NO_DEVICE, _INVALID_DEVICE)


class NoInterpreter(Unavailable):
    """It says nothing about CUDA."""


def read() -> Inventory:
    started = start(sys.executable)
    if started.has_failed:
        failure = why_cuda_cannot_start(started.status)
        loaded = f" from {started.library}" if started.library else ""
        raise Unavailable(f"{failure.name}{loaded}: {failure.cause}", failure.remedy)
    return started.seen


def start(interpreter: str) -> Start:
    """In that interpreter, whose own search path can decide which libcuda is loaded."""
    report = _report(interpreter)
    if error := report.get("error"):
        if re.match(r"libcuda\.so\.1: cannot open|Could not find module", error):
            raise Unavailable("its library, libcuda, is not installed", NO_DRIVER)
        raise Unavailable(f"its library does not load: {error}", "Reinstall NVIDIA's driver.")
    seen = Inventory(
        cuda_version=Version.of_driver_api(report["version"]) if report["version"] else None,
        cards=tuple(_card(index, device) for index, device in enumerate(report["devices"])),
    )
    return Start(report["status"], report["library"], seen)


def _report(interpreter: str) -> Any:
    if not interpreter or (interpreter == sys.executable and getattr(sys, "frozen", False)):
        raise NoInterpreter("there is no Python interpreter to ask it in")
    try:
        script = pkgutil.get_data(__package__, "cuda_child.py")  # which may lie in a zip
        child = subprocess.Popen(
            [interpreter, "-I", "-S", "-c", (script or b"").decode()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        printed, _ = child.communicate(timeout=_TIMEOUT_SECONDS)
        if child.returncode < 0:
            raise Unavailable("the process that asked it crashed", _CHECK_THE_HOST)
        return json.loads(printed.splitlines()[-1])
    except subprocess.TimeoutExpired:
        child.kill()  # and no waiting: a process that is stuck in the driver does not die
        raise Unavailable(f"no answer in {_TIMEOUT_SECONDS} seconds", _CHECK_THE_HOST) from None
    except (OSError, ValueError, IndexError):
        raise NoInterpreter("the process that asked it failed") from None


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
        figures=Figures(
            device["sm_count"] or None, device["l2_cache_bytes"] or None, _bandwidth(device)
        ),
    )


def _bandwidth(device: dict[str, Any]) -> int | None:
    """Two transfers a clock. Integrated GPUs report no clock, or one that this does not fit."""
    if device["integrated"] or not (device["memory_khz"] and device["bus_bits"]):
        return None
    return int(2 * device["memory_khz"] * 1000 * device["bus_bits"] // 8)

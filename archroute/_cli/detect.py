"""`archroute detect`."""

from __future__ import annotations

import argparse

from .._questions.detect import ask_detect
from .._questions.device import Device
from .._questions.session import current_session
from . import output


def run(arguments: argparse.Namespace) -> int:
    host = ask_detect(current_session(), hardware=arguments.hardware)
    if arguments.json:
        output.print_json(host.to_dict())
        return output.YES
    driver = host.driver
    version = driver and f"{output.cell(driver.version)} (CUDA {output.cell(driver.cuda_version)})"
    print(f"Driver: {version or 'none'}\n")
    if host.devices:
        headings = ["CUDA", "NVML", "Name", "Capability", "Memory", "Pipeline", "Target", "PTX"]
        output.table(headings, map(_row, host.devices))
        if any(device.hardware for device in host.devices):
            print()
            headings = ["CUDA", "Name", "SMs", "L2 cache", "Memory bandwidth"]
            output.table(headings, map(_hardware_row, host.devices))
    else:
        print("Devices: none")
    print()
    if host.toolchains:
        rows = [(t.version, t.used, t.source, t.path, t.reason) for t in host.toolchains]
        output.table(["ptxas", "Used", "From", "Path", "Why"], rows)
    else:
        print("ptxas: none")
    routes = [device.route for device in host.devices if device.route]
    output.warn([*host.notices, *(each for route in routes for each in route.notices)])
    return output.YES


def _cuda_index(device: Device) -> object:
    return "hidden" if device.visible is False else device.cuda_index


def _hardware_row(device: Device) -> list[object]:
    cache, bandwidth = device.l2_cache_bytes, device.memory_bandwidth
    return [
        _cuda_index(device),
        device.name,
        device.sm_count,
        cache and f"{cache / (1 << 20):g} MiB",
        bandwidth and f"{bandwidth / 1e9:.0f} GB/s",
    ]


def _row(device: Device) -> list[object]:
    route, memory = device.route, device.memory_bytes
    return [
        _cuda_index(device),
        "-" if device.nvml_index is None else device.nvml_index,
        device.name,
        device.compute_capability,
        memory and f"{memory / (1 << 30):.1f} GiB",
        *((route.pipeline, route.target, route.ptx_version) if route else ("no route", "", "")),
    ]

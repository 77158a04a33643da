"""`archroute detect`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._questions.detect import Host, ask_detect
from .._questions.device import Device
from .._questions.session import current_session
from . import output

if TYPE_CHECKING:
    import argparse


def print_as_json(*, hardware: bool) -> int:
    output.print_json(ask_detect(current_session(), hardware=hardware).to_dict())
    return output.YES


def run(arguments: argparse.Namespace) -> int:
    if arguments.json:
        return print_as_json(hardware=arguments.hardware)
    host = ask_detect(current_session(), hardware=arguments.hardware)
    output.say(_answer(host))
    if host.devices:
        print()
        _print_devices(host.devices, arguments.verbose)
    if any(device.hardware for device in host.devices):
        print()
        headings = ["GPU", "SMs", "L2 cache", "Bandwidth", "Device"]
        output.table(headings, map(_hardware_row, host.devices))
    print()
    _print_assemblers(host, arguments.verbose)
    routes = [device.route for device in host.devices if device.route]
    notices = [*host.notices, *(each for route in routes for each in route.notices)]
    output.warn(notices, verbose=arguments.verbose)
    return output.YES


def _answer(host: Host) -> list[str]:
    count, driver = len(host.devices), host.driver
    gpus = {0: "No GPU", 1: "1 GPU"}.get(count, f"{count} GPUs")
    if not driver:
        return [gpus, "no driver"]
    version, cuda = output.cell(driver.version), output.cell(driver.cuda_version)
    return [gpus, f"driver {version} (CUDA {cuda})"]


def _print_devices(devices: tuple[Device, ...], verbose: bool) -> None:
    headings = ["GPU", "Device", "Capability", "Target", "Pipeline", "Memory"]
    rows = [_row(device) for device in devices]
    if verbose or any(each.nvml_index not in (None, each.cuda_index) for each in devices):
        headings.append("nvidia-smi")
        for row, device in zip(rows, devices, strict=True):
            row.append("-" if device.nvml_index is None else device.nvml_index)
    if verbose:
        headings.append("PTX")
        for row, device in zip(rows, devices, strict=True):
            row.append(device.route.ptx_version if device.route else "")
    output.table(headings, rows)


def _print_assemblers(host: Host, verbose: bool) -> None:
    if not host.toolchains:
        print("No ptxas was found.")
    elif verbose:
        rows = [(t.version, t.used, t.source, t.path, t.reason) for t in host.toolchains]
        output.table(["ptxas", "Used", "From", "Path", "Why"], rows, prose=True)
    else:
        rows_in_brief = ((t.version, t.used, t.path) for t in host.toolchains)
        output.table(["ptxas", "Used", "Path"], rows_in_brief)
        if not all(each.used for each in host.toolchains):
            output.paragraph("-v says why each ptxas is used or not.")


def _cuda_name(device: Device) -> str | None:
    if device.visible is False:
        return "hidden"
    return None if device.cuda_index is None else f"cuda:{device.cuda_index}"


def _hardware_row(device: Device) -> list[object]:
    cache, bandwidth = device.l2_cache_bytes, device.memory_bandwidth
    return [
        device.name,
        device.sm_count,
        cache and f"{cache / (1 << 20):g} MiB",
        bandwidth and f"{bandwidth / 1e9:.0f} GB/s",
        _cuda_name(device),
    ]


def _row(device: Device) -> list[object]:
    route, memory = device.route, device.memory_bytes
    return [
        device.name,
        _cuda_name(device),
        device.compute_capability,
        *((route.target, route.pipeline) if route else ("no route", "")),
        memory and f"{memory / (1 << 30):.1f} GiB",
    ]

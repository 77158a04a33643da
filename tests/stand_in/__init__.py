"""Describing a machine to the stand-in libraries."""

from pathlib import Path

import oracles

SYSTEM, MIG = 99, 100


def build(folder):
    """Fill a folder with a libnvidia-ml and a libcuda that the environment describes."""
    for name in ("libnvidia-ml.so.1", "libcuda.so.1"):
        source = Path(__file__).with_name("nvidia.c")
        command = [oracles.program("gcc"), "-shared", "-fPIC", source, "-o", folder / name]
        oracles.succeed(*command, env={"PATH": oracles.SYSTEM_PATH})
    return folder


def gpu(name, cc, digit, **more):
    uuid = "GPU-" + "-".join(digit * size for size in (7, 4, 4, 4, 12)).replace("-", "a-", 1)
    return {
        "handle": "ok",
        "name": name,
        "cc": cc,
        "uuid": uuid,
        "memory": 1 << 34,
        "bus": f"0:{digit}",
        **more,
    }


def machine(folder, nvml=(), cuda=None, mig=(), **system):
    """`nvml` lists the GPUs in NVML's order, and `cuda` in the driver's; None makes it fail."""
    shared = {"driver": "580.95.05", "cuda": 13000}
    libraries = {
        "NVML": {
            SYSTEM: {"init": "ok", "count": len(nvml), **shared, **system},
            **dict(enumerate(nvml)),
            **dict(enumerate(mig, MIG)),
        },
        "CU": {
            SYSTEM: {
                "init": "!999" if cuda is None else "ok" if cuda else "!100",
                "count": len(cuda or ()),
                **shared,
            },
            **dict(enumerate(cuda or ())),
        },
    }
    settings = {
        f"{library}_{device}_{key}": str(value)
        for library, devices in libraries.items()
        for device, answers in devices.items()
        for key, value in answers.items()
    }
    return {**settings, "LD_LIBRARY_PATH": str(folder)}


def fake_ptxas(folder, version):
    """It answers --version, which is all that a ptxas of a known release is asked."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "ptxas"
    path.write_text(f"#!/bin/sh\necho 'ptxas: release {version.rpartition('.')[0]}, V{version}'\n")
    path.chmod(0o755)
    return path

"""Run as a script: print what the CUDA driver sees, as JSON. It imports nothing of archroute."""

from __future__ import annotations

import ctypes
import json
import os
import uuid

_CAPABILITY_ATTRIBUTES = (75, 76)  # CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR and _MINOR
_HARDWARE_ATTRIBUTES = {  # of CUdevice_attribute
    "sm_count": 16,
    "integrated": 18,
    "memory_khz": 36,
    "bus_bits": 37,
    "l2_cache_bytes": 38,
}


def _call(cuda: ctypes.CDLL, name: str, *arguments: object) -> bool:
    return hasattr(cuda, name) and getattr(cuda, name)(*arguments) == 0


def _integer(cuda: ctypes.CDLL, name: str, *arguments: object) -> int | None:
    value = ctypes.c_int()
    return value.value if _call(cuda, name, ctypes.byref(value), *arguments) else None


def _device(cuda: ctypes.CDLL, ordinal: int) -> dict[str, object]:
    device = _integer(cuda, "cuDeviceGet", ordinal)
    device = ordinal if device is None else device
    name, memory = ctypes.create_string_buffer(256), ctypes.c_size_t()
    _call(cuda, "cuDeviceGetName", name, len(name), device)
    _call(cuda, "cuDeviceTotalMem_v2", ctypes.byref(memory), device)
    uuids = []
    for query in ("cuDeviceGetUuid", "cuDeviceGetUuid_v2"):  # under MIG: the GPU's, the instance's
        raw = ctypes.create_string_buffer(16)
        if _call(cuda, query, raw, device):
            uuids.append(str(uuid.UUID(bytes=raw.raw)))
    return {
        "name": name.value.decode(errors="replace"),
        "uuids": uuids,
        "memory": memory.value,
        "capability": [
            _integer(cuda, "cuDeviceGetAttribute", key, device) for key in _CAPABILITY_ATTRIBUTES
        ],
        **{
            name: _integer(cuda, "cuDeviceGetAttribute", key, device)
            for name, key in _HARDWARE_ATTRIBUTES.items()
        },
    }


def _file_of(cuda: ctypes.CDLL) -> str | None:
    """As the loader found it."""
    if os.name == "nt":
        return None
    info = (ctypes.c_char_p * 4)()  # Dl_info, which starts with the file's name
    ctypes.CDLL("libdl.so.2").dladdr(cuda.cuInit, info)
    return os.path.abspath(os.fsdecode(info[0])) if info[0] else None


def report() -> dict[str, object]:
    try:
        cuda = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
        status = cuda.cuInit(0)
    except (OSError, AttributeError) as error:
        return {"error": str(error)}
    count = (status == 0 and _integer(cuda, "cuDeviceGetCount")) or 0
    return {
        "status": status,
        "library": _file_of(cuda),
        "version": _integer(cuda, "cuDriverGetVersion"),
        "devices": [_device(cuda, ordinal) for ordinal in range(count)],
    }


if __name__ == "__main__":
    print("\n" + json.dumps(report()))

"""Which GPU a framework's object stands for. It imports no framework, and never starts CUDA."""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from .._model.errors import InvalidInput
from .._model.record import Record
from .._model.text import dotted
from .held import Reported

_NAME_ONE = "Give a tensor or a device on an NVIDIA GPU, or name the GPU, as in 'H100'."


def read(value: Any) -> object:
    """A value that is no framework's comes back as it is."""
    if type(value).__name__ == "device":  # torch.device, or torch.cuda.device with its `idx`
        index = getattr(value, "idx", None)
        return _torch_device(value if index is None else "cuda" if index < 0 else f"cuda:{index}")
    if isinstance(value, (str, int, float, tuple, Record)):
        return value
    try:
        device = getattr(value, "device", None)  # of a tensor, an array or a stream
        if type(device).__name__ == "device":
            return _torch_device(device)
        if type(value).__module__ == "numpy" and value.ndim == 0:
            return value[()]
        found = _device(value, False) if device is None else _device(device, True)
    except InvalidInput:
        raise
    except Exception as error:  # such as JAX's for a deleted array
        raise InvalidInput(f"{_kind(value)} does not tell its GPU: {error}", _NAME_ONE) from None
    if found is None and (device is not None or hasattr(value, "shape")):
        # Its repr would copy it from the GPU.
        raise InvalidInput(f"{_kind(value)} does not tell its GPU.", "Give its device instead.")
    return value if found is None else found


def _torch_device(device: object) -> str | Reported:
    name = str(device)
    if not name.startswith("cuda"):
        raise _not_nvidia(name)
    torch = sys.modules.get("torch")
    _refuse_rocm_torch(torch)
    cuda = getattr(torch, "cuda", None)
    if not (cuda and cuda.is_initialized()):  # any question would start it; none is chosen yet
        return "cuda:0" if name == "cuda" else name
    if name == "cuda":
        name = f"cuda:{cuda.current_device()}"
    return _as_torch_sees(getattr(cuda, "get_device_properties", None), name)


@lru_cache(maxsize=256)
def _as_torch_sees(properties: Callable[[int], object], name: str) -> str | Reported:
    """CUDA numbers its devices once. CUDA_VISIBLE_DEVICES may have been changed since."""
    try:
        return _torch_properties(properties(int(name.removeprefix("cuda:"))))
    except Exception:  # there is no such device, and looking it up by name says which there are
        return name


def _torch_properties(device: Any) -> Reported:
    return _reported(device, f"{device.major}.{device.minor}")


def _refuse_rocm_torch(torch: object) -> None:
    """That build also calls its devices cuda, and gives them a major and a minor."""
    if getattr(getattr(torch, "version", None), "hip", None):
        raise _not_nvidia("ROCm")


def _device(device: Any, in_use: bool) -> object:
    if isinstance(device, str):  # as the array API allows
        return _torch_device(device)
    if any(each.__module__ == "cupy.cuda.device" for each in type(device).__mro__):
        if getattr(sys.modules.get("cupy.cuda.runtime"), "is_hip", False):
            raise _not_nvidia("ROCm")
        place = f"cuda:{device.id}"  # a bare device's `compute_capability` would start CUDA
        return Reported(device.compute_capability, None, place) if in_use else place
    if hasattr(device, "device_kind"):
        return _jax_device(device)
    if hasattr(device, "device_set"):  # a JAX array's sharding
        return _one_kind({_jax_device(each) for each in device.device_set})
    if hasattr(device, "backend") and hasattr(device, "arch"):  # Triton's GPUTarget
        if device.backend != "cuda":
            raise _not_nvidia(f"{device.backend} {device.arch}")
        return device.arch
    if hasattr(device, "major") and hasattr(device, "minor"):  # PyTorch's properties
        if getattr(device, "gcnArchName", "").startswith("gfx"):
            raise _not_nvidia(device.gcnArchName)
        _refuse_rocm_torch(sys.modules.get("torch"))
        return _torch_properties(device)
    capability = getattr(device, "compute_capability", None)  # cuda.core's and Numba's
    return None if capability is None else _reported(device, str(dotted(capability)))


def _jax_device(device: Any) -> Reported:
    capability = str(getattr(device, "compute_capability", ""))
    vendor = getattr(device, "device_vendor", "NVIDIA")
    if not (capability[:1].isdigit() and "." in capability and "NVIDIA" in vendor):
        raise _not_nvidia(device.device_kind)
    index = getattr(device, "local_hardware_id", None)
    if hasattr(device, "client") and device.process_index != device.client.process_index():
        index = None  # it counts the GPUs of another process
    return Reported(capability, device.device_kind, None if index is None else f"cuda:{index}")


def _one_kind(devices: set[Reported]) -> Reported:
    if len({each.capability for each in devices}) != 1:
        raise InvalidInput("The array is spread over different GPUs.", "Give one of its devices.")
    one = next(iter(devices))
    return one if len(devices) == 1 else one._replace(place=None)


def _reported(device: object, capability: str) -> Reported:
    name, uuid = getattr(device, "name", None), getattr(device, "uuid", None)
    text = name.decode(errors="replace") if isinstance(name, bytes) else name
    return Reported(capability, text, uuid and f"GPU-{str(uuid).removeprefix('GPU-')}")


def _kind(value: object) -> str:
    return f"This {type(value).__name__}"


def _not_nvidia(place: str) -> InvalidInput:
    return InvalidInput(f"The object is on {place!r}, which is no NVIDIA GPU.", _NAME_ONE)

"""Reading the GPUs through NVML, which needs no CUDA context."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from .._model.notice import Notice, notice
from .._model.target import Capability
from .._model.version import Version
from .facts import Card, Inventory, MigInstance, Unavailable

_TIMEOUT_SECONDS = 10
_REINSTALL = (
    "Another package, such as nvidia-ml-py3, has overwritten pynvml.py. Uninstall that, and run: "
    "pip install --force-reinstall nvidia-ml-py"
)


def read() -> Inventory:
    """Every GPU in NVML's order. A query that fails leaves only its own answer unknown."""
    pynvml = _bindings()
    outcomes: list[Inventory | Exception] = []

    def work() -> None:
        try:
            outcomes.append(_read_with(pynvml))
        except Exception as error:
            outcomes.append(error)

    # A call into a sick driver cannot be interrupted, so its thread is left behind.
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(_TIMEOUT_SECONDS)
    if not outcomes:
        raise Unavailable(f"no answer in {_TIMEOUT_SECONDS} seconds")
    outcome = outcomes[0]
    if isinstance(outcome, AttributeError):
        raise Unavailable(f"the pynvml module is too old: {outcome}", _REINSTALL)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _bindings() -> Any:
    try:
        with _ctypes_util_put_off():
            import pynvml
    except ImportError:
        raise Unavailable("the nvidia-ml-py package is not installed") from None
    except Exception as error:  # one of its namesakes is written for Python 2
        raise Unavailable(f"the pynvml module does not load: {error}", _REINSTALL) from None
    return pynvml


@contextlib.contextmanager
def _ctypes_util_put_off() -> Iterator[None]:
    """pynvml imports `find_library`, which it never calls, and that is a third of its import time.

    So meanwhile a stand-in is there, which loads the real one if it is called after all.
    """
    name = "ctypes.util"
    if name in sys.modules or threading.active_count() > 1:  # no other import may meet it
        yield
        return

    def real() -> ModuleType:
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]
        return __import__(name, fromlist=["find_library"])

    stand_in = sys.modules[name] = ModuleType(name)
    vars(stand_in)["find_library"] = lambda library: real().find_library(library)
    try:
        yield
    finally:
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]


def _read_with(pynvml: Any) -> Inventory:
    try:
        pynvml.nvmlInit()
    except (pynvml.NVMLError, OSError) as error:
        raise Unavailable(str(error)) from None
    try:
        return _Reader(pynvml).inventory()
    finally:
        _Reader(pynvml).ask(pynvml.nvmlShutdown)


class _Reader:
    def __init__(self, pynvml: Any) -> None:
        self.nvml = pynvml
        self.notices: list[Notice] = []

    def ask(self, query: Callable[..., Any], *arguments: object) -> Any:
        try:
            answer = query(*arguments)
        except (self.nvml.NVMLError, UnicodeDecodeError):  # WSL has given names that are not UTF-8
            return None
        return answer.decode(errors="replace") if isinstance(answer, bytes) else answer

    def inventory(self) -> Inventory:
        nvml = self.nvml
        try:
            count = nvml.nvmlDeviceGetCount()
        except nvml.NVMLError as error:
            raise Unavailable(str(error)) from None
        cards = tuple(self.card(index) for index in range(count))
        cuda = self.ask(nvml.nvmlSystemGetCudaDriverVersion_v2) or self.ask(
            nvml.nvmlSystemGetCudaDriverVersion
        )
        return Inventory(
            self.ask(nvml.nvmlSystemGetDriverVersion),
            Version.of_driver_api(cuda) if cuda else None,
            cards,
            tuple(self.notices),
        )

    def card(self, index: int) -> Card:
        nvml = self.nvml
        try:
            handle = nvml.nvmlDeviceGetHandleByIndex(index)
        except nvml.NVMLError as error:
            message, remedy = f"NVML cannot open GPU {index}: {error}.", "Check it with nvidia-smi."
            self.notices.append(
                notice("gpu_unreadable", message, remedy, nvml_index=index, error=error)
            )
            return Card(nvml_index=index, lost=True)
        capability, lost = None, False
        try:
            capability = Capability(*nvml.nvmlDeviceGetCudaComputeCapability(handle))
        except nvml.NVMLError as error:
            message = f"NVML gives no compute capability for GPU {index}: {error}."
            self.notices.append(notice("gpu_unreadable", message, nvml_index=index, error=error))
            lost = error.value == nvml.NVML_ERROR_GPU_IS_LOST
        uuid = self.ask(nvml.nvmlDeviceGetUUID, handle)
        pci = self.ask(nvml.nvmlDeviceGetPciInfo, handle)
        current_mode, _pending_mode = self.ask(nvml.nvmlDeviceGetMigMode, handle) or (0, 0)
        mig_enabled = bool(current_mode)
        return Card(
            nvml_index=index,
            name=self.ask(nvml.nvmlDeviceGetName, handle),
            uuid=uuid,
            capability=capability,
            memory_bytes=self.memory(handle),
            bus=(pci.domain, pci.bus, pci.device) if pci else None,
            lost=lost,
            mig_enabled=mig_enabled,
            mig_instances=self.mig_instances(handle, uuid) if mig_enabled else (),
        )

    def memory(self, handle: object) -> int | None:
        info = self.ask(self.nvml.nvmlDeviceGetMemoryInfo, handle)
        return int(info.total) if info and info.total else None

    def mig_instances(self, parent: object, uuid: str | None) -> tuple[MigInstance, ...] | None:
        nvml = self.nvml
        instances = []
        for slot in range(self.ask(nvml.nvmlDeviceGetMaxMigDeviceCount, parent) or 0):
            handle = self.ask(nvml.nvmlDeviceGetMigDeviceHandleByIndex, parent, slot)
            if handle is not None and (own := self.ask(nvml.nvmlDeviceGetUUID, handle)):
                queries = (nvml.nvmlDeviceGetGpuInstanceId, nvml.nvmlDeviceGetComputeInstanceId)
                ids = [self.ask(query, handle) for query in queries]
                legacy = None if None in ids else f"MIG-{uuid}/{ids[0]}/{ids[1]}"
                instances.append(MigInstance(own, legacy, self.memory(handle)))
        return tuple(instances) or None

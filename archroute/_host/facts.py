"""What the probes report, as plain values."""

from typing import NamedTuple

from .._model.notice import Notice
from .._model.target import Capability
from .._model.version import Version

NO_DRIVER = "Install NVIDIA's driver. In a container, start it with --gpus all."


class MigInstance(NamedTuple):
    uuid: str
    legacy_id: str | None  # MIG-GPU-<uuid>/<gpu instance>/<compute instance>
    memory_bytes: int | None


class Figures(NamedTuple):
    """What only the CUDA driver tells. Under MIG they are the instance's."""

    sm_count: int | None = None
    l2_cache_bytes: int | None = None
    memory_bandwidth: int | None = None


class Card(NamedTuple):
    """One GPU. Whatever could not be read is None."""

    nvml_index: int | None = None
    name: str | None = None
    uuid: str | None = None
    capability: Capability | None = None
    memory_bytes: int | None = None
    bus: tuple[int, int, int] | None = None
    lost: bool = False
    mig_enabled: bool = False
    mig_instances: tuple[MigInstance, ...] | None = ()
    visible: bool | None = None
    cuda_index: int | None = None
    mig_uuid: str | None = None
    figures: Figures | None = None  # where the CUDA driver was asked, and saw it

    @property
    def offers_nothing(self) -> bool:
        """Under MIG, CUDA sees only instances."""
        return self.mig_enabled and not self.mig_instances


class Inventory(NamedTuple):
    driver_version: str | None = None
    cuda_version: Version | None = None
    cards: tuple[Card, ...] = ()
    notices: tuple[Notice, ...] = ()


class Unavailable(Exception):
    """A probe could not run at all; the message says why."""

    def __init__(self, cause: str, remedy: str | None = None) -> None:
        super().__init__(cause)
        self.remedy = remedy

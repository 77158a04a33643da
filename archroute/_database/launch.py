"""`launch.yaml`. A test holds the types to `launch_schema`."""

from functools import cache
from typing import TypedDict, cast

from .._model.target import Capability
from . import snapshot


class Allocation(TypedDict):
    gpus: list[str]
    register_unit: int
    partitions: int
    launch_partitions: int | None
    smem_unit: int
    barriers_per_slot: int | None


class Reserve(TypedDict):
    since: str
    size: int


class Launch(TypedDict):
    evidence: str
    warp_size: int
    barriers_per_block: int
    allocation: list[Allocation]
    reserve_in_cubins: Reserve


@cache
def table() -> Launch:
    return cast(Launch, snapshot.load("launch"))


def allocation(gpu: Capability) -> tuple[Capability, Allocation]:
    """The GPU's own rules or else those of the nearest before it, and whose they are."""
    known = {Capability.of(name): each for each in table()["allocation"] for name in each["gpus"]}
    like = max((each for each in known if each <= gpu), default=min(known))
    return like, known[like]


def reserve_in_cubin(built_for: Capability) -> int:
    reserve = table()["reserve_in_cubins"]
    return reserve["size"] if built_for >= Capability.of(reserve["since"]) else 0

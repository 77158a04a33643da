"""The schema of `launch.yaml`."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, PositiveInt, model_validator

from .schema import Gpu, Strict, Text


class Allocation(Strict):
    gpus: Annotated[list[Gpu], Field(min_length=1)]
    register_unit: PositiveInt
    partitions: PositiveInt
    launch_partitions: PositiveInt | None = None
    smem_unit: PositiveInt
    barriers_per_slot: PositiveInt | None = None


class Reserve(Strict):
    since: Gpu
    size: PositiveInt


class Launch(Strict):
    evidence: Text
    warp_size: PositiveInt
    barriers_per_block: PositiveInt
    allocation: Annotated[list[Allocation], Field(min_length=1)]
    reserve_in_cubins: Reserve

    @model_validator(mode="after")
    def _lists_each_gpu_once(self) -> Launch:
        gpus = [gpu for each in self.allocation for gpu in each.gpus]
        if twice := {gpu for gpu in gpus if gpus.count(gpu) > 1}:
            raise ValueError(f"`allocation` lists GPU {min(twice)} twice")
        return self

"""Answers at the kernel's level: the MMA instruction, whether a tile fits, and its layouts."""

from __future__ import annotations

from collections.abc import Sequence

from .._model.labels import FitLimit, Limiter, Uncounted
from .._questions.session import GpuName, VersionName, current_session
from .._questions.tensor_memory import ask_tensor_memory_columns
from ._descriptor import InstructionDescriptor
from ._fragment import Fragment, RegisterPlace
from ._layout import TmemLayout, TmemPlace
from ._memory import Allocation, MemoryModel
from ._occupancy import Lift, Occupancy
from ._scales import ScaleLayout, ScaleWindow
from ._select import MmaPlan
from ._smem import SmemBox, SmemLayout
from ._tensor_map import TensorMap

__all__ = [
    "Allocation",
    "FitLimit",
    "Fragment",
    "InstructionDescriptor",
    "Lift",
    "Limiter",
    "MmaPlan",
    "Occupancy",
    "RegisterPlace",
    "ScaleLayout",
    "ScaleWindow",
    "SmemBox",
    "SmemLayout",
    "TensorMap",
    "TensorMemory",
    "TmemLayout",
    "TmemPlace",
    "Uncounted",
    "occupancy",
    "select_mma",
]


def select_mma(
    gpu: GpuName | None,
    a: object,
    b: object,
    *,
    tile: Sequence[int] | str,
    accumulator: object = None,
    scale: object = None,
    scale_block: int | None = None,
    stages: int = 1,
    cta_group: int = 1,
    toolkit: VersionName | None = None,
    a_in_tmem: bool = False,
    target: str | None = None,
    epilogue_bytes: int = 0,
    accumulator_stages: int = 1,
) -> MmaPlan:
    """The best MMA that the GPU's route has for a tile, and whether the tile fits.

    Args:
        gpu: A compute capability, a product or a local device; None is `cuda:0`. Give a `Route` to
            keep to its target, toolkit and PTX version.
        a: A's type (f16, e4m3, torch.bfloat16) or scaled format (mxfp8, nvfp4).
        b: The same for B.
        tile: (m, n, k), or text such as "128x128x64". For a pair of CTAs, it is the pair's tile.
        accumulator: The accumulator's type. The default is f32, s32 or f64, as the operands need.
        scale: The block scales' type: ue8m0, ue4m3 or ue5m3.
        scale_block: How many values share a scale: 16 or 32.
        stages: How many buffers of operands are in shared memory.
        cta_group: 1, or 2 for a pair of CTAs.
        toolkit: The assembler's CUDA release. By default one on this host is used.
        a_in_tmem: Keep A in tensor memory, not in shared memory.
        target: The target that the kernel is built for, such as sm_100f. By default it is the
            route's.
        epilogue_bytes: The shared memory that the kernel needs besides its stages.
        accumulator_stages: How many accumulators the kernel holds at once.

    Raises:
        InvalidInput: An argument is malformed, no MMA multiplies these types, or the GPU does not
            run the target.
        NoRoute: The GPU has no route, the toolkit lacks the target, or an option needs tcgen05.mma
            and the target lacks it.
        NoDevice: There is no such local GPU.
    """
    from .._questions.mma import ask_mma  # which itself imports from this package

    return ask_mma(
        current_session(),
        gpu=gpu,
        a=a,
        b=b,
        tile=tile,
        accumulator=accumulator,
        scale=scale,
        scale_block=scale_block,
        stages=stages,
        cta_group=cta_group,
        toolkit=toolkit,
        a_in_tmem=a_in_tmem,
        target=target,
        epilogue_bytes=epilogue_bytes,
        accumulator_stages=accumulator_stages,
    )


def occupancy(
    gpu: GpuName | None,
    *,
    threads: int,
    registers: int,
    static_smem: int = 0,
    dynamic_smem: int = 0,
    max_threads: int | None = None,
    barriers: int = 1,
) -> Occupancy:
    """Say whether a launch works, how many blocks an SM holds, and what would let it hold more.

    It assumes that the kernel has opted in to large shared memory, and a notice says when it must.
    Clusters, tensor memory and a smaller carve-out are not counted; each can only lower the figure.

    Args:
        gpu: A compute capability, a product or a local device; None is `cuda:0`.
        threads: The threads in one block.
        registers: The registers for each thread, as ptxas or `list_kernels` gives them.
        static_smem: The bytes of shared memory that the kernel declares, without those that the
            driver reserves.
        dynamic_smem: The bytes of shared memory that the launch asks for.
        max_threads: The kernel's own bound on a block, as from `__launch_bounds__`.
        barriers: The named barriers that the kernel uses.

    Raises:
        InvalidInput: An argument is malformed.
        NoDevice: There is no such local GPU.
    """
    from .._questions.occupancy import ask_occupancy  # which itself imports from this package

    return ask_occupancy(
        current_session(),
        gpu=gpu,
        threads=threads,
        registers=registers,
        static_smem=static_smem,
        dynamic_smem=dynamic_smem,
        max_threads=max_threads,
        barriers=barriers,
    )


class TensorMemory(MemoryModel):
    """A CPU model of the tensor memory of one CTA and, for two-CTA layouts, of its peer.

    A mistake that would hang the hardware or give undefined values raises `InvalidInput` here. As a
    context manager, it checks that everything was freed. It is not safe to share between threads.

    Args:
        gpu: A compute capability, a product or a local device; None is `cuda:0`.

    Raises:
        NoRoute: The GPU has no tensor memory, or its capacity is unknown.
    """

    def __init__(self, gpu: GpuName | None) -> None:
        super().__init__(ask_tensor_memory_columns(current_session(), gpu=gpu))

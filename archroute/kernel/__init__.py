"""Answers at the kernel's level: the MMA instruction, whether a tile fits, and its layouts."""

from archroute.kernel._descriptor import InstructionDescriptor
from archroute.kernel._layout import TmemLayout, TmemPlace
from archroute.kernel._memory import Allocation, TensorMemory
from archroute.kernel._scales import ScaleLayout, ScaleWindow
from archroute.kernel._select import MmaPlan, select_mma

__all__ = [
    "Allocation",
    "InstructionDescriptor",
    "MmaPlan",
    "ScaleLayout",
    "ScaleWindow",
    "TensorMemory",
    "TmemLayout",
    "TmemPlace",
    "select_mma",
]

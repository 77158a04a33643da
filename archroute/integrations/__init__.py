"""Glue for compilers. Nothing here imports the compiler that it serves."""

import sys

from ._triton import environment as _environment

# A pickle names the module that its class was in.
sys.modules[f"{__name__}._assembler"] = _environment

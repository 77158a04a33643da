"""A result as text: one line for `repr`, and every field for `str`. This loads on first use."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from .record import NamedMap, Record

MOST_CHARACTERS = 160
_MOST_FOR_A_VALUE = 48

# What matters most comes first. A type that is not here shows as many of its fields as fit.
_LEADING = {
    "Architecture": "compute_capability name pipeline targets",
    "Cause": "code certain line message",
    "Comparison": "compute_capabilities targets pipelines lost gained",
    "Device": "name compute_capability cuda_index visible",
    "Diagnosis": "gpu health at_fault findings not_checked",
    "Explanation": "causes summary",
    "Feature": "name description",
    "Finding": "status code subject message",
    "Flags": "nvcc nvrtc",
    "Fragment": "instruction operand dtype shape",
    "Host": "driver devices toolchains",
    "InstructionDescriptor": "kind a b d m n k",
    "Kernel": "name status target registers static_smem",
    "KernelList": "gpu kernels complete path",
    "KernelPlan": "needs targets ptx skipped",
    "Limits": "smem_per_block_optin smem_per_sm tmem_columns threads_per_sm",
    "MmaPlan": "target fits instruction tile stages",
    "Occupancy": "gpu launches blocks_per_sm occupancy limited_by",
    "Plan": "toolkit targets ptx",
    "Problem": "code file line message",
    "Report": "gpu usable verdict path problems",
    "Route": "compute_capability target pipeline ptx_version toolkit",
    "ScaleLayout": "style operand rows k block nbytes",
    "SmemLayout": "shape dtype swizzle major nbytes",
    "TargetSupport": "name min_ptx_version pipeline features",
    "TensorMap": "dtype shape strides box swizzle",
    "Toolchain": "version used source path",
    "ToolkitResult": "version cells mismatches path",
    "Verification": "cells mismatches toolkits",
}


def brief(result: object, fields: Collection[str]) -> str:
    """It ends in `...` if it leaves fields out, and never hides that there are notices."""
    kind = type(result).__name__
    last = [f"notices={_value(notices)}"] if (notices := getattr(result, "notices", ())) else []
    wanted = _LEADING[kind].split() if kind in _LEADING else fields
    parts = [f"{name}={_value(getattr(result, name))}" for name in wanted if name != "notices"]
    while True:
        rest = ["..."] if len(parts) + len(last) < len(fields) else []
        text = f"{kind}({', '.join(parts + last + rest)})"
        if len(text) <= MOST_CHARACTERS or not parts:
            return text
        parts.pop()


def _value(value: Any) -> str:
    """What is too long is cut, or told of between angle brackets."""
    if isinstance(value, Record):
        first = getattr(value, next(iter(value._fields)))
        return f"<{type(value).__name__} {_value(first)}>"
    if isinstance(value, str):
        shown, half = repr(value), _MOST_FOR_A_VALUE // 2 - 2
        return shown if len(shown) <= _MOST_FOR_A_VALUE else f"{shown[:half]}...{shown[-half:]}"
    if not isinstance(value, Collection):
        return repr(value)
    count = "<1 item>" if len(value) == 1 else f"<{len(value)} items>"
    if len(value) > _MOST_FOR_A_VALUE:
        return count
    if value and all(hasattr(item, "code") for item in value):
        codes = list(dict.fromkeys(item.code for item in value))
        shown = f"<{', '.join(codes)}>"
        return shown if len(shown) <= _MOST_FOR_A_VALUE else f"<{codes[0]}, ...>"
    return shown if len(shown := repr(value)) <= _MOST_FOR_A_VALUE else count


def in_full(value: object) -> str:
    if isinstance(value, Record):
        fields = ", ".join(f"{name}={in_full(getattr(value, name))}" for name in value._fields)
        return f"{type(value).__name__}({fields})"
    if isinstance(value, NamedMap):
        pairs = (f"{key!r}: {in_full(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if type(value) is tuple:
        return f"({', '.join(map(in_full, value))}{',' if len(value) == 1 else ''})"
    return repr(value)

"""Which GPU CuPy names to NVRTC. Its rule changes with each release, so it is read, not listed."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from .._host.sources import definition
from .._model.target import Capability, Target
from .._model.version import Version

_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class NotUnderstood(Exception):
    """The rule is no longer a chain of comparisons."""


def named(compiler: str, gpu: Capability, nvrtc: Version) -> Capability:
    """The GPU itself, or else the newest that CuPy believes this NVRTC to know."""
    jetsons = re.search(r"_tegra_archs = \((.*)\)", compiler)
    if jetsons and str(gpu.digits) in re.findall(r"\d+", jetsons[1]):
        return gpu
    both = gpu, _highest(compiler, nvrtc)
    if "key=int" in definition(compiler, "_get_arch"):
        return min(both)
    return min(both, key=lambda each: str(each.digits))  # older ones hold "120" to be below "90"


def _highest(compiler: str, nvrtc: Version) -> Capability:
    try:
        (function,) = ast.parse(definition(compiler, "_get_max_compute_capability")).body
    except (SyntaxError, ValueError):
        raise NotUnderstood from None
    return _chosen(getattr(function, "body", []), nvrtc._asdict())


def _chosen(statements: Sequence[ast.stmt], names: dict[str, int]) -> Capability:
    for statement in statements:
        match statement:
            case ast.If(test=test, body=body, orelse=orelse):
                return _chosen(body if _value(test, names) else orelse, names)
            case ast.Assign(value=ast.Constant(value=str(digits))):
                if target := Target.read(f"sm_{digits}"):
                    return target.capability
    raise NotUnderstood


def _value(node: ast.expr, names: dict[str, int]) -> int:
    match node:
        case ast.Constant(value=int(number)):
            return number
        case ast.Name(id=name) if name in names:
            return names[name]
        case ast.BoolOp(op=op, values=values):
            return (all if isinstance(op, ast.And) else any)(_value(v, names) for v in values)
        case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in _COMPARISONS:
            return _COMPARISONS[type(op)](_value(left, names), _value(right, names))
    raise NotUnderstood

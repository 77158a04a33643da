"""The objects that a JIT holds, as plain values that a cache may keep."""

from typing import Any, NamedTuple


class Reported(NamedTuple):
    """What a framework's device says of itself. It may be another machine's."""

    capability: str
    name: str | None
    place: str | None = None  # `cuda:N` or a UUID, in the process that it belongs to


_PLAIN = frozenset({str, int, float, tuple, list, type(None), Reported})
_ARRAY_MARKS = ("device", "__dlpack__", "__cuda_array_interface__")
_read: Any = None  # an import statement on every call would cost more than the reading


def plain_gpu(value: object) -> Any:
    """`cuda:N`, a capability or a `Reported` for a framework's object; else the value itself."""
    global _read
    if type(value) in _PLAIN:
        return value
    if _read is None:
        from .framework_objects import read

        _read = read
    return _read(value)


def is_array(value: object) -> bool:
    """Whether it stands for the GPU that it is on, iterable though it is. NumPy's hold names."""
    kind = type(value)
    return kind.__module__ != "numpy" and any(hasattr(kind, mark) for mark in _ARRAY_MARKS)

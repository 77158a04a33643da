"""The objects that a JIT holds, as plain names. None of their packages is imported."""

from typing import Any


def plain_gpu(value: Any) -> Any:
    """Text or numbers for a framework's object, so that no cache keeps it; else the value."""
    return str(value) if type(value).__name__ == "device" else value

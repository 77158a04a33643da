"""What this machine has."""

from __future__ import annotations

from .._questions.detect import Host, ask_detect
from .._questions.session import current_session


def detect(*, hardware: bool = False) -> Host:
    """The local driver, GPUs and assemblers, with a route for each GPU.

    It creates no CUDA context. No GPU is no error: a notice gives the cause. The host is read
    once, until `refresh()`.

    Args:
        hardware: Ask the CUDA driver now for each device's SM count, L2 size and bandwidth, so
            that its JSON and its pickle have them. Otherwise their first use asks.
    """
    return ask_detect(current_session(), hardware=hardware)

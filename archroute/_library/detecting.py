"""What this machine has."""

from __future__ import annotations

from .._questions.detect import Host, ask_detect
from .._questions.session import current_session


def detect(*, hardware: bool = False) -> Host:
    """The local driver, GPUs and assemblers, with a route for each GPU.

    It creates no CUDA context. A machine with no GPU is not an error, and a notice gives the cause.
    The answer is kept until `refresh()`.

    Args:
        hardware: Ask the CUDA driver now for each device's SM count, L2 size and bandwidth, so that
            they are in its JSON and its pickle. Otherwise it is asked when you first read one.
    """
    return ask_detect(current_session(), hardware=hardware)

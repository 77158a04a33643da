"""What this machine has."""

from __future__ import annotations

from .._questions.detect import Host, ask_detect
from .._questions.session import current_session


def detect() -> Host:
    """The local driver, GPUs and assemblers, with a route for each GPU.

    It creates no CUDA context. No GPU is no error: a notice gives the cause. The host is read
    once, until `refresh()`.
    """
    return ask_detect(current_session())

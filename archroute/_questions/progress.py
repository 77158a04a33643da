"""How a long question tells its door how far it is."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

# Given a title and a number of steps, it gives the function to call after each step.
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]


def no_progress(title: str, steps: int) -> AbstractContextManager[Callable[[], None]]:
    return nullcontext(lambda: None)

"""Telling a ptxas that broke down from one that refused the code."""

from __future__ import annotations

import re
import signal

MACHINE_TROUBLE = re.compile(
    r"Memory allocation failure|[Oo]ut of memory|No space left|Could not write"
    r"|file '.*' could not be opened|Failed to (?:write|open)|Internal error: writing file"
)


def ending(status: int) -> str:
    if status < 0:
        return f"was stopped by signal {-status} ({signal.strsignal(-status)})"
    return f"ended with status {status}"

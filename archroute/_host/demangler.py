"""The C++ runtime's demangler, in a process of its own.

A symbol can refer to its own parts, so that 250 bytes stand for 400 MB, and the demangler has no
bound. The packages that have one are wrong on some real kernels, or slower than reading the file.
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence

MOST_GROWTH = 64  # a signature's length over its symbol's
_CPU_SECONDS, _MEMORY_BYTES, _WALL_SECONDS = 1, 128 << 20, 30
_CHILD = f"""
import ctypes, resource, sys

runtime = ctypes.CDLL("libc++.dylib" if sys.platform == "darwin" else "libstdc++.so.6")
demangle, free = runtime.__cxa_demangle, runtime.free
demangle.restype, free.argtypes = ctypes.c_void_p, [ctypes.c_void_p]
symbols = sys.stdin.buffer.read().split()
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_CPU, ({_CPU_SECONDS}, {_CPU_SECONDS}))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, ({_MEMORY_BYTES}, {_MEMORY_BYTES}))
for symbol in symbols:
    address = demangle(symbol, None, None, None)
    text = ctypes.string_at(address) if address else b""
    free(address)
    sys.stdout.buffer.write((text if len(text) <= {MOST_GROWTH} * len(symbol) else b"") + b"\\n")
"""


def demangle(symbols: Sequence[str]) -> list[str]:
    """The signatures, each empty where there is none. The list ends where the process did.

    Symbols are ASCII words. A few thousand take a small part of the time that is allowed.
    """
    if getattr(sys, "frozen", False) or not sys.executable:  # there is no Python to start
        return []
    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-u", "-c", _CHILD],
            input="\n".join(symbols).encode(),
            capture_output=True,
            timeout=_WALL_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return []
    return done.stdout.decode(errors="replace").split("\n")[:-1]

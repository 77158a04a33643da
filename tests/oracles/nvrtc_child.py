"""Run in a child process: load an NVRTC, route for it, and compile each route with it."""

import ctypes
import json
import re
import sys
from pathlib import Path

import archroute

SOURCE = b'extern "C" __global__ void k(int *out) { *out = 42; }'


def compiled(nvrtc, flags):
    """The `.version` and `.target` that it writes; None where it refuses."""
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), SOURCE, b"k.cu", 0, None, None)
    options = (ctypes.c_char_p * len(flags))(*(flag.encode() for flag in flags))
    if nvrtc.nvrtcCompileProgram(program, len(flags), options):
        return None
    nvrtc.nvrtcGetPTXSize(program, ctypes.byref(size))
    ptx = ctypes.create_string_buffer(size.value)
    nvrtc.nvrtcGetPTX(program, ptx)
    return re.findall(r"(?m)^\.(?:version|target) (\S+)", ptx.value.decode())


def answer(nvrtc, question):
    try:
        found = archroute.route(**question)
    except archroute.NoRoute as error:
        return {"refused": str(error)}
    return {**found.to_dict(), "compiled": compiled(nvrtc, found.flags.nvrtc)}


if __name__ == "__main__":
    # The wheel of 13.0 does not find its own builtins, so its users load them first.
    for builtins in Path(sys.argv[1]).parent.glob("libnvrtc-builtins.so.*"):
        ctypes.CDLL(str(builtins))
    library = ctypes.CDLL(sys.argv[1])
    print(json.dumps([answer(library, question) for question in json.load(sys.stdin)]))

"""Compile a source with one NVRTC, in a process of its own: `macros_child.py FOLDER < JSON`.

It reads the source, its headers and the targets, and prints each target's PTX and log.
"""

import ctypes
import json
import sys
from pathlib import Path


def texts(items):
    return (ctypes.c_char_p * len(items))(*(item.encode() for item in items))


def fetch(nvrtc, program, what):
    size = ctypes.c_size_t()
    getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value + 1)
    getattr(nvrtc, f"nvrtcGet{what}")(program, buffer)
    return buffer.value.decode()


def main():
    folder, asked = Path(sys.argv[1]), json.load(sys.stdin)
    for builtins in folder.glob("nvidia/*/lib/libnvrtc-builtins.so.*"):
        ctypes.CDLL(str(builtins))
    nvrtc = ctypes.CDLL(str(next(folder.glob("nvidia/*/lib/libnvrtc.so.*"))))
    headers, answers = asked["headers"], {}
    for target in asked["targets"]:
        program = ctypes.c_void_p()
        included = len(headers), texts(headers.values()), texts(headers)
        nvrtc.nvrtcCreateProgram(ctypes.byref(program), asked["source"].encode(), b"k", *included)
        options = [f"-arch={target.replace('sm_', 'compute_')}"]
        failed = nvrtc.nvrtcCompileProgram(program, len(options), texts(options))
        ptx = None if failed else fetch(nvrtc, program, "PTX")
        answers[target] = {"ptx": ptx, "log": fetch(nvrtc, program, "ProgramLog")}
        nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    print(json.dumps(answers))


main()

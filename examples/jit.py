"""A small JIT: pick the kernel by `route.pipeline`, and compile it with NVRTC from `route.flags`.

pip install numpy cuda-bindings nvidia-cuda-nvrtc
python examples/jit.py                      # run on the local GPU, and check the result
python examples/jit.py --compile-for B200   # no GPU needed
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from cuda.bindings import driver, nvrtc

import archroute
from archroute.kernel import select_mma

M, N, K, THREADS = 128, 8, 16, 128


def checked(result: tuple[Any, ...]) -> Any:
    status, *values = result
    if status:
        raise SystemExit(f"CUDA failed: {status!r}")
    return values[0] if len(values) == 1 else values


def compile_matmul(route: archroute.Route) -> bytes:
    options = [*(route.flags["nvrtc"] or []), f"-DPIPELINE_{route.pipeline.upper()}"]
    if route.pipeline == "tmem":
        gpu = route.compute_capability
        plan = select_mma(gpu, "f16", "f16", tile=(M, N, K), toolkit=route.toolkit)
        options.append(f"-DIDESC={plan.descriptors[0]}")
    source = Path(__file__).with_name("matmul.cu").read_bytes()
    program = checked(nvrtc.nvrtcCreateProgram(source, b"matmul.cu", 0, [], []))
    if nvrtc.nvrtcCompileProgram(program, len(options), [each.encode() for each in options])[0]:
        log = bytearray(checked(nvrtc.nvrtcGetProgramLogSize(program)))
        nvrtc.nvrtcGetProgramLog(program, log)
        raise SystemExit(log.decode())
    cubin = bytearray(checked(nvrtc.nvrtcGetCUBINSize(program)))
    checked(nvrtc.nvrtcGetCUBIN(program, cubin))
    return bytes(cubin)


def largest_error(cubin: bytes) -> float:
    checked(driver.cuInit(0))
    context = checked(driver.cuDevicePrimaryCtxRetain(checked(driver.cuDeviceGet(0))))
    checked(driver.cuCtxSetCurrent(context))
    kernel = checked(driver.cuModuleGetFunction(checked(driver.cuModuleLoadData(cubin)), b"matmul"))
    random = np.random.default_rng(0)
    a, b = (random.integers(-8, 8, (rows, K)).astype(np.float16) for rows in (M, N))
    d = np.full((M, N), np.nan, np.float32)
    pointers = np.zeros(3, np.uint64)
    for index, array in enumerate((a, b, d)):
        pointers[index] = int(checked(driver.cuMemAlloc(array.nbytes)))
        checked(driver.cuMemcpyHtoD(int(pointers[index]), array, array.nbytes))
    arguments = pointers.ctypes.data + np.arange(3, dtype=np.uint64) * pointers.itemsize
    checked(driver.cuLaunchKernel(kernel, 1, 1, 1, THREADS, 1, 1, 0, 0, arguments.ctypes.data, 0))
    checked(driver.cuMemcpyDtoH(d, int(pointers[2]), d.nbytes))
    return float(np.abs(d - a.astype(np.float32) @ b.astype(np.float32).T).max())


def main() -> None:
    parser = argparse.ArgumentParser(description="Compile a matmul for a GPU, and run it.")
    parser.add_argument("--compile-for", metavar="GPU", help="only compile, for this GPU")
    parser.add_argument("--portability", default="device")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the cubin here")
    arguments = parser.parse_args()
    # NVRTC is the assembler here, so its version decides the route, not any ptxas on the host.
    toolkit = "{}.{}".format(*checked(nvrtc.nvrtcVersion()))
    try:
        route = archroute.route(
            arguments.compile_for, toolkit=toolkit, portability=arguments.portability
        )
    except archroute.ArchrouteError as error:
        raise SystemExit(str(error)) from None
    cubin = compile_matmul(route)
    print(f"{route.pipeline} kernel for {route.target}, NVRTC {toolkit}: {len(cubin)} bytes")
    if arguments.save:
        arguments.save.write_bytes(cubin)
    if not arguments.compile_for:
        if (error := largest_error(cubin)) != 0:
            raise SystemExit(f"The result is wrong by up to {error}.")
        print("The result is right.")


if __name__ == "__main__":
    main()

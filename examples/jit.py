"""A JIT for a pipelined, swizzled, TMA-fed f16 GEMM, designed from archroute's answers.

pip install numpy cuda-bindings nvidia-cuda-nvrtc
python examples/jit.py                      # run on the local GPU, and check the result
python examples/jit.py --compile-for B200   # no GPU needed
"""

from __future__ import annotations

import argparse
import ctypes
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matmul_design
import numpy as np
from cuda.bindings import driver, nvrtc
from matmul_design import DTYPE, Design

import archroute
from archroute.kernel import SmemLayout, TensorMap, occupancy

# One tile, one with no whole tile, and ragged ones that go round the ring of buffers many times.
CHECKED_SIZES = [(128, 256, 64), (1, 2, 8), (1000, 520, 1992)]


def checked(result: tuple[Any, ...]) -> Any:
    status, *values = result
    if status:
        raise SystemExit(f"CUDA failed: {status!r}")
    return values[0] if len(values) == 1 else values


def design_for(gpu: object, portability: str = "device") -> Design:
    checked(nvrtc.nvrtcVersion())  # this loads it, so that the route is for this very copy
    route = archroute.route(gpu, compiler="nvrtc", require=["tma"], portability=portability)
    return matmul_design.choose(route)


def compile_matmul(design: Design) -> bytes:
    source = Path(__file__).with_name("matmul.cu").read_bytes()
    header = matmul_design.header(design).encode()
    program = checked(nvrtc.nvrtcCreateProgram(source, b"matmul.cu", 1, [header], [b"design.h"]))
    options = [each.encode() for each in design.route.flags.nvrtc]
    if nvrtc.nvrtcCompileProgram(program, len(options), options)[0]:
        log = bytearray(checked(nvrtc.nvrtcGetProgramLogSize(program)))
        nvrtc.nvrtcGetProgramLog(program, log)
        raise SystemExit(log.decode())
    cubin = bytearray(checked(nvrtc.nvrtcGetCUBINSize(program)))
    checked(nvrtc.nvrtcGetCUBIN(program, cubin))
    return bytes(cubin)


def describe(design: Design, cubin: bytes) -> str:
    """With the registers that it really got. A kernel that cannot launch ends here."""
    route, plan = design.route, design.plan
    (kernel,) = archroute.list_kernels(cubin, route)
    launch = occupancy(
        route,
        threads=design.threads,
        registers=kernel.registers,
        static_smem=kernel.static_smem,
        dynamic_smem=plan.smem_bytes,
        max_threads=kernel.max_threads,
    )
    if not launch.launches:
        raise SystemExit(f"The kernel would not launch: it is limited by {launch.limited_by}.")
    return (
        f"{plan.pipeline} kernel for {route.target}: tile {'x'.join(map(str, plan.tile))}, "
        f"{plan.stages} stages in {plan.smem_bytes} bytes, {design.threads} threads of "
        f"{kernel.registers} registers, {kernel.stack_bytes} bytes of stack"
    )


def encode(layout: SmemLayout, address: int, rows: int, k: int) -> Any:
    row_bytes = k * np.dtype(np.float16).itemsize
    made = TensorMap(
        DTYPE, (k, rows), (row_bytes,), layout.box, swizzle=layout.swizzle, address=address
    )
    return checked(
        driver.cuTensorMapEncodeTiled(
            driver.CUtensorMapDataType(made.dtype_code),
            made.rank,
            address,
            list(map(driver.cuuint64_t, made.shape)),
            list(map(driver.cuuint64_t, made.strides)),
            list(map(driver.cuuint32_t, made.box)),
            list(map(driver.cuuint32_t, made.element_strides)),
            driver.CUtensorMapInterleave(made.interleave_code),
            driver.CUtensorMapSwizzle(made.swizzle_code),
            driver.CUtensorMapL2promotion.CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
            driver.CUtensorMapFloatOOBfill(made.fill_code),
        )
    )


def load(design: Design, cubin: bytes) -> Any:
    checked(driver.cuInit(0))
    context = checked(driver.cuDevicePrimaryCtxRetain(checked(driver.cuDeviceGet(0))))
    checked(driver.cuCtxSetCurrent(context))
    kernel = checked(driver.cuModuleGetFunction(checked(driver.cuModuleLoadData(cubin)), b"matmul"))
    opt_in = driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
    checked(driver.cuFuncSetAttribute(kernel, opt_in, design.plan.smem_bytes))
    return kernel


def launcher(
    design: Design, kernel: Any, addresses: list[int], sizes: tuple[int, int, int]
) -> Callable[[], None]:
    """For A, B and D on the GPU. N must be even, since D is stored in pairs."""
    (a, b, d), (m, n, k), plan = addresses, sizes, design.plan
    maps = encode(design.a, a, m, k), encode(design.b, b, n, k)
    types = (None, None, ctypes.c_void_p, ctypes.c_int, ctypes.c_int, ctypes.c_int)
    grid = -(-m // plan.tile[0]), -(-n // plan.tile[1]), 1
    block, arguments = (design.threads, 1, 1), ((*maps, d, m, n, k), types)
    return lambda: checked(
        driver.cuLaunchKernel(kernel, *grid, *block, plan.smem_bytes, 0, arguments, 0)
    )


def is_right(design: Design, kernel: Any, sizes: tuple[int, int, int]) -> bool:
    """Small integers add up exactly in f32, so the result must be equal, and not only close."""
    m, n, k = sizes
    random = np.random.default_rng(0)
    a, b = (random.integers(-3, 4, (rows, k)).astype(np.float16) for rows in (m, n))
    d = np.full((m, n), np.nan, np.float16)
    addresses = [int(checked(driver.cuMemAlloc(array.nbytes))) for array in (a, b, d)]
    for address, array in zip(addresses, (a, b, d), strict=True):
        checked(driver.cuMemcpyHtoD(address, array, array.nbytes))
    launcher(design, kernel, addresses, sizes)()
    checked(driver.cuMemcpyDtoH(d, addresses[-1], d.nbytes))
    for address in addresses:
        checked(driver.cuMemFree(address))
    return np.array_equal(d, (a.astype(np.float32) @ b.astype(np.float32).T).astype(np.float16))


def main() -> None:
    parser = argparse.ArgumentParser(description="Compile a GEMM for a GPU, and run it.")
    parser.add_argument("--compile-for", metavar="GPU", help="only compile, for this GPU")
    parser.add_argument("--portability", default="device", help="forward gives mma.sync on Hopper")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the cubin here")
    arguments = parser.parse_args()
    try:
        design = design_for(arguments.compile_for, arguments.portability)
    except archroute.ArchrouteError as error:
        raise SystemExit(str(error)) from None
    cubin = compile_matmul(design)
    print(describe(design, cubin))
    if arguments.save:
        arguments.save.write_bytes(cubin)
    if not arguments.compile_for:
        kernel = load(design, cubin)
        if wrong := [sizes for sizes in CHECKED_SIZES if not is_right(design, kernel, sizes)]:
            raise SystemExit(f"The result is wrong for the sizes {wrong}.")
        print("The result is right.")


if __name__ == "__main__":
    main()

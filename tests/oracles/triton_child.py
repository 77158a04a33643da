"""Run in a child process with one Triton on its path: answer a JSON request on stdin.

Some failures kill the process, and Tritons of different versions cannot share one.
"""

import json
import os
import sys
import tempfile
import traceback

import triton
import triton.language as tl
from triton._C.libtriton import ir, llvm
from triton.backends.compiler import GPUTarget
from triton.compiler.compiler import ASTSource, make_backend

RELEASE = tuple(map(int, triton.__version__.split(".")[:2]))


@triton.jit
def matmul(
    a_ptr, b_ptr, c_ptr, size_k, stride_a, stride_b, stride_c,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
    A_K_MAJOR: tl.constexpr, B_K_MAJOR: tl.constexpr,
):  # fmt: skip
    rows = tl.program_id(0) * BLOCK_M + tl.arange(0, BLOCK_M)[:, None]
    columns = tl.program_id(1) * BLOCK_N + tl.arange(0, BLOCK_N)[None, :]
    total = tl.zeros((BLOCK_M, BLOCK_N), c_ptr.dtype.element_ty)
    for start in range(0, size_k, BLOCK_K):
        k = start + tl.arange(0, BLOCK_K)
        if A_K_MAJOR:
            a = tl.load(a_ptr + rows * stride_a + k[None, :])
        else:
            a = tl.load(a_ptr + rows + k[None, :] * stride_a)
        if B_K_MAJOR:
            b = tl.load(b_ptr + k[:, None] + columns * stride_b)
        else:
            b = tl.load(b_ptr + k[:, None] * stride_b + columns)
        total = tl.dot(a, b, total, out_dtype=c_ptr.dtype.element_ty)
    tl.store(c_ptr + rows * stride_c + columns, total)


@triton.jit
def double(pointer):
    places = pointer + tl.arange(0, 128)
    tl.store(places, tl.load(places) * 2)


def old_source(signature, constants, aligned):
    """Before 3.3, constants are no part of the signature, and hints are an object."""
    signature = {name: kind for name, kind in signature.items() if kind != "constexpr"}
    hinted = list(range(len(signature) if aligned else 0))
    if RELEASE < (3, 2):
        hints = triton.compiler.AttrsDescriptor(divisible_by_16=hinted, equal_to_1=[])
    else:
        properties = {"tt.divisibility": hinted, "tt.equal_to": []}
        hints = triton.backends.compiler.AttrsDescriptor.from_dict(
            {"arg_properties": properties, "cls": "AttrsDescriptor"}
        )
    return ASTSource(matmul, signature, constants, hints)


def source(case):
    if case.get("kernel") == "double":
        return ASTSource(double, {"pointer": "*fp32"})
    dtype = case.get("dtype", "fp16")
    m, n, k = case.get("tile", (128, 64, 64))
    constants = {"BLOCK_M": m, "BLOCK_N": n, "BLOCK_K": k}
    constants |= {
        "A_K_MAJOR": case.get("a_k_major", True),
        "B_K_MAJOR": case.get("b_k_major", True),
    }
    result = {"i8": "i32", "fp64": "fp64"}.get(dtype, "fp32")
    types = [f"*{dtype}", f"*{dtype}", f"*{result}", *["i32"] * 4, *["constexpr"] * len(constants)]
    hints = {(index,): [["tt.divisibility", 16]] for index in range(7)}
    signature = dict(zip(matmul.arg_names, types, strict=True))
    if RELEASE < (3, 3):
        return old_source(signature, constants, case.get("aligned", True))
    return ASTSource(matmul, signature, constants, hints if case.get("aligned", True) else {})


def options(case):
    return {"num_warps": case.get("warps", 4), "num_stages": case.get("stages", 3)}


def compile_fully(case):
    target = GPUTarget("cuda", case["capability"], 32)
    kernel = triton.compile(source(case), target=target, options=options(case))
    return {"ptx": kernel.asm["ptx"], "cubin_bytes": len(kernel.asm["cubin"])}


def attempt(case):
    """Compile in a fork, with the case's `variables`, since a failure may be an abort.

    What it `said` ends in the PTX, or in the error.
    """
    for module in ("triton.compiler.compiler", "triton.runtime.cache"):
        # It hashes all of Triton, so it is done once, before the forks.
        getattr(sys.modules[module], "triton_key", str)()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as said:
        if (child := os.fork()) == 0:
            os.dup2(said.fileno(), 1)
            os.dup2(said.fileno(), 2)
            os.environ.update(case.get("variables", {}), TRITON_CACHE_DIR=folder, TMPDIR=folder)
            try:
                print(compile_fully(case)["ptx"], flush=True)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        status = os.waitpid(child, 0)[1]
        said.seek(0)
        return {"built": status == 0, "said": said.read()}


def resources(case):
    """Triton's own `shared` and `tmem_size`, which are settled before LLVM optimises."""
    target = GPUTarget("cuda", case["capability"], 32)
    backend, kernel = make_backend(target), source(case)
    parsed = backend.parse_options(options(case))
    context, stages, metadata = ir.context(), {}, {}
    ir.load_dialects(context)
    backend.load_dialects(context)
    backend.add_stages(stages, parsed, *[kernel.language] if RELEASE >= (3, 4) else [])
    arguments = [parsed, backend.get_codegen_implementation(*[parsed] if RELEASE >= (3, 3) else [])]
    if RELEASE >= (3, 2):
        arguments.append(backend.get_module_map())
    if RELEASE >= (3, 5):
        arguments.insert(0, target)
    module = kernel.make_ir(*arguments, context)
    llvm.optimize_module = lambda *_, **__: None
    for stage in ("ttir", "ttgir", "llir"):
        module = stages[stage](module, metadata)
    return {"shared": metadata["shared"], "tmem_size": metadata.get("tmem_size") or 0}


def linear_layout(case):
    from triton._C.libtriton import gluon_ir
    from triton.experimental.gluon.language.nvidia.blackwell import TensorMemoryLayout

    context = ir.context()
    ir.load_dialects(context)
    make_backend(GPUTarget("cuda", 100, 32)).load_dialects(context)
    builder = gluon_ir.GluonOpBuilder(context)
    layout = TensorMemoryLayout(
        (case["block_m"], case["block_n"]),
        case["col_stride"],
        cga_layout=[[1, 0]] if case["two_ctas"] else [],
        two_ctas=case["two_ctas"],
        fp4_padded=case["fp4_padded"],
    )
    linear = builder.to_linear_layout(layout._to_ir(builder), [case["M"], case["N"]])
    return {"rows": linear.rows, "cols": linear.cols}


if __name__ == "__main__":
    cases = json.load(sys.stdin)
    print("\n" + json.dumps([globals()[sys.argv[1]](case) for case in cases]))

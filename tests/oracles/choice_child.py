"""Have a real wheel choose its target for absent GPUs: `choice_child.py PACKAGE GPU...`.

It prints, for each GPU, what the wheel built and what archroute routes to in the same process.
Either is null where nothing is built.
"""

import ast
import json
import os
import re
import sys
from types import ModuleType, SimpleNamespace
from unittest import mock

import archroute

SOURCE = 'extern "C" __global__ void k(float *x) { x[threadIdx.x] *= 2; }'
PIPELINES = {"tcgen05.mma": "tmem", "wgmma.mma_async": "wgmma", "mma.sync.aligned.m16": "mma_v2"}
PIPELINES["mma.sync.aligned.m8"] = "mma_v1"


def routed(gpu, *fields, **options):
    try:
        found = archroute.route(gpu, **options)
    except archroute.NoRoute:
        return None
    return {field: getattr(found, field) for field in ("target", *fields)}


def triton(gpu):
    """A tl.dot of halves, compiled down to a cubin."""
    from triton_child import attempt

    ours = routed(gpu, "ptx_version", "pipeline", compiler="triton")
    done = attempt({"capability": int(gpu.replace(".", "")), "tile": (128, 16, 16), "stages": 1})
    if not done["built"]:
        return None, ours
    ptx = done["said"]
    return {
        "target": re.search(r"(?m)^\.target (\w+)", ptx)[1],
        "ptx_version": re.search(r"(?m)^\.version (\S+)", ptx)[1],
        "pipeline": next((name for word, name in PIPELINES.items() if word in ptx), "fma"),
    }, ours


def cupy(gpu):
    from cupy.cuda import compiler
    from cupy_backends.cuda.libs import nvrtc

    device = SimpleNamespace(compute_capability=gpu.replace(".", ""))
    compiler.device = SimpleNamespace(Device=lambda: device)
    # Their caches ask the driver for the current device.
    arch = compiler._get_arch.__wrapped__()
    option, kind = compiler._get_arch_for_options_for_nvrtc.__wrapped__(arch)
    ours = routed(gpu, "output", compiler="nvrtc", portability="forward")
    best = routed(gpu, "output", compiler="nvrtc")
    assert ours == (best and best | {"target": best["target"].rstrip("af")}), (ours, best)
    try:
        nvrtc.compileProgram(nvrtc.createProgram(SOURCE, "k.cu", [], []), [option])
    except nvrtc.NVRTCError:
        return None, ours
    return {"target": f"sm_{arch}", "output": kind}, ours


def flashinfer(gpu):
    """Its modules as they are, without the package's own imports, which need PyTorch and a GPU."""
    wheel, release = os.environ["WHEEL"], os.environ["RELEASE"]
    for name in ("flashinfer", "flashinfer.jit"):
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [os.path.join(wheel, *name.split("."))]
    torch = mock.Mock(version=SimpleNamespace(cuda=release))
    sys.modules.setdefault("torch", torch)
    sys.modules["tvm_ffi"] = sys.modules["flashinfer.jit.env"] = mock.Mock()
    cuda = sys.modules["torch"].cuda
    cuda.device_count = lambda: 1
    cuda.get_device_capability = lambda _: tuple(map(int, gpu.split(".")))
    from flashinfer import compilation_context

    context = compilation_context.CompilationContext()
    core = ast.parse(compilation_context.__loader__.get_data(f"{wheel}/flashinfer/jit/core.py"))
    (check,) = (each for each in core.body if getattr(each, "name", "") == "check_cuda_arch")
    scope = {"current_compilation_context": context}
    exec(ast.unparse(check), scope)
    ours = routed(gpu, toolkit=release)
    try:
        flags = context.get_nvcc_flags_list()
        scope["check_cuda_arch"]()
    except RuntimeError:
        return None, ours
    target = flags[0].rpartition("=")[2]
    return {"target": target} if target in os.environ["TARGETS"].split() else None, ours


if __name__ == "__main__":
    choose = globals()[sys.argv[1]]
    print("\n" + json.dumps({gpu: choose(gpu) for gpu in sys.argv[2:]}))

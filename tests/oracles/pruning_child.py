"""Run in a child process with one Triton on its path: answer a JSON request on stdin."""

import json
import os
import sys
import tempfile
from types import SimpleNamespace

import pruning_calls as calls
import pruning_kernels as kernels
import triton
from triton._C.libtriton import llvm, nvidia
from triton.backends.compiler import GPUTarget
from triton.compiler import make_backend
from triton.runtime.autotuner import Autotuner

from archroute.integrations._triton.allocation import allocation
from archroute.integrations.triton import early_config_prune


class Lowered(Exception):
    pass


def launch(case):
    """The kernel, its configuration and its arguments."""
    name, arguments = calls.call(case)
    shapes = {n: v.block_shape for n, v in arguments.items() if hasattr(v, "block_shape")}
    for each in shapes:
        from triton.tools.tensor_descriptor import TensorDescriptor

        base = calls.Tensor(triton.language.float16)
        arguments[each] = TensorDescriptor(base, [calls.SIZE] * 2, [calls.SIZE, 1], [16, 16])

    def set_shapes(given):
        for each, shape in shapes.items():
            given[each].block_shape = shape

    config = triton.Config(calls.blocks(case), case["warps"], case["stages"], pre_hook=set_shapes)
    return getattr(kernels, name), config, arguments


def stand_in_driver(capability):
    driver = SimpleNamespace(
        get_current_device=lambda: capability,
        get_current_stream=lambda _: 0,
        get_current_target=lambda: GPUTarget("cuda", capability, 32),
    )
    triton.runtime.driver.set_active(driver)
    return driver


def lower(kernel, config, arguments, capability):
    """A real launch on a stand-in driver, up to where Triton would write PTX."""

    def stop(*given):
        metadata = next(each for each in given if isinstance(each, dict))
        raise Lowered({"shared": metadata["shared"], "tmem_size": metadata.get("tmem_size") or 0})

    driver = stand_in_driver(capability)
    type(make_backend(driver.get_current_target())).make_ptx = stop
    # These take most of the time, and only add barriers or optimise.
    llvm.optimize_module = lambda *_, **__: None
    nvidia.passes.ttgpuir.add_membar = lambda *_: None
    nvidia.passes.ttnvgpuir.add_proxy_fence_insertion = lambda *_: None
    if config.pre_hook:
        config.pre_hook(arguments)
    try:
        kernel.run(grid=(1,), warmup=True, **arguments, **config.all_kwargs())
    except Lowered as lowered:
        return lowered.args[0]


def tritons_figures(case):
    return lower(*launch(case), case["capability"])


def autotuner(kernel, configs, hook):
    options = {"prune_configs_by": {"early_config_prune": hook}, "do_bench": print}
    return Autotuner(kernel, kernel.arg_names, configs, [], None, None, **options)


def pruned(case):
    """What the pruner does under Triton's own autotuner, and the figures that it went by."""
    kernel, config, arguments = launch(case)
    # It does not compile, so it is kept, and the other is not kept merely as the last one.
    broken = triton.Config({})
    tuner = autotuner(kernel, [broken, config], early_config_prune(case["capability"]))
    tuner.nargs = {}
    kept = tuner.prune_configs({**arguments, "grid": (1,), "warmup": False})
    assert kept[0] is broken
    shared, tmem_size = allocation(kernel, case["capability"], config, arguments, {})
    return {"kept": len(kept) == 2, "shared": shared, "tmem_size": tmem_size}


def after_a_whole_compile(case):
    """The pruner's figure for a kernel that is in Triton's cache, and the kernel's own."""
    kernel, config, arguments = launch(case)
    stand_in_driver(case["capability"])
    compiled = kernel.run(grid=(1,), warmup=True, **arguments, **config.all_kwargs())
    return [pruned(case)["shared"], compiled.metadata.shared]


def habits(_case):
    """Which of two configurations stay, for each way that people wrap a kernel or call the hook."""
    arguments = calls.matmul(NUM_SMS=132)
    configs = [triton.Config({"BLOCK_M": 128, "BLOCK_N": 128}, 8, stages) for stages in (2, 8)]
    derived = triton.heuristics({"BLOCK_K": lambda given: given["K"] // 64})(kernels.persistent)
    prune = early_config_prune("H100")

    def tuned(kernel, hook=prune):
        tuner = autotuner(kernel, configs, hook)
        tuner.nargs = arguments
        return tuner.prune_configs({"grid": (1,), "warmup": False})

    backwards = dict(reversed(arguments.items()))
    kept = {
        "heuristics": tuned(derived),
        "wrapped hook": tuned(derived, lambda *given, **more: prune(*given, **more)),
        "given kernel": early_config_prune("H100", kernel=derived)(configs, backwards),
        "unknown wrapper": tuned(SimpleNamespace(fn=derived, arg_names=derived.arg_names)),
    }
    assert not kernels.persistent.device_caches  # the real kernel is as it was
    return {name: [config.num_stages for config in each] for name, each in kept.items()}


if __name__ == "__main__":
    question, cases = globals()[sys.argv[1]], json.load(sys.stdin)
    with tempfile.TemporaryDirectory() as os.environ["TRITON_CACHE_DIR"]:
        print("\n" + json.dumps([question(case) for case in cases]))

"""Asking Triton what it allocates for a configuration, without generating the code.

Triton settles shared and tensor memory before it lowers to LLVM, where most of a compile's time
goes. It has no option to stop there. So its own launch path runs on copies of the kernel and of
three of its functions, in which a few names are replaced. Nothing in Triton itself is patched.
"""

from __future__ import annotations

import contextvars
import copy
import inspect
import json
import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple

_CACHE_FILE = "archroute-allocation.json"
_WARP_THREADS = 32


class Allocation(NamedTuple):
    smem_bytes: int
    tmem_columns: int


class _Settled(Exception):
    """Ends a compile once the answer is known."""

    def __init__(self, allocation: Allocation) -> None:
        self.allocation = allocation


def calling_kernel() -> Any:
    """The kernel of the Autotuner that is pruning, or None. Triton does not pass it to its hook."""
    frame = inspect.currentframe()
    while frame is not None:
        if frame.f_code.co_name == "prune_configs":
            tuner: Any = frame.f_locals.get("self")
            if hasattr(tuner, "early_config_prune"):
                return tuner.fn
        frame = frame.f_back
    return None


def allocation(
    kernel: Any, arch: int, config: Any, named_args: Mapping[str, Any], kwargs: Mapping[str, Any]
) -> Allocation:
    """Triton's `shared` and `tmem_size` for this launch. It raises whatever Triton raises."""
    from triton.backends.compiler import GPUTarget
    from triton.runtime.autotuner import Autotuner

    if isinstance(kernel, Autotuner):
        kernel = kernel.fn
    settings = {**kwargs, **config.all_kwargs()}
    if config.pre_hook:  # it may set a descriptor's block shape, which is part of the signature
        config.pre_hook({**named_args, **settings})
    by_name, by_position = dict(named_args), []
    for name in kernel.arg_names:
        if name not in by_name:
            break
        by_position.append(by_name.pop(name))
    dry = _dry_copy(kernel, GPUTarget("cuda", arch, _WARP_THREADS))
    keywords = {**by_name, **settings, "grid": None, "warmup": True}
    try:
        # In an empty context, Triton's asynchronous compile mode is off.
        compiled = contextvars.Context().run(dry.run, *by_position, **keywords)
    except _Settled as settled:
        return settled.allocation
    # It was in Triton's cache.
    return Allocation(compiled.metadata.shared, getattr(compiled.metadata, "tmem_size", 0) or 0)


def _dry_copy(kernel: Any, target: Any) -> Any:
    """A kernel that binds its arguments as this one does, needs no GPU and shares no cache."""
    from triton.compiler import make_backend
    from triton.runtime.autotuner import Heuristics
    from triton.runtime.jit import JITFunction

    if type(kernel) not in (Heuristics, JITFunction):
        raise TypeError(f"what a {type(kernel).__name__} launches is not known")
    dry = copy.copy(kernel)
    if type(kernel) is Heuristics:
        dry.fn = _dry_copy(kernel.fn, target)
        return dry
    if inspect.getfullargspec(kernel.fn).varargs:
        raise TypeError("Triton does not show a kernel's *args to its hook")
    driver = SimpleNamespace(
        active=SimpleNamespace(
            get_current_device=lambda: 0,
            get_current_stream=lambda _: 0,
            get_current_target=lambda: target,
        )
    )
    create_binder = _with_globals(JITFunction.create_binder, driver=driver)
    if hasattr(kernel, "device_caches"):
        dry.device_caches = {0: create_binder(dry)}
    else:  # before Triton 3.3
        dry.cache = defaultdict(dict)
        create_binder(dry, make_backend(target))
    dry.compile = _compile_until_allocated
    dry._call_hook = lambda *_, **__: None  # those who watch compiles see only real ones
    dry.run = partial(_with_globals(JITFunction.run, driver=driver), dry)
    return dry


def _compile_until_allocated(*arguments: Any, **keywords: Any) -> Any:
    """The answer is cached under Triton's key for the compile, so it goes stale with that."""
    from triton.compiler import compiler

    caches = []

    def get_cache_manager(key: str) -> Any:
        cache = compiler.get_cache_manager(key)
        path = cache.get_file(_CACHE_FILE)
        if path and os.environ.get("TRITON_ALWAYS_COMPILE", "0") == "0":
            with open(path, encoding="utf-8") as file:
                raise _Settled(Allocation(*json.load(file)))
        caches.append(cache)
        return cache

    def make_backend(target: Any) -> Any:
        backend = compiler.make_backend(target)
        backend.make_llir = partial(_allocate, backend.make_llir)
        return backend

    run = _with_globals(
        compiler.compile, get_cache_manager=get_cache_manager, make_backend=make_backend
    )
    try:
        return run(*arguments, **keywords)
    except _Settled as settled:
        for cache in caches:
            cache.put(json.dumps(settled.allocation), _CACHE_FILE, binary=False)
        raise


def _allocate(make_llir: Any, module: Any, *arguments: Any) -> Any:
    """Run `make_llir` up to its fences or its lowering, which are slow and free no memory."""

    def stop(manager: Any, *_: Any) -> None:
        try:
            manager.run(module, "allocate")
        except TypeError:  # before Triton 3.6, a run has no name
            manager.run(module)
        shared = module.get_int_attr("ttg.shared") or module.get_int_attr("triton_gpu.shared")
        raise _Settled(Allocation(shared or 0, module.get_int_attr("ttg.tensor_memory_size") or 0))

    nvidia = make_llir.__globals__["nvidia"]
    passes = _with_attributes(
        nvidia.passes,
        ttgpuir=_with_attributes(nvidia.passes.ttgpuir, add_to_llvmir=stop),
        ttnvgpuir=_with_attributes(nvidia.passes.ttnvgpuir, add_proxy_fence_insertion=stop),
    )
    cut_short = _with_globals(make_llir, nvidia=_with_attributes(nvidia, passes=passes))
    backend = [make_llir.__self__] if inspect.ismethod(make_llir) else []
    return cut_short(*backend, module, *arguments)


def _with_globals(function: Any, **names: Any) -> Callable[..., Any]:
    changed = FunctionType(
        function.__code__,
        {**function.__globals__, **names},
        argdefs=function.__defaults__,
        closure=function.__closure__,
    )
    changed.__kwdefaults__ = function.__kwdefaults__
    return changed


def _with_attributes(module: Any, **names: Any) -> SimpleNamespace:
    return SimpleNamespace(**{**vars(module), **names})

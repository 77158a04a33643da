"""Helpers for Triton. Importing them does not import it."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from .._model.errors import InvalidInput
from .._model.text import quote
from .._questions.architecture import ask_architecture
from .._questions.env import ask_env
from .._questions.session import GpuName, VersionName, current_session
from ..kernel._values import element_type
from ._triton.environment import Environment

__all__ = ["Environment", "configure", "early_config_prune", "environment"]


def environment(gpu: GpuName | None = None, *, driver: VersionName | None = None) -> Environment:
    """The variables that give the installed Triton a ptxas for the GPU; none if it has one.

    Args:
        gpu: A compute capability, a product or a local device; None is `cuda:0`.
        driver: The driver that must load the result. A local device brings its own.

    Raises:
        NoRoute: The host has no such ptxas, or this Triton cannot compile for the GPU with any.
            The remedy is the command that installs one that does.
        InvalidInput: An argument is malformed.
        NoDevice: There is no such local GPU.
    """
    return ask_env(current_session(), gpu=gpu, driver=driver)


def configure(gpu: GpuName | None = None, *, driver: VersionName | None = None) -> Environment:
    """Set the variables that `environment` gives, with the same arguments and errors.

    Call it before Triton's first compile.
    """
    found = environment(gpu, driver=driver)
    os.environ.update(found.variables)
    return found


def early_config_prune(
    gpu: GpuName | None = None,
    *,
    dtype: object = None,
    block_names: tuple[str, str, str] | None = None,
    k_major: bool = False,
    kernel: object = None,
) -> Callable[..., list[Any]]:
    """A function for `triton.autotune(..., prune_configs_by={"early_config_prune": ...})`.

    It drops configurations that cannot fit in shared or tensor memory, and always leaves one. For
    any kernel, it runs Triton's compiler just far enough to learn what that allocates.

    Called outside Triton's autotuner and without `kernel`, it has only the arguments. It then uses
    a lower bound where they are those of a plain matmul, whose K loop loads an A and a B tile
    straight into one `tl.dot`, and keeps everything otherwise. `dtype`, `block_names` and `k_major`
    serve only that bound.

    Args:
        gpu: By default, the device of the first tensor argument.
        dtype: The operands' type; by default the narrowest, if two tensor arguments have it.
        block_names: The tile's M, N and K; by default BLOCK_M or BLOCK_SIZE_M, and so on.
        k_major: A promise that both operands are contiguous along K, which lets more 8-bit
            configurations be dropped.
        kernel: The `triton.jit` function; by default that of the autotuner which calls.

    Raises:
        InvalidInput: An argument is malformed, or the bound finds no tile under those names.
    """
    from ._triton import allocation, autotune, plain_matmul

    if kernel is not None and not hasattr(kernel, "arg_names"):
        raise InvalidInput(f"kernel is {quote(kernel)}.", "Give the `triton.jit` function itself.")
    if block_names is not None and not plain_matmul.are_tile_names(block_names):
        raise InvalidInput(
            f"block_names is {quote(block_names)}.", 'Give three names, as in ("BM", "BN", "BK").'
        )
    given = None if dtype is None else element_type(dtype)
    promises = plain_matmul.Promises(given, block_names, k_major)

    def prune(configs: Sequence[Any], named_args: Mapping[str, Any], **kwargs: Any) -> list[Any]:
        arguments = {**named_args, **kwargs}
        device = autotune.device_of(arguments) if gpu is None else gpu
        found = ask_architecture(current_session(), gpu=device)
        if not found.known:
            return list(configs)
        tuned = allocation.calling_kernel() if kernel is None else kernel
        if tuned is None:
            needs = [plain_matmul.least_allocation(found, c, arguments, promises) for c in configs]
        else:
            needs = autotune.tritons_allocations(found, tuned, configs, named_args, kwargs)
        return autotune.those_that_may_fit(found, configs, needs)

    return prune

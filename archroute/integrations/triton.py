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
    """The variables that give the installed Triton a ptxas for the GPU; none if it needs none.

    Args:
        gpu: A compute capability, a product or a local device; None is `cuda:0`.
        driver: The driver that must load the result. For a local device the default is the local
            driver.

    Raises:
        NoRoute: This machine has no suitable ptxas, or this Triton cannot compile for the GPU with
            any. The remedy is a command that installs what is needed.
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

    It drops configurations that cannot fit in shared or tensor memory, and always leaves one. It
    runs Triton's compiler just far enough to learn what each configuration allocates.

    If you call it outside Triton's autotuner and give no `kernel`, it sees only the kernel's
    arguments. If those look like a plain matmul's, it assumes that the K loop loads one tile of A
    and one of B straight into one `tl.dot`, and drops what cannot fit even so. Otherwise it keeps
    everything. `dtype`, `block_names` and `k_major` matter only for such a call.

    Args:
        gpu: The GPU to prune for. The default is the device of the first tensor argument.
        dtype: The operands' type; by default the narrowest, if two tensor arguments have it.
        block_names: The names of the tile's M, N and K; by default BLOCK_M or BLOCK_SIZE_M, and so
            on.
        k_major: A promise that both operands are contiguous along K. More can then be dropped for
            8-bit and 32-bit types.
        kernel: The `triton.jit` function. The default is the calling autotuner's.

    Raises:
        InvalidInput: An argument is malformed, or the tile's sizes are not found under those names.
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

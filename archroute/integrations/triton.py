"""Helpers for Triton. They read the installed version's files, and do not import it."""

from __future__ import annotations

import os

from archroute._library import GpuName, VersionName, session
from archroute.integrations._assembler import Environment, TritonNeeds
from archroute.integrations._autotune import early_config_prune

__all__ = ["Environment", "configure", "early_config_prune", "environment"]


def environment(gpu: GpuName | None = None, *, driver: VersionName | None = None) -> Environment:
    """The variables that give the installed Triton a ptxas for the GPU; none if it has one.

    Raises `NoRoute`, with the install command, where the host has no such ptxas.
    """
    current = session()
    named, installed = current.gpu(gpu, driver)
    return TritonNeeds(current, named.capability, installed).environment()


def configure(gpu: GpuName | None = None, *, driver: VersionName | None = None) -> Environment:
    """Set those variables in this process. Call it before Triton's first compile."""
    found = environment(gpu, driver=driver)
    os.environ.update(found.variables)
    return found

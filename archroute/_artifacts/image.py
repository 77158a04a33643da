"""What the readers find."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from archroute._artifacts.ptx_module import PtxModule
from archroute._model.target import Target
from archroute._model.version import Version


class Image(NamedTuple):
    kind: str  # cubin or ptx
    target: Target
    # PTX: its `.version`. A cubin: the toolkit that built it, where that was read.
    version: Version | None = None
    packing: str | None = None  # one of `fatbin_packings` in ecosystem.yaml


Fatbin = tuple[Image, ...]  # alternatives, of which the driver loads one


@dataclass
class Contents:
    """The device code of one file."""

    path: str
    fatbins: Counter[Fatbin] = field(default_factory=Counter)
    stubs: Counter[Fatbin] = field(default_factory=Counter)  # those of them with no kernel
    opaque: int = 0  # fatbins with only intermediate code, such as LTO IR
    module: PtxModule | None = None  # where the file is PTX text
    error: str | None = None
    unfollowed: bool = False  # a link to a folder elsewhere

"""The list formats. A new one is a module beside these, and a line in `FORMATS`."""

from .base import ListFormat
from .cmake import CMake
from .flashinfer import FlashInfer
from .nvcc import Nvcc
from .torch import Torch
from .xla import Xla

# In the order in which they are shown. Text is taken for the last whose `telltale` it has.
FORMATS: dict[str, ListFormat] = {
    each.name: each
    for each in (
        Torch(),
        CMake(),
        Nvcc(),
        FlashInfer(),
        Xla(),
    )
}

"""The compilers that `doctor` examines. A new one is a unit beside `_triton`, and a line here."""

from collections.abc import Callable, Iterable

from .._database.database import Database
from .._database.lookup import Gpu
from .._host.assemblers import Assemblers
from .._host.python import Python
from .._model.finding import Finding
from . import _cupy, _jax, _numba, _nvcc, _torch
from ._triton import findings as triton

# It gives nothing where its compiler is not installed.
Examiner = Callable[[Database, Gpu, Python, Assemblers], Iterable[Finding]]

COMPILERS: list[Examiner] = [
    triton.examine,
    _torch.examine,
    _cupy.examine,
    _numba.examine,
    _jax.examine,
]
# These belong to the machine, and so do not show that an environment uses CUDA.
MACHINE_COMPILERS: list[Examiner] = [_nvcc.examine]

"""The kernel tables, and the reading of types and sizes."""

from __future__ import annotations

import operator
from collections.abc import Collection, Iterable
from functools import cache
from types import ModuleType
from typing import Any

from .._database.kernels import kernels
from .._model.errors import InvalidInput
from .._model.text import either, near_matches, quote, word

CELL_BITS = 32  # one lane of one tensor-memory column
WARP_THREADS = 32
LARGEST_SIZE = 1 << 31


def ceil_div(size: int, unit: int) -> int:
    return -(-size // unit)


def bits(dtype: str) -> int:
    return kernels()["types"][dtype]["bits"]


def expand_runs(runs: Iterable[list[int]]) -> list[int]:
    return [value for first, last, step in runs for value in range(first, last + 1, step)]


def describe_runs(runs: Iterable[list[int]]) -> str:
    return either(f"{a} to {b} in steps of {step}" if a < b else a for a, b, step in runs)


def _whole(value: Any) -> int | None:
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def integer(value: object, name: str, lowest: int = 1, highest: int = LARGEST_SIZE) -> int:
    number = _whole(value)
    if number is None or not lowest <= number <= highest:
        raise InvalidInput(
            f"{name} is {quote(value)}.", f"It must be a whole number from {lowest} to {highest}."
        )
    return number


def one_of(value: object, name: str, options: Collection[int]) -> int:
    number = _whole(value)
    if number is None or number not in options:
        raise InvalidInput(f"{name} is {quote(value)}.", f"It must be {either(options)}.")
    return number


def multiple(value: object, name: str, unit: int, end: int) -> int:
    """A position below `end` that is a multiple of `unit`."""
    number = integer(value, name, 0, end - 1)
    if number % unit:
        raise InvalidInput(f"{name} is {number}.", f"It must be a multiple of {unit}.")
    return number


def flag(value: object, name: str) -> bool:
    if isinstance(value, Collection) or value not in (True, False):
        raise InvalidInput(f"{name} is {quote(value)}.", "It must be True or False.")
    return bool(value)


@cache
def _spellings() -> dict[str, str]:
    names = {name: name for name in (*kernels()["types"], *kernels()["formats"])}
    names |= {
        alias: name for name, entry in kernels()["types"].items() for alias in entry["aliases"]
    }
    return {spelling.replace("_", ""): name for spelling, name in names.items()}


def type_key(value: object) -> str:
    """A type's name, or a dtype object's, without its module and punctuation."""
    if type(value).__module__ != "builtins" or isinstance(value, type):
        value = value.__name__ if isinstance(value, type) else str(value)
    text = word(value, "type", "f16, bf16 or e4m3").rpartition(".")[2]
    return text.translate(str.maketrans("", "", "_- "))


def type_or_format(value: object) -> str:
    """From PTX's, PyTorch's, Triton's or NumPy's spelling, or one of their dtype objects."""
    key = type_key(value)
    if key not in _spellings():
        near = dict.fromkeys(_spellings()[name] for name in near_matches(key, _spellings()))
        raise InvalidInput(
            f"Unknown type {quote(value)}.",
            f"Use one of: {', '.join(near or (*kernels()['types'], *kernels()['formats']))}.",
        )
    return _spellings()[key]


def element_type(value: object) -> str:
    name = type_or_format(value)
    if name in kernels()["formats"]:
        element = kernels()["formats"][name]["element"]
        raise InvalidInput(
            f"{name} is a scaled format, not a type.", f"Its elements are {element}."
        )
    return name


def scale_type(value: object) -> str:
    name = element_type(value)
    name = f"u{name}" if f"u{name}" in kernels()["scale_types"] else name  # frameworks say e4m3
    if name not in kernels()["scale_types"]:
        raise InvalidInput(
            f"{name} is not a scale type.", f"Use {either(kernels()['scale_types'])}."
        )
    return name


def scale_block(value: object) -> int:
    return one_of(value, "the scale block", sorted(set(kernels()["scale_types"].values())))


def allocation_for(columns: int, exclusive: bool) -> int | None:
    """The smallest allocation that holds this many columns, whatever the capacity."""
    rules = kernels()["tensor_memory"]
    size = next((size for size in rules["allocations"] if size >= columns), None)
    if size is None and exclusive:
        return ceil_div(columns, rules["exclusive_multiple"]) * rules["exclusive_multiple"]
    return size


def load_numpy() -> ModuleType:
    try:
        import numpy
    except ImportError:
        raise InvalidInput("Arrays need NumPy, which is missing.", "pip install numpy") from None
    return numpy


def as_array(value: object, shape: tuple[int, ...], *also: tuple[int, ...]) -> Any:
    try:
        array = load_numpy().asarray(value)
    except InvalidInput:
        raise
    except (ValueError, TypeError) as error:
        raise InvalidInput(f"That is not an array: {error}.", "Give a NumPy array.") from None
    if array.shape not in (shape, *also):
        raise InvalidInput(f"The array's shape is {array.shape}.", f"It must be {shape}.")
    return array

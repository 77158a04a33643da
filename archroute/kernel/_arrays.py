"""NumPy arrays as the bytes that a GPU holds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._model.errors import InvalidInput
from ._values import bits, load_numpy

if TYPE_CHECKING:
    from numpy.typing import NDArray

_NUMPY_KINDS = {"f": "float", "tf": "float", "s": "int"}  # any other type travels as raw bits


def to_bytes(array: Any) -> Any:
    """The array with one more axis, along which lie each element's bytes."""
    np = load_numpy()
    little = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
    return little.view(np.uint8).reshape(*array.shape, -1)


def from_bytes(raw: Any, dtype: Any) -> NDArray[Any]:
    np = load_numpy()
    little = np.ascontiguousarray(raw, np.uint8).view(dtype.newbyteorder("<"))
    array: NDArray[Any] = little.reshape(raw.shape[:-1]).astype(dtype)
    return array


def numpy_type(dtype: str) -> Any:
    return load_numpy().dtype(
        f"{_NUMPY_KINDS.get(dtype.rstrip('0123456789'), 'uint')}{bits(dtype)}"
    )


def with_width(array: Any, dtype: str) -> Any:
    """An array of the right width is stored bit for bit; another only if it converts exactly."""
    np, natural = load_numpy(), numpy_type(dtype)
    if array.dtype.itemsize == natural.itemsize:
        return array
    if array.dtype.kind in "biuf" and (natural.kind != "u" or dtype[1:].isdigit()):
        with np.errstate(all="ignore"):
            converted = array.astype(natural)
        if np.array_equal(converted, array, equal_nan=True):
            return converted
    raise InvalidInput(
        f"The tile is {array.dtype}, and its values are not exactly {dtype}.",
        f"Give an array of {bits(dtype)}-bit elements, such as {natural}.",
    )

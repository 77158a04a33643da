"""The base of every result: immutable, hashable, and convertible to JSON.

Frozen dataclasses would do, but importing and building them costs more than the whole of a
first route. Named tuples would make field order part of the public interface.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda cls: cls


V = TypeVar("V")
R = TypeVar("R", bound="Record")


def _plain(value: object) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return sorted(value) if isinstance(value, frozenset) else value


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record:
    _fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls._fields = (*cls._fields, *cls.__annotations__)

    def __init__(self, **values: object) -> None:
        self._set(**{name: getattr(self, name) for name in self._fields if name not in values})
        self._set(**values)

    def _set(self, **values: object) -> None:
        """For constructors alone."""
        vars(self).update(values)

    def to_dict(self) -> dict[str, Any]:
        """A fresh copy of this result, as the JSON that the CLI and the service give."""
        return {name: _plain(getattr(self, name)) for name in self._fields}

    def _replace(self: R, **changes: object) -> R:
        return type(self)(**(vars(self) | changes))

    def _values(self) -> tuple[object, ...]:
        return tuple(getattr(self, name) for name in self._fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(self._values())

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._fields)
        return f"{type(self).__name__}({fields})"


class FrozenMap(Mapping[str, V]):
    """A hashable mapping whose keys also read as attributes. Lists come out as fresh copies."""

    __slots__ = ("_items",)

    def __init__(self, items: Mapping[str, V]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: str) -> V:
        value: Any = self._items[key]
        fresh: V = list(value) if isinstance(value, list) else value  # type: ignore[assignment]
        return fresh

    def __getattr__(self, name: str) -> V:
        if name.startswith("_") or name not in self._items:
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items))

    def __repr__(self) -> str:
        return repr(self._items)

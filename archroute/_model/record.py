"""The bases of every result: immutable, hashable, and convertible to JSON.

Frozen dataclasses would do, but importing and building them costs more than the whole of a
first route. Named tuples would make field order part of the public interface.

A result's docstring describes each field under `Attributes:`. The OpenAPI document repeats it.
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


_SCALARS = frozenset({str, int, bool, float, type(None)})


def as_json(value: object) -> Any:
    """A fresh copy of a field's value, made of JSON's types."""
    if isinstance(value, (tuple, list)):
        return [item if type(item) in _SCALARS else as_json(item) for item in value]
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, Mapping):
        return {key: as_json(item) for key, item in value.items()}
    return value


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record:
    _fields: ClassVar[dict[str, None]] = {}  # an ordered set
    _not_compared: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        public = (name for name in cls.__annotations__ if not name.startswith("_"))
        cls._fields = cls._fields | dict.fromkeys(public)

    def __init__(self, **values: object) -> None:
        self._fill(values)

    def _fill(self, values: dict[str, object]) -> None:
        """For constructors alone: every field that has no default."""
        if values.keys() == self._fields.keys():
            self.__dict__.update(values)
            return
        self._set(**values)
        for name in self._fields.keys() - values.keys():
            if not hasattr(type(self), name):  # a default is a class attribute
                raise TypeError(f"{type(self).__name__} needs the field {name!r}")

    def _set(self, **values: object) -> None:
        """For constructors alone: some of the fields."""
        if unknown := values.keys() - self._fields.keys():
            raise TypeError(f"{type(self).__name__} has no field {min(unknown)!r}")
        vars(self).update(values)

    def to_dict(self) -> dict[str, Any]:
        """A fresh copy of this result, as the JSON that the CLI and the service give."""
        found = {}
        for name in self._fields:
            value = getattr(self, name)
            found[name] = value if type(value) in _SCALARS else as_json(value)
        return found

    def _identity(self) -> tuple[object, ...]:
        """What equal results share."""
        return tuple(getattr(self, name) for name in self._fields if name not in self._not_compared)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        from .reprs import brief

        return brief(self, self._fields)

    def __str__(self) -> str:
        from .reprs import in_full

        return in_full(self)


class NamedMap(Mapping[str, V]):
    """A hashable mapping whose keys also read as attributes. Lists come out as fresh copies.

    A subclass annotates its keys, and a type checker then refuses any other attribute.
    """

    __slots__ = ("_items",)

    def __init__(self, items: Mapping[str, V]) -> None:
        self._items = dict(items)

    def __getitem__(self, key: str) -> V:
        value = self._items[key]
        return value.copy() if isinstance(value, list) else value  # type: ignore[return-value]

    if not TYPE_CHECKING:

        def __getattr__(self, name):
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
        from .reprs import MOST_CHARACTERS, brief

        # A `FrozenMap` is a mere container, and shows all that it holds, as a dict does.
        shown = repr(self._items)
        is_fine = isinstance(self, FrozenMap) or len(shown) <= MOST_CHARACTERS
        return shown if is_fine else brief(self, self._items)

    def __str__(self) -> str:
        from .reprs import in_full

        return in_full(self)


class FrozenMap(NamedMap[V]):
    """An immutable, hashable mapping with text keys. You can also read a key as an attribute."""

    __slots__ = ()

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> V: ...

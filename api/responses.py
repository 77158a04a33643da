"""What each route gives. The models come from the library's results, so the two cannot drift."""

from __future__ import annotations

import inspect
import operator
import re
from functools import reduce
from types import GenericAlias, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, Field, create_model

from archroute._model.record import FrozenMap, NamedMap, Record


class Health(BaseModel):
    """That the service is up, and which facts it holds."""

    status: Literal["ok"] = Field(description="Always ok.")
    version: str = Field(description="archroute's version.")
    database: str = Field(description="A digest of the facts, overlays included.")


_MODELS: dict[type, type[BaseModel]] = {}


def model_of(result: type) -> type[BaseModel]:
    if result not in _MODELS:
        _MODELS[result] = _new_model(result)
    return _MODELS[result]


def _new_model(result: type) -> type[BaseModel]:
    """The model of a result's JSON, described as the result's docstring describes it."""
    summary, _, attributes = (inspect.getdoc(result) or "").partition("\n\nAttributes:\n")
    descriptions = dict(re.findall(r"(?m)^    (\w+): (.*)$", attributes))
    hints = get_type_hints(result)
    fields: dict[str, Any] = {
        name: (_as_json(hints[name]), Field(description=descriptions.get(name)))
        for name in result.__annotations__
    }
    return create_model(result.__name__, __doc__=summary, **fields)


def list_of(item: object) -> Any:
    return GenericAlias(list, (item,))


def _as_json(hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return reduce(operator.or_, map(_as_json, arguments))
    if origin is FrozenMap:
        return GenericAlias(dict, (str, _as_json(arguments[0])))
    if origin in (tuple, frozenset, list):
        return list_of(_as_json(arguments[0]))
    return (
        model_of(hint) if isinstance(hint, type) and issubclass(hint, Record | NamedMap) else hint
    )

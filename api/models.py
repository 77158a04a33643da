"""The request models, and response models derived from the library's own result types."""

from __future__ import annotations

import operator
from functools import reduce
from types import GenericAlias, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    create_model,
    model_validator,
)

from archroute._build.reading import MAX_LIST_CHARACTERS
from archroute._model.record import FrozenMap, Record
from archroute._model.text import MAX_WORD_LENGTH

from .limits import LIST_ITEMS

Word = Annotated[str, Field(max_length=MAX_WORD_LENGTH)]
Words = Annotated[list[Word], Field(max_length=LIST_ITEMS)]
Number = Word | StrictInt | StrictFloat
Gpu = Number | tuple[StrictInt, StrictInt]

_GPU = Field(description="A compute capability or a product.", examples=["GB10"])
_TOOLKIT = Field(
    None, description="The assembler's CUDA release; latest if left out.", examples=["13.0"]
)
_DRIVER = Field(None, description="The driver's CUDA version, or its own.", examples=["580.95.05"])


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _empty_is_left_out(cls, given: object) -> object:
        """Forms and templates send an empty string for a field that was not filled in."""
        if not isinstance(given, dict):
            return given
        texts = ("toolkit", "driver", "portability", "output", "max_ptx", "format", "scale")
        optional = {name for name in (*texts, "accumulator") if name in cls.model_fields}
        return {name: value for name, value in given.items() if value != "" or name not in optional}


class RouteOptions(Question):
    portability: Word = Field("device", description="device, family or forward.")
    output: Word = Field("cubin", description="cubin or ptx.")


class RouteQuery(RouteOptions):
    gpu: Word = _GPU
    toolkit: Word | None = _TOOLKIT
    driver: Word | None = _DRIVER
    require: Words = Field([], description="Features that the route must have.")
    max_ptx: Word | None = Field(None, description="The newest PTX that your compiler writes.")


class RouteRequest(RouteOptions):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"gpu": "B200", "toolkit": "13.0", "require": ["tensor_memory"]}]
        }
    )

    gpu: Gpu = _GPU
    toolkit: Number | None = _TOOLKIT
    driver: Number | None = _DRIVER
    require: Words | Word = []
    max_ptx: Number | None = None


class CheckQuery(Question):
    gpu: Word = _GPU
    driver: Word | None = _DRIVER


class PlanRequest(Question):
    model_config = ConfigDict(json_schema_extra={"examples": [{"gpus": ["H100", "B200", "GB10"]}]})

    gpus: Annotated[list[Gpu], Field(max_length=LIST_ITEMS)] | Word = []
    toolkit: Number | None = _TOOLKIT
    require: Words | Word = []
    forward: StrictBool = False
    arch_list: Annotated[str, Field(max_length=MAX_LIST_CHARACTERS)] | None = None
    format: Word | None = None


class MmaRequest(Question):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"gpu": "B200", "a": "nvfp4", "b": "nvfp4", "tile": [128, 128, 256]}]
        }
    )

    gpu: Gpu = _GPU
    a: Word
    b: Word
    tile: tuple[StrictInt, StrictInt, StrictInt] | Word
    accumulator: Word | None = None
    scale: Word | None = None
    scale_block: StrictInt | None = None
    stages: StrictInt = 1
    cta_group: StrictInt = 1
    toolkit: Number | None = _TOOLKIT
    a_in_tmem: StrictBool = False


class Health(BaseModel):
    status: str = Field(examples=["ok"])
    version: str
    database: str = Field(description="A digest of the facts, overlays included.")


_MODELS: dict[type, type[BaseModel]] = {}


def model_of(record: type[Record]) -> type[BaseModel]:
    """The model of a result's `to_dict()`, so that the two cannot drift apart."""
    if record not in _MODELS:
        hints = get_type_hints(record)
        fields: dict[str, Any] = {name: (_as_json(hints[name]), ...) for name in record._fields}
        _MODELS[record] = create_model(record.__name__, **fields)
    return _MODELS[record]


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
    return model_of(hint) if isinstance(hint, type) and issubclass(hint, Record) else hint

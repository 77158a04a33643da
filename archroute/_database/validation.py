"""Holding each table that overlays do not change against its schema."""

from __future__ import annotations

from pydantic import ValidationError

from .document import Document
from .frameworks_schema import Frameworks
from .launch_schema import Launch
from .layouts_schema import Layouts
from .libraries_schema import Libraries
from .llvm_schema import Llvm
from .messages_schema import Messages
from .names_schema import Names
from .overlay import describe
from .schema import Strict
from .table_schemas import Ecosystem, Instructions, Kernels

_SCHEMAS: dict[str, type[Strict]] = {
    "names": Names,
    "ecosystem": Ecosystem,
    "kernels": Kernels,
    "instructions": Instructions,
    "frameworks": Frameworks,
    "libraries": Libraries,
    "messages": Messages,
    "layouts": Layouts,
    "launch": Launch,
    "llvm": Llvm,
}


def validate(table: str, source: Document) -> object:
    try:
        return _SCHEMAS[table].model_validate(source.content).model_dump(mode="json")
    except ValidationError as error:
        raise source.mistake(*describe(error)) from None

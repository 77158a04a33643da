"""CMAKE_CUDA_ARCHITECTURES."""

from __future__ import annotations

import re

from ..._model.target import Target, in_order
from ..build_list import BuildList
from .base import UNDOTTED, ListFormat, Order, Reader, Written, split_items

_ITEM = re.compile(rf"(?P<target>{UNDOTTED})(?:-(?P<only>real|virtual))?")


class CMake(ListFormat):
    name = "cmake"
    example = "80-real;90a-real;120"
    variables = ("cmake_cuda_architectures", "cudaarchs")
    telltale = r"^[ ;\[]*(\d+(?![\d.])|all|off)"

    def read(self, body: str, reader: Reader) -> None:
        for token in split_items(body):
            if token in ("all", "all-major"):
                reader.add_all(token)
                continue
            parts = _ITEM.fullmatch(token)
            if not parts:
                raise self.refuse(token)
            target = reader.target(parts["target"])
            if parts["only"] != "virtual":
                reader.found.cubins.append(target)
            if parts["only"] != "real":
                reader.found.ptx.append(target)

    def refused_punctuation(self, body: str, was_quoted: bool) -> str | None:
        if re.search(r"all(-major)?[; ]+\w|\w[; ]+all", body):
            return "`all` beside other items"
        return super().refused_punctuation(body, was_quoted)

    def write(self, order: Order) -> Written:
        built = order.built
        return Written(";".join(_item(t, built) for t in in_order([*built.cubins, *built.ptx])))


def _item(target: Target, built: BuildList) -> str:
    if target not in built.ptx:
        return f"{target.short}-real"
    return target.short if target in built.cubins else f"{target.short}-virtual"

"""TORCH_CUDA_ARCH_LIST, as PyTorch's Python parser reads it."""

from __future__ import annotations

import re

from ..._database.tables import ecosystem
from ..._model.notice import notice
from ..._model.target import in_order
from ..._model.text import listing
from .base import DOTTED, Inexpressible, ListFormat, Order, Reader, Written, split_items
from .families import without_families

_ITEM = re.compile(rf"(?P<real>{DOTTED})(?:\((?P<virtual>{DOTTED})\))?(?P<ptx>\+ptx)?")


class Torch(ListFormat):
    name = "torch"
    example = "8.0;9.0a;12.0+PTX"
    variables = ("torch_cuda_arch_list",)
    telltale = ""  # any text that no other format claims
    builder_words = (*ListFormat.builder_words, "all")

    def read(self, body: str, reader: Reader) -> None:
        generations = {name.lower(): items for name, items in ecosystem()["torch"]["names"].items()}
        for token in split_items(body):
            name = token.removesuffix("+ptx")
            if name not in generations:
                self._read_item(token, reader)
                continue
            items = generations[name]
            message = (
                f"{name} is read as PyTorch's Python parser reads it: {';'.join(items)}. "
                "Its CMake parser may differ."
            )
            reader.note(notice("item_reread", message, item=name, read_as=items))
            for item in items:
                self._read_item(item.lower(), reader)

    def _read_item(self, token: str, reader: Reader) -> None:
        parts = _ITEM.fullmatch(token)
        if not parts:
            raise self.refuse(token)
        virtual = reader.target(parts["virtual"] or parts["real"])
        reader.add_cubin(virtual, reader.target(parts["real"]))
        if parts["ptx"]:
            reader.found.ptx.append(virtual)
        if parts["virtual"] or parts["real"] not in ecosystem()["torch"]["accepts"]:
            message = f"PyTorch's Python parser refuses {token}; only its CMake build takes it."
            reader.note(notice("tool_would_refuse", message, format=self.name, item=token))

    def write(self, order: Order) -> Written:
        built = without_families(order, self.name, "PyTorch's parser")
        cubins, ptx, notices = built.cubins, built.ptx, built.notices
        targets = in_order([*cubins, *ptx])
        accepted = ecosystem()["torch"]["accepts"]
        if refused := [target.dotted for target in targets if target.dotted not in accepted]:
            raise Inexpressible(f"PyTorch's Python parser refuses {listing(refused)}.")
        if extra := [target for target in ptx if target not in cubins]:
            message = f"PyTorch has no PTX without a cubin, so its list adds {listing(extra)}."
            notices.append(notice("format_differs", message, format=self.name, adds=extra))
        items = (f"{target.dotted}+PTX" if target in ptx else target.dotted for target in targets)
        return Written(";".join(items), tuple(notices))

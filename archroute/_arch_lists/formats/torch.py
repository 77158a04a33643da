"""TORCH_CUDA_ARCH_LIST, as PyTorch's Python parser reads it."""

from __future__ import annotations

import re

from ..._database.tables import ecosystem
from ..._model.notice import Notice, notice
from ..._model.target import FAMILY, SPECIFIC, Capability, Target, in_order
from ..._model.text import listing
from ..._routing.compatibility import cubin_runs
from .base import DOTTED, Inexpressible, ListFormat, Order, Reader, Written, split_items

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
        notices: list[Notice] = []
        cubins = self._without_families(order, order.built.cubins, notices)
        ptx = self._without_families(order, order.built.ptx, notices)
        targets = in_order([*cubins, *ptx])
        accepted = ecosystem()["torch"]["accepts"]
        if refused := [target.dotted for target in targets if target.dotted not in accepted]:
            raise Inexpressible(f"PyTorch's Python parser refuses {listing(refused)}.")
        if extra := [target for target in ptx if target not in cubins]:
            message = f"PyTorch has no PTX without a cubin, so its list adds {listing(extra)}."
            notices.append(notice("format_differs", message, format=self.name, adds=extra))
        items = (f"{target.dotted}+PTX" if target in ptx else target.dotted for target in targets)
        return Written(";".join(items), tuple(notices))

    def _without_families(
        self, order: Order, targets: list[Target], notices: list[Notice]
    ) -> list[Target]:
        """With each family target replaced by the `a` targets of the GPUs that it serves."""
        expanded = [target for target in targets if target.suffix != FAMILY]
        for family in (target for target in targets if target.suffix == FAMILY):
            served = [gpu for gpu in order.gpus if cubin_runs(order.db, family, gpu)]
            members = in_order(_own_target(order, gpu) for gpu in served or [family.capability])
            message = f"PyTorch's parser refuses {family}, so its list has {listing(members)}."
            notices.append(
                notice("format_differs", message, format=self.name, drops=family, adds=members)
            )
            expanded += members
        return expanded


def _own_target(order: Order, gpu: Capability) -> Target:
    db, toolkit = order.db, order.toolkit
    for target in toolkit.targets:
        if db.present_target(target) == Target(db.present_name(gpu), SPECIFIC):
            return target
    raise Inexpressible(
        f"PyTorch's Python parser refuses family targets, and CUDA {toolkit.release} has no `a` "
        f"target for GPU {gpu}."
    )

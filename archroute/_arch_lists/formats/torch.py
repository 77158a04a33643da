"""TORCH_CUDA_ARCH_LIST, as PyTorch's Python parser reads it."""

from __future__ import annotations

import re

from ..._database.database import Toolkit
from ..._database.frameworks import frameworks
from ..._database.tables import ecosystem
from ..._model.notice import Notice, notice
from ..._model.text import listing, quote
from ..._model.version import Version
from .base import DOTTED, Inexpressible, ListFormat, Order, Reader, Written, split_items
from .families import without_families

_ITEM = re.compile(rf"(?P<real>{DOTTED})(?:\((?P<virtual>{DOTTED})\))?(?P<ptx>\+ptx)?")


class Torch(ListFormat):
    name = "torch"
    example = "8.0;9.0a;12.0+PTX"
    variables = ("torch_cuda_arch_list",)
    telltale = ""  # any text that no other format claims
    builder_words = (*ListFormat.builder_words, "all")
    refused_marks = ListFormat.refused_marks | {
        r"\+ ": "a space before PTX",
        "; | ;": "a space beside a semicolon",
        "^[ ;]|[ ;]{2}|[ ;]$": "an empty item",
    }

    def read(self, body: str, reader: Reader) -> None:
        names = {name.lower(): name for name in ecosystem()["torch"]["names"]}
        for token in split_items(body):
            if name := names.get(token.removesuffix("+ptx")):
                self._read_name(name, token.endswith("+ptx"), reader)
            else:
                self._read_item(token, reader)

    def _read_name(self, name: str, with_ptx: bool, reader: Reader) -> None:
        torch = ecosystem()["torch"]
        items = list(torch["names"][name])
        if with_ptx:
            items[-1] = items[-1].removesuffix("+PTX") + "+PTX"
        message = (
            f"{name} is read as PyTorch's Python parser reads it: {';'.join(items)}. "
            "Its CMake parser may differ."
        )
        reader.note(notice("item_reread", message, item=name.lower(), read_as=items))
        if first := torch["since"].get(name):
            message = f"Before {first}, PyTorch reads {name} otherwise, or refuses it."
            data = {"format": self.name, "item": name, "needs": [first]}
            reader.note(notice("tool_version_matters", message, "Write the numbers.", **data))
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
            message = f"{_refusal([token.removesuffix('+ptx')])} Its CMake build takes it."
            reader.note(notice("tool_would_refuse", message, format=self.name, item=token))

    def refused_spelling(self, typed: str, was_quoted: bool) -> str | None:
        names = ecosystem()["torch"]["names"]
        with_ptx = [f"{name}+PTX" for name in names if not names[name][-1].endswith("+PTX")]
        if marks := super().refused_spelling(typed, was_quoted):
            return marks
        misspelt = [
            quote(item)
            for item in re.split("[ ;]", typed)
            if item not in (*names, *with_ptx)
            and not re.fullmatch(rf"{DOTTED}(\({DOTTED}\))?(\+PTX)?", item)
        ]
        return listing(misspelt[:5]) or None

    def write(self, order: Order) -> Written:
        built = without_families(order, self.name, "PyTorch's parser")
        dotted, notices = [target.dotted for target in built.targets], built.notices
        if refused := [item for item in dotted if item not in ecosystem()["torch"]["accepts"]]:
            raise Inexpressible(_refusal(refused))
        if extra := [target for target in built.ptx if target not in built.cubins]:
            message = f"PyTorch has no PTX without a cubin, so its list adds {listing(extra)}."
            notices.append(notice("format_differs", message, format=self.name, adds=extra))
        notices += self._version_notices(dotted, order.toolkit)
        items = (f"{t.dotted}+PTX" if t in built.ptx else t.dotted for t in built.targets)
        return Written(";".join(items), tuple(notices))

    def _version_notices(self, items: list[str], toolkit: Toolkit) -> list[Notice]:
        """Where a PyTorch that could build with this toolkit would refuse the list."""
        since = ecosystem()["torch"]["since"]
        firsts = {item: Version.of(since[item]) for item in items if item in since}
        if not firsts or (needs := max(firsts.values())) <= _oldest_torch(toolkit):
            return []
        newest = [item for item, first in firsts.items() if first == needs]
        message = f"PyTorch takes {listing(newest)} only from {needs} on."
        data = {"format": self.name, "targets": newest, "needs": [needs]}
        return [notice("tool_version_matters", message, None, **data)]


def _refusal(items: list[str]) -> str:
    span = ecosystem()["torch"]["dropped"].get(items[0]) if len(items) == 1 else None
    if span:
        return (
            f"PyTorch's Python parser took {items[0]} from {span['since']}, "
            f"and refuses it from {span['before']} on."
        )
    return f"PyTorch's Python parser refuses {listing(items)}."


def _oldest_torch(toolkit: Toolkit) -> Version:
    """PyTorch builds an extension only with the major version of CUDA that it has itself."""
    series = {
        Version.of(name): max(map(Version.of, each["variants"]))
        for name, each in frameworks()["torch"]["series"].items()
    }
    able = [name for name, cuda in series.items() if cuda.major >= toolkit.release.major]
    return min(able, default=max(series))

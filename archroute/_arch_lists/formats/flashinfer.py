"""FLASHINFER_CUDA_ARCH_LIST, to whose items FlashInfer adds suffixes."""

from __future__ import annotations

import re

from ..._database.database import Toolkit
from ..._database.tables import ecosystem
from ..._model.notice import Notice, notice
from ..._model.target import FAMILY, PLAIN, SPECIFIC, Capability, Target, in_order
from ..._model.text import listing
from .base import DOTTED, Inexpressible, ListFormat, Order, Reader, Written, split_items


class FlashInfer(ListFormat):
    name = "flashinfer"
    example = "8.9 9.0a 12.0f"
    variables = ("flashinfer_cuda_arch_list",)
    separator = " "
    refused_marks = {
        ",": "commas",
        ";": "semicolons",
        "^ |  | $": "an empty item",
        "[A-Z]": "capitals",
    }

    def read(self, body: str, reader: Reader) -> None:
        for token in split_items(body):
            if not re.fullmatch(DOTTED, token):
                raise self.refuse(token)
            given = reader.target(token)
            built = _really_built(given, reader.toolkit)
            if built != given:
                message = f"FlashInfer builds {built} for {token}."
                reader.note(notice("item_reread", message, item=token, read_as=[built]))
            reader.found.cubins.append(built)
            if _gets_a_suffix(given):
                reader.note(self._version_notice())

    def _version_notice(self) -> Notice:
        needs = ecosystem()["flashinfer"]["as_here_from"]
        message = f"Before {needs}, FlashInfer may add another suffix, or none."
        remedy = "Write each suffix."
        return notice("tool_version_matters", message, remedy, format=self.name, needs=[needs])

    def write(self, order: Order) -> Written:
        if order.built.ptx:
            raise Inexpressible("FlashInfer builds no PTX.")
        if bare := list(filter(_gets_a_suffix, order.built.cubins)):
            raise Inexpressible(f"FlashInfer would add a suffix to {listing(bare)}.")
        cubins = in_order(order.built.cubins)
        text = " ".join(target.dotted for target in cubins)
        oldest = Capability.of(ecosystem()["flashinfer"]["oldest_gpu"])
        if too_old := [target for target in cubins if target.capability < oldest]:
            message = f"FlashInfer needs GPU {oldest} or newer, so not {listing(too_old)}."
            remedy = "Leave those GPUs out of its list."
            said = notice("tool_lacks_gpu", message, remedy, format=self.name, targets=too_old)
            return Written(text, (said,))
        return Written(text)


def _gets_a_suffix(target: Target) -> bool:
    first = Capability.of(ecosystem()["flashinfer"]["suffix_from"])
    return target.suffix == PLAIN and target.capability >= first


def _really_built(target: Target, toolkit: Toolkit) -> Target:
    rules = ecosystem()["flashinfer"]
    if _gets_a_suffix(target):
        family = target._replace(suffix=FAMILY)
        shared = target.dotted in rules["prefers_family"] and family in toolkit.targets
        target = family if shared else target._replace(suffix=SPECIFIC)
    if target not in toolkit.targets and str(target) in rules["substitutes"]:
        return Target.of(rules["substitutes"][str(target)])
    return target

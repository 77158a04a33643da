"""HERMETIC_CUDA_COMPUTE_CAPABILITIES, as the Bazel rules of XLA, JAX and TensorFlow read it."""

from __future__ import annotations

import re

from ..._database.tables import ecosystem
from ..._model.notice import notice
from ..._model.target import FAMILY, Target
from ..._model.text import listing
from .base import DOTTED, UNDOTTED, ListFormat, Order, Reader, Written, split_items
from .families import without_families

_NAMED = re.compile(rf"(?P<prefix>sm|compute)_(?P<target>{UNDOTTED})")


class Xla(ListFormat):
    name = "xla"
    example = "sm_80,sm_90a,compute_120"
    variables = (
        "hermetic_cuda_compute_capabilities",
        "tf_cuda_compute_capabilities",
        "cuda_compute_capabilities",  # the option of JAX's build.py
    )
    separator = ","
    refused_marks = {
        ";": "semicolons",
        " ": "spaces",
        "^,|,,|,$": "an empty item",
        "[A-Z]": "capitals",
    }

    def read(self, body: str, reader: Reader) -> None:
        for token in self._named(split_items(body), reader):
            parts = _NAMED.fullmatch(token)
            if not parts:
                raise self.refuse(token)
            target = reader.target(parts["target"])
            reader.found.cubins.append(target)
            if parts["prefix"] == "compute":
                reader.found.ptx.append(target)
            if target.suffix == FAMILY:
                message = f"XLA's Bazel rules refuse {token}."
                reader.note(notice("tool_would_refuse", message, format=self.name, item=token))
        self._note_newer_targets(reader)

    def _named(self, tokens: list[str], reader: Reader) -> list[str]:
        """With the older `8.0` spelled as the rules respell it."""
        dotted = [token for token in tokens if re.fullmatch(DOTTED, token)]
        digits = {token: token.replace(".", "") for token in dotted}
        if not dotted or dotted != tokens:
            return [f"compute_{digits[token]}" if token in digits else token for token in tokens]
        with_ptx = max(digits.values())  # as text, so 9.0 comes after 12.0
        if int(with_ptx.rstrip("af")) < max(int(each.rstrip("af")) for each in digits.values()):
            message = f"XLA sorts the items as text, so only compute_{with_ptx} gets PTX."
            read_as = [f"compute_{with_ptx}"]
            reader.note(notice("item_reread", message, item=",".join(tokens), read_as=read_as))
        return [*(f"sm_{each}" for each in digits.values()), f"compute_{with_ptx}"]

    def _note_newer_targets(self, reader: Reader) -> None:
        rules = ecosystem()["xla_rules"]
        last = Target.of(rules["older_stop_at"]).capability
        if newer := [t for t in reader.found.targets if t.capability > last]:
            needs = rules["newer_from_jax"]
            message = f"Bazel rules from before JAX {needs} may refuse {listing(newer)}."
            data = {"format": self.name, "item": newer[0], "targets": newer, "needs": [needs]}
            reader.note(notice("tool_version_matters", message, None, **data))

    def write(self, order: Order) -> Written:
        built = without_families(order, self.name, "XLA")
        notices = built.notices
        if extra := [target for target in built.ptx if target not in built.cubins]:
            message = f"XLA has no PTX without a cubin, so its list adds {listing(extra)}."
            notices.append(notice("format_differs", message, format=self.name, adds=extra))
        items = (f"compute_{t.short}" if t in built.ptx else str(t) for t in built.targets)
        return Written(",".join(items), tuple(notices))

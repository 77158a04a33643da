"""What the PTX ISA allows in an instruction descriptor. ptxas accepts any value, so this checks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from .._database import lookup
from .._database.database import Database, current_database
from .._database.kernels import Depth, Kind, Scale
from .._model.errors import InvalidInput
from .._model.target import Target
from .._model.text import either, quote
from .._routing import features
from . import _values as values
from ._tcgen05 import Form, field_codes, forms, offers, rules, takes

if TYPE_CHECKING:
    from ._descriptor import InstructionDescriptor

_FLAGS = ("trans_a", "trans_b", "neg_a", "neg_b", "sparse", "saturate")
# Fields that only some kinds have, with the value that stands for "not used".
_UNUSED: dict[str, object] = dict.fromkeys(_FLAGS, False) | {
    "sparse_selector": 0,
    "max_shift": 0,
    "scale": None,
    "sf_id_a": 0,
    "sf_id_b": 0,
    "sfa_lanes": 32,
    "sparsity_version": 0,
}


class Verifier:
    def __init__(self, descriptor: InstructionDescriptor) -> None:
        self.it = descriptor
        self.kind: Kind = rules()["kinds"][descriptor.kind]
        depths = {
            depth["k"] << descriptor.sparse: depth
            for depth in self.kind["depths"]
            if depth["may_be_sparse"] or not descriptor.sparse
        }
        if descriptor.k not in depths:
            raise self._refuse("k", sorted(depths), " when sparse" * descriptor.sparse)
        self.depth: Depth = depths[descriptor.k]

    def verify(self) -> None:
        self._verify_fields()
        form, db = self.legal_forms()[0], current_database()
        if self.it.target:
            target = lookup.target(db, self.it.target)
            self._verify_features(db, target, form)
            self._verify_gates(db, target)
        elif self._has_sparsity_version:
            for _, needs in self._gates():
                newer = (offers(db, Target.of(n), rules()["rubin_fields_need"]) for n in needs)
                if needs and all(newer):
                    self._verify_sparsity_version(f"{either(needs)}, which it needs")

    def _refuse(self, field: str, allowed: Any, context: str = "") -> InvalidInput:
        return InvalidInput(
            f"{field} is {quote(getattr(self.it, field))}, which kind::{self.it.kind} does not "
            f"allow{context}.",
            f"Use {either(dict.fromkeys(allowed))}.",
        )

    def _verify_fields(self) -> None:
        it, kind = self.it, self.kind
        layout = rules()["layouts"][kind["layout"]]
        allowed: dict[str, Any] = {f: field_codes(kind, f) for f in layout if f not in ("m", "n")}
        allowed |= {f: [v] for f, v in _UNUSED.items() if f not in layout or f in kind["forbids"]}
        allowed["d"] = [d for d, by in kind["accumulators"].items() if takes(by, it.a, it.b)]
        if kind["scales"]:
            allowed["scale"] = [scale["type"] for scale in kind["scales"]]
        if self.depth["operands"]:
            allowed["a"] = allowed["b"] = self.depth["operands"]
        for field in sorted(allowed):
            if getattr(it, field) not in allowed[field]:
                raise self._refuse(field, allowed[field], " here")
        self._verify_scale_ids(self._scales, " here")
        for field, dtype, transposed in (
            ("trans_a", it.a, it.trans_a),
            ("trans_b", it.b, it.trans_b),
        ):
            if transposed and values.bits(dtype) not in rules()["transposed_bits"]:
                raise InvalidInput(
                    f"{field} is set, and the PTX ISA has no transposed layout for {dtype}, though "
                    "CUTLASS's SM100 builder makes one.",
                    "Store that operand K-major.",
                )

    @property
    def _scales(self) -> list[Scale]:
        """The block is in the opcode, so any that goes with the scale type may be meant."""
        return [scale for scale in self.kind["scales"] if scale["type"] == self.it.scale]

    def _verify_scale_ids(self, scales: list[Scale], context: str) -> None:
        ids = sorted({i for scale in scales for i in self.depth["scale_ids"][str(scale["block"])]})
        for field in ("sf_id_a", "sf_id_b") if scales else ():
            if getattr(self.it, field) not in ids:
                raise self._refuse(field, ids, context)

    def legal_forms(self) -> list[Form]:
        it = self.it
        ways = [
            form
            for form in forms(self.kind, self.depth, it.sparse)
            if it.cta_group in (None, form.cta_group)
            and it.ws in (None, form.ws)
            and (form.ws or not it.max_shift)
        ]
        if not ways:
            raise InvalidInput(
                f"kind::{it.kind} has no form with cta_group {it.cta_group}, ws {it.ws} and "
                f"max_shift {it.max_shift}.",
                ".ws is for one CTA and unscaled kinds, and max_shift is for .ws alone.",
            )
        if not (tall := [form for form in ways if it.m in form.m]):
            raise self._refuse("m", sorted(m for form in ways for m in form.m), " in this form")
        if legal := [form for form in tall if it.n in self._widths(form)]:
            return legal
        shown = list(map(str, sorted({n for form in tall for n in self._widths(form)})))
        if len(shown) >= 8:
            shown = [", ".join(shown[:6]) + " and so on", shown[-1]]
        raise self._refuse("n", shown, f" with m {it.m} in this form")

    def _widths(self, form: Form) -> Iterator[int]:
        transposed_bytes = self.it.trans_b and values.bits(self.it.b) == 8
        unit = rules()["transposed_byte_n"][str(form.cta_group)] if transposed_bytes else 1
        return (n for n in values.expand_runs(form.n) if n % unit == 0)

    def _verify_features(self, db: Database, target: Target, form: Form) -> None:
        needed = {
            self.kind["feature"]: True,
            self.kind["sparse_feature"]: self.it.sparse,
            "tcgen05_ws": form.ws,
            "tcgen05_cta_pair": form.cta_group == 2,
        }
        offered = features.at_best(db, target)
        for feature, used in needed.items():
            if used and feature not in offered:
                raise InvalidInput(
                    f"{target} lacks {feature}, which this kind::{self.it.kind} descriptor needs.",
                    "`archroute show` lists the targets that have it.",
                )

    def _gates(self) -> Iterator[tuple[str, list[str]]]:
        """Fields, each with the targets of which its value needs one."""
        yield "k", (self.it.sparse and self.depth["sparse_needs"]) or self.depth["needs"]
        if self._scales:
            yield "scale", self._scales[0]["needs"]
        for field in ("sfa_lanes", "sparsity_version"):
            if getattr(self.it, field) != _UNUSED[field]:
                yield field, rules()["rubin_fields_need"]

    def _verify_gates(self, db: Database, target: Target) -> None:
        for field, needs in self._gates():
            if not offers(db, target, needs):
                raise InvalidInput(
                    f"{field} is {getattr(self.it, field)}, which {target} lacks.",
                    f"It needs {either(needs)}.",
                )
        at_hand = [scale for scale in self._scales if offers(db, target, scale["needs"])]
        self._verify_scale_ids(at_hand, f" with {self.it.scale} scales on {target}")
        if self._has_sparsity_version and offers(db, target, rules()["rubin_fields_need"]):
            self._verify_sparsity_version(str(target))

    @property
    def _has_sparsity_version(self) -> bool:
        return self.it.sparse and "sparsity_version" in rules()["layouts"][self.kind["layout"]]

    def _verify_sparsity_version(self, target: str) -> None:
        """A target that has the newer version has lost the older."""
        if not self.it.sparsity_version:
            raise self._refuse("sparsity_version", [1], f" on {target}")

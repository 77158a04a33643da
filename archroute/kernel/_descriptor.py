"""The 32-bit instruction descriptor of tcgen05.mma. ptxas accepts any value, so this checks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._database import lookup
from .._database.database import current_database
from .._database.kernels import Depth, Kind
from .._model.errors import InvalidInput
from .._model.record import Record
from .._model.text import choice, either, quote
from .._routing import features
from . import _values as values
from ._tcgen05 import Form, forms, offers, rules, takes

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
_N_UNIT, _M_TOP_BIT = 8, 20  # M's field always ends where bit 0 of M would be bit 20


def _kind_name(value: object) -> str:
    if isinstance(value, str):
        value = value.strip().lower().lstrip(".").removeprefix("kind::")
    return choice(value, "kind", rules()["kinds"])


def _codes(kind: Kind, field: str) -> dict[Any, int]:
    """Each value that a field of this kind can hold, with its code."""
    low, width = rules()["layouts"][kind["layout"]][field]
    if field in ("a", "b"):
        return dict(kind["operands"])
    if field in rules()["codes"]:
        return {int(v) if v.isdigit() else v: code for v, code in rules()["codes"][field].items()}
    unit = {"n": _N_UNIT, "m": 1 << max(low - _M_TOP_BIT, 0)}.get(field, 1)
    return {code * unit: code for code in range(1 << width)}


class InstructionDescriptor(Record):
    """A verified instruction descriptor for tcgen05.mma. An illegal one raises `InvalidInput`.

    Without `target`, `cta_group` and `ws`, it takes whatever is legal in some form of the kind.

    Attributes:
        kind: The instruction's `.kind`, such as "f16" or "mxf4nvf4".
        a: A's element type.
        b: B's element type.
        d: The accumulator's type; by default the kind's usual one.
        m: The instruction's M.
        n: The instruction's N.
        k: The instruction's real K, which sparsity doubles; by default the kind's smallest.
        trans_a: Whether A is M-major.
        trans_b: Whether B is N-major.
        neg_a: Whether A is negated.
        neg_b: Whether B is negated.
        sparse: Whether A is sparse.
        saturate: Whether integer sums saturate.
        sparse_selector: Which part of the sparsity metadata is used.
        max_shift: The most that B is shifted for reuse, with `.ws`.
        scale: The type of the block scales, for a scaled kind.
        sf_id_a: The byte of a tensor-memory cell at which A's scales start.
        sf_id_b: The same for B's.
        sfa_lanes: The lanes over which A's scales lie: 32 or 128.
        sparsity_version: The layout of the sparsity metadata, for fp4.
        target: The target that must have all this, if one was given.
        cta_group: The `.cta_group` that it must be legal for, if one was given.
        ws: Whether it is for the `.ws` form, if that was said.
    """

    kind: str
    a: str
    b: str
    d: str
    m: int
    n: int
    k: int
    trans_a: bool
    trans_b: bool
    neg_a: bool
    neg_b: bool
    sparse: bool
    saturate: bool
    sparse_selector: int
    max_shift: int
    scale: str | None
    sf_id_a: int
    sf_id_b: int
    sfa_lanes: int
    sparsity_version: int
    target: str | None
    cta_group: int | None
    ws: bool | None

    def __init__(
        self,
        *,
        kind: str,
        a: object,
        b: object,
        m: int,
        n: int,
        d: object = None,
        k: int | None = None,
        trans_a: bool = False,
        trans_b: bool = False,
        neg_a: bool = False,
        neg_b: bool = False,
        sparse: bool = False,
        saturate: bool = False,
        sparse_selector: int = 0,
        max_shift: int = 0,
        scale: object = None,
        sf_id_a: int = 0,
        sf_id_b: int = 0,
        sfa_lanes: int = 32,
        sparsity_version: int = 0,
        target: str | None = None,
        cta_group: int | None = None,
        ws: bool | None = None,
    ) -> None:
        self._set(
            kind=_kind_name(kind),
            trans_a=values.flag(trans_a, "trans_a"),
            trans_b=values.flag(trans_b, "trans_b"),
            neg_a=values.flag(neg_a, "neg_a"),
            neg_b=values.flag(neg_b, "neg_b"),
            sparse=values.flag(sparse, "sparse"),
            saturate=values.flag(saturate, "saturate"),
        )
        facts = self._facts
        usual_scale = facts["scales"][0]["type"] if facts["scales"] else None
        self._set(
            sparse_selector=values.integer(sparse_selector, "sparse_selector", 0),
            max_shift=values.integer(max_shift, "max_shift", 0),
            sf_id_a=values.integer(sf_id_a, "sf_id_a", 0),
            sf_id_b=values.integer(sf_id_b, "sf_id_b", 0),
            sfa_lanes=values.integer(sfa_lanes, "sfa_lanes", 0),
            sparsity_version=values.integer(sparsity_version, "sparsity_version", 0),
            m=values.integer(m, "m", 0),
            n=values.integer(n, "n", 0),
            a=values.element_type(a),
            b=values.element_type(b),
            d=next(iter(facts["accumulators"])) if d is None else values.element_type(d),
            k=facts["depths"][-1]["k"] << self.sparse if k is None else values.integer(k, "k"),
            scale=usual_scale if scale is None else values.scale_type(scale),
            target=None if target is None else str(lookup.target(current_database(), target)),
            cta_group=None if cta_group is None else values.one_of(cta_group, "cta_group", (1, 2)),
            ws=None if ws is None else values.flag(ws, "ws"),
        )
        self._verify_fields()
        form = self._verify_shape()
        if self.target:
            self._verify_target(self.target, form)

    @property
    def _facts(self) -> Kind:
        return rules()["kinds"][self.kind]

    @property
    def _depth(self) -> Depth:
        depths = {d["k"] << self.sparse: d for d in self._facts["depths"]}
        if self.k not in depths:
            raise self._refuse("k", sorted(depths))
        return depths[self.k]

    def _refuse(self, field: str, allowed: Any, context: str = "") -> InvalidInput:
        return InvalidInput(
            f"{field} is {quote(getattr(self, field))}, which kind::{self.kind} does not "
            f"allow{context}.",
            f"Use {either(dict.fromkeys(allowed))}.",
        )

    def _verify_fields(self) -> None:
        facts, depth = self._facts, self._depth
        layout = rules()["layouts"][facts["layout"]]
        allowed: dict[str, Any] = {f: _codes(facts, f) for f in layout if f not in ("m", "n")}
        allowed |= {f: [v] for f, v in _UNUSED.items() if f not in layout or f in facts["forbids"]}
        allowed["d"] = [d for d, by in facts["accumulators"].items() if takes(by, self.a, self.b)]
        if facts["scales"]:
            allowed["scale"] = [scale["type"] for scale in facts["scales"]]
            if not depth["any_scale_id"]:
                allowed["sf_id_a"] = allowed["sf_id_b"] = facts["scale_ids"]
        if depth["operands"]:
            allowed["a"] = allowed["b"] = depth["operands"]
        for field in sorted(allowed):
            if getattr(self, field) not in allowed[field]:
                raise self._refuse(field, allowed[field], " here")

    def _verify_shape(self) -> Form:
        ways = [
            form
            for form in forms(self._facts, self._depth)
            if self.cta_group in (None, form.cta_group)
            and self.ws in (None, form.ws)
            and (form.ws or not self.max_shift)
        ]
        if not ways:
            raise InvalidInput(
                f"kind::{self.kind} has no form with cta_group {self.cta_group}, ws {self.ws} and "
                f"max_shift {self.max_shift}.",
                ".ws is for one CTA and unscaled kinds, and max_shift is for .ws alone.",
            )
        if not (tall := [form for form in ways if self.m in form.m]):
            raise self._refuse("m", sorted(m for form in ways for m in form.m), " in this form")
        for form in tall:
            if self.n in self._widths(form):
                return form
        widths = sorted({n for form in tall for n in self._widths(form)})
        shown = list(map(str, widths))
        if len(shown) >= 8:
            shown = [", ".join(shown[:6]) + " and so on", shown[-1]]
        raise self._refuse("n", shown, f" with m {self.m} in this form")

    def _widths(self, form: Form) -> Iterator[int]:
        transposed_bytes = self.trans_b and values.bits(self.b) == 8
        unit = rules()["transposed_byte_n"][str(form.cta_group)] if transposed_bytes else 1
        most = rules()["weight_stationary"]["most_sparse_n"] if form.ws and self.sparse else None
        return (n for n in values.expand_runs(form.n) if n % unit == 0 and n <= (most or n))

    def _verify_target(self, name: str, form: Form) -> None:
        db, facts = current_database(), self._facts
        target = lookup.target(db, name)
        needed = {
            facts["feature"]: True,
            facts["sparse_feature"]: self.sparse,
            "tcgen05_ws": form.ws,
            "tcgen05_cta_pair": form.cta_group == 2,
        }
        offered = features.at_best(db, target)
        if lacking := [
            feature for feature, used in needed.items() if used and feature not in offered
        ]:
            raise InvalidInput(
                f"{target} lacks {lacking[0]}, which this kind::{self.kind} descriptor needs.",
                "`archroute show` lists the targets that have it.",
            )
        gates = {"k": self._depth["needs"]}
        gates["scale"] = next((s["needs"] for s in facts["scales"] if s["type"] == self.scale), [])
        for field in ("sfa_lanes", "sparsity_version"):
            if getattr(self, field) != _UNUSED[field]:
                gates[field] = rules()["rubin_fields_need"]
        for field, needs in gates.items():
            if not offers(db, target, needs):
                raise InvalidInput(
                    f"{field} is {getattr(self, field)}, which {target} lacks.",
                    f"It needs {either(needs)}.",
                )

    def encode(self) -> int:
        """The 32 bits that tcgen05.mma takes as its `idesc` operand."""
        facts = self._facts
        value = sum(1 << bit for bit in self._depth["bits"])
        for field, (low, _) in rules()["layouts"][facts["layout"]].items():
            value |= _codes(facts, field)[getattr(self, field)] << low
        return value

    @classmethod
    def decode(cls, value: int | str, kind: str, **context: Any) -> InstructionDescriptor:
        """The descriptor that encodes to `value`. `context` may give target, cta_group and ws."""
        if isinstance(value, str):
            try:
                value = int(value[:40], 0)
            except ValueError:
                raise InvalidInput(
                    f"{quote(value)} is not a number.", "Give one such as 0x08200010."
                ) from None
        # PTX prints constants with the top bit set as negative numbers.
        number = values.integer(value, "the descriptor", -(1 << 31), (1 << 32) - 1) % (1 << 32)
        facts = rules()["kinds"][name := _kind_name(kind)]
        fields: dict[str, Any] = {}
        for field, (low, width) in rules()["layouts"][facts["layout"]].items():
            code = number >> low & (1 << width) - 1
            fields[field] = next((v for v, c in _codes(facts, field).items() if c == code), None)
            if fields[field] is None:
                raise InvalidInput(
                    f"{number:#010x} has the code {code} for {field}, unknown to kind::{name}.",
                    "Check the value and the kind.",
                )
        depth = next(d for d in facts["depths"] if all(number >> bit & 1 for bit in d["bits"]))
        descriptor = cls(kind=name, k=depth["k"] << bool(fields["sparse"]), **fields, **context)
        if stray := descriptor.encode() ^ number:
            raise InvalidInput(
                f"{number:#010x} sets the bits {stray:#010x}, which kind::{name} reserves.",
                "Check the value and the kind.",
            )
        return descriptor

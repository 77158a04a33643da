"""The 32-bit instruction descriptor of tcgen05.mma."""

from __future__ import annotations

from typing import Any

from .._database import lookup
from .._database.database import current_database
from .._database.kernels import Kind
from .._model.errors import InvalidInput
from .._model.record import Record
from .._model.text import choice, quote
from . import _values as values
from ._cutlass import refuses_shape
from ._descriptor_rules import Verifier
from ._tcgen05 import field_codes, rules


def _kind_name(value: object) -> str:
    if isinstance(value, str):
        value = value.strip().lower().lstrip(".").removeprefix("kind::")
    return choice(value, "kind", rules()["kinds"])


class InstructionDescriptor(Record):
    """A verified instruction descriptor for tcgen05.mma. An illegal one raises `InvalidInput`.

    Without `target`, `cta_group` and `ws`, it is accepted if any form of its `kind` allows it.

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
        sparsity_version: The layout of the sparsity metadata, for fp4: 1 on sm_107a, and else 0.
        target: The target that it was checked against, if one was given.
        cta_group: The `.cta_group` that it was checked against, if one was given.
        ws: Whether it is for the weight-stationary form, `.ws`; null if that was left open.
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
        Verifier(self).verify()

    @property
    def _facts(self) -> Kind:
        return rules()["kinds"][self.kind]

    @property
    def stricter_in_cutlass(self) -> tuple[str, ...]:
        """Why CUTLASS has no wrapper for this shape, for people. It is empty if CUTLASS has one."""
        shape = (self.m, self.n, self.k)
        refusals = [
            refuses_shape(self.kind, shape, form.cta_group, sparse=self.sparse, ws=form.ws)
            for form in Verifier(self).legal_forms()
        ]
        return tuple(filter(None, refusals)) if all(refusals) else ()

    def encode(self) -> int:
        """The 32 bits that tcgen05.mma takes as its `idesc` operand."""
        facts = self._facts
        value = sum(1 << bit for bit in Verifier(self).depth["bits"])
        for field, (low, _) in rules()["layouts"][facts["layout"]].items():
            value |= field_codes(facts, field)[getattr(self, field)] << low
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
            fields[field] = next(
                (v for v, c in field_codes(facts, field).items() if c == code), None
            )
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

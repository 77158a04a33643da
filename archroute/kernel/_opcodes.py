"""From an opcode, as PTX spells it, to the operand that it keeps in registers."""

from __future__ import annotations

import re
from typing import NamedTuple

from .._database.kernels import RegisterForm, kernels
from .._database.layouts import layouts
from .._model.errors import InvalidInput
from .._model.text import choice, either, quote, tidy
from . import _values as values
from ._select import MmaPlan

REGISTER_BITS = 32
_EXAMPLES = "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 or tcgen05.ld.32x32b.x8"
_MMA = re.compile(
    r"(?P<family>wgmma|mma)(\.mma_async)?(\.sync)?(\.aligned)?(?P<kind>\.kind::[\w:.]+?)?"
    r"\.m(?P<m>\d{1,3})n(?P<n>\d{1,3})k(?P<k>\d{1,3})(?P<rest>(\.[\w:]+)*)",
    re.ASCII,
)
_COPY = re.compile(
    r"(tcgen05\.(?P<way>ld|st)(\.sync)?(\.aligned)?\.)?(?P<shape>\d+x\w+)"
    r"(\.x(?P<repeats>\d{1,4}))?(?P<pack>\.(un)?pack::16b)?(\.b32)?",
    re.ASCII,
)
_LEAVE_LAYOUT_ALONE = {"satfinite", "rn", "rz", "rm", "rp"}
_PLAN_REPEATS = (32, 16, 8)


class Operand(NamedTuple):
    instruction: str
    name: str
    dtype: str
    shape: tuple[int, int]
    pattern: str
    run: int  # the neighbours along a row that one thread holds
    slot_bits: int
    first_bit: int = 0
    col_stride: int | None = None


def read_operand(instruction: object, operand: object, dtype: object) -> Operand:
    name = choice(operand, "operand", ("a", "b", "c", "d", "accumulator"))
    name = name if name in ("a", "b") else "d"
    if isinstance(instruction, MmaPlan):
        if instruction.pipeline == "tmem":
            _require_type(dtype, name, instruction.accumulator)
            dtype = instruction.accumulator
            instruction = _accumulator_load(instruction, name)
        else:
            instruction = instruction.instruction
    text = tidy(instruction).lower() if isinstance(instruction, str) else ""
    text = re.sub(r"(?<=scale_vec::\d)x", "X", text)  # PTX's only capital
    if found := _COPY.fullmatch(text):
        return _copied(found, name, dtype)
    if not (found := _MMA.fullmatch(text)):
        raise InvalidInput(
            f"{quote(instruction)} is not a dense mma.sync, wgmma, tcgen05.ld or tcgen05.st.",
            f"Give an MmaPlan that uses tensor cores, or an opcode such as {_EXAMPLES}.",
        )
    read = _multiplied(found, name)
    _require_type(dtype, name, read.dtype)
    return read


def _require_type(given: object, name: str, dtype: str) -> None:
    if given is not None and values.element_type(given) != dtype:
        raise InvalidInput(f"The instruction's {name} is {dtype}.", "Leave out dtype.")


def _accumulator_load(plan: MmaPlan, name: str) -> str:
    """A tcgen05.ld with which each thread reads along one row of the accumulator."""
    if name != "d":
        raise InvalidInput(
            f"tcgen05.mma does not read {name.upper()} from registers.",
            "Use SmemLayout. For an A in tensor memory, name a store, as in tcgen05.st.32x32b.x8.",
        )
    rows = plan.shape[0] // plan.cta_group
    if rows != kernels()["tensor_memory"]["lanes"]:
        raise InvalidInput(
            f"With {rows} rows in a CTA, the accumulator's rows are not simply its lanes.",
            "Name a load, as in tcgen05.ld.16x256b.x1. TmemLayout says where each row lies.",
        )
    each = REGISTER_BITS // values.bits(plan.accumulator)
    repeats = next(count for count in _PLAN_REPEATS if plan.shape[1] % count == 0) // each
    return f"tcgen05.ld.32x32b.x{repeats}{'.pack::16b' if each > 1 else ''}"


def _copied(found: re.Match[str], name: str, given: object) -> Operand:
    rules = layouts()["fragments"]
    shape = choice(found["shape"], "shape", rules["copies"])
    copy, way = rules["copies"][shape], found["way"] or "ld"
    most = rules["most_copy_registers"] * values.WARP_THREADS // (copy["lanes"] * copy["columns"])
    counts = [1 << power for power in range(most.bit_length())]
    repeats = values.one_of(int(found["repeats"] or 1), f"The repeat count of {shape}", counts)
    dtype = values.element_type(("f16" if found["pack"] else "f32") if given is None else given)
    width, widths = values.bits(dtype), (16,) if found["pack"] else (8, 16, 32)
    if width not in widths:
        raise InvalidInput(
            f"{dtype} has {width} bits, and this copy moves elements of {either(widths)}.",
            "Give a dtype of that width. Narrower types travel in bytes, as u8.",
        )
    pack = {"ld": ".pack::16b", "st": ".unpack::16b"}[way] if found["pack"] else ""
    each = REGISTER_BITS // width
    return Operand(
        instruction=f"tcgen05.{way}.sync.aligned.{shape}.x{repeats}{pack}.b32",
        name=name,
        dtype=dtype,
        shape=(copy["lanes"], copy["columns"] * repeats * each),
        pattern=copy["pattern"],
        run=(copy["run"] or repeats) * each,
        slot_bits=width,
        col_stride=each if pack else 1,
    )


def _multiplied(found: re.Match[str], name: str) -> Operand:
    rules = layouts()["fragments"]
    m, n, k = (int(found[side]) for side in "mnk")
    words = f"{found['kind'] or ''}{found['rest']}".replace(".row.col", "").split(".")[1:]
    types = [word for word in words if word in kernels()["types"]]
    modifiers = set(words) - set(types) - _LEAVE_LAYOUT_ALONE
    forms = (
        form
        for form in kernels()["register_mma"]["forms"]
        if (form["pipeline"] == "wgmma") == (found["family"] == "wgmma")
        and (form["m"], form["k"]) == (m, k)
        and n in values.expand_runs(form["n"])
        and _spells(form, types, modifiers)
    )
    if not (form := next(forms, None)):
        raise InvalidInput(
            f"{quote(found[0])} is not one of the forms that select_mma gives.",
            f"Give an MmaPlan, or an opcode with its shape and types, such as {_EXAMPLES}.",
        )
    dtype, spreads = types["dab".index(name)], rules["mma"][form["pipeline"]]
    if name not in spreads:
        raise InvalidInput(
            f"{found['family']} reads {name.upper()} only from shared memory.", "Use SmemLayout."
        )
    spread = spreads.get(f"{name}_{dtype}", spreads[name])
    in_bytes = name != "d" and not modifiers.isdisjoint(rules["byte_kinds"])
    slot_bits = 8 if in_bytes else values.bits(dtype)
    return Operand(
        instruction=found[0],
        name=name,
        dtype=dtype,
        shape={"a": (m, k), "b": (n, k), "d": (m, n)}[name],
        pattern=spread["pattern"],
        run=spread["run"] or values.ceil_div(REGISTER_BITS, slot_bits),
        slot_bits=slot_bits,
        first_bit=rules["first_bit_in_byte"].get(dtype, 0) if in_bytes else 0,
    )


def _spells(form: RegisterForm, types: list[str], modifiers: set[str]) -> bool:
    if len(types) < 3 or modifiers != set(filter(None, form["modifiers"].split("."))):
        return False
    d, a, b, *others = types
    endings = [[d, form["scale"]["type"]]] if form["scale"] else [[], [d]]
    return d in form["accumulators"] and {a, b} <= set(form["operands"]) and others in endings

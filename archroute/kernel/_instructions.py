"""The best instruction that a target has for a matmul, and why better ones do not do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .._database.database import Database
from .._database.kernels import Kind, RegisterForm, Runs, kernels
from .._model.labels import Pipeline
from .._model.target import Capability, Target
from .._model.text import either
from .._routing import features
from .._routing.residency import Sm
from .._routing.route import Route
from ._matmul import Matmul, Scaling, Tile, widens
from ._tcgen05 import forms, offers, rules, takes
from ._values import bits, describe_runs, expand_runs


class Instruction(NamedTuple):
    pipeline: Pipeline
    text: str
    shape: Tile
    operands: Matmul  # as the instruction sees them, after any widening
    kind: str | None = None
    emulated: bool = False
    pads_to_bytes: bool = False  # whether it reads fp4 and fp6 as a byte each

    def stored_bits(self, dtype: str) -> int:
        return 8 if self.pads_to_bytes else bits(dtype)

    def reads_a_from_tmem(self, asked: Matmul) -> bool:
        # A widened A leaves the registers for tensor memory, since the MMA cannot read registers.
        return self.pipeline == "tmem" and (asked.a_in_tmem or self.operands.a != asked.a)


class Chosen(NamedTuple):
    instruction: Instruction
    passed_over: list[str]  # why better ones do not do


class Chooser:
    def __init__(self, db: Database, route: Route) -> None:
        self.db, self.route, self.target = db, route, Target.of(route.target)
        gpu = Capability.of(route.compute_capability)
        self.sm = Sm(db, gpu)
        # The driver compiles PTX for the real GPU, so that is where emulation is decided.
        as_ptx = self.target._replace(capability=gpu)
        self._generated = as_ptx if route.output == "ptx" else self.target

    def choose(self, matmul: Matmul) -> Chosen:
        """Native before widened, and widened before emulated."""
        reasons, emulated = [], None
        for operands in (matmul, *_widened(matmul)):
            for found in self._attempts(operands):
                if isinstance(found, str):
                    reasons.append(found)
                elif not found.emulated:
                    return Chosen(found, list(dict.fromkeys(reasons)))
                elif emulated is None:
                    emulated = found
                    reasons.append(f"{found.text} assembles for {self.target}, but is emulated.")
        fma = Instruction("fma", kernels()["fma"][matmul.accumulator], (1, 1, 1), matmul)
        return Chosen(emulated or fma, list(dict.fromkeys(reasons)))

    def _attempts(self, matmul: Matmul) -> Iterator[Instruction | str]:
        """Each form for these types, best first: the instruction, or why it cannot be used."""
        for name, kind in rules()["kinds"].items():
            if self.route.tensor_memory and _kind_takes(kind, matmul):
                yield self._tcgen05(name, kind, matmul)
        for form in kernels()["register_mma"]["forms"] if matmul.cta_group == 1 else ():
            # mma.sync is there beside every later pipeline; the others only as the route's own.
            if form["pipeline"] in (self.route.pipeline, "mma_v2") and _form_takes(form, matmul):
                yield self._in_registers(form, matmul)

    def _lacks(self, feature: str) -> str:
        return f"{self.target} lacks {feature} with CUDA {self.route.toolkit}"

    def _tcgen05(self, name: str, kind: Kind, matmul: Matmul) -> Instruction | str:
        passed = f"tcgen05.mma kind::{name} is passed over"
        if kind["feature"] not in self.route.features:
            return f"{passed}: {self._lacks(kind['feature'])}."
        scale = next((s for s in kind["scales"] if (s["type"], s["block"]) == matmul.scaling), None)
        if scale and not offers(self.db, self.target, scale["needs"]):
            scales = f"{scale['type']} scales per {scale['block']} values"
            return f"{passed}: {scales} need {either(scale['needs'])}."
        misfit = ""
        for depth in kind["depths"]:
            if (
                offers(self.db, self.target, depth["needs"])
                and takes(depth["operands"], matmul.a, matmul.b)
                and (depth["takes_a_in_tmem"] or not matmul.a_in_tmem)
            ):
                form = next(f for f in forms(kind, depth) if f.cta_group == matmul.cta_group)
                shape = _shape(matmul.tile, form.m, form.n, depth["k"])
                if not isinstance(shape, str):
                    text = f"tcgen05.mma.cta_group::{form.cta_group}.kind::{name}"
                    text += self._scale_size(kind, matmul)
                    pads = depth["pads_to_bytes"]
                    return Instruction("tmem", text, shape, matmul, name, pads_to_bytes=pads)
                misfit = shape
        return f"{passed}: {misfit}."

    def _scale_size(self, kind: Kind, matmul: Matmul) -> str:
        if not matmul.scaling:
            return ""
        if "tcgen05_block_size" in self.route.features:
            return f".block_scale.block{matmul.scaling.block}"
        return f".block_scale.scale_vec::{kind['depths'][-1]['k'] // matmul.scaling.block}X"

    def _in_registers(self, form: RegisterForm, matmul: Matmul) -> Instruction | str:
        family = "wgmma" if form["pipeline"] == "wgmma" else "mma.sync"
        operand = f"scaled {matmul.a}" if matmul.scaling else matmul.a
        passed = f"{family} on {operand} is passed over"
        if form["feature"] not in self.route.features:
            return f"{passed}: {self._lacks(form['feature'])}."
        shape = _shape(matmul.tile, [form["m"]], form["n"], form["k"])
        if isinstance(shape, str):
            return f"{passed}: {shape}."
        size, types = "m{}n{}k{}".format(*shape), [matmul.accumulator, matmul.a, matmul.b]
        if form["pipeline"] == "wgmma":
            parts = ["wgmma.mma_async.sync.aligned", size, *types]
        else:
            parts = [
                "mma.sync.aligned",
                size,
                "row.col",
                form["modifiers"],
                *types,
                matmul.accumulator,
            ]
            parts += [matmul.scaling.type] if matmul.scaling else []
        return Instruction(
            form["pipeline"],
            ".".join(filter(None, parts)),
            shape,
            matmul,
            emulated=features.is_emulated(self.db, form["feature"], self._generated),
            pads_to_bytes=form["pads_to_bytes"],
        )


def _widened(matmul: Matmul) -> Iterator[Matmul]:
    types, widening = {matmul.a, matmul.b}, kernels()["widening"]
    kept = {name for name in types if not widens(name)}
    if kept == {"f16", "bf16"}:  # neither holds the other
        yield matmul._replace(a="tf32", b="tf32")
    elif kept != types:
        for wide in kept or (widening["scaled"] if matmul.scaling else widening["plain"]):
            yield matmul._replace(a=wide, b=wide, scaling=None)


def _kind_takes(kind: Kind, matmul: Matmul) -> bool:
    scalings = [(scale["type"], scale["block"]) for scale in kind["scales"]]
    return (
        takes(kind["operands"], matmul.a, matmul.b)
        and {matmul.a, matmul.b} != {"f16", "bf16"}  # the ISA does not promise the mix
        and takes(kind["accumulators"].get(matmul.accumulator, ()), matmul.a, matmul.b)
        and (matmul.scaling in scalings if scalings else matmul.scaling is None)
    )


def _form_takes(form: RegisterForm, matmul: Matmul) -> bool:
    scale = form["scale"]
    return (
        takes(form["operands"], matmul.a, matmul.b)
        and matmul.accumulator in form["accumulators"]
        and matmul.scaling == (Scaling(scale["type"], scale["block"]) if scale else None)
    )


def _shape(tile: Tile, heights: list[int], widths: Runs, depth: int) -> Tile | str:
    """The largest instruction shape that divides the tile, or what stands in the way."""
    m, n, k = tile
    height = max((each for each in heights if m % each == 0), default=0)
    width = max((each for each in expand_runs(widths) if n % each == 0), default=0)
    if not height:
        return f"its M is {either(heights)}, and the tile has {m} rows"
    if not width:
        return f"its N is {describe_runs(widths)}, and the tile has {n} columns"
    if k % depth:
        return f"its K is {depth}, and the tile's is {k}"
    return height, width, depth

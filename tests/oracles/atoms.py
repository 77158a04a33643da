"""Which shapes CUTLASS's tcgen05 atoms take: those that trip no `static_assert`."""

import re

import oracles
from oracles import cutlass

WIDTHS = range(8, 257, 8)
_FP8, _FP4 = "float_e4m3_t, float_e4m3_t, float", "float_e2m1_t, float_e2m1_t, float"
# The atoms' family, their types and their smallest dense K.
_KINDS = {
    "f16": ("F16BF16", "half_t, half_t, float", 16),
    "tf32": ("TF32", "tfloat32_t, tfloat32_t, float", 8),
    "i8": ("S8", "int8_t, int8_t, int32_t", 32),
    "f8f6f4": ("F8F6F4", _FP8, 32),
    "mxf8f6f4": ("MXF8F6F4", f"{_FP8}, float_ue8m0_t", 32),
    "mxf4": ("MXF4", f"{_FP4}, float_ue8m0_t", 64),
    "mxf4nvf4": ("MXF4", f"{_FP4}, float_ue4m3_t", 64),
}


def atom(form, m, n):
    """The C++ type for a row of `vectors/cutlass_atoms.jsonl`. It need not exist."""
    family, types, usual_k = _KINDS[form["kind"]]
    dense_k = form["k"] >> form["sparse"]
    pair = "_2x1SM" * (form["cta_group"] == 2)
    ending = f"{pair}_{'TS' if form['a_in_tmem'] else 'SS'}{'_SPARSE' * form['sparse']}"
    sizes = f"{m}, {n}"
    if family == "MXF4":
        sizes += f", {(32 if form['kind'] == 'mxf4' else 16) << form['sparse']}"
        family += "NVF4" * (form["sparse"] or dense_k == 128)
    name = f"SM{100 if dense_k == usual_k else 107}_MMA_{family}{ending}"
    if dense_k == 96:
        name = f"SM103::SM103_MXF4_ULTRA{ending}_VS"
    return f"{name}<{types}, {sizes}, UMMA::Major::K, UMMA::Major::K>"


def accepted(cases):
    """For each (form, m, n), whether the atom and its traits compile. No case may come twice."""
    head = ["#include <cute/tensor.hpp>", "using namespace cute;"]
    lines = [
        f"struct Case{index} {{ using Atom = {atom(*case)}; Atom atom; MMA_Traits<Atom> traits; }};"
        for index, case in enumerate(cases)
    ]
    source = "\n".join([*head, *lines, "#error the last line\n"])
    options = ["-fsyntax-only", "-fno-diagnostics-show-caret", "-xc++", "-"]
    with cutlass.compiler() as (_, command):
        said = oracles.run(*command, *options, input=source)
    faulty = set(map(int, re.findall(r"<stdin>:(\d+):\d+:", said.stderr)))
    assert len(head) + len(lines) + 1 in faulty, said.stderr[-3000:]
    assert min(faulty) > len(head), said.stderr[:3000]
    return [number not in faulty for number, _ in enumerate(lines, len(head) + 1)]

"""Turning a feature's few statements into a PTX kernel."""

from __future__ import annotations

import re

from .._model.target import Target
from .._model.version import Version

# A register's first letter gives its type.
_TYPES = {"b": "b8", "h": "b16", "r": "b32", "d": "b64", "q": "b128", "p": "pred"}
_REGISTER = re.compile(r"%([bhrdqp])(\d+)\b")
_RANGE = re.compile(r"%([bhrdq])(\d{1,3})\.\.(\d{1,3})")
_SLOT_BYTES = 16


def header(target: Target, version: Version) -> str:
    return f".version {version}\n.target {target}\n.address_size 64\n"


def kernel(name: str, statements: str) -> str:
    """A kernel on one line, so that an error's line number names its probe.

    Every register is loaded first and stored afterwards. Otherwise ptxas would drop the
    statements as dead code, and never have to generate them.
    """
    body = _RANGE.sub(
        lambda m: ", ".join(f"%{m[1]}{n}" for n in range(int(m[2]), int(m[3]) + 1)),
        " ".join(re.sub(r"//.*", "", statements).split()),
    )
    before = [".reg .b64 %io; .reg .b32 %bit; ld.param.b64 %io, [io];"]
    after = []
    for slot, (letter, number) in enumerate(dict.fromkeys(_REGISTER.findall(body))):
        register, kind = f"%{letter}{number}", _TYPES[letter]
        place = f"[%io+{slot * _SLOT_BYTES}]"
        before.append(f".reg .{kind} {register};")
        if kind == "pred":
            before.append(f"ld.global.b32 %bit, {place}; setp.ne.b32 {register}, %bit, 0;")
            after.append(f"selp.b32 %bit, 1, 0, {register}; st.global.b32 {place}, %bit;")
        else:
            before.append(f"ld.global.{kind} {register}, {place};")
            after.append(f"st.global.{kind} {place}, {register};")
    code = " ".join([*before, body, *after])
    return f".visible .entry {name}(.param .b64 io) .maxntid 128, 1, 1 {{ {code} ret; }}\n"

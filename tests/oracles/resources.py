"""Kernels that take all sorts of resources, and what NVIDIA's tools say that they take."""

import re
import tempfile
from pathlib import Path

import oracles

_CALLEES = """.extern .shared .align 16 .b8 dynamic[];
.func (.reg .b32 x) deep(.reg .b32 n) {
  .local .align 4 .b8 frame[200]; .reg .b64 a, b; .reg .pred p;
  mov.b64 a, frame; cvt.u64.u32 b, n; add.u64 a, a, b; st.volatile.b32 [a], n;
  setp.eq.u32 p, n, 0; sub.u32 n, n, 4; @!p call (n), deep, (n);
  ld.local.b32 x, [a]; add.u32 x, x, n; ret;
}
"""


def kernel(name, live=1, smem=0, stack=0, barriers=0, bounds="", body=""):
    """It keeps `live` values in registers. It runs its body only if its pointer is not null."""
    lines = [
        f".visible .entry {name}(.param .u64 out) {bounds} {{",
        f".reg .b32 r<{live + 1}>, s; .reg .b64 d, a, b; .reg .pred p;",
        "ld.param.u64 d, [out]; setp.eq.u64 p, d, 0; @p ret;",
        *(f"ld.volatile.global.b32 r{i}, [d+{4 * i}];" for i in range(live)),
        *(f"bar.sync {i};" for i in range(barriers)),
    ]
    if smem:
        lines.append(f".shared .align 1 .b8 own[{smem}]; mov.b32 s, own; add.u32 s, s, r0;")
        lines.append("st.volatile.shared.b8 [s], r0;")
    if stack:
        lines.append(f".local .align 4 .b8 frame[{stack}]; mov.b64 a, frame; cvt.u64.u32 b, r0;")
        lines.append("add.u64 b, a, b; st.local.b32 [b], r0; ld.local.b32 r0, [a+4];")
    stores = (f"st.volatile.global.b32 [d+{4 * i}], r{live - 1 - i};" for i in range(live))
    return "\n".join([*lines, body, *stores, "ret;\n}\n"])


# What each was written to have is beside it, under the names of `Kernel`'s fields.
KERNELS = {
    "plain": ({}, {"static_smem": 0, "stack_bytes": 0, "max_threads": 1024, "barriers": 0}),
    "some_registers": ({"live": 70}, {}),
    "many_registers": ({"live": 150}, {"max_threads": 384}),
    "little_shared": ({"smem": 16}, {"static_smem": 16}),
    "shared": ({"smem": 20000, "barriers": 1}, {"static_smem": 20000, "barriers": 1}),
    "all_shared": ({"smem": 49152}, {"static_smem": 49152}),
    "only_dynamic": ({"body": "st.volatile.shared.b32 [dynamic], r0;"}, {"static_smem": 0}),
    "stack": ({"stack": 400}, {"stack_bytes": 400}),
    "recursive": ({"body": "call (r0), deep, (r0);"}, {}),
    "barriers": ({"barriers": 7, "bounds": ".maxntid 64"}, {"barriers": 7, "max_threads": 64}),
    "bounded": ({"bounds": ".maxntid 10, 5, 2"}, {"max_threads": 100, "required_threads": None}),
    "exact": ({"bounds": ".reqntid 32, 4"}, {"max_threads": 128, "required_threads": 128}),
    "spills": ({"live": 90, "bounds": ".maxntid 1024"}, {"max_threads": 1024}),
}


def module(version, target):
    kernels = (kernel(name, **options) for name, (options, _) in KERNELS.items())
    return f".version {version}\n.target {target}\n.address_size 64\n{_CALLEES}{''.join(kernels)}"


def by_cuobjdump(binary, *options):
    """By name: registers, stack and shared memory, with any reserve."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "binary").write_bytes(binary)
        said = oracles.succeed(
            oracles.cuda("cuobjdump"), "-res-usage", *options, f"{folder}/binary"
        )
    rows = re.findall(r"Function (\S+):\s+REG:(\d+) STACK:(\w+) SHARED:(\d+)", said)
    return {name: [int(n) if n.isdigit() else None for n in figures] for name, *figures in rows}

"""What CUTLASS's own main loops take of shared memory: `sizeof(TensorStorage)`."""

import tempfile
from pathlib import Path

from oracles import cutlass

TYPES = {"f16": "half_t", "bf16": "bfloat16_t", "tf32": "tfloat32_t", "s8": "int8_t"}
TYPES |= {name: f"float_{name}_t" for name in ("e4m3", "e5m2", "e2m3", "e3m2", "e2m1")}
SCALED = {
    "mxfp8": ("e4m3", "ue8m0", 32),
    "mxfp6": ("e3m2", "ue8m0", 32),
    "mxfp4": ("e2m1", "ue8m0", 32),
    "nvfp4": ("e2m1", "ue4m3", 16),
}
# Device code is parsed but never called, so what it names need not be declared or linked.
_HOST_ONLY = ["-fpermissive", "-ffunction-sections", "-Wl,--gc-sections"]


def _element(name, arch):
    if name not in SCALED:
        return TYPES[name]
    element, scale, block = SCALED[name]
    if arch == 103:
        return f"cute::tuple<{TYPES[element]}, float_{scale}_t>"
    return f"cute::tuple<{TYPES[element]}, float_{scale}_t, cute::Int<{block}>>"


def _schedule(row):
    arch, scaled = row["arch"], row["a"] in SCALED
    start = f"KernelTmaWarpSpecialized{row['cta_group']}Sm"
    all_fp4 = {row["a"], row["b"]} <= {"mxfp4", "nvfp4"}
    block = SCALED[row["a"]][2] if scaled else None
    if arch == 90:
        return "KernelTmaWarpSpecialized"
    if arch == 120:
        return "KernelTmaWarpSpecializedCooperative"
    if arch == 103:
        return f"{start}BlockScaledMxNvf4UltraVs{block}Sm103"
    if arch == 107:
        scaling = f"BlockScaledMxNvf4Vs{block}" if all_fp4 else "BlockScaledMxf8f6f4"
        return f"{start}Sm107{scaling if scaled else 'DenseGemmf8f6f4'}WithoutBreuse"
    kind = {16: "Nvf4", 32: "Mxf4"}[block] if all_fp4 else "Mxf8f6f4"
    return f"{start}{kind if scaled else ''}Sm100"


def main_loop(row):
    """The C++ type for a row of `vectors/cutlass_smem.jsonl`."""
    arch, stages = row["arch"], row["stages"]
    arguments = [
        f"arch::Sm{arch}",
        f"arch::OpClass{'BlockScaled' * (row['a'] in SCALED)}TensorOp",
        _element(row["a"], arch),
        _element(row["b"], arch),
        "int32_t" if row["a"] == "s8" else "float",
        *map(str, row["tile"]),
        str(row["cta_group"]),
        "collective::StageCountAuto" if arch == 103 else f"collective::StageCount<{stages}>",
        _schedule(row),
    ]
    built = f"Built<{', '.join(arguments)}>"
    if arch != 103:
        return built
    # It splits a tile's K of 768 over three operand buffers, and four or two scale buffers.
    return f"Restaged<{built}, {3 * stages}, {64 // SCALED[row['a']][2] * stages}>::type"


def tensor_storage(rows):
    calls = "".join(f"  show<{main_loop(row)}>();\n" for row in rows)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "sizes.cpp")
        source.write_text(f'#include "collectives.h"\nint main() {{\n{calls}}}\n')
        printed = cutlass.run(source, f"-I{Path(__file__).parent}", *_HOST_ONLY)
    return list(map(int, printed.split()))

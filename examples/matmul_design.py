"""Everything about the GEMM in matmul.cu that depends on the GPU, as archroute gives it."""

from __future__ import annotations

import math
from typing import NamedTuple

import archroute
from archroute.kernel import Fragment, MmaPlan, SmemLayout, TmemLayout, occupancy, select_mma

DTYPE = "f16"
# The kernel's own choices and needs. The first tile with enough stages that launches is taken.
TILES = [(128, 256), (128, 128), (128, 64)]
STAGES = range(3, 9)
OTHER_REGISTERS = {"tmem": 64, "wgmma": 32, "mma_v2": 96}
BARRIER_BYTES = 8

WARP = Fragment("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32").threads
ATOM = SmemLayout((128, 128), DTYPE).atom  # a tile is one swizzle atom deep


class Design(NamedTuple):
    route: archroute.Route
    plan: MmaPlan
    a: SmemLayout
    b: SmemLayout
    consumers: int

    @property
    def threads(self) -> int:
        return self.consumers + WARP


def choose(route: archroute.Route) -> Design:
    for m, n in TILES:
        a, b = (SmemLayout((rows, ATOM[1]), DTYPE) for rows in (m, n))
        # Two barriers for each stage, two more words, and room to align the first buffer.
        own_bytes = (2 * STAGES[-1] + 2) * BARRIER_BYTES + a.alignment
        for stages in reversed(STAGES):
            plan = select_mma(
                route, DTYPE, DTYPE, tile=(m, n, ATOM[1]), stages=stages, epilogue_bytes=own_bytes
            )
            if plan.fits and plan.min_warps:
                design = Design(route, plan, a, b, plan.min_warps * WARP)
                registers = plan.accumulator_registers_per_thread + OTHER_REGISTERS[plan.pipeline]
                if occupancy(
                    route, threads=design.threads, registers=registers, dynamic_smem=plan.smem_bytes
                ).launches:
                    return design
    raise SystemExit(f"No tile is known to fit GPU {route.compute_capability}.")


def header(design: Design) -> str:
    plan, a = design.plan, design.a
    sums = Fragment(plan, "d")
    constants = {
        **dict(zip(("TILE_M", "TILE_N", "TILE_K"), plan.tile, strict=True)),
        "MMA_K": plan.shape[2],
        "STAGES": plan.stages,
        "STAGE_BYTES": plan.stage_bytes,
        "A_BYTES": a.nbytes,
        "ALIGNMENT": a.alignment,
        "BARRIER_BYTES": BARRIER_BYTES,
        "WARP": WARP,
        "CONSUMERS": design.consumers,
        "SUM_ROWS": sums.shape[0],
        "SUM_COLUMNS": sums.shape[1],
        "SUM_VALUES": sums.values,
    }
    more, code = {"tmem": _tmem, "wgmma": _wgmma, "mma_v2": _mma_v2}[plan.pipeline](design, sums)
    destination = "shared::cta" if design.route.has("tma_shared_cta") else "shared::cluster"
    return "\n".join(
        [
            f"#define PIPELINE_{plan.pipeline.upper()}",
            f'#define TMA_DESTINATION "{destination}"',
            *(f"constexpr auto {name} = {value};" for name, value in (constants | more).items()),
            _places("sum", sums),
            code,
        ]
    )


def _tmem(design: Design, sums: Fragment) -> tuple[dict[str, int], str]:
    plan = design.plan
    (descriptor,) = set(plan.descriptors)
    m, n, _ = plan.shape
    one_lane = TmemLayout((m, n), plan.accumulator, block_m=m, block_n=n).locate(1, 0).address
    constants = {"TMEM_COLUMNS": plan.tmem_allocated, "TMEM_PER_LANE": one_lane}
    code = f"""
__device__ void multiply(unsigned sum, unsigned long long a, unsigned long long b, bool adds) {{
    asm volatile("{{ .reg .pred adds; setp.ne.b32 adds, %3, 0;"
                 "{plan.instruction} [%0], %1, %2, {descriptor}, adds; }}"
                 :: "r"(sum), "l"(a), "l"(b), "r"((int)adds) : "memory");
}}
__device__ void load_sum(float (&sum)[SUM_VALUES], unsigned address) {{
    asm volatile("{sums.instruction} {_vector(0, sums.values)}, [%{sums.values}];"
                 "tcgen05.wait::ld.sync.aligned;"
                 : {_operands("=f", "sum", sums.values)} : "r"(address) : "memory");
}}"""
    return constants | _descriptors(design), code


def _wgmma(design: Design, sums: Fragment) -> tuple[dict[str, int], str]:
    count = sums.values
    code = f"""
__device__ void multiply(float (&sum)[SUM_VALUES], unsigned long long a, unsigned long long b) {{
    asm volatile("{design.plan.instruction} {_vector(0, count)}, %{count}, %{count + 1},"
                 "1, 1, 1, 0, 0;" : {_operands("+f", "sum", count)} : "l"(a), "l"(b));
}}"""
    return _groups(design, sums) | _descriptors(design), code


def _mma_v2(design: Design, sums: Fragment) -> tuple[dict[str, int], str]:
    layout, count = design.a, sums.values
    a, b = Fragment(design.plan, "a"), Fragment(design.plan, "b")
    constants = {
        "A_REGISTERS": a.registers,
        "B_REGISTERS": b.registers,
        "ELEMENT_BYTES": layout.offset(0, 1),
        "ATOM_ROWS": layout.atom[0],
        "ATOM_BYTES": layout.atom_strides[0],
        "XOR_MASK": layout.xor_mask,
        "XOR_SHIFT": layout.xor_shift,
    }
    code = f"""{_places("a", a)}
{_places("b", b)}
__device__ void multiply(float (&sum)[SUM_VALUES], const unsigned* a, const unsigned* b) {{
    asm("{design.plan.instruction} {_vector(0, count)}, {_vector(count, a.registers)},"
        "{_vector(count + a.registers, b.registers)}, {_vector(0, count)};"
        : {_operands("+f", "sum", count)}
        : {_operands("r", "a", a.registers)}, {_operands("r", "b", b.registers)});
}}"""
    return constants | _groups(design, sums), code


def _descriptors(design: Design) -> dict[str, int]:
    """A descriptor is linear in where it points, and both tiles have the same strides."""
    layout, (m, _, k) = design.a, design.plan.shape
    first = layout.descriptor(design.route)
    moves = {
        "ALIGNMENT": {"address": layout.alignment},
        "M": {"row": m % layout.shape[0]},
        "K": {"col": k},
    }
    return {"DESCRIPTOR": first} | {
        f"DESCRIPTOR_PER_{name}": layout.descriptor(design.route, **move) - first
        for name, move in moves.items()
    }


def _groups(design: Design, sums: Fragment) -> dict[str, int]:
    """Each group's share of the tile is as near to a square as its instruction allows."""
    (m, n, _), (rows, columns) = design.plan.tile, sums.shape
    share = m * n * sums.threads // design.consumers
    width = max(columns, min(n, 2 ** (int(math.log2(share)) // 2)))
    return {"GROUP": sums.threads, "DOWN": share // width // rows, "ACROSS": width // columns}


def _places(name: str, fragment: Fragment) -> str:
    """Functions for the row and the column of a thread's value."""
    functions = []
    for axis, what in enumerate(("row", "column")):
        terms = [
            f"({number} >> {bit} & 1) * {step[axis]}"
            for number, steps in (
                ("thread", fragment.thread_steps),
                ("value", fragment.value_steps),
            )
            for bit, step in enumerate(steps)
            if step[axis]
        ]
        functions.append(
            f"__device__ int {name}_{what}(int thread, int value) {{ return {' + '.join(terms)}; }}"
        )
    return "\n".join(functions)


def _vector(first: int, count: int) -> str:
    return "{" + ", ".join(f"%{first + each}" for each in range(count)) + "}"


def _operands(constraint: str, array: str, count: int) -> str:
    return ", ".join(f'"{constraint}"({array}[{each}])' for each in range(count))

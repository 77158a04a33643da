"""The GEMM of examples/jit.py against cuBLAS, through PyTorch. It needs a GPU with TMA."""

import statistics
import sys
from collections.abc import Callable
from pathlib import Path

import torch

sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))
import jit

SIZE, ROUNDS, CALLS = 4096, 15, 20


def milliseconds(call: Callable[[], object]) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    call()
    start.record()
    for _ in range(CALLS):
        call()
    end.record()
    end.synchronize()
    return start.elapsed_time(end) / CALLS


def main() -> None:
    a, b = (torch.randn(SIZE, SIZE, dtype=torch.float16, device="cuda") for _ in range(2))
    ours, theirs = torch.empty_like(a), torch.empty_like(a)
    print(f"{torch.cuda.get_device_name()}, {SIZE} cubed, f16; medians of {ROUNDS} rounds in turn")
    for portability in ("device", "forward"):
        design = jit.design_for(a, portability)
        kernel = jit.load(design, jit.compile_matmul(design))
        addresses = [each.data_ptr() for each in (a, b, ours.fill_(torch.nan))]
        calls = [
            jit.launcher(design, kernel, addresses, (SIZE, SIZE, SIZE)),
            lambda: torch.matmul(a, b.T, out=theirs),
        ]
        rounds = [list(map(milliseconds, calls)) for _ in range(ROUNDS)]
        torch.testing.assert_close(ours, theirs, rtol=2e-3, atol=0.05)
        own, cublas = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"{design.plan.pipeline}: {cublas / own:.2f} of cuBLAS's speed "
            f"({2 * SIZE**3 / own / 1e9:.0f} against {2 * SIZE**3 / cublas / 1e9:.0f} TFLOPS)"
        )


if __name__ == "__main__":
    main()

"""The time that Triton takes to tune a matmul, with and without pruning. It needs a GPU."""

# mypy: allow-untyped-defs, allow-untyped-decorators

import itertools
import os
import subprocess
import sys
import tempfile
import time

import torch
import triton
import triton.language as tl

from archroute.integrations.triton import early_config_prune

SIZE = 4096
CONFIGS = [
    triton.Config({"BLOCK_M": m, "BLOCK_N": n, "BLOCK_K": k}, num_warps=8, num_stages=stages)
    for (m, n), k, stages in itertools.product(
        [(128, 128), (128, 256), (256, 128)], [64, 128, 256], [2, 3, 4, 5]
    )
]


@triton.jit
def matmul(a, b, c, size, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr):
    rows = tl.program_id(0) * BLOCK_M + tl.arange(0, BLOCK_M)[:, None]
    columns = tl.program_id(1) * BLOCK_N + tl.arange(0, BLOCK_N)[None, :]
    total = tl.zeros((BLOCK_M, BLOCK_N), tl.float32)
    for start in range(0, size, BLOCK_K):
        k = start + tl.arange(0, BLOCK_K)
        total += tl.dot(
            tl.load(a + rows * size + k[None, :]), tl.load(b + k[:, None] * size + columns)
        )
    tl.store(c + rows * size + columns, total.to(tl.float16))


def tune(pruned: bool) -> None:
    prune = {"early_config_prune": early_config_prune()} if pruned else None
    kernel = triton.autotune(CONFIGS, key=["size"], prune_configs_by=prune)(matmul)
    a, b, c = (torch.randn(SIZE, SIZE, device="cuda", dtype=torch.float16) for _ in range(3))
    matmul[1, 1](a, b, c, SIZE, 16, 16, 16)  # builds Triton's own launcher, outside the timing
    started = time.perf_counter()
    kernel[lambda tile: (SIZE // tile["BLOCK_M"], SIZE // tile["BLOCK_N"])](a, b, c, SIZE)
    seconds = time.perf_counter() - started
    torch.testing.assert_close(c, a @ b, atol=0.5, rtol=0.01)
    ran = sum(timing[0] != float("inf") for timing in kernel.configs_timings.values())
    print(seconds, len(kernel.configs_timings), ran)


def main() -> None:
    seconds = {}
    for mode in ("plain", "pruned"):
        with tempfile.TemporaryDirectory() as cache:
            command, env = (
                [sys.executable, __file__, mode],
                {**os.environ, "TRITON_CACHE_DIR": cache},
            )
            took, compiled, ran = subprocess.check_output(command, env=env, text=True).split()[-3:]
        seconds[mode] = float(took)
        print(f"{mode}: {seconds[mode]:.1f} s; {compiled} configurations compiled, {ran} fit")
    print(f"Pruned tuning takes {seconds['pruned'] / seconds['plain']:.2f} of the time.")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        tune(sys.argv[1] == "pruned")
    else:
        main()

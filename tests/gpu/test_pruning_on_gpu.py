"""On a real GPU: the pruner keeps exactly the configurations that Triton can launch."""

import importlib.util
import json
import sys
from pathlib import Path

import oracles
import pytest

pytestmark = [pytest.mark.gpu, pytest.mark.oracle]
TUNE = """import json, sys, torch, triton
sys.path.insert(0, sys.argv[1])
import pruning_kernels as kernels
from archroute.integrations.triton import early_config_prune
size, kernel = 1024, getattr(kernels, sys.argv[2])
a, b, c, d = (torch.randn(size, size, device="cuda", dtype=torch.float16) for _ in range(4))
arguments = {
    "persistent": (a, b, c, size, size, size, 132),
    "constexpr_k": (a, b, c, size, size, 128),
    "attention": (a, b, c, d, 0.1, size),
}[sys.argv[2]]
configs = [
    triton.Config({"BLOCK_M": 128, "BLOCK_N": n, "BLOCK_K": 128}, 8, stages)
    for n, stages in [(64, 2), (64, 3), (128, 2), (128, 5)]
]
timed = []
for hook in ({"early_config_prune": early_config_prune()}, None):
    tuner = triton.autotune(configs, [], hook)(kernel)
    tuner[1, 1](*arguments)
    timed.append({str(config): times[0] for config, times in tuner.configs_timings.items()})
pruned, plain = timed
print(json.dumps([list(pruned), [name for name in plain if plain[name] != float("inf")]]))
"""


@pytest.mark.parametrize("kernel", ["persistent", "constexpr_k", "attention"])
def test_what_is_kept_is_what_launches(kernel, tmp_path, monkeypatch):
    if not all(map(importlib.util.find_spec, ("torch", "triton"))):
        pytest.skip("needs PyTorch and Triton")
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    done = oracles.run(sys.executable, "-c", TUNE, Path(oracles.__file__).parent, kernel)
    assert done.returncode == 0, done.stderr[-3000:]
    kept, launched = json.loads(done.stdout.splitlines()[-1])
    assert kept == launched
    assert (len(kept) == 4) == (kernel == "constexpr_k")  # its one step needs no pipeline

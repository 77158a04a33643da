import os
import sys

import oracles
import pytest

from archroute import check, list_kernels

pytestmark = pytest.mark.oracle
NVRTC = ["cuda-bindings==13.0.3", "cuda-pathfinder==1.3.3", "nvidia-cuda-nvrtc==13.0.88"]


@pytest.mark.parametrize(
    ("gpu", "instruction"),
    [
        ("sm_100", "UTCHMMA"),
        ("sm_103", "UTCHMMA"),
        ("sm_120", " HMMA"),
        ("sm_121", " HMMA"),
        ("sm_90", "HGMMA"),
    ],
)
def test_the_jit_compiles_each_pipelines_kernel(gpu, instruction, tmp_path):
    folder = oracles.unpack(*NVRTC, name=f"nvrtc-13.0-{oracles.PYTHON_TAG}")
    env = {**os.environ, "PYTHONPATH": folder, "LD_LIBRARY_PATH": f"{folder}/nvidia/cu13/lib"}
    cubin = tmp_path / "matmul.cubin"
    oracles.succeed(
        sys.executable,
        oracles.ROOT / "examples/jit.py",
        "--compile-for",
        gpu,
        "--save",
        cubin,
        env=env,
    )
    assert check(cubin, gpu).images[0].target == f"{gpu}a"
    code = oracles.succeed(oracles.cuda("nvdisasm"), "-c", cubin)
    assert instruction in code and "UTMALDG" in code
    # LDTM reads tensor memory, and each UTC instruction writes or allocates it.
    assert ("LDTM" in code) == (" UTC" in code) == (gpu in ("sm_100", "sm_103"))
    assert list_kernels(cubin, gpu)[0].stack_bytes == 0

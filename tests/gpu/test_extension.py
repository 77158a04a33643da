"""examples/extension, built with this machine's CUDA toolkit and run on its GPU."""

import os
import re

import oracles
import pytest

import archroute

pytestmark = [pytest.mark.gpu, pytest.mark.oracle, pytest.mark.usefixtures("driver")]
NEEDS = {"tcgen05": ["tcgen05_mma"], "wgmma": ["wgmma"], "block_scaled": ["mma_block_scale"]}


def build_and_run(folder, *options):
    env = {**os.environ, "CUDACXX": oracles.program("nvcc")}
    cmake = oracles.program("cmake")
    oracles.succeed(
        cmake, "-S", oracles.ROOT / "examples/extension", "-B", folder, *options, env=env
    )
    oracles.succeed(cmake, "--build", folder, "--parallel", env=env)
    return oracles.run(folder / "check_product")


def test_every_kernel_that_this_gpu_can_run_gives_the_cpus_product(tmp_path):
    route = archroute.route(compiler="nvcc")
    done = build_and_run(tmp_path, f"-DGPUS={route.compute_capability}")
    able = [*(kernel for kernel, needs in NEEDS.items() if route.has(*needs)), "generic"]
    assert done.returncode == 0, done.stdout
    assert re.findall(r"(\w+): passed", done.stdout) == able
    assert f"chosen: {able[0]}\n" in done.stdout


def test_a_gpu_outside_the_list_is_sent_to_no_kernel(tmp_path):
    other = "T4" if archroute.route().capability[0] == 8 else "A100"
    done = build_and_run(tmp_path, f"-DGPUS={other}")
    assert done.returncode == 2, done.stdout
    assert "generic: not run" in done.stdout
    assert "add this GPU to GPUS" in done.stdout

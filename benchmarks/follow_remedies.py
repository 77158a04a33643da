"""Follows `doctor`'s remedies for real: python benchmarks/follow_remedies.py FOLDER [CASE...]

Each case installs real packages into a new environment in FOLDER, runs the commands that `doctor`
gives, and asks `doctor` again. cuobjdump, which knows nothing of archroute, must then list a cubin
for the GPU in the package's main library. A case downloads up to 7 GB, and is deleted at its end.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import NamedTuple

import archroute

COMMAND = re.compile(r": (\S+ -m pip (?:un)?install .*)$")
TORCH = "torch/lib/libtorch_cuda.so"
CUPY = "cupy/cuda/thrust*.so"
JAX = "jax_cuda*_plugin/_linalg.so"


class Case(NamedTuple):
    start: str
    gpu: str
    driver: str
    library: str  # which must then hold a cubin for the GPU


CASES = {
    "torch-too-old": Case("torch==2.6.0 torchvision torchaudio", "RTX 5090", "570", TORCH),
    "torch-for-newer-driver": Case("torch==2.14.1 torchvision", "RTX 5090", "570", TORCH),
    "torch-cpu": Case("torch==2.13.0+cpu", "H100", "580", TORCH),  # needs an index that has it
    "cupy-for-newer-gpus": Case("cupy-cuda13x", "GTX 1080 Ti", "580", CUPY),
    "cupy-for-newer-driver": Case("cupy-cuda13x", "H100", "570", CUPY),
    "jax-cpu": Case("jax", "V100", "580", JAX),
    "jax-for-newer-driver": Case("jax[cuda13]", "H100", "575", JAX),
    "tensorflow-cpu": Case("tensorflow-cpu==2.19.0", "A100", "580", "tensorflow/libtensorflow_cc*"),
    "onnxruntime-cpu": Case("onnxruntime", "H100", "580", "onnxruntime/capi/*providers_cuda.so"),
    "xgboost-cpu": Case("xgboost-cpu", "A100", "580", "xgboost/lib/libxgboost.so"),
    "faiss-cpu": Case("faiss-cpu", "A100", "580", "faiss/libfaiss*.so"),
    "old-cublas": Case(
        "nvidia-cublas-cu12==12.4.5.8", "RTX 5090", "575", "nvidia/*/lib/libcublas.*"
    ),
    "new-cudnn": Case("nvidia-cudnn-cu12", "V100", "580", "nvidia/cudnn/lib/libcudnn_ops.so*"),
}


def pip(python: Path | str, *arguments: str) -> None:
    subprocess.run(
        [python, "-m", "pip", "install", "--quiet", "--no-compile", *arguments], check=True
    )


def faults(case: Case, python: Path) -> list[archroute.Finding]:
    found = archroute.doctor(case.gpu, driver=case.driver, python=python).findings
    # The host's own nvcc is no part of the case.
    return [each for each in found if each.status == "fault" and "nvcc " not in each.subject]


def has_cubin(cuobjdump: Path, environment: Path, case: Case) -> bool:
    major, minor = archroute.route(case.gpu).capability
    for library in environment.glob(f"lib/*/site-packages/{case.library}"):
        listed = subprocess.run([cuobjdump, "-lelf", library], capture_output=True, text=True)
        targets = set(re.findall(r"\.sm_(\d+)(\d)([af]?)\.cubin", listed.stdout))
        for first, last, suffix in targets:
            if int(first) == major and int(last) in (
                [minor] if suffix == "a" else range(minor + 1)
            ):
                return True
    return False


def follow(case: Case, environment: Path, cuobjdump: Path) -> bool:
    venv.create(environment, clear=True, with_pip=True)
    python = environment / "bin/python"
    pip(python, *case.start.split())
    before = faults(case, python)
    print(f"  at fault: {', '.join(each.subject for each in before)}")
    matches = (COMMAND.search(each.remedy or "") for each in before)
    for command in dict.fromkeys(match[1] for match in matches if match):
        print(f"  $ {command}", flush=True)
        subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL)
    after, listed = faults(case, python), has_cubin(cuobjdump, environment, case)
    for each in after:
        print(f"  still at fault: {each.subject}: {each.message} {each.remedy}")
    print(f"  cuobjdump lists {'a' if listed else 'no'} cubin for it")
    return bool(before) and not after and listed


def main(folder: str, *names: str) -> int:
    tools, environment = Path(folder, "tools").absolute(), Path(folder, "environment").absolute()
    pip(sys.executable, "--upgrade", "--target", str(tools), "nvidia-cuda-cuobjdump")
    failed = 0
    for name in names or CASES:
        print(name, flush=True)
        try:
            cured = follow(CASES[name], environment, tools / "nvidia/cu13/bin/cuobjdump")
        except subprocess.CalledProcessError:
            cured = False
        finally:
            shutil.rmtree(environment, ignore_errors=True)
        print(f"  {'cured' if cured else 'NOT CURED'}", flush=True)
        failed += not cured
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)

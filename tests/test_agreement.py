"""Routes, held against the targets that the real Triton, FlashInfer and CuPy wheels build."""

import itertools
import json
import os
import re
import sys
from pathlib import Path

import oracles
import pytest
import shipped

pytestmark = pytest.mark.oracle
NVRTCS = {
    "12.6": "nvidia-cuda-nvrtc-cu12==12.6.77",
    "12.8": "nvidia-cuda-nvrtc-cu12==12.8.93",
    "12.9": "nvidia-cuda-nvrtc-cu12==12.9.86",
    "13.0": "nvidia-cuda-nvrtc==13.0.88",
    "13.5": "nvidia-cuda-nvrtc==13.5.79",
}
CUPYS = {"12": "cupy-cuda12x==13.4.1", "13": "cupy-cuda13x==14.2.0"}


def choices(package, wheels=(), **variables):
    """For each GPU, the wheel's choice and archroute's."""
    path = os.pathsep.join(str(oracles.wheel(each)) for each in wheels)
    child = Path(oracles.__file__).with_name("choice_child.py")
    env = {**os.environ, "PYTHONPATH": path, **variables}
    printed = oracles.succeed(sys.executable, child, package, *shipped.GPUS, env=env)
    return json.loads(printed.splitlines()[-1])


def difference(theirs, ours):
    """The values that differ, as the page words them."""
    if theirs is None or ours is None:
        return tuple(side["target"] if side else "nothing" for side in (theirs, ours))
    keys = [key for key in theirs if theirs[key] != ours[key]]
    return tuple(" ".join(side[key] for key in keys) for side in (theirs, ours))


def documented(section):
    """By version and GPU, what the page says that each side gives."""
    page = (oracles.ROOT / "docs/agreement.md").read_text()
    text = page.split(f"\n## {section}\n")[1].split("\n## ")[0]
    for row in re.findall(r"(?m)^\| (\d.*) \|$", text):
        versions, gpus, *sides, _why = row.replace("`", "").split(" | ")
        for version, gpu in itertools.product(versions.split(", "), gpus.split(", ")):
            yield version, gpu, *(side.replace("sm_NN", shipped.target(gpu)) for side in sides)


def agree(section, by_version):
    found = [
        (version, gpu, *difference(theirs, ours))
        for version, answers in by_version.items()
        for gpu, (theirs, ours) in answers.items()
        if theirs != ours
    ]
    assert sorted(found) == sorted(documented(section))
    for answers in by_version.values():  # two that both fail everywhere would agree too
        assert answers["8.0"][0]["target"] == "sm_80"


def test_triton():
    versions = ["3.5.1", oracles.NEWEST_TRITON]
    agree("Triton", {each: choices("triton", [f"triton=={each}"]) for each in versions})


def test_flashinfer():
    def under(release):
        """CUDA 12's wheels have no nvcc, and FlashInfer then goes by PyTorch's CUDA version."""
        return choices(
            "flashinfer",
            WHEEL=str(oracles.foreign_wheel("flashinfer-python==0.7.8", "any")),
            RELEASE=release,
            CUDA_HOME=str(Path(oracles.ptxas(release)).parents[1]),
            TARGETS=" ".join(oracles.listed_targets(release)),
        )

    agree("FlashInfer", {release: under(release) for release in NVRTCS})


def test_cupy():
    def under(release):
        (library,) = oracles.wheel(NVRTCS[release]).rglob("libnvrtc.so.*")
        wheels = [CUPYS[release[:2]], NVRTCS[release], "numpy==2.2.6", "fastrlock==0.8.3"]
        wheels.append("cuda-pathfinder==1.10.2")
        return choices("cupy", wheels, LD_LIBRARY_PATH=str(library.parent))

    agree("CuPy", {release: under(release) for release in NVRTCS})

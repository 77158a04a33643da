"""What is newest in `data/targets.yaml`, read without archroute, and what lies beyond it.

Tests take these from here, so that a new GPU or toolkit is an edit of the data alone.
"""

from pathlib import Path

import yaml

_TEXT = (Path(__file__).parents[1] / "data/targets.yaml").read_text()
FACTS = yaml.load(_TEXT, getattr(yaml, "CBaseLoader", yaml.BaseLoader))  # numbers stay text


def numbers(version):
    return tuple(map(int, version.split(".")))


def target(gpu, suffix=""):
    return f"sm_{gpu.replace('.', '')}{suffix}"


def ptx_of(release):
    return FACTS["releases"][release]["ptx"]


def gpus_with(suffix, major=None):
    """The GPUs that have such a target, oldest first."""
    return [
        gpu
        for gpu in GPUS
        if target(gpu, suffix) in FACTS["architectures"][gpu]["targets"]
        and major in (None, numbers(gpu)[0])
    ]


def unknown_sibling(major):
    """A GPU of this major version that comes after every known one."""
    return f"{major}.{numbers(gpus_with('', major)[-1])[1] + 1}"


def _newest_with(key):
    return max((name for name, entry in FACTS["releases"].items() if key in entry), key=numbers)


GPUS = sorted(FACTS["architectures"], key=numbers)
NEWEST_TOOLKIT = _newest_with("ptxas")
NEWEST_PTX = ptx_of(NEWEST_TOOLKIT)
NEWEST_WHEEL = _newest_with("wheel")  # the newest toolkit that can be downloaded

UNKNOWN_GPU = f"{numbers(GPUS[-1])[0] + 2}.0"
UNKNOWN_TOOLKIT = f"{numbers(NEWEST_TOOLKIT)[0] + 1}.1"
UNKNOWN_PTX = f"{numbers(NEWEST_PTX)[0] + 1}.1"

"""The header's device macros as real compilers see them, and what real ptxas says of each."""

import json
import re
import sys
from pathlib import Path
from typing import NamedTuple

import oracles
from archroute._model.target import Target
from archroute._model.version import Version
from archroute._verify.measure import Prober
from archroute._verify.survey import is_ungated

FEATURES = list(oracles.SHIPPED.features)
# Through the compiler proper, so that it is held together with the `.version` that is written.
SOURCE = '#include "archroute.h"\n' + "".join(
    f"#if ARCHROUTE_HAS_{name.upper()}\n__attribute__((device)) int has_{name} = 1;\n#endif\n"
    for name in FEATURES
)
NVRTC_WHEELS = {
    "12.6": "nvidia-cuda-nvrtc-cu12==12.6.77",
    "12.8": "nvidia-cuda-nvrtc-cu12==12.8.93",
    "12.9": "nvidia-cuda-nvrtc-cu12==12.9.86",
    "13.0": "nvidia-cuda-nvrtc==13.0.88",
    "13.5": "nvidia-cuda-nvrtc==13.5.79",
}


class Compiled(NamedTuple):
    target: str
    version: str
    features: set

    @classmethod
    def of(cls, ptx):
        """From the PTX of `SOURCE`."""
        target, version = (re.search(rf"\.{key} ([\w.]+)", ptx)[1] for key in ("target", "version"))
        return cls(target, version, set(re.findall(r"\.[ub]32 has_(\w+)", ptx)))


def by_nvrtc(release, header, targets):
    asked = {"source": SOURCE, "headers": {"archroute.h": header}, "targets": targets}
    child, folder = (
        Path(__file__).with_name("macros_child.py"),
        oracles.wheel(NVRTC_WHEELS[release]),
    )
    answers = json.loads(oracles.succeed(sys.executable, child, folder, input=json.dumps(asked)))
    for answer in answers.values():
        assert answer["ptx"] and "archroute.h" not in answer["log"], answer["log"]
    return {target: Compiled.of(answer["ptx"]) for target, answer in answers.items()}


def by_ptxas(release, compiled):
    """The features with a probe that assembles under the same `.target` and `.version`."""
    probes = {
        f"{name} {index}": text
        for name, entry in oracles.SHIPPED.features.items()
        for index, text in enumerate(entry["probe"])
    }
    prober = Prober(oracles.ptxas(release), probes)
    outcome = prober.assemble(Target.of(compiled.target), Version.of(compiled.version), [*probes])
    return {key.split()[0] for key in probes if key not in outcome.errors}


def disagreements(release, compiled):
    """The false ones and the false zeros. An old ptxas lets a few through on every target."""
    accepted = by_ptxas(release, compiled)
    lax = {name for name in FEATURES if is_ungated(oracles.SHIPPED, name, Version.of(release))}
    return sorted(compiled.features - accepted), sorted(accepted - compiled.features - lax)


def toolkit_for_clang(folder):
    """CUDA 12.8 as clang wants it laid out, from the wheels."""
    runtime = oracles.wheel("nvidia-cuda-runtime-cu12==12.8.90") / "nvidia/cuda_runtime"
    cccl = oracles.wheel("nvidia-cuda-cccl-cu12==12.8.90") / "nvidia/cuda_cccl"
    compiler = Path(oracles.ptxas("12.8")).parents[1]
    (folder / "include").mkdir(parents=True)
    for part in (runtime, cccl, compiler):
        for path in (part / "include").iterdir():
            if not path.name.startswith("__") and not (folder / "include" / path.name).exists():
                (folder / "include" / path.name).symlink_to(path)
    (folder / "include/curand_mtgp32_kernel.h").touch()  # clang includes it, and needs none of it
    for path in (compiler / "bin", compiler / "nvvm", runtime / "lib"):
        (folder / path.name).symlink_to(path)
    return folder

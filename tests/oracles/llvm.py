"""Real releases of LLVM, from conda-forge through micromamba, and what they really write."""

import fcntl
import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from archroute._database import llvm
from archroute._verify import fetch

from . import SYSTEM_PATH, claim, program, run, succeed

KERNEL = """target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %out) {
  store i32 42, ptr %out
  ret void
}
"""
CUDA_KERNEL = 'extern "C" __attribute__((global)) void k(int *out) { *out = 42; }'
# conda-forge's llc of each release. CI has Debian's 19, and of 23 only clang could be had.
LLC_VERSIONS = {17: "17.0.6", 18: "18.1.8", 20: "20.1.8", 21: "21.1.8", 22: "22.1.2"}
DEBIAN_RELEASE = 19
_OLDEST_IN_THE_TABLE = 35


class Written(NamedTuple):
    version: str | None
    target: str | None
    complaints: str  # LLVM exits 0 after one about a flag
    text: str


def _fetch(requirement):
    """The folder with the package's programs."""
    claim()
    cache = Path(fetch.cache_folder(), "conda")
    cache.mkdir(parents=True, exist_ok=True)
    prefix = cache / requirement.replace("=", "-")
    with open(cache / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "complete").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            env = {**os.environ, "PATH": SYSTEM_PATH, "MAMBA_ROOT_PREFIX": str(cache / "root")}
            options = ["-y", "-p", prefix, "-c", "conda-forge"]
            succeed(program("micromamba"), "create", *options, requirement, env=env)
            (prefix / "complete").touch()
    return prefix / "bin"


def llc(version):
    return _fetch(f"llvm-tools={version}") / "llc"


def clang(release):
    claim()
    if release == DEBIAN_RELEASE:
        return Path(program(f"clang-{release}"))
    return _fetch(f"clang-{release}") / f"clang-{release}"


def back_end(release):
    """The release's llc, else its clang, whose -cc1 runs the same back end."""
    claim()
    if release == DEBIAN_RELEASE:
        return Path(program(f"llc-{release}"))
    return llc(LLC_VERSIONS[release]) if release in LLC_VERSIONS else clang(release)


def _written(done):
    version, target = (
        re.search(rf"(?m)^\.{name} (\S+)", done.stdout) for name in ("version", "target")
    )
    return Written(version and version[1], target and target[1], done.stderr, done.stdout)


def compile_ir(tool, flags):
    """`flags` are llc's."""
    if tool.name.startswith("clang"):
        names = {"-mcpu": "-target-cpu", "-mattr": "-target-feature"}
        pairs = (flag.split("=") for flag in flags)
        flags = [word for name, value in pairs for word in (names[name], value)]
        flags = ["-cc1", "-triple", "nvptx64-nvidia-cuda", "-S", "-x", "ir", *flags]
    return _written(run(tool, *flags, "-", "-o", "-", input=KERNEL))


def compile_cuda(tool, flags):
    options = ["-x", "cuda", "--cuda-device-only", "-nocudainc", "-nocudalib", "--cuda-path=/none"]
    return _written(run(tool, *options, *flags, "-S", "-", "-o", "-", input=CUDA_KERNEL))


def _feature(version):
    return f"+ptx{version.replace('.', '')}"


def measure(tool):
    """Its targets, each with the lowest PTX version that it writes, and its PTX versions."""
    listed = compile_ir(tool, ["-mattr=+help"]).complaints
    targets = {}
    for number, suffix in set(re.findall(r"(?m)^ +sm_(\d+)(\w?) ", listed)):
        if int(number) >= _OLDEST_IN_THE_TABLE:
            written = compile_ir(tool, [f"-mcpu=sm_{number}{suffix}"])
            assert not written.complaints
            targets[written.target] = written.version
    oldest = f"-mcpu=sm_{_OLDEST_IN_THE_TABLE}"
    names = re.findall(r"(?m)^ +(ptx\d+) ", listed)
    return targets, {compile_ir(tool, [oldest, f"-mattr=+{name}"]).version for name in names}


def recorded(release, name="LLVM"):
    """The same from the table."""
    known = llvm.releases(name)[release]
    targets = {str(target): str(ptx) for target, ptx in known.targets.items()}
    return targets, set(map(str, known.ptx_versions))


def taken_by_clang(tool, release):
    """Those of its back end's targets that clang compiles CUDA for."""
    return {
        target
        for target, ptx in recorded(release)[0].items()
        if compile_cuda(tool, [f"--cuda-gpu-arch={target}", f"--cuda-feature={_feature(ptx)}"])[:2]
        == (ptx, target)
    }

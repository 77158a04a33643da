"""Finding the NVRTC that this process uses, and asking a compiler's program what it is."""

import os
import re
from functools import lru_cache

from .._model.errors import InvalidInput
from .._model.target import Target
from .._model.version import Version
from . import ptxas

REMEDY = "Give nvrtc, nvcc, triton, llvm-22, or the path of nvcc, llc, clang or libnvrtc."
_MAPPED_NVRTC = re.compile(r"(?m)^\S+ ..x. \S+ \S+ \S+ +(/.*/libnvrtc(?!-builtins)[^/\n]*)$")
_LIST_WITH = {
    "LLVM": "-march=nvptx64 -mcpu=help",
    "clang": "-cc1 -triple nvptx64-nvidia-cuda -target-feature +help -S -x ir - -o -",
}


def loaded_nvrtcs() -> tuple[str, ...]:
    return tuple(sorted(set(_MAPPED_NVRTC.findall(_of_this_process("maps")))))


def loaded_nvrtcs_quickly() -> tuple[str, ...]:
    """The list of mappings is long, so it is read again only when the size of code changes."""
    size = _of_this_process("status").partition("VmLib:")[2].partition("\n")[0]
    return _loaded_at(size) if size else loaded_nvrtcs()


@lru_cache(maxsize=1)
def _loaded_at(_size_of_code: str) -> tuple[str, ...]:
    return loaded_nvrtcs()


def _of_this_process(name: str) -> str:
    try:
        with open(f"/proc/self/{name}", "rb", buffering=0) as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""


def _output(path: str, arguments: str) -> str:
    try:
        return ptxas.run(path, *arguments.split()).output
    except InvalidInput as error:
        raise InvalidInput(error.message, REMEDY) from None


def identify(path: str) -> tuple[str, str]:
    """Its name, which is nvcc, LLVM or clang, and its full version."""
    text = _output(path, "--version")
    if found := re.search(r"(?s)\b(nvcc): .* V(\d+\.\d+\.\d+)", text) or re.search(
        r"\b(LLVM|clang) version (\d{1,3}\.\S+)", text
    ):
        return found[1], found[2]
    remedy = "Give it as `ptxas`." if text.startswith("ptxas") else REMEDY
    raise InvalidInput(f"{path} does not answer --version as nvcc, llc or clang does.", remedy)


def llvm_knows(path: str, name: str) -> tuple[list[Target], list[Version]]:
    """The targets and PTX versions that an llc or a clang lists."""
    text = _output(path, _LIST_WITH[name])
    targets = re.findall(r"(?m)^ +(sm_\d{2,3}[af]?) ", text)
    versions = re.findall(r"(?m)^ +ptx(\d\d?)(\d) ", text)
    if not (targets and versions):
        raise InvalidInput(f"{path} lists no NVPTX targets.", "Give an LLVM built with NVPTX.")
    return list(map(Target.of, targets)), [Version(int(a), int(b)) for a, b in versions]

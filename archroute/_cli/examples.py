"""The examples that end each `--help`. A test runs them all."""

from __future__ import annotations

from .streams import prose_width
from .text import hanging

# By command: what the example is for, and its shell line. The program's own help has no command.
EXAMPLES: dict[str | None, dict[str, str]] = {
    None: {
        "How do I compile for this GPU?": "archroute route GB10",
        "Will this library run on that one?": "archroute check libfoo.so --gpu H100",
        "More about a command": "archroute plan --help",
    },
    "route": {
        "For the GPU in this machine": "archroute route",
        "For a GPU that you name, with your toolkit": "archroute route RTX 5090 --toolkit 12.8",
        "One value, for a script": "archroute route GB10 --field flags.nvcc",
        "Exit 1 if a feature is missing": "archroute route H100 --require wgmma",
    },
    "show": {
        "One GPU's main features and limits": "archroute show B200",
        "The main features on every GPU": "archroute show",
        "Find a feature": "archroute show -v | grep fp4",
    },
    "compare": {
        "What a B200 kernel loses on an RTX 5090": "archroute compare B200 RTX 5090",
        "Every feature that the suffix gives": "archroute compare sm_120 sm_120a -v",
    },
    "detect": {
        "What is in this machine": "archroute detect",
        "Add this machine to a fleet file": "archroute detect --json >> fleet.json",
    },
    "check": {
        "A library, wheel, image or folder": "archroute check libfoo.so --gpu H100",
        "A gate for CI": "archroute check libfoo.so --fleet fleet.csv --fail-on no",
        "A build list": "archroute check --arch-list '8.0;9.0a' --gpu H100",
    },
    "doctor": {
        "This environment, on this machine's GPU": "archroute doctor",
        "Another, for a GPU with its driver": "archroute doctor --python .venv --gpu H100@580",
    },
    "explain": {
        "From a saved log": "archroute explain build.log --gpu GB10",
        "From a program as it fails": "python train.py 2>&1 | archroute explain",
    },
    "env": {
        "Set the variables in this shell": 'eval "$(archroute env GB10)"',
    },
    "plan": {
        "The list for every build tool": "archroute plan A100 H100 B200",
        "The value of TORCH_CUDA_ARCH_LIST": "archroute plan H100 'RTX 5090' --format torch",
        "A list for one kernel": "archroute plan A100 H100 --kernel fa3=wgmma",
        "Convert a list": "archroute plan --arch-list '8.0;9.0a' --format cmake",
    },
    "export": {
        "A header for C, C++ and CUDA": "archroute export header archroute.h",
        "In CI: is that copy current?": "archroute export header archroute.h --check",
    },
    "kernels": {
        "Each kernel's registers and occupancy": "archroute kernels libfoo.so --gpu H100",
        "Exit 1 if any does not load": "archroute kernels libfoo.so --gpu B200 --missing",
    },
    "mma": {
        "An FP4 tile": "archroute mma B200 --a nvfp4 --tile 128x128x256",
        "With four stages": "archroute mma H100 --a bf16 --tile 128x256x64 --stages 4",
    },
    "occupancy": {
        "How many blocks fit on an SM": "archroute occupancy H100 --threads 256 --registers 96",
    },
    "verify": {
        "Against each ptxas on this machine": "archroute verify",
        "Learn from a newer one": "archroute verify --ptxas new/ptxas --learn new.yaml",
    },
    "serve": {
        "On this machine only, at port 8000": "archroute serve",
        "Behind a proxy": "archroute serve --root-path /archroute",
    },
    "completion": {
        "Put this line in ~/.bashrc": 'eval "$(archroute completion bash)"',
        "Or this in ~/.zshrc, after compinit": 'eval "$(archroute completion zsh)"',
    },
}


def section(command: str | None) -> str:
    lines = ["examples:"]
    for purpose, line in EXAMPLES[command].items():
        lines += [hanging("  # ", purpose, prose_width()).replace("\n    ", "\n  # "), f"  {line}"]
    return "\n".join(lines)

"""`archroute completion`. The names are written into the script, so a Tab starts no Python."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import get_args

import shtab

from .._arch_lists.formats import FORMATS
from .._database import llvm, lookup
from .._database.database import Database
from .._database.kernels import kernels
from .._model.errors import InvalidInput
from .._model.labels import Keep, Output, Portability
from .._model.limits import Limits
from .._model.text import choice
from .._questions.session import current_session
from .._routing.flags import Flags
from .._routing.route import Route
from .._verdicts.usable import WORST_FIRST
from . import output
from .parser import whole_parser

_SHELLS = ("bash", "zsh")
_FILES = ("path", "paths", "file", "fleet", "ptxas", "python", "learn")
# An overlay may hold any text, and a shell would expand it.
_PLAIN_WORD = r"[A-Za-z0-9][A-Za-z0-9_.+-]*"
# compgen tells `h100` from `H100`, and archroute does not. It runs in a subshell.
_BASH_GPUS = """_archroute_gpus() {
  local name
  shopt -s nocasematch
  for name in %s; do
    if [[ $name == "$1"* ]]; then echo "$name"; fi
  done
}"""


def run(arguments: argparse.Namespace) -> int:
    shell = choice(arguments.shell, "shell", _SHELLS)
    parser = whole_parser()
    values = {dest: _plain(names) for dest, names in _values(current_session().db).items()}
    for action in _actions(parser):
        if action.dest in _FILES:
            vars(action)["complete"] = shtab.FILE
        elif action.dest in ("gpu", "gpus") and shell == "bash":
            vars(action)["complete"] = {shell: "_archroute_gpus"}
        elif action.dest in values:
            action.choices = values[action.dest]
    preamble = _BASH_GPUS % " ".join(values["gpu"]) if shell == "bash" else ""
    script = shtab.complete(parser, shell, preamble=preamble)
    # With shtab's pattern, zsh would complete only the first of several GPUs or paths.
    print(script.replace('"(*)::', '"*:') if shell == "zsh" else script)
    return output.YES


def _actions(parser: argparse.ArgumentParser) -> Iterator[argparse.Action]:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from command._actions


def _plain(names: Iterable[object]) -> list[str]:
    return [name for name in dict.fromkeys(map(str, names)) if re.fullmatch(_PLAIN_WORD, name)]


def _values(db: Database) -> dict[str, Iterable[object]]:
    """By the argument's `dest`."""
    products = [
        product
        for entry in db.architectures.values()
        for product in (*entry["products"], *entry["products_without_tensor_cores"])
    ]
    gpus = [*db.architectures, *db.targets, *_short_names(db, products)]
    gpus += [name.replace(" ", "-") for name in products]  # one word to a shell, and the same GPU
    types = kernels()["types"]
    operands = [*(n for n, entry in types.items() if entry["accumulators"]), *kernels()["formats"]]
    return {
        **dict.fromkeys(("gpu", "gpus"), gpus),
        **dict.fromkeys(("toolkit", "fetch"), (*db.toolkit_releases, "latest")),
        **dict.fromkeys(("format", "list_format"), FORMATS),
        **dict.fromkeys(("a", "b"), operands),
        "accumulator": [name for entry in types.values() for name in entry["accumulators"]],
        "scale": [entry["scale"] for entry in kernels()["formats"].values()],
        "require": db.features,
        "target": db.targets,
        "driver": db.releases,
        "max_ptx": db.ptx_versions,
        "compiler": ["nvrtc", "nvcc", "triton", *(f"llvm-{n}" for n in llvm.releases("LLVM"))],
        "field": [
            *Route.__annotations__,
            *(f"flags.{name}" for name in Flags.__annotations__),
            *(f"limits.{name}" for name in Limits.__annotations__),
        ],
        "portability": get_args(Portability),
        "output": get_args(Output),
        "keep": get_args(Keep),
        "fail_on": WORST_FIRST[:-1],
        "kind": ("header", "cmake", "python", "json"),
        "shell": _SHELLS,
    }


def _short_names(db: Database, products: Iterable[str]) -> Iterator[str]:
    """`Tesla V100-SXM2-16GB` is typed as `V100`, far more often than in full."""
    vendors = db.facts["naming"]["vendor_words"]
    parts = ([word for word in re.split(r"[ -]", name) if word not in vendors] for name in products)
    for name in dict.fromkeys(words[0] for words in parts if words):
        with suppress(InvalidInput):  # such as `RTX`
            lookup.gpu(db, name)
            yield name

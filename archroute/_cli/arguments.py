"""Every command's arguments. Each command runs in the module of its name."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from .._model.text import either

Command = argparse.ArgumentParser


class _Words(argparse.Action):
    """A GPU's name may be typed without quotes: `archroute route RTX 5090`."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        setattr(
            namespace, self.dest, " ".join(values) if isinstance(values, list) and values else None
        )


class Once(argparse.Action):
    """argparse would keep the last value in silence. `main` says what became of the others."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if option_string:
            given = vars(namespace).setdefault("given", {})
            given.setdefault(option_string, []).append(values)
        setattr(namespace, self.dest, values)


def _within(lowest: int, highest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        with suppress(ValueError):
            if lowest <= int(text) <= highest:
                return int(text)
        raise argparse.ArgumentTypeError(f"must be from {lowest} to {highest}")

    return number


def _gpu(command: Command, default: str = "cuda:0") -> None:
    text = f"12.1, sm_121, GB10, cuda:1 or a UUID (default: {default})"
    command.add_argument("gpu", nargs="*", action=_Words, metavar="GPU", help=text)


def _toolkit(command: Command) -> None:
    text = "the assembler's CUDA release: 12.8, cu128 or latest"
    command.add_argument("--toolkit", metavar="V", help=text)


def _driver(command: Command) -> None:
    text = "the driver: its CUDA version (13.0) or its own (580.95.05)"
    command.add_argument("--driver", metavar="V", help=text)


def _require(command: Command) -> None:
    text = "a feature that must be there; repeatable"
    command.add_argument("--require", action="append", default=[], metavar="F", help=text)


def _arch_list(command: Command) -> None:
    text = "a build list, such as '8.0;9.0a' or '90a-real;120'"
    command.add_argument("--arch-list", metavar="TEXT", help=text)


def _json(command: Command) -> None:
    command.add_argument("--json", action="store_true", help="print JSON")


def _verbose(text: str) -> Callable[[Command], None]:
    def add(command: Command) -> None:
        command.add_argument("-v", "--verbose", action="store_true", help=text)

    return add


def _format_names() -> str:
    from .._arch_lists.formats import FORMATS

    return either(FORMATS)


def _detect(command: Command) -> None:
    text = "also ask the CUDA driver for SM count, L2 size and memory bandwidth"
    command.add_argument("--hardware", action="store_true", help=text)


def _route(command: Command) -> None:
    _gpu(command)
    _require(command)
    add = command.add_argument
    add("--ptxas", metavar="PATH", help="the assembler itself, in place of --toolkit")
    compilers = "route for this: nvrtc, nvcc, triton, llvm-22, or the path of nvcc, llc or libnvrtc"
    add("--compiler", metavar="C", help=compilers)
    add("--portability", default="device", metavar="P", help="device (default), family or forward")
    add("--output", default="cubin", metavar="O", help="cubin (default) or ptx")
    add("--max-ptx", metavar="V", help="the newest PTX version that your compiler writes")
    add("--field", metavar="KEY", help="print one bare value, such as target or flags.nvcc")


def _show(command: Command) -> None:
    _gpu(command, "all")


def _jobs(text: str) -> int:
    from .._questions.verify import MOST_JOBS  # slow to import

    return _within(1, MOST_JOBS)(text)


def _verify(command: Command) -> None:
    add = command.add_argument
    add("--ptxas", action="append", default=[], metavar="PATH", help="default: all on this host")
    add("--fetch", nargs="*", metavar="V", help="download and use these releases (default: all)")
    add("--learn", metavar="FILE", help="write what the database lacks to this overlay")
    jobs = "assemblers run at once (default: one a core)"
    add("--jobs", type=_jobs, metavar="N", help=jobs)


def _fleet(command: Command) -> None:
    text = "the GPUs in the CSV of `nvidia-smi --query-gpu`, or in the JSON of `detect`"
    command.add_argument("--fleet", metavar="FILE", help=text)


def _machines(command: Command) -> None:
    add = command.add_argument
    gpus = "such as H100, or H100@535 with its driver; repeatable (default: cuda:0)"
    add("--gpu", action="append", default=[], metavar="G", help=gpus)
    _fleet(command)


def _check(command: Command) -> None:
    add = command.add_argument
    add("paths", nargs="*", metavar="PATH", help="PTX, binaries, packages, images or folders")
    _machines(command)
    add("--fail-on", metavar="U", help="exit 1 if usable is this or worse: no, unknown or limited")
    add("--markdown", action="store_true", help="print a table for a CI summary")
    add("--ptxas", metavar="PATH", help="assemble PTX text with this program")
    add("--format", metavar="F", help=f"how to read --arch-list: {_format_names()}")


def _python(command: Command) -> None:
    summary = (
        "the interpreter, or environment, to read; by default the activated one, else the one "
        "that archroute runs in"
    )
    command.add_argument("--python", metavar="PATH", help=summary)


def _explain(command: Command) -> None:
    add = command.add_argument
    add("file", nargs="?", metavar="FILE", help="an error or a whole log (default: standard input)")
    add("--gpu", metavar="G", help="such as 12.1, GB10 or cuda:0 (default: what the text says)")


def _plan(command: Command) -> None:
    add = command.add_argument
    add("gpus", nargs="*", metavar="GPU", help="the GPUs to build for")
    _fleet(command)
    _require(command)
    keep = "what no GPU may lose: pipeline (default), or features"
    add("--keep", default="pipeline", metavar="K", help=keep)
    kernel = "a kernel that gets its own list, such as fa3=wgmma,tma; repeatable"
    add("--kernel", action="append", default=[], metavar="NAME=F", help=kernel)
    add("--cmake", metavar="V", help="the version of CMake that will read the list")
    add("--forward", action="store_true", help="add PTX for future GPUs")
    add("--format", metavar="F", help=f"print only this list: {_format_names()}")
    add("--from", dest="list_format", metavar="F", help="how to read --arch-list")


def _compare(command: Command) -> None:
    command.add_argument("gpus", nargs="*", metavar="GPU", help="two GPUs: from, and to")


def _export(command: Command) -> None:
    add = command.add_argument
    add("kind", metavar="KIND", help="header, cmake, python or json")
    add("path", metavar="PATH", help="the file to write, or - to print it; for python, a folder")
    add("--check", action="store_true", help="write nothing, and exit 1 if the copy is stale")


def _mma(command: Command) -> None:
    _gpu(command)
    add = command.add_argument
    add("--a", required=True, metavar="T", help="A's type: f16, e4m3, int8, mxfp8, nvfp4, ...")
    add("--b", metavar="T", help="B's type (default: A's)")
    add("--tile", required=True, metavar="MxNxK", help="such as 128x128x64")
    add("--accumulator", metavar="T", help="default: f32, s32 or f64, by the operands")
    add("--scale", metavar="T", help="the block scales' type: ue8m0, ue4m3 or ue5m3")
    add("--scale-block", type=int, metavar="N", help="values per scale: 16 or 32")
    add("--stages", type=int, default=1, metavar="N", help="operand buffers (default: 1)")
    add("--cta-group", type=int, default=1, metavar="N", help="1 (default) or 2")
    add("--target", metavar="T", help="the target that the kernel is built for, such as sm_100f")
    epilogue = "shared memory that the kernel needs besides its stages"
    add("--epilogue-bytes", type=int, default=0, metavar="N", help=epilogue)
    buffers = "accumulators held at once (default: 1)"
    add("--accumulator-stages", type=int, default=1, metavar="N", help=buffers)
    add("--a-in-tmem", action="store_true", help="keep the A operand in tensor memory")


def _dynamic_smem(command: Command) -> None:
    text = "bytes of shared memory that the launch asks for"
    command.add_argument("--dynamic-smem", type=int, default=0, metavar="N", help=text)


def _occupancy(command: Command) -> None:
    _gpu(command)
    add = command.add_argument
    add("--threads", type=int, required=True, metavar="N", help="threads in one block")
    add("--registers", type=int, required=True, metavar="N", help="registers for each thread")
    add("--static-smem", type=int, default=0, metavar="N", help="bytes that the kernel declares")
    _dynamic_smem(command)
    add("--max-threads", type=int, metavar="N", help="the kernel's own bound on a block")
    add("--barriers", type=int, default=1, metavar="N", help="named barriers (default: 1)")


def _kernels(command: Command) -> None:
    add = command.add_argument
    add("path", metavar="FILE", help="PTX, a binary, a package or a folder")
    add("--gpu", metavar="G", help="such as H100, or H100@535 with its driver (default: cuda:0)")
    add("--missing", action="store_true", help="only those that do not load; exit 1 if any")
    add("--match", metavar="TEXT", help="only those whose name holds this")
    add("--threads", type=int, metavar="N", help="the block's size (default: each one's largest)")
    _dynamic_smem(command)
    rows = "rows in the table (default: 50; 0 for all)"
    add("--limit", type=_within(0, 10**9), default=50, metavar="N", help=rows)


def _serve(command: Command) -> None:
    add = command.add_argument
    add("--host", default="127.0.0.1", metavar="H", help="default: 127.0.0.1")
    add("--port", type=_within(0, 65535), default=8000, metavar="P", help="default: 8000")
    add("--workers", type=_within(1, 256), default=1, metavar="N", help="processes (default: 1)")
    add("--expose-devices", action="store_true", help="answer /v1/devices on any bind")
    prefix = "the path under which a proxy serves it, such as /archroute"
    add("--root-path", default="", metavar="PREFIX", help=prefix)


def _shell(command: Command) -> None:
    command.add_argument("shell", metavar="SHELL", help="bash or zsh")


class Description(NamedTuple):
    summary: str
    arguments: list[Callable[[Command], None]]


COMMANDS = {
    "route": Description(
        "choose the pipeline, target and PTX version",
        [_toolkit, _driver, _route, _json, _verbose("add the reasons, features and limits")],
    ),
    "show": Description(
        "describe one GPU, or print the feature matrix",
        [_show, _toolkit, _json, _verbose("list every feature; for a GPU, the evidence too")],
    ),
    "compare": Description(
        "what a kernel loses and gains between two GPUs",
        [_compare, _toolkit, _json, _verbose("list every feature")],
    ),
    "detect": Description(
        "list this machine's GPUs, driver and assemblers",
        [_detect, _json, _verbose("add the PTX versions, and why each ptxas is used or not")],
    ),
    "check": Description(
        "will this file or build list run on that GPU?",
        [_check, _arch_list, _toolkit, _driver, _json, _verbose("add each file and every problem")],
    ),
    "doctor": Description(
        "check this Python environment against a GPU",
        [_machines, _driver, _python, _json, _verbose("add every remedy, and each GPU's findings")],
    ),
    "explain": Description(
        "find the cause of a pasted error", [_explain, _toolkit, _driver, _json]
    ),
    "env": Description(
        "print shell exports that give Triton a ptxas that knows the GPU",
        [_gpu, _driver, _python, _json],
    ),
    "plan": Description(
        "the fewest targets to build for some GPUs",
        [_plan, _toolkit, _arch_list, _json, _verbose("list every lost feature and warning")],
    ),
    "export": Description(
        "write the answers as a header, CMake module, package or table", [_export, _json]
    ),
    "kernels": Description(
        "each kernel of a file, with its resources, for a GPU", [_kernels, _driver, _json]
    ),
    "mma": Description(
        "choose the MMA instruction, and see whether a tile fits", [_mma, _toolkit, _json]
    ),
    "occupancy": Description("whether a launch works, and what limits it", [_occupancy, _json]),
    "verify": Description("test the database against real assemblers", [_verify, _json]),
    "serve": Description("run the REST service and its page", [_serve]),
    "completion": Description("print a script that completes these commands on Tab", [_shell]),
}

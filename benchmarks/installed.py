"""What the speed benchmarks share: a fresh installation to measure, and the form of a result."""

from __future__ import annotations

import argparse
import contextlib
import os
import site
import subprocess
import sys
import sysconfig
import tempfile
import venv
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
Pair = tuple[float, float]  # seconds for archroute, and for the baseline


class Installed:
    """A fresh environment with the wheel and its bytecode, which borrows this one's packages."""

    def __init__(self, folder: Path, wheel: Path | None) -> None:
        self.folder, self.python = folder, str(folder / "bin" / "python")
        venv.create(folder, symlinks=True)
        packages = Path(sysconfig.get_path("purelib", vars={"base": str(folder)}))
        pip = [sys.executable, "-m", "pip", "--python", self.python, "install", "-qI", "--no-deps"]
        subprocess.run([*pip, str(wheel or HERE.parent)], check=True, capture_output=True)
        (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    def run(self, *arguments: str, variables: Mapping[str, str] | None = None) -> str:
        return subprocess.run(
            [self.python, *arguments],
            cwd=self.folder,
            env={**os.environ, **(variables or {})},
            capture_output=True,
            text=True,
            check=True,
        ).stdout


class Row(NamedTuple):
    title: str
    goal: str
    measure: Callable[[Installed], Pair]
    is_rate: bool = False  # whether to give the ratio of the rates, and not of the times

    def result(self, env: Installed) -> str:
        try:
            ours, theirs = self.measure(env)
        except (subprocess.CalledProcessError, FileNotFoundError) as error:
            cause = (getattr(error, "stderr", None) or str(error)).strip().splitlines()[-1]
            return f"not measured ({cause[:80]})"
        if self.is_rate:
            ratio = f"{theirs / ours:.2f} times the rate"
        else:
            ratio = f"{ours / theirs:.2f} times the time"
        return f"{ratio}; {self.goal} ({ours * 1e6:,.2f} us against {theirs * 1e6:,.2f} us)"


@contextlib.contextmanager
def _installed(wheel: Path | None) -> Iterator[Installed]:
    with tempfile.TemporaryDirectory() as folder:
        yield Installed(Path(folder), wheel and wheel.resolve())


def main(description: str, rows: list[Row]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("words", nargs="*", help="only the rows whose title holds one of these")
    parser.add_argument("--wheel", type=Path, help="measure this wheel (default: build one)")
    arguments = parser.parse_args()
    words = [word.lower() for word in arguments.words]
    chosen = [row for row in rows if not words or any(w in row.title.lower() for w in words)]
    if not chosen:
        parser.error("the rows are: " + "; ".join(row.title for row in rows))
    with _installed(arguments.wheel) as env:
        for row in chosen:
            print(f"{row.title}: {row.result(env)}", flush=True)

"""Asking a real Triton about the kernels of `pruning_kernels.py`."""

import json
import os
import sys
from pathlib import Path

from . import NEWEST_TRITON, run, wheel

RECORDING = Path(__file__).parents[1] / "vectors/triton_allocations.jsonl"


def ask(question, cases, version=NEWEST_TRITON):
    """`question` is a function of `pruning_child.py`."""
    done = run(
        sys.executable,
        Path(__file__).with_name("pruning_child.py"),
        question,
        input=json.dumps(cases),
        env={**os.environ, "PYTHONPATH": str(wheel(f"triton=={version}"))},
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


def recorded():
    return [json.loads(line) for line in RECORDING.read_text().splitlines()]

"""Record the installed release's answers in the file that is named."""

import json
import sys
import tempfile
from pathlib import Path

import serving
import stand_in

from . import questions
from .bench import Bench, operations
from .promises import promised


def record(folder):
    bench = Bench(folder / "bench", stand_in.build(folder))
    answers = bench.ask(
        {
            "signatures": questions.MODULES,
            "flags": sorted({line.split()[0] for line in questions.COMMANDS}),
            "call": questions.CALLS,
            "overlay_call": questions.OVERLAY_CALLS,
            "command": questions.COMMANDS,
            "pickled": questions.PICKLED,
        }
    )
    answers["verify"] = {questions.VERIFY: bench.verify(questions.VERIFY)}
    with serving.started(env=bench.env, cwd=bench.folder) as server:
        requests = map(json.dumps, questions.REQUESTS)
        answers["request"] = {each: bench.request(server.url, each) for each in requests}
        answers["operations"] = operations(server.url)
    return answers


def line(kind, question, answer):
    whole = kind in ("signatures", "flags", "operations")
    row = {"kind": kind, "question": question, "promise": answer if whole else promised(answer)}
    return json.dumps(row) + "\n"


with tempfile.TemporaryDirectory() as scratch:
    recorded = record(Path(scratch))
Path(sys.argv[1]).write_text(
    "".join(line(kind, *each) for kind, answers in recorded.items() for each in answers.items())
)

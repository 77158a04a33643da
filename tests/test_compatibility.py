"""A program written against a release keeps working. `compatibility/` records releases."""

import json
import re
import sys
from pathlib import Path

import oracles
import pytest
from compatibility.bench import RECORDINGS, Bench, operations
from compatibility.promises import breaks, promised

pytestmark = pytest.mark.oracle  # for their time
ROWS = [
    json.loads(line)
    for recording in sorted(RECORDINGS.glob("*.jsonl"))
    for line in recording.read_text().splitlines()
]
ASKED_TOGETHER = ("signatures", "flags", "call", "overlay_call", "command")


def rows(*kinds):
    found = [row for row in ROWS if row["kind"] in kinds]
    assert found
    return pytest.mark.parametrize("row", found, ids=lambda row: row["question"][:70])


@pytest.fixture(scope="module")
def bench(tmp_path_factory, stand_ins):
    return Bench(tmp_path_factory.mktemp("compatibility") / "bench", stand_ins)


@pytest.fixture(scope="module")
def answers(bench):
    return bench.ask(
        {kind: [row["question"] for row in ROWS if row["kind"] == kind] for kind in ASKED_TOGETHER}
    )


@pytest.fixture(scope="module")
def server(bench, serve):
    with serve(env=bench.env, cwd=bench.folder) as running:
        yield running


@rows(*ASKED_TOGETHER)
def test_the_library_and_the_commands(row, answers):
    assert list(breaks(row["promise"], answers[row["kind"]][row["question"]])) == []


@rows("request")
def test_the_services_answers(row, bench, server):
    assert list(breaks(row["promise"], bench.request(server.url, row["question"]))) == []


def test_the_services_operations(server):
    promises = {row["question"]: row["promise"] for row in ROWS if row["kind"] == "operations"}
    assert list(breaks(promises, operations(server.url))) == []


@rows("verify")
def test_verify(row, bench):
    assert list(breaks(row["promise"], bench.verify(row["question"]))) == []


# archroute is not imported first, so that the pickle alone must bring in all that it names.
UNPICKLE = """import base64, json, pickle, sys
value = pickle.loads(base64.b64decode(sys.argv[1]))
from asking import as_json
again = pickle.loads(pickle.dumps(value))
assert isinstance(value, Exception) or (again == value and hash(again) == hash(value))
print(json.dumps(as_json(again)))"""


@rows("pickled")
def test_a_pickled_result_opens_whole(row):
    (promise,) = {
        json.dumps(each["promise"])
        for each in ROWS
        if (each["kind"], each["question"]) == ("call", row["question"])
    }
    folder = Path(__file__).with_name("compatibility")
    printed = oracles.succeed(sys.executable, "-c", UNPICKLE, row["promise"], cwd=folder)
    opened = json.loads(re.sub(r'/[^" ]*/bench(?=/)', "<folder>", printed))
    assert list(breaks(json.loads(promise), opened)) == []


@pytest.mark.parametrize(
    ("change", "is_break"),
    [
        ({"new": 1}, False),
        ({"warnings": ["Reworded.", "Another."]}, False),
        ({"features": ["new", "tma"]}, False),
        ({"required": []}, False),
        ({"target": "sm_90"}, True),
        ({"degraded": 0}, True),
        ({"warnings": []}, True),
        ({"features": ["new"]}, True),
        ({"limits": {}}, True),
        ({"shape": [64, 8, 16, 1]}, True),
        ({"remedy": None}, True),
        ({"required": ["gpu", "toolkit"]}, True),
    ],
)
def test_what_counts_as_a_break(change, is_break):
    answer = {
        "target": "sm_90a",
        "degraded": False,
        "warnings": ["Said."],
        "features": ["tma"],
        "limits": {"tmem_columns": 0},
        "shape": [64, 8, 16],
        "remedy": "Do this.",
        "required": ["gpu"],
    }
    assert any(breaks(promised(answer), answer | change)) == is_break

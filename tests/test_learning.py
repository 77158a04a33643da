"""`verify --learn` loses nothing of the user's, and records nothing that ptxas did not say."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import shipped
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import archroute
from archroute._database import document, overlay
from archroute._database.amending import amended
from archroute._verify import learn

MAJOR = shipped.numbers(shipped.NEWEST_WHEEL)[0] + 5
MINE = """\
# Our lab's boards.
format: 1
sources:
  mine: {kind: hardware, detail: "deviceQuery, für uns"}  # in March

architectures:
  # The prototype.
  "9.0":
    products: [Prototype 7]   # do not ship
    evidence: {products: [mine]}
# The end.
"""


def future_ptxas(folder, minor, before_assembling=""):
    """A ptxas of a release that the database lacks, which has sm_90 and takes every probe."""
    path = folder / f"ptxas{minor}"
    path.write_text(f"""#!/bin/sh
case "$1" in
  --version) echo 'ptxas: release {MAJOR}.{minor}, V{MAJOR}.{minor}.1';;
  --help) echo "'sm_90'";;
  --input-as-string) echo "current version is '9.5'";;
  --gpu-name*) :; {before_assembling}
esac
""")
    path.chmod(0o755)
    return path


def releases(file):
    return set(yaml.safe_load(file.read_bytes())["releases"])


def is_within(old, new):
    """Whether `new` is `old` with text inserted."""
    rest = iter(new)
    return all(character in rest for character in old)


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.yaml").write_text(MINE, encoding="utf-8")
    return tmp_path / "mine.yaml"


@pytest.mark.oracle  # for its time alone
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_two_learns_in_a_row_keep_every_character(mine, tmp_path, encoding, line_end):
    mine.write_text(MINE, encoding=encoding, newline=line_end)
    for minor in (1, 2):
        archroute.verify(future_ptxas(tmp_path, minor), learn=mine)
    text = mine.read_bytes().decode("utf-8-sig")
    assert releases(mine) == {f"{MAJOR}.1", f"{MAJOR}.2"}
    assert is_within(MINE.replace("\n", line_end), text)
    assert text.count("\n") == text.count(line_end)
    assert "[Prototype 7]   # do not ship" in text


@pytest.mark.oracle
def test_runs_that_overlap_both_count(mine, tmp_path):
    def learn_from(minor):
        both_began = f"[ -e {tmp_path}/began1 -a -e {tmp_path}/began2 ]"
        wait = f"touch {tmp_path}/began{minor}; until {both_began}; do sleep 0.02; done"
        archroute.verify(future_ptxas(tmp_path, minor, wait), learn=mine)

    with ThreadPoolExecutor() as pool:
        list(pool.map(learn_from, (1, 2)))
    assert releases(mine) == {f"{MAJOR}.1", f"{MAJOR}.2"}
    assert not list(tmp_path.glob("*.lock"))


@pytest.mark.oracle
def test_an_edit_during_the_run_is_kept(mine, tmp_path):
    edited = MINE + 'features:\n  late: {description: New, probe: "exit;", evidence: [mine]}\n'
    (tmp_path / "edited").write_text(edited, encoding="utf-8")
    found = archroute.verify(future_ptxas(tmp_path, 1, f"cp {tmp_path}/edited {mine}"), learn=mine)
    assert is_within(edited, mine.read_text(encoding="utf-8"))
    assert releases(mine) == {f"{MAJOR}.1"}
    assert "late" not in found.learned["features"]  # its probe was never assembled


@pytest.mark.oracle
def test_so_is_an_edit_at_the_last_moment(mine, tmp_path, monkeypatch):
    def edit_meanwhile(*arguments, real=learn.learn):
        mine.write_text(MINE + "# Late.\n", encoding="utf-8")
        return real(*arguments)

    monkeypatch.setattr(learn, "learn", edit_meanwhile)
    archroute.verify(future_ptxas(tmp_path, 1), learn=mine)
    assert "# Late." in mine.read_text(encoding="utf-8")
    assert releases(mine) == {f"{MAJOR}.1"}


REFUSAL = "echo 'ptxas probes.ptx, line 4; error   : Feature not supported on .target'"


@pytest.mark.parametrize(
    ("breakdown", "cause"),
    [
        ("kill -9 $$", "signal 9"),
        (f"{REFUSAL}; kill -11 $$", "signal 11"),
        (f"{REFUSAL}; exit 137", "status 137"),  # from a script around it
        ("exit 1", "status 1"),
        # As ptxas 11.8 and 13.5 word these.
        ("echo 'ptxas fatal   : Memory allocation failure'; exit 255", "Memory allocation"),
        ("echo 'ptxas fatal   : Internal error: writing file'; exit 255", "writing file"),
    ],
)
@pytest.mark.parametrize("when", ["tcgen05", "empty"])
def test_a_ptxas_that_breaks_down_teaches_nothing(mine, tmp_path, when, breakdown, cause):
    path = future_ptxas(tmp_path, 1, f'if grep -q {when} "$2"; then {breakdown}; fi')
    with pytest.raises(archroute.Unavailable, match=cause):
        archroute.verify(path, learn=mine)
    assert mine.read_text(encoding="utf-8") == MINE
    assert sorted(os.listdir(tmp_path)) == ["mine.yaml", "ptxas1"]


def test_nor_does_one_that_is_killed_as_it_lists_its_targets(mine, tmp_path):
    path = future_ptxas(tmp_path, 1)
    path.write_text(path.read_text().replace("'sm_90'\"", "'sm_90'\"; kill -9 $$"))
    with pytest.raises(archroute.InvalidInput, match="killed"):
        archroute.verify(path, learn=mine)


WORDS = st.sampled_from(["a", "b", "12.10", "two\nlines", "x: y", "é"])
LISTS = st.lists(WORDS | st.dictionaries(WORDS, WORDS, max_size=2), max_size=2)
# As in an overlay, a key always holds the same kind of value.
INNER = st.fixed_dictionaries({}, optional={"12.10": WORDS, "b": WORDS, "list": LISTS})
FILES = st.fixed_dictionaries({"map": INNER}, optional={"a": WORDS, "list": LISTS, "z": INNER})


def unordered(value):
    if isinstance(value, dict):
        return sorted((key, unordered(item)) for key, item in value.items())
    return sorted({repr(unordered(item)) for item in value}) if isinstance(value, list) else value


@settings(max_examples=100)
@given(FILES, FILES, st.sampled_from([None, True, False]), st.sampled_from([None, "|", '"']))
def test_any_layout_is_added_to_as_an_overlay_is_merged(old, new, flow, quotes):
    text = yaml.safe_dump(old, default_flow_style=flow, default_style=quotes, allow_unicode=True)
    result = amended(document.parse("f", f"# top\n{text}\n# end".encode()), new)
    assert unordered(yaml.safe_load(result)) == unordered(overlay.merge(old, new))
    assert (result[:5], result[-5:]) == ("# top", "# end")


def test_a_heading_with_nothing_under_it_is_filled():
    result = amended(
        document.parse("f", b"releases:  # none yet\nb: []\n"), {"releases": {"a": "x"}}
    )
    assert result == "releases: {a: x}  # none yet\nb: []\n"

import json
import os
import shutil
from pathlib import Path

import oracles
import pytest
import shipped
import yaml

import archroute
from archroute import route
from archroute._database import document, snapshot
from archroute._database.database import current_database
from archroute._host import ptxas
from archroute._model.target import Target
from archroute._verify.measure import Prober


@pytest.mark.oracle
@pytest.mark.parametrize("release", oracles.CI_RELEASES)
def test_the_database_agrees_with_the_real_ptxas(cli, release):
    done = cli("verify", "--fetch", release, "--json")
    (result,) = done.json()["toolkits"]
    assert (done.status, result["mismatches"]) == (0, [])
    assert result["targets"] == len(oracles.listed_targets(release))
    assert result["cells"] >= 60 * result["targets"]
    assert release != shipped.NEWEST_WHEEL or result["unchecked_cells"] == 0


PLANTED = """format: 1
architectures:
  8.6: {targets: {sm_86: {ptx: 7.0}}}
  12.0: {targets: {sm_120: {since: 12.6, ptx: 8.5}}}
features:
  wgmma: {support: {sm_89: 8.0}}
  tma: {exceptions: [{toolkits: [12.6], targets: [sm_90a], ptx: null}]}
  elect: {support: {sm_90: 7.8}}
  redux: {support: {sm_80: 7.1}}
  cp_async: {probe: "cp.asink.ca.shared.global [%r0], [%d0], 16;"}
  nowhere: {description: Never supported, probe: "add.s32 %r0 %r1;", evidence: [ptxas]}
  unnoted:
    description: Draws an advisory
    support: {sm_80: 7.1}
    probe: mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16
      {%r0..1}, {%r2..3}, {%r4..5}, {%r0..1}, %r6, 0;
    evidence: [ptxas]
"""


@pytest.mark.oracle
def test_planted_errors_of_every_kind_are_caught(cli, overlay, on_path):
    overlay(PLANTED)
    on_path("12.6")
    done = cli("verify", "--json")
    found = {
        tuple(m[key] for key in ("kind", "feature", "target", "database", "ptxas"))
        for m in done.json()["toolkits"][0]["mismatches"]
    }
    assert done.status == 1
    assert found >= {
        ("target", None, "sm_86", "7.0", "7.1"),
        ("target", None, "sm_120", "8.5", None),
        ("feature", "wgmma", "sm_89", "8.0", None),
        ("feature", "tma", "sm_90a", None, "8.0"),
        ("feature", "elect", "sm_90", "7.8", "8.0"),
        ("feature", "redux", "sm_80", "7.1", "7.0"),
        ("probe", "cp_async", None, None, None),
        ("probe", "nowhere", None, None, None),
        ("advisory", "unnoted", "sm_80", None, None),
    }
    assert (
        "wgmma on sm_89: the database says PTX 8.0, and ptxas says unsupported" in cli("verify").out
    )


@pytest.mark.oracle
def test_probes_in_one_module_do_not_disturb_each_other():
    """For sm_80, ptxas 13.0 also blames lines of its own built-in routines."""
    db = current_database()
    statements = {name: entry["probe"][0] for name, entry in db.features.items()}
    path = oracles.ptxas("13.0")
    target, version = Target.of("sm_80"), ptxas.newest_ptx(path)
    together = Prober(path, statements).assemble(target, version, list(statements))
    alone = {
        n
        for n in statements
        if Prober(path, {n: statements[n]}).assemble(target, version, [n]).errors
    }
    assert set(together.errors) == alone


def without(value, unwanted, under=None):
    """`unwanted` gets a name and the key that it is under: 13.0 may be a GPU or a toolkit."""
    if isinstance(value, dict):
        return {
            key: without(item, unwanted, key)
            for key, item in value.items()
            if not unwanted(key, under)
        }
    if isinstance(value, list):
        return [
            without(item, unwanted, under)
            for item in value
            if not (isinstance(item, str) and unwanted(item, under))
        ]
    return value


@pytest.mark.oracle
def test_newer_toolkits_and_a_gpu_are_learned_back(cli, tmp_path, monkeypatch):
    questions = [
        (g, t, p)
        for g in ("10.7", "10.3", "12.1", "9.0")
        for t in ("13.3", "13.4", "13.5")
        for p in ("device", "family", "forward")
    ]

    def answers():
        archroute.refresh()
        routes = [route(gpu, toolkit=toolkit, portability=p) for gpu, toolkit, p in questions]
        return [
            (r.target, r.pipeline, r.ptx_version, r.min_ptx_version, r.features) for r in routes
        ]

    expected = answers()
    folder = shutil.copytree(snapshot.FOLDER, tmp_path / "data")
    facts = document.read(str(folder / "targets.yaml")).content
    # All that came after CUDA 13.3 is forgotten.
    later = {name for name in facts["releases"] if shipped.numbers(name) > (13, 3)}
    gpus, targets = set(), set()
    for gpu, entry in facts["architectures"].items():
        if all(target["since"] in later for target in entry["targets"].values()):
            gpus.add(gpu)
            targets.update(entry["targets"])
    facts = without(
        facts,
        lambda name, under: (
            name in targets or name in (gpus if under in ("architectures", "where") else later)
        ),
    )
    for feature in facts["features"].values():
        feature["support"] = {
            t: v for t, v in feature["support"].items() if shipped.numbers(v) <= (9, 3)
        }
    (folder / "targets.yaml").write_text(yaml.safe_dump(facts, sort_keys=False))
    monkeypatch.setattr(snapshot, "FOLDER", str(folder))
    assert answers() != expected

    learned = tmp_path / "learned.yaml"
    monkeypatch.setenv("ARCHROUTE_DATA", str(learned))
    assert cli("verify", "--ptxas", oracles.ptxas("13.5"), "--learn", learned).status == 0
    learned.write_text(
        learned.read_text().replace("  '10.7':\n", "  '10.7':\n    name: Mine  # by hand\n")
    )
    cli("verify", "--ptxas", oracles.ptxas("13.4"), "--learn", learned)
    assert answers() == expected
    assert archroute.architecture("10.7").name == "Mine"
    assert "name: Mine  # by hand" in learned.read_text()
    assert set(route("10.7").limits.values()) == {None}


@pytest.mark.oracle
def test_learning_never_damages_the_file(cli, overlay, tmp_path, monkeypatch):
    file = tmp_path / "mine.yaml"
    file.write_text("format: 1\nfeatures: [")
    done = cli("verify", "--ptxas", oracles.ptxas("12.6"), "--learn", file)
    assert (done.status, file.read_text()) == (2, "format: 1\nfeatures: [")

    def disk_full(_):
        raise OSError(28, "No space left on device")

    file.write_text(text := "format: 1\nfeatures: {wgmma: {support: {sm_89: 8.0}}}\n")
    monkeypatch.setattr(os, "fsync", disk_full)
    done = cli("verify", "--ptxas", oracles.ptxas("12.6"), "--learn", file, "--json")
    assert (done.status, file.read_text(), os.listdir(tmp_path)) == (2, text, ["mine.yaml"])
    assert "No space" in json.loads(done.err)["message"]


def test_an_unset_variable_fetches_nothing_and_learns_nothing(cli):
    assert "not a CUDA toolkit" in cli("verify", "--fetch", "").err
    assert "no ptxas on this host" in cli("verify", "--learn", "").err


def test_with_no_ptxas_it_says_how_to_get_one(cli):
    done = cli("verify")
    assert done.status == 2
    assert "--fetch" in done.err


@pytest.mark.oracle
def test_the_library_gives_what_the_command_gives(cli, tmp_path):
    path = Path(oracles.ptxas("12.6"))
    found = archroute.verify(path, fetch="12.6", learn=tmp_path / "mine.yaml", jobs=2)
    assert ([result.path for result in found.toolkits], found.learned) == ([str(path)], {})
    assert (
        found.to_dict()
        == cli("verify", "--ptxas", path, "--learn", tmp_path / "b", "--json").json()
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"jobs": 0}, "jobs is 0"),
        ({"jobs": "2"}, "jobs is '2'"),
        ({"learn": 7}, "not a path"),
        ({"learn": ""}, "not a path"),
        ({"ptxas": 7}, "not the path of a ptxas"),
        ({"ptxas": False}, "not the path of a ptxas"),
        ({"ptxas": ["/no/such,ptxas"]}, "no ptxas at '/no/such,ptxas'"),
        ({"fetch": "12.7"}, "no CUDA 12.7"),
        ({"fetch": ""}, "not a CUDA toolkit"),
        ({"fetch": ["12.8", " "]}, "not a CUDA toolkit"),
    ],
)
def test_the_library_explains_bad_arguments(arguments, cause):
    with pytest.raises(archroute.InvalidInput, match=cause):
        archroute.verify(**arguments)

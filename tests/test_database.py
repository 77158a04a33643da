import copy
import shutil
from pathlib import Path

import oracles
import pytest
import shipped

import archroute
from archroute import InvalidInput, route
from archroute._database import database, snapshot
from archroute._regenerate import generated_files

GPU = shipped.unknown_sibling(12)
PLAIN, SPECIFIC = shipped.target(GPU), shipped.target(GPU, "a")
NEW_GPU = f"""format: 1
architectures:
  {GPU}:
    name: Caf\u00e9
    targets:
      {PLAIN}: {{ptx: 9.0, since: 13.0}}
      {SPECIFIC}: {{ptx: 9.0, since: 13.0}}
    products: [Toaster 7090]
    evidence: {{targets: [reports], products: [reports]}}
"""


def test_generated_files_are_current():
    for path, content in generated_files().items():
        assert Path(path).read_bytes() == content, "run python -m archroute._regenerate"


def test_a_database_that_is_handed_over_counts_until_a_refresh():
    facts = copy.deepcopy(database.current_database().facts)
    facts["architectures"]["9.0"]["products"].append("Toaster")
    database.use_database(database.Database(facts))
    assert route("Toaster").target == "sm_90a"
    archroute.refresh()
    with pytest.raises(archroute.InvalidInput):
        route("Toaster")


def test_an_edit_counts_before_the_snapshot_is_regenerated(tmp_path, monkeypatch):
    folder = shutil.copytree(snapshot.FOLDER, tmp_path / "data")
    source = folder / "targets.yaml"
    source.write_text(source.read_text().replace("DGX Spark]", "DGX Spark, Toaster]"))
    monkeypatch.setattr(snapshot, "FOLDER", str(folder))
    assert route("Toaster").target == "sm_121a"


def test_an_architecture_gives_the_evidence_for_its_facts():
    rubin = archroute.architecture("10.7")
    assert rubin.targets == ("sm_107", "sm_107f", "sm_107a")
    assert (rubin.limits["smem_per_block_optin"], rubin.limits["smem_per_block_oversized"]) == (
        232448,
        334848,
    )
    assert [source.kind for source in rubin.evidence["tmem_columns"]] == ["source"]
    assert "hardware" in [
        source.kind for source in archroute.architecture("9.0").evidence["limits"]
    ]


@pytest.mark.parametrize(
    "saved",
    [
        NEW_GPU.encode(),
        NEW_GPU.encode("utf-8-sig"),
        NEW_GPU.encode("utf-16"),
        NEW_GPU.replace("\n", "\r\n").encode(),
    ],
)
def test_an_overlay_adds_a_gpu_however_it_was_saved(overlay, saved):
    overlay(saved)
    found = route("Toaster 7090", toolkit="13.0")
    assert (found.target, found.degraded, found.limits["smem_per_sm"]) == (SPECIFIC, False, None)
    assert archroute.architecture(GPU).name == "Caf\u00e9"
    assert route("GB10", toolkit="13.0").target == "sm_121a"


def test_a_version_is_not_read_as_a_number(overlay):
    overlay("format: 1\nreleases:\n  13.10: {ptx: 9.10, ptxas: 13.10.1, evidence: [ptxas]}\n")
    assert route("GB10", toolkit="13.10").ptx_version == "9.10"
    assert route("GB10", toolkit="13.1").ptx_version == "9.1"


def test_overlays_are_read_once_until_refresh(overlay):
    path = overlay(NEW_GPU)
    assert archroute.architecture(GPU).known
    path.write_text("format: 1\n")
    assert archroute.architecture(GPU).known
    archroute.refresh()
    assert not archroute.architecture(GPU).known


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("", "format: 1"),
        ("format: 2", "line 1.*expected 1"),
        (NEW_GPU.replace("format: 1\n", ""), "format"),
        (
            NEW_GPU.replace("products: [Toaster", "produts: [Toaster"),
            "line 8.*produts: unknown key",
        ),
        (NEW_GPU.replace("a: {ptx: 9.0", "a: {ptx: new"), "line 7.*a version such as"),
        (NEW_GPU.replace(SPECIFIC, "sm_990a"), f"line 7.*not a target of {GPU}"),
        (NEW_GPU.replace(SPECIFIC, PLAIN), "line 7.*given twice"),
        (NEW_GPU.replace("since: 13.0", "since: 11.9"), "line 6.*11.9 is not listed"),
        (NEW_GPU.replace("    name", "\tname"), "line 4"),
        (NEW_GPU.replace(", products: [reports]", ""), "line 3.*how `products` is known"),
        (NEW_GPU + "features:\n  tma: {support: {sm_999: 8.0}}\n", "line 11.*sm_999"),
        (NEW_GPU + "features:\n  tma: {match: ['(']}\n", "line 11.*not a pattern"),
        ("format: 1\npipelines: {new: {feature: tma, description: x}}", "line 2.*last pipeline"),
        ("format: 1\narchitectures: {12.1: {formerly: 10.1}}", "line 2.*two GPUs"),
        (NEW_GPU.replace("a: {ptx: 9.0", "a: {ptx: 9.9"), "line 7.*only up to 9.0"),
        (NEW_GPU.replace("9.0, since: 13.0", "8.6, since: 12.7"), "line 6.*`ptxas`"),
        ("format: 1\na: &a [1]\nb: [*a, *a]", "aliases"),
        ("format: 1\na: " + "[" * 600, "depth|deep"),
        ("format: 1\n#" + "x" * (4 << 20), "limit of 4 MiB"),
        (b"format: 1\n# caf\xe9\n", "UTF-8"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_broken_overlay_is_refused_whole_with_its_place(overlay, cli, text, place):
    path = overlay(text)
    for _ in range(2):
        with pytest.raises(InvalidInput, match=place) as caught:
            route("GB10", toolkit="13.0")
    assert str(path) in caught.value.message
    assert cli("show").status == 2


def test_a_missing_overlay_is_not_ignored(overlay):
    overlay("").unlink()
    with pytest.raises(InvalidInput, match="cannot be read"):
        route("GB10")


def test_an_overlay_of_format_1_opens_whole(overlay):
    overlay((oracles.ROOT / "tests/vectors/overlay_format_1.yaml").read_text())
    found = route("Prototype X1", toolkit="19.1")
    assert (found.target, found.ptx_version, found.limits["smem_per_block_optin"]) == (
        "sm_990a",
        "19.1",
        65536,
    )
    assert {"tensor_memory", "teleport"} <= found.features
    assert "elect" not in found.features
    assert found.caveats["tma"] == "slow: Advisory."

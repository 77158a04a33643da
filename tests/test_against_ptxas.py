"""Routes, rules and caveats, held against the real ptxas, nvlink and nvdisasm."""

import itertools

import oracles
import pytest
import shipped
from oracles import TOOLS_RELEASE

import archroute
from archroute import InvalidInput, NoRoute, retarget_ptx, route
from archroute._database import lookup
from archroute._database.database import current_database
from archroute._model.target import Target
from archroute._routing import compatibility
from archroute._verify import probe

TOOLS_PTX = shipped.ptx_of(TOOLS_RELEASE)
# Best first, and written here rather than taken from the database's probes.
INSTRUCTIONS = {
    "tmem": "tcgen05.mma.cta_group::1.kind::f16 [r1], d1, d2, r2, p0;",
    "wgmma": "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16"
    " {r1, r2, r3, r4}, d1, d2, 1, 1, 1, 0, 0;",
    "mma_v2": "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16"
    " {r1, r2}, {r3, r4}, {r5}, {r1, r2};",
    "mma_v1": "mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16"
    " {r1, r2, r3, r4}, {r5, r6}, {r7, r8}, {r1, r2, r3, r4};",
    "fma": "fma.rn.f32 r1, r2, r3, r4;",
}


@pytest.mark.oracle
@pytest.mark.parametrize("release", oracles.CI_RELEASES)
def test_each_routes_pipeline_is_the_best_that_assembles(release):
    routes = {}
    for gpu, portability in itertools.product(shipped.GPUS, ["device", "family", "forward"]):
        try:
            found = route(gpu, ptxas=oracles.ptxas(release), portability=portability)
            routes[found.target] = found
        except NoRoute:
            assert f"sm_{gpu.replace('.', '')}" not in oracles.listed_targets(release)
    assert len(routes) >= 14
    for found in routes.values():
        assembled = (
            pipeline
            for pipeline, instruction in INSTRUCTIONS.items()
            if oracles.assemble(
                release,
                retarget_ptx(oracles.module("6.0", "sm_50", instruction), found),
                *found.flags["ptxas"],
            )[0]
        )
        assert next(assembled) == found.pipeline, found.target


@pytest.mark.oracle
@pytest.mark.parametrize("release", ["12.9", shipped.NEWEST_WHEEL])
def test_the_ptx_rule_is_ptxas(release):
    names = oracles.listed_targets(release)
    real = [
        max((n for n in names if n.rstrip("af") == plain), key=lambda n: n.endswith("a"))
        for plain in names
        if plain[-1].isdigit()
    ]
    db = current_database()
    driver = lookup.driver(db, release)
    for written, gpu in itertools.product([*names, "sm_101a", "sm_101f"], real):
        text = oracles.module(shipped.ptx_of(release), written)
        accepted = bool(oracles.assemble(release, text, "-arch", gpu)[0])
        claimed = compatibility.ptx_runs(db, Target.of(written), Target.of(gpu).capability, driver)
        assert claimed == accepted, (written, gpu)


@pytest.mark.oracle
def test_the_cubin_rule_is_nvlinks(tmp_path):
    names = oracles.listed_targets(TOOLS_RELEASE)
    built = dict.fromkeys(names, TOOLS_RELEASE) | dict.fromkeys(
        ["sm_70", "sm_72", "sm_101", "sm_101f", "sm_101a"], "12.9"
    )
    gpus = [f"{name}a" if f"{name}a" in names else name for name in names if name[-1].isdigit()]
    for name, release in built.items():
        text = oracles.module(shipped.ptx_of(release), name)
        (tmp_path / "in.cubin").write_bytes(oracles.assemble(release, text, "-c", "-arch", name)[0])
        for gpu in gpus:
            done = oracles.run(
                oracles.cuda("nvlink"), "-arch", gpu, "in.cubin", "-o", "out.cubin", cwd=tmp_path
            )
            claimed = compatibility.cubin_links(
                current_database(), Target.of(name), Target.of(gpu).capability
            )
            assert claimed == (done.returncode == 0), (name, gpu, done.stderr)


def caveats(kind):
    features = current_database().features.items()
    return [
        (name, each)
        for name, entry in features
        for each in entry["caveats"]
        if each["kind"] == kind
    ]


def assembled_probe(feature, target):
    text = f".version {TOOLS_PTX}\n.target {target}\n.address_size 64\n"
    return oracles.assemble(
        TOOLS_RELEASE,
        text + probe.kernel("k", current_database().features[feature]["probe"][0]),
        "-arch",
        target,
    )


@pytest.mark.oracle
@pytest.mark.parametrize(
    ("feature", "caveat"), caveats("emulated"), ids=lambda value: str(value)[:20]
)
def test_emulation_is_what_the_disassembly_shows(feature, caveat, tmp_path):
    routes = [route(gpu, toolkit=TOOLS_RELEASE) for gpu in oracles.listed_gpus(TOOLS_RELEASE)]
    for found in (each for each in routes if feature in each.features):
        (tmp_path / "probe.cubin").write_bytes(assembled_probe(feature, found.target)[0])
        native = caveat["native_sass"] in oracles.succeed(
            oracles.cuda("nvdisasm"), "-c", tmp_path / "probe.cubin"
        )
        assert native != ("emulated" in found.caveats.get(feature, "")), found.target


@pytest.mark.oracle
@pytest.mark.parametrize("feature", [name for name, _ in caveats("slow")])
def test_slowness_is_what_ptxas_advises(feature):
    for gpu in oracles.listed_gpus(TOOLS_RELEASE):
        for name, details in archroute.architecture(gpu).target_details.items():
            if feature in details.features and TOOLS_RELEASE in details.toolkits:
                advised = "Advisory" in assembled_probe(feature, name)[1]
                assert advised == ("slow" in details.caveats.get(feature, "")), name


@pytest.mark.oracle
def test_occupancy_limits_are_the_largest_that_ptxas_takes():
    def takes(threads, blocks):
        text = oracles.module(TOOLS_PTX, found.target).replace(
            ") {", f") .maxntid {threads} .minnctapersm {blocks} {{"
        )
        return "out of range" not in oracles.assemble(TOOLS_RELEASE, text, *found.flags["ptxas"])[1]

    for gpu in oracles.listed_gpus(TOOLS_RELEASE):
        found = route(gpu, toolkit=TOOLS_RELEASE)
        threads = max(n * 512 for n in (2, 3, 4, 5) if takes(512, n))
        blocks = max(n for n in (16, 24, 32, 33) if takes(32, n))
        assert (found.limits.threads_per_sm, found.limits.blocks_per_sm) == (threads, blocks), gpu


@pytest.mark.parametrize("encode", [str, lambda text: text.encode("latin-1")])
def test_retargeting_changes_only_the_two_values(encode):
    template = (
        "\xef\xbb\xbf// .target sm_50, caf\xe9\r\n/* .version 1.0\r\n*/ .version\t{}\r\n"
        '.target  {}, debug // sm_80\r\n.file 1 ".target sm_75"\r\n.target texmode_unified, {}'
    )
    before, after = (
        template.format("8.8", "sm_100f", "sm_90a"),
        template.format("9.0", "sm_121a", "sm_121a"),
    )
    assert retarget_ptx(encode(before), route("GB10", toolkit="13.0")) == encode(after)


def test_retargeting_needs_a_whole_module():
    with pytest.raises(InvalidInput, match=r"no readable \.target"):
        retarget_ptx(".version 8.0\n// .target sm_90", route("GB10"))

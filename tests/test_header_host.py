"""The header's host functions, held against the library's answers."""

import json
import re

import oracles
import pytest
import shipped

import archroute
from archroute import InvalidInput, Limits, NoRoute
from archroute._database.database import current_database
from archroute._exports import header

pytestmark = pytest.mark.oracle
NUMBERS = [(major, minor) for major in range(2, 17) for minor in range(10)]
LIMITS = list(Limits.__annotations__)
# Each line of input is a GPU and a toolkit. The toolkit -1 asks the functions that take none.
PROGRAM = r"""
#include <stdio.h>
#include "archroute.h"
int main(void) {
  int major, minor, toolkit;
  while (scanf("%d %d %d", &major, &minor, &toolkit) == 3) {
    int own = toolkit < 0;
    archroute_route_t route =
        own ? archroute_route(major, minor) : archroute_route_with(major, minor, toolkit);
    archroute_limits_t limits = archroute_limits(major, minor);
    const char *target = own ? archroute_target(major, minor) : route.target;
    printf("{\"target\": \"%s\", \"pipeline\": \"%s\", \"ptx\": \"%d.%d\", \"degraded\": %d, "
           "\"ptx_only\": %d, \"features\": {", target ? target : "",
           archroute_pipeline_name(own ? archroute_pipeline(major, minor) : route.pipeline),
           route.ptx_major, route.ptx_minor, route.degraded, route.ptx_only);
    for (int feature = -2, count = 0; feature < ARCHROUTE_NUM_FEATURES + 2; feature++)
      if (own ? archroute_has(major, minor, feature) : archroute_route_has(route, feature))
        printf("%s\"%s\": %d", count++ ? ", " : "", archroute_feature_name(feature),
               own ? archroute_caveats(major, minor, feature)
                   : archroute_route_caveats(route, feature));
    printf("}, \"limits\": [");
    LIMITS
    printf("0]}\n");
  }
  return 0;
}
""".replace("LIMITS", "".join(f'printf("%d, ", limits.{name});' for name in LIMITS))
NOTHING = {"target": "", "pipeline": "none", "ptx": "0.0", "degraded": 0, "ptx_only": 0}


@pytest.fixture
def ask(tmp_path):
    def ask(gpus, *flags, toolkits=(-1,)):
        (tmp_path / "archroute.h").write_text(header.render(current_database()))
        (tmp_path / "ask.c").write_text(PROGRAM)
        checked = ["-std=c99", "-fsanitize=undefined,bounds-strict", "-fno-sanitize-recover"]
        oracles.succeed(oracles.program("gcc"), *checked, *flags, "ask.c", cwd=tmp_path)
        lines = "".join(f"{gpu[0]} {gpu[1]} {each}\n" for each in toolkits for gpu in gpus)
        answers = oracles.succeed(tmp_path / "a.out", input=lines)
        return list(map(json.loads, answers.splitlines()))

    return ask


def cuda_version(release):
    major, minor = shipped.numbers(release)
    return major * 1000 + minor * 10


def expected(gpu, **options):
    try:
        route = archroute.route(gpu, **options)
    except (NoRoute, InvalidInput):
        return {**NOTHING, "features": {}}
    bits = {"emulated": 1, "slow": 2}
    notes = {name: route.caveats.get(name, "") for name in route.features}
    return {
        "target": route.target,
        "pipeline": route.pipeline,
        "ptx": route.ptx_version,
        "degraded": route.degraded,
        "ptx_only": route.output == "ptx",
        "features": {
            name: sum({bits[kind] for kind in re.findall(r"(emulated|slow): ", note)})
            for name, note in notes.items()
        },
    }


def without_limits(answers):
    return [{key: value for key, value in each.items() if key != "limits"} for each in answers]


def test_every_number_under_every_toolkit_gets_the_librarys_route(ask):
    releases = [*map(str, current_database().toolkit_releases), shipped.UNKNOWN_TOOLKIT, "11.4"]
    found = without_limits(ask(NUMBERS, toolkits=list(map(cuda_version, releases))))
    questions = [(gpu, release) for release in releases for gpu in NUMBERS]
    for (gpu, release), answer in zip(questions, found, strict=True):
        assert answer == expected(gpu, toolkit=release), (gpu, release)
    assert sum(bool(answer["target"]) for answer in found) > 1000


def test_a_plain_compiler_answers_for_each_gpus_newest_toolkit(ask):
    assert without_limits(ask(NUMBERS)) == [expected(gpu) for gpu in NUMBERS]


def test_limits_are_the_gpus_or_unknown(ask):
    known = {*shipped.GPUS, "10.1"}
    for gpu, answer in zip(NUMBERS, ask(NUMBERS), strict=True):
        name = "{}.{}".format(*gpu)
        limits = archroute.route(name).limits if name in known else dict.fromkeys(LIMITS)
        values = [-1 if limits[each] is None else limits[each] for each in LIMITS]
        assert answer["limits"][:-1] == values, gpu


@pytest.mark.parametrize(
    "flags",
    [
        ["-DARCHROUTE_TOOLKIT=12080"],
        ["-DCUDART_VERSION=12080"],
        ["-DCUDA_VERSION=12080"],
        ["-D__CUDACC_VER_MAJOR__=12", "-D__CUDACC_VER_MINOR__=8", "-DARCHROUTE_TOOLKIT=13000"],
    ],
)
def test_a_dispatcher_built_with_cuda_12_8_is_offered_no_tcgen05_on_a_b300(ask, flags):
    b200, b300 = ask([(10, 0), (10, 3)], *flags)
    assert (b200["target"], b200["pipeline"], b200["degraded"]) == ("sm_100a", "tmem", 0)
    assert (b300["target"], b300["pipeline"], b300["degraded"]) == ("sm_100", "mma_v2", 1)
    assert "tcgen05_mma" not in b300["features"]


def test_a_dispatcher_for_clangs_kernels_is_offered_only_what_that_clang_builds(ask):
    gpus = [(9, 0), (10, 0), (10, 3), (10, 7), (11, 0)]
    targets = {
        clang: [
            each["target"]
            for each in ask(gpus, "-DARCHROUTE_TOOLKIT=13000", f"-DARCHROUTE_CLANG={clang}")
        ]
        for clang in (19, 21, 22)
    }
    assert targets == {
        19: ["sm_90a", "", "", "", ""],
        21: ["sm_90a", "sm_100a", "sm_100", "sm_100", ""],
        22: ["sm_90a", "sm_100a", "sm_103a", "sm_103", ""],
    }


def test_numbers_that_are_no_gpu_get_nothing(ask):
    odd = [(0, 0), (-1, -1), (9, -1), (9, 10), (8, 5), (99, -1), (-(2**31), 2**31 - 1)]
    odd += [(90, 0), (80, 0), (900, 0), (35, 0), (19, 10)]
    assert without_limits(ask(odd)) == [{**NOTHING, "features": {}}] * len(odd)


def test_an_overlay_counts(ask, overlay):
    overlay(
        "format: 1\narchitectures: {9.0: {limits: {smem_per_sm: 4096}}}\nfeatures:\n  wgmma:\n"
        "    exceptions: [{toolkits: [12.9], targets: [sm_90a], ptx: null}]\n"
    )
    answers = ask([(9, 0)], toolkits=[12080, 12090, 13000])
    assert [each["pipeline"] for each in answers] == ["wgmma", "mma_v2", "wgmma"]
    assert answers[0]["limits"][LIMITS.index("smem_per_sm")] == 4096

import contextlib

import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st

import archroute
from archroute import ArchrouteError, InvalidInput, route


def capability(name):
    return archroute.architecture(name).compute_capability


@pytest.mark.parametrize(
    "name",
    [
        *(
            "12.1",
            "121",
            "sm_121",
            "sm121",
            "SM 12.1",
            "compute_121",
            "sm_121a",
            "SM-121F",
            " 12.1\r\n",
        ),
        *((12, 1), [12, 1], 121, 12.1, "(12, 1)", "12,1", '"sm_121"', "\ufeffGB10", "sm\u2011121"),
        *(
            "GB10",
            "gb-10",
            "DGX Spark",
            "dgx_spark",
            "NVIDIA\u00a0GB10",
            "\uff27\uff22\uff11\uff10",
        ),
    ],
)
def test_every_spelling_of_a_gpu_gives_the_same_route(name):
    assert route(name, toolkit="13.0") == route("12.1", toolkit="13.0")
    assert capability(name) == "12.1"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *[("sm_100", "10.0"), ("sm_90a", "9.0"), (8.6, "8.6"), ("5090", "12.0"), (5090, "12.0")],
        ("RTX 6000 Pro", "12.0"),
        *[("rtx5090", "12.0"), ("A10", "8.6"), ("A100", "8.0"), ("A1000", "8.6"), ("T1000", "7.5")],
        *[
            ("L4", "8.9"),
            ("H20", "9.0"),
            ("RTX 6000D", "12.0"),
            ("RTX A6000", "8.6"),
            ("T4", "7.5"),
        ],
        *[
            ("RTX 6000 Ada", "8.9"),
            ("RTX PRO 6000", "12.0"),
            ("RTX 3050", "8.6"),
            ("Hopper", "9.0"),
        ],
        *[("H100 SXM5 80GB", "9.0"), ("NVIDIA A100-SXM4-40GB MIG 1g.5gb", "8.0"), ("B300", "10.3")],
        *[
            ("GeForce RTX\u2122 4090", "8.9"),
            ("Jetson Thor", "11.0"),
            ("Rubin", "10.7"),
            ("v100", "7.0"),
        ],
    ],
)
def test_names_that_trap_other_tools(name, expected):
    assert capability(name) == expected


def test_every_name_that_nvidias_tools_print():
    for expected, names in oracles.vectors("product_names.json").items():
        for name in names:
            spellings = (name, name.upper(), name.removeprefix("NVIDIA "), name.replace(" ", "-"))
            assert {capability(each) for each in spellings} == {expected}, name


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("RTX 6000", r"Quadro RTX 6000 \(7.5\).*Ada.*12\.0"),
        ("RTX 4500", "ambiguous"),
        ("970", "GTX 970, or 97.0"),
        ("Blackwell", r"10\.0.*12\.1"),
        ("RTX 5099", "RTX 5090"),
        ("NVIDIA Graphics Device", "placeholder"),
        ("80GB", "Unknown GPU"),
        ("NVIDIA", "Unknown GPU"),
        ("", "Unknown GPU"),
        (12, "not a compute capability"),
        ("12.10", "not a compute capability"),
        (-90, "not a compute capability"),
        ((1, 2, 1), "two integers"),
        ("sm_85", "8.6"),
        (True, "not a GPU"),
        ("x" * 201, "longer than 200"),
    ],
)
def test_a_bad_gpu_is_never_guessed(name, hint):
    with pytest.raises(InvalidInput, match=hint) as caught:
        route(name, toolkit="13.0")
    assert isinstance(caught.value, ValueError)


@pytest.mark.parametrize("toolkit", ["12.8.93", "cu128", " CUDA 12.8 ", "V12.8.93", "+cu128", 12.8])
def test_toolkit_spellings(toolkit):
    assert route("B200", toolkit=toolkit) == route("B200", toolkit="12.8")


@pytest.mark.parametrize(
    ("driver", "cuda"),
    [
        *[
            ("13.0", "13.0"),
            ("580.95.05", "13.0"),
            ("580", "13.0"),
            (580, "13.0"),
            ("R570", "12.8"),
        ],
        *[
            ("576.02", "12.9"),
            ("565.57.01", "12.7"),
            (12080, "12.8"),
            ("470.82", "11.4"),
            ("14.1", "14.1"),
        ],
    ],
)
def test_driver_spellings(driver, cuda):
    assert route("A100", toolkit="11.8", driver=driver).driver == cuda


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ({"toolkit": "12.7"}, "no CUDA 12.7"),
        ({"toolkit": "580.95"}, "not a CUDA toolkit"),
        ({"toolkit": "11.4"}, "path of its ptxas"),
        ({"driver": "new"}, "nvidia-smi"),
        ({"max_ptx": "high"}, "not a PTX version"),
        ({"portability": "all"}, "device, family or forward"),
        ({"require": "tma, wgma"}, "Did you mean wgmma"),
        ({"ptxas": "/no/such/ptxas"}, "no ptxas at"),
    ],
)
def test_bad_options(options, hint):
    with pytest.raises(InvalidInput, match=hint):
        route("H100", **options)


ANYTHING = (
    st.text()
    | st.text("0123456789.sm_af-cu ", max_size=8)
    | st.integers()
    | st.floats()
    | st.binary()
    | st.lists(st.integers() | st.text() | st.lists(st.none()), max_size=3)
    | st.dictionaries(st.text(), st.none(), max_size=1)
)


@given(st.sampled_from(["gpu", "toolkit", "driver", "require", "max_ptx", "output"]), ANYTHING)
def test_any_input_gives_a_route_or_an_archroute_error(name, value):
    with contextlib.suppress(ArchrouteError):
        assert route(**{"gpu": "H100", "toolkit": "13.0", name: value}).target.startswith("sm_")

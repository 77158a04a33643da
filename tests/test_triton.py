import itertools
import json
import os
import shutil
import sys
from types import SimpleNamespace

import oracles
import pytest

from archroute import InvalidInput
from archroute.integrations import triton


def with_triton(version):
    return {**os.environ, "PYTHONPATH": str(oracles.wheel(f"triton=={version}"))}


@pytest.mark.oracle
@pytest.mark.parametrize(
    ("version", "gpu", "capability", "release", "variable"),
    [
        ("3.5.1", "gb10", 121, "12.9", "TRITON_PTXAS_PATH"),
        ("3.6.0", "thor", 110, "13.0", "TRITON_PTXAS_BLACKWELL_PATH"),
    ],
)
def test_a_stock_triton_fails_and_the_exports_fix_it(
    version, gpu, capability, release, variable, tmp_path
):
    case = [{"capability": capability, "tile": (64, 32, 32)}]
    stock = oracles.ask_triton(version, "compile_fully", case)
    assert "is not defined for option 'gpu-name'" in stock.stdout + stock.stderr

    env = with_triton(version)
    advice = oracles.run(sys.executable, "-m", "archroute", "env", gpu, env=env)
    assert (advice.returncode, advice.stdout) == (1, "")
    assert "pip install --no-deps nvidia-cuda-nvcc" in advice.stderr
    assert f"=={release}." in advice.stderr

    folder = tmp_path / "it's $(here) `now`"
    folder.mkdir()
    shutil.copy(oracles.ptxas(release), folder)
    env["PATH"] = f"{folder}:{env['PATH']}"
    dump = "import json, os; print(json.dumps(dict(os.environ)))"
    shell = f'eval "$("$0" -m archroute env {gpu})"; "$0" -c "{dump}"'
    exported = json.loads(oracles.succeed("sh", "-c", shell, sys.executable, env=env))
    changed = {name: value for name, value in exported.items() if name.startswith("TRITON")}
    assert changed == {variable: str(folder / "ptxas")}
    fixed = oracles.ask_triton(version, "compile_fully", case, changed)
    assert f".target sm_{capability}a" in fixed.answers[0]["ptx"]


@pytest.mark.oracle
@pytest.mark.parametrize("gpu", ["gb10", "thor", "h100", "a100"])
def test_the_newest_triton_is_left_alone(gpu, on_path):
    on_path(oracles.TOOLS_RELEASE)
    done = oracles.run(
        sys.executable, "-m", "archroute", "env", gpu, env=with_triton(oracles.NEWEST_TRITON)
    )
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.oracle
def test_the_python_call_also_suits_the_driver(on_path, monkeypatch):
    monkeypatch.syspath_prepend(oracles.wheel(f"triton=={oracles.NEWEST_TRITON}"))
    on_path("13.0", "12.9")
    monkeypatch.setenv("TRITON_PTXAS_BLACKWELL_PATH", "/gone/ptxas")
    found = triton.configure("H100", driver="570")
    assert dict(found.variables) == {"TRITON_PTXAS_BLACKWELL_PATH": oracles.ptxas("12.9")}
    assert os.environ["TRITON_PTXAS_BLACKWELL_PATH"] == oracles.ptxas("12.9")
    assert not triton.configure("H100", driver="570").variables


def config(tile, warps, stages):
    blocks = dict(zip(("BLOCK_M", "BLOCK_N", "BLOCK_K"), tile, strict=True))
    return SimpleNamespace(kwargs=blocks, num_warps=warps, num_stages=stages, num_ctas=1)


def kept(case):
    tensor = SimpleNamespace(dtype=case["dtype"], data_ptr=lambda: 4096)
    arguments = {"a": tensor, "b": tensor, "size": 4096 if case.get("aligned", True) else 4095}
    configs = [config((16, 16, 16), 4, 1), config(case["tile"], case["warps"], case["stages"])]
    return len(triton.early_config_prune(case["capability"])(configs, arguments, grid=None)) == 2


@pytest.mark.oracle
@pytest.mark.parametrize(("capability", "smem_limit"), [(90, 232448), (100, 232448), (120, 101376)])
def test_pruning_agrees_with_tritons_own_figures(capability, smem_limit):
    tiles = [
        (32, 256, 128),
        (64, 64, 128),
        (128, 128, 64),
        (128, 128, 128),
        (128, 256, 64),
        (256, 128, 64),
    ]
    plain = [
        {"tile": tile, "stages": stages} for tile, stages in itertools.product(tiles, (2, 3, 4, 5))
    ]
    plain += [{"tile": (256, 512, 32), "stages": 2}]
    # Triton gives these fewer buffers than `num_stages` suggests.
    awkward = [
        {"tile": (128, 128, 128), "stages": 4, "aligned": False},
        {"tile": (128, 128, 128), "stages": 4, "warps": 16},
        {"tile": (128, 128, 128), "stages": 8, "dtype": "i8", "b_k_major": False},
        {"tile": (128, 256, 128), "stages": 5, "dtype": "fp8e5", "b_k_major": False},
        {"tile": (128, 128, 64), "stages": 4, "dtype": "fp32", "b_k_major": False},
    ]
    cases = [
        {"capability": capability, "dtype": "fp16", "warps": 8} | each for each in plain + awkward
    ]
    fits = [
        used["shared"] <= smem_limit and used["tmem_size"] <= 512
        for used in oracles.triton("resources", cases)
    ]
    assert [case for case, fit in zip(cases, fits, strict=True) if fit and not kept(case)] == []
    assert [kept(case) for case in cases[: len(plain) - 1]] == fits[: len(plain) - 1]
    assert not all(fits)
    assert capability != 100 or not kept(cases[len(plain) - 1])  # too large for tensor memory alone


def test_pruning_keeps_the_nearest_miss_and_explains_unknown_names():
    configs = [config((256, 256, 256), 8, 5), config((256, 256, 128), 8, 5)]
    prune = triton.early_config_prune("GB10", dtype="bf16")
    assert prune(configs, {}) == configs[1:]
    configs[0].kwargs = {"BM": 16, "BN": 16, "BK": 16}
    with pytest.raises(InvalidInput, match="block_names"):
        prune(configs, {})
    assert (
        triton.early_config_prune("GB10", dtype="bf16", block_names=("BM", "BN", "BK"))(
            configs[:1], {}
        )
        == configs[:1]
    )


@pytest.mark.oracle
def test_no_ptxas_is_offered_to_a_triton_that_cannot_use_it(on_path):
    on_path(oracles.TOOLS_RELEASE)
    variables = {"TRITON_PTXAS_BLACKWELL_PATH": oracles.ptxas(oracles.TOOLS_RELEASE)}
    case = [{"capability": 107, "tile": (64, 16, 16)}]
    assert oracles.ask_triton("3.6.0", "compile_fully", case, variables).returncode != 0
    done = oracles.run(sys.executable, "-m", "archroute", "env", "10.7", env=with_triton("3.6.0"))
    assert (done.returncode, done.stdout) == (1, "")
    assert "triton>=" in done.stderr

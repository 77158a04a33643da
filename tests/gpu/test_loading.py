"""What `check` says of real libraries and of the driver's variables, against a real driver."""

import json
import mmap
import os
import random
import site
import struct
import sys
from collections import defaultdict
from pathlib import Path

import oracles
import pytest
from oracles import loadable

import archroute

pytestmark = [pytest.mark.gpu, pytest.mark.oracle, pytest.mark.usefixtures("driver")]
FATBIN_HEADER = struct.pack("<IHH", 0xBA55ED50, 1, 16)
EACH_KIND = 25
LOAD = """import json, pathlib, sys
from oracles.driver import Driver
driver = Driver()
paths = map(pathlib.Path, json.load(sys.stdin))
print(json.dumps([driver.load(path.read_bytes()) for path in paths]))"""


def by_the_driver(paths, **variables):
    env = {**os.environ, "CUDA_MODULE_LOADING": "EAGER", **variables}
    names = json.dumps(list(map(str, paths)))
    printed = oracles.succeed(
        sys.executable, "-c", LOAD, input=names, env=env, cwd=oracles.ROOT / "tests"
    )
    return dict(zip(paths, json.loads(printed), strict=True))


def by_check(path):
    report = archroute.check(path)
    if report.verdict in ("native", "jit"):
        return None
    return report.problems[0].driver_error if report.verdict == "fails" else report.verdict


def kept_as_data(library):
    """The fatbins outside nvcc's own sections, cut by readelf and their size field."""
    sections = oracles.run(oracles.program("readelf"), "-SW", library).stdout
    rows = (line.partition("]")[2].split() for line in sections.splitlines())
    ranges = [
        row[3:5] for row in rows if row and row[0] in (".rodata", ".data", ".lrodata", ".ldata")
    ]
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        for offset, size in ranges:
            position, end = int(offset, 16), int(offset, 16) + int(size, 16)
            while (start := data.find(FATBIN_HEADER, position, end)) >= 0:
                position = start + 16 + struct.unpack_from("<Q", data, start + 8)[0]
                if position <= end:
                    yield data[start:position]


def test_embedded_fatbins_of_the_installed_libraries(tmp_path):
    kinds = defaultdict(list)
    for folder in site.getsitepackages():
        for library in Path(folder).rglob("*.so*"):
            if library.is_file() and not library.is_symlink() and library.stat().st_size:
                for fatbin in kept_as_data(library):
                    if images := archroute.check(fatbin).images:
                        kinds[library.name, images].append(fatbin)
    if not kinds:
        pytest.skip("no installed library keeps fatbins as data")
    paths = []
    for (name, _), fatbins in kinds.items():
        for fatbin in random.Random(0).sample(fatbins, min(len(fatbins), EACH_KIND)):
            paths.append(tmp_path / f"{name}.{len(paths)}")
            paths[-1].write_bytes(fatbin)
    real = by_the_driver(paths)
    loaded = list(real.values()).count(None)
    print(f"{len(real)} fatbins of {len({name for name, _ in kinds})} libraries; {loaded} load")
    # The driver took an image of these, which cuSPARSE links with its caller's functions.
    unlinked = {path: None for path, error in real.items() if error == "CUDA_ERROR_NOT_FOUND"}
    print(f"{len(unlinked)} more await linking")
    assert {path: by_check(path) for path in paths} == real | unlinked


@pytest.mark.parametrize(
    "variables",
    [
        {"CUDA_FORCE_PTX_JIT": "1"},
        {"CUDA_DISABLE_PTX_JIT": "1"},
        {"CUDA_FORCE_PTX_JIT": "1", "CUDA_DISABLE_PTX_JIT": "1"},
        {"CUDA_FORCE_PTX_JIT": "0", "CUDA_DISABLE_PTX_JIT": "0"},
    ],
    ids=str,
)
def test_the_drivers_variables(variables, monkeypatch):
    own = archroute.route().compute_capability.replace(".", "")
    names = [f"cuda13.0_sm_{own}.cubin", f"sass{own}.fatbin", "ptx9.0_sm_80.ptx", "ptx80.fatbin"]
    paths = [loadable.file(name) for name in [*names, f"sass{own}_ptx80.fatbin"]]
    real = by_the_driver(paths, CUDA_CACHE_DISABLE="1", **variables)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert {path: by_check(path) for path in paths} == real

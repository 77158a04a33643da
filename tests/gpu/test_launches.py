"""`list_kernels` and `occupancy` against a real driver."""

import contextlib
import itertools
import mmap
import random
import site
import struct
from pathlib import Path

import oracles
import pytest
from oracles import resources

import archroute
from archroute.kernel import occupancy

pytestmark = [pytest.mark.gpu, pytest.mark.oracle]
FATBIN_HEADER = struct.pack("<IHH", 0xBA55ED50, 1, 16)
FATBINS_TRIED = 30


@pytest.fixture(scope="module")
def cubin(driver, tmp_path_factory):
    route, folder = archroute.route("cuda:0"), tmp_path_factory.mktemp("launches")
    (folder / "k.ptx").write_text(resources.module(route.ptx_version, route.target))
    command = [oracles.program("ptxas"), "-arch", route.target, "k.ptx", "-o", "k.cubin"]
    oracles.succeed(*command, cwd=folder)
    return (folder / "k.cubin").read_bytes()


def differences(driver, image):
    """Between the list and the driver, and how many kernels there were."""
    listed, functions = archroute.list_kernels(image), driver.functions(image)
    assert {each.name for each in listed if each.status == "native"} == set(functions)
    found = []
    for kernel in listed:
        function = functions[kernel.name]
        real = driver.figures(function)
        real["blocks_per_sm"] = driver.blocks_per_sm(function, kernel.threads)
        if kernel.required_threads:  # the attribute leaves .reqntid out, and a launch obeys it
            real["max_threads"] = min(real["max_threads"], kernel.required_threads)
        if kernel.stack_bytes is None:
            del real["stack_bytes"]
        ours = {name: getattr(kernel, name) for name in real}
        if ours != real:
            found.append((kernel.name[:60], ours, real))
    return found, len(listed)


def is_native(image):
    with contextlib.suppress(archroute.InvalidInput):  # other data can look like a header
        return archroute.check(image).verdict == "native"
    return False


def test_each_figure_is_the_drivers(driver, cubin):
    assert differences(driver, cubin) == ([], len(resources.KERNELS))


@pytest.mark.parametrize(
    "pattern",
    [
        "torch/lib/libtorch_cuda.so",
        "nvidia/*/lib/libcublas.so*",
        "nvidia/*/lib/libcudnn_engines_pre*",
    ],
)
def test_real_kernels_have_the_drivers_figures(driver, pattern):
    sites = map(Path, site.getsitepackages())
    library = next((f for s in sites for f in s.glob(pattern)), None)
    if library is None:
        pytest.skip(f"{pattern} is not installed")
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        places, end = [], 0
        while (start := data.find(FATBIN_HEADER, end)) >= 0:
            end = start + 16 + struct.unpack_from("<Q", data, start + 8)[0]
            places.append(slice(start, end))
        random.Random(0).shuffle(places)
        images = (data[place] for place in places)
        native = list(itertools.islice(filter(is_native, images), FATBINS_TRIED))
    found, counts = zip(*(differences(driver, image) for image in native), strict=True)
    print(f"{sum(counts)} kernels of {len(native)} fatbins")
    assert sum(counts) > len(native) > 0
    assert list(itertools.chain(*found))[:20] == []


def tried(driver, function, threads, dynamic_smem):
    """The blocks that the driver counts, if it takes the launch."""
    driver.opt_in(function, 0)
    with contextlib.suppress(OSError):
        driver.opt_in(function, dynamic_smem)
    if driver.launches(function, (threads, 1, 1), dynamic_smem):
        return driver.blocks_per_sm(function, threads, dynamic_smem)
    return 0


def test_occupancy_and_its_lifts_are_the_drivers(driver, cubin):
    functions, wrong, outcomes = driver.functions(cubin), [], set()
    most = archroute.route("cuda:0").limits.smem_per_block_optin
    sizes = [0, 1, 7000, 49152, most // 2 - 20000, most - 20000, most - 19999, most, most + 1]
    for kernel in (each for each in archroute.list_kernels(cubin) if not each.required_threads):
        names = ("registers", "static_smem", "max_threads", "barriers")
        own = {name: getattr(kernel, name) for name in names}
        for threads, size in itertools.product([1, 33, 64, 100, 101, 384, 385, 768, 1024], sizes):
            launch = {"threads": threads, "dynamic_smem": size}
            answer = occupancy("cuda:0", **own, **launch)
            claims = [(launch, answer.blocks_per_sm)] + [
                (launch | dict(lift.change), lift.blocks_per_sm)
                for lift in answer.lifts
                if lift.change.keys() <= launch.keys()  # the others need another kernel
            ]
            for asked, blocks in claims:
                outcomes.add(real := tried(driver, functions[kernel.name], **asked))
                if real != blocks:
                    wrong.append((kernel.name, asked, blocks, real))
    assert wrong[:20] == []
    assert {0, 1, 2} < outcomes


@pytest.mark.parametrize(
    ("name", "size"), [("plain", 49152), ("plain", 49153), ("shared", 29152), ("shared", 29153)]
)
def test_the_opt_in_is_needed_just_where_it_is_said_to_be(driver, cubin, name, size):
    (kernel,) = (each for each in archroute.list_kernels(cubin) if each.name == name)
    own = {"registers": kernel.registers, "static_smem": kernel.static_smem}
    answer = occupancy("cuda:0", threads=32, dynamic_smem=size, **own)
    is_said = any(each.code == "smem_opt_in_needed" for each in answer.notices)
    assert is_said != driver.launches(driver.functions(cubin)[name], (32, 1, 1), size)


@pytest.mark.parametrize("block", [(32, 4, 1), (32, 2, 1), (32, 8, 1)])
def test_a_required_block_is_the_only_one_that_launches(driver, cubin, block):
    listed = archroute.list_kernels(cubin, threads=block[0] * block[1])
    (exact,) = (each for each in listed if each.name == "exact")
    assert bool(exact.blocks_per_sm) == driver.launches(driver.functions(cubin)["exact"], block)

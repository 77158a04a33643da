"""Each framework's real objects on a real GPU, held against what the framework itself says.

Each program has a process of its own, so that it can tell whether CUDA was started.
"""

import importlib.util
import json
import sys

import oracles
import pytest

pytestmark = [pytest.mark.gpu, pytest.mark.oracle]
PRELUDE = """import ctypes, os, archroute
from archroute import detect, route
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
def cuda_has_started():
    return ctypes.CDLL("libcuda.so.1").cuDeviceGetCount(ctypes.byref(ctypes.c_int())) == 0
def has_context():
    flags, active = ctypes.c_uint(), ctypes.c_int()
    state = ctypes.CDLL("libcuda.so.1").cuDevicePrimaryCtxGetState
    return state(0, ctypes.byref(flags), ctypes.byref(active)) == 0 and bool(active.value)
def is_gpu_0(*objects, capability):
    for held in objects:
        assert route(held) == route("cuda:0"), type(held)
        assert route(held).capability == tuple(capability) and route(held).driver, type(held)
        assert archroute.architecture(held) == archroute.architecture("cuda:0"), type(held)
        assert archroute.plan(held) == archroute.plan([held]) == archroute.plan("cuda:0")
        assert archroute.check_arch_list("%d.%d" % tuple(capability), held).verdict == "native"
        assert detect().device(held).cuda_index == 0, type(held)
def is_refused(held, cause):
    for ask in (route, archroute.plan):
        try:
            ask(held)
        except archroute.InvalidInput as error:
            assert cause in str(error), error
        else:
            raise AssertionError(type(held))
"""
PROGRAMS = {
    "torch": """import gc, weakref, torch
early = route(torch.device("cuda")), route(torch.device("cuda", 0)), detect().device().sm_count
assert not cuda_has_started() and not torch.cuda.is_initialized()
own = torch.cuda.get_device_properties(0)
capability = torch.cuda.get_device_capability(0)
had_context = has_context()
is_gpu_0(own, torch.device("cuda"), torch.cuda.device(0), capability=capability)
assert has_context() == had_context
device = detect().device(own)
assert (device.sm_count, device.l2_cache_bytes) == (own.multi_processor_count, own.L2_cache_size)
tensor = torch.ones(4, 4, device="cuda")
held = [tensor, torch.nn.Parameter(tensor), tensor.device, torch.cuda.current_stream()]
is_gpu_0(*held, capability=capability)
alive = weakref.ref(tensor)
del tensor, held
gc.collect()
assert alive() is None
is_refused(torch.ones(2), "cpu")
is_refused(torch.ones(2, device="meta"), "meta")
assert route("A100", toolkit=torch.version.cuda).toolkit == torch.version.cuda
assert route("A100", toolkit=torch._C._cuda_getCompiledVersion()).toolkit == torch.version.cuda
for index in range(torch.cuda.device_count()):
    torch.cuda.set_device(index)
    assert detect().device(torch.device("cuda")).cuda_index == index
os.environ["CUDA_VISIBLE_DEVICES"] = ""  # too late to matter to CUDA
archroute.refresh()
assert route(torch.ones(1, device="cuda:0")) == early[0]
""",
    "triton": """import triton
target = triton.runtime.driver.active.get_current_target()
assert route(target).capability == divmod(target.arch, 10) == route().capability
own = triton.runtime.driver.active.utils.get_device_properties(0)
assert detect().device().sm_count == own["multiprocessor_count"]
""",
    "cupy": """import cupy
had_started = cuda_has_started()
route(cupy.cuda.Device(0))
assert cuda_has_started() == had_started and not has_context()
own = cupy.cuda.Device(0)
is_gpu_0(own, cupy.empty((2, 2)), capability=divmod(int(own.compute_capability), 10))
device, said = detect().device(own), own.attributes
assert device.sm_count == said["MultiProcessorCount"]
assert device.l2_cache_bytes == said["L2CacheSize"]
version = cupy.cuda.nvrtc.getVersion()
assert route("A100", toolkit=version).toolkit == "%d.%d" % version
assert route("A100", driver=cupy.cuda.runtime.driverGetVersion()).driver == route().driver
if not said["Integrated"]:  # a copy reads and writes each byte, and comes close to the peak
    source, copy = cupy.empty(1 << 30, "u1"), cupy.empty(1 << 30, "u1")
    start, end, rates = cupy.cuda.Event(), cupy.cuda.Event(), []
    for _ in range(10):
        start.record(), copy.data.copy_from_device_async(source.data, source.nbytes), end.record()
        end.synchronize()
        rates.append(2000 * source.nbytes / cupy.cuda.get_elapsed_time(start, end))
    assert device.memory_bandwidth / 2 < max(rates) < device.memory_bandwidth, (rates, device)
""",
    "jax": """import jax
own, array = jax.devices("gpu")[0], jax.numpy.ones((2, 2))
is_gpu_0(own, array, array.sharding, capability=list(map(int, own.compute_capability.split("."))))
assert detect().device(own).sm_count == own.core_count
is_refused(jax.devices("cpu")[0], "cpu")
is_refused(jax.device_put(array, jax.devices("cpu")[0]), "cpu")
jax.jit(lambda traced: is_refused(traced, "does not tell its GPU"))(array)
array.delete()
is_refused(array, "deleted")
""",
    "cuda.core": """from cuda.core import Device
own = Device(0)
is_gpu_0(own, capability=own.compute_capability)
assert not has_context()
assert detect().device(own).sm_count == own.properties.multiprocessor_count
""",
    "numba": """from numba import cuda
own = cuda.get_current_device()
is_gpu_0(own, cuda.gpus[0], cuda.current_context(), capability=own.compute_capability)
assert detect().device(own).l2_cache_bytes == own.L2_CACHE_SIZE
""",
}


@pytest.mark.usefixtures("driver")
@pytest.mark.parametrize("package", PROGRAMS)
def test_a_frameworks_objects(package):
    if not all(map(importlib.util.find_spec, (package.partition(".")[0], package))):
        pytest.skip(f"{package} is not installed")
    oracles.succeed(sys.executable, "-c", PRELUDE + PROGRAMS[package])


def test_the_figures_are_the_drivers_and_start_no_cuda(driver):
    program = """import json
hardware = detect(hardware=True).device().hardware
assert not cuda_has_started()
print(json.dumps(hardware.to_dict()))"""
    integrated, khz, bits = map(driver.attribute, (18, 36, 37))
    assert json.loads(oracles.succeed(sys.executable, "-c", PRELUDE + program)) == {
        "sm_count": driver.attribute(16),
        "l2_cache_bytes": driver.attribute(38),
        "memory_bandwidth": None if integrated else khz * bits * 250,
    }

"""The objects of frameworks that are too large to fetch, or that cannot be built with no GPU.

They have the real ones' attributes, which tests/gpu/test_held_objects.py tries on a GPU.
"""

from types import SimpleNamespace


class device:
    """torch.device"""

    def __init__(self, text):
        self.text = text

    def __str__(self):
        return self.text


class Tensor:
    def __init__(self, place):
        self.device = device(place)

    def __dlpack__(self):
        raise AssertionError("its data was asked for")

    __iter__ = __repr__ = __dlpack__


class Parameter(Tensor):
    pass


def torch(current=None, hip=None):
    """The module. CUDA has not started until `cuda.current` is set."""

    def current_device():
        assert cuda.current is not None, "this would start CUDA"
        return cuda.current

    cuda = SimpleNamespace(
        current=current,
        current_device=current_device,
        is_initialized=lambda: cuda.current is not None,
    )
    return SimpleNamespace(cuda=cuda, version=SimpleNamespace(hip=hip))


def properties(name, major, minor, uuid="0", arch=None):
    """A CUDA build repeats the name as `gcnArchName`."""
    return SimpleNamespace(name=name, major=major, minor=minor, uuid=uuid, gcnArchName=arch or name)


class JaxDevice:
    def __init__(self, kind, capability=None, index=0, process=0):
        self.device_kind, self.local_hardware_id, self.process_index = kind, index, process
        self.client = SimpleNamespace(process_index=lambda: 0)
        if capability:
            self.compute_capability = capability


class JaxArray:
    __hash__ = None

    def __init__(self, *devices):
        self.devices = devices

    @property
    def device(self):
        if not self.devices:
            raise RuntimeError("Array has been deleted")
        return (
            SimpleNamespace(device_set=set(self.devices)) if self.devices[1:] else self.devices[0]
        )

    def __iter__(self):
        raise AssertionError("its data was asked for")


class Tracer:
    shape = (3,)

"""The real CUDA driver, through ctypes."""

import ctypes


class Driver:
    def __init__(self):
        self.cuda = ctypes.CDLL("libcuda.so.1")
        self.call("cuInit", 0)
        context = ctypes.c_void_p()
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.call("cuCtxSetCurrent", context)

    def call(self, name, *arguments):
        if status := getattr(self.cuda, name)(*arguments):
            text = ctypes.c_char_p()
            self.cuda.cuGetErrorName(status, ctypes.byref(text))
            raise OSError(text.value.decode())

    def integer(self, name, *arguments):
        value = ctypes.c_int()
        self.call(name, ctypes.byref(value), *arguments)
        return value.value

    def attribute(self, key):
        return self.integer("cuDeviceGetAttribute", key, 0)

    def launch(self, image, threads=1, words=1):
        """Run kernel `k` on one zeroed buffer, and return the buffer's 32-bit words."""
        module, kernel, buffer = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_uint64()
        result, size = (ctypes.c_uint32 * words)(), ctypes.c_size_t(4 * words)
        self.call("cuModuleLoadData", ctypes.byref(module), image + b"\0")
        self.call("cuModuleGetFunction", ctypes.byref(kernel), module, b"k")
        self.call("cuMemAlloc_v2", ctypes.byref(buffer), size)
        self.call("cuMemcpyHtoD_v2", buffer, result, size)
        arguments = (ctypes.c_void_p * 1)(ctypes.addressof(buffer))
        self.call("cuLaunchKernel", kernel, 1, 1, 1, threads, 1, 1, 0, None, arguments, None)
        self.call("cuMemcpyDtoH_v2", result, buffer, size)
        self.call("cuMemFree_v2", buffer)
        self.call("cuModuleUnload", module)
        return list(result)

    def functions(self, image):
        """Every kernel of the image, by name. Its module stays loaded."""
        module, name = ctypes.c_void_p(), ctypes.c_char_p()
        self.call("cuModuleLoadData", ctypes.byref(module), image + b"\0")
        count = self.integer("cuModuleGetFunctionCount", module)
        handles, found = (ctypes.c_void_p * count)(), {}
        if count:
            self.call("cuModuleEnumerateFunctions", handles, count, module)
        for function in map(ctypes.c_void_p, handles):
            self.call("cuFuncLoad", function)
            self.call("cuFuncGetName", ctypes.byref(name), function)
            found[name.value.decode()] = function
        return found

    def figures(self, function):
        keys = {"max_threads": 0, "static_smem": 1, "stack_bytes": 3, "registers": 4}
        return {name: self.integer("cuFuncGetAttribute", k, function) for name, k in keys.items()}

    def opt_in(self, function, dynamic_smem):
        self.call("cuFuncSetAttribute", function, 8, dynamic_smem)

    def blocks_per_sm(self, function, threads, dynamic_smem=0):
        size = ctypes.c_size_t(dynamic_smem)
        return self.integer("cuOccupancyMaxActiveBlocksPerMultiprocessor", function, threads, size)

    def launches(self, function, block, dynamic_smem=0):
        """Whether one block, given a null pointer, is taken."""
        null = ctypes.c_uint64()
        arguments = (ctypes.c_void_p * 1)(ctypes.addressof(null))
        shape = (1, 1, 1, *block, dynamic_smem)
        status = self.cuda.cuLaunchKernel(function, *shape, None, arguments, None)
        self.call("cuCtxSynchronize")
        return status == 0

    def load(self, image):
        """The error's name, or None. Lazy loading would put some off until a kernel's first use."""
        module = ctypes.c_void_p()
        try:
            self.call("cuModuleLoadData", ctypes.byref(module), image + b"\0")
        except OSError as error:
            return str(error)
        self.call("cuModuleUnload", module)
        return None

    def outcome(self, image):
        try:
            return "ran" if self.launch(image) == [42] else "wrong result"
        except OSError as error:
            return str(error)

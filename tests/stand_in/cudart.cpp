// The calls that examples/extension/dispatch.cpp makes, for a GPU that the environment describes.
// CAPABILITY is such as "12.1", and LOADS names the kernels that have code for that GPU.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace extension {
const void* tcgen05_kernel() { return "tcgen05"; }
const void* wgmma_kernel() { return "wgmma"; }
const void* block_scaled_kernel() { return "block_scaled"; }
const void* generic_kernel() { return "generic"; }
}  // namespace extension

cudaError_t cudaGetDevice(int* device) { return *device = 0, cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorName(cudaError_t) { return "no image"; }
cudaError_t cudaMalloc(void** memory, size_t size) { return *memory = malloc(size), cudaSuccess; }
cudaError_t cudaFree(void* memory) { return free(memory), cudaSuccess; }
cudaError_t cudaMemset(void* to, int value, size_t size) { return memset(to, value, size), cudaSuccess; }

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind) {
    return memcpy(to, from, size), cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int) {
    int major, minor;
    sscanf(getenv("CAPABILITY"), "%d.%d", &major, &minor);
    *value = which == cudaDevAttrComputeCapabilityMajor ? major : minor;
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, const void* kernel) {
    bool loads = strstr(getenv("LOADS"), static_cast<const char*>(kernel));
    return loads ? cudaSuccess : cudaErrorNoKernelImageForDevice;
}

// It computes nothing, so the example's own check must fail.
cudaError_t cudaLaunchKernel(const void* kernel, dim3, dim3, void**, size_t, cudaStream_t) {
    printf("launched: %s\n", static_cast<const char*>(kernel));
    return cudaSuccess;
}

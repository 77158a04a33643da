#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>

#include "archroute.h"
#include "kernels.h"

namespace extension {
namespace {

constexpr int NO_FEATURE = -1;

struct Candidate {
    const char* name;
    int feature;
    const void* (*address)();
};

// The best first. CMake leaves out a kernel that none of its GPUs can run.
const Candidate CANDIDATES[] = {
#ifdef BUILT_TCGEN05
    {"tcgen05", ARCHROUTE_FEATURE_TCGEN05_MMA, tcgen05_kernel},
#endif
#ifdef BUILT_WGMMA
    {"wgmma", ARCHROUTE_FEATURE_WGMMA, wgmma_kernel},
#endif
#ifdef BUILT_BLOCK_SCALED
    {"block_scaled", ARCHROUTE_FEATURE_MMA_BLOCK_SCALE, block_scaled_kernel},
#endif
    {"generic", NO_FEATURE, generic_kernel},
};

void require(cudaError_t status, const std::string& step) {
    if (status != cudaSuccess) throw std::runtime_error(step + ": " + cudaGetErrorName(status));
}

struct Gpu {
    int major, minor;
};

Gpu current_gpu() {
    int device;
    Gpu gpu;
    require(cudaGetDevice(&device), "finding the GPU");
    require(cudaDeviceGetAttribute(&gpu.major, cudaDevAttrComputeCapabilityMajor, device), "asking the GPU");
    require(cudaDeviceGetAttribute(&gpu.minor, cudaDevAttrComputeCapabilityMinor, device), "asking the GPU");
    return gpu;
}

std::string obstacle_to(const Candidate& kernel, Gpu gpu) {
    if (kernel.feature != NO_FEATURE && !archroute_has(gpu.major, gpu.minor, kernel.feature))
        return std::string("it needs ") + archroute_feature_name(kernel.feature);
    // The header says what the GPU can do, but a GPU outside CMake's list may have no code here.
    cudaFuncAttributes attributes;
    if (cudaError_t status = cudaFuncGetAttributes(&attributes, kernel.address())) {
        cudaGetLastError();
        return std::string("it does not load on this GPU: ") + cudaGetErrorName(status);
    }
    return "";
}

template <typename Value>
std::unique_ptr<void, cudaError_t (*)(void*)> allocate() {
    void* memory;
    require(cudaMalloc(&memory, sizeof(Value)), "allocating");
    return {memory, cudaFree};
}

Product run(const Candidate& kernel, const Operands& operands) {
    auto input = allocate<Operands>(), output = allocate<Product>();
    void *in = input.get(), *out = output.get(), *arguments[] = {&in, &out};
    require(cudaMemcpy(in, &operands, sizeof operands, cudaMemcpyHostToDevice), "copying in");
    require(cudaMemset(out, 0xff, sizeof(Product)), "filling with NaN");
    require(cudaLaunchKernel(kernel.address(), 1, THREADS, arguments, 0, nullptr), "launching");
    Product product;
    require(cudaMemcpy(&product, out, sizeof product, cudaMemcpyDeviceToHost), "running");
    return product;
}

}  // namespace

std::string describe_gpu() {
    Gpu gpu = current_gpu();
    archroute_route_t route = archroute_route(gpu.major, gpu.minor);
    return "compute capability " + std::to_string(gpu.major) + "." + std::to_string(gpu.minor) +
           ", toolkit " + std::to_string(ARCHROUTE_CUDA) +
           ", target " + (route.target ? route.target : "none") +
           ", pipeline " + archroute_pipeline_name(route.pipeline);
}

std::vector<Kernel> kernels() {
    Gpu gpu = current_gpu();
    std::vector<Kernel> found;
    for (const Candidate& each : CANDIDATES) found.push_back({each.name, obstacle_to(each, gpu)});
    return found;
}

std::string best_kernel() {
    for (const Kernel& each : kernels())
        if (each.obstacle.empty()) return each.name;
    throw std::runtime_error("no kernel runs here: add this GPU to GPUS, and build again");
}

Product multiply(const Operands& operands, const std::string& kernel) {
    for (const Candidate& each : CANDIDATES) {
        if (each.name != kernel) continue;
        std::string obstacle = obstacle_to(each, current_gpu());
        if (!obstacle.empty()) throw std::runtime_error("cannot run " + kernel + ": " + obstacle);
        return run(each, operands);
    }
    throw std::runtime_error("no kernel named " + kernel + " was built");
}

}  // namespace extension

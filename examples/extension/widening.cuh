// For the kernels that apply the scales themselves.
#pragma once

#include <cuda_fp8.h>

#include "layouts.h"

namespace extension {

__device__ inline float widen(std::uint8_t value, std::uint8_t scale) {
    __nv_fp8_e4m3 narrow;
    narrow.__x = value;
    return ldexpf(static_cast<float>(narrow), scale - 127);
}

__device__ inline unsigned shared_address(const void* pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// Into shared memory as bf16, which is the upper half of a float and holds each value exactly.
template <int ROWS>
__device__ void stage(std::uint16_t* tile, const std::uint8_t (&values)[ROWS][K],
                      const std::uint8_t (&scales)[ROWS][K / BLOCK]) {
    for (int i = threadIdx.x; i < ROWS * K; i += THREADS) {
        int row = i / K, k = i % K;
        tile[tile_index(row, k)] = __float_as_uint(widen(values[row][k], scales[row][k / BLOCK])) >> 16;
    }
    // The tensor cores read through another proxy than these stores.
    asm volatile("fence.proxy.async;" ::: "memory");
}

}  // namespace extension

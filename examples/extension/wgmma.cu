// One warpgroup multiplies 64 rows at a time, from shared memory into registers.
#include "archroute.h"
#include "widening.cuh"

#if defined(__CUDA_ARCH__) && !ARCHROUTE_HAS_WGMMA
#error "This target has no wgmma."
#endif

namespace extension {

static_assert(N == 16 && M % 64 == 0);

__global__ void __launch_bounds__(THREADS) wgmma(const Operands* in, Product* out) {
    __shared__ __align__(128) std::uint16_t a[M * K], b[N * K];
    stage(a, in->a, in->scale_a);
    stage(b, in->b, in->scale_b);
    __syncthreads();

    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    for (int first_row = 0; first_row < M; first_row += 64) {
        float sum[8] = {};
        // One statement, so that the compiler cannot touch the sums while they are in flight.
        for (int k = 0; k < K; k += STEP)
            asm volatile(
                "wgmma.fence.sync.aligned;\n"
                "wgmma.mma_async.sync.aligned.m64n16k16.f32.bf16.bf16 "
                "{%0, %1, %2, %3, %4, %5, %6, %7}, %8, %9, 1, 1, 1, 0, 0;\n"
                "wgmma.commit_group.sync.aligned;\n"
                "wgmma.wait_group.sync.aligned 0;"
                : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3]),
                  "+f"(sum[4]), "+f"(sum[5]), "+f"(sum[6]), "+f"(sum[7])
                : "l"(wgmma_descriptor(shared_address(a + tile_index(first_row, k)))),
                  "l"(wgmma_descriptor(shared_address(b + tile_index(0, k))))
                : "memory");
        // Each warp has 16 of the rows, and each four registers are for 8 columns.
        for (int i = 0; i < 8; i++) {
            Place place = sum_place(lane, i % 4);
            out->d[first_row + warp * 16 + place.row][i / 4 * 8 + place.column] = sum[i];
        }
    }
}

const void* wgmma_kernel() { return reinterpret_cast<const void*>(wgmma); }

}  // namespace extension

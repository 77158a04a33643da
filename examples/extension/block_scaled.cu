// Each warp multiplies 16 x 8 blocks in registers, and the instruction applies the scales.
#include "archroute.h"
#include "layouts.h"

#if defined(__CUDA_ARCH__) && !ARCHROUTE_HAS_MMA_BLOCK_SCALE
#error "This target has no block-scaled mma.sync."
#endif

namespace extension {

static_assert(BLOCK == 32 && M % 16 == 0 && N % 8 == 0);

__device__ inline unsigned four_bytes(const std::uint8_t (*matrix)[K], int row, int k, Place place) {
    return *reinterpret_cast<const unsigned*>(&matrix[row + place.row][k + place.column]);
}

__global__ void __launch_bounds__(THREADS) block_scaled(const Operands* in, Product* out) {
    int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    for (int row = warp * 16; row < M; row += THREADS / WARP * 16) {
        for (int column = 0; column < N; column += 8) {
            float sum[4] = {};
            for (int k = 0; k < K; k += BLOCK) {
                unsigned a[4], b[2];
                for (int i = 0; i < 4; i++) a[i] = four_bytes(in->a, row, k, a_place(lane, i));
                for (int i = 0; i < 2; i++) b[i] = four_bytes(in->b, column, k, b_place(lane, i));
                unsigned scale_a = in->scale_a[row + scale_a_row(lane)][k / BLOCK];
                unsigned scale_b = in->scale_b[column + scale_b_row(lane)][k / BLOCK];
                // Each {0, 0} takes the scale from the low byte, and from the first lanes of a quad.
                asm volatile("mma.sync.aligned.kind::mxf8f6f4.block_scale.scale_vec::1X"
                             ".m16n8k32.row.col.f32.e4m3.e4m3.f32.ue8m0 "
                             "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3}, "
                             "%10, {0, 0}, %11, {0, 0};"
                             : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                             : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]),
                               "r"(scale_a), "r"(scale_b));
            }
            for (int i = 0; i < 4; i++) {
                Place place = sum_place(lane, i);
                out->d[row + place.row][column + place.column] = sum[i];
            }
        }
    }
}

const void* block_scaled_kernel() { return reinterpret_cast<const void*>(block_scaled); }

}  // namespace extension

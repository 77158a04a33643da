// D = A x B^T for one tile: A is M x K, B is N x K, both f16; D is f32. One block of 128 threads.
// jit.py defines one PIPELINE_ macro, and for tmem the instruction descriptor IDESC.
constexpr int M = 128, N = 8, K = 16;
using half_bits = unsigned short;

#if defined(PIPELINE_TMEM) || defined(PIPELINE_WGMMA)
// Both read unswizzled shared memory as 8x8 core matrices of 128 bytes, along K and then along rows.
__device__ void stage(half_bits* tile, const half_bits* source, int rows) {
    for (int i = threadIdx.x; i < rows * K; i += blockDim.x) {
        int row = i / K, k = i % K;
        tile[row / 8 * 128 + k / 8 * 64 + row % 8 * 8 + k % 8] = source[i];
    }
    asm volatile("fence.proxy.async;" ::: "memory");
}

__device__ unsigned address(const void* shared) { return __cvta_generic_to_shared(shared); }

__device__ unsigned long long descriptor(const half_bits* tile) {
    return (address(tile) & 0x3ffff) >> 4 | (128ull >> 4) << 16 | (256ull >> 4) << 32;
}
#endif

// mma.sync and wgmma hand each warp 16 rows in the same arrangement.
__device__ void store_fragment(float* d, int first_row, const float (&sum)[4]) {
    int row = first_row + threadIdx.x % 32 / 4, column = threadIdx.x % 4 * 2;
    for (int i = 0; i < 4; i++) d[(row + i / 2 * 8) * N + column + i % 2] = sum[i];
}

extern "C" __global__ void matmul(const half_bits* a, const half_bits* b, float* d) {
    [[maybe_unused]] int warp = threadIdx.x / 32;
#if defined(PIPELINE_TMEM)
    __shared__ __align__(128) half_bits tile_a[M * K], tile_b[N * K];
    __shared__ unsigned long long done;
    __shared__ unsigned accumulator;
    stage(tile_a, a, M);
    stage(tile_b, b, N);
    if (warp == 0) {
        asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;"
                     :: "r"(address(&accumulator)) : "memory");
        asm volatile("tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;");
    }
    if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1;" :: "r"(address(&done)));
    __syncthreads();
    if (threadIdx.x == 0) {
        constexpr unsigned long long version = 1ull << 46;
        asm volatile("{ .reg .pred add; setp.ne.b32 add, 0, 0; tcgen05.fence::after_thread_sync;"
                     "tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, add;"
                     "tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%4]; }"
                     :: "r"(accumulator), "l"(descriptor(tile_a) | version),
                        "l"(descriptor(tile_b) | version), "r"(IDESC), "r"(address(&done)) : "memory");
    }
    asm volatile("{ .reg .pred ready; wait: mbarrier.try_wait.parity.shared.b64 ready, [%0], 0;"
                 "@!ready bra wait; tcgen05.fence::after_thread_sync; }"
                 :: "r"(address(&done)) : "memory");
    for (int column = 0; column < N; column++) {
        float value;
        asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1]; tcgen05.wait::ld.sync.aligned;"
                     : "=f"(value) : "r"(accumulator + (warp * 32 << 16) + column) : "memory");
        d[threadIdx.x * N + column] = value;
    }
    asm volatile("tcgen05.fence::before_thread_sync;");
    __syncthreads();
    if (warp == 0) asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, 32;" :: "r"(accumulator));
#elif defined(PIPELINE_WGMMA)
    __shared__ __align__(128) half_bits tile_a[M * K], tile_b[N * K];
    stage(tile_a, a, M);
    stage(tile_b, b, N);
    __syncthreads();
    for (int row = 0; row < M; row += 64) {
        float sum[4] = {};
        asm volatile("wgmma.fence.sync.aligned;"
                     "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, 0;"
                     "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                     : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                     : "l"(descriptor(tile_a + row * K)), "l"(descriptor(tile_b)) : "memory");
        store_fragment(d, row + warp * 16, sum);
    }
#elif defined(PIPELINE_MMA_V2)
    auto pair = [](const half_bits* matrix, int row, int k) {
        return *(const unsigned*)(matrix + (row + threadIdx.x % 32 / 4) * K + k + threadIdx.x % 4 * 2);
    };
    for (int row = warp * 16; row < M; row += 64) {
        float sum[4] = {};
        for (int k = 0; k < K; k += 8)
            asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                : "r"(pair(a, row, k)), "r"(pair(a, row + 8, k)), "r"(pair(b, 0, k)));
        store_fragment(d, row, sum);
    }
#else
    auto widen = [](half_bits bits) {
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
    };
    for (int column = 0; column < N; column++) {
        float sum = 0;
        for (int k = 0; k < K; k++) sum += widen(a[threadIdx.x * K + k]) * widen(b[column * K + k]);
        d[threadIdx.x * N + column] = sum;
    }
#endif
}

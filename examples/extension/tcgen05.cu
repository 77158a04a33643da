// One thread starts the whole product, from shared memory into tensor memory.
#include "archroute.h"
#include "widening.cuh"

#if defined(__CUDA_ARCH__) && !ARCHROUTE_HAS_TCGEN05_MMA
#error "This target has no tcgen05.mma."
#endif

namespace extension {

constexpr int COLUMNS = 32;  // of tensor memory: the least that can be allocated
static_assert(M == THREADS && N <= COLUMNS);

// A barrier that also orders the tensor-memory operations on either side of it.
__device__ inline void synchronize() {
    asm volatile("tcgen05.fence::before_thread_sync;" ::: "memory");
    __syncthreads();
    asm volatile("tcgen05.fence::after_thread_sync;" ::: "memory");
}

__global__ void __launch_bounds__(THREADS) tcgen05(const Operands* in, Product* out) {
    __shared__ __align__(128) std::uint16_t a[M * K], b[N * K];
    __shared__ std::uint64_t done;
    __shared__ unsigned allocated;
    int warp = threadIdx.x / WARP;

    if (warp == 0)
        asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], %1;\n"
                     "tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;"
                     :: "r"(shared_address(&allocated)), "n"(COLUMNS) : "memory");
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 1;" :: "r"(shared_address(&done)) : "memory");
    stage(a, in->a, in->scale_a);
    stage(b, in->b, in->scale_b);
    synchronize();
    unsigned sums = allocated;

    if (threadIdx.x == 0) {
        // The first step overwrites the sums, and the others add to them.
        for (int k = 0; k < K; k += STEP)
            asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %4, 0;\n"
                         "tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, adds; }"
                         :: "r"(sums),
                            "l"(tcgen05_descriptor(shared_address(a + tile_index(0, k)))),
                            "l"(tcgen05_descriptor(shared_address(b + tile_index(0, k)))),
                            "r"(TCGEN05_INSTRUCTION), "r"(k)
                         : "memory");
        asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];"
                     :: "r"(shared_address(&done)) : "memory");
    }
    for (unsigned is_done = 0; !is_done;)
        asm volatile("{ .reg .pred ready; mbarrier.try_wait.parity.shared.b64 ready, [%1], 0;\n"
                     "selp.b32 %0, 1, 0, ready; }"
                     : "=r"(is_done) : "r"(shared_address(&done)) : "memory");
    synchronize();

    // Each row is a lane, which is the upper half of an address. A warp reads its own 32 lanes.
    for (int column = 0; column < N; column++) {
        unsigned sum;
        asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];\n"
                     "tcgen05.wait::ld.sync.aligned;"
                     : "=r"(sum) : "r"(sums + (warp * WARP << 16) + column) : "memory");
        out->d[threadIdx.x][column] = __uint_as_float(sum);
    }
    synchronize();
    if (warp == 0)
        asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, %1;"
                     :: "r"(sums), "n"(COLUMNS) : "memory");
}

const void* tcgen05_kernel() { return reinterpret_cast<const void*>(tcgen05); }

}  // namespace extension

// D = A x B^T in f16, summed in f32. A is M x K and B is N x K, both with K innermost.
// One warp copies tiles into a ring of swizzled buffers with TMA, and the others multiply them.
// matmul_design.py writes design.h, which has every size, layout, descriptor and MMA instruction.
#include "design.h"

struct alignas(64) TensorMap { char opaque[128]; };
using Address = unsigned;  // in shared memory

__device__ void init_barrier(Address barrier, int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" :: "r"(barrier), "r"(arrivals) : "memory");
}

__device__ void wait(Address barrier, int phase) {
    asm volatile("{ .reg .pred over; again: mbarrier.try_wait.parity.shared.b64 over, [%0], %1;"
                 "@!over bra again; }" :: "r"(barrier), "r"(phase % 2) : "memory");
}

// Step `s` along K uses buffer s % STAGES, which is in turn full and empty.
struct Ring {
    Address start;
    __device__ Address a(int step) const { return start + step % STAGES * STAGE_BYTES; }
    __device__ Address b(int step) const { return a(step) + A_BYTES; }
    __device__ Address done() const { return start + STAGES * STAGE_BYTES; }
    __device__ Address word() const { return done() + BARRIER_BYTES; }
    __device__ Address full(int step) const { return word() + (1 + step % STAGES) * BARRIER_BYTES; }
    __device__ Address empty(int step) const { return full(step) + STAGES * BARRIER_BYTES; }
    __device__ void wait_until_full(int step) const { wait(full(step), step / STAGES); }
    __device__ void release(int step) const {
        __syncwarp();
        if (threadIdx.x % WARP == 0)
            asm volatile("mbarrier.arrive.shared.b64 _, [%0];" :: "r"(empty(step)) : "memory");
    }
};

__device__ void copy(Address tile, const TensorMap& map, int k, int row, Address barrier) {
    asm volatile("cp.async.bulk.tensor.2d." TMA_DESTINATION ".global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];"
                 :: "r"(tile), "l"(&map), "r"(k), "r"(row), "r"(barrier) : "memory");
}

__device__ void produce(Ring ring, const TensorMap& a, const TensorMap& b, int steps) {
    for (int step = 0; step < steps; step++) {
        if (step >= STAGES) wait(ring.empty(step), step / STAGES - 1);
        asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                     :: "r"(ring.full(step)), "n"(STAGE_BYTES) : "memory");
        copy(ring.a(step), a, step * TILE_K, blockIdx.x * TILE_M, ring.full(step));
        copy(ring.b(step), b, step * TILE_K, blockIdx.y * TILE_N, ring.full(step));
    }
}

// TMA reads zeros past an edge, so only the stores need a guard.
struct Output {
    unsigned* pairs;
    int m, n;
    __device__ void store(int top, int left, int thread, const float (&sum)[SUM_VALUES]) const {
#pragma unroll
        for (int value = 0; value < SUM_VALUES; value += 2) {
            int row = blockIdx.x * TILE_M + top + sum_row(thread, value);
            int column = blockIdx.y * TILE_N + left + sum_column(thread, value);
            unsigned pair;
            asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(sum[value + 1]), "f"(sum[value]));
            if (row < m && column < n) pairs[((long long)row * n + column) / 2] = pair;
        }
    }
};

#ifndef PIPELINE_MMA_V2
// Of the part of a tile that starts `i` instructions down and `k` along.
__device__ unsigned long long descriptor(Address tile, int i, int k) {
    return DESCRIPTOR + tile / ALIGNMENT * DESCRIPTOR_PER_ALIGNMENT + i * DESCRIPTOR_PER_M +
           k * DESCRIPTOR_PER_K;
}
#endif

#if defined(PIPELINE_TMEM)
constexpr int RELEASES = 1;

__device__ void commit(Address barrier) {
    asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];"
                 :: "r"(barrier) : "memory");
}

__device__ void join_consumers() {
    asm volatile("tcgen05.fence::before_thread_sync; bar.sync 1, %0; tcgen05.fence::after_thread_sync;"
                 :: "n"(CONSUMERS) : "memory");
}

// One thread multiplies into tensor memory. Then each warp reads its own lanes of that.
__device__ void consume(Ring ring, Output output, int steps) {
    int warp = threadIdx.x / WARP;
    if (warp == 0)
        asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], %1;"
                     "tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;"
                     :: "r"(ring.word()), "n"(TMEM_COLUMNS) : "memory");
    join_consumers();
    unsigned accumulator;
    asm volatile("ld.shared.b32 %0, [%1];" : "=r"(accumulator) : "r"(ring.word()) : "memory");
    if (threadIdx.x == 0) {
        for (int step = 0; step < steps; step++) {
            ring.wait_until_full(step);
            asm volatile("tcgen05.fence::after_thread_sync;" ::: "memory");
            for (int k = 0; k < TILE_K / MMA_K; k++)
                multiply(accumulator, descriptor(ring.a(step), 0, k), descriptor(ring.b(step), 0, k),
                         step + k > 0);
            commit(ring.empty(step));
        }
        commit(ring.done());
    }
    __syncwarp();
    wait(ring.done(), 0);
    asm volatile("tcgen05.fence::after_thread_sync;" ::: "memory");
    for (int left = 0; left < TILE_N; left += SUM_COLUMNS) {
        float sum[SUM_VALUES];
        __syncwarp();
        load_sum(sum, accumulator + warp * SUM_ROWS * TMEM_PER_LANE + left);
        output.store(warp * SUM_ROWS, left, threadIdx.x % WARP, sum);
    }
    join_consumers();
    if (warp == 0)
        asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, %1;"
                     :: "r"(accumulator), "n"(TMEM_COLUMNS) : "memory");
}

#else
// A group is the threads that issue one MMA. Each holds DOWN x ACROSS results of it in registers.
constexpr int RELEASES = CONSUMERS / WARP;
using Sums = float[DOWN][ACROSS][SUM_VALUES];

#if defined(PIPELINE_WGMMA)
static_assert(ACROSS * SUM_COLUMNS == TILE_N && ACROSS == 1);

__device__ void accumulate(Sums& sums, Ring ring, int top, int, int steps) {
    for (int step = 0; step < steps; step++) {
        ring.wait_until_full(step);
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (int k = 0; k < TILE_K / MMA_K; k++)
#pragma unroll
            for (int i = 0; i < DOWN; i++)
                multiply(sums[i][0], descriptor(ring.a(step), top / SUM_ROWS + i, k),
                         descriptor(ring.b(step), 0, k));
        // This step's MMAs stay in flight, and the last step's have read their buffer.
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
        if (step > 0) ring.release(step - 1);
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
    for (auto& each : sums)
#pragma unroll
        for (float& sum : each[0]) asm volatile("" : "+f"(sum) :: "memory");  // no read before that
}

#else
__device__ unsigned load_pair(Address tile, int row, int k) {
    int plain = row / ATOM_ROWS * ATOM_BYTES + (row % ATOM_ROWS * TILE_K + k) * ELEMENT_BYTES;
    unsigned pair;
    asm volatile("ld.shared.b32 %0, [%1];"
                 : "=r"(pair) : "r"(tile + (plain ^ (plain >> XOR_SHIFT & XOR_MASK))) : "memory");
    return pair;
}

__device__ void accumulate(Sums& sums, Ring ring, int top, int left, int steps) {
    int lane = threadIdx.x % WARP;
    for (int step = 0; step < steps; step++) {
        ring.wait_until_full(step);
#pragma unroll 2  // any further, and registers spill
        for (int k = 0; k < TILE_K; k += MMA_K) {
            unsigned a[DOWN][A_REGISTERS], b[B_REGISTERS];
#pragma unroll
            for (int i = 0; i < DOWN; i++)
#pragma unroll
                for (int r = 0; r < A_REGISTERS; r++)
                    a[i][r] = load_pair(ring.a(step), top + i * SUM_ROWS + a_row(lane, 2 * r),
                                        k + a_column(lane, 2 * r));
#pragma unroll
            for (int j = 0; j < ACROSS; j++) {
#pragma unroll
                for (int r = 0; r < B_REGISTERS; r++)
                    b[r] = load_pair(ring.b(step), left + j * SUM_COLUMNS + b_row(lane, 2 * r),
                                     k + b_column(lane, 2 * r));
#pragma unroll
                for (int i = 0; i < DOWN; i++) multiply(sums[i][j], a[i], b);
            }
        }
        ring.release(step);
    }
}
#endif

__device__ void consume(Ring ring, Output output, int steps) {
    constexpr int GROUPS_ACROSS = TILE_N / (ACROSS * SUM_COLUMNS);
    int group = threadIdx.x / GROUP;
    int top = group / GROUPS_ACROSS * DOWN * SUM_ROWS;
    int left = group % GROUPS_ACROSS * ACROSS * SUM_COLUMNS;
    Sums sums = {};
    accumulate(sums, ring, top, left, steps);
#pragma unroll
    for (int i = 0; i < DOWN; i++)
#pragma unroll
        for (int j = 0; j < ACROSS; j++)
            output.store(top + i * SUM_ROWS, left + j * SUM_COLUMNS, threadIdx.x % GROUP, sums[i][j]);
}
#endif

extern "C" __global__ void __launch_bounds__(CONSUMERS + WARP, 1)
matmul(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b, unsigned* d,
       int m, int n, int k) {
    extern __shared__ char shared[];
    Address unaligned = __cvta_generic_to_shared(shared);
    Ring ring{(unaligned + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT};
    if (threadIdx.x == 0) {
        for (int stage = 0; stage < STAGES; stage++) {
            init_barrier(ring.full(stage), 1);
            init_barrier(ring.empty(stage), RELEASES);
        }
        init_barrier(ring.done(), 1);
        asm volatile("fence.proxy.async;" ::: "memory");
    }
    __syncthreads();
    int steps = (k + TILE_K - 1) / TILE_K;
    if (threadIdx.x < CONSUMERS) consume(ring, Output{d, m, n}, steps);
    else if (threadIdx.x == CONSUMERS) produce(ring, a, b, steps);
}

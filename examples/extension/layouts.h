// Where the tensor cores expect each value. It is plain C++, so that a test can read it too.
#pragma once

#include "kernels.h"

#ifdef __CUDACC__
#define LAYOUT __host__ __device__ constexpr
#else
#define LAYOUT constexpr
#endif

namespace extension {

struct Place {
    int row, column;
};

// Registers. A warp's 16 x 8 block of sums is the same for mma.sync and wgmma.
LAYOUT Place sum_place(int lane, int index) {
    return {lane / 4 + index / 2 * 8, lane % 4 * 2 + index % 2};
}

// For the m16n8k32 mma.sync: the first of the four bytes in each register, and whose scale a lane gives.
LAYOUT Place a_place(int lane, int index) {
    return {lane / 4 + index % 2 * 8, lane % 4 * 4 + index / 2 * 16};
}
LAYOUT Place b_place(int lane, int index) { return {lane / 4, lane % 4 * 4 + index * 16}; }
LAYOUT int scale_a_row(int lane) { return lane / 4 + lane % 2 * 8; }
LAYOUT int scale_b_row(int lane) { return lane / 4; }

// Shared memory. wgmma and tcgen05 read unswizzled bf16 as 8 x 8 cores, here along K first.
constexpr int CORE = 8 * 8;
constexpr int NEXT_CORE_BYTES = CORE * 2, NEXT_ROWS_BYTES = K / 8 * NEXT_CORE_BYTES;
constexpr int STEP = 16;  // of K, for one instruction

LAYOUT int tile_index(int row, int k) {
    return (row / 8 * (K / 8) + k / 8) * CORE + row % 8 * 8 + k % 8;
}

// The start, the leading offset and the stride offset, each in units of 16 bytes.
LAYOUT std::uint64_t wgmma_descriptor(unsigned address) {
    return (address & 0x3ffff) >> 4 | std::uint64_t{NEXT_CORE_BYTES >> 4} << 16 |
           std::uint64_t{NEXT_ROWS_BYTES >> 4} << 32;
}

// The same, with a format version.
LAYOUT std::uint64_t tcgen05_descriptor(unsigned address) {
    return wgmma_descriptor(address) | std::uint64_t{1} << 46;
}

// D is f32, A and B are bf16 and K-major, and the shape is M x N.
constexpr unsigned TCGEN05_INSTRUCTION = 1 << 4 | 1 << 7 | 1 << 10 | N / 8 << 17 | M / 16 << 24;

}  // namespace extension

// Holds examples/extension/layouts.h against CUTLASS's own layouts, and prints its descriptor.
#include <cstdio>
#include <cute/tensor.hpp>

#include <cute/atom/mma_traits_sm100.hpp>
#include <cute/atom/mma_traits_sm120.hpp>

#include "layouts.h"

using namespace cute;
namespace ours = extension;

static int compared = 0, wrong = 0;

static void same(const char* what, long long found, long long expected) {
    compared++;
    if (found != expected && ++wrong < 9) printf("%s: %lld, not %lld\n", what, found, expected);
}

// CuTe counts down the rows first.
static int position(ours::Place place, int rows) { return place.column * rows + place.row; }

static void block_scaled() {
    using Mma = MMA_Traits<SM120::BLOCKSCALED::SM120_16x8x32_TN_VS<float_e4m3_t, float_e4m3_t, float,
                                                                   float_ue8m0_t, ours::BLOCK>>;
    for (int lane = 0; lane < 32; lane++) {
        for (int i = 0; i < 16; i++)
            same("A", position(ours::a_place(lane, i / 4), 16) + i % 4 * 16, Mma::ALayout{}(lane, i));
        for (int i = 0; i < 8; i++)
            same("B", position(ours::b_place(lane, i / 4), 8) + i % 4 * 8, Mma::BLayout{}(lane, i));
        for (int i = 0; i < 4; i++)
            same("sum", position(ours::sum_place(lane, i), 16), Mma::CLayout{}(lane, i));
        same("A's scale", ours::scale_a_row(lane), Mma::SFALayout{}(lane, 0));
        same("B's scale", ours::scale_b_row(lane), Mma::SFBLayout{}(lane, 0));
    }
}

static void tcgen05() {
    using Atom = UMMA::Layout_K_INTER_Atom<bfloat16_t>;
    auto layout = tile_to_shape(Atom{}, Shape<Int<ours::M>, Int<ours::K>>{}, Step<_2, _1>{});
    alignas(1024) static bfloat16_t memory[ours::M * ours::K];
    auto tile = make_tensor(make_smem_ptr(memory), layout);
    for (int row = 0; row < ours::M; row++)
        for (int k = 0; k < ours::K; k++) same("tile", ours::tile_index(row, k), &tile(row, k) - memory);

    auto step = local_tile(tile, Shape<Int<ours::M>, Int<ours::STEP>>{}, make_coord(0, 0));
    UMMA::SmemDescriptor descriptor = UMMA::make_umma_desc<UMMA::Major::K>(step);
    descriptor.start_address_ = 0x1230 >> 4;  // the host has no shared addresses
    same("descriptor", ours::tcgen05_descriptor(0x1230), descriptor);
    same("instruction", ours::TCGEN05_INSTRUCTION,
         UMMA::make_instr_desc<bfloat16_t, bfloat16_t, float, ours::M, ours::N, UMMA::Major::K,
                               UMMA::Major::K>().desc_);
}

int main() {
    block_scaled();
    tcgen05();
    printf("\n%d wrong of %d, instruction %u\n", wrong, compared, ours::TCGEN05_INSTRUCTION);
}

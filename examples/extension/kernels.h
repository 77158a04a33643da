// Each kernel's address. All take (const Operands*, Product*), and run as one block.
#pragma once

#include "extension.h"

namespace extension {

constexpr int WARP = 32, THREADS = 4 * WARP;

const void* tcgen05_kernel();
const void* wgmma_kernel();
const void* block_scaled_kernel();
const void* generic_kernel();

}  // namespace extension

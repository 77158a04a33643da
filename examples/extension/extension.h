// One small matrix product, D = A x B^T, by the best kernel that the current GPU can run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace extension {

constexpr int M = 128, N = 16, K = 64;
constexpr int BLOCK = 32;  // values along K that share a scale

// MXFP8: each value is an e4m3, times its block's ue8m0 power of two.
struct alignas(16) Operands {
    std::uint8_t a[M][K], b[N][K];
    std::uint8_t scale_a[M][K / BLOCK], scale_b[N][K / BLOCK];
};

struct Product {
    float d[M][N];
};

struct Kernel {
    std::string name;
    std::string obstacle;  // why this GPU cannot run it; empty if it can
};

// These throw std::runtime_error where CUDA fails.
std::string describe_gpu();
std::vector<Kernel> kernels();  // the best first
std::string best_kernel();
Product multiply(const Operands& operands, const std::string& kernel = best_kernel());

}  // namespace extension

// Runs every kernel that this GPU can, and holds each against the CPU.
#include <cmath>
#include <cstdio>
#include <exception>
#include <random>

#include "extension.h"

using namespace extension;

// Values from 1/2 to 15/4 and scales from 1/2 to 2, so that every sum is exact in a float.
template <int ROWS>
static void fill(std::uint8_t (&values)[ROWS][K], std::uint8_t (&scales)[ROWS][K / BLOCK],
                 std::mt19937& random) {
    for (auto& row : values)
        for (auto& value : row) {
            unsigned sign = random() % 2, exponent = 6 + random() % 3, fraction = random() % 8;
            value = static_cast<std::uint8_t>(sign << 7 | exponent << 3 | fraction);
        }
    for (auto& row : scales)
        for (auto& scale : row) scale = static_cast<std::uint8_t>(126 + random() % 3);
}

static double decode(std::uint8_t value, std::uint8_t scale) {
    double size = std::ldexp(1 + (value & 7) / double{8}, (value >> 3 & 15) - 7 + scale - 127);
    return value >> 7 ? -size : size;
}

static double expected(const Operands& in, int row, int column) {
    double sum = 0;
    for (int k = 0; k < K; k++)
        sum += decode(in.a[row][k], in.scale_a[row][k / BLOCK]) *
               decode(in.b[column][k], in.scale_b[column][k / BLOCK]);
    return sum;
}

static bool is_right(const Operands& in, const std::string& kernel) {
    constexpr double TOLERANCE = 1.0 / 64;  // a tensor core may round as it adds
    constexpr int MOST_SHOWN = 12;
    Product product = multiply(in, kernel);
    int wrong = 0;
    double worst = 0;
    for (int row = 0; row < M; row++)
        for (int column = 0; column < N; column++) {
            double got = product.d[row][column], wanted = expected(in, row, column);
            worst = std::fmax(worst, std::fabs(got - wanted));
            if (!(std::fabs(got - wanted) <= TOLERANCE) && ++wrong <= MOST_SHOWN)
                std::printf("  D[%d][%d] is %g, and should be %g\n", row, column, got, wanted);
        }
    std::printf("%s: %s, %d of %d wrong, largest error %g\n", kernel.c_str(),
                wrong ? "FAILED" : "passed", wrong, M * N, worst);
    return !wrong;
}

int main() try {
    Operands in;
    std::mt19937 random;
    fill(in.a, in.scale_a, random);
    fill(in.b, in.scale_b, random);

    std::printf("GPU: %s\n", describe_gpu().c_str());
    bool all_right = true;
    for (const Kernel& kernel : kernels()) {
        if (!kernel.obstacle.empty()) {
            std::printf("%s: not run, %s\n", kernel.name.c_str(), kernel.obstacle.c_str());
            continue;
        }
        try {
            all_right &= is_right(in, kernel.name);
        } catch (const std::exception& error) {
            std::printf("%s: FAILED, %s\n", kernel.name.c_str(), error.what());
            all_right = false;
        }
    }
    std::printf("chosen: %s\n", best_kernel().c_str());
    return all_right ? 0 : 1;
} catch (const std::exception& error) {
    std::printf("error: %s\n", error.what());
    return 2;
}

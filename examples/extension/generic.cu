// No tensor cores: each thread works out one row.
#include "widening.cuh"

namespace extension {

static_assert(M == THREADS);

__global__ void generic(const Operands* in, Product* out) {
    int row = threadIdx.x;
    for (int column = 0; column < N; column++) {
        float sum = 0;
        for (int k = 0; k < K; k++)
            sum += widen(in->a[row][k], in->scale_a[row][k / BLOCK]) *
                   widen(in->b[column][k], in->scale_b[column][k / BLOCK]);
        out->d[row][column] = sum;
    }
}

const void* generic_kernel() { return reinterpret_cast<const void*>(generic); }

}  // namespace extension

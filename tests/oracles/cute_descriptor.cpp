// Prints tcgen05's descriptor with the highest start address of the target that it is built for.
#include <cstdio>
#include <cute/arch/mma_sm100_desc.hpp>

int main() {
  cute::UMMA::SmemDescriptor descriptor;
  descriptor.start_address_ = -1;
  printf("%lu\n", uint64_t(descriptor));
}

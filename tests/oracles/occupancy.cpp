// One launch on each line of the input; its blocks and limiting factors on each line of the output.
#include <cstdio>
#include <cuda_occupancy.h>

int main() {
  cudaOccDeviceProp gpu;
  cudaOccFuncAttributes kernel;
  cudaOccDeviceState state;
  gpu.warpSize = 32;
  gpu.numSms = 1;
  kernel.maxThreadsPerBlock = INT_MAX;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  int threads;
  while (scanf("%d %d %d %d %d %d %zu %zu %zu %zu %d %d %zu %zu %d", &gpu.computeMajor,
               &gpu.computeMinor, &gpu.maxThreadsPerBlock, &gpu.maxThreadsPerMultiprocessor,
               &gpu.regsPerBlock, &gpu.regsPerMultiprocessor, &gpu.sharedMemPerBlock,
               &gpu.sharedMemPerMultiprocessor, &gpu.sharedMemPerBlockOptin,
               &gpu.reservedSharedMemPerBlock, &threads, &kernel.numRegs, &kernel.sharedSizeBytes,
               &kernel.maxDynamicSharedSizeBytes, &kernel.numBlockBarriers) == 15) {
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &gpu, &kernel, &state, threads,
                                                kernel.maxDynamicSharedSizeBytes))
      puts("-1 0");
    else
      printf("%d %u\n", result.activeBlocksPerMultiprocessor, result.limitingFactors);
  }
}

// The shared memory of CUTLASS's main loops. collectives.py writes the calls.
#include <cstdio>

#include <device_launch_parameters.h>

// Device code that is never called names this outside any template.
void __syncthreads();

// The headers define this only under nvcc.
#define CUTLASS_SM90_COLLECTIVE_BUILDER_SUPPORTED

#include <cutlass/cutlass.h>
#include <cutlass/gemm/collective/collective_builder.hpp>

using namespace cutlass;
using namespace cutlass::gemm;

// An alignment that every schedule takes, in elements.
constexpr int kAlignment = 128;

template <class Arch, class Operation, class A, class B, class Sum, int M, int N, int K, int Ctas,
          class Stages, class Schedule>
using Built = typename collective::CollectiveBuilder<
    Arch, Operation, A, layout::RowMajor, kAlignment, B, layout::ColumnMajor, kAlignment, Sum,
    cute::Shape<cute::Int<M>, cute::Int<N>, cute::Int<K>>,
    cute::Shape<cute::Int<Ctas>, cute::_1, cute::_1>, Stages, Schedule>::CollectiveOp;

// SM103's builder takes no stage count, so its main loop is given one afterwards.
template <class Loop, int Operands, int Scales>
struct Restaged;

template <int Operands, int Scales, int OldOperands, int OldScales, int Scheduler, int Accumulators,
          class Cluster, auto Prefetch, class Arch, class... Rest>
struct Restaged<collective::CollectiveMma<
                    MainloopSm103TmaUmmaWarpSpecializedBlockScaled<
                        OldOperands, OldScales, Scheduler, Accumulators, Cluster, Prefetch, Arch>,
                    Rest...>,
                Operands, Scales> {
  using type = collective::CollectiveMma<
      MainloopSm103TmaUmmaWarpSpecializedBlockScaled<Operands, Scales, Scheduler, Accumulators,
                                                     Cluster, Prefetch, Arch>,
      Rest...>;
};

template <class Loop>
void show() {
  std::printf("%zu\n", sizeof(typename Loop::TensorStorage));
}

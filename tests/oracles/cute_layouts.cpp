// Prints CuTe's shared-memory layouts, descriptors and register layouts, one JSON object a line.
#include <cstdio>
#include <cute/tensor.hpp>
#include <cute/atom/mma_atom.hpp>
#include <cute/atom/copy_traits_sm100.hpp>

using namespace cute;

template <class F>
void table(const char* key, int rows, int cols, F at) {
  printf(", \"%s\": [", key);
  for (int r = 0; r < rows; ++r)
    for (int c = 0; c < cols; ++c)
      printf("%s%d%s", c ? "," : r ? ",[" : "[", int(at(r, c)), c == cols - 1 ? "]" : "");
  printf("]");
}

alignas(1024) char shared[1 << 17];

template <class T, class Atom, bool MN, int Rows, int K, bool KFirst = false>
void smem(int swizzle) {
  using Order = conditional_t<KFirst, Step<_2, _1>, Step<_1, _2>>;
  constexpr int bits = sizeof_bits_v<T>;
  auto layout = tile_to_shape(Atom{}, Shape<Int<Rows>, Int<K>>{}, Order{});
  auto tile = make_tensor(make_smem_ptr<T>(shared), layout);
  auto step = local_tile(tile, Shape<Int<Rows>, Int<256 / bits>>{}, make_coord(0, 0));
  // On the host, CuTe prints a complaint for each descriptor, and takes 0 for its address.
  uint64_t gmma = GMMA::make_gmma_desc<MN ? GMMA::Major::MN : GMMA::Major::K>(step);
  uint64_t umma = UMMA::make_umma_desc<MN ? UMMA::Major::MN : UMMA::Major::K>(step);
  printf("{\"shape\": [%d, %d], \"bits\": %d, \"swizzle\": %d, \"major\": \"%s\", \"k_first\": %d, "
         "\"sm_90a\": %lu, \"sm_100a\": %lu",
         Rows, K, bits, swizzle, MN ? "mn" : "k", KFirst, gmma, umma);
  auto elements = as_position_independent_swizzle_layout(layout);
  table("offsets", Rows, K, [&](int r, int c) { return elements(r, c) * bits / 8; });
  printf("}\n");
}

template <class T, bool MN, int Rows, int K, bool KFirst = false>
void swizzles() {
  constexpr auto major = MN ? GMMA::Major::MN : GMMA::Major::K;
  smem<T, GMMA::Layout_INTER_Atom<T, major>, MN, Rows, K, KFirst>(0);
  smem<T, GMMA::Layout_SW32_Atom<T, major>, MN, Rows, K, KFirst>(32);
  smem<T, GMMA::Layout_SW64_Atom<T, major>, MN, Rows, K, KFirst>(64);
  smem<T, GMMA::Layout_SW128_Atom<T, major>, MN, Rows, K, KFirst>(128);
}

// Each thread's elements, as row + rows * column.
template <class Traits, class Layout>
void operand(const char* opcode, const char* name, Layout layout, int registers) {
  printf("{\"opcode\": \"%s\", \"operand\": \"%s\", \"registers\": %d", opcode, name, registers);
  table("threads", 1, size<0>(layout), [](int, int t) { return typename Traits::ThrID{}(t); });
  table("elements", size<0>(layout), size<1>(layout), layout);
  printf("}\n");
}

template <class Op>
void mma(const char* opcode) {
  using T = MMA_Traits<Op>;
  operand<T>(opcode, "a", typename T::ALayout{}, std::extent_v<typename Op::ARegisters>);
  if (opcode[0] != 'w') operand<T>(opcode, "b", typename T::BLayout{}, std::extent_v<typename Op::BRegisters>);
  operand<T>(opcode, "d", typename T::CLayout{}, std::extent_v<typename Op::CRegisters>);
}

// Each thread's halves of registers, as the bit of tensor memory at which they start.
template <class Op>
void load(const char* opcode) {
  using T = Copy_Traits<Op>;
  auto bit = [](int t, int half) { return typename T::ValID{}(typename T::DstLayout{}(t, half * 16)); };
  printf("{\"copy\": \"%s\", \"lane_bits\": %d", opcode, int(TMEM::DP_b{}));
  table("bits", 32, 2 * std::extent_v<typename Op::DRegisters>, bit);
  printf("}\n");
}

#define LOAD(name, shape, repeats)                                     \
  load<SM100_TMEM_LOAD_##name##repeats##x>(shape ".x" #repeats);       \
  load<SM100_TMEM_LOAD_##name##repeats##x_16b>(shape ".x" #repeats ".pack::16b");
#define LOADS(name, shape, most) \
  LOAD(name, shape, 1) LOAD(name, shape, 2) LOAD(name, shape, 8) LOAD(name, shape, most)

int main() {
  swizzles<half_t, false, 24, 128>();
  swizzles<half_t, false, 16, 128, true>();
  swizzles<half_t, true, 128, 32>();
  swizzles<half_t, true, 128, 32, true>();
  swizzles<uint8_t, true, 128, 64>();
  swizzles<tfloat32_t, false, 8, 64>();
  swizzles<uint4_t, false, 16, 256>();

  mma<SM70_8x8x4_F16F16F16F16_TN>("mma.m8n8k4.f16.f16.f16.f16");
  mma<SM70_8x8x4_F32F16F16F32_TN>("mma.m8n8k4.f32.f16.f16.f32");
  mma<SM80_16x8x8_F16F16F16F16_TN>("mma.m16n8k8.f16.f16.f16.f16");
  mma<SM80_16x8x16_F32F16F16F32_TN>("mma.m16n8k16.f32.f16.f16.f32");
  mma<SM80_16x8x8_F32BF16BF16F32_TN>("mma.m16n8k8.f32.bf16.bf16.f32");
  mma<SM80_16x8x16_F32BF16BF16F32_TN>("mma.m16n8k16.f32.bf16.bf16.f32");
  mma<SM80_16x8x4_F32TF32TF32F32_TN>("mma.m16n8k4.f32.tf32.tf32.f32");
  mma<SM80_16x8x8_F32TF32TF32F32_TN>("mma.m16n8k8.f32.tf32.tf32.f32");
  mma<SM80_8x8x4_F64F64F64F64_TN>("mma.m8n8k4.f64.f64.f64.f64");
  mma<SM80_8x8x16_S32S8S8S32_TN>("mma.m8n8k16.s32.s8.s8.s32");
  mma<SM80_16x8x16_S32S8U8S32_TN>("mma.m16n8k16.s32.s8.u8.s32");
  mma<SM80_16x8x32_S32U8U8S32_TN>("mma.m16n8k32.s32.u8.u8.s32");
  mma<SM80_8x8x32_S32S4S4S32_TN>("mma.m8n8k32.s32.s4.s4.s32");
  mma<SM80_16x8x64_S32S4U4S32_TN>("mma.m16n8k64.s32.s4.u4.s32");
  mma<SM89_16x8x32_F32E4M3E5M2F32_TN>("mma.m16n8k32.f32.e4m3.e5m2.f32");
  mma<SM89_16x8x32_F16E4M3E4M3F16_TN>("mma.m16n8k32.f16.e4m3.e4m3.f16");
  mma<SM120_16x8x32_TN<float_e2m1_t, float_e3m2_t, float>>("mma.m16n8k32.kind::f8f6f4.f32.e2m1.e3m2.f32");
  using namespace SM120::BLOCKSCALED;
  mma<SM120_16x8x64_TN_VS<float_e2m1_t, float_e2m1_t, float, float_ue4m3_t, 16>>(
      "mma.m16n8k64.kind::mxf4nvf4.block_scale.scale_vec::4X.f32.e2m1.e2m1.f32.ue4m3");
  mma<SM120_16x8x32_TN_VS<float_e4m3_t, float_e2m1_t, float, float_ue8m0_t, 32>>(
      "mma.m16n8k32.kind::mxf8f6f4.block_scale.scale_vec::1X.f32.e4m3.e2m1.f32.ue8m0");
  constexpr auto K = GMMA::Major::K;
  mma<SM90_64x8x16_F16F16F16_RS<K, K>>("wgmma.m64n8k16.f16.f16.f16");
  mma<SM90_64x256x16_F32BF16BF16_RS<K, K>>("wgmma.m64n256k16.f32.bf16.bf16");
  mma<SM90_64x96x8_F32TF32TF32_RS_TN<>>("wgmma.m64n96k8.f32.tf32.tf32");
  mma<SM90_64x192x32_F16E4M3E5M2_RS_TN<>>("wgmma.m64n192k32.f16.e4m3.e5m2");
  mma<SM90_64x16x32_S32S8U8_RS_TN>("wgmma.m64n16k32.s32.s8.u8");

  LOADS(32dp32b, "32x32b", 128)
  LOADS(16dp64b, "16x64b", 128)
  LOADS(16dp128b, "16x128b", 64)
  LOADS(16dp256b, "16x256b", 32)
  LOADS(16dp32b, "16x32bx2", 128)
}

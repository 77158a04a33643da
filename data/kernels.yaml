# The tables behind archroute.kernel. After an edit, run `python -m archroute._regenerate`.
# None of the tcgen05 or tensor-memory facts has been run on hardware.

# Element types by their PTX names. `accumulators` lists what an operand may accumulate into,
# the default first. `widens` marks those that a 16-bit float holds exactly.
types:
  f64: {bits: 64, accumulators: [f64], aliases: [fp64, float64, double]}
  f32: {bits: 32, aliases: [fp32, float32, float]}
  tf32: {bits: 32, accumulators: [f32], aliases: [tfloat32]}
  f16: {bits: 16, accumulators: [f32, f16], aliases: [fp16, float16, half]}
  bf16: {bits: 16, accumulators: [f32], aliases: [bfloat16]}
  e4m3:
    {bits: 8, accumulators: [f32, f16], widens: true,
     aliases: [fp8, float8, fp8e4m3, fp8e4nv, float8e4nv, float8_e4m3fn, float8_e4m3, f8e4m3fn, e4m3fn]}
  e5m2:
    {bits: 8, accumulators: [f32, f16], widens: true,
     aliases: [fp8e5m2, fp8e5, float8e5, float8_e5m2, f8e5m2, bf8]}
  e2m3: {bits: 6, accumulators: [f32, f16], widens: true, aliases: [fp6e2m3, float6_e2m3fn]}
  e3m2: {bits: 6, accumulators: [f32, f16], widens: true, aliases: [fp6, fp6e3m2, float6_e3m2fn]}
  e2m1:
    {bits: 4, accumulators: [f32, f16], widens: true,
     aliases: [fp4, fp4e2m1, float4_e2m1fn, float4_e2m1fn_x2, f4e2m1fn]}
  s32: {bits: 32, aliases: [i32, int32, b32]}
  u32: {bits: 32, aliases: [uint32]}
  s16: {bits: 16, aliases: [i16, int16, b16]}
  u16: {bits: 16, aliases: [uint16]}
  s8: {bits: 8, accumulators: [s32], aliases: [i8, int8]}
  u8: {bits: 8, accumulators: [s32], aliases: [uint8, b8]}
  s4: {bits: 4, accumulators: [s32], aliases: [i4, int4]}
  u4: {bits: 4, accumulators: [s32], aliases: [uint4]}
  ue8m0: {bits: 8, aliases: [e8m0, float8_e8m0fnu, f8e8m0fnu]}
  ue4m3: {bits: 8}
  ue5m3: {bits: 8, aliases: [e5m3]}

# Names for an element type together with its block scales.
formats:
  mxfp8: {element: e4m3, scale: ue8m0, block: 32}
  mxfp8_e4m3: {element: e4m3, scale: ue8m0, block: 32}
  mxfp8_e5m2: {element: e5m2, scale: ue8m0, block: 32}
  mxfp6: {element: e3m2, scale: ue8m0, block: 32}
  mxfp6_e3m2: {element: e3m2, scale: ue8m0, block: 32}
  mxfp6_e2m3: {element: e2m3, scale: ue8m0, block: 32}
  mxfp4: {element: e2m1, scale: ue8m0, block: 32}
  nvfp4: {element: e2m1, scale: ue4m3, block: 16}

# Each scale type with its usual block.
scale_types: {ue8m0: 32, ue4m3: 16, ue5m3: 16}

# What narrow floats are widened to, in order. Scaled values want bf16's range.
widening: {plain: [f16, bf16], scaled: [bf16, f16]}

# The last resort, by accumulator.
fma: {f32: fma.rn.f32, f16: fma.rn.f32, f64: fma.rn.f64, s32: mad.lo.s32}

tensor_memory:
  evidence: PTX ISA 9.4; ptxas 13.5 for the allocation sizes; Triton 3.9.0's verifier for layouts.
  lanes: 128
  allocations: [32, 64, 128, 256, 512]
  exclusive_multiple: 32
  block_m: [64, 128]
  most_block_n: 512
  col_strides: [1, 2, 4]

scale_tiles:
  nvidia: {rows: 128, groups: 4, pads: true, evidence: CUTLASS 4.2.0's headers built on the host.}
  ascend: {rows: 16, groups: 2, pads: false, evidence: Read in PyPTO's MX tests; not run.}

tcgen05:
  evidence: PTX ISA 9.4, tables 48 and 51 to 53; constants from CUTLASS 4.2.0, its DSL 4.9.0 and Triton 3.9.0.
  # The instruction descriptor: each field's lowest bit and width. K's bits are under `depths`.
  layouts:
    plain:
      {sparse_selector: [0, 2], sparse: [2, 1], saturate: [3, 1], d: [4, 2], a: [7, 3], b: [10, 3],
       neg_a: [13, 1], neg_b: [14, 1], trans_a: [15, 1], trans_b: [16, 1], n: [17, 6], m: [24, 5],
       max_shift: [30, 2]}
    scaled:
      {sparse: [2, 1], sf_id_b: [4, 2], a: [7, 3], b: [10, 3], neg_a: [13, 1], neg_b: [14, 1],
       trans_a: [15, 1], trans_b: [16, 1], n: [17, 6], scale: [23, 1], sfa_lanes: [26, 1],
       m: [27, 2], sf_id_a: [29, 2]}
    fp4:
      {sparse: [2, 1], sf_id_b: [4, 2], a: [7, 3], b: [10, 2], sparsity_version: [12, 1],
       neg_a: [13, 1], neg_b: [14, 1], n: [17, 6], scale: [23, 2], sfa_lanes: [26, 1],
       m: [27, 2], sf_id_a: [29, 2]}
  codes:
    d: {f16: 0, f32: 1, s32: 2}
    scale: {ue4m3: 0, ue8m0: 1, ue5m3: 2}
    max_shift: {0: 0, 8: 1, 16: 2, 32: 3}
    sfa_lanes: {32: 0, 128: 1}
  # N is given as runs of [first, last, step]. `.ws` is for one CTA and unscaled kinds.
  weight_stationary: {m: [32, 64, 128], n: [[64, 128, 64], [256, 256, 1]], sparse_n: [[64, 128, 64]]}
  # What N must be a multiple of for an N-major 8-bit B, by CTA group.
  transposed_byte_n: {1: 16, 2: 32}
  # The widths of type that may be MN-major (table 65).
  transposed_bits: [8, 16, 32]
  # Who has sfa_lanes 128 and sparsity_version 1. A sparse fp4 MMA there has no version 0.
  rubin_fields_need: [sm_107f]
  # Best first. `operands` gives each type's code; `accumulators` the operands that each allows
  # (null: all); `depths` the dense K values, deepest first; `shapes` is by CTA group.
  # A depth may narrow `m` and `n`, by CTA group. Where it `pads_to_bytes`, each
  # fp4 and fp6 value takes a byte. Its `scale_ids` are by scale block.
  kinds:
    f16:
      evidence: PTX ISA 9.4.
      feature: tcgen05_mma
      layout: plain
      operands: {f16: 0, bf16: 1}
      accumulators: {f32: null, f16: [f16]}
      depths: [{k: 16}]
      shapes: {1: {m: [64, 128], n: [[8, 256, 8]]}, 2: {m: [128, 256], n: [[16, 256, 16]]}}
      forbids: [saturate]
    tf32:
      evidence: PTX ISA 9.4.
      feature: tcgen05_tf32
      layout: plain
      operands: {tf32: 2}
      accumulators: {f32: null}
      depths: [{k: 8}]
      shapes: {1: {m: [64, 128], n: [[8, 256, 8]]}, 2: {m: [128, 256], n: [[16, 256, 16]]}}
      forbids: [saturate]
    f8f6f4:
      evidence: PTX ISA 9.4. It gives two steps of N for one CTA; CUTLASS 4.9 has the larger at K=64.
      feature: tcgen05_f8f6f4
      layout: plain
      operands: {e4m3: 0, e5m2: 1, e2m3: 3, e3m2: 4, e2m1: 5}
      accumulators: {f32: null, f16: null}
      depths:
        - {k: 64, bits: [29], needs: [sm_107f], operands: [e4m3, e5m2], m: {1: [128], 2: [256]},
           n: {1: [[16, 256, 16]]}}
        - {k: 32, pads_to_bytes: true}
      shapes: {1: {m: [64, 128], n: [[8, 256, 8]]}, 2: {m: [128, 256], n: [[16, 256, 16]]}}
      forbids: [saturate, sparse_selector]
    i8:
      evidence: PTX ISA 9.4.
      feature: tcgen05_i8
      layout: plain
      operands: {u8: 0, s8: 1}
      accumulators: {s32: null}
      depths: [{k: 32}]
      shapes:
        1: {m: [64, 128], n: [[8, 32, 8], [48, 256, 16]]}
        2: {m: [128, 256], n: [[32, 256, 32]]}
      forbids: [neg_a, neg_b, sparse_selector]
    mxf4:
      evidence: PTX ISA 9.4. K=128 for one CTA is not in its table, but Triton and CUTLASS use it.
      feature: tcgen05_mxf4
      sparse_feature: tcgen05_sparse_fp4
      layout: fp4
      operands: {e2m1: 1}
      accumulators: {f32: null}
      scales: [{type: ue8m0, block: 32}]
      depths:
        - {k: 128, bits: [3], needs: [sm_107f], m: {2: [256]}, may_be_sparse: false,
           scale_ids: {16: [0], 32: [0, 2]}}
        - {k: 96, bits: [31], needs: [sm_103a, sm_107a], sparse_needs: [sm_107a], m: {2: [256]},
           scale_ids: {16: [0, 2], 32: [0, 1, 2, 3]}}
        - {k: 64, scale_ids: {16: [0], 32: [0, 2]}}
      shapes:
        1: {m: [128], n: [[8, 256, 8]]}
        2: {m: [128, 256], sparse_m: [256], n: [[16, 256, 16]]}
    mxf4nvf4:
      evidence: As mxf4.
      feature: tcgen05_nvfp4
      sparse_feature: tcgen05_sparse_fp4
      layout: fp4
      operands: {e2m1: 1}
      accumulators: {f32: null}
      scales:
        - {type: ue4m3, block: 16}
        - {type: ue8m0, block: 16}
        - {type: ue8m0, block: 32}
        - {type: ue4m3, block: 32, needs: [sm_107f]}
        - {type: ue5m3, block: 16, needs: [sm_107f]}
        - {type: ue5m3, block: 32, needs: [sm_107f]}
      depths:
        - {k: 128, bits: [3], needs: [sm_107f], m: {2: [256]}, may_be_sparse: false,
           scale_ids: {16: [0], 32: [0, 2]}}
        - {k: 96, bits: [31], needs: [sm_103a, sm_107a], sparse_needs: [sm_107a], m: {2: [256]},
           scale_ids: {16: [0, 2], 32: [0, 1, 2, 3]}}
        - {k: 64, scale_ids: {16: [0], 32: [0, 2]}}
      shapes:
        1: {m: [128], n: [[8, 256, 8]]}
        2: {m: [128, 256], sparse_m: [256], n: [[16, 256, 16]]}
    mxf8f6f4:
      evidence: PTX ISA 9.4.
      feature: tcgen05_block_scale
      layout: scaled
      operands: {e4m3: 0, e5m2: 1, e2m3: 3, e3m2: 4, e2m1: 5}
      accumulators: {f32: null}
      scales: [{type: ue8m0, block: 32}]
      depths:
        # Table 66 has no K=64 layout in tensor memory for fp8 or fp4.
        - {k: 64, bits: [31], needs: [sm_107f], m: {2: [256]}, takes_a_in_tmem: false,
           scale_ids: {32: [0, 1, 2, 3]}}
        - {k: 32, pads_to_bytes: true, scale_ids: {32: [0, 1, 2, 3]}}
      shapes:
        1: {m: [128], n: [[8, 256, 8]]}
        2: {m: [128, 256], sparse_m: [256], n: [[16, 256, 16]]}

# Who holds an accumulator. `warps` issue one instruction together; for tensor memory, so many are
# needed to read all its lanes. `working` is the least that a thread needs beside the accumulator.
registers:
  evidence: What ptxas 13.5 (12.9 for mma_v1) needs for a bare loop of the instruction.
    With less it refuses wgmma, and spills the others.
  pipelines:
    tmem: {warps: 4}
    wgmma: {warps: 4, working: 26}
    mma_v2: {warps: 1, working: 12}
    mma_v1: {warps: 1, working: 10}
    fma: {warps: 1, working: 8}

# What all stages of fp8, fp6 or fp4 together are rounded up to. Elsewhere they need no rounding.
stage_alignment:
  evidence: sizeof(TensorStorage) of CUTLASS 4.9's SM120 main loops.
  pipeline: mma_v2
  needs: [sm_120]
  bytes: 1024

# Where CUTLASS takes less than the ISA. `when` may test cta_group, m, k, and as 0 or 1 a_in_tmem,
# sparse and ws. `n` is what is left of N there: nothing, if it is not given.
cutlass:
  evidence: The static_asserts of its atoms, each compiled for every shape; its builders, for the tile's K.
  release: "4.9"
  padded_tile_k: 128
  narrower:
    - {kinds: [f16, tf32, f8f6f4, i8], when: {ws: 1}, where: for .ws}
    - {kinds: [mxf8f6f4, mxf4, mxf4nvf4], when: {a_in_tmem: 1}, where: for a scaled A in tensor memory}
    - {kinds: [f8f6f4], when: {a_in_tmem: 1, k: 64}, where: for K=64 with A in tensor memory}
    - {kinds: [f8f6f4, mxf8f6f4], when: {sparse: 1, k: 128}, where: for a sparse K=128}
    - {kinds: [mxf4, mxf4nvf4], when: {sparse: 1, k: 192}, where: for a sparse K=192}
    - {kinds: [mxf8f6f4], when: {cta_group: 2, m: 128}, where: for M=128 over two CTAs}
    - {kinds: [f16, tf32, f8f6f4], when: {a_in_tmem: 1, cta_group: 1, m: 128},
       where: with A in tensor memory and M=128, n: [[16, 256, 16]]}
    - {kinds: [f16, tf32, f8f6f4], when: {a_in_tmem: 1, cta_group: 2},
       where: with A in tensor memory and two CTAs, n: [[32, 256, 32]]}
    - {kinds: [i8], when: {cta_group: 1}, where: for 8-bit integers, n: [[8, 8, 8], [16, 256, 16]]}
    - {kinds: [f8f6f4], when: {sparse: 1, cta_group: 1, m: 128},
       where: with a sparse A and M=128, n: [[16, 256, 16]]}
    - {kinds: [f8f6f4], when: {sparse: 1, cta_group: 2},
       where: with a sparse A and two CTAs, n: [[32, 256, 32]]}
    - {kinds: [f8f6f4], when: {sparse: 0, k: 64, cta_group: 2},
       where: for K=64 with two CTAs, n: [[32, 256, 32]]}
    - {kinds: [mxf4, mxf4nvf4], when: {k: 96}, where: for K=96, n: [[16, 256, 16]]}

# wgmma and mma.sync, best first. A and B may be any two of `operands`.
register_mma:
  evidence: The tests assemble each form with ptxas, for every target that is given it.
  forms:
    - {pipeline: wgmma, feature: wgmma, operands: [f16], accumulators: [f32, f16],
       m: 64, n: [[8, 256, 8]], k: 16}
    - {pipeline: wgmma, feature: wgmma, operands: [bf16], accumulators: [f32],
       m: 64, n: [[8, 256, 8]], k: 16}
    - {pipeline: wgmma, feature: wgmma, operands: [tf32], accumulators: [f32],
       m: 64, n: [[8, 256, 8]], k: 8}
    - {pipeline: wgmma, feature: wgmma, operands: [e4m3, e5m2], accumulators: [f32, f16],
       m: 64, n: [[8, 256, 8]], k: 32}
    - {pipeline: wgmma, feature: wgmma, operands: [s8], accumulators: [s32],
       m: 64, n: [[8, 32, 8], [48, 256, 16]], k: 32}
    - {pipeline: wgmma, feature: wgmma, operands: [u8], accumulators: [s32],
       m: 64, n: [[8, 32, 8], [48, 256, 16]], k: 32}
    - {pipeline: wgmma, feature: wgmma_mixed_sign, operands: [s8, u8], accumulators: [s32],
       m: 64, n: [[8, 32, 8], [48, 256, 16]], k: 32}
    - {pipeline: mma_v2, feature: mma_f16_k16, operands: [f16], accumulators: [f32, f16],
       m: 16, n: [[8, 8, 8]], k: 16}
    - {pipeline: mma_v2, feature: mma_f16, operands: [f16], accumulators: [f32, f16],
       m: 16, n: [[8, 8, 8]], k: 8}
    - {pipeline: mma_v2, feature: mma_bf16, operands: [bf16], accumulators: [f32],
       m: 16, n: [[8, 8, 8]], k: 16}
    - {pipeline: mma_v2, feature: mma_bf16, operands: [bf16], accumulators: [f32],
       m: 16, n: [[8, 8, 8]], k: 8}
    - {pipeline: mma_v2, feature: mma_tf32, operands: [tf32], accumulators: [f32],
       m: 16, n: [[8, 8, 8]], k: 8}
    - {pipeline: mma_v2, feature: mma_tf32, operands: [tf32], accumulators: [f32],
       m: 16, n: [[8, 8, 8]], k: 4}
    - {pipeline: mma_v2, feature: mma_f64, operands: [f64], accumulators: [f64],
       m: 8, n: [[8, 8, 8]], k: 4}
    - {pipeline: mma_v2, feature: mma_int8_k32, operands: [s8, u8], accumulators: [s32],
       m: 16, n: [[8, 8, 8]], k: 32}
    - {pipeline: mma_v2, feature: mma_int8_k32, operands: [s8, u8], accumulators: [s32],
       m: 16, n: [[8, 8, 8]], k: 16}
    - {pipeline: mma_v2, feature: mma_int8, operands: [s8, u8], accumulators: [s32],
       m: 8, n: [[8, 8, 8]], k: 16}
    - {pipeline: mma_v2, feature: mma_int4_k64, operands: [s4, u4], accumulators: [s32],
       m: 16, n: [[8, 8, 8]], k: 64}
    - {pipeline: mma_v2, feature: mma_int4, operands: [s4, u4], accumulators: [s32],
       m: 8, n: [[8, 8, 8]], k: 32}
    - {pipeline: mma_v2, feature: mma_fp8, operands: [e4m3, e5m2], accumulators: [f32],
       m: 16, n: [[8, 8, 8]], k: 32}
    - {pipeline: mma_v2, feature: mma_fp8_f16, operands: [e4m3, e5m2], accumulators: [f16],
       m: 16, n: [[8, 8, 8]], k: 32}
    - {pipeline: mma_v2, feature: mma_fp8_f16, operands: [e4m3, e5m2], accumulators: [f32, f16],
       m: 16, n: [[8, 8, 8]], k: 16}
    - {pipeline: mma_v2, feature: mma_f8f6f4, operands: [e4m3, e5m2, e2m3, e3m2, e2m1], accumulators: [f32, f16],
       m: 16, n: [[8, 8, 8]], k: 32, pads_to_bytes: true, modifiers: "kind::f8f6f4"}
    - {pipeline: mma_v2, feature: mma_block_scale, operands: [e2m1], accumulators: [f32],
       m: 16, n: [[8, 8, 8]], k: 64, scale: {type: ue8m0, block: 32},
       modifiers: "kind::mxf4nvf4.block_scale.scale_vec::2X"}
    - {pipeline: mma_v2, feature: mma_block_scale, operands: [e2m1], accumulators: [f32],
       m: 16, n: [[8, 8, 8]], k: 64, scale: {type: ue4m3, block: 16},
       modifiers: "kind::mxf4nvf4.block_scale.scale_vec::4X"}
    - {pipeline: mma_v2, feature: mma_fp4_block16_ue8m0, operands: [e2m1], accumulators: [f32],
       m: 16, n: [[8, 8, 8]], k: 64, scale: {type: ue8m0, block: 16},
       modifiers: "kind::mxf4nvf4.block_scale.scale_vec::4X"}
    - {pipeline: mma_v2, feature: mma_block_scale, operands: [e4m3, e5m2, e2m3, e3m2, e2m1], accumulators: [f32],
       m: 16, n: [[8, 8, 8]], k: 32, scale: {type: ue8m0, block: 32},
       pads_to_bytes: true, modifiers: "kind::mxf8f6f4.block_scale.scale_vec::1X"}
    - {pipeline: mma_v1, feature: mma_m8n8k4, operands: [f16], accumulators: [f32, f16],
       m: 8, n: [[8, 8, 8]], k: 4}

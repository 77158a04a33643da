# The tables behind SmemLayout, TensorMap and Fragment. After an edit, run
# `python -m archroute._regenerate`. Nothing of tcgen05 here has been run on hardware.

# An atom has `atom_rows` lines, each as long as the swizzle, or one chunk without a swizzle. The
# swizzle XORs the number of a chunk with the address's bits that lie `xor_shift` higher.
shared_memory:
  evidence: CUTLASS 4.9.0's Layout_K and Layout_MN atoms, built on the host.
  swizzles: [0, 32, 64, 128]
  chunk_bytes: 16
  atom_rows: 8
  xor_shift: 3
  step_bytes: 32  # of K, in one dense MMA
  copy_alignment: 128  # of what TMA writes to

# The first whose `feature` the target has and whose `needs` it meets. Each field is its lowest bit
# and width; `set_bits` are set in every descriptor; `widths` are the elements' bits, by major.
matrix_descriptors:
  - name: tcgen05.mma
    evidence: CUTLASS 4.9.0's make_umma_desc, built on the host for SM107.
    feature: tcgen05_mma
    needs: [sm_107f]
    fields: {start: [0, 15], leading: [16, 15], stride: [32, 14], swizzle: [61, 3]}
    set_bits: [46]
    swizzles: {0: 0, 32: 6, 64: 4, 128: 2}
    widths: {k: [4, 8, 16, 32], mn: [8, 16]}
  - name: tcgen05.mma
    evidence: >-
      CUTLASS 4.9.0's make_umma_desc, built on the host. Its builders give MN-major tf32 a swizzle of
      32-byte chunks, which is not modelled.
    feature: tcgen05_mma
    fields: {start: [0, 14], leading: [16, 14], stride: [32, 14], swizzle: [61, 3]}
    set_bits: [46]
    swizzles: {0: 0, 32: 6, 64: 4, 128: 2}
    widths: {k: [4, 8, 16, 32], mn: [8, 16]}
  - name: wgmma
    evidence: CUTLASS 4.9.0's make_gmma_desc, built on the host. Only f16 and bf16 have transpose operands.
    feature: wgmma
    fields: {start: [0, 14], leading: [16, 14], stride: [32, 14], swizzle: [62, 2]}
    swizzles: {0: 0, 32: 3, 64: 2, 128: 1}
    widths: {k: [8, 16, 32], mn: [16]}

# cuTensorMapEncodeTiled. Each `code` is the value of the driver's enum.
tensor_maps:
  evidence: >-
    cuda.h of CUDA 13.5, and calls on an H100 and an H200 with driver 580.178.04.
    Hopper lacks what is `only_read`.
  most_rank: 5
  least_interleaved_rank: 3
  most_size: 4294967296  # 2^32
  most_documented_size: 2147483648  # cuda.h said 2^32 in CUDA 13.0, and says 2^31 in 13.5
  stride_limit: 1099511627776  # 2^40
  most_box: 256
  most_element_stride: 8
  most_box_bytes: 233472  # by bisection on the H100; it is also the shared memory of its SM
  alignment: 16
  interleaves: {0: 0, 16: 1, 32: 2}
  documented_swizzles: {32: "32"}  # by interleave; the driver takes others too
  swizzles:
    "0": {code: 0, span: 0}
    "32": {code: 1, span: 32}
    "64": {code: 2, span: 64}
    "128": {code: 3, span: 128}
    128_atom_32b: {code: 4, span: 128, only_read: true}
    128_atom_32b_flip_8b: {code: 5, span: 128, only_read: true}
    128_atom_64b: {code: 6, span: 128, only_read: true}
  # `bits` is an element's width in global memory, and `smem_bits` its room in shared memory where
  # that differs. `carries` are the types that the driver has no name for, and so travel as this one.
  types:
    u8: {code: 0, bits: 8, carries: [s8, e4m3, e5m2, ue8m0, ue4m3, ue5m3]}
    u16: {code: 1, bits: 16, carries: [s16]}
    u32: {code: 2, bits: 32}
    s32: {code: 3, bits: 32}
    u64: {code: 4, bits: 64, aliases: [uint64, b64]}
    s64: {code: 5, bits: 64, aliases: [i64, int64]}
    f16: {code: 6, bits: 16, has_nan: true}
    f32: {code: 7, bits: 32, has_nan: true}
    f64: {code: 8, bits: 64, has_nan: true}
    bf16: {code: 9, bits: 16, has_nan: true}
    f32_ftz: {code: 10, bits: 32, has_nan: true, aliases: [float32_ftz]}
    tf32: {code: 11, bits: 32, has_nan: true}
    tf32_ftz: {code: 12, bits: 32, has_nan: true, aliases: [tfloat32_ftz]}
    16u4_align8b: {code: 13, bits: 4, carries: [e2m1, s4, u4], size_multiple: 2, only_read: true}
    16u4_align16b:
      {code: 14, bits: 4, smem_bits: 8, size_multiple: 128, box: 128, alignment: 32,
       swizzles: ["0", "128", 128_atom_32b], only_read: true}
    16u6_align16b:
      {code: 15, bits: 6, smem_bits: 8, size_multiple: 128, box: 128, alignment: 32,
       swizzles: ["0", "128", 128_atom_32b, 128_atom_64b], interleaves: false,
       carries: [e2m3, e3m2], only_read: true}

# A thread holds runs of neighbours along a row. A pattern gives the [rows, runs] that each bit of
# the thread's number moves by, and then each bit of the run's number. It repeats along the row.
fragments:
  evidence: CUTLASS 4.9.0's MMA_Traits and Copy_Traits, built on the host; ptxas 13.5 for the repeats.
  patterns:
    warp: {threads: [[0, 1], [0, 2], [1, 0], [2, 0], [4, 0]], runs: [[8, 0]]}
    warpgroup: {threads: [[0, 1], [0, 2], [1, 0], [2, 0], [4, 0], [16, 0], [32, 0]], runs: [[8, 0]]}
    quad_pair: {threads: [[1, 0], [2, 0], [0, 0], [0, 0], [4, 0]]}
    quad_pair_f32: {threads: [[1, 0], [0, 1], [0, 0], [0, 0], [4, 0]], runs: [[2, 0]]}
    lanes: {threads: [[1, 0], [2, 0], [4, 0], [8, 0], [16, 0]]}
    lane_pairs: {threads: [[8, 0], [0, 1], [1, 0], [2, 0], [4, 0]]}
    halves: {threads: [[1, 0], [2, 0], [4, 0], [8, 0], [0, 1]]}
  # By pipeline, then by operand, or by operand and type. Without `run`, a run fills one register.
  mma:
    wgmma: {a: {pattern: warpgroup}, d: {pattern: warpgroup, run: 2}}
    mma_v2: {a: {pattern: warp}, b: {pattern: warp}, d: {pattern: warp, run: 2}}
    mma_v1:
      {a: {pattern: quad_pair}, b: {pattern: quad_pair}, d: {pattern: quad_pair},
       d_f32: {pattern: quad_pair_f32, run: 2}}
  # Under these kinds each element takes a byte of its register, and starts at this bit of it.
  byte_kinds: ["kind::f8f6f4", "kind::mxf8f6f4"]
  first_bit_in_byte: {e2m1: 2}
  # tcgen05.ld and tcgen05.st. `columns` are those of one repeat, and `run` is in columns too.
  # Without `run`, it is as long as the repeats.
  most_copy_registers: 128
  copies:
    32x32b: {pattern: lanes, lanes: 32, columns: 1, run: 1}
    16x64b: {pattern: lane_pairs, lanes: 16, columns: 2, run: 1}
    16x128b: {pattern: warp, lanes: 16, columns: 4, run: 1}
    16x256b: {pattern: warp, lanes: 16, columns: 8, run: 2}
    16x32bx2: {pattern: halves, lanes: 16, columns: 2}

# The facts behind every answer that archroute gives. docs/contributing.md explains each key.
# After an edit, run `python -m archroute._regenerate` and `archroute verify`.
format: 1

# How facts are known. Every `evidence` list below names entries of this table.
sources:
  ptxas:
    kind: assembled
    detail: Assembled with each ptxas release from 11.8 to 13.5; `archroute verify` repeats it.
  ptxas_advisory:
    kind: assembled
    detail: The advisory that ptxas prints while it assembles the probe.
  ptxas_occupancy:
    kind: assembled
    detail: The largest .maxntid and .minnctapersm that ptxas 13.5 accepts for the target.
  nvdisasm:
    kind: assembled
    detail: The disassembly of the probe, as ptxas 13.5 builds it.
  nvlink:
    kind: assembled
    detail: Which cubins nvlink 13.5 links for which architecture.
  hopper:
    kind: hardware
    detail: cuDeviceGetAttribute on an H200, with driver 580.178.04.
  cccl:
    kind: source
    detail: CCCL 3.5.0, cuda/__device/arch_traits.h.
  cutlass:
    kind: source
    detail: CUTLASS 4.7.0 (tmem_capacity_sm100.hpp, arch.h) and Triton 3.9.0. Not run on hardware.
  ptx_isa:
    kind: source
    detail: The release history in NVIDIA's PTX ISA 9.4, read in a third-party copy.
  meson:
    kind: source
    detail: meson 1.13.1, modules/cuda.py, which transcribes NVIDIA's release notes.
  driver_guess:
    kind: inferred
    detail: The driver branch is inferred from nvidia-ml-py's version number, 13.620.70.
  product_table:
    kind: inferred
    detail: >-
      Names from the README of NVIDIA/open-gpu-kernel-modules 595.45.04. The capability is inferred
      from the PCI device id range.
  driver_tables:
    kind: source
    detail: >-
      The first release of NVIDIA/open-gpu-kernel-modules whose README lists a product of this
      architecture.
  legacy_branches:
    kind: source
    detail: The 470xx and 580xx driver packages that Arch Linux and RPM Fusion keep for these GPUs.
  reports:
    kind: source
    detail: Tool output and discussion in public bug reports.
  common_knowledge:
    kind: inferred
    detail: Widely used names, model-labelled and not checked against a source.

# PTX versions older than every release below.
ptx_versions: [3.0, 3.1, 3.2, 4.0, 4.1, 4.2, 4.3, 5.0, 5.1, 6.0, 6.1, 6.2]

# CUDA releases: the newest PTX that each reads, and the driver branch that came with it.
# Those with a `ptxas` are the toolkits that routes can be asked for; the rest occur as drivers.
releases:
  "10.0": {ptx: 6.3, driver: 400, evidence: [ptx_isa]}
  "10.1": {ptx: 6.4, driver: 418, evidence: [ptx_isa]}
  "10.2": {ptx: 6.5, driver: 440, evidence: [ptx_isa]}
  "11.0": {ptx: 7.0, driver: 445, evidence: [ptx_isa]}
  "11.1": {ptx: 7.1, driver: 455, evidence: [ptx_isa]}
  "11.2": {ptx: 7.2, driver: 460, evidence: [ptx_isa]}
  "11.3": {ptx: 7.3, driver: 465, evidence: [ptx_isa]}
  "11.4": {ptx: 7.4, driver: 470, evidence: [ptx_isa]}
  "11.5": {ptx: 7.5, driver: 495, evidence: [ptx_isa]}
  "11.6": {ptx: 7.6, driver: 510, evidence: [ptx_isa]}
  "11.7": {ptx: 7.7, driver: 515, evidence: [ptx_isa]}
  "11.8": {ptx: 7.8, driver: 520, ptxas: 11.8.89, wheel: nvidia-cuda-nvcc-cu11, evidence: [ptxas, meson]}
  "12.0": {ptx: 8.0, driver: 525, ptxas: 12.0.140, wheel: nvidia-cuda-nvcc-cu12, evidence: [ptxas, meson]}
  "12.1": {ptx: 8.1, driver: 530, ptxas: 12.1.105, wheel: nvidia-cuda-nvcc-cu12, evidence: [ptxas, meson]}
  "12.2": {ptx: 8.2, driver: 535, ptxas: 12.2.140, wheel: nvidia-cuda-nvcc-cu12, evidence: [ptxas, meson]}
  "12.3": {ptx: 8.3, driver: 545, ptxas: 12.3.107, wheel: nvidia-cuda-nvcc-cu12, evidence: [ptxas, meson]}
  "12.4": {ptx: 8.4, driver: 550, ptxas: 12.4.131, wheel: nvidia-cuda-nvcc-cu12, evidence: [ptxas, meson]}
  "12.5": {ptx: 8.5, driver: 555, ptxas: 12.5.82, wheel: nvidia-cuda-nvcc-cu12, evidence: [ptxas, meson]}
  "12.6": {ptx: 8.5, driver: 560, ptxas: 12.6.85, wheel: nvidia-cuda-nvcc-cu12, evidence: [ptxas, meson]}
  "12.7": {ptx: 8.6, driver: 565, evidence: [ptx_isa]}
  "12.8": {ptx: 8.7, driver: 570, ptxas: 12.8.93, wheel: nvidia-cuda-nvcc-cu12, evidence: [ptxas, meson]}
  "12.9": {ptx: 8.8, driver: 575, ptxas: 12.9.86, wheel: nvidia-cuda-nvcc-cu12, evidence: [ptxas, meson]}
  "13.0": {ptx: 9.0, driver: 580, ptxas: 13.0.88, wheel: nvidia-cuda-nvcc, evidence: [ptxas, meson]}
  "13.1": {ptx: 9.1, driver: 590, ptxas: 13.1.115, wheel: nvidia-cuda-nvcc, evidence: [ptxas, meson]}
  "13.2": {ptx: 9.2, driver: 595, ptxas: 13.2.86, wheel: nvidia-cuda-nvcc, evidence: [ptxas, meson]}
  "13.3": {ptx: 9.3, driver: 610, ptxas: 13.3.73, wheel: nvidia-cuda-nvcc, evidence: [ptxas, meson]}
  "13.4": {ptx: 9.4, driver: 615, ptxas: 13.4.92, wheel: nvidia-cuda-nvcc, evidence: [ptxas, ptx_isa]}
  "13.5": {ptx: 9.5, driver: 620, ptxas: 13.5.37, wheel: nvidia-cuda-nvcc, evidence: [ptxas, driver_guess]}

# Jetson numbers its drivers apart: by the Jetson Linux release, or as nvidia-smi prints them. An
# entry also stands for the later ones with its first number.
jetson_drivers:
  "32.4": {cuda: 10.2, evidence: [reports]}
  "35.1": {cuda: 11.4, evidence: [reports]}
  "36.2": {cuda: 12.2, evidence: [reports]}
  "36.4": {cuda: 12.6, evidence: [reports]}
  "38.2": {cuda: 13.0, evidence: [common_knowledge]}
  "540.2": {cuda: 12.2, evidence: [reports]}
  "540.4": {cuda: 12.6, evidence: [reports]}

# A route takes the first pipeline whose feature its target has.
pipelines:
  tmem: {feature: tensor_memory, description: "tcgen05 and tensor memory (MMAv5)"}
  wgmma: {feature: wgmma, description: "warpgroup MMA (MMAv3)"}
  mma_v2: {feature: mma_f16, description: "mma.sync (MMAv2)"}
  mma_v1: {feature: mma_m8n8k4, description: "Volta's mma.sync (MMAv1)"}
  fma: {description: "no tensor cores"}

# What people choose kernels by, in plain words, and in the order in which a loss is told. The
# choice and the order are model-labelled. A GPU has one through the first of its features that is
# neither emulated nor slow there.
highlights:
  FP4 tensor cores: {features: [tcgen05_nvfp4, mma_block_scale], tensor_cores: true}
  FP8 tensor cores: {features: [tcgen05_f8f6f4, wgmma, mma_fp8], tensor_cores: true}
  tensor memory: {features: [tensor_memory], tensor_cores: true}
  warpgroup MMA: {features: [wgmma], tensor_cores: true}
  BF16 tensor cores: {features: [mma_bf16], tensor_cores: true}
  TF32 tensor cores: {features: [mma_tf32], tensor_cores: true}
  FP16 tensor cores: {features: [mma_f16, mma_m8n8k4], tensor_cores: true}
  int8 tensor cores: {features: [mma_int8_k32, mma_int8], tensor_cores: true}
  int8 on tcgen05: {features: [tcgen05_i8], tensor_cores: true}
  int4 tensor cores: {features: [mma_int4_k64, mma_int4], tensor_cores: true}
  sparse tensor cores: {features: [mma_sparse_ordered, mma_sparse], tensor_cores: true}
  sparse FP4 tensor cores: {features: [tcgen05_sparse_fp4, mma_sparse_fp4], tensor_cores: true}
  TMA: {features: [tma]}
  TMA multicast: {features: [tma_multicast]}
  thread block clusters: {features: [clusters]}
  asynchronous copies: {features: [cp_async]}
  register reallocation: {features: [setmaxnreg]}
  FP4 conversions: {features: [cvt_fp4]}
  FP8 conversions: {features: [cvt_fp8]}
  stochastic rounding: {features: [cvt_stochastic]}
  FP16 arithmetic: {features: [f16_arithmetic]}

# Headings for a long list of features. Each goes under the first that has a pattern for its name.
feature_groups:
  tcgen05: [tensor_memory, tcgen05_*]
  matrices: [wgmma*, wmma, mma_*, ldmatrix*, stmatrix*, movmatrix, sparse_*]
  conversions: [cvt_*]
  arithmetic: [
    "*_arithmetic", "*fma*", mixed_precision*, int16x2_*, set_packed, minmax_*, tanh, sin_*, ex2_*,
    bit_masks, dp4a, clmad]
  copies: [cp_async*, bulk_*, tma*, tensormap_*, multicast_*]
  memory: [memory_*, stack_*, ld_*, st_*, shared_*, l2_*, prefetch_*, atom_*, multimem*, fabric*]
  clusters: [cluster*, distributed_*]
  synchronisation: [mbarrier*, fence_*, barrier_*, "*warp*", redux*, elect, grid_*, nanosleep]

# How product names are matched: words that say nothing of the chip, and names that must never match.
naming:
  vendor_words: [NVIDIA, GeForce, Tesla, GRID, Jetson]
  optional_words: [PRO, Generation]
  laptop_words: [Laptop, Mobile]  # with one of these, a GTX 960 may be a GTX 960M
  packaging: '\d+gb?|gb|sxm\d?|pcie|hbm\de?|nvl\d*|laptop|mobile|gpu|oem|oc|max|q|with|design|mig|\d+g\.\d+gb|\d+[abcq]'
  placeholders: [NVIDIA Graphics Device]

# Sizes are in bytes. A limit that is left out is unknown. `evidence` is given by key: `limits`
# covers each limit that has no line of its own. `first_driver` and `last_driver` are branches; for
# Jetson, the desktop branch of the same CUDA version. `cpu` and `product_cpus` are for GPUs that are
# sold with one kind of host alone.
architectures:
  "3.5":
    name: Kepler
    last_driver: 470
    targets:
      sm_35: {ptx: 3.1, since: 11.8, until: 11.8}
    limits: {tmem_columns: 0}
    products: [Tesla K20, Tesla K40]
    evidence:
      targets: [ptxas]
      tmem_columns: [ptxas]
      products: [common_knowledge]
      last_driver: [legacy_branches]

  "3.7":
    name: Kepler
    last_driver: 470
    targets:
      sm_37: {ptx: 4.1, since: 11.8, until: 11.8}
    limits: {tmem_columns: 0}
    products: [Tesla K80]
    evidence:
      targets: [ptxas]
      tmem_columns: [ptxas]
      products: [reports]
      last_driver: [legacy_branches]

  "5.0":
    name: Maxwell
    last_driver: 580
    targets:
      sm_50: {ptx: 4.0, since: 11.8, until: 12.9}
    limits: {
      smem_per_sm: 65536, smem_per_block: 49152, smem_per_block_optin: 49152,
      reserved_smem_per_block: 0, tmem_columns: 0,
      threads_per_sm: 2048, blocks_per_sm: 32, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [GTX 750, GTX 750 Ti, GTX 950M, GTX 960M, Tesla M10]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      tmem_columns: [ptxas]
      products: [common_knowledge]
      last_driver: [legacy_branches]

  "5.2":
    name: Maxwell
    last_driver: 580
    targets:
      sm_52: {ptx: 4.1, since: 11.8, until: 12.9}
    limits: {
      smem_per_sm: 98304, smem_per_block: 49152, smem_per_block_optin: 49152,
      reserved_smem_per_block: 0, tmem_columns: 0,
      threads_per_sm: 2048, blocks_per_sm: 32, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [GTX 950, GTX 960, GTX 970, GTX 980, GTX 980 Ti, GTX TITAN X, Tesla M40, Tesla M60]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      tmem_columns: [ptxas]
      products: [reports, common_knowledge]
      last_driver: [legacy_branches]

  "5.3":
    name: Maxwell
    jetson: true
    last_driver: 440
    cpu: aarch64
    targets:
      sm_53: {ptx: 4.2, since: 11.8, until: 12.9}
    limits: {
      smem_per_sm: 65536, smem_per_block: 49152, smem_per_block_optin: 49152,
      reserved_smem_per_block: 0, tmem_columns: 0,
      threads_per_sm: 2048, blocks_per_sm: 32, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 32768, regs_per_thread: 255}
    products: [Tegra X1, Jetson TX1, Jetson Nano]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      tmem_columns: [ptxas]
      products: [common_knowledge]
      jetson: [common_knowledge]
      last_driver: [common_knowledge]
      cpu: [common_knowledge]

  "6.0":
    name: Pascal
    last_driver: 580
    targets:
      sm_60: {ptx: 5.0, since: 11.8, until: 12.9}
    limits: {
      smem_per_sm: 65536, smem_per_block: 49152, smem_per_block_optin: 49152,
      reserved_smem_per_block: 0, tmem_columns: 0,
      threads_per_sm: 2048, blocks_per_sm: 32, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [Tesla P100, Quadro GP100]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      tmem_columns: [ptxas]
      products: [reports, common_knowledge]
      last_driver: [legacy_branches]

  "6.1":
    name: Pascal
    last_driver: 580
    targets:
      sm_61: {ptx: 5.0, since: 11.8, until: 12.9}
    limits: {
      smem_per_sm: 98304, smem_per_block: 49152, smem_per_block_optin: 49152,
      reserved_smem_per_block: 0, tmem_columns: 0,
      threads_per_sm: 2048, blocks_per_sm: 32, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [
      GTX 1050, GTX 1050 Ti, GTX 1060, GTX 1070, GTX 1070 Ti, GTX 1080, GTX 1080 Ti, GT 1030,
      TITAN X (Pascal), TITAN Xp, Tesla P4, Tesla P40]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      tmem_columns: [ptxas]
      products: [reports, common_knowledge]
      last_driver: [legacy_branches]

  "6.2":
    name: Pascal
    jetson: true
    last_driver: 440
    cpu: aarch64
    targets:
      sm_62: {ptx: 5.0, since: 11.8, until: 12.9}
    limits: {
      smem_per_sm: 65536, smem_per_block: 49152, smem_per_block_optin: 49152,
      reserved_smem_per_block: 0, tmem_columns: 0,
      threads_per_sm: 2048, blocks_per_sm: 32, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 32768, regs_per_thread: 255}
    products: [Tegra X2, Jetson TX2]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      tmem_columns: [ptxas]
      products: [reports, common_knowledge]
      jetson: [common_knowledge]
      last_driver: [common_knowledge]
      cpu: [common_knowledge]

  "7.0":
    name: Volta
    last_driver: 580
    targets:
      sm_70: {ptx: 5.1, since: 11.8, until: 12.9}
    limits: {
      smem_per_sm: 98304, smem_per_block: 49152, smem_per_block_optin: 98304,
      reserved_smem_per_block: 0, tmem_columns: 0,
      threads_per_sm: 2048, blocks_per_sm: 32, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [Tesla V100, Tesla V100S, TITAN V, Quadro GV100]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      tmem_columns: [ptxas]
      products: [reports, common_knowledge]
      last_driver: [legacy_branches]

  "7.2":
    name: Volta
    jetson: true
    cubins_run_elsewhere: false
    last_driver: 535
    cpu: aarch64
    targets:
      sm_72: {ptx: 6.1, since: 11.8, until: 12.9}
    limits: {tmem_columns: 0}
    products: [Xavier, Jetson AGX Xavier, Jetson Xavier NX]
    evidence:
      targets: [ptxas]
      tmem_columns: [ptxas]
      products: [common_knowledge]
      cubins_run_elsewhere: [nvlink]
      jetson: [common_knowledge]
      last_driver: [common_knowledge]
      cpu: [common_knowledge]

  "7.5":
    name: Turing
    first_driver: 410
    targets:
      sm_75: {ptx: 6.3, since: 11.8}
    limits: {
      smem_per_sm: 65536, smem_per_block: 49152, smem_per_block_optin: 65536,
      reserved_smem_per_block: 0, tmem_columns: 0,
      threads_per_sm: 1024, blocks_per_sm: 16, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [
      CMP 40HX, CMP 50HX, DGX Display, RTX 2060, RTX 2060 SUPER, RTX 2060 with Max-Q Design,
      RTX 2070, RTX 2070 SUPER, RTX 2070 Super, RTX 2070 Super with Max-Q Design,
      RTX 2070 with Max-Q Design, RTX 2080, RTX 2080 SUPER, RTX 2080 Super,
      RTX 2080 Super with Max-Q Design, RTX 2080 Ti, RTX 2080 with Max-Q Design, TITAN RTX,
      Quadro RTX 3000, Quadro RTX 3000 with Max-Q Design, Quadro RTX 4000,
      Quadro RTX 4000 with Max-Q Design, Quadro RTX 5000, Quadro RTX 5000 with Max-Q Design,
      Quadro RTX 6000, Quadro RTX 8000, Tesla T4, T4G]
    products_without_tensor_cores: [
      Matrox D-Series D2450, Matrox D-Series D2480, CMP 30HX, GTX 1630, GTX 1650, GTX 1650 SUPER,
      GTX 1650 Ti, GTX 1650 Ti with Max-Q Design, GTX 1650 with Max-Q Design, GTX 1660,
      GTX 1660 SUPER, GTX 1660 Ti, GTX 1660 Ti with Max-Q Design, MX450, MX550, T1000, T1000 8GB,
      T1200 Laptop GPU, T400, T400 4GB, T400E, T500, T550 Laptop GPU, T600, T600 Laptop GPU,
      Quadro T1000, Quadro T1000 with Max-Q Design, Quadro T2000, Quadro T2000 with Max-Q Design]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [ptxas]
      products: [product_table, common_knowledge]
      products_without_tensor_cores: [reports, common_knowledge]
      first_driver: [common_knowledge]

  "8.0":
    name: Ampere
    first_driver: 450
    product_cpus: {x86_64: [DGX A100]}
    targets:
      sm_80: {ptx: 7.0, since: 11.8}
    limits: {
      smem_per_sm: 167936, smem_per_block: 49152, smem_per_block_optin: 166912,
      reserved_smem_per_block: 1024, tmem_columns: 0,
      threads_per_sm: 2048, blocks_per_sm: 32, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [
      A100 80GB PCIe, A100-PCIE-40GB, A100-PG509-200, A100-SXM-64GB, A100-SXM4-40GB, A100-SXM4-80GB,
      A30, A800 40GB Active, A800 80GB PCIe, A800 80GB PCIe LC, A800-SXM4-40GB, A800-SXM4-80GB,
      AX800, PG506-232, PG509-210, GRID A100D, DGX A100]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [ptxas]
      products: [product_table, reports, common_knowledge]
      first_driver: [common_knowledge]
      product_cpus: [common_knowledge]

  "8.6":
    name: Ampere
    first_driver: 455
    targets:
      sm_86: {ptx: 7.1, since: 11.8}
    limits: {
      smem_per_sm: 102400, smem_per_block: 49152, smem_per_block_optin: 101376,
      reserved_smem_per_block: 1024, tmem_columns: 0,
      threads_per_sm: 1536, blocks_per_sm: 16, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [
      A10, A10G, A10M, A16, A2, A40, CMP 70HX, CMP 90HX, MX570, MX570 A, RTX 2050, RTX 3050,
      RTX 3050 4GB Laptop GPU, RTX 3050 6GB Laptop GPU, RTX 3050 Laptop GPU, RTX 3050 OEM,
      RTX 3050 Ti Laptop GPU, RTX 3050Ti Laptop GPU, RTX 3060, RTX 3060 Laptop GPU, RTX 3060 Ti,
      RTX 3070, RTX 3070 Laptop GPU, RTX 3070 Ti, RTX 3070 Ti Laptop GPU, RTX 3080,
      RTX 3080 Laptop GPU, RTX 3080 Ti, RTX 3080 Ti Laptop GPU, RTX 3090, RTX 3090 Ti, RTX A1000,
      RTX A1000 6GB Laptop GPU, RTX A1000 Embedded GPU, RTX A1000 Laptop GPU, RTX A2000,
      RTX A2000 12GB, RTX A2000 8GB Laptop GPU, RTX A2000 Embedded GPU, RTX A2000 Laptop GPU,
      RTX A3000 12GB Laptop GPU, RTX A3000 Laptop GPU, RTX A400, RTX A4000, RTX A4000 Laptop GPU,
      RTX A4000H, RTX A4500, RTX A4500 Embedded GPU, RTX A4500 Laptop GPU, RTX A500 Embedded GPU,
      RTX A500 Laptop GPU, RTX A5000, RTX A5000 Laptop GPU, RTX A5500, RTX A5500 Laptop GPU,
      RTX A6000]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [ptxas]
      products: [product_table]
      first_driver: [common_knowledge]

  "8.7":
    name: Ampere
    jetson: true
    first_driver: 470
    cpu: aarch64
    targets:
      sm_87: {ptx: 7.4, since: 11.8}
    limits: {
      smem_per_sm: 167936, smem_per_block: 49152, smem_per_block_optin: 166912,
      reserved_smem_per_block: 1024, tmem_columns: 0,
      threads_per_sm: 1536, blocks_per_sm: 16, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [Orin, Orin (nvgpu), Jetson AGX Orin, Jetson Orin NX, Jetson Orin Nano]
    notes:
      - "nvlink accepts sm_80 cubins for it, but reports from real devices disagree."
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [ptxas]
      products: [reports, common_knowledge]
      jetson: [common_knowledge]
      first_driver: [common_knowledge]
      cpu: [common_knowledge]

  "8.8":
    name: Ampere
    targets:
      sm_88: {ptx: 9.0, since: 13.0, ptx_in: {"13.0": 7.3}}
    limits: {
      smem_per_sm: 102400, smem_per_block: 49152, smem_per_block_optin: 101376,
      reserved_smem_per_block: 1024, tmem_columns: 0,
      threads_per_sm: 1536, blocks_per_sm: 16, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [ptxas]

  "8.9":
    name: Ada Lovelace
    first_driver: 520
    targets:
      sm_89: {ptx: 7.8, since: 11.8}
    limits: {
      smem_per_sm: 102400, smem_per_block: 49152, smem_per_block_optin: 101376,
      reserved_smem_per_block: 1024, tmem_columns: 0,
      threads_per_sm: 1536, blocks_per_sm: 24, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [
      RTX 3050 A Laptop GPU, RTX 4050 Laptop GPU, RTX 4060, RTX 4060 Laptop GPU, RTX 4060 Ti,
      RTX 4070, RTX 4070 Laptop GPU, RTX 4070 SUPER, RTX 4070 Ti, RTX 4070 Ti SUPER, RTX 4080,
      RTX 4080 Laptop GPU, RTX 4080 SUPER, RTX 4090, RTX 4090 D, RTX 4090 Laptop GPU, L2, L20, L4,
      L40, L40S, RTX 1000 Ada Generation Laptop GPU, RTX 2000 Ada Generation,
      RTX 2000 Ada Generation Embedded GPU, RTX 2000 Ada Generation Laptop GPU,
      RTX 2000E Ada Generation, RTX 3000 Ada Generation Laptop GPU,
      RTX 3500 Ada Generation Embedded GPU, RTX 3500 Ada Generation Laptop GPU,
      RTX 4000 Ada Generation, RTX 4000 Ada Generation Laptop GPU, RTX 4000 SFF Ada Generation,
      RTX 4500 Ada Generation, RTX 500 Ada Generation Laptop GPU, RTX 5000 Ada Generation,
      RTX 5000 Ada Generation Embedded GPU, RTX 5000 Ada Generation Laptop GPU,
      RTX 5880 Ada Generation, RTX 6000 Ada Generation]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [ptxas]
      products: [product_table]
      first_driver: [common_knowledge]

  "9.0":
    name: Hopper
    first_driver: 520
    product_cpus:
      aarch64: [GH200 120GB, GH200 144G HBM3e, GH200 480GB]
      x86_64: [DGX H100, DGX H200]
    targets:
      sm_90: {ptx: 7.8, since: 11.8}
      sm_90a: {ptx: 8.0, since: 12.0}
    limits: {
      smem_per_sm: 233472, smem_per_block: 49152, smem_per_block_optin: 232448,
      reserved_smem_per_block: 1024, tmem_columns: 0,
      threads_per_sm: 2048, blocks_per_sm: 32, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [
      GH200 120GB, GH200 144G HBM3e, GH200 480GB, H100, H100 80GB HBM3, H100 NVL, H100 PCIe, H20,
      H20 NVL16, H20-3e, H200, H200 NVL, H800, H800 NVL, H800 PCIe, DGX H100, DGX H200]
    evidence:
      targets: [ptxas]
      limits: [cccl, hopper]
      regs_per_thread: [cccl]
      threads_per_sm: [cccl, hopper, ptxas_occupancy]
      blocks_per_sm: [cccl, hopper, ptxas_occupancy]
      tmem_columns: [ptxas]
      products: [product_table, common_knowledge]
      first_driver: [driver_tables]
      product_cpus: [common_knowledge]

  "10.0":
    name: Blackwell
    first_driver: 570
    product_cpus: {aarch64: [GB200], x86_64: [DGX B200]}
    targets:
      sm_100: {ptx: 8.6, since: 12.8}
      sm_100f: {ptx: 8.8, since: 12.9}
      sm_100a: {ptx: 8.6, since: 12.8}
    limits: {
      smem_per_sm: 233472, smem_per_block: 49152, smem_per_block_optin: 232448,
      reserved_smem_per_block: 1024, tmem_columns: 512,
      threads_per_sm: 2048, blocks_per_sm: 32, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [B200, GB200, B100, DGX B200]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [cutlass]
      products: [product_table, common_knowledge]
      first_driver: [driver_tables]
      product_cpus: [common_knowledge]

  "10.3":
    name: Blackwell Ultra
    first_driver: 580
    product_cpus: {aarch64: [GB300], x86_64: [DGX B300]}
    targets:
      sm_103: {ptx: 8.8, since: 12.9}
      sm_103f: {ptx: 8.8, since: 12.9}
      sm_103a: {ptx: 8.8, since: 12.9}
    limits: {
      smem_per_sm: 233472, smem_per_block: 49152, smem_per_block_optin: 232448,
      reserved_smem_per_block: 1024, tmem_columns: 512,
      threads_per_sm: 2048, blocks_per_sm: 32, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [B300 SXM6 AC, GB300, DGX B300]
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [cutlass]
      products: [product_table, common_knowledge]
      first_driver: [driver_tables]
      product_cpus: [common_knowledge]

  "10.7":
    name: Rubin
    product_cpus: {aarch64: [Vera Rubin]}
    targets:
      sm_107: {ptx: 9.4, since: 13.4}
      sm_107f: {ptx: 9.4, since: 13.4}
      sm_107a: {ptx: 9.4, since: 13.4}
    limits: {
      smem_per_sm: 233472, smem_per_block: 49152, smem_per_block_optin: 232448,
      smem_per_block_oversized: 334848, reserved_smem_per_block: 1024, tmem_columns: 576,
      threads_per_sm: 1024, blocks_per_sm: 16, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [Vera Rubin]
    notes:
      - "CUTLASS allows 327 KiB of shared memory a block, through an oversized mode that the usual opt-in cannot reach."
      - "Columns past 512 need tcgen05.alloc.exclusive."
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [cutlass]
      smem_per_block_oversized: [cutlass]
      products: [common_knowledge]
      product_cpus: [common_knowledge]

  "11.0":
    name: Blackwell
    formerly: "10.1"
    jetson: true
    cpu: aarch64
    targets:
      sm_101: {ptx: 8.6, since: 12.8, until: 12.9}
      sm_101f: {ptx: 8.8, since: 12.9, until: 12.9}
      sm_101a: {ptx: 8.6, since: 12.8, until: 12.9}
      sm_110: {ptx: 9.0, since: 13.0}
      sm_110f: {ptx: 9.0, since: 13.0}
      sm_110a: {ptx: 9.0, since: 13.0}
    limits: {
      smem_per_sm: 233472, smem_per_block: 49152, smem_per_block_optin: 232448,
      reserved_smem_per_block: 1024, tmem_columns: 512,
      threads_per_sm: 1536, blocks_per_sm: 24, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [Thor, Jetson AGX Thor]
    notes:
      - "Called 10.1 before CUDA 13. It is no member of the 10.x family under either name."
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [cutlass]
      products: [reports, common_knowledge]
      formerly: [ptx_isa, ptxas, nvlink]
      jetson: [common_knowledge]
      cpu: [common_knowledge]

  "12.0":
    name: Blackwell
    first_driver: 570
    targets:
      sm_120: {ptx: 8.7, since: 12.8}
      sm_120f: {ptx: 8.8, since: 12.9}
      sm_120a: {ptx: 8.7, since: 12.8}
    limits: {
      smem_per_sm: 102400, smem_per_block: 49152, smem_per_block_optin: 101376,
      reserved_smem_per_block: 1024, tmem_columns: 0,
      threads_per_sm: 1536, blocks_per_sm: 24, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [
      RTX 5050, RTX 5050 Laptop GPU, RTX 5060, RTX 5060 Laptop GPU, RTX 5060 Ti, RTX 5070,
      RTX 5070 Laptop GPU, RTX 5070 Ti, RTX 5070 Ti Laptop GPU, RTX 5080, RTX 5080 Laptop GPU,
      RTX 5090, RTX 5090 D, RTX 5090 D v2, RTX 5090 Laptop GPU, RTX 6000D,
      RTX PRO 1000 Blackwell Generation Laptop GPU, RTX PRO 2000 Blackwell,
      RTX PRO 2000 Blackwell Embedded GPU, RTX PRO 2000 Blackwell Generation Laptop GPU,
      RTX PRO 3000 Blackwell Generation Laptop GPU, RTX PRO 4000 Blackwell,
      RTX PRO 4000 Blackwell Embedded GPU, RTX PRO 4000 Blackwell Generation Laptop GPU,
      RTX PRO 4000 Blackwell SFF Edition, RTX PRO 4500 Blackwell,
      RTX PRO 500 Blackwell Embedded GPU, RTX PRO 500 Blackwell Generation Laptop GPU,
      RTX PRO 5000 72GB Blackwell, RTX PRO 5000 Blackwell, RTX PRO 5000 Blackwell Embedded GPU,
      RTX PRO 5000 Blackwell Generation Laptop GPU,
      RTX PRO 6000 Blackwell Max-Q Workstation Edition, RTX PRO 6000 Blackwell Server Edition,
      RTX PRO 6000 Blackwell Workstation Edition]
    notes:
      - "No tensor memory, although the CUTLASS DSL lists some: ptxas refuses tcgen05."
      - "Has clusters, although some frameworks do not use them here."
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [ptxas]
      products: [product_table]
      first_driver: [driver_tables]

  "12.1":
    name: Blackwell
    first_driver: 580
    cpu: aarch64
    targets:
      sm_121: {ptx: 8.8, since: 12.9}
      sm_121f: {ptx: 8.8, since: 12.9}
      sm_121a: {ptx: 8.8, since: 12.9}
    limits: {
      smem_per_sm: 102400, smem_per_block: 49152, smem_per_block_optin: 101376,
      reserved_smem_per_block: 1024, tmem_columns: 0,
      threads_per_sm: 1536, blocks_per_sm: 24, max_threads_per_block: 1024,
      regs_per_sm: 65536, regs_per_block: 65536, regs_per_thread: 255}
    products: [GB10, DGX Spark]
    notes:
      - "No tensor memory: ptxas refuses tcgen05, and does not lower it to HMMA."
      - "sm_121a is valid, and without a suffix there is no block-scaled MMA."
    evidence:
      targets: [ptxas]
      limits: [cccl]
      threads_per_sm: [cccl, ptxas_occupancy]
      blocks_per_sm: [cccl, ptxas_occupancy]
      tmem_columns: [ptxas]
      products: [product_table, common_knowledge]
      first_driver: [driver_tables]
      cpu: [common_knowledge]

# `support` gives the lowest PTX version for a target, and for every target that can compile its
# PTX: sm_90 stands for all from 9.0 on, sm_100f for the `f` and `a` targets of 10.x, and an `a`
# target for itself. `probe` is what ptxas is asked; `match` finds the feature in a user's PTX.
# Thor goes by its present name here, also for the PTX versions that called it sm_101.
features:
  # ---- Tensor memory and tcgen05
  tensor_memory:
    description: Tensor memory and the tcgen05 instructions that allocate and move it
    instead: On other targets, use wgmma or mma.sync, as the route says.
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: |
      tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%r0], 32;
      tcgen05.st.sync.aligned.32x32b.x1.b32 [%r1], {%r2};
      tcgen05.ld.sync.aligned.32x32b.x1.b32 {%r3}, [%r1];
      tcgen05.dealloc.cta_group::1.sync.aligned.b32 %r1, 32;
    match: [tcgen05]
    evidence: [ptxas]
  tcgen05_mma:
    description: tcgen05.mma on f16 and bf16
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: tcgen05.mma.cta_group::1.kind::f16 [%r0], %d0, %d1, %r1, %p0;
    match: [tcgen05.mma]
    evidence: [ptxas]
  tcgen05_tf32:
    description: tcgen05.mma on tf32
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: tcgen05.mma.cta_group::1.kind::tf32 [%r0], %d0, %d1, %r1, %p0;
    match: ["tcgen05.mma kind::tf32"]
    evidence: [ptxas]
  tcgen05_f8f6f4:
    description: tcgen05.mma on unscaled fp8, fp6 and fp4
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: tcgen05.mma.cta_group::1.kind::f8f6f4 [%r0], %d0, %d1, %r1, %p0;
    match: ["tcgen05.mma kind::f8f6f4"]
    evidence: [ptxas]
  tcgen05_i8:
    description: tcgen05.mma on 8-bit integers
    instead: mma.sync takes int8 on every target.
    support: {sm_100a: 8.6, sm_110a: 8.6}
    probe: tcgen05.mma.cta_group::1.kind::i8 [%r0], %d0, %d1, %r1, %p0;
    match: ["tcgen05.mma kind::i8"]
    evidence: [ptxas]
  tcgen05_ti16:
    description: tcgen05.mma of kind ti16
    support: {sm_107f: 9.4}
    probe: tcgen05.mma.cta_group::1.kind::ti16 [%r0], %d0, %d1, %r1, %p0;
    match: ["tcgen05.mma kind::ti16"]
    evidence: [ptxas]
  tcgen05_block_scale:
    description: Block-scaled tcgen05.mma on MX types
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe:  # either spelling will do
      - |
        tcgen05.mma.cta_group::1.kind::mxf8f6f4.block_scale.block32
          [%r0], %d0, %d1, %r1, [%r2], [%r3], %p0;
      - |
        tcgen05.mma.cta_group::1.kind::mxf8f6f4.block_scale.scale_vec::1X
          [%r0], %d0, %d1, %r1, [%r2], [%r3], %p0;
    match: [tcgen05.mma block_scale]
    evidence: [ptxas]
  tcgen05_mxf4:
    description: Block-scaled tcgen05.mma on packed MXFP4
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe:  # either spelling will do
      - |
        tcgen05.mma.cta_group::1.kind::mxf4.block_scale.block32
          [%r0], %d0, %d1, %r1, [%r2], [%r3], %p0;
      - |
        tcgen05.mma.cta_group::1.kind::mxf4.block_scale.scale_vec::2X
          [%r0], %d0, %d1, %r1, [%r2], [%r3], %p0;
    match: ["tcgen05.mma kind::mxf4"]
    evidence: [ptxas]
  tcgen05_nvfp4:
    description: Block-scaled tcgen05.mma on NVFP4 (kind mxf4nvf4)
    support: {sm_100f: 8.8, sm_100a: 8.7, sm_110f: 8.8, sm_110a: 8.7}
    probe:  # either spelling will do
      - |
        tcgen05.mma.cta_group::1.kind::mxf4nvf4.block_scale.block16
          [%r0], %d0, %d1, %r1, [%r2], [%r3], %p0;
      - |
        tcgen05.mma.cta_group::1.kind::mxf4nvf4.block_scale.scale_vec::4X
          [%r0], %d0, %d1, %r1, [%r2], [%r3], %p0;
    match: ["tcgen05.mma kind::mxf4nvf4"]
    evidence: [ptxas]
  tcgen05_block_size:
    description: Block scaling spelled .block16 or .block32
    support: {sm_100f: 8.8, sm_110f: 8.8}
    probe: |
      tcgen05.mma.cta_group::1.kind::mxf8f6f4.block_scale.block32
        [%r0], %d0, %d1, %r1, [%r2], [%r3], %p0;
    match: [tcgen05.mma block16/block32]
    evidence: [ptxas]
  tcgen05_scale_vec:
    description: Block scaling spelled .scale_vec::NX
    instead: The .block16 and .block32 spelling also assembles for family targets.
    support: {sm_100a: 8.6, sm_110a: 8.6, sm_103a: 8.8, sm_107a: 9.4}
    probe: |
      tcgen05.mma.cta_group::1.kind::mxf8f6f4.block_scale.scale_vec::1X
        [%r0], %d0, %d1, %r1, [%r2], [%r3], %p0;
    match: ["tcgen05.mma scale_vec::*"]
    evidence: [ptxas]
  tcgen05_cta_pair:
    description: tcgen05.mma across two CTAs
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: tcgen05.mma.cta_group::2.kind::f16 [%r0], %d0, %d1, %r1, %p0;
    match: ["tcgen05 cta_group::2"]
    evidence: [ptxas]
  tcgen05_ws:
    description: Weight-stationary tcgen05.mma
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: tcgen05.mma.ws.cta_group::1.kind::f16 [%r0], %d0, %d1, %r1, %p0;
    match: [tcgen05.mma ws]
    evidence: [ptxas]
  tcgen05_sparse:
    description: tcgen05.mma with a sparse A
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: tcgen05.mma.sp.cta_group::1.kind::f16 [%r0], %d0, %d1, [%r2], %r1, %p0;
    match: [tcgen05.mma sp]
    evidence: [ptxas]
  tcgen05_sparse_fp4:
    description: Sparse tcgen05.mma on packed fp4
    support: {sm_100a: 8.6, sm_110a: 8.6, sm_103a: 8.8, sm_107a: 9.4}
    probe:  # either spelling will do
      - |
        tcgen05.mma.sp.cta_group::1.kind::mxf4.block_scale.block32
          [%r0], %d0, %d1, [%r4], %r1, [%r2], [%r3], %p0;
      - |
        tcgen05.mma.sp.cta_group::1.kind::mxf4.block_scale.scale_vec::2X
          [%r0], %d0, %d1, [%r4], %r1, [%r2], [%r3], %p0;
    match: ["tcgen05.mma sp kind::mxf4/kind::mxf4nvf4"]
    evidence: [ptxas]
  tcgen05_scale_input:
    description: tcgen05.mma that scales its accumulator first
    support: {sm_100f: 8.8, sm_100a: 8.6}
    probe: tcgen05.mma.cta_group::1.kind::f16 [%r0], %d0, %d1, %r1, %p0, 2;
    match: [
      "tcgen05.mma !ws !sp !block_scale !kind::i8 operands=6 !vector",
      "tcgen05.mma !ws !sp !block_scale !kind::i8 operands=7",
      "tcgen05.mma !ws sp !block_scale !kind::i8 operands=7 !vector",
      "tcgen05.mma !ws sp !block_scale !kind::i8 operands=8"]
    evidence: [ptxas]
  tcgen05_collector_b:
    description: tcgen05.mma that keeps B for reuse
    support: {sm_107f: 9.4}
    probe: tcgen05.mma.cta_group::1.kind::f16.collector::b::fill [%r0], %d0, %d1, %r1, %p0;
    match: ["tcgen05.mma collector::b::*"]
    evidence: [ptxas]
  tcgen05_lut:
    description: tcgen05.mma that decompresses B through a table
    support: {sm_107f: 9.4}
    probe: |
      tcgen05.mma.cta_group::1.kind::f8f6f4.decompress::lut::b [%r0], %d0, %d1, [%r2], %r1, %p0;
    match: ["tcgen05.mma decompress::lut::b"]
    evidence: [ptxas]
  tcgen05_cp:
    description: Copy from shared memory to tensor memory
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: tcgen05.cp.cta_group::1.128x256b [%r0], %d0;
    match: [tcgen05.cp]
    evidence: [ptxas]
  tcgen05_shift:
    description: Shift rows down in tensor memory
    support: {sm_100a: 8.6, sm_110a: 8.6, sm_103a: 8.8, sm_107a: 9.4}
    probe: tcgen05.shift.cta_group::1.down [%r0];
    match: [tcgen05.shift]
    evidence: [ptxas]
  tcgen05_ld_red:
    description: Tensor-memory load with a min or max reduction
    support: {sm_110f: 8.8, sm_103f: 8.8}
    probe: tcgen05.ld.red.sync.aligned.32x32b.x2.u32.min {%r0, %r1}, %r2, [%r3];
    match: [tcgen05.ld red]
    evidence: [ptxas]
  tcgen05_ld_compress:
    description: Tensor-memory load that compresses to 2:4 sparsity
    support: {sm_107a: 9.4}
    probe: |
      tcgen05.ld.red.spcompress.sync.aligned.32x32b.x4.max.sp::2:4.f32.b2
        {%r0}, {%r1, %r2}, %r3, [%r4];
    match: [tcgen05.ld spcompress]
    evidence: [ptxas]
  tcgen05_alloc_exclusive:
    description: Exclusive tensor-memory allocation, in any multiple of 32 columns
    support: {sm_100f: 9.4, sm_110f: 9.4}
    probe: tcgen05.alloc.exclusive.cta_group::1.sync.aligned.shared::cta.b32 [%r0], 96;
    match: [tcgen05 exclusive]
    evidence: [ptxas]
  tcgen05_commit_read_a:
    description: tcgen05.commit that signals once A has been read
    support: {sm_107f: 9.4}
    probe: |
      tcgen05.commit.cta_group::1.mbarrier::arrive::one.sync_restrict::shared::read::mma::a.shared::cluster.b64
        [%r0];
    match: ["tcgen05.commit sync_restrict::shared::read::mma::a"]
    evidence: [ptxas]

  # ---- Warpgroup MMA
  wgmma:
    description: Asynchronous warpgroup MMA
    instead: On other targets, use tcgen05.mma or mma.sync, as the route says.
    support: {sm_90a: 8.0}
    probe: |
      wgmma.fence.sync.aligned;
      wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%r0..3}, %d0, %d1, 1, 1, 1, 0, 0;
      wgmma.commit_group.sync.aligned;
      wgmma.wait_group.sync.aligned 0;
    match: [wgmma]
    evidence: [ptxas]
  wgmma_sparse:
    description: wgmma with a sparse A
    support: {sm_90a: 8.2}
    probe: |
      wgmma.fence.sync.aligned;
      wgmma.mma_async.sp.sync.aligned.m64n8k32.f32.f16.f16
        {%r0..3}, %d0, %d1, %r4, 0, 1, 1, 1, 0, 0;
      wgmma.commit_group.sync.aligned;
      wgmma.wait_group.sync.aligned 0;
    match: [wgmma sp]
    evidence: [ptxas]
  wgmma_mixed_sign:
    description: wgmma with one signed and one unsigned operand
    support: {sm_90a: 8.4}
    probe: |
      wgmma.fence.sync.aligned;
      wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.u8 {%r0..3}, %d0, %d1, 1;
      wgmma.commit_group.sync.aligned;
      wgmma.wait_group.sync.aligned 0;
    match: [wgmma s8.u8/u8.s8]
    evidence: [ptxas]

  # ---- Warp MMA
  wmma:
    description: The portable warp matrix instructions
    support: {sm_70: 6.3}
    probe: wmma.load.c.sync.aligned.row.m16n16k16.global.f16 {%r0..3}, [%d0];
    match: [wmma]
    evidence: [ptxas]
  mma_m8n8k4:
    description: Volta's f16 mma.sync
    support: {sm_70: 6.4}
    probe: |
      mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32 {%r0..7}, {%r8, %r9}, {%r10, %r11}, {%r0..7};
    match: [mma m8n8k4 f16]
    caveats:
      - kind: emulated
        where: [8.0, 8.6, 8.7, 8.8, 8.9, 9.0, 10.0, 10.3, 10.7, 11.0, 12.0, 12.1]
        note: Runs without tensor cores.
        native_sass: HMMA.884
        evidence: [nvdisasm]
    evidence: [ptxas]
  mma_f16:
    description: mma.sync on f16, shape m16n8k8
    support: {sm_75: 6.5}
    probe: mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%r0..3}, {%r4, %r5}, {%r6}, {%r0..3};
    match: [mma m16n8k8]
    evidence: [ptxas]
  mma_f16_k16:
    description: mma.sync on f16, shape m16n8k16
    support: {sm_80: 7.0}
    probe: |
      mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%r0..3}, {%r4..7}, {%r8, %r9}, {%r0..3};
    match: [mma m16n8k16/m16n8k128/m16n8k256/m16n8k4]
    evidence: [ptxas]
  mma_bf16:
    description: mma.sync on bf16
    support: {sm_80: 7.0}
    probe: |
      mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%r0..3}, {%r4..7}, {%r8, %r9}, {%r0..3};
    match: [mma/wmma bf16]
    evidence: [ptxas]
  mma_tf32:
    description: mma.sync on tf32
    support: {sm_80: 7.0}
    probe: |
      mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%r0..3}, {%r4..7}, {%r8, %r9}, {%r0..3};
    match: [mma/wmma tf32]
    evidence: [ptxas]
  mma_f64:
    description: mma.sync on f64, shape m8n8k4
    support: {sm_80: 7.0}
    probe: mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%d0, %d1}, {%d2}, {%d3}, {%d0, %d1};
    match: [mma/wmma f64]
    evidence: [ptxas]
  mma_f64_m16:
    description: mma.sync on f64, shapes m16n8k4 to m16n8k16
    support: {sm_90: 7.8}
    probe: mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%d0..3}, {%d4, %d5}, {%d6}, {%d0..3};
    match: ["mma f64 m16n8*"]
    caveats:
      - kind: emulated
        where: [10.0, 10.3, 10.7, 11.0, 12.0, 12.1]
        note: Split into m8n8k4 DMMA.
        native_sass: DMMA.16x8x4
        evidence: [nvdisasm]
    evidence: [ptxas]
  mma_int8:
    description: mma.sync on 8-bit integers, shape m8n8k16
    support: {sm_75: 6.5}
    probe: mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r0, %r1}, {%r2}, {%r3}, {%r0, %r1};
    match: [mma m8n8k16]
    caveats:
      - kind: emulated
        where: [10.0, 10.3, 10.7, 11.0, 12.0, 12.1]
        note: Runs as a half-empty m16n8k16 IMMA.
        native_sass: IMMA.8816
        evidence: [nvdisasm]
    evidence: [ptxas]
  mma_int8_k32:
    description: mma.sync on 8-bit integers, shape m16n8k32
    support: {sm_80: 7.0}
    probe: |
      mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%r0..3}, {%r4..7}, {%r8, %r9}, {%r0..3};
    match: [mma m16n8k32]
    evidence: [ptxas]
  mma_int4:
    description: mma.sync on 4-bit integers, shape m8n8k32
    support: {sm_75: 6.5}
    probe: mma.sync.aligned.m8n8k32.row.col.s32.s4.s4.s32 {%r0, %r1}, {%r2}, {%r3}, {%r0, %r1};
    match: [mma m8n8k32]
    caveats:
      - kind: emulated
        where: [9.0, 10.0, 10.3, 10.7, 11.0, 12.0, 12.1]
        note: Becomes unpacking and int8 IMMA.
        native_sass: S4.S4
        evidence: [nvdisasm]
    evidence: [ptxas]
  mma_int4_k64:
    description: mma.sync on 4-bit integers, shape m16n8k64
    support: {sm_80: 7.0}
    probe: |
      mma.sync.aligned.m16n8k64.row.col.s32.s4.s4.s32 {%r0..3}, {%r4..7}, {%r8, %r9}, {%r0..3};
    match: [mma m16n8k64]
    caveats:
      - kind: emulated
        where: [9.0, 10.0, 10.3, 10.7, 11.0, 12.0, 12.1]
        note: Becomes unpacking and int8 IMMA.
        native_sass: S4.S4
        evidence: [nvdisasm]
    evidence: [ptxas]
  mma_b1_xor:
    description: Single-bit mma.sync with XOR
    support: {sm_75: 7.0}
    probe: |
      mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc {%r0, %r1}, {%r2}, {%r3}, {%r0, %r1};
    match: [mma xor.popc]
    caveats:
      - kind: emulated
        where: [9.0, 10.0, 10.3, 10.7, 11.0, 12.0, 12.1]
        note: Becomes several BMMA or IMMA.
        native_sass: XOR.POPC
        evidence: [nvdisasm]
    evidence: [ptxas]
  mma_b1_and:
    description: Single-bit mma.sync with AND
    support: {sm_80: 7.1}
    probe: |
      mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc
        {%r0..3}, {%r4..7}, {%r8, %r9}, {%r0..3};
    match: [mma/wmma and popc]
    caveats:
      - kind: emulated
        where: [10.0, 10.3, 10.7, 11.0, 12.0, 12.1]
        note: Becomes several int8 IMMA.
        native_sass: BMMA
        evidence: [nvdisasm]
    evidence: [ptxas]
  mma_fp8:
    description: mma.sync on e4m3 and e5m2
    support: {sm_89: 8.4}
    probe: |
      mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 {%r0..3}, {%r4..7}, {%r8, %r9}, {%r0..3};
    match: [mma e4m3/e5m2]
    caveats:
      - kind: emulated
        where: [9.0, 10.0, 10.3, 10.7, 11.0]
        note: Becomes conversions and f16 HMMA.
        native_sass: QMMA
        evidence: [nvdisasm]
    evidence: [ptxas]
  mma_fp8_f16:
    description: fp8 mma.sync with an f16 accumulator or shape m16n8k16
    support: {sm_89: 8.7}
    probe: |
      mma.sync.aligned.m16n8k32.row.col.f16.e4m3.e4m3.f16
        {%r0, %r1}, {%r4..7}, {%r8, %r9}, {%r0, %r1};
    match: [mma e4m3/e5m2 f16/m16n8k16]
    caveats:
      - kind: emulated
        where: [9.0, 10.0, 10.3, 10.7, 11.0]
        note: Becomes conversions and f16 HMMA.
        native_sass: QMMA
        evidence: [nvdisasm]
    evidence: [ptxas]
  mma_f8f6f4:
    description: mma.sync on unscaled fp6 and fp4
    support: {sm_120f: 8.8, sm_120a: 8.7}
    probe: |
      mma.sync.aligned.m16n8k32.row.col.kind::f8f6f4.f32.e2m1.e3m2.f32
        {%r0..3}, {%r4..7}, {%r8, %r9}, {%r0..3};
    match: ["mma kind::f8f6f4 e2m1/e2m3/e3m2"]
    evidence: [ptxas]
  mma_kind_fp8:
    description: fp8 mma.sync spelled with .kind::f8f6f4
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6, sm_120f: 8.8, sm_120a: 8.7}
    probe: |
      mma.sync.aligned.m16n8k32.row.col.kind::f8f6f4.f32.e4m3.e4m3.f32
        {%r0..3}, {%r4..7}, {%r8, %r9}, {%r0..3};
    match: ["mma kind::f8f6f4"]
    caveats:
      - kind: emulated
        where: [10.0, 10.3, 10.7, 11.0]
        note: Becomes conversions and f16 HMMA.
        native_sass: QMMA
        evidence: [nvdisasm]
    evidence: [ptxas]
  mma_block_scale:
    description: Block-scaled mma.sync on MX types and NVFP4
    support: {sm_120f: 8.8, sm_120a: 8.7}
    probe: |
      mma.sync.aligned.m16n8k32.row.col.kind::mxf8f6f4.block_scale.scale_vec::1X.f32.e4m3.e4m3.f32.ue8m0
        {%r0..3}, {%r4..7}, {%r8, %r9}, {%r0..3}, %r10, {0, 0}, %r11, {0, 0};
    match: [mma block_scale]
    evidence: [ptxas]
  mma_fp4_block16_ue8m0:
    description: fp4 mma.sync with a ue8m0 scale per 16 values
    support: {sm_120f: 9.1}
    probe: |
      mma.sync.aligned.m16n8k64.row.col.kind::mxf4nvf4.block_scale.scale_vec::4X.f32.e2m1.e2m1.f32.ue8m0
        {%r0..3}, {%r4..7}, {%r8, %r9}, {%r0..3}, %r10, {0, 0}, %r11, {0, 0};
    match: ["mma scale_vec::4X ue8m0"]
    evidence: [ptxas]
  mma_sparse:
    description: mma.sync with a sparse A
    support: {sm_80: 7.1}
    probe: |
      mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
        {%r0..3}, {%r4, %r5}, {%r6, %r7}, {%r0..3}, %r8, 0;
    match: [mma sp]
    caveats:
      - kind: slow
        where: [8.0, 8.6, 8.7, 8.8, 8.9, 9.0, 10.0, 10.3, 10.7, 11.0, 12.0, 12.1]
        note: ptxas advises .sp::ordered_metadata instead.
        evidence: [ptxas_advisory]
    evidence: [ptxas]
  mma_sparse_ordered:
    description: Sparse mma.sync with ordered metadata
    support: {sm_80: 8.5}
    probe: |
      mma.sp::ordered_metadata.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
        {%r0..3}, {%r4, %r5}, {%r6, %r7}, {%r0..3}, %r8, 0;
    match: ["mma sp::ordered_metadata"]
    evidence: [ptxas]
  mma_sparse_fp8:
    description: Sparse mma.sync on fp8
    support: {sm_89: 8.4}
    probe: |
      mma.sp.sync.aligned.m16n8k64.row.col.f32.e4m3.e4m3.f32
        {%r0..3}, {%r4..7}, {%r8..11}, {%r0..3}, %r12, 0;
    match: ["mma sp/sp::* e4m3/e5m2"]
    caveats:
      - kind: emulated
        where: [9.0, 10.0, 10.3, 10.7, 11.0]
        note: Becomes conversions and f16 HMMA.
        native_sass: QMMA
        evidence: [nvdisasm]
      - kind: slow
        where: [8.9, 9.0, 10.0, 10.3, 10.7, 11.0, 12.0, 12.1]
        note: ptxas advises .sp::ordered_metadata instead.
        evidence: [ptxas_advisory]
    evidence: [ptxas]
  mma_sparse_block_scale:
    description: Sparse block-scaled mma.sync on MX types
    support: {sm_120f: 8.8, sm_120a: 8.7}
    probe: |
      mma.sp::ordered_metadata.sync.aligned.m16n8k64.row.col.kind::mxf8f6f4.block_scale.scale_vec::1X.f32.e4m3.e4m3.f32.ue8m0
        {%r0..3}, {%r4..7}, {%r8..11}, {%r0..3}, %r12, 0, %r13, {0, 0}, %r14, {0, 0};
    match: ["mma sp::* block_scale"]
    evidence: [ptxas]
  mma_sparse_fp4:
    description: Sparse block-scaled mma.sync on packed fp4
    support: {sm_120a: 8.7, sm_121a: 8.8}
    probe: |
      mma.sp::ordered_metadata.sync.aligned.m16n8k128.row.col.kind::mxf4.block_scale.f32.e2m1.e2m1.f32.ue8m0
        {%r0..3}, {%r4..7}, {%r8..11}, {%r0..3}, %r12, 0, %r13, {0, 0}, %r14, {0, 0};
    match: ["mma sp::* kind::mxf4/kind::mxf4nvf4"]
    evidence: [ptxas]
  ldmatrix:
    description: Warp-wide matrix load from shared memory
    support: {sm_75: 6.5}
    probe: ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [%r1];
    match: [ldmatrix]
    evidence: [ptxas]
  ldmatrix_b8:
    description: ldmatrix of 8-bit elements, and of fp6 or fp4 widened to bytes
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6, sm_120f: 8.8, sm_120a: 8.7}
    probe: ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8 {%r0, %r1}, [%r2];
    match: [ldmatrix m16n16/b8x16]
    evidence: [ptxas]
  ldmatrix_s4:
    description: ldmatrix that widens s4 to s8
    support: {sm_90a: 9.4, sm_100f: 9.4, sm_110f: 9.4, sm_120f: 9.4}
    probe: ldmatrix.sync.aligned.m8n16.x1.shared.s8.s4 {%r0}, [%r1];
    match: [ldmatrix s8.s4]
    evidence: [ptxas]
  stmatrix:
    description: Warp-wide matrix store to shared memory
    support: {sm_90: 7.8}
    probe: stmatrix.sync.aligned.m8n8.x1.shared.b16 [%r0], {%r1};
    match: [stmatrix]
    evidence: [ptxas]
  stmatrix_b8:
    description: stmatrix of 8-bit elements
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6, sm_120f: 8.8, sm_120a: 8.7}
    probe: stmatrix.sync.aligned.m16n8.x1.trans.shared.b8 [%r0], {%r1};
    match: [stmatrix m16n8]
    evidence: [ptxas]
  movmatrix:
    description: Transpose a matrix held in registers
    support: {sm_75: 7.8}
    probe: movmatrix.sync.aligned.m8n8.trans.b16 %r0, %r1;
    match: [movmatrix]
    evidence: [ptxas]
  sparse_compress:
    description: Compress registers to 2:4 sparsity, and back
    support: {sm_107a: 9.4}
    probe: spcompress.b8.b2.sp::2:4.x1 {%r0}, {%r1}, {%r2, %r3}, %r4;
    match: [spcompress/spdecompress]
    evidence: [ptxas]

  # ---- Conversions
  cvt_bf16:
    description: Convert f32 to bf16 or tf32, or to a pair of halves
    support: {sm_80: 7.0}
    probe: cvt.rn.bf16x2.f32 %r0, %r1, %r2;
    match: [cvt bf16.f32/bf16x2.f32/tf32.f32/f16x2.f32]
    evidence: [ptxas]
  cvt_from_bf16:
    description: Convert bf16 to f32
    support: {sm_80: 7.1}
    probe: cvt.f32.bf16 %r0, %h0;
    match: [cvt f32.bf16]
    evidence: [ptxas]
  cvt_relu:
    description: Convert with the result clamped at zero
    support: {sm_80: 7.0}
    probe: cvt.rn.relu.f16.f32 %h0, %r0;
    match: [cvt relu]
    evidence: [ptxas]
  cvt_f16_satfinite:
    description: Saturating conversion to f16
    support: {sm_70: 8.1}
    probe: cvt.rn.satfinite.f16.f32 %h0, %r0;
    match: [cvt satfinite f16.f32]
    evidence: [ptxas]
  cvt_bf16_any:
    description: Convert between bf16 and integers, f16 or f64
    support: {sm_90: 7.8}
    probe: cvt.rn.bf16.s32 %h0, %r0;
    match: ["cvt bf16 !f32"]
    evidence: [ptxas]
  cvt_tf32_rn:
    description: Convert to tf32, rounding to even or to zero
    support: {sm_90: 7.8}
    probe: cvt.rn.tf32.f32 %r0, %r1;
    match: [cvt tf32 rn/rz]
    evidence: [ptxas]
  cvt_tf32_satfinite:
    description: Saturating conversion to tf32, rounding to even or to zero
    support: {sm_100: 8.6}
    probe: cvt.rn.satfinite.tf32.f32 %r0, %r1;
    match: [cvt tf32 rn/rz satfinite]
    evidence: [ptxas]
  cvt_satfinite:
    description: Saturating conversion to bf16
    support: {sm_80: 8.1}
    probe: cvt.rn.satfinite.bf16x2.f32 %r0, %r1, %r2;
    match: [cvt satfinite bf16.f32/bf16x2.f32/f16x2.f32/tf32.f32]
    evidence: [ptxas]
  cvt_pack:
    description: Convert two integers and pack them
    support: {sm_72: 6.5}
    probe: cvt.pack.sat.s16.s32 %r0, %r1, %r2;
    match: [cvt.pack]
    evidence: [ptxas]
  cvt_fp8:
    description: Convert to and from e4m3 and e5m2
    support: {sm_89: 8.1, sm_90: 7.8}
    probe: cvt.rn.satfinite.e4m3x2.f32 %h0, %r0, %r1;
    match: [cvt e4m3x2/e5m2x2]
    evidence: [ptxas]
  cvt_fp6:
    description: Convert to and from e2m3 and e3m2
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6, sm_120f: 8.8, sm_120a: 8.7}
    probe: cvt.rn.satfinite.e2m3x2.f32 %h0, %r0, %r1;
    match: [cvt e2m3x2/e3m2x2]
    evidence: [ptxas]
  cvt_fp4:
    description: Convert to and from e2m1
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6, sm_120f: 8.8, sm_120a: 8.7}
    probe: cvt.rn.satfinite.e2m1x2.f32 %b0, %r0, %r1;
    match: [cvt e2m1x2]
    evidence: [ptxas]
  cvt_ue8m0:
    description: Convert to and from ue8m0 scales
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6, sm_120f: 8.8, sm_120a: 8.7}
    probe: cvt.rz.satfinite.ue8m0x2.f32 %h0, %r0, %r1;
    match: [cvt ue8m0x2]
    evidence: [ptxas]
  cvt_ue5m3:
    description: Convert to and from ue5m3 scales
    support: {sm_107f: 9.4}
    probe: cvt.rn.satfinite.ue5m3x2.f32 %h0, %r0, %r1;
    match: [cvt ue5m3x2]
    evidence: [ptxas]
  cvt_stochastic:
    description: Convert with stochastic rounding
    support: {sm_100a: 8.7, sm_103a: 8.8, sm_107a: 9.4}
    probe: cvt.rs.f16x2.f32 %r0, %r1, %r2, %r3;
    match: [cvt rs]
    evidence: [ptxas]
  cvt_narrow_from_half:
    description: Convert bf16 pairs to fp8, fp6 or fp4, and f16 pairs to fp6 or fp4
    support: {sm_100f: 9.1, sm_110f: 9.1, sm_120f: 9.1}
    probe: cvt.rn.satfinite.e2m1x2.bf16x2 %b0, %r0;
    match: [cvt e4m3x2.bf16x2/e5m2x2.bf16x2, "cvt e2m1x2.*f16x2/e2m3x2.*f16x2/e3m2x2.*f16x2"]
    evidence: [ptxas]
  cvt_narrow_to_bf16:
    description: Convert fp8, fp6 or fp4 pairs to bf16
    support: {sm_100f: 9.2, sm_110f: 9.2, sm_120f: 9.2}
    probe: cvt.rn.bf16x2.e4m3x2 %r0, %h0;
    match: ["cvt bf16x2.e*x2"]
    evidence: [ptxas]
  cvt_narrow_rz:
    description: Convert to fp8, fp6 or fp4, rounding to zero
    support: {sm_107f: 9.4}
    probe: cvt.rz.satfinite.e4m3x2.f32 %h0, %r0, %r1;
    match: ["cvt rz e*x2"]
    evidence: [ptxas]
  cvt_s2f6:
    description: Convert to and from the s2f6 fixed-point type
    support: {sm_100a: 9.1, sm_103a: 9.1, sm_107a: 9.4, sm_110a: 9.1, sm_120a: 9.1, sm_121a: 9.1}
    probe: cvt.rn.satfinite.s2f6x2.f32 %h0, %r0, %r1;
    match: [cvt s2f6x2]
    evidence: [ptxas]
  cvt_positive_zero:
    description: Convert with negative zero made positive
    support: {sm_107f: 9.4}
    probe: cvt.rn.satfinite.pzo.e4m3x2.f32 %h0, %r0, %r1;
    match: [cvt pzo]
    evidence: [ptxas]
  cvt_scaled:
    description: Convert with one ue8m0 scale for the pair
    support: {sm_107f: 9.4}
    probe: cvt.rn.satfinite.scaled::n1::ue8m0.e4m3x2.f32 %h0, %r0, %r1, %b0;
    match: ["cvt scaled::n1::ue8m0"]
    evidence: [ptxas]

  # ---- Arithmetic
  f16_arithmetic:
    description: Add, subtract, multiply and fma on f16
    support: {sm_53: 4.2}
    probe: add.f16x2 %r0, %r1, %r2;
    match: [add/sub/mul/fma f16/f16x2]
    evidence: [ptxas]
  bf16_fma:
    description: fma on bf16
    support: {sm_80: 7.0}
    probe: fma.rn.bf16x2 %r0, %r1, %r2, %r3;
    match: [fma/abs/neg bf16/bf16x2]
    evidence: [ptxas]
  bf16_arithmetic:
    description: Add, subtract, multiply, compare, tanh and ex2 on bf16
    support: {sm_90: 7.8}
    probe: add.bf16x2 %r0, %r1, %r2;
    match: [add/sub/mul/set/setp/tanh/ex2 bf16/bf16x2]
    evidence: [ptxas]
  fma_relu:
    description: Half-precision fma clamped at zero
    support: {sm_80: 7.0}
    probe: fma.rn.relu.f16x2 %r0, %r1, %r2, %r3;
    match: [fma relu]
    evidence: [ptxas]
  fma_oob:
    description: Half-precision fma that turns out-of-bounds NaNs to zero
    support: {sm_90: 8.1}
    ungated_until: 12.0  # these releases accept .oob on any target, before it existed
    probe: fma.rn.oob.f16x2 %r0, %r1, %r2, %r3;
    match: [fma oob]
    evidence: [ptxas]
  f32x2_arithmetic:
    description: Arithmetic on packed pairs of f32
    support: {sm_100: 8.6}
    probe: fma.rn.f32x2 %d0, %d1, %d2, %d3;
    match: [add/sub/mul/fma f32x2]
    caveats:
      - kind: emulated
        where: [11.0, 12.0, 12.1]
        note: Becomes two scalar instructions.
        native_sass: FFMA2
        evidence: [nvdisasm]
    evidence: [ptxas]
  mixed_precision:
    description: f32 add, subtract and fma with f16 or bf16 inputs
    support: {sm_100: 8.6}
    probe: add.f32.f16 %r0, %h0, %r1;
    match: [add/sub/fma f32.f16/f32.bf16]
    evidence: [ptxas]
  mixed_precision_x2:
    description: Arithmetic between packed f32 and half pairs
    support: {sm_107f: 9.4}
    probe: add.rn.f32x2.f16x2.f32x2 %d0, %r0, %d1;
    match: [add/sub/mul/fma f32x2 f16x2/bf16x2]
    evidence: [ptxas]
  fp8x4_arithmetic:
    description: Arithmetic on four packed fp8, fp6 or fp4 values
    support: {sm_100a: 9.4, sm_103a: 9.4}
    probe: add.e4m3x4.e4m3x4 %r0, %r1, %r2;
    match: ["add/sub/mul/fma e*x4"]
    evidence: [ptxas]
  int16x2_arithmetic:
    description: Add, min and max on packed 16-bit integers
    support: {sm_90: 8.0}
    probe: add.s16x2 %r0, %r1, %r2;
    match: [add/min/max s16x2/u16x2]
    caveats:
      - kind: emulated
        where: [11.0]
        note: Becomes scalar adds and a permute.
        native_sass: VIADD.16x2
        evidence: [nvdisasm]
    evidence: [ptxas]
  int16x2_saturate:
    description: Saturating add on packed 16-bit integers and u32
    support: {sm_107f: 9.4, sm_120f: 9.2}
    probe: add.sat.s16x2 %r0, %r1, %r2;
    match: [add sat s16x2/u16x2/u32]
    evidence: [ptxas]
  int8x4_arithmetic:
    description: Add, subtract, min, max and negate on packed bytes
    support: {sm_107f: 9.4, sm_120f: 9.2}
    probe: add.s8x4 %r0, %r1, %r2;
    match: [add/sub/min/max/neg s8x4/u8x4]
    evidence: [ptxas]
  set_packed:
    description: Compare packed 8-bit or 16-bit integers
    support: {sm_107f: 9.4}
    probe: set.lt.u8x4 %r0, %r1, %r2;
    match: [set s8x4/u8x4/s16x2/u16x2]
    evidence: [ptxas]
  minmax_nan:
    description: min and max that propagate NaN, or work on halves
    support: {sm_80: 7.0}
    probe: max.NaN.f32 %r0, %r1, %r2;
    match: [min/max NaN/f16/f16x2/bf16/bf16x2]
    evidence: [ptxas]
  minmax_xorsign:
    description: min and max of magnitudes, with the signs combined
    support: {sm_86: 7.2}
    probe: max.xorsign.abs.f32 %r0, %r1, %r2;
    match: [min/max xorsign]
    evidence: [ptxas]
  minmax_relu:
    description: Integer min and max clamped at zero
    support: {sm_90: 8.0}
    probe: max.relu.s32 %r0, %r1, %r2;
    match: [min/max relu]
    evidence: [ptxas]
  minmax_three:
    description: min and max of three f32 values
    support: {sm_100: 8.8}
    probe: max.f32 %r0, %r1, %r2, %r3;
    match: [min/max operands=4]
    caveats:
      - kind: emulated
        where: [12.0, 12.1]
        note: Becomes two instructions.
        native_sass: FMNMX3
        evidence: [nvdisasm]
    evidence: [ptxas]
  tanh:
    description: Approximate hyperbolic tangent
    support: {sm_75: 7.0}
    probe: tanh.approx.f32 %r0, %r1;
    match: [tanh]
    evidence: [ptxas]
  sin_turns:
    description: sin and cos of an angle given in turns
    support: {sm_75: 9.5}
    probe: sin.approx.ftz.2pi.f32 %r0, %r1;
    match: [sin/cos 2pi]
    evidence: [ptxas]
  ex2_f16:
    description: Base-two exponential on f16
    support: {sm_75: 7.0}
    probe: ex2.approx.f16x2 %r0, %r1;
    match: [ex2 f16/f16x2]
    evidence: [ptxas]
  bit_masks:
    description: Bit masks, and sign or zero extension from any width
    support: {sm_70: 7.6}
    probe: bmsk.clamp.b32 %r0, %r1, %r2;
    match: [bmsk/szext]
    evidence: [ptxas]
  dp4a:
    description: Dot product of packed bytes
    support: {sm_61: 5.0}
    probe: dp4a.s32.s32 %r0, %r1, %r2, %r3;
    match: [dp4a/dp2a]
    evidence: [ptxas]
  clmad:
    description: Carry-less multiply and add
    support: {sm_80: 9.3}
    probe: clmad.lo.u64 %d0, %d1, %d2, %d3;
    match: [clmad]
    evidence: [ptxas]
  warp_match:
    description: Find the threads of a warp that hold the same value
    support: {sm_70: 5.1}
    probe: match.any.sync.b32 %r0, %r1, 0xffffffff;
    match: [match]
    evidence: [ptxas]
  unsynced_warp_ops:
    description: shfl and vote without .sync
    support: {sm_35: 3.1}
    instead: Use shfl.sync or vote.sync.
    removed: {from_target: sm_70, from_ptx: 6.4}
    probe: shfl.down.b32 %r0, %r1, 1, 31;
    match: ["shfl/vote !sync"]
    evidence: [ptxas]
  redux:
    description: Integer reduction across a warp
    support: {sm_80: 7.0}
    probe: redux.sync.add.s32 %r0, %r1, 0xffffffff;
    match: [redux]
    evidence: [ptxas]
  redux_f32:
    description: f32 min and max across a warp
    support: {sm_100f: 8.8, sm_100a: 8.6}
    probe: redux.sync.min.f32 %r0, %r1, 0xffffffff;
    match: [redux f32]
    evidence: [ptxas]

  # ---- Loads, stores and atomics
  memory_ordering:
    description: Loads, stores, atomics and fences with memory-ordering semantics
    support: {sm_70: 5.1}
    probe: ld.acquire.gpu.global.b32 %r0, [%d0];
    match: [ld/st/atom/red relaxed/acquire/release/acq_rel, fence]
    evidence: [ptxas]
  stack_allocation:
    description: Dynamic allocation on the stack
    support: {sm_52: 7.3}
    probe: stacksave.u64 %d0; alloca.u64 %d1, 16; stackrestore.u64 %d0;
    match: [alloca/stacksave/stackrestore]
    evidence: [ptxas]
  ld_128bit:
    description: Loads and stores of the .b128 type
    support: {sm_70: 8.3}
    probe: ld.global.b128 %q0, [%d0];
    match: [ld/ldu/st/mov b128]
    evidence: [ptxas]
  ld_256bit:
    description: 256-bit loads and stores
    support: {sm_100: 8.8}
    probe: ld.global.v8.b32 {%r0..7}, [%d0];
    match: [ld/st v8 b32/u32/s32/f32, ld/st v4 b64/u64/s64/f64]
    evidence: [ptxas]
  ld_eviction:
    description: Loads and stores with an L1 eviction priority
    support: {sm_70: 7.4}
    probe: ld.global.L1::evict_last.b32 %r0, [%d0];
    match: ["ld/st L1::*"]
    evidence: [ptxas]
  ld_prefetch_128:
    description: Loads that prefetch 64 or 128 bytes into L2
    support: {sm_75: 7.4}
    probe: ld.global.L2::128B.b32 %r0, [%d0];
    match: ["ld/cp.async L2::64B/L2::128B"]
    evidence: [ptxas]
  ld_mmio:
    description: Loads and stores to memory-mapped devices
    support: {sm_70: 8.2}
    probe: ld.mmio.relaxed.sys.global.b32 %r0, [%d0];
    match: [ld/st mmio]
    evidence: [ptxas]
  shared_cta:
    description: The .shared::cta spelling
    support: {sm_35: 7.8}
    probe: ld.shared::cta.b32 %r0, [%r1];
    match: ["ld/st/atom/red/cvta/isspacep/mbarrier/ldmatrix/wmma/cp.async.mbarrier shared::cta"]
    evidence: [ptxas]
  ld_prefetch_256:
    description: Loads that prefetch 256 bytes into L2
    support: {sm_80: 7.4}
    probe: ld.global.L2::256B.b32 %r0, [%d0];
    match: ["ld/cp.async L2::256B"]
    evidence: [ptxas]
  ld_readonly_proxy:
    description: Loads through the read-only proxy
    support: {sm_90: 9.4}
    probe: ld.global.b32.proxy::readonly %r0, [%d0];
    match: ["ld proxy::readonly"]
    evidence: [ptxas]
  l2_cache_hint:
    description: L2 eviction policies
    support: {sm_80: 7.4}
    probe: |
      createpolicy.fractional.L2::evict_last.b64 %d1, 1.0;
      ld.global.L2::cache_hint.b32 %r0, [%d0], %d1;
    match: [createpolicy/applypriority/discard, "ld/st/atom/red/cp.async L2::cache_hint"]
    evidence: [ptxas]
  prefetch_eviction:
    description: Prefetch with an L2 eviction priority
    support: {sm_80: 7.4}
    probe: prefetch.global.L2::evict_last [%d0];
    match: ["prefetch L2::evict_*"]
    evidence: [ptxas]
  prefetch_tensormap:
    description: Prefetch of a tensor map
    support: {sm_90: 8.0}
    probe: prefetch.tensormap [%d0];
    match: [prefetch tensormap]
    evidence: [ptxas]
  prefetch_valid:
    description: Prefetch of a known-valid address into L1
    support: {sm_90: 9.4}
    probe: prefetch.global.L1::32B.valid_addr [%d0];
    match: [prefetch valid_addr]
    evidence: [ptxas]
  st_bulk:
    description: Zero a range of shared memory
    support: {sm_100: 8.6}
    probe: st.bulk.weak.shared::cta [%r0], 64, 0;
    match: [st.bulk]
    evidence: [ptxas]
  st_async:
    description: Asynchronous store or reduction into another CTA's shared memory
    support: {sm_90: 8.1}
    probe: st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%r0], %r1, [%r2];
    match: [st.async/red.async]
    evidence: [ptxas]
  st_async_global:
    description: Asynchronous releasing store or reduction to global memory
    support: {sm_100: 8.7}
    probe: st.async.release.gpu.global.b32 [%d0], %r0;
    match: [st.async/red.async release]
    evidence: [ptxas]
  st_async_128bit:
    description: st.async of the .b128 type
    support: {sm_90: 9.2}
    probe: st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b128 [%r0], %q0, [%r2];
    match: [st.async b128]
    evidence: [ptxas]
  atom_f64:
    description: Atomic add on f64
    support: {sm_60: 5.0}
    probe: atom.global.add.f64 %d1, [%d0], %d2;
    match: [atom/red add f64]
    evidence: [ptxas]
  atom_f16:
    description: Atomic add on a single f16
    support: {sm_70: 6.3}
    probe: atom.global.add.noftz.f16 %h0, [%d0], %h1;
    match: [atom/red f16]
    evidence: [ptxas]
  atom_bf16:
    description: Atomic add on bf16
    support: {sm_90: 7.8}
    probe: atom.global.add.noftz.bf16x2 %r0, [%d0], %r1;
    match: [atom/red bf16/bf16x2]
    evidence: [ptxas]
  atom_vector:
    description: Atomics on vectors
    support: {sm_90: 8.1}
    probe: atom.global.add.v2.f32 {%r0, %r1}, [%d0], {%r2, %r3};
    match: [atom/red v2/v4/v8]
    evidence: [ptxas]
  atom_128bit:
    description: 128-bit atomic exchange and compare-and-swap
    support: {sm_90: 8.3}
    probe: atom.global.exch.b128 %q0, [%d0], %q1;
    match: [atom b128]
    evidence: [ptxas]
  atom_f32_noftz:
    description: Atomic f32 add that keeps subnormals
    support: {sm_90: 9.4}
    probe: atom.global.add.noftz.f32 %r0, [%d0], %r1;
    match: [atom/red noftz f32]
    evidence: [ptxas]
  multimem:
    description: Loads, stores and reductions on multicast addresses
    support: {sm_90: 8.1}
    probe: multimem.ld_reduce.relaxed.sys.global.add.u32 %r0, [%d0];
    match: [multimem]
    evidence: [ptxas]
  multimem_acc_f32:
    description: multimem reduction of halves with an f32 accumulator
    support: {sm_90: 8.2}
    probe: multimem.ld_reduce.relaxed.sys.global.add.acc::f32.f16x2 %r0, [%d0];
    match: ["multimem.ld_reduce acc::f32"]
    evidence: [ptxas]
  multimem_fp8:
    description: multimem on fp8
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6, sm_120a: 8.7, sm_121a: 8.8}
    probe: multimem.ld_reduce.relaxed.sys.global.add.e4m3x4 %r0, [%d0];
    match: ["multimem e4m3*/e5m2*"]
    evidence: [ptxas]
  multimem_bulk:
    description: Bulk copy to a multicast address
    support: {sm_90: 9.1}
    probe: multimem.cp.async.bulk.global.shared::cta.bulk_group [%d0], [%r0], 16;
    match: [multimem.cp]
    evidence: [ptxas]
  multimem_async:
    description: Asynchronous store or reduction to a multicast address
    support: {sm_100: 9.3}
    probe: multimem.st.async.release.sys.global.b32 [%d0], %r0;
    match: [multimem.st.async/multimem.red.async]
    evidence: [ptxas]
  fabric:
    description: Transfers between fabric endpoints
    support: {sm_100: 9.3}
    probe: |
      fabric.try_get.async.shared::cta.mbarrier::complete_tx::bytes.mbarrier::report::fabric.relaxed.sys.b128
        [%r0], [%r1, %d0], %r2, [%r3];
    match: [fabric]
    evidence: [ptxas]
  fabric_atom:
    description: Atomics and tensor transfers on fabric endpoints
    support: {sm_100: 9.4}
    probe: |
      fabric.try_atom.async.shared::cta.mbarrier::complete_tx::16B.mbarrier::report::fabric.relaxed.sys.add.u32
        [%r1, %d0], [%r0], [%r2], [%r3];
    match: [fabric.try_atom, fabric tensor]
    evidence: [ptxas]
  fabric_override:
    description: Fabric tensor transfers that override the tensor map
    support: {sm_107f: 9.4}
    probe: |
      fabric.try_get.async.tensor.1d.shared::cta.tile.mbarrier::complete_tx::bytes.mbarrier::report::fabric.override::global_address.relaxed.sys.b128
        [%r0], [%d0, %r1, %d1, {%r2}], [%r3];
    match: ["fabric override::*"]
    evidence: [ptxas]
  fabric_reduce_acc_f32:
    description: Fabric reduction of halves with an f32 accumulator
    support: {sm_100f: 9.3, sm_110f: 9.3, sm_120f: 9.3}
    probe: |
      fabric.try_pullred.async.multimem.shared::cta.mbarrier::complete_tx::bytes.mbarrier::report::fabric.relaxed.sys.add.acc::f32.f16.sync
        [%r0], [%r1, %d0], %r2, [%r3], 0xffffffff;
    match: ["fabric.try_pullred acc::f32"]
    evidence: [ptxas]
  fabric_groups:
    description: Fabric transfers committed and awaited in groups
    support: {sm_100: 9.5}
    probe: fabric.submit.commit_group;
    match: ["fabric commit_group/sync_restrict::read"]
    evidence: [ptxas]

  # ---- Asynchronous copies
  cp_async:
    description: Asynchronous copy from global to shared memory
    support: {sm_80: 7.0}
    probe: cp.async.ca.shared.global [%r0], [%d0], 16;
    match: [cp.async]
    evidence: [ptxas]
  cp_async_bulk:
    description: Bulk asynchronous copy and reduction
    support: {sm_90: 8.0}
    probe: |
      cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%r0], [%d0], 16, [%r1];
    match: [cp.async.bulk/cp.reduce.async.bulk]
    evidence: [ptxas]
  cp_async_bulk_scoped:
    description: Bulk copy with memory-ordering semantics and a scope
    support: {sm_90: 9.3}
    probe: cp.async.bulk.relaxed.gpu.global.shared::cta.bulk_group.b128 [%d0], [%r0], 16;
    match: [cp.async.bulk/cp.reduce.async.bulk relaxed]
    evidence: [ptxas]
  cp_async_bulk_mask:
    description: Bulk copy under a byte mask
    support: {sm_100: 8.6}
    probe: cp.async.bulk.global.shared::cta.bulk_group.cp_mask [%d0], [%r0], 16, %h0;
    match: [cp.async.bulk cp_mask]
    evidence: [ptxas]
  cp_async_bulk_ignore_oob:
    description: Bulk copy that skips bytes at either end
    support: {sm_90: 9.2}
    probe: |
      cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes.ignore_oob
        [%r0], [%d0], 16, %r2, %r3, [%r1];
    match: [cp.async.bulk ignore_oob]
    evidence: [ptxas]
  cp_async_bulk_report:
    description: Bulk copy that reports on the data's validity
    support: {sm_107f: 9.4}
    probe: |
      cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes.mbarrier::report::validity::per_element::ff
        [%r0], [%d0], 16, [%r1];
    match: ["cp.async.bulk mbarrier::report::*"]
    evidence: [ptxas]
  bulk_eviction_priority:
    description: Eviction priority on bulk prefetches and ranges
    support: {sm_107f: 9.4}
    probe: cp.async.bulk.prefetch.L2.global.L2::evict_last [%d0], 16;
    match: [applypriority.async, "cp.async.bulk.prefetch L2::evict_*"]
    evidence: [ptxas]
  tma:
    description: "Tensor memory accelerator: tiled tensor copies"
    support: {sm_90: 8.0}
    probe: |
      cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes
        [%r0], [%d0, {%r1, %r2}], [%r3];
    match: [cp.async.bulk/cp.reduce.async.bulk tensor]
    evidence: [ptxas]
  tma_shared_cta:
    description: Bulk and tensor copies into .shared::cta
    support: {sm_90: 8.6}
    probe: |
      cp.async.bulk.tensor.2d.shared::cta.global.tile.mbarrier::complete_tx::bytes
        [%r0], [%d0, {%r1, %r2}], [%r3];
    match: ["cp.async.bulk shared::cta global mbarrier::complete_tx::bytes"]
    evidence: [ptxas]
  tma_reduce:
    description: Tensor copy that reduces into global memory
    support: {sm_90: 8.0}
    probe: |
      cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.tile.bulk_group
        [%d0, {%r1, %r2}], [%r0];
    match: [cp.reduce.async.bulk tensor]
    evidence: [ptxas]
  tma_multicast:
    description: Tensor copy to several CTAs of a cluster
    support: {sm_90: 8.0}
    probe: |
      cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes.multicast::cluster
        [%r0], [%d0, {%r1, %r2}], [%r3], %h0;
    match: ["cp.async.bulk multicast::cluster*"]
    caveats:
      - kind: slow
        where: [sm_90, sm_100, sm_101, sm_103, sm_107, sm_110, 12.0, 12.1]
        note: ptxas warns that it may be much slower here.
        evidence: [ptxas_advisory]
    evidence: [ptxas]
  multicast_32:
    description: Multicast under a 32-bit CTA mask
    support: {sm_107f: 9.4}
    probe: |
      cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster::32b
        [%r0], [%d0], 16, [%r1], %r2;
    match: ["cp.async.bulk/mbarrier/tcgen05 multicast::cluster::32b"]
    evidence: [ptxas]
  tma_gather4:
    description: Tensor copy that gathers four rows into .shared::cta
    support: {sm_100: 8.6}
    probe: |
      cp.async.bulk.tensor.2d.shared::cta.global.tile::gather4.mbarrier::complete_tx::bytes
        [%r0], [%d0, {%r1..5}], [%r6];
    match: ["cp.async.bulk.tensor tile::gather4 shared::cta"]
    evidence: [ptxas]
  tma_gather4_cluster:
    description: Tensor copy that gathers four rows into .shared::cluster
    instead: A gather into .shared::cta assembles for every target from sm_100 on.
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: |
      cp.async.bulk.tensor.2d.shared::cluster.global.tile::gather4.mbarrier::complete_tx::bytes
        [%r0], [%d0, {%r1..5}], [%r6];
    match: ["cp.async.bulk.tensor tile::gather4 shared::cluster"]
    evidence: [ptxas]
  tma_gather4_prefetch:
    description: Prefetch of four gathered rows into L2
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: cp.async.bulk.prefetch.tensor.2d.L2.global.tile::gather4 [%d0, {%r1..5}];
    match: ["cp.async.bulk.prefetch tile::gather4/im2col::w*"]
    evidence: [ptxas]
  tma_scatter4:
    description: Tensor copy that scatters four rows
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: |
      cp.async.bulk.tensor.2d.global.shared::cta.tile::scatter4.bulk_group [%d0, {%r1..5}], [%r0];
    match: ["cp.async.bulk.tensor tile::scatter4"]
    evidence: [ptxas]
  tma_im2col:
    description: Tensor copy in im2col mode
    support: {sm_90: 8.0}
    probe: |
      cp.async.bulk.tensor.3d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes
        [%r0], [%d0, {%r1..3}], [%r4], {%h0};
    match: [cp.async.bulk im2col]
    evidence: [ptxas]
  tma_im2col_w:
    description: im2col along the width alone, into .shared::cta
    support: {sm_100: 8.6}
    probe: |
      cp.async.bulk.tensor.3d.shared::cta.global.im2col::w.mbarrier::complete_tx::bytes
        [%r0], [%d0, {%r1..3}], [%r4], {%h0, %h1};
    match: ["cp.async.bulk.tensor im2col::w shared::cta"]
    evidence: [ptxas]
  tma_im2col_w_cluster:
    description: im2col along the width alone, into .shared::cluster
    instead: A copy into .shared::cta assembles for every target from sm_100 on.
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: |
      cp.async.bulk.tensor.3d.shared::cluster.global.im2col::w.mbarrier::complete_tx::bytes
        [%r0], [%d0, {%r1..3}], [%r4], {%h0, %h1};
    match: ["cp.async.bulk.tensor im2col::w shared::cluster"]
    evidence: [ptxas]
  tma_im2col_w128:
    description: im2col of 128 elements along the width
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: |
      cp.async.bulk.tensor.3d.shared::cta.global.im2col::w::128.mbarrier::complete_tx::bytes
        [%r0], [%d0, {%r1..3}], [%r4], {%h0, %h1};
    match: ["cp.async.bulk.tensor im2col::w::128"]
    evidence: [ptxas]
  tma_im2col_w_store:
    description: Tensor store in im2col mode along the width
    support: {sm_107f: 9.4}
    probe: |
      cp.async.bulk.tensor.3d.global.shared::cta.im2col_no_offs::w.bulk_group
        [%d0, {%r1..3}], [%r0];
    match: ["cp.async.bulk/cp.reduce.async.bulk im2col_no_offs::w"]
    evidence: [ptxas]
  tma_cta_group:
    description: Tensor copy that signals the peer CTA's barrier
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6}
    probe: |
      cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes.cta_group::2
        [%r0], [%d0, {%r1, %r2}], [%r3];
    match: ["cp.async.bulk.tensor cta_group::*"]
    evidence: [ptxas]
  tma_override:
    description: Tensor copy that overrides its tensor map's address or sizes
    support: {sm_107f: 9.4}
    probe: |
      cp.async.bulk.tensor.1d.global.shared::cta.tile.bulk_group.override::global_address
        [%d0, %d1, {%r1}], [%r0];
    match: ["cp.async.bulk/cp.reduce.async.bulk override::*"]
    evidence: [ptxas]
  tensormap_fence:
    description: Fences for a tensor map edited on the device
    support: {sm_90: 8.3}
    probe: fence.proxy.tensormap::generic.release.gpu;
    match: [tensormap.cp_fenceproxy, "fence tensormap::generic"]
    evidence: [ptxas]
  tensormap_replace:
    description: Edit a tensor map on the device
    support: {sm_90a: 8.3, sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6, sm_120f: 8.8, sm_120a: 8.7}
    probe: tensormap.replace.tile.global_address.global.b1024.b64 [%d0], %d1;
    match: [tensormap.replace]
    evidence: [ptxas]
  tensormap_swizzle_atomicity:
    description: Set a tensor map's swizzle atomicity
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6, sm_120f: 8.8, sm_120a: 8.7}
    probe: tensormap.replace.tile.swizzle_atomicity.global.b1024.b32 [%d0], 1;
    match: [tensormap.replace swizzle_atomicity]
    evidence: [ptxas]
  tensormap_narrow_types:
    description: Set a tensor map's element type to fp4 or fp6
    support: {sm_100f: 8.8, sm_100a: 8.7, sm_110f: 8.8, sm_110a: 8.7, sm_120f: 8.8, sm_120a: 8.7}
    probe: tensormap.replace.tile.elemtype.global.b1024.b32 [%d0], 13;
    match: [tensormap.replace elemtype last=13/14/15]
    evidence: [ptxas]
  tensormap_swizzle_96:
    description: Set a tensor map's swizzle to 96 bytes
    support: {sm_103a: 8.8, sm_107a: 9.4}
    probe: tensormap.replace.tile.swizzle_mode.global.b1024.b32 [%d0], 4;
    match: [tensormap.replace swizzle_mode last=4]
    evidence: [ptxas]

  # ---- Clusters, barriers and scheduling
  clusters:
    description: Thread block clusters
    support: {sm_90: 7.8}
    probe: |
      barrier.cluster.arrive;
      barrier.cluster.wait;
    match: [
      barrier.cluster, fence/ld/st/atom/red cluster, "%clusterid/%cluster_ctaid/%cluster_ctarank",
      "%nclusterid/%cluster_nctaid/%cluster_nctarank",
      "%is_explicit_cluster", ".explicitcluster", ".reqnctapercluster", ".maxclusterrank"]
    evidence: [ptxas]
  cluster_barrier_semantics:
    description: Cluster barriers with memory-ordering semantics
    support: {sm_90: 8.0}
    probe: barrier.cluster.arrive.relaxed; barrier.cluster.wait.acquire;
    match: [barrier.cluster release/relaxed/acquire]
    evidence: [ptxas]
  distributed_shared_memory:
    description: Access to other CTAs' shared memory
    support: {sm_90: 7.8}
    probe: |
      mapa.shared::cluster.u32 %r0, %r1, %r2;
      ld.shared::cluster.b32 %r3, [%r0];
    match: [mapa/getctarank, "ld/st/atom/red/cvta/isspacep shared::cluster"]
    evidence: [ptxas]
  cluster_launch_control:
    description: Take over a cluster that has not started
    support: {sm_100: 8.6}
    probe: |
      clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128
        [%r0], [%r1];
    match: [clusterlaunchcontrol]
    evidence: [ptxas]
  cluster_launch_multicast:
    description: Cluster launch control that answers every CTA
    support: {sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6, sm_120f: 8.8, sm_120a: 8.7}
    probe: |
      clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.multicast::cluster::all.b128
        [%r0], [%r1];
    match: ["clusterlaunchcontrol multicast::cluster::all"]
    evidence: [ptxas]
  mbarrier:
    description: Barriers in shared memory
    support: {sm_80: 7.0}
    probe: |
      mbarrier.init.shared.b64 [%r0], 32;
      mbarrier.arrive.shared.b64 %d0, [%r0];
    match: [mbarrier]
    evidence: [ptxas]
  mbarrier_parity:
    description: Test an mbarrier's phase by parity
    support: {sm_80: 7.1}
    probe: mbarrier.test_wait.parity.shared.b64 %p0, [%r0], %r1;
    match: [mbarrier parity]
    evidence: [ptxas]
  mbarrier_try_wait:
    description: Suspending wait on an mbarrier
    support: {sm_90: 7.8}
    probe: mbarrier.try_wait.parity.shared.b64 %p0, [%r0], %r1;
    match: [mbarrier.try_wait]
    evidence: [ptxas]
  mbarrier_expect_tx:
    description: mbarriers that count bytes
    support: {sm_90: 8.0}
    probe: mbarrier.arrive.expect_tx.shared.b64 %d0, [%r0], 16;
    match: [mbarrier expect_tx/complete_tx]
    evidence: [ptxas]
  mbarrier_count:
    description: Arrive on an mbarrier more than once at a time
    support: {sm_90: 7.8}
    probe: mbarrier.arrive.shared.b64 %d0, [%r0], 2;
    match: ["mbarrier.arrive/mbarrier.arrive_drop !noComplete operands=3"]
    evidence: [ptxas]
  mbarrier_scopes:
    description: mbarrier operations with semantics and a scope
    support: {sm_80: 8.0}
    probe: mbarrier.arrive.release.cta.shared.b64 %d0, [%r0];
    match: [mbarrier cta/release/acquire]
    evidence: [ptxas]
  mbarrier_remote:
    description: Arrive on another CTA's mbarrier
    support: {sm_90: 8.0}
    probe: mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%r0];
    match: ["mbarrier cluster/shared::cluster"]
    evidence: [ptxas]
  mbarrier_relaxed:
    description: mbarrier arrivals and waits without ordering
    support: {sm_90: 8.6}
    probe: mbarrier.arrive.relaxed.cta.shared::cta.b64 %d0, [%r0];
    match: [mbarrier.arrive/mbarrier.arrive_drop/mbarrier.test_wait/mbarrier.try_wait relaxed]
    evidence: [ptxas]
  mbarrier_layout:
    description: mbarriers with a chosen layout and phase type
    support: {sm_90: 9.3}
    probe: mbarrier.init.layout::v1.shared.b64 [%r0], 32;
    match: ["mbarrier layout::*/phase_type::*"]
    evidence: [ptxas]
  fence_one_way:
    description: Fences that only acquire or only release
    support: {sm_90: 8.6}
    ungated_until: 13.0  # 12.8 to 13.0 accept it on any target and PTX version
    probe: fence.acquire.gpu;
    match: ["fence acquire/release !proxy !mbarrier_init"]
    evidence: [ptxas]
  fence_proxy_alias:
    description: Order accesses through different virtual addresses
    support: {sm_70: 7.5}
    probe: fence.proxy.alias;
    match: [fence.proxy]
    evidence: [ptxas]
  fence_proxy_async:
    description: Order generic against asynchronous accesses
    support: {sm_90: 8.0}
    probe: fence.proxy.async;
    match: [fence.proxy.async, fence mbarrier_init]
    evidence: [ptxas]
  fence_sync_restrict:
    description: Fences restricted to shared memory
    support: {sm_90: 8.6}
    probe: fence.acquire.sync_restrict::shared::cluster.cluster;
    match: ["fence sync_restrict::shared::*"]
    evidence: [ptxas]
  fence_proxy_one_way:
    description: Proxy fences that order reads alone, or only acquire or release aliases
    support: {sm_90: 9.4}
    probe: fence.proxy.alias.acquire.sys;
    match: [
      "fence.proxy alias acquire/release !fabric::* !*::fabric",
      "fence.proxy sync_restrict::shared::cluster::read"]
    evidence: [ptxas]
  fence_fabric:
    description: Fences between the generic and fabric proxies
    support: {sm_100: 9.3}
    probe: fence.proxy.generic::fabric.alias.acquire.sys;
    match: ["fence.proxy fabric::*/*::fabric"]
    evidence: [ptxas]
  fence_reads:
    description: Fences and bulk waits restricted to reads or to the asynchronous proxy
    support: {sm_90: 9.5}
    probe: fence.alias.sync_restrict::read.release.sys;
    match: [fence.alias, "cp.async.bulk.wait_group sync_restrict::proxy::async"]
    evidence: [ptxas]
  aggregate_smem_size:
    description: The %aggr_smem_size register
    support: {sm_90: 8.1}
    probe: mov.u32 %r0, %aggr_smem_size;
    match: ["%aggr_smem_size"]
    evidence: [ptxas]
  current_graph:
    description: The %current_graph_exec register
    support: {sm_50: 8.0}
    probe: mov.u64 %d0, %current_graph_exec;
    match: ["%current_graph_exec"]
    evidence: [ptxas]
  locality_domain:
    description: The %locality_domain_id register
    support: {sm_100: 9.5}
    probe: mov.u32 %r0, %locality_domain_id;
    match: ["%locality_domain_id/%locality_domain_supplemental_sm"]
    evidence: [ptxas]
  barrier_cta:
    description: The .cta spelling of barriers
    support: {sm_35: 7.8}
    probe: bar.cta.sync 0;
    match: [bar/barrier cta]
    evidence: [ptxas]
  elect:
    description: Elect one thread of a warp
    support: {sm_90: 8.0}
    probe: elect.sync %r0|%p0, 0xffffffff;
    match: [elect]
    evidence: [ptxas]
  grid_dependency:
    description: Programmatic dependent launch
    support: {sm_90: 7.8}
    probe: griddepcontrol.wait;
    match: [griddepcontrol]
    evidence: [ptxas]
  setmaxnreg:
    description: Move registers between warpgroups
    support: {sm_90a: 8.0, sm_100f: 8.8, sm_100a: 8.6, sm_110f: 8.8, sm_110a: 8.6, sm_120f: 8.8, sm_120a: 8.7}
    probe: setmaxnreg.dec.sync.aligned.u32 40;
    match: [setmaxnreg]
    evidence: [ptxas]
  nanosleep:
    description: Suspend a thread for a time
    support: {sm_70: 6.2}
    probe: nanosleep.u32 %r0;
    match: [nanosleep]
    evidence: [ptxas]

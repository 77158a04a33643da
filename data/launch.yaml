# How an SM hands out registers, shared memory and barriers. Its capacities are in targets.yaml.

evidence: >-
  Read in cuda_occupancy.h of CUDA 13.5, and of 12.8 for the GPUs before 7.5. The tests build both
  and compare. 9.0 was also held against launches on an H200.
warp_size: 32
barriers_per_block: 16

# A GPU that is not listed is taken to be like the nearest one before it, and the answer says so.
#   register_unit      a warp's registers are rounded up to this
#   partitions         the register file is in this many parts, and a warp lies in one
#   launch_partitions  a block must also fit an SM with this many, where that differs
#   smem_unit          a block's shared memory, with the reserve, is rounded up to this
#   barriers_per_slot  the SM has this many barriers for each block that it can hold; null if they never bind
allocation:
  - gpus: ["3.5", "3.7", "5.0", "5.2", "5.3", "6.1", "6.2", "7.0", "7.2", "7.5"]
    register_unit: 256
    partitions: 4
    smem_unit: 256
  - gpus: ["6.0"]
    register_unit: 256
    partitions: 2
    launch_partitions: 4
    smem_unit: 256
  - gpus: ["8.0", "8.6", "8.7", "8.8", "8.9"]
    register_unit: 256
    partitions: 4
    smem_unit: 128
  - gpus: ["9.0", "10.0"]
    register_unit: 256
    partitions: 4
    smem_unit: 128
    barriers_per_slot: 2
  - gpus: ["10.3", "10.7", "11.0", "12.0", "12.1"]
    register_unit: 256
    partitions: 4
    smem_unit: 128
    barriers_per_slot: 1

# In a linked cubin for this GPU or a later one, a kernel's shared section includes the reserve.
reserve_in_cubins: {since: "9.0", size: 1024}

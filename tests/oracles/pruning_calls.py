"""How each kind of kernel in `pruning_kernels.py` is called. It needs no Triton."""

from types import SimpleNamespace

from archroute.integrations.triton import early_config_prune

SIZE = 4096
# Per block, from the CUDA programming guide; and the columns of tensor memory.
SMEM_LIMITS = {80: 166912, 90: 232448, 100: 232448, 120: 101376}
TMEM_COLUMNS = 512


class Tensor:
    def __init__(self, dtype):
        self.dtype = dtype

    def data_ptr(self):
        return 1 << 20


def tensors(names, types):
    return {name: Tensor(dtype) for name, dtype in zip(names.split(), types.split(), strict=True)}


def matmul(types="fp16 fp16 fp16", names="a b c", **others):
    return tensors(names, types) | {"M": SIZE, "N": SIZE, "K": SIZE} | others


def strided(types="fp16 fp16 fp16", strides=(SIZE, 1, SIZE, 1), **others):
    names = ("stride_am", "stride_ak", "stride_bk", "stride_bn")
    return matmul(types, **dict(zip(names, strides, strict=True)), GROUP_M=8, **others)


def calls(tile):
    """For each kind, the kernel's name and its arguments."""
    m, n, k = tile
    k_major = (SIZE, 1, 1, SIZE)
    blocks = {"a": [m, k], "b": [n, k], "c": [m, n]}
    descriptors = {
        name: SimpleNamespace(base=Tensor("fp16"), block_shape=block)
        for name, block in blocks.items()
    }
    return {
        "tutorial": ("tutorial", strided()),
        "transposed": ("tutorial", strided(strides=(1, SIZE, 1, SIZE))),
        "misaligned": ("tutorial", strided(strides=(4095, 1, SIZE, 1), K=4095)),
        "ieee": ("tutorial", strided("fp32 fp32 fp32", PRECISION="ieee")),
        "tf32": ("tutorial", strided("fp32 fp32 fp32", k_major)),
        "int8": ("tutorial", strided("i8 i8 i32", k_major)),
        "fp8": ("tutorial", strided("fp8e5 fp8e5 fp16", k_major)),
        "own_stages": ("tutorial", strided(LOOP_STAGES=2)),
        "output_first": ("output_first", matmul("fp32 fp16 fp16", "c a b")),
        "constexpr_k": ("constexpr_k", matmul(K=k)),
        "two_steps": ("constexpr_k", matmul(K=2 * k)),
        "grouped": ("grouped", matmul("fp16 fp16 fp16 i32", "a b c offsets")),
        "pointer_tables": ("pointer_tables", matmul("i64 i64 i64", "a_table b_table c_table")),
        "persistent": ("persistent", matmul(NUM_SMS=132)),
        "split_k": ("split_k", matmul("fp16 fp16 fp32", K=512, SPLIT_K=4)),
        "host_tma": ("host_tma", descriptors | {"K": SIZE}),
        "device_tma": ("device_tma", matmul()),
        "scaled": ("scaled", matmul("u8 u8 fp16 u8 u8", "a b c a_scales b_scales")),
        "packed_weights": ("packed_weights", matmul("fp16 u8 fp16")),
        "attention": (
            "attention",
            tensors("q k v out", "fp16 fp16 fp16 fp16") | {"scale": 0.1, "length": SIZE},
        ),
        "no_dot": ("no_dot", matmul()),
    }


KINDS = list(calls((16, 16, 16)))


def call(case):
    return calls(case["tile"])[case["kind"]]


def blocks(case):
    return dict(zip(("BLOCK_M", "BLOCK_N", "BLOCK_K"), case["tile"], strict=True))


def fits(row):
    return row["shared"] <= SMEM_LIMITS[row["capability"]] and row["tmem_size"] <= TMEM_COLUMNS


def kept_by_arguments(case):
    """Whether the pruner keeps it when it cannot see the kernel."""
    config = SimpleNamespace(
        kwargs=blocks(case), num_warps=case["warps"], num_stages=case["stages"], num_ctas=1
    )
    tiny = SimpleNamespace(kwargs=blocks({"tile": [16] * 3}), num_warps=4, num_stages=1, num_ctas=1)
    prune = early_config_prune(case["capability"])
    return config in prune([tiny, config], call(case)[1], grid=(1,), warmup=False)

"""Kernels of many kinds for the pruner. `pruning_calls.py` has their arguments."""

import triton
import triton.language as tl


@triton.jit
def tile_product(
    a, b, tile_m, tile_n, first_k, M, N, K, stride_am, stride_ak, stride_bk, stride_bn,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
    STEP: tl.constexpr = 1, PRECISION: tl.constexpr = None, STAGES: tl.constexpr = None,
):  # fmt: skip
    rows = (tile_m * BLOCK_M + tl.arange(0, BLOCK_M)) % M
    columns = (tile_n * BLOCK_N + tl.arange(0, BLOCK_N)) % N
    k = tl.arange(0, BLOCK_K)
    a += rows[:, None] * stride_am + (first_k + k)[None, :] * stride_ak
    b += (first_k + k)[:, None] * stride_bk + columns[None, :] * stride_bn
    sums: tl.constexpr = tl.int32 if a.dtype.element_ty == tl.int8 else tl.float32
    total = tl.zeros((BLOCK_M, BLOCK_N), sums)
    for done in tl.range(0, K, BLOCK_K * STEP, num_stages=STAGES):
        left = tl.load(a, mask=k[None, :] < K - done, other=0.0)
        right = tl.load(b, mask=k[:, None] < K - done, other=0.0)
        total = tl.dot(left, right, total, input_precision=PRECISION, out_dtype=sums)
        a += BLOCK_K * STEP * stride_ak
        b += BLOCK_K * STEP * stride_bk
    return total


@triton.jit
def store(c, tile_m, tile_n, N, total):
    rows = tile_m * total.shape[0] + tl.arange(0, total.shape[0])
    columns = tile_n * total.shape[1] + tl.arange(0, total.shape[1])
    tl.store(c + rows[:, None] * N + columns[None, :], total.to(c.dtype.element_ty))


@triton.jit
def tutorial(
    a, b, c, M, N, K, stride_am, stride_ak, stride_bk, stride_bn,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
    GROUP_M: tl.constexpr = 8, PRECISION: tl.constexpr = None, LOOP_STAGES: tl.constexpr = None,
):  # fmt: skip
    band = GROUP_M * tl.cdiv(N, BLOCK_N)
    i = tl.program_id(0) // band * GROUP_M + tl.program_id(0) % GROUP_M
    j = tl.program_id(0) % band // GROUP_M
    total = tile_product(
        a, b, i, j, 0, M, N, K, stride_am, stride_ak, stride_bk, stride_bn,
        BLOCK_M, BLOCK_N, BLOCK_K, 1, PRECISION, LOOP_STAGES,
    )  # fmt: skip
    store(c, i, j, N, total)


@triton.jit
def output_first(
    c, a, b, M, N, K, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr
):
    i, j = tl.program_id(0), tl.program_id(1)
    store(c, i, j, N, tile_product(a, b, i, j, 0, M, N, K, K, 1, N, 1, BLOCK_M, BLOCK_N, BLOCK_K))


@triton.jit
def constexpr_k(
    a, b, c, M, N, K: tl.constexpr,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
):  # fmt: skip
    i, j = tl.program_id(0), tl.program_id(1)
    store(c, i, j, N, tile_product(a, b, i, j, 0, M, N, K, K, 1, N, 1, BLOCK_M, BLOCK_N, BLOCK_K))


@triton.jit
def grouped(
    a, b, c, offsets, M, N, K, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr
):
    i, j, group = tl.program_id(0), tl.program_id(1), tl.program_id(2)
    first = tl.load(offsets + group)
    depth = tl.load(offsets + group + 1) - first
    total = tile_product(a, b, i, j, first, M, N, depth, K, 1, 1, K, BLOCK_M, BLOCK_N, BLOCK_K)
    store(c + group * M * N, i, j, N, total)


@triton.jit
def pointer_tables(
    a_table, b_table, c_table, M, N, K,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
):  # fmt: skip
    i, j, group = tl.program_id(0), tl.program_id(1), tl.program_id(2)
    a = tl.load(a_table + group).to(tl.pointer_type(tl.float16))
    b = tl.load(b_table + group).to(tl.pointer_type(tl.float16))
    c = tl.load(c_table + group).to(tl.pointer_type(tl.float16))
    store(c, i, j, N, tile_product(a, b, i, j, 0, M, N, K, K, 1, N, 1, BLOCK_M, BLOCK_N, BLOCK_K))


@triton.jit
def persistent(
    a, b, c, M, N, K, NUM_SMS: tl.constexpr,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
):  # fmt: skip
    across = tl.cdiv(N, BLOCK_N)
    for tile in range(tl.program_id(0), tl.cdiv(M, BLOCK_M) * across, NUM_SMS):
        i, j = tile // across, tile % across
        total = tile_product(a, b, i, j, 0, M, N, K, K, 1, N, 1, BLOCK_M, BLOCK_N, BLOCK_K)
        store(c, i, j, N, total)


@triton.jit
def split_k(
    a, b, c, M, N, K: tl.constexpr, SPLIT_K: tl.constexpr,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
):  # fmt: skip
    i, j, first = tl.program_id(0), tl.program_id(1), tl.program_id(2) * BLOCK_K
    total = tile_product(a, b, i, j, first, M, N, K, K, 1, N, 1, BLOCK_M, BLOCK_N, BLOCK_K, SPLIT_K)
    rows, columns = i * BLOCK_M + tl.arange(0, BLOCK_M), j * BLOCK_N + tl.arange(0, BLOCK_N)
    tl.atomic_add(c + rows[:, None] * N + columns[None, :], total, sem="relaxed")


@triton.jit
def host_tma(a, b, c, K, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr):
    row, column = tl.program_id(0) * BLOCK_M, tl.program_id(1) * BLOCK_N
    total = tl.zeros((BLOCK_M, BLOCK_N), tl.float32)
    for k in range(0, K, BLOCK_K):
        total = tl.dot(a.load([row, k]), b.load([column, k]).T, total)
    c.store([row, column], total.to(tl.float16))


@triton.jit
def device_tma(
    a, b, c, M, N, K, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr
):
    left = tl.make_tensor_descriptor(a, [M, K], [K, 1], [BLOCK_M, BLOCK_K])
    right = tl.make_tensor_descriptor(b, [N, K], [K, 1], [BLOCK_N, BLOCK_K])
    result = tl.make_tensor_descriptor(c, [M, N], [N, 1], [BLOCK_M, BLOCK_N])
    host_tma(left, right, result, K, BLOCK_M, BLOCK_N, BLOCK_K)


@triton.jit
def scaled(
    a, b, c, a_scales, b_scales, M, N, K,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
):  # fmt: skip
    i, j = tl.program_id(0), tl.program_id(1)
    rows, columns = i * BLOCK_M + tl.arange(0, BLOCK_M), j * BLOCK_N + tl.arange(0, BLOCK_N)
    total = tl.zeros((BLOCK_M, BLOCK_N), tl.float32)
    for step in range(tl.cdiv(K, BLOCK_K)):
        pairs = step * (BLOCK_K // 2) + tl.arange(0, BLOCK_K // 2)
        blocks = step * (BLOCK_K // 32) + tl.arange(0, BLOCK_K // 32)
        left = tl.load(a + rows[:, None] * K + pairs[None, :])
        right = tl.load(b + columns[None, :] * K + pairs[:, None])
        left_scales = tl.load(a_scales + rows[:, None] * K + blocks[None, :])
        right_scales = tl.load(b_scales + columns[:, None] * K + blocks[None, :])
        total = tl.dot_scaled(left, left_scales, "e2m1", right, right_scales, "e2m1", total)
    store(c, i, j, N, total)


@triton.jit
def packed_weights(
    a, b, c, M, N, K, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr
):
    i, j = tl.program_id(0), tl.program_id(1)
    rows, columns = i * BLOCK_M + tl.arange(0, BLOCK_M), j * BLOCK_N + tl.arange(0, BLOCK_N)
    total = tl.zeros((BLOCK_M, BLOCK_N), tl.float32)
    for start in range(0, K, BLOCK_K):
        left = tl.load(a + rows[:, None] * K + start + tl.arange(0, BLOCK_K)[None, :])
        pairs = tl.load(b + columns[:, None] * K + start + tl.arange(0, BLOCK_K // 2)[None, :])
        total = tl.dot(left, tl.interleave(pairs & 15, pairs >> 4).to(tl.float16).T, total)
    store(c, i, j, N, total)


@triton.jit
def attention(
    q, k, v, out, scale, length,
    BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr,
):  # fmt: skip
    rows, head = tl.program_id(0) * BLOCK_M + tl.arange(0, BLOCK_M), tl.arange(0, BLOCK_K)
    queries = tl.load(q + rows[:, None] * BLOCK_K + head[None, :])
    peak = tl.full((BLOCK_M,), float("-inf"), tl.float32)
    weight, total = tl.zeros((BLOCK_M,), tl.float32), tl.zeros((BLOCK_M, BLOCK_K), tl.float32)
    for start in range(0, length, BLOCK_N):
        places = (start + tl.arange(0, BLOCK_N))[:, None] * BLOCK_K + head[None, :]
        scores = tl.dot(queries, tl.load(k + places).T) * scale
        higher = tl.maximum(peak, tl.max(scores, 1))
        shares, fade = tl.exp2(scores - higher[:, None]), tl.exp2(peak - higher)
        total = tl.dot(shares.to(tl.float16), tl.load(v + places), total * fade[:, None])
        peak, weight = higher, weight * fade + tl.sum(shares, 1)
    store(out, tl.program_id(0), 0, BLOCK_K, total / weight[:, None])


@triton.jit
def no_dot(a, b, c, M, N, K, BLOCK_M: tl.constexpr, BLOCK_N: tl.constexpr, BLOCK_K: tl.constexpr):
    """The outer product of A's row sums and B's column sums."""
    i, j = tl.program_id(0), tl.program_id(1)
    rows, columns = i * BLOCK_M + tl.arange(0, BLOCK_M), j * BLOCK_N + tl.arange(0, BLOCK_N)
    left, right = tl.zeros((BLOCK_M,), tl.float32), tl.zeros((BLOCK_N,), tl.float32)
    for start in range(0, K, BLOCK_K):
        k = start + tl.arange(0, BLOCK_K)
        left += tl.sum(tl.load(a + rows[:, None] * K + k[None, :]), 1)
        right += tl.sum(tl.load(b + k[:, None] * N + columns[None, :]), 0)
    store(c, i, j, N, left[:, None] * right[None, :])

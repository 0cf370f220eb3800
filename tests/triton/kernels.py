"""Kernels that between them use every `tt` operation of the reference, each with one input."""

import numpy as np
import triton
import triton.language as tl
from triton.language.extra import libdevice

INTERPRETED = tl.constexpr(triton.knobs.runtime.interpret)
KERNELS = []
RANDOM = np.random.RandomState(7)


def kernel(*arguments, grid=(1,)):
    def register(function):
        KERNELS.append((function.__name__, triton.jit(function), arguments, grid))

    return register


def ints(count, low=-50, high=50, dtype="int32"):
    return RANDOM.randint(low, high, count).astype(dtype)


def reals(count, low=-4, high=4, dtype="float32"):
    return RANDOM.uniform(low, high, count).astype(dtype)


def blank(count, dtype="int32"):
    return np.full(count, 77, dtype)


@triton.jit
def cells(rows: tl.constexpr, columns: tl.constexpr):
    return tl.arange(0, rows)[:, None] * columns + tl.arange(0, columns)[None, :]


@kernel(ints(100), ints(100), blank(128), 100, grid=(4,))
def masked_sum(x, y, out, n):
    i = tl.program_id(0) * 32 + tl.arange(0, 32)
    tl.store(out + i, tl.load(x + i, i < n) + tl.load(y + i, i < n), i < n)


@kernel(blank(24), grid=(2, 3, 4))
def grid_place(out):
    x, y, z = tl.program_id(0), tl.program_id(1), tl.program_id(2)
    place = (z * tl.num_programs(1) + y) * tl.num_programs(0) + x
    tl.store(out + place, 1000 * tl.num_programs(2) + 100 * x + 10 * y + z)


@kernel(ints(40), blank(32), 20)
def backwards_with_fill(x, out, n):
    i = tl.arange(8, 40)
    tl.store(out + i - 8, tl.load(x + 39 + (-i).to(tl.int8), i < n, other=-7))


@kernel(ints(64), blank(64))
def permute_three(x, out):
    i = tl.arange(0, 64)
    cube = tl.reshape(tl.load(x + i), (2, 4, 8))
    tl.store(out + i, tl.reshape(tl.permute(cube, (1, 2, 0)), (64,)))


@kernel(ints(4), ints(8), blank(32))
def outer_difference(x, y, out):
    rows, columns = tl.load(x + tl.arange(0, 4)), tl.load(y + tl.arange(0, 8))
    tl.store(out + cells(4, 8), rows[:, None] - columns[None, :])


@kernel(ints(16), ints(16), blank(32))
def joined(x, y, out):
    i = tl.arange(0, 16)
    tl.store(out + cells(16, 2), tl.join(tl.load(x + i), tl.load(y + i)))


@kernel(ints(32), blank(16))
def halves(x, out):
    even, odd = tl.split(tl.load(x + cells(16, 2)))
    tl.store(out + tl.arange(0, 16), 100 * even + odd)


@kernel(ints(16), ints(16), blank(1))
def squares_of_both(x, y, out):
    i = tl.arange(0, 16)
    both = tl.cat(tl.load(x + i), tl.load(y + i), can_reorder=True)
    tl.store(out, tl.sum(both * both, 0))


@kernel(ints(1), blank(1))
def only_element(x, out):
    tl.store(out, tl.load(x + tl.arange(0, 1)).item() * 3)


@kernel(ints(64), ints(32, 0, 8), blank(32), blank(32))
def gathers(x, index, along_rows, along_columns):
    table = tl.load(x + cells(8, 8))
    tl.store(along_rows + cells(4, 8), tl.gather(table, tl.load(index + cells(4, 8)), 0))
    tl.store(along_columns + cells(8, 4), tl.gather(table, tl.load(index + cells(8, 4)), 1))


@kernel(ints(64, 0, 32), blank(32), blank(32))
def histograms(x, whole, part):
    i = tl.arange(0, 64)
    tl.store(whole + tl.arange(0, 32), tl.histogram(tl.load(x + i), 32))
    tl.store(part + tl.arange(0, 32), tl.histogram(tl.load(x + i), 32, i % 3 == 0))


@kernel(ints(128), blank(16), blank(32))
def reduce_axes(x, middle, first):
    cube = tl.reshape(tl.load(x + tl.arange(0, 128)), (4, 8, 4))
    tl.store(middle + cells(4, 4), tl.sum(cube, 1))
    tl.store(first + cells(8, 4), tl.max(cube, 0))


@kernel(ints(64, 0, 6), blank(4), blank(4))
def first_largest(x, values, places):
    value, place = tl.max(tl.load(x + cells(4, 16)), 1, return_indices=True)
    tl.store(values + tl.arange(0, 4), value)
    tl.store(places + tl.arange(0, 4), place)


@kernel(ints(32), blank(32), blank(32))
def running_sums(x, forwards, backwards):
    tile = tl.load(x + cells(4, 8))
    tl.store(forwards + cells(4, 8), tl.cumsum(tile, 0))
    tl.store(backwards + cells(4, 8), tl.cumsum(tile, 1, reverse=True))


@triton.jit
def then(scale, shift, next_scale, next_shift):
    return scale * next_scale, shift * next_scale + next_shift


@kernel(ints(16, -2, 3), ints(16, -5, 5), blank(16), blank(16))
def recurrence(a, b, forwards, backwards):
    i = tl.arange(0, 16)
    steps = (tl.load(a + i), tl.load(b + i))
    tl.store(forwards + i, tl.associative_scan(steps, 0, then)[1])
    tl.store(backwards + i, tl.associative_scan(steps, 0, then, reverse=True)[1])


@kernel(ints(16), blank(16))
def sorted_line(x, out):
    tl.store(out + tl.arange(0, 16), tl.sort(tl.load(x + tl.arange(0, 16))))


@kernel(ints(512, -3, 4, "float16"), ints(512, -3, 4, "float16"), reals(256))
def half_product(a, b, c):
    left, right = tl.load(a + cells(16, 32)), tl.load(b + cells(32, 16))
    tl.store(c + cells(16, 16), tl.dot(left, right, tl.load(c + cells(16, 16))))


@kernel(ints(1024, -128, 128, "int8"), ints(1024, -128, 128, "int8"), blank(512))
def batched_byte_product(a, b, c):
    i = tl.arange(0, 1024)
    left, right = tl.reshape(tl.load(a + i), (2, 16, 32)), tl.reshape(tl.load(b + i), (2, 32, 16))
    tl.store(c + tl.arange(0, 512), tl.reshape(tl.dot(left, right), (512,)))


@kernel(reals(60), blank(60, "float32"), 20, grid=(3,))
def row_shares(x, out, n):
    i = tl.arange(0, 32)
    row = tl.load(x + tl.program_id(0) * n + i, i < n, other=float("-inf"))
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(out + tl.program_id(0) * n + i, weights / tl.sum(weights, 0), i < n)


@kernel(reals(32, 1, 9), reals(32), blank(96, "float32"))
def precise_floats(x, y, out):
    i = tl.arange(0, 32)
    a, b = tl.load(x + i), tl.load(y + i)
    tl.store(out + i, tl.div_rn(a, b))
    tl.store(out + 32 + i, tl.sqrt_rn(a))
    tl.store(out + 64 + i, tl.clamp(b, -1.5, a))


@kernel(reals(32, 1, 9), blank(32, "float16"), blank(32))
def narrowed(x, halves, bits):
    i = tl.arange(0, 32)
    a = tl.load(x + i)
    tl.store(halves + i, a.to(tl.float16, fp_downcast_rounding="rtz"))
    tl.store(bits + i, a.to(tl.int32, bitcast=True))


@kernel(reals(32), blank(32, "float32"))
def library_sine(x, out):
    i = tl.arange(0, 32)
    if INTERPRETED:  # which has no library
        sine = tl.sin(tl.load(x + i))
    else:
        sine = libdevice.sin(tl.load(x + i))
    tl.store(out + i, sine)


@kernel(ints(32, 0, 2**32, "uint32"), ints(32, 0, 2**32, "uint32"), blank(32, "uint32"))
def high_product(x, y, out):
    i = tl.arange(0, 32)
    tl.store(out + i, tl.umulhi(tl.load(x + i), tl.load(y + i)))


@kernel(ints(32, -(2**30), 2**30), blank(16), blank(16, "int16"))
def through_addresses(x, out, parts):
    i = tl.arange(0, 16)
    moved = ((x + i).to(tl.int64) + 8).to(tl.pointer_type(tl.int32))
    tl.store(out + i, tl.load(moved))
    tl.store(parts + i, tl.load(x.to(tl.pointer_type(tl.int16)) + 3 * i))


@kernel(ints(16), ints(112), blank(112))
def integer_atomics(x, cell, old):
    i = tl.arange(0, 16)
    v = tl.load(x + i)
    tl.store(old + i, tl.atomic_add(cell + i, v, i != 5), i != 5)
    tl.store(old + 16 + i, tl.atomic_and(cell + 16 + i, v))
    tl.store(old + 32 + i, tl.atomic_or(cell + 32 + i, v))
    tl.store(old + 48 + i, tl.atomic_xor(cell + 48 + i, v))
    tl.store(old + 64 + i, tl.atomic_max(cell + 64 + i, v))
    tl.store(old + 80 + i, tl.atomic_min(cell + 80 + i, v))
    tl.store(old + 96 + i, tl.atomic_xchg(cell + 96 + i, v))


@kernel(ints(32, 0, 2**32, "uint32"), ints(8, 0, 2**32, "uint32"), reals(4), grid=(2,))
def rival_atomics(x, extremes, sums):
    i = tl.arange(0, 16)
    v = tl.load(x + 16 * tl.program_id(0) + i)
    tl.atomic_max(extremes + i % 4, v)
    tl.atomic_min(extremes + 4 + i % 4, v)
    tl.atomic_add(sums + i % 4, (v % 9).to(tl.float32))


@kernel(ints(16, 0, 3), ints(16, 0, 3), blank(16))
def swaps(cell, expected, old):
    i = tl.arange(0, 16)
    tl.store(old + i, tl.atomic_cas(cell + i, tl.load(expected + i), 100 + i))


@kernel(ints(120), blank(120), 10, 11)
def descriptor_blocks(x, out, rows, columns):
    source = tl.make_tensor_descriptor(x, [rows, columns], [12, 1], [8, 8])
    target = tl.make_tensor_descriptor(out, [rows, columns], [12, 1], [8, 8])
    target.store([0, 4], source.load([4, 8]) + 1)


@kernel(reals(48), blank(64, "float32"), 6)
def descriptor_nans(x, out, rows):
    source = tl.make_tensor_descriptor(x, [rows, 8], [8, 1], [8, 8], padding_option="nan")
    tl.store(out + cells(8, 8), source.load([0, 0]))


@kernel(ints(160), ints(8, 0, 12), blank(160), 10)
def descriptor_rows(x, index, out, rows):
    source = tl.make_tensor_descriptor(x, [rows, 16], [16, 1], [1, 8])
    target = tl.make_tensor_descriptor(out, [rows, 16], [16, 1], [1, 8])
    i = tl.arange(0, 8)
    target.scatter(source.gather(tl.load(index + i), 8), 11 - i, 0)


@kernel(ints(70), blank(70), 7, 10)
def block_pointers(x, out, rows, columns):
    source = tl.make_block_ptr(x, (rows, columns), (columns, 1), (0, 0), (4, 8), (1, 0))
    target = tl.make_block_ptr(out, (rows, columns), (1, rows), (4, 0), (4, 8), (0, 1))
    tile = tl.load(tl.advance(source, (2, 4)), boundary_check=(1,), padding_option="zero")
    tl.store(target, tile, boundary_check=(0,))


@triton.jit
def collatz(x):
    if x % 2 == 0:
        return x // 2
    return 3 * x + 1


@kernel(blank(2), 27)
def loops_and_calls(out, start):
    steps = 0
    while start != 1:
        start = collatz(start)
        steps += 1
    tl.store(out, steps)
    total = 0
    for k in range(40, 3, -7):
        total = total * 2 + k
    tl.store(out + 1, total)


@kernel(ints(16, 1, 99), blank(16))
def mapped(x, out):
    i = tl.arange(0, 16)
    v = tl.load(x + i)
    if INTERPRETED:  # which cannot map
        mapped = tl.where(v % 2 == 0, v // 2, 3 * v + 1)
    else:
        mapped = tl.map_elementwise(collatz, v)
    tl.store(out + i, mapped)


@kernel(ints(64), blank(32), 32)
def promises(x, out, start):
    tl.assume(start > 0)
    i = tl.max_contiguous(tl.multiple_of(start + tl.arange(0, 32), 32), 32)
    tl.device_assert(i < 64, "in bounds")
    tl.store(out + tl.arange(0, 32), tl.load(x + i))

/* NVIDIA: intrinsics that compute in one lane, most of them for libdevice. An approximate one gives
 * the exact answer here, and none flushes a subnormal to zero. */
#include "oracle/gpu/nvidia/ptx.h"
#include "oracle/interp/scalars.h"

#include <math.h>

static void pick_bytes(struct dt_scalars *scalars) {
    scalars->out[0].bits =
        dt_nvidia_picked_bytes((uint32_t)scalars->in[0].bits, (uint32_t)scalars->in[1].bits,
                               (uint32_t)scalars->in[2].bits);
}

static void multiply_high(struct dt_scalars *scalars) {
    const dt_uwide product =
        scalars->variant == DT_AS_SIGNED
            ? (dt_uwide)dt_signed_in(scalars, 0) * (dt_uwide)dt_signed_in(scalars, 1)
            : scalars->in[0].bits * scalars->in[1].bits;
    dt_give_bits(scalars, product >> DT_MIN(scalars->type.bits, 64));
}

/* The variant is the first bit of the half. */
static void half_of_double(struct dt_scalars *scalars) {
    dt_give_bits(scalars, scalars->in[0].bits >> scalars->variant);
}

static void double_of_halves(struct dt_scalars *scalars) {
    dt_give_bits(scalars, scalars->in[1].bits << 32 | scalars->in[0].bits);
}

static void reciprocal(struct dt_scalars *scalars) {
    dt_give_real(scalars, 1.0L / dt_real_in(scalars, 0));
}

static void saturate(struct dt_scalars *scalars) {
    dt_give_real(scalars, fmin(fmax(dt_real_in(scalars, 0), 0), 1));
}

/* The lesser magnitude, with the product of the signs. The variant is 1 if a NaN spreads. */
static void least_with_signs(struct dt_scalars *scalars) {
    const double a = dt_real_in(scalars, 0), b = dt_real_in(scalars, 1);
    const double least = scalars->variant && isunordered(a, b) ? NAN : fmin(fabs(a), fabs(b));
    dt_give_real(scalars, !signbit(a) != !signbit(b) ? -least : least);
}

/* In the rest, the variant is an enum dt_rounding. */

/* It saturates, and a NaN gives 0. */
static void to_integer(struct dt_scalars *scalars) {
    const double x = dt_real_in(scalars, 0),
                 most = ldexp(1, DT_MIN(scalars->result_type.bits, 64) - 1);
    const double whole = scalars->variant == DT_TOWARD_ZERO ? trunc(x) : nearbyint(x);
    dt_give_bits(scalars, (dt_uwide)(isnan(x)        ? 0
                                     : whole >= most ? (dt_wide)most - 1
                                                     : (dt_wide)fmax(whole, -most)));
}

static void give_rounded(struct dt_scalars *scalars, long double number) {
    dt_give_bits(scalars,
                 dt_float_round(number, scalars->result_type, (enum dt_rounding)scalars->variant));
}

static void narrow(struct dt_scalars *scalars) {
    give_rounded(scalars, dt_real_in(scalars, 0));
}

static void add(struct dt_scalars *scalars) {
    give_rounded(scalars, (long double)dt_real_in(scalars, 0) + dt_real_in(scalars, 1));
}

static void multiply(struct dt_scalars *scalars) {
    give_rounded(scalars, (long double)dt_real_in(scalars, 0) * dt_real_in(scalars, 1));
}

static void fuse(struct dt_scalars *scalars) {
    give_rounded(scalars,
                 fmal(dt_real_in(scalars, 0), dt_real_in(scalars, 1), dt_real_in(scalars, 2)));
}

/* Releases end a name in `.f`, in `.d` or in a type. */
#define FLOATS(name, ...)                                                                      \
    {NVVM(name), __VA_ARGS__}, {NVVM(name ".f"), __VA_ARGS__}, {NVVM(name ".d"), __VA_ARGS__}, \
        {NVVM(name ".ftz"), __VA_ARGS__}, {NVVM(name ".ftz.f"), __VA_ARGS__}, {                \
        NVVM(name ".ftz.d"), __VA_ARGS__                                                       \
    }
#define DIRECTED(name, function)                                          \
    FLOATS(name ".rz", .variant = DT_TOWARD_ZERO, .scalar = (function)),  \
        FLOATS(name ".rm", .variant = DT_DOWNWARD, .scalar = (function)), \
        FLOATS(name ".rp", .variant = DT_UPWARD, .scalar = (function))

const struct dt_wave_op dt_nvidia_numbers_wave_ops[] = {
    /* What libdevice asks of its options: 0 is the default of each that changes a result. */
    {"__nvvm_reflect", dt_wave_give_variant, 0},
    {NVVM("reflect"), dt_wave_give_variant, 0},
    {NVVM("prmt"), .scalar = pick_bytes},
    {NVVM("mulhi.ui"), .scalar = multiply_high},
    {NVVM("mulhi.ull"), .scalar = multiply_high},
    {NVVM("mulhi.i"), .variant = DT_AS_SIGNED, .scalar = multiply_high},
    {NVVM("mulhi.ll"), .variant = DT_AS_SIGNED, .scalar = multiply_high},
    {NVVM("d2i.lo"), .variant = 0, .scalar = half_of_double},
    {NVVM("d2i.hi"), .variant = 32, .scalar = half_of_double},
    {NVVM("lohi.i2d"), .scalar = double_of_halves},
    {NVVM("d2i.rn"), .scalar = to_integer},
    {NVVM("d2ll.rn"), .scalar = to_integer},
    FLOATS("f2i.rn", .scalar = to_integer),
    FLOATS("f2i.rz", .variant = DT_TOWARD_ZERO, .scalar = to_integer),
    FLOATS("d2f.rn", .scalar = narrow),
    FLOATS("f2bf16.rn", .scalar = narrow),
    FLOATS("f2bf16.rz", .variant = DT_TOWARD_ZERO, .scalar = narrow),
    FLOATS("add.rn", .same_as = "llvm.fadd"),
    FLOATS("mul.rn", .same_as = "llvm.fmul"),
    FLOATS("fma.rn", .same_as = "llvm.intr.fma"),
    DIRECTED("add", add),
    DIRECTED("mul", multiply),
    DIRECTED("fma", fuse),
    FLOATS("div.rn", .same_as = "llvm.fdiv"),
    FLOATS("div.full", .same_as = "llvm.fdiv"),
    FLOATS("div.approx", .same_as = "llvm.fdiv"),
    FLOATS("rcp.rn", .scalar = reciprocal),
    FLOATS("rcp.approx", .scalar = reciprocal),
    FLOATS("sqrt", .same_as = "llvm.intr.sqrt"),
    FLOATS("sqrt.rn", .same_as = "llvm.intr.sqrt"),
    FLOATS("sqrt.approx", .same_as = "llvm.intr.sqrt"),
    FLOATS("rsqrt.approx", .same_as = "math.rsqrt"),
    FLOATS("ex2.approx", .same_as = "llvm.intr.exp2"),
    FLOATS("lg2.approx", .same_as = "llvm.intr.log2"),
    FLOATS("sin.approx", .same_as = "llvm.intr.sin"),
    FLOATS("cos.approx", .same_as = "llvm.intr.cos"),
    FLOATS("fabs", .same_as = "llvm.intr.fabs"),
    FLOATS("floor", .same_as = "llvm.intr.floor"),
    FLOATS("ceil", .same_as = "llvm.intr.ceil"),
    FLOATS("trunc", .same_as = "llvm.intr.trunc"),
    FLOATS("round", .same_as = "llvm.intr.roundeven"),
    FLOATS("fmin", .same_as = "llvm.intr.minnum"),
    FLOATS("fmax", .same_as = "llvm.intr.maxnum"),
    FLOATS("saturate", .scalar = saturate),
    FLOATS("fmin.xorsign.abs", .scalar = least_with_signs),
    FLOATS("fmin.nan.xorsign.abs", .variant = 1, .scalar = least_with_signs),
    {NULL},
};

/* libm is the reference. LLVM's intrinsics for the same functions have their rows here too. */
#include "oracle/interp/scalars.h"

#include <math.h>

/* An implementation may be right for an operand this many spacings away. That is the slack that an
 * ill-conditioned function needs: exp(x * ln 2) for exp2, or a sine whose operand is reduced. */
enum { OPERAND_SPACINGS = 4 };

static double reciprocal_root(double x) {
    return 1 / sqrt(x);
}

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cos) X(cosh) X(erf) X(erfc)       \
    X(exp) X(exp2) X(exp10) X(expm1) X(log) X(log10) X(log1p) X(log2) X(reciprocal_root) X(sin)    \
    X(sinh) X(tan) X(tanh) X(sqrt) X(ceil) X(floor) X(round) X(rint) X(trunc)
// clang-format on
#define VARIANT(function) OF_##function,
#define POINTER(function) function,
enum { NO_FUNCTION, FUNCTIONS(VARIANT) };
static double (*const functions[])(double) = {NULL, FUNCTIONS(POINTER)};

static void exactly(struct dt_scalars *scalars) {
    dt_give_real(scalars, functions[scalars->variant](dt_real_in(scalars, 0)));
}

static double operand_error(const struct dt_scalars *scalars, double x) {
    return isfinite(x) && x != 0 && scalars->thread->world->is_source
               ? OPERAND_SPACINGS * dt_float_spacing(x, scalars->type)
               : 0;
}

/* fmax passes over a neighbour that lies outside the function's domain. */
static void give_near(struct dt_scalars *scalars, double y, double below, double above) {
    dt_give_real(scalars, y);
    if (!scalars->thread->world->is_source || !isfinite(y)) return;
    dt_widen(scalars->out, fmax(fmax(fabs(below - y), fabs(above - y)), 0));
    const double least = fmin(fabs(below), fabs(above));
    if (isinf(dt_real(scalars->out[0], scalars->type)) && least > dt_float_largest(scalars->type))
        scalars->out[0] = dt_rounded(y, scalars->type);
}

static void approximately(struct dt_scalars *scalars) {
    double (*const function)(double) = functions[scalars->variant];
    const double x = dt_real_in(scalars, 0), y = function(x), error = operand_error(scalars, x);
    give_near(scalars, y, error > 0 ? function(x - error) : y, error > 0 ? function(x + error) : y);
    /* log(x + sqrt(x * x + 1)) cancels. */
    if (function == asinh && x < 0 && error > 0) dt_widen(scalars->out, -x * error);
    const bool repeats = function == sin || function == cos || function == tan;
    if (repeats && error > 0.25) dt_leave_open(scalars->out);
    if (function == tan && fabs(cos(x)) <= 2 * (error + scalars->in[0].slack))
        dt_leave_open(scalars->out);
}

void dt_real_sine_and_cosine(struct dt_scalars *scalars) {
    for (size_t i = 0; i < 2; i++) {
        const struct dt_meaning *row = dt_meaning_named(i == 0 ? "math.sin" : "math.cos");
        struct dt_scalars one = *scalars;
        one.variant = row->variant;
        dt_run_scalars(row, &one);
        scalars->out[i] = one.out[0];
    }
}

/* math-expand-ops rounds the product, and vector.fma is lowered to what may. */
static void multiply_add(struct dt_scalars *scalars) {
    const struct dt_type type = scalars->type;
    dt_real_fused(scalars);
    if (!scalars->thread->world->is_source) return;
    const double product =
        dt_real(dt_rounded(dt_real_in(scalars, 0) * dt_real_in(scalars, 1), type), type);
    const double unfused = dt_real(dt_rounded(product + dt_real_in(scalars, 2), type), type);
    const double fused = dt_real(scalars->out[0], type);
    scalars->out[0].has_open_sign = signbit(fused) != signbit(unfused);
    if (fused != unfused && !isnan(fused)) dt_widen(scalars->out, fabs(fused - unfused));
}

static void arc_tangent(struct dt_scalars *scalars) {
    dt_give_real(scalars, atan2(dt_real_in(scalars, 0), dt_real_in(scalars, 1)));
}

/* Computed as exp(power * log(base)), or by repeated products, its relative error grows with both
 * the power and the logarithm of the result. */
static void give_power(struct dt_scalars *scalars, long double power) {
    const double y = (double)powl(dt_real_in(scalars, 0), power);
    const double growth = y == 0 ? 0 : fabs((double)power) + fabs(log(fabs(y)));
    const double factor = exp(isfinite(growth) ? growth * operand_error(scalars, 1) : 0);
    give_near(scalars, y, y / factor, y * factor);
}

static void real_power(struct dt_scalars *scalars) {
    give_power(scalars, dt_real_in(scalars, 1));
    if (scalars->in[1].slack > 0 && dt_real_in(scalars, 0) < 0) dt_leave_open(scalars->out);
}

static void whole_power(struct dt_scalars *scalars) {
    if (!scalars->op) dt_not_modelled(scalars->thread, "a power of no known type");
    const unsigned width = scalars->op->operands.at[1]->type->element.bits;
    if (width > 64) dt_not_modelled(scalars->thread, "a power of more than 64 bits");
    give_power(scalars, (int64_t)dt_signed(scalars->in[1].bits, width));
}

/* A negative power is a quotient, rounded toward zero. */
static void integer_power(struct dt_scalars *scalars) {
    const dt_wide base = dt_signed_in(scalars, 0), power = dt_signed_in(scalars, 1);
    if ((power < 0 || dt_may_be_anything(scalars, 1)) &&
        (base == 0 || dt_may_be_anything(scalars, 0)))
        dt_open_point(scalars->thread, "it raises 0 to a negative power");
    dt_uwide product = power >= 0 || base == 1 || base == -1, square = (dt_uwide)base;
    for (dt_uwide left = scalars->in[1].bits; left != 0; left >>= 1, square *= square)
        if (left & 1) product *= square;
    dt_give_bits(scalars, product);
}

/* Its name and the formula in its description, which swaps the bounds, agree only at the top. */
static void clamp(struct dt_scalars *scalars) {
    const double x = dt_real_in(scalars, 0), least = dt_real_in(scalars, 1);
    const double most = dt_real_in(scalars, 2);
    dt_give_real(scalars, isnan(x) ? x : fmax(fmin(x, most), least));
    scalars->out[0].has_open_sign = scalars->thread->world->is_source;
    if (!(least <= most && most <= x)) dt_leave_open(scalars->out);
}

enum { IS_NAN = 1, IS_INFINITE, IS_FINITE, IS_NORMAL };

static void classify(struct dt_scalars *scalars) {
    const double x = dt_real_in(scalars, 0);
    const bool is_normal =
        isfinite(x) && fabs(x) >= ldexp(1, 1 - dt_float_format(scalars->type).bias);
    const bool answers[] = {false, isnan(x), isinf(x), isfinite(x), is_normal};
    scalars->out[0].bits = answers[scalars->variant];
}

enum { FAST = DT_NO_NANS | DT_NO_INFINITIES | DT_NO_SIGNED_ZEROS | DT_MAY_REORDER };

#define APPROXIMATE(name, function) \
    { name, NULL, approximately, "f>f", FAST, DT_APPROXIMATE, OF_##function }
#define WHOLE(name, function) \
    { name, NULL, exactly, "f>f", FAST, DT_MONOTONIC, OF_##function }
#define BOTH(ROW, function) ROW("math." #function, function), ROW("llvm.intr." #function, function)

const struct dt_meaning dt_math_meanings[] = {
    {"math.absi", NULL, dt_int_absolute, "n>n"},
    {"math.ctlz", NULL, dt_int_leading_zeros, "n>n"},
    {"math.cttz", NULL, dt_int_trailing_zeros, "n>n"},
    {"math.ctpop", NULL, dt_int_count_ones, "n>n"},
    {"math.ipowi", NULL, integer_power, "nn>n"},

    {"math.absf", NULL, dt_real_absolute, "f>f", FAST, DT_MONOTONIC},
    {"math.copysign", NULL, dt_real_copy_sign, "ff>f", FAST},
    {"math.fma", NULL, multiply_add, "fff>f", FAST, DT_ROUNDS},
    {"math.clampf", NULL, clamp, NULL, 0, DT_MONOTONIC},
    {"math.isnan", NULL, classify, "f>b", 0, DT_MONOTONIC, IS_NAN},
    {"math.isinf", NULL, classify, "f>b", 0, DT_MONOTONIC, IS_INFINITE},
    {"math.isfinite", NULL, classify, "f>b", 0, DT_MONOTONIC, IS_FINITE},
    {"math.isnormal", NULL, classify, "f>b", 0, 0, IS_NORMAL},
    {"math.sqrt", NULL, exactly, "f>f", FAST, DT_ROUNDS, OF_sqrt},
    {"llvm.intr.sqrt", NULL, exactly, "f>f", FAST, DT_ROUNDS, OF_sqrt},
    BOTH(WHOLE, ceil),
    BOTH(WHOLE, floor),
    BOTH(WHOLE, round),
    BOTH(WHOLE, trunc),
    WHOLE("math.roundeven", rint),
    WHOLE("llvm.intr.roundeven", rint),
    WHOLE("llvm.intr.rint", rint),
    WHOLE("llvm.intr.nearbyint", rint),

    BOTH(APPROXIMATE, acos),
    BOTH(APPROXIMATE, asin),
    BOTH(APPROXIMATE, atan),
    BOTH(APPROXIMATE, cos),
    BOTH(APPROXIMATE, cosh),
    BOTH(APPROXIMATE, exp),
    BOTH(APPROXIMATE, exp2),
    BOTH(APPROXIMATE, log),
    BOTH(APPROXIMATE, log10),
    BOTH(APPROXIMATE, log2),
    BOTH(APPROXIMATE, sin),
    BOTH(APPROXIMATE, sinh),
    BOTH(APPROXIMATE, tan),
    BOTH(APPROXIMATE, tanh),
    APPROXIMATE("math.acosh", acosh),
    APPROXIMATE("math.asinh", asinh),
    APPROXIMATE("math.atanh", atanh),
    APPROXIMATE("math.cbrt", cbrt),
    APPROXIMATE("math.erf", erf),
    APPROXIMATE("math.erfc", erfc),
    APPROXIMATE("math.expm1", expm1),
    APPROXIMATE("math.log1p", log1p),
    APPROXIMATE("math.rsqrt", reciprocal_root),
    APPROXIMATE("llvm.intr.exp10", exp10),
    {"math.sincos", NULL, dt_real_sine_and_cosine, "f>ff", 0, DT_SEES_MARKS},
    {"math.atan2", NULL, arc_tangent, "ff>f", FAST, DT_APPROXIMATE},
    {"llvm.intr.atan2", NULL, arc_tangent, "ff>f", FAST, DT_APPROXIMATE},
    {"math.powf", NULL, real_power, "ff>f", FAST, DT_APPROXIMATE},
    {"llvm.intr.pow", NULL, real_power, "ff>f", FAST, DT_APPROXIMATE},
    {"math.fpowi", NULL, whole_power, NULL, 0, DT_APPROXIMATE},
    {"llvm.intr.powi", NULL, whole_power, NULL, 0, DT_APPROXIMATE},
    {NULL},
};

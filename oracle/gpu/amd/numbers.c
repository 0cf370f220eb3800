/* AMD: intrinsics that compute in one lane. An approximate one gives the exact answer here. */
#include "oracle/gpu/amd/amd.h"
#include "oracle/interp/scalars.h"

#include <math.h>

static void pick_bytes(struct dt_scalars *scalars) {
    const uint64_t bytes = (uint64_t)(scalars->in[0].bits << 32 | scalars->in[1].bits);
    for (unsigned i = 0; i < 4; i++) {
        const unsigned choice = scalars->in[2].bits >> 8 * i & 0xFF;
        const uint64_t byte = choice < 8    ? bytes >> 8 * choice
                              : choice < 12 ? -(bytes >> (16 * (choice - 8) + 15) & 1)
                                            : -(uint64_t)(choice > 12);
        scalars->out[0].bits |= (byte & 0xFF) << 8 * i;
    }
}

/* A field of bits, by its offset and its width. */
static void extract_field(struct dt_scalars *scalars) {
    const unsigned bits = scalars->type.bits, width = (unsigned)scalars->in[2].bits % bits;
    const unsigned offset = (unsigned)scalars->in[1].bits % bits;
    const bool is_signed = scalars->variant == DT_AS_SIGNED;
    const dt_uwide whole = is_signed ? (dt_uwide)dt_signed_in(scalars, 0) : scalars->in[0].bits;
    const dt_uwide field = dt_wrapped(whole >> offset, width);
    dt_give_bits(scalars, is_signed && width > 0 ? (dt_uwide)dt_signed(field, width) : field);
}

enum { RECIPROCAL = 1, SINE, COSINE, FRACTION, MANTISSA };

/* An angle counts whole turns. */
static void compute(struct dt_scalars *scalars) {
    const double x = dt_real_in(scalars, 0);
    int exponent;
    switch (scalars->variant) {
    case RECIPROCAL: dt_give_real(scalars, 1.0L / x); return;
    case SINE: dt_give_real(scalars, sinl(2 * M_PIl * remainder(x, 1))); return;
    case COSINE: dt_give_real(scalars, cosl(2 * M_PIl * remainder(x, 1))); return;
    case MANTISSA: dt_give_real(scalars, frexp(x, &exponent)); return;
    default: break;
    }
    const long double below_one = 1 - dt_float_spacing(0.5, scalars->type);
    const long double fraction = (long double)x - floor(x);
    dt_give_real(scalars, fraction > below_one ? below_one : fraction);
}

/* With a NaN, it is the least of the others. */
static void median(struct dt_scalars *scalars) {
    const double a = dt_real_in(scalars, 0), b = dt_real_in(scalars, 1), c = dt_real_in(scalars, 2);
    dt_give_real(scalars, isnan(a) || isnan(b) || isnan(c) ? fmin(fmin(a, b), c)
                                                           : fmax(fmin(a, b), fmin(fmax(a, b), c)));
}

static void exponent_of(struct dt_scalars *scalars) {
    int exponent = 0;
    if (isfinite(dt_real_in(scalars, 0))) frexp(dt_real_in(scalars, 0), &exponent);
    dt_give_bits(scalars, (dt_uwide)exponent);
}

static void pack_halves_toward_zero(struct dt_wave *wave) {
    struct dt_row *out = dt_wave_out(wave);
    if (out->count != 2) dt_wave_not_modelled(wave, "such a result");
    DT_EACH_LANE (lane, wave->active)
        for (size_t i = 0; i < 2; i++) {
            const struct dt_element in = *dt_at(dt_wave_in(wave, i), lane);
            dt_at(out, lane)[i] =
                (struct dt_element){dt_float_round(dt_real(in, (struct dt_type)DT_FLOAT(32)),
                                                   (struct dt_type)DT_FLOAT(16), DT_TOWARD_ZERO),
                                    .mark = in.mark};
        }
}

const struct dt_wave_op dt_amd_numbers_wave_ops[] = {
    {AMDGCN("perm"), .scalar = pick_bytes},
    {AMDGCN("ubfe"), .scalar = extract_field},
    {AMDGCN("sbfe"), .variant = DT_AS_SIGNED, .scalar = extract_field},
    {AMDGCN("rcp"), .variant = RECIPROCAL, .scalar = compute},
    {AMDGCN("sin"), .variant = SINE, .scalar = compute},
    {AMDGCN("cos"), .variant = COSINE, .scalar = compute},
    {AMDGCN("fract"), .variant = FRACTION, .scalar = compute},
    {AMDGCN("frexp.mant"), .variant = MANTISSA, .scalar = compute},
    {AMDGCN("frexp.exp"), .scalar = exponent_of},
    {AMDGCN("fmed3"), .scalar = median},
    {AMDGCN("sqrt"), .same_as = "llvm.intr.sqrt"},
    {AMDGCN("rsq"), .same_as = "math.rsqrt"},
    {AMDGCN("exp2"), .same_as = "llvm.intr.exp2"},
    {AMDGCN("log"), .same_as = "llvm.intr.log2"},
    {AMDGCN("tanh"), .same_as = "llvm.intr.tanh"},
    {AMDGCN("fdiv.fast"), .same_as = "llvm.fdiv"},
    {AMDGCN("cvt.pkrtz"), pack_halves_toward_zero},
    {NULL},
};

/* A complex number has one mark, one slack and one open sign, which hold for both of its parts. */
#include "oracle/interp/layout.h"
#include "oracle/interp/scalars.h"

#include <complex.h>
#include <math.h>

enum { REAL, IMAGINARY };

static struct dt_element part_of(const struct dt_scalars *scalars, size_t operand, unsigned part) {
    struct dt_element element = scalars->in[operand];
    element.bits = dt_wrapped(element.bits >> (part * scalars->type.bits), scalars->type.bits);
    return element;
}

static void give_parts(struct dt_scalars *scalars, struct dt_element re, struct dt_element im) {
    scalars->out[0] =
        (struct dt_element){re.bits | im.bits << scalars->type.bits, fmaxf(re.slack, im.slack),
                            DT_MAX(re.mark, im.mark), re.has_open_sign || im.has_open_sign};
}

/* An operation of `arith` on parts, under this one's fast math. */
static struct dt_element apply(const struct dt_scalars *scalars, const char *name,
                               struct dt_element a, struct dt_element b) {
    enum { ORDERED_EQUAL = 1 };
    if (!dt_type_is_float(scalars->type)) dt_not_modelled(scalars->thread, "integer parts");
    const struct dt_meaning *row = dt_meaning_named(name);
    const bool compares = row->scalar == dt_real_compare;
    struct dt_scalars one = {scalars->thread,
                             NULL,
                             scalars->type,
                             compares ? (struct dt_type)DT_INT(1) : scalars->type,
                             scalars->flags,
                             compares ? ORDERED_EQUAL : 0,
                             row->scalar == dt_real_negate ? 1 : 2,
                             {a, b}};
    dt_run_scalars(row, &one);
    return one.out[0];
}

/* ---- Exact ---- */

static void constant(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *value = dt_result(thread, op, 0, NULL);
    dt_set_constant(thread, value, value->type, dt_ir_op_constant(op, "value"));
}

static void bitcast(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *from = dt_operand(thread, op, 0);
    struct dt_value *to = dt_result(thread, op, 0, NULL);
    const unsigned width = dt_ir_scalar_bits(to->type);
    if (from->count != 1 || to->count != 1 || dt_ir_scalar_bits(from->type) != width)
        dt_not_modelled(thread, "these types");
    dt_recut(thread, from->at, 1, width, to->at, width);
}

static void create(struct dt_scalars *scalars) {
    give_parts(scalars, scalars->in[0], scalars->in[1]);
}

static void take_part(struct dt_scalars *scalars) {
    scalars->out[0] = part_of(scalars, 0, (unsigned)scalars->variant);
}

static struct dt_element by_part(const struct dt_scalars *scalars, const char *name,
                                 unsigned part) {
    return apply(scalars, name, part_of(scalars, 0, part),
                 part_of(scalars, scalars->count - 1, part));
}

static void add(struct dt_scalars *scalars) {
    give_parts(scalars, by_part(scalars, "arith.addf", REAL),
               by_part(scalars, "arith.addf", IMAGINARY));
}

static void subtract(struct dt_scalars *scalars) {
    give_parts(scalars, by_part(scalars, "arith.subf", REAL),
               by_part(scalars, "arith.subf", IMAGINARY));
}

static void negate(struct dt_scalars *scalars) {
    give_parts(scalars, by_part(scalars, "arith.negf", REAL),
               by_part(scalars, "arith.negf", IMAGINARY));
}

static void conjugate(struct dt_scalars *scalars) {
    give_parts(scalars, part_of(scalars, 0, REAL), by_part(scalars, "arith.negf", IMAGINARY));
}

enum { DIFFERS = 1 };

static void compare(struct dt_scalars *scalars) {
    const struct dt_element re = by_part(scalars, "arith.cmpf", REAL);
    const struct dt_element im = by_part(scalars, "arith.cmpf", IMAGINARY);
    scalars->out[0] = (struct dt_element){(re.bits && im.bits) != (scalars->variant == DIFFERS),
                                          .mark = DT_MAX(re.mark, im.mark)};
}

/* Releases differ in what they make of infinities, and nothing says which zero a product is. */
static void multiply(struct dt_scalars *scalars) {
    struct dt_element terms[2][2];
    for (unsigned a = REAL; a <= IMAGINARY; a++)
        for (unsigned b = REAL; b <= IMAGINARY; b++)
            terms[a][b] =
                apply(scalars, "arith.mulf", part_of(scalars, 0, a), part_of(scalars, 1, b));
    const struct dt_element re = apply(scalars, "arith.subf", terms[0][0], terms[1][1]);
    const struct dt_element im = apply(scalars, "arith.addf", terms[0][1], terms[1][0]);
    give_parts(scalars, re, im);
    if (!scalars->thread->world->is_source) return;
    scalars->out[0].has_open_sign = true;
    if (!isfinite(dt_real(re, scalars->type)) || !isfinite(dt_real(im, scalars->type)))
        dt_leave_open(scalars->out);
}

/* ---- Approximate ---- */

enum function {
    ABS = 1,
    ANGLE, /* these two are real */
    ATAN2,
    COS,
    DIV,
    EXP,
    EXPM1,
    LOG,
    LOG1P,
    POW,
    POWI,
    RSQRT,
    SIGN,
    SIN,
    SQRT,
    TAN,
    TANH,
};

/* Unlike `re + I * im`, it keeps infinities and the signs of zeros. */
static double complex complex_of(double re, double im) {
    return __builtin_complex(re, im);
}

static double complex evaluate(enum function function, double complex a, double complex b) {
    switch (function) {
    case ABS: return cabs(a);
    case ANGLE: return carg(a);
    case ATAN2: return -I * clog((b + I * a) / csqrt(a * a + b * b));
    case COS: return ccos(a);
    case DIV: return a / b;
    case EXP: return cexp(a);
    case EXPM1: return cexp(a) - 1;
    case LOG: return clog(a);
    case LOG1P: return clog(complex_of(1 + creal(a), cimag(a)));
    case POW:
    case POWI: return cpow(a, b);
    case RSQRT: return 1 / csqrt(a);
    case SIGN: return a == 0 ? a : a / cabs(a);
    case SIN: return csin(a);
    case SQRT: return csqrt(a);
    case TAN: return ctan(a);
    default: return ctanh(a);
    }
}

static double complex number_in(const struct dt_scalars *scalars, size_t operand) {
    if (operand >= scalars->count) return 0;
    if (operand == 1 && scalars->variant == POWI)
        return (double)dt_signed(scalars->in[1].bits,
                                 scalars->op->operands.at[1]->type->element.bits);
    return complex_of(dt_real(part_of(scalars, operand, REAL), scalars->type),
                      dt_real(part_of(scalars, operand, IMAGINARY), scalars->type));
}

/* Its square neither overflows nor underflows, as a plain formula needs. */
static bool is_moderate(double size, struct dt_type type) {
    const double most = sqrt(dt_float_largest(type)) / 4;
    return size == 0 || (size < most && size > 1 / most);
}

/* How far the result moves when each operand moves by its own error. That is far at a branch cut or
 * a pole, and so leaves those open. */
static double spread_of(const struct dt_scalars *scalars, double complex result) {
    enum { OPERAND_SPACINGS = 8 };
    const enum function function = (enum function)scalars->variant;
    const bool grows = function == COS || function == SIN || function == TAN || function == TANH ||
                       function == EXP || function == EXPM1;
    const double complex a = number_in(scalars, 0), b = number_in(scalars, 1);
    const bool raises = function == POW || function == POWI;
    if (raises && !is_moderate(exp(cabs(b * clog(a))), scalars->type)) return INFINITY;
    const double summed = function == ATAN2 ? cabs(a) + cabs(b) : 0; /* it adds its operands */
    double spread = 0;
    for (size_t i = 0; i < scalars->count; i++) {
        const double size = cabs(number_in(scalars, i));
        if (!is_moderate(size, scalars->type) || (grows && !is_moderate(exp(size), scalars->type)))
            return INFINITY;
        const double error = scalars->in[i].slack +
                             OPERAND_SPACINGS * dt_float_spacing(fmax(size, summed), scalars->type);
        for (unsigned corner = 0; corner < 4; corner++) {
            double complex in[] = {a, b};
            in[i] += complex_of(corner & 1 ? error : -error, corner & 2 ? error : -error);
            const double moved = cabs(evaluate(function, in[0], in[1]) - result);
            spread = isnan(moved) ? INFINITY : fmax(spread, 2 * moved);
        }
    }
    return spread;
}

static void approximately(struct dt_scalars *scalars) {
    const struct dt_type type = scalars->type;
    if (!dt_type_is_float(type)) dt_not_modelled(scalars->thread, "integer parts");
    const double complex result =
        evaluate((enum function)scalars->variant, number_in(scalars, 0), number_in(scalars, 1));
    give_parts(scalars, dt_rounded(creal(result), type),
               scalars->variant <= ANGLE ? (struct dt_element){0}
                                         : dt_rounded(cimag(result), type));
    struct dt_element *out = scalars->out;
    for (size_t i = 0; i < scalars->count; i++)
        out->mark = DT_MAX(out->mark, scalars->in[i].mark);
    if (!scalars->thread->world->is_source) return;
    const double size = cabs(result);
    const double spread = size < dt_float_largest(type) / 4 ? spread_of(scalars, result) : INFINITY;
    out->has_open_sign = true;
    dt_widen(out,
             spread < fmax(size, 1) / 2 ? spread + dt_approximation_slack(size, type) : INFINITY);
    dt_poison_if(scalars,
                 out->mark != DT_EXACT && (scalars->flags & (DT_NO_NANS | DT_NO_INFINITIES)));
}

#define ROW(name, function, types, variant) \
    { name, NULL, function, types, 0, DT_SEES_MARKS, variant }

const struct dt_meaning dt_complex_meanings[] = {
    {"complex.constant", constant},
    {"complex.bitcast", bitcast},
    ROW("complex.create", create, "ff>c", 0),
    ROW("complex.re", take_part, "c>f", REAL),
    ROW("complex.im", take_part, "c>f", IMAGINARY),
    ROW("complex.add", add, "cc>c", 0),
    ROW("complex.sub", subtract, "cc>c", 0),
    ROW("complex.mul", multiply, "cc>c", 0),
    ROW("complex.neg", negate, "c>c", 0),
    ROW("complex.conj", conjugate, "c>c", 0),
    ROW("complex.eq", compare, "cc>b", 0),
    ROW("complex.neq", compare, "cc>b", DIFFERS),
    ROW("complex.abs", approximately, "c>f", ABS),
    ROW("complex.angle", approximately, "c>f", ANGLE),
    ROW("complex.atan2", approximately, "cc>c", ATAN2),
    ROW("complex.cos", approximately, "c>c", COS),
    ROW("complex.div", approximately, "cc>c", DIV),
    ROW("complex.exp", approximately, "c>c", EXP),
    ROW("complex.expm1", approximately, "c>c", EXPM1),
    ROW("complex.log", approximately, "c>c", LOG),
    ROW("complex.log1p", approximately, "c>c", LOG1P),
    ROW("complex.pow", approximately, "cc>c", POW),
    ROW("complex.powi", approximately, NULL, POWI),
    ROW("complex.rsqrt", approximately, "c>c", RSQRT),
    ROW("complex.sign", approximately, "c>c", SIGN),
    ROW("complex.sin", approximately, "c>c", SIN),
    ROW("complex.sqrt", approximately, "c>c", SQRT),
    ROW("complex.tan", approximately, "c>c", TAN),
    ROW("complex.tanh", approximately, "c>c", TANH),
    {NULL},
};

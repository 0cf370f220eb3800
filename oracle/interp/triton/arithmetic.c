#include "oracle/interp/triton/arithmetic.h"

#include "oracle/interp/triton/launch.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* In spacings of the result's format. */
enum {
    FUSED_SPACINGS = 1,
    REORDERED_SPACINGS = 4,
    APPROXIMATE_SPACINGS = 8,
    INTO_REDUCE_SPACINGS = 16,
    INTO_DOT_SPACINGS = 1024,
};
enum { NO_BITS = 4096, HEADROOM_BITS = 3 };

enum operation { ADD = 1, SUB, MUL, FMA, DIV, MAX, MIN, NEG, ABS, CAST, EXP, EXP2, SQRT, RSQRT };

/* `number`, rounded, where a right answer may be `slack` from it. */
static struct dt_element settled(double number, double slack, struct dt_type type) {
    struct dt_element element = dt_rounded(number, type);
    if (slack > 0 && !(fabs(number) + slack < fmin(dt_float_largest(type), FLT_MAX)))
        element.mark = DT_UNSPECIFIED;
    else if (slack > 0)
        element.slack = nextafterf((float)slack, INFINITY);
    /* Nor are the bits of a NaN fixed. */
    element.has_open_sign = isnan(dt_real(element, type));
    return element;
}

static double least_normal(struct dt_type type) {
    return type.bits == 16 && type.format == DT_FORMAT_IEEE ? 0 : FLT_MIN;
}

/* ---- Sums ---- */

struct dt_term dt_term_of(struct dt_element element, struct dt_type type) {
    struct dt_term term = {dt_real(element, type), element.slack, NO_BITS, element.mark};
    if (term.number == 0 || !isfinite(term.number)) return term;
    int exponent;
    const double fraction = frexp(fabs(term.number), &exponent);
    term.lowest_bit =
        exponent - DBL_MANT_DIG + __builtin_ctzll((uint64_t)ldexp(fraction, DBL_MANT_DIG));
    return term;
}

struct dt_term dt_term_times(struct dt_term a, struct dt_term b) {
    const bool is_sure = a.slack == 0 && b.slack == 0;
    return (struct dt_term){
        a.number * b.number,
        is_sure ? 0 : a.slack * fabs(b.number) + b.slack * fabs(a.number) + a.slack * b.slack,
        a.lowest_bit + b.lowest_bit, DT_MAX(a.mark, b.mark)};
}

void dt_sum_add(struct dt_sum *sum, struct dt_term term) {
    if (sum->count++ == 0 || term.lowest_bit < sum->total.lowest_bit)
        sum->total.lowest_bit = term.lowest_bit;
    sum->total.number += term.number;
    sum->total.slack += term.slack;
    sum->total.mark = DT_MAX(sum->total.mark, term.mark);
    if (isfinite(term.number)) sum->magnitude += fabs(term.number);
}

struct dt_element dt_sum_result(const struct dt_sum *sum, struct dt_type type) {
    const struct dt_term total = sum->total;
    const struct dt_float_format format = dt_float_format(type);
    const bool is_exact = total.slack == 0 && total.lowest_bit > -format.bias &&
                          sum->magnitude <= ldexp(1, total.lowest_bit + format.fraction_bits + 1);
    double slack = total.slack;
    if (!is_exact)
        slack += (double)sum->count * dt_float_spacing(sum->magnitude + slack, type) / 2 +
                 least_normal(type);
    struct dt_element element = settled(total.number, isfinite(total.number) ? slack : 0, type);
    if (!(sum->magnitude + slack < dt_float_largest(type))) element.mark = DT_UNSPECIFIED;
    element.mark = DT_MAX(element.mark, total.mark);
    element.has_open_sign |= dt_real(element, type) == 0;
    return element;
}

/* ---- One operation ---- */

static double computed(enum operation operation, const double *in) {
    switch (operation) {
    case ADD: return in[0] + in[1];
    case SUB: return in[0] - in[1];
    case MUL: return in[0] * in[1];
    case FMA: return fma(in[0], in[1], in[2]);
    case DIV: return in[0] / in[1];
    case MAX: return fmax(in[0], in[1]);
    case MIN: return fmin(in[0], in[1]);
    case NEG: return -in[0];
    case ABS: return fabs(in[0]);
    case CAST: return in[0];
    case EXP: return exp(in[0]);
    case EXP2: return exp2(in[0]);
    case SQRT: return sqrt(in[0]);
    case RSQRT: return 1 / sqrt(in[0]);
    }
    return NAN;
}

/* How far the operands' slack can move the result. Each operation is monotonic in each operand, but
 * for `abs`, which moves no further than that does, and a division by what may be 0. */
static double spread_of(const struct dt_scalars *scalars, const double *in, double centre) {
    const enum operation operation = (enum operation)scalars->variant;
    if (operation == DIV && (scalars->in[1].slack > 0 || scalars->in[1].has_open_sign) &&
        scalars->in[1].slack >= fabs(in[1]))
        return INFINITY;
    uint32_t unsure = 0;
    for (size_t i = 0; i < scalars->count; i++)
        unsure |= (uint32_t)(scalars->in[i].slack > 0) << i;
    double spread = 0;
    for (uint32_t corner = 0; unsure != 0 && corner <= unsure; corner++) {
        if (corner & ~unsure) continue;
        double moved[DT_MAX_SCALAR_OPERANDS] = {0};
        for (size_t i = 0; i < scalars->count; i++)
            moved[i] = in[i] + (corner >> i & 1 ? scalars->in[i].slack : -scalars->in[i].slack);
        const double other = computed(operation, moved);
        if (other == centre || (isnan(other) && isnan(centre))) continue;
        spread = isfinite(other - centre) ? fmax(spread, fabs(other - centre)) : INFINITY;
    }
    return spread;
}

/* Triton makes an addend the accumulator of the dot or the reduction that it is added to. */
static double spacings_if_absorbed(const struct dt_ir_op *op) {
    double spacings = 0;
    for (size_t i = 0; op && i < op->operands.count; i++) {
        const struct dt_ir_op *maker = op->operands.at[i]->op;
        if (maker && dt_ir_is(maker, "tt.dot")) return INTO_DOT_SPACINGS;
        if (maker && dt_ir_is(maker, "tt.reduce")) spacings = INTO_REDUCE_SPACINGS;
    }
    return spacings;
}

/* What rounding in another place, or not at all, may add to that. */
static double rounding_of(const struct dt_scalars *scalars, const double *in, double centre,
                          double spread) {
    const enum operation operation = (enum operation)scalars->variant;
    const struct dt_type type = scalars->result_type;
    const double size = fabs(centre) + spread, spacing = dt_float_spacing(size, type);
    if (operation >= MAX && operation <= ABS) return 0;
    if (operation == CAST) return spread > 0 ? spacing : 0;
    if (operation == DIV || operation >= EXP) {
        const bool grows = (operation == EXP || operation == EXP2) && isfinite(in[0]);
        return (APPROXIMATE_SPACINGS + (grows ? 2 * fabs(in[0]) : 0)) *
                   dt_float_spacing(size, type.bits < 32 ? (struct dt_type)DT_FLOAT(32) : type) +
               spacing + least_normal(type);
    }
    const double largest = fmax(size, operation == MUL ? 0 : fmax(fabs(in[0]), fabs(in[1])));
    /* Twice as many factors, which another order may take together, could overflow. */
    if (operation != ADD && operation != SUB && scalars->thread->reordering > 0 &&
        size * size > dt_float_largest(type))
        return INFINITY;
    const bool is_whole =
        spread == 0 && in[0] == trunc(in[0]) && in[1] == trunc(in[1]) && in[2] == trunc(in[2]);
    if (is_whole && largest <= ldexp(1, dt_float_format(type).fraction_bits + 1 - HEADROOM_BITS))
        return 0;
    const double absorbed = operation == ADD ? spacings_if_absorbed(scalars->op) : 0;
    if (absorbed > 0) return absorbed * dt_float_spacing(fmax(largest, 1), type);
    if (scalars->thread->reordering > 0)
        return REORDERED_SPACINGS * dt_float_spacing(largest, type);
    /* A double cannot tell whether another is exact, unless it has bits to spare. */
    const struct dt_type held = type.bits < 64 ? type : (struct dt_type)DT_FLOAT(32);
    if (spread == 0 && dt_real(dt_rounded(centre, held), held) == centre &&
        (centre == 0 || size >= least_normal(type)))
        return 0;
    return FUSED_SPACINGS * spacing + least_normal(type);
}

static void bound_float(struct dt_scalars *scalars) {
    const enum operation operation = (enum operation)scalars->variant;
    double in[DT_MAX_SCALAR_OPERANDS] = {0};
    uint8_t mark = DT_EXACT;
    bool has_open_sign = operation == MAX || operation == MIN || operation == ADD ||
                         operation == SUB || operation == FMA;
    bool meets_nan = false;
    for (size_t i = 0; i < scalars->count; i++) {
        in[i] = dt_real(scalars->in[i], scalars->type);
        mark = DT_MAX(mark, scalars->in[i].mark);
        has_open_sign |= scalars->in[i].has_open_sign;
        meets_nan |= isnan(in[i]) != 0;
    }
    double centre = computed(operation, in);
    if (meets_nan && scalars->op &&
        (dt_ir_is(scalars->op, "arith.maximumf") || dt_ir_is(scalars->op, "arith.minimumf")))
        centre = NAN;
    double slack = spread_of(scalars, in, centre);
    if (isfinite(centre) && isfinite(slack)) slack += rounding_of(scalars, in, centre, slack);
    struct dt_element *out = scalars->out;
    *out = settled(centre, slack, scalars->result_type);
    out->mark = DT_MAX(out->mark, mark);
    out->has_open_sign |= dt_real(*out, scalars->result_type) == 0 && (has_open_sign || slack > 0);
}

struct dt_element dt_add_unordered(struct dt_thread *thread, struct dt_type type,
                                   struct dt_element a, struct dt_element b) {
    struct dt_scalars scalars = {thread, NULL, type, type, 0, ADD, 2, {a, b}};
    thread->reordering++;
    bound_float(&scalars);
    thread->reordering--;
    if (!thread->world->is_source) scalars.out[0].mark = DT_MAX(a.mark, b.mark);
    return scalars.out[0];
}

/* ---- Integers ---- */

static void run_own_row(struct dt_scalars *scalars) {
    const struct dt_plan *plan = dt_plan_of(scalars->op);
    const int32_t variant = scalars->variant;
    scalars->variant = plan->variant;
    dt_run_scalars(plan->meaning, scalars);
    scalars->variant = variant;
}

/* `mask & (loaded < n)` is false where the mask is, whatever was not loaded there. */
static void absorb(struct dt_scalars *scalars) {
    run_own_row(scalars);
    if (scalars->out[0].mark != DT_UNSPECIFIED) return;
    const dt_uwide absorbing = dt_exact(scalars->variant == MAX ? -1 : 0, scalars->type.bits).bits;
    for (size_t i = 0; i < scalars->count; i++)
        if (scalars->in[i].mark == DT_EXACT && scalars->in[i].bits == absorbing)
            scalars->out[0] = scalars->in[i];
}

/* An addend may become the accumulator of a dot, which may saturate on the way to its sum. */
static bool may_saturate(const struct dt_scalars *scalars, int64_t a, int64_t b) {
    enum { MOST_PRODUCT = 1 << 14 };
    for (size_t i = 0; scalars->variant == ADD && i < scalars->op->operands.count; i++) {
        const struct dt_ir_op *maker = scalars->op->operands.at[i]->op;
        if (!maker || !dt_ir_is(maker, "tt.dot")) continue;
        const struct dt_ints *shape = &maker->operands.at[0]->type->shape;
        if (llabs(i == 0 ? b : a) + MOST_PRODUCT * shape->at[shape->count - 1] > INT32_MAX)
            return true;
    }
    return false;
}

static void note_overflow(struct dt_scalars *scalars) {
    run_own_row(scalars);
    if (scalars->type.bits != 32 || scalars->out[0].mark != DT_EXACT) return;
    const int64_t a = (int32_t)scalars->in[0].bits, b = (int32_t)scalars->in[1].bits;
    const int64_t whole = scalars->variant == ADD ? a + b : scalars->variant == SUB ? a - b : a * b;
    struct dt_launch *launch = scalars->thread->world->launch;
    if (may_saturate(scalars, a, b)) scalars->out[0].mark = DT_UNSPECIFIED;
    if (whole != (int32_t)whole && !launch->overflow) launch->overflow = scalars->op;
}

/* Triton takes an integer to bf16 by way of f32, and so may round twice. */
static void round_once_or_twice(struct dt_scalars *scalars) {
    run_own_row(scalars);
    if (scalars->result_type.format != DT_FORMAT_BRAIN || scalars->out[0].mark != DT_EXACT) return;
    const float single = dt_ir_is(scalars->op, "arith.sitofp")
                             ? (float)dt_signed(scalars->in[0].bits, scalars->type.bits)
                             : (float)scalars->in[0].bits;
    const double once = dt_real(scalars->out[0], scalars->result_type);
    const double twice = dt_real(dt_rounded(single, scalars->result_type), scalars->result_type);
    scalars->out[0] = settled(once, fabs(twice - once), scalars->result_type);
}

#define ROW(name, function, operation) \
    { name, .scalar = (function), .traits = DT_SEES_MARKS, .variant = (operation) }

static const struct dt_meaning rows[] = {
    ROW("arith.addi", note_overflow, ADD),
    ROW("arith.subi", note_overflow, SUB),
    ROW("arith.muli", note_overflow, MUL),
    ROW("arith.andi", absorb, MIN),
    ROW("arith.ori", absorb, MAX),
    ROW("arith.addf", bound_float, ADD),
    ROW("arith.subf", bound_float, SUB),
    ROW("arith.mulf", bound_float, MUL),
    ROW("arith.divf", bound_float, DIV),
    ROW("arith.maxnumf", bound_float, MAX),
    ROW("arith.maximumf", bound_float, MAX),
    ROW("arith.minnumf", bound_float, MIN),
    ROW("arith.minimumf", bound_float, MIN),
    ROW("arith.negf", bound_float, NEG),
    ROW("arith.extf", bound_float, CAST),
    ROW("arith.truncf", bound_float, CAST),
    ROW("math.absf", bound_float, ABS),
    ROW("math.fma", bound_float, FMA),
    ROW("math.exp", bound_float, EXP),
    ROW("math.exp2", bound_float, EXP2),
    ROW("math.sqrt", bound_float, SQRT),
    ROW("math.rsqrt", bound_float, RSQRT),
    ROW("tt.approx_divf", bound_float, DIV),
    ROW("arith.sitofp", round_once_or_twice, CAST),
    ROW("arith.uitofp", round_once_or_twice, CAST),
};

const struct dt_meaning *dt_kernel_arithmetic(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_plan *plan = dt_plan_of(op);
    if (!thread->world->is_source || !plan->meaning || !plan->meaning->scalar || plan->unread ||
        plan->flags != 0 || dt_ir_attribute(op, "roundingmode"))
        return NULL;
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        if (dt_ir_is(op, rows[i].name)) return &rows[i];
    return NULL;
}

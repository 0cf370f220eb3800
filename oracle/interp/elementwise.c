/* What every element-wise operation shares: poison, unspecified operands, fast math, and the slack
 * of floats that have no one right answer. */
#include "oracle/interp/scalars.h"

#include <float.h>
#include <math.h>

/* In spacings of the format: what a sum may lose when it is taken in another order. */
enum { REORDERED_SPACINGS = 4 };

static bool are_floats(const struct dt_scalars *scalars) {
    const struct dt_ir_op *op = scalars->op;
    return dt_type_is_float(scalars->type) &&
           (!op || op->operands.count == 0 || op->operands.at[0]->type->scalar == DT_IR_NUMBER);
}

static bool gives_float(const struct dt_scalars *scalars) {
    return dt_type_is_float(scalars->result_type) &&
           (!scalars->op || scalars->op->results.at[0].type->scalar == DT_IR_NUMBER);
}

static bool is_float_operand(const struct dt_scalars *scalars, size_t place) {
    return are_floats(scalars) &&
           (!scalars->op ||
            dt_type_equal(scalars->op->operands.at[place]->type->element, scalars->type));
}

void dt_widen(struct dt_element *element, double slack) {
    slack += element->slack;
    if (!(slack < FLT_MAX))
        dt_leave_open(element);
    else if (slack > 0)
        element->slack = nextafterf((float)slack, INFINITY);
}

/* An operand at one end of what it may be. */
static struct dt_element corner_of(struct dt_element element, struct dt_type type, bool is_high) {
    const double number = dt_real(element, type);
    if (element.slack > 0)
        return (struct dt_element){dt_float_round(is_high ? (long double)number + element.slack
                                                          : (long double)number - element.slack,
                                                  type, is_high ? DT_UPWARD : DT_DOWNWARD)};
    return element.has_open_sign && number == 0 ? dt_rounded(is_high ? 0.0 : -0.0, type) : element;
}

static void take_in(const struct dt_scalars *scalars, struct dt_element *result,
                    struct dt_element other, double *spread) {
    if (other.mark == DT_EXACT && other.bits == result->bits) return;
    if (other.mark != DT_EXACT || !gives_float(scalars)) {
        dt_leave_open(result);
        return;
    }
    const double a = dt_real(*result, scalars->result_type),
                 b = dt_real(other, scalars->result_type);
    if (a == b)
        result->has_open_sign = true;
    else if (!isfinite(a) || !isfinite(b))
        *spread = isnan(a) && isnan(b) ? *spread : INFINITY;
    else
        *spread = fmax(*spread, fabs(a - b));
}

/* Runs the operation at each corner of its operands' slack. That bounds it only where it is
 * monotonic, so a range that holds 0, where many are not, gives no answer but to a sum or product.
 */
static void spread_slack(const struct dt_meaning *meaning, struct dt_scalars *scalars) {
    struct dt_element *result = scalars->out;
    double spread = 0;
    bool has_slack = false;
    for (uint32_t corner = 0; corner < 1U << scalars->count; corner++) {
        struct dt_scalars other = *scalars;
        other.out[0] = other.out[1] = (struct dt_element){0};
        for (size_t i = 0; i < scalars->count; i++) {
            const struct dt_element in = scalars->in[i];
            if (!is_float_operand(scalars, i)) continue;
            other.in[i] = corner_of(in, scalars->type, corner >> i & 1);
            has_slack |= in.slack > 0;
            const bool is_plain = (meaning->traits & (DT_ROUNDS | DT_MONOTONIC)) &&
                                  !(meaning->traits & DT_APPROXIMATE);
            if (in.slack > 0 && !is_plain && 4 * in.slack >= fabs(dt_real(in, scalars->type)))
                dt_leave_open(result);
            if (in.slack > 0.25F && (meaning->traits & DT_APPROXIMATE)) dt_leave_open(result);
        }
        meaning->scalar(&other);
        take_in(scalars, result, other.out[0], &spread);
    }
    if (has_slack && gives_float(scalars) && spread > 0)
        spread += dt_float_spacing(fmin(fabs(dt_real(*result, scalars->result_type)), DBL_MAX),
                                   scalars->result_type);
    dt_widen(result, spread);
    if (result->mark != DT_EXACT) dt_leave_open(&scalars->out[1]);
}

/* Far enough from both ends of its format that no other order overflows or underflows. */
static bool is_moderate(double number, struct dt_type type) {
    const int most = DT_MAX(dt_float_format(type).bias / 4, 10);
    return number == 0 || (isfinite(number) && ilogb(number) <= most && ilogb(number) >= -most);
}

static void allow_reordering(struct dt_scalars *scalars) {
    const struct dt_type type = scalars->result_type;
    double largest = fabs(dt_real(scalars->out[0], type));
    bool is_tame = is_moderate(largest, type);
    for (size_t i = 0; i < scalars->count; i++) {
        const double number =
            is_float_operand(scalars, i) ? dt_real(scalars->in[i], scalars->type) : 0;
        is_tame &= is_moderate(number, scalars->type);
        largest = fmax(largest, fabs(number));
    }
    scalars->out[0].has_open_sign = true;
    if (!is_tame)
        dt_leave_open(scalars->out);
    else if (largest > 0)
        dt_widen(scalars->out, REORDERED_SPACINGS * dt_float_spacing(largest, type));
}

/* MLIR states no bound for its polynomials, so only a gross error on a plain operand counts. */
static void allow_polynomial(struct dt_scalars *scalars, double magnitude) {
    enum { LARGEST_OPERAND = 32, LEAST_OPERAND_EXPONENT = -20, TRUSTED_BITS = 7 };
    for (size_t i = 0; i < scalars->count; i++) {
        const double operand =
            is_float_operand(scalars, i) ? fabs(dt_real(scalars->in[i], scalars->type)) : 1;
        if (!(operand <= LARGEST_OPERAND) || ilogb(operand) < LEAST_OPERAND_EXPONENT)
            dt_leave_open(scalars->out);
    }
    dt_widen(scalars->out, ldexp(fmax(magnitude, 1), -TRUSTED_BITS));
    if (!isfinite(magnitude)) dt_leave_open(scalars->out);
}

/* The error is absolute near 0, as that of exp(x) - 1 is. A narrow format is computed in f32. */
double dt_approximation_slack(double size, struct dt_type type) {
    return (type.bits < 32 ? 16 : 64) * dt_float_spacing(fmax(size, 1), type);
}

static void allow_approximation(struct dt_scalars *scalars) {
    const struct dt_type type = scalars->result_type;
    const double number = fabs(dt_real(scalars->out[0], type));
    scalars->out[0].has_open_sign = true;
    if (scalars->thread->world->approximates) allow_polynomial(scalars, number);
    if (isfinite(number) && number > dt_float_largest(type) / 2)
        dt_leave_open(scalars->out);
    else if (isfinite(number))
        dt_widen(scalars->out, dt_approximation_slack(number, type));
}

/* Notes what a pass may assume away, and makes poison of what the flags rule out. */
static void inspect_float(struct dt_scalars *scalars, struct dt_element element,
                          struct dt_type type) {
    const double number = dt_real(element, type);
    uint32_t *deeds = &scalars->thread->world->deeds;
    if (element.mark != DT_EXACT) return;
    if (!isfinite(number) || (number != 0 && ilogb(number) <= -dt_float_format(type).bias))
        *deeds |= DT_DID_MEET_SPECIAL_FLOAT;
    if (((scalars->flags & DT_NO_NANS) && isnan(number)) ||
        ((scalars->flags & DT_NO_INFINITIES) && isinf(number)))
        scalars->out[0] = dt_poison();
}

static void finish_floats(const struct dt_meaning *meaning, struct dt_scalars *scalars) {
    const struct dt_thread *thread = scalars->thread;
    bool is_unsure = false;
    /* What takes in a sum of open order may become one more term of it. */
    bool may_reorder = (scalars->flags & DT_MAY_REORDER) || thread->reordering > 0 ||
                       thread->world->reorders_floats;
    for (size_t i = 0; i < scalars->count; i++) {
        if (!is_float_operand(scalars, i)) continue;
        struct dt_element *in = &scalars->in[i];
        inspect_float(scalars, *in, scalars->type);
        in->has_open_sign |= (scalars->flags & DT_NO_SIGNED_ZEROS) != 0;
        may_reorder |= in->slack > 0;
        is_unsure |= in->slack > 0 || (in->has_open_sign && dt_real(*in, scalars->type) == 0);
    }
    if (gives_float(scalars)) inspect_float(scalars, scalars->out[0], scalars->result_type);
    if (!thread->world->is_source || scalars->out[0].mark != DT_EXACT) return;
    if (is_unsure) spread_slack(meaning, scalars);
    if (!gives_float(scalars)) return;
    scalars->out[0].has_open_sign |= (scalars->flags & DT_NO_SIGNED_ZEROS) != 0;
    if (meaning->traits & DT_APPROXIMATE) allow_approximation(scalars);
    if ((meaning->traits & DT_ROUNDS) && may_reorder) allow_reordering(scalars);
    const double number = dt_real(scalars->out[0], scalars->result_type);
    if (number != 0) scalars->out[0].has_open_sign = isnan(number);
}

void dt_run_scalars(const struct dt_meaning *meaning, struct dt_scalars *scalars) {
    scalars->out[0] = scalars->out[1] = (struct dt_element){0};
    if (meaning->traits & DT_SEES_MARKS) {
        meaning->scalar(scalars);
        return;
    }
    uint8_t mark = DT_EXACT;
    for (size_t i = 0; i < scalars->count; i++)
        mark = DT_MAX(mark, scalars->in[i].mark);
    /* Another choice of an unspecified operand could break what a flag promises. */
    if (mark == DT_UNSPECIFIED &&
        (scalars->flags & ~(uint32_t)(DT_NO_SIGNED_ZEROS | DT_MAY_REORDER)) &&
        scalars->thread->world->is_source)
        mark = DT_POISON;
    if (mark != DT_POISON) meaning->scalar(scalars);
    for (size_t i = 0; i < DT_MAX_SCALAR_RESULTS; i++)
        scalars->out[i].mark = DT_MAX(scalars->out[i].mark, mark);
    const bool may_meet_floats =
        dt_type_is_float(scalars->type) || dt_type_is_float(scalars->result_type);
    if (mark != DT_POISON && may_meet_floats &&
        (scalars->thread->world->is_source || scalars->flags))
        finish_floats(meaning, scalars);
}

struct dt_element dt_apply(struct dt_thread *thread, const struct dt_meaning *meaning,
                           struct dt_type type, struct dt_element a, struct dt_element b) {
    const bool is_unary = meaning->types && meaning->types[1] == '>';
    struct dt_scalars scalars = {thread,           NULL,          type,  type, 0,
                                 meaning->variant, 2U - is_unary, {a, b}};
    dt_spend(thread, 1);
    dt_run_scalars(meaning, &scalars);
    return scalars.out[0];
}

struct dt_element dt_convert(struct dt_thread *thread, const struct dt_meaning *cast,
                             struct dt_type from, struct dt_type to, struct dt_element a) {
    struct dt_scalars scalars = {thread, NULL, from, to, 0, cast->variant, 1, {a}};
    dt_run_scalars(cast, &scalars);
    return scalars.out[0];
}

static void note_wide_index(struct dt_thread *thread, struct dt_element element) {
    if (element.bits + (UINT64_C(1) << 31) > UINT32_MAX && element.bits < (uint64_t)INT32_MIN)
        thread->world->deeds |= DT_DID_USE_WIDE_INDEX;
}

void dt_run_elementwise(struct dt_thread *thread, const struct dt_ir_op *op,
                        const struct dt_meaning *meaning) {
    const size_t count = op->operands.count, result_count = op->results.count;
    if (count == 0 || count > DT_MAX_SCALAR_OPERANDS || result_count == 0 ||
        result_count > DT_MAX_SCALAR_RESULTS)
        dt_not_modelled(thread, "this many operands or results");
    const struct dt_value *in[DT_MAX_SCALAR_OPERANDS], *shaped = NULL;
    for (size_t i = 0; i < count; i++) {
        in[i] = dt_operand(thread, op, i);
        if (in[i]->type->container == DT_IR_SCALAR) continue;
        if (in[i]->type->container > DT_IR_TENSOR) dt_not_modelled(thread, "such an operand");
        DT_UNDEFINED_IF(shaped && !dt_same_ints(shaped->shape, in[i]->shape), thread,
                        "its operands differ in shape");
        shaped = in[i];
    }
    struct dt_value *out[DT_MAX_SCALAR_RESULTS];
    for (size_t i = 0; i < result_count; i++) {
        out[i] = dt_result(thread, op, i, shaped ? shaped->shape : NULL);
        if (out[i]->count != (shaped ? shaped->count : 1)) dt_not_modelled(thread, "such a result");
    }
    const struct dt_plan *plan = dt_plan_of(op);
    struct dt_scalars scalars;
    scalars.thread = thread;
    scalars.op = op;
    scalars.type = in[0]->type->element;
    scalars.result_type = out[0]->type->element;
    scalars.flags = plan->flags;
    scalars.variant = meaning->variant != 0 ? meaning->variant : plan->variant;
    scalars.count = count;
    for (size_t place = 0; place < out[0]->count; place++) {
        for (size_t i = 0; i < count; i++)
            scalars.in[i] = in[i]->at[in[i]->count > 1 ? place : 0];
        dt_run_scalars(meaning, &scalars);
        for (size_t i = 0; i < result_count; i++)
            out[i]->at[place] = scalars.out[i];
        if (scalars.type.format == DT_FORMAT_INDEX) note_wide_index(thread, scalars.in[0]);
        if (scalars.result_type.format == DT_FORMAT_INDEX) note_wide_index(thread, scalars.out[0]);
    }
}

/* Each result is worked out as an exact integer, of which the low bits are kept. */
#include "oracle/reference/fold.h"

static const struct dt_fold_value poison = {.is_poison = true};

/* An operand in both its readings. */
struct number {
    uint64_t u;
    int64_t s;
};

static struct number number_of(uint64_t bits, unsigned width) {
    return (struct number){bits, dt_fold_signed(bits, width)};
}

static struct dt_fold_value wrapped(uint64_t bits, unsigned width) {
    return (struct dt_fold_value){.bits = bits & dt_fold_mask(width)};
}

/* The result of an operation that takes nuw and nsw, from its exact value in each reading. */
static inline struct dt_fold_value flagged(const struct dt_fold_op *op, dt_uwide unsigned_result,
                                           dt_wide signed_result) {
    const struct dt_fold_value kept = wrapped((uint64_t)unsigned_result, op->type.bits);
    if (op->flags & DT_FOLD_NUW && kept.bits != unsigned_result) return poison;
    if (op->flags & DT_FOLD_NSW && dt_fold_signed(kept.bits, op->type.bits) != signed_result)
        return poison;
    return kept;
}

static struct dt_fold_value shift(const struct dt_fold_op *op, struct number a, uint64_t by) {
    if (by >= op->type.bits) return poison;
    const uint64_t factor = UINT64_C(1) << by;
    if (op->code == DT_FOLD_SHL) return flagged(op, (dt_uwide)a.u * factor, (dt_wide)a.s * factor);
    if (op->flags & DT_FOLD_EXACT && (a.u & (factor - 1)) != 0) return poison;
    return wrapped(op->code == DT_FOLD_SHRU ? a.u >> by : (uint64_t)(a.s >> by), op->type.bits);
}

static bool holds(enum dt_fold_predicate predicate, struct number a, struct number b) {
    switch (predicate) {
    case DT_FOLD_EQ: return a.u == b.u;
    case DT_FOLD_NE: return a.u != b.u;
    case DT_FOLD_SLT: return a.s < b.s;
    case DT_FOLD_SLE: return a.s <= b.s;
    case DT_FOLD_SGT: return a.s > b.s;
    case DT_FOLD_SGE: return a.s >= b.s;
    case DT_FOLD_ULT: return a.u < b.u;
    case DT_FOLD_ULE: return a.u <= b.u;
    case DT_FOLD_UGT: return a.u > b.u;
    default: return a.u >= b.u;
    }
}

/* The operations with two operands that are never undefined. */
static struct dt_fold_value combine(const struct dt_fold_op *op, struct number a, struct number b) {
    const unsigned width = op->type.bits;
    switch (op->code) {
    case DT_FOLD_ADD:
    case DT_FOLD_ADDU_EXTENDED: return flagged(op, (dt_uwide)a.u + b.u, (dt_wide)a.s + b.s);
    case DT_FOLD_SUB: return flagged(op, (dt_uwide)a.u - b.u, (dt_wide)a.s - b.s);
    case DT_FOLD_MUL:
    case DT_FOLD_MULU_EXTENDED:
    case DT_FOLD_MULS_EXTENDED: return flagged(op, (dt_uwide)a.u * b.u, (dt_wide)a.s * b.s);
    case DT_FOLD_AND: return wrapped(a.u & b.u, width);
    case DT_FOLD_OR: return wrapped(a.u | b.u, width);
    case DT_FOLD_XOR: return wrapped(a.u ^ b.u, width);
    case DT_FOLD_MINU: return wrapped(a.u < b.u ? a.u : b.u, width);
    case DT_FOLD_MAXU: return wrapped(a.u > b.u ? a.u : b.u, width);
    case DT_FOLD_MINS: return wrapped(a.s < b.s ? a.u : b.u, width);
    case DT_FOLD_MAXS: return wrapped(a.s > b.s ? a.u : b.u, width);
    case DT_FOLD_CMP: return wrapped(holds(op->predicate, a, b), width);
    default: return shift(op, a, b.u);
    }
}

static uint64_t second_result(const struct dt_fold_op *first, const struct dt_fold_value *values) {
    const unsigned width = first->type.bits;
    const struct number a = number_of(values[first->operands[0]].bits, width);
    const struct number b = number_of(values[first->operands[1]].bits, width);
    switch (first->code) {
    case DT_FOLD_ADDU_EXTENDED: return (uint64_t)(((dt_uwide)a.u + b.u) >> width);
    case DT_FOLD_MULU_EXTENDED: return (uint64_t)((dt_uwide)a.u * b.u >> width);
    default: return (uint64_t)((dt_wide)a.s * b.s >> width);
    }
}

/* In these two, b is not 0 and the quotient fits. */
static int64_t floor_quotient(int64_t a, int64_t b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static int64_t ceiling_quotient(int64_t a, int64_t b) {
    return a / b + (a % b != 0 && (a < 0) == (b < 0));
}

static struct dt_fold_value quotient(const struct dt_fold_op *op, struct number a,
                                     struct number b) {
    const unsigned width = op->type.bits;
    const bool must_be_exact = op->flags & DT_FOLD_EXACT;
    switch (op->code) {
    case DT_FOLD_DIVU: return must_be_exact && a.u % b.u ? poison : wrapped(a.u / b.u, width);
    case DT_FOLD_DIVS:
        return must_be_exact && a.s % b.s ? poison : wrapped((uint64_t)(a.s / b.s), width);
    case DT_FOLD_CEILDIVU: return wrapped(a.u / b.u + (a.u % b.u != 0), width);
    case DT_FOLD_CEILDIVS: return wrapped((uint64_t)ceiling_quotient(a.s, b.s), width);
    case DT_FOLD_FLOORDIVS: return wrapped((uint64_t)floor_quotient(a.s, b.s), width);
    case DT_FOLD_REMU: return wrapped(a.u % b.u, width);
    default: return wrapped((uint64_t)(a.s % b.s), width);
    }
}

static enum dt_fold_ending divide(const struct dt_fold_op *op, struct dt_fold_value dividend,
                                  struct dt_fold_value divisor, struct dt_fold_value *result) {
    const unsigned width = op->type.bits;
    const struct number a = number_of(dividend.bits, width), b = number_of(divisor.bits, width);
    const bool is_signed =
        op->code != DT_FOLD_DIVU && op->code != DT_FOLD_CEILDIVU && op->code != DT_FOLD_REMU;
    *result = poison;
    if (divisor.is_poison) return DT_FOLD_OPEN;
    if (b.u == 0) return DT_FOLD_UNDEFINED;
    /* Poison may stand for MIN. */
    if (dividend.is_poison) return is_signed && b.s == -1 ? DT_FOLD_OPEN : DT_FOLD_DEFINED;
    if (is_signed && b.s == -1 && a.u == UINT64_C(1) << (width - 1)) {
        *result = wrapped(0, width);
        return op->code == DT_FOLD_REMS ? DT_FOLD_OPEN : DT_FOLD_UNDEFINED;
    }
    *result = quotient(op, a, b);
    return DT_FOLD_DEFINED;
}

static enum dt_fold_ending affine_term(enum dt_fold_code code, struct dt_fold_value left,
                                       struct dt_fold_value right, struct dt_fold_value *result) {
    const int64_t a = (int64_t)left.bits, b = (int64_t)right.bits;
    const bool divides =
        code != DT_FOLD_TERM_ADD && code != DT_FOLD_TERM_SUB && code != DT_FOLD_TERM_MUL;
    *result = poison;
    if (divides && right.is_poison) return DT_FOLD_OPEN;
    if (divides && b <= 0) return DT_FOLD_UNDEFINED;
    if (left.is_poison || right.is_poison) return DT_FOLD_DEFINED;
    dt_wide exact;
    switch (code) {
    case DT_FOLD_TERM_ADD: exact = (dt_wide)a + b; break;
    case DT_FOLD_TERM_SUB: exact = (dt_wide)a - b; break;
    case DT_FOLD_TERM_MUL: exact = (dt_wide)a * b; break;
    case DT_FOLD_TERM_FLOORDIV: exact = floor_quotient(a, b); break;
    case DT_FOLD_TERM_CEILDIV: exact = ceiling_quotient(a, b); break;
    default: exact = a - (dt_wide)b * floor_quotient(a, b);
    }
    *result = wrapped((uint64_t)exact, 64);
    return exact == (int64_t)exact ? DT_FOLD_DEFINED : DT_FOLD_OPEN;
}

/* The operations with one operand, which is not poison. */
static struct dt_fold_value convert(const struct dt_fold_op *op, const struct dt_fold_op *source,
                                    const struct dt_fold_value *values) {
    const struct number a = number_of(values[op->operands[0]].bits, source->type.bits);
    switch (op->code) {
    case DT_FOLD_SECOND: return wrapped(second_result(source, values), op->type.bits);
    case DT_FOLD_EXTS:
    case DT_FOLD_INDEX_CASTS: return wrapped((uint64_t)a.s, op->type.bits);
    default: return flagged(op, a.u, a.s);
    }
}

__attribute__((always_inline)) static inline enum dt_fold_ending
step(const struct dt_fold_op *ops, size_t at, struct dt_fold_value *values) {
    const struct dt_fold_op *op = &ops[at];
    const size_t operand_count = dt_fold_kinds[op->code].operand_count;
    if (operand_count == 0) {
        if (op->code != DT_FOLD_ARGUMENT)
            values[at] = op->code == DT_FOLD_POISON ? poison : wrapped(op->constant, 64);
        return DT_FOLD_DEFINED;
    }
    const struct dt_fold_op *source = &ops[op->operands[0]];
    const struct dt_fold_value a = values[op->operands[0]];
    if (operand_count == 1) {
        values[at] = a.is_poison ? poison : convert(op, source, values);
        return DT_FOLD_DEFINED;
    }
    const struct dt_fold_value b = values[op->operands[1]];
    if (op->code >= DT_FOLD_DIVU && op->code <= DT_FOLD_REMS) return divide(op, a, b, &values[at]);
    if (dt_fold_is_term(op)) return affine_term(op->code, a, b, &values[at]);
    if (op->code == DT_FOLD_SELECT)
        values[at] = a.is_poison ? poison : a.bits ? b : values[op->operands[2]];
    else if (a.is_poison || b.is_poison)
        values[at] = poison;
    else
        values[at] =
            combine(op, number_of(a.bits, source->type.bits), number_of(b.bits, source->type.bits));
    return DT_FOLD_DEFINED;
}

enum dt_fold_ending dt_fold_step(const struct dt_fold_op *ops, size_t at,
                                 struct dt_fold_value *values) {
    return step(ops, at, values);
}

struct dt_fold_run dt_fold_evaluate(const struct dt_fold_function *function,
                                    struct dt_fold_value *values) {
    struct dt_fold_run run = {.ending = DT_FOLD_DEFINED};
    for (size_t at = 0; at < function->count && run.ending != DT_FOLD_UNDEFINED; at++) {
        const enum dt_fold_ending ending = step(function->ops, at, values);
        if (ending > run.ending) run = (struct dt_fold_run){ending, at};
    }
    return run;
}

bool dt_fold_expression_value(const struct dt_fold_expression *expression, int64_t *value) {
    const struct dt_fold_function function = dt_fold_expression_function(expression);
    struct dt_fold_value values[DT_FOLD_MAX_EXPRESSION_OPS] = {{0}};
    const struct dt_fold_run run = dt_fold_evaluate(&function, values);
    const struct dt_fold_value result = values[expression->result];
    *value = dt_fold_signed(result.bits, expression->ops[expression->result].type.bits);
    return run.ending == DT_FOLD_DEFINED && !result.is_poison;
}

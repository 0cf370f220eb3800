#include "lowering/engine/fold/arithmetic.h"

unsigned dt_flags_that_hold(unsigned flags, struct dt_exact exact, unsigned bits) {
    if (exact.as_signed != dt_wrapped(exact.as_signed, bits)) flags &= ~(unsigned)DT_FOLD_NSW;
    if (exact.as_unsigned >> bits != 0) flags &= ~(unsigned)DT_FOLD_NUW;
    return flags;
}

struct dt_exact dt_exactly(enum dt_fold_code code, struct dt_exact left, struct dt_exact right) {
    if (code == DT_FOLD_MUL)
        return (struct dt_exact){left.as_signed * right.as_signed,
                                 left.as_unsigned * right.as_unsigned};
    if (code == DT_FOLD_SUB) right = (struct dt_exact){-right.as_signed, -right.as_unsigned};
    return (struct dt_exact){left.as_signed + right.as_signed,
                             left.as_unsigned + right.as_unsigned};
}

bool dt_predicate_holds(unsigned predicate, int order) {
    switch (predicate) {
    case DT_FOLD_EQ: return order == 0;
    case DT_FOLD_NE: return order != 0;
    case DT_FOLD_SLT:
    case DT_FOLD_ULT: return order < 0;
    case DT_FOLD_SLE:
    case DT_FOLD_ULE: return order <= 0;
    case DT_FOLD_SGT:
    case DT_FOLD_UGT: return order > 0;
    default: return order >= 0;
    }
}

dt_wide dt_floor_quotient(dt_wide dividend, dt_wide divisor) {
    const dt_wide quotient = dividend / divisor;
    return quotient - (quotient * divisor != dividend && (dividend < 0) != (divisor < 0));
}

static bool reads_unsigned(const struct dt_fold_op *op) {
    switch (op->code) {
    case DT_FOLD_DIVU:
    case DT_FOLD_CEILDIVU:
    case DT_FOLD_REMU:
    case DT_FOLD_SHRU:
    case DT_FOLD_MINU:
    case DT_FOLD_MAXU: return true;
    case DT_FOLD_CMP: return !dt_is_signed_predicate(op->predicate);
    default: return false;
    }
}

static bool divide(const struct dt_fold_op *op, unsigned bits, dt_wide left, dt_wide right,
                   dt_wide *result) {
    if (right == 0 || (right == -1 && left == dt_full_range(bits).low)) return false;
    switch (op->code) {
    case DT_FOLD_REMU:
    case DT_FOLD_REMS: *result = left % right; break;
    case DT_FOLD_FLOORDIVS: *result = dt_floor_quotient(left, right); break;
    case DT_FOLD_CEILDIVU:
    case DT_FOLD_CEILDIVS: *result = -dt_floor_quotient(-left, right); break;
    default: *result = left / right; break;
    }
    return !(op->flags & DT_FOLD_EXACT) || *result * right == left;
}

static bool wrap_unless_flagged(const struct dt_fold_op *op, unsigned bits, struct dt_exact exact,
                                dt_wide *result) {
    *result = exact.as_signed;
    return dt_flags_that_hold(op->flags, exact, bits) == op->flags;
}

static bool compute(const struct dt_fold_op *op, unsigned bits, struct dt_exact a,
                    struct dt_exact b, dt_wide *result) {
    const dt_wide left = reads_unsigned(op) ? (dt_wide)a.as_unsigned : a.as_signed;
    const dt_wide right = reads_unsigned(op) ? (dt_wide)b.as_unsigned : b.as_signed;
    switch (op->code) {
    case DT_FOLD_ADD:
    case DT_FOLD_SUB:
    case DT_FOLD_MUL: return wrap_unless_flagged(op, bits, dt_exactly(op->code, a, b), result);
    case DT_FOLD_SHL: {
        if (b.as_unsigned >= bits) return false;
        const struct dt_exact power = {(dt_wide)1 << b.as_unsigned, (dt_uwide)1 << b.as_unsigned};
        return wrap_unless_flagged(op, bits, dt_exactly(DT_FOLD_MUL, a, power), result);
    }
    case DT_FOLD_SHRU:
    case DT_FOLD_SHRS:
        if (b.as_unsigned >= bits) return false;
        *result = left >> b.as_unsigned;
        return !(op->flags & DT_FOLD_EXACT) || *result * ((dt_wide)1 << b.as_unsigned) == left;
    case DT_FOLD_AND: *result = left & right; return true;
    case DT_FOLD_OR: *result = left | right; return true;
    case DT_FOLD_XOR: *result = left ^ right; return true;
    case DT_FOLD_MINU:
    case DT_FOLD_MINS: *result = DT_MIN(left, right); return true;
    case DT_FOLD_MAXU:
    case DT_FOLD_MAXS: *result = DT_MAX(left, right); return true;
    case DT_FOLD_CMP:
        *result = dt_predicate_holds(op->predicate, (left > right) - (left < right));
        return true;
    case DT_FOLD_ADDU_EXTENDED:
        *result = (dt_wide)((a.as_unsigned + b.as_unsigned) >> bits);
        return true;
    case DT_FOLD_MULU_EXTENDED:
        *result = (dt_wide)(a.as_unsigned * b.as_unsigned >> bits);
        return true;
    case DT_FOLD_MULS_EXTENDED: *result = left * right >> bits; return true;
    default: return divide(op, bits, left, right, result);
    }
}

bool dt_fold_evaluate_constants(const struct dt_fold_op *op, unsigned bits, int64_t left,
                                int64_t right, int64_t *number) {
    const struct dt_exact a = {left, dt_as_unsigned(left, bits)};
    const struct dt_exact b = {right, dt_as_unsigned(right, bits)};
    dt_wide result = 0;
    if (!compute(op, bits, a, b, &result)) return false;
    *number = dt_wrapped(result, op->type.bits);
    return true;
}

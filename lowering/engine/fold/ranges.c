#include "lowering/engine/fold/ranges.h"

#include "lowering/engine/fold/arithmetic.h"

/* Bounds that may lie outside a type. */
struct bounds {
    dt_wide low, high;
};

static struct bounds signed_bounds(struct dt_interval range) {
    return (struct bounds){range.low, range.high};
}

static struct bounds unsigned_bounds(struct dt_interval range, unsigned bits) {
    if (range.low < 0 && range.high >= 0) return (struct bounds){0, dt_as_unsigned(-1, bits)};
    return (struct bounds){dt_as_unsigned(range.low, bits), dt_as_unsigned(range.high, bits)};
}

/* Once a value can wrap, nothing is known of it. */
static struct dt_interval unless_it_wraps(struct bounds bounds, unsigned bits) {
    const struct dt_interval full = dt_full_range(bits);
    if (bounds.low < full.low || bounds.high > full.high) return full;
    return (struct dt_interval){(int64_t)bounds.low, (int64_t)bounds.high};
}

static struct dt_interval hull(struct dt_interval a, struct dt_interval b) {
    return (struct dt_interval){DT_MIN(a.low, b.low), DT_MAX(a.high, b.high)};
}

static struct bounds product(struct bounds a, struct bounds b) {
    const dt_wide corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    struct bounds bounds = {corners[0], corners[0]};
    for (size_t i = 1; i < DT_COUNT(corners); i++)
        bounds = (struct bounds){DT_MIN(bounds.low, corners[i]), DT_MAX(bounds.high, corners[i])};
    return bounds;
}

struct dt_interval dt_fold_shifted_range(struct dt_interval value, struct dt_interval amount,
                                         unsigned bits) {
    const struct bounds powers = {(dt_wide)1 << amount.low, (dt_wide)1 << amount.high};
    return unless_it_wraps(product(signed_bounds(value), powers), bits);
}

static bool is_shift_amount(struct dt_interval amount, unsigned bits) {
    return amount.low >= 0 && amount.high < bits;
}

static struct dt_interval binary_range(const struct dt_folder *folder,
                                       const struct dt_fold_op *op) {
    const unsigned bits = op->type.bits;
    const struct dt_interval a = dt_node_of(folder, op->operands[0])->range;
    const struct dt_interval b = dt_node_of(folder, op->operands[1])->range;
    const struct bounds wide = signed_bounds(a);
    const dt_wide a_most = unsigned_bounds(a, bits).high;
    const dt_wide b_most = unsigned_bounds(b, bits).high;
    switch (op->code) {
    case DT_FOLD_ADD:
        return unless_it_wraps((struct bounds){wide.low + b.low, wide.high + b.high}, bits);
    case DT_FOLD_SUB:
        return unless_it_wraps((struct bounds){wide.low - b.high, wide.high - b.low}, bits);
    case DT_FOLD_MUL: return unless_it_wraps(product(wide, signed_bounds(b)), bits);
    case DT_FOLD_AND:
    case DT_FOLD_MINU:
    case DT_FOLD_REMU: return unless_it_wraps((struct bounds){0, DT_MIN(a_most, b_most)}, bits);
    case DT_FOLD_MINS: return (struct dt_interval){DT_MIN(a.low, b.low), DT_MIN(a.high, b.high)};
    case DT_FOLD_MAXS: return (struct dt_interval){DT_MAX(a.low, b.low), DT_MAX(a.high, b.high)};
    case DT_FOLD_SHL:
        if (is_shift_amount(b, bits)) return folder->rules->shifted_range(a, b, bits);
        break;
    case DT_FOLD_SHRU:
        if (is_shift_amount(b, bits))
            return unless_it_wraps((struct bounds){0, a_most >> b.low}, bits);
        break;
    default: break;
    }
    return dt_full_range(bits);
}

static struct dt_interval cast_range(const struct dt_folder *folder, const struct dt_fold_op *op) {
    const struct dt_node *from = dt_node_of(folder, op->operands[0]);
    const bool is_unsigned = op->code == DT_FOLD_EXTU || op->code == DT_FOLD_INDEX_CASTU;
    return unless_it_wraps(is_unsigned ? unsigned_bounds(from->range, from->op.type.bits)
                                       : signed_bounds(from->range),
                           op->type.bits);
}

struct dt_interval dt_fold_range_of(const struct dt_folder *folder, const struct dt_fold_op *op) {
    if (op->code == DT_FOLD_CONSTANT || op->code == DT_FOLD_TERM_CONSTANT) {
        const int64_t number = dt_wrapped(op->constant, op->type.bits);
        return (struct dt_interval){number, number};
    }
    switch (dt_fold_kinds[op->code].form) {
    case DT_FOLD_FORM_BINARY: return binary_range(folder, op);
    case DT_FOLD_FORM_CAST: return cast_range(folder, op);
    case DT_FOLD_FORM_SELECT:
        return hull(dt_node_of(folder, op->operands[1])->range,
                    dt_node_of(folder, op->operands[2])->range);
    default: return dt_full_range(op->type.bits);
    }
}

/* Tries each order that the operands can stand in. */
static dt_value decide_comparison(struct dt_folder *folder, const struct dt_fold_op *op) {
    const struct dt_node *left = dt_node_of(folder, op->operands[0]);
    const struct dt_node *right = dt_node_of(folder, op->operands[1]);
    const unsigned bits = left->op.type.bits;
    const bool is_unsigned = op->predicate >= DT_FOLD_ULT;
    const struct bounds a =
        is_unsigned ? unsigned_bounds(left->range, bits) : signed_bounds(left->range);
    const struct bounds b =
        is_unsigned ? unsigned_bounds(right->range, bits) : signed_bounds(right->range);
    bool can_be[2] = {false, false};
    if (a.low < b.high) can_be[dt_predicate_holds(op->predicate, -1)] = true;
    if (a.low <= b.high && b.low <= a.high) can_be[dt_predicate_holds(op->predicate, 0)] = true;
    if (a.high > b.low) can_be[dt_predicate_holds(op->predicate, 1)] = true;
    if (can_be[false] && can_be[true]) return DT_NO_VALUE;
    return dt_emit_constant(folder, op->type, can_be[true] ? -1 : 0);
}

/* The least signed number is left out, as dividing it by -1 is undefined only in the narrow type.
 */
enum dt_narrowing dt_fold_narrowing(bool is_signed, struct dt_interval operands, unsigned bits) {
    const struct dt_interval narrow = dt_full_range(bits);
    if (is_signed)
        return operands.low > narrow.low && operands.high <= narrow.high ? DT_NARROWS_SIGNED
                                                                         : DT_STAYS_WIDE;
    return operands.low >= 0 && operands.high >> bits == 0 ? DT_NARROWS_UNSIGNED : DT_STAYS_WIDE;
}

static dt_value in_narrow_type(struct dt_folder *folder, struct dt_fold_op op, uint8_t bits,
                               enum dt_narrowing narrowing) {
    const unsigned wide_bits = op.type.bits;
    for (size_t i = 0; i < 2; i++)
        op.operands[i] = (uint16_t)dt_emit_cast(folder, DT_FOLD_TRUNC, op.operands[i], bits);
    if (op.code == DT_FOLD_CMP) return dt_fold_append(folder, op);
    op.type.bits = bits;
    return dt_emit_cast(folder, narrowing == DT_NARROWS_SIGNED ? DT_FOLD_EXTS : DT_FOLD_EXTU,
                        dt_fold_append(folder, op), wide_bits);
}

/* For operations whose result is no larger than an operand. */
static dt_value narrow(struct dt_folder *folder, const struct dt_fold_op *op, bool is_signed) {
    const struct dt_node *left = dt_node_of(folder, op->operands[0]);
    const struct dt_interval right = dt_node_of(folder, op->operands[1])->range;
    const bool is_shift = op->code == DT_FOLD_SHRU || op->code == DT_FOLD_SHRS;
    if (left->op.type.is_index) return DT_NO_VALUE;
    for (unsigned bits = 8; bits < left->op.type.bits; bits *= 2) {
        const enum dt_narrowing narrowing =
            folder->rules->narrowing(is_signed, hull(left->range, right), bits);
        if (narrowing != DT_STAYS_WIDE && (!is_shift || is_shift_amount(right, bits)))
            return in_narrow_type(folder, *op, (uint8_t)bits, narrowing);
    }
    return DT_NO_VALUE;
}

dt_value dt_fold_by_range(struct dt_folder *folder, const struct dt_fold_op *op) {
    switch (op->code) {
    case DT_FOLD_CMP: {
        const dt_value decided = decide_comparison(folder, op);
        if (decided != DT_NO_VALUE) return decided;
        return narrow(folder, op, dt_is_signed_predicate(op->predicate));
    }
    case DT_FOLD_DIVS:
    case DT_FOLD_REMS:
    case DT_FOLD_SHRS:
    case DT_FOLD_MINS:
    case DT_FOLD_MAXS: return narrow(folder, op, true);
    case DT_FOLD_DIVU:
    case DT_FOLD_REMU:
    case DT_FOLD_SHRU:
    case DT_FOLD_MINU:
    case DT_FOLD_MAXU: return narrow(folder, op, false);
    default: return DT_NO_VALUE;
    }
}

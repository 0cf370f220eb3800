#include "lowering/engine/fold/identities.h"

#include "lowering/engine/fold/arithmetic.h"

enum special { NOTHING, ZERO, ONE, ALL_ONES, LEAST, GREATEST };
enum twice { STAYS, GIVES_ITSELF, GIVES_ZERO };

static const struct algebra {
    bool commutes;
    enum special neutral;   /* on the right, it gives the left operand */
    enum special absorbing; /* on the right, it gives itself */
    enum special clearing;  /* on the right, it gives zero */
    enum twice twice;       /* what one value on both sides gives */
} algebra_of[DT_FOLD_CODE_COUNT] = {
    [DT_FOLD_ADD] = {.commutes = true, .neutral = ZERO},
    [DT_FOLD_SUB] = {.neutral = ZERO, .twice = GIVES_ZERO},
    [DT_FOLD_MUL] = {.commutes = true, .neutral = ONE, .absorbing = ZERO},
    [DT_FOLD_DIVU] = {.neutral = ONE},
    [DT_FOLD_DIVS] = {.neutral = ONE},
    [DT_FOLD_CEILDIVU] = {.neutral = ONE},
    [DT_FOLD_CEILDIVS] = {.neutral = ONE},
    [DT_FOLD_FLOORDIVS] = {.neutral = ONE},
    [DT_FOLD_REMU] = {.clearing = ONE, .twice = GIVES_ZERO},
    [DT_FOLD_REMS] = {.clearing = ONE, .twice = GIVES_ZERO},
    [DT_FOLD_SHL] = {.neutral = ZERO},
    [DT_FOLD_SHRU] = {.neutral = ZERO},
    [DT_FOLD_SHRS] = {.neutral = ZERO},
    [DT_FOLD_AND] = {true, .neutral = ALL_ONES, .absorbing = ZERO, .twice = GIVES_ITSELF},
    [DT_FOLD_OR] = {true, .neutral = ZERO, .absorbing = ALL_ONES, .twice = GIVES_ITSELF},
    [DT_FOLD_XOR] = {true, .neutral = ZERO, .twice = GIVES_ZERO},
    [DT_FOLD_MINU] = {true, .neutral = ALL_ONES, .absorbing = ZERO, .twice = GIVES_ITSELF},
    [DT_FOLD_MAXU] = {true, .neutral = ZERO, .absorbing = ALL_ONES, .twice = GIVES_ITSELF},
    [DT_FOLD_MINS] = {true, .neutral = GREATEST, .absorbing = LEAST, .twice = GIVES_ITSELF},
    [DT_FOLD_MAXS] = {true, .neutral = LEAST, .absorbing = GREATEST, .twice = GIVES_ITSELF},
    [DT_FOLD_CMP] = {.commutes = true},
    [DT_FOLD_ADDU_EXTENDED] = {.commutes = true, .clearing = ZERO},
    [DT_FOLD_MULU_EXTENDED] = {.commutes = true, .clearing = ZERO},
    [DT_FOLD_MULS_EXTENDED] = {.commutes = true, .clearing = ZERO},
};

static const uint8_t mirrored[DT_FOLD_PREDICATE_COUNT] = {
    [DT_FOLD_EQ] = DT_FOLD_EQ,   [DT_FOLD_NE] = DT_FOLD_NE,   [DT_FOLD_SLT] = DT_FOLD_SGT,
    [DT_FOLD_SLE] = DT_FOLD_SGE, [DT_FOLD_SGT] = DT_FOLD_SLT, [DT_FOLD_SGE] = DT_FOLD_SLE,
    [DT_FOLD_ULT] = DT_FOLD_UGT, [DT_FOLD_ULE] = DT_FOLD_UGE, [DT_FOLD_UGT] = DT_FOLD_ULT,
    [DT_FOLD_UGE] = DT_FOLD_ULE,
};

void dt_fold_move_constant_right(const struct dt_folder *folder, struct dt_fold_op *op) {
    const uint16_t left = op->operands[0];
    if (!algebra_of[op->code].commutes || !dt_is_constant(folder, left)) return;
    op->operands[0] = op->operands[1];
    op->operands[1] = left;
    op->predicate = mirrored[op->predicate];
}

static bool is_special(const struct dt_folder *folder, dt_value value, enum special special) {
    if (!dt_is_constant(folder, value)) return false;
    const unsigned bits = dt_node_of(folder, value)->op.type.bits;
    const int64_t number = dt_number_of(folder, value);
    switch (special) {
    case ZERO: return number == 0;
    case ONE: return dt_as_unsigned(number, bits) == 1;
    case ALL_ONES: return number == -1;
    case LEAST: return number == dt_full_range(bits).low;
    case GREATEST: return number == dt_full_range(bits).high;
    case NOTHING: break;
    }
    return false;
}

static dt_value by_algebra(struct dt_folder *folder, const struct dt_fold_op *op) {
    const struct algebra *algebra = &algebra_of[op->code];
    const dt_value left = op->operands[0];
    const dt_value right = op->operands[1];
    const enum twice twice = left == right ? algebra->twice : STAYS;
    if (twice == GIVES_ITSELF || is_special(folder, right, algebra->neutral)) return left;
    if (is_special(folder, right, algebra->absorbing)) return right;
    if (twice == GIVES_ZERO || is_special(folder, right, algebra->clearing))
        return dt_emit_constant(folder, op->type, 0);
    return DT_NO_VALUE;
}

/* (x + y) - y, (y + x) - y, (x - y) + y and y + (x - y) are all x. */
static dt_value cancel(const struct dt_folder *folder, const struct dt_fold_op *op) {
    const struct dt_fold_op *left = &dt_node_of(folder, op->operands[0])->op;
    const struct dt_fold_op *right = &dt_node_of(folder, op->operands[1])->op;
    if (op->code == DT_FOLD_SUB && left->code == DT_FOLD_ADD) {
        if (left->operands[1] == op->operands[1]) return left->operands[0];
        if (left->operands[0] == op->operands[1]) return left->operands[1];
    }
    if (op->code != DT_FOLD_ADD) return DT_NO_VALUE;
    if (left->code == DT_FOLD_SUB && left->operands[1] == op->operands[1]) return left->operands[0];
    if (right->code == DT_FOLD_SUB && right->operands[1] == op->operands[0])
        return right->operands[0];
    return DT_NO_VALUE;
}

/* An operation with one constant operand: x * k, x + k or k - x. For x - c, k is -c. */
struct step {
    dt_value variable;
    struct dt_exact constant;
    bool negates;
};

static bool read_step(const struct dt_folder *folder, const struct dt_fold_op *op,
                      struct step *step) {
    if (op->code != DT_FOLD_ADD && op->code != DT_FOLD_SUB && op->code != DT_FOLD_MUL) return false;
    const bool constant_is_left = dt_is_constant(folder, op->operands[0]);
    if (constant_is_left == dt_is_constant(folder, op->operands[1])) return false;
    const int64_t number = dt_number_of(folder, op->operands[!constant_is_left]);
    *step = (struct step){op->operands[constant_is_left],
                          {number, dt_as_unsigned(number, op->type.bits)},
                          .negates = op->code == DT_FOLD_SUB && constant_is_left};
    if (op->code == DT_FOLD_SUB && !constant_is_left)
        step->constant = dt_exactly(DT_FOLD_SUB, (struct dt_exact){0, 0}, step->constant);
    return true;
}

/* Two steps in a row become one, as 42 + (17 - x) becomes 59 - x. */
static dt_value merge_constants(struct dt_folder *folder, const struct dt_fold_op *op) {
    struct step outer;
    struct step inner;
    if (!read_step(folder, op, &outer)) return DT_NO_VALUE;
    const struct dt_fold_op before = dt_node_of(folder, outer.variable)->op;
    const bool is_product = op->code == DT_FOLD_MUL;
    if (is_product != (before.code == DT_FOLD_MUL) || !read_step(folder, &before, &inner))
        return DT_NO_VALUE;

    const enum dt_fold_code joined = is_product ? DT_FOLD_MUL : DT_FOLD_ADD;
    const struct dt_exact constant =
        dt_exactly(outer.negates ? DT_FOLD_SUB : joined, outer.constant, inner.constant);
    const unsigned shared = op->flags & before.flags;
    const unsigned bits = op->type.bits;
    const unsigned flags = is_product ? folder->rules->merged_product_flags(shared, constant, bits)
                                      : folder->rules->merged_sum_flags(shared, constant, bits);
    const bool negates = outer.negates != inner.negates;
    struct dt_fold_op merged = {(uint8_t)(negates ? DT_FOLD_SUB : joined), .flags = (uint8_t)flags,
                                .type = op->type};
    merged.operands[negates] = (uint16_t)inner.variable;
    merged.operands[!negates] =
        (uint16_t)dt_emit_constant(folder, op->type, dt_wrapped(constant.as_signed, bits));
    return dt_fold_emit(folder, merged);
}

static dt_value cast_of_cast(struct dt_folder *folder, const struct dt_fold_op *op) {
    if (op->code == DT_FOLD_BITCAST) return op->operands[0];
    const struct dt_fold_op inner = dt_node_of(folder, op->operands[0])->op;
    if (dt_fold_kinds[inner.code].form != DT_FOLD_FORM_CAST) return DT_NO_VALUE;
    const dt_value source = inner.operands[0];
    const struct dt_fold_type from = dt_node_of(folder, source)->op.type;
    const unsigned bits = op->type.bits;
    const bool was_extended = inner.code == DT_FOLD_EXTU || inner.code == DT_FOLD_EXTS;
    switch (op->code) {
    case DT_FOLD_INDEX_CASTU:
    case DT_FOLD_INDEX_CASTS:
        return inner.code == op->code && dt_fold_type_equal(from, op->type) &&
                       folder->rules->survives_round_trip(bits, inner.type.bits)
                   ? source
                   : DT_NO_VALUE;
    case DT_FOLD_EXTU:
    case DT_FOLD_EXTS:
        if (inner.code != op->code && inner.code != DT_FOLD_EXTU) return DT_NO_VALUE;
        return dt_emit_cast(folder, inner.code, source, bits);
    case DT_FOLD_TRUNC:
        if (!was_extended && inner.code != DT_FOLD_TRUNC) return DT_NO_VALUE;
        if (from.bits == bits) return source;
        return dt_emit_cast(folder, from.bits > bits ? DT_FOLD_TRUNC : inner.code, source, bits);
    default: return DT_NO_VALUE;
    }
}

dt_value dt_fold_by_identity(struct dt_folder *folder, const struct dt_fold_op *op) {
    const uint16_t *operands = op->operands;
    switch (dt_fold_kinds[op->code].form) {
    case DT_FOLD_FORM_CAST: return cast_of_cast(folder, op);
    case DT_FOLD_FORM_SELECT: return operands[1] == operands[2] ? operands[1] : DT_NO_VALUE;
    case DT_FOLD_FORM_COMPARE:
        if (operands[0] != operands[1]) return DT_NO_VALUE;
        return dt_emit_constant(folder, op->type, dt_predicate_holds(op->predicate, 0) ? -1 : 0);
    default: break;
    }
    dt_value value = by_algebra(folder, op);
    if (value == DT_NO_VALUE) value = cancel(folder, op);
    return value != DT_NO_VALUE ? value : merge_constants(folder, op);
}

dt_value dt_fold_second_result(struct dt_folder *folder, struct dt_fold_op extended,
                               struct dt_fold_type type) {
    dt_fold_move_constant_right(folder, &extended);
    const dt_value left = extended.operands[0];
    const dt_value right = extended.operands[1];
    const unsigned bits = extended.type.bits;
    struct dt_fold_op second = extended;
    second.type = type;
    if (dt_is_constant(folder, right)) {
        int64_t number = dt_number_of(folder, right);
        if (dt_is_constant(folder, left) &&
            folder->rules->evaluate(&second, bits, dt_number_of(folder, left), number, &number))
            return dt_emit_constant(folder, type, number);
        if (extended.code == DT_FOLD_MULS_EXTENDED && folder->rules->is_plus_one(number, bits))
            return dt_emit_binary(folder, DT_FOLD_SHRS, left,
                                  dt_emit_constant(folder, type, bits - 1));
    }
    const dt_value value = by_algebra(folder, &second);
    if (value != DT_NO_VALUE) return value;
    const uint16_t first = (uint16_t)dt_fold_append(folder, extended);
    return dt_fold_append(folder,
                          (struct dt_fold_op){DT_FOLD_SECOND, .type = type, .operands = {first}});
}

/* One division towards zero, which is undefined only where the original is; then one less, if it
 * rounded up. */
dt_value dt_fold_expand_floor_division(struct dt_folder *folder, dt_value left, dt_value right) {
    const struct dt_fold_type type = dt_node_of(folder, left)->op.type;
    const dt_value quotient = dt_emit_binary(folder, DT_FOLD_DIVS, left, right);
    const dt_value product = dt_emit_binary(folder, DT_FOLD_MUL, quotient, right);
    const dt_value inexact = dt_emit_compare(folder, DT_FOLD_NE, product, left);
    const dt_value signs = dt_emit_binary(folder, DT_FOLD_XOR, left, right);
    const dt_value zero = dt_emit_constant(folder, type, 0);
    const dt_value negative = dt_emit_compare(folder, DT_FOLD_SLT, signs, zero);
    const dt_value rounded_up = dt_emit_binary(folder, DT_FOLD_AND, inexact, negative);
    const dt_value one_less =
        dt_emit_binary(folder, DT_FOLD_ADD, quotient, dt_emit_constant(folder, type, -1));
    return dt_emit_select(folder, rounded_up, one_less, quotient);
}

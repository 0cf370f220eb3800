/* Affine expressions. Their simplifications cancel a divisor against the factors of a sum, or one
 * subexpression against its copy, so factors are drawn from a few related ones and terms recur. */
#include "fuzz/generators/fold/builder.h"

enum { FACTOR_COUNT = 2, MAX_REMEMBERED = 16 };

struct expression {
    struct dt_fold_builder *builder;
    struct dt_choices *choices;
    const uint16_t *operands; /* the last may be a symbol; the first is never one */
    bool has_symbols;
    int64_t unit; /* most constants are small multiples of it */
    uint16_t factors[FACTOR_COUNT];
    size_t remembered_count;
    uint16_t remembered[MAX_REMEMBERED];
};

static uint16_t term(struct expression *expression, enum dt_fold_code code, uint16_t left,
                     uint16_t right) {
    return dt_fold_append(
        expression->builder->fold,
        (struct dt_fold_op){(uint8_t)code, .type = dt_fold_index(), .operands = {left, right}});
}

static uint16_t number(struct expression *expression, int64_t value) {
    const uint16_t at = term(expression, DT_FOLD_TERM_CONSTANT, 0, 0);
    expression->builder->fold->ops[at].constant = (uint64_t)value;
    return at;
}

static int64_t draw_positive(struct expression *expression) {
    static const int64_t multiples[] = {1, 1, 1, 2, 2, 3, 4};
    struct dt_choices *choices = expression->choices;
    if (dt_chance(choices, 1, 48)) return 1 + dt_edge(choices, INT64_C(1) << 33);
    if (dt_chance(choices, 1, 4)) return dt_between(choices, 1, 9);
    return expression->unit * DT_PICK(choices, multiples);
}

static uint16_t put_number(struct expression *expression) {
    const int64_t magnitude = draw_positive(expression);
    return number(expression, dt_chance(expression->choices, 1, 3) ? -magnitude : magnitude);
}

static uint16_t put_symbol(struct expression *expression) {
    const size_t which = dt_chance(expression->choices, 1, 4) ? 1 : DT_FOLD_AFFINE_OPERANDS - 1;
    return term(expression, DT_FOLD_TERM_SYMBOL, expression->operands[which], 0);
}

/* It holds no dimension, and is mostly positive. */
static uint16_t put_new_factor(struct expression *expression) {
    static const enum dt_fold_code codes[] = {DT_FOLD_TERM_MUL, DT_FOLD_TERM_MUL, DT_FOLD_TERM_ADD,
                                              DT_FOLD_TERM_FLOORDIV};
    if (!expression->has_symbols || dt_chance(expression->choices, 1, 4))
        return number(expression, draw_positive(expression));
    const uint16_t symbol = put_symbol(expression);
    if (!dt_chance(expression->choices, 1, 4)) return symbol;
    const uint16_t other = dt_chance(expression->choices, 1, 3)
                               ? put_symbol(expression)
                               : number(expression, draw_positive(expression));
    return term(expression, DT_PICK(expression->choices, codes), symbol, other);
}

static uint16_t put_factor(struct expression *expression) {
    if (dt_chance(expression->choices, 1, 4)) return put_new_factor(expression);
    return expression->factors[dt_chance(expression->choices, 1, 4)];
}

static uint16_t put_leaf(struct expression *expression) {
    struct dt_choices *choices = expression->choices;
    if (expression->remembered_count > 0 && dt_chance(choices, 1, 4))
        return expression->remembered[dt_draw(choices, expression->remembered_count)];
    if (dt_chance(choices, 1, 6)) return put_number(expression);
    if (dt_chance(choices, 1, 4)) return put_factor(expression);
    return term(expression, DT_FOLD_TERM_DIM, expression->operands[dt_chance(choices, 1, 4)], 0);
}

static enum dt_fold_code draw_division(struct expression *expression) {
    return (enum dt_fold_code)dt_between(expression->choices, DT_FOLD_TERM_FLOORDIV,
                                         DT_FOLD_TERM_MOD);
}

static enum dt_fold_code draw_sign(struct expression *expression) {
    return dt_chance(expression->choices, 1, 3) ? DT_FOLD_TERM_SUB : DT_FOLD_TERM_ADD;
}

/* a - (a + b) or (a + b) - a, which is simple only once it is flattened. */
static uint16_t put_cancelling(struct expression *expression, uint16_t a) {
    const uint16_t b =
        dt_chance(expression->choices, 1, 3) ? put_leaf(expression) : put_number(expression);
    const uint16_t sum = term(expression, DT_FOLD_TERM_ADD, a, b);
    return dt_chance(expression->choices, 1, 2) ? term(expression, DT_FOLD_TERM_SUB, a, sum)
                                                : term(expression, DT_FOLD_TERM_SUB, sum, a);
}

/* A term with about `size` operators. */
static uint16_t put_term(struct expression *expression, unsigned size) {
    enum { QUOTIENT, PRODUCT, SUM, OFFSET, REMAINDER, CANCELLING };
    static const uint8_t weights[] = {
        [QUOTIENT] = 6, [PRODUCT] = 4, [SUM] = 5, [OFFSET] = 2, [REMAINDER] = 1, [CANCELLING] = 2};
    if (size == 0) return put_leaf(expression);
    struct dt_choices *choices = expression->choices;
    const size_t kind = dt_weighted(choices, weights, DT_COUNT(weights));
    const unsigned right_size = kind == SUM ? (unsigned)dt_draw(choices, size) : 0;
    const uint16_t left = put_term(expression, size - 1 - right_size);
    if (size - right_size <= 3 && expression->remembered_count < MAX_REMEMBERED)
        expression->remembered[expression->remembered_count++] = left;

    if (kind == CANCELLING) return put_cancelling(expression, left);
    const enum dt_fold_code code = kind == QUOTIENT  ? draw_division(expression)
                                   : kind == PRODUCT ? DT_FOLD_TERM_MUL
                                                     : draw_sign(expression);
    if (kind == SUM) return term(expression, code, left, put_term(expression, right_size));
    if (kind == OFFSET || (kind == PRODUCT && dt_chance(choices, 1, 4)))
        return term(expression, code, left, put_number(expression));
    const uint16_t factor = put_factor(expression);
    if (kind != REMAINDER) return term(expression, code, left, factor);
    /* a - (a floordiv b) * b, and its near misses */
    const uint16_t quotient = term(expression, draw_division(expression), left, factor);
    const uint16_t multiple = term(expression, DT_FOLD_TERM_MUL, quotient, put_factor(expression));
    return term(expression, code == DT_FOLD_TERM_ADD ? DT_FOLD_TERM_SUB : DT_FOLD_TERM_ADD, left,
                multiple);
}

/* More quotients, all different, than a simplifier may have made room for. */
static uint16_t put_long_sum(struct expression *expression) {
    struct dt_choices *choices = expression->choices;
    uint16_t dividend = term(expression, DT_FOLD_TERM_DIM, expression->operands[0], 0);
    if (dt_chance(choices, 1, 2)) {
        const uint16_t offset = number(expression, dt_between(choices, 1, 1000));
        dividend = term(expression, DT_FOLD_TERM_ADD, dividend, offset);
    }
    uint16_t sum = dividend;
    for (int64_t divisor = dt_between(choices, 5, 13); divisor > 1; divisor--) {
        const enum dt_fold_code division = draw_division(expression);
        const uint16_t quotient = term(expression, division, dividend, number(expression, divisor));
        const size_t side = dt_chance(choices, 1, 4);
        const uint16_t pair[] = {sum, quotient};
        sum = term(expression, draw_sign(expression), pair[side], pair[1 - side]);
    }
    return sum;
}

/* Divisions one inside another. A simplifier that writes a remainder out as a - (a floordiv b) * b
 * doubles the expression and makes it three levels deeper, which must still fit an answer's JSON.
 */
static uint16_t put_tower(struct expression *expression) {
    enum { MAX_REMAINDERS = 10, MAX_HEIGHT = 16 };
    struct dt_choices *choices = expression->choices;
    const int64_t remainders = dt_between(choices, 0, MAX_REMAINDERS);
    int64_t height = dt_between(choices, 4, MAX_HEIGHT);
    uint16_t tower = term(expression, DT_FOLD_TERM_DIM, expression->operands[0], 0);
    for (; height > 0; height--) {
        const enum dt_fold_code code = height <= remainders       ? DT_FOLD_TERM_MOD
                                       : dt_chance(choices, 1, 2) ? DT_FOLD_TERM_CEILDIV
                                                                  : DT_FOLD_TERM_FLOORDIV;
        const int64_t divisor = code == DT_FOLD_TERM_MOD ? 2 * height + 1 : 2;
        tower = term(expression, code, tower, number(expression, divisor));
    }
    return tower;
}

static uint16_t put_root(struct expression *expression) {
    enum { TERM, LONG_SUM, TOWER };
    static const uint8_t weights[] = {[TERM] = 94, [LONG_SUM] = 4, [TOWER] = 2};
    switch (dt_weighted(expression->choices, weights, DT_COUNT(weights))) {
    case LONG_SUM: return put_long_sum(expression);
    case TOWER: return put_tower(expression);
    default: return put_term(expression, (unsigned)dt_between(expression->choices, 0, 5));
    }
}

uint16_t dt_fold_put_affine(struct dt_fold_builder *builder, const uint16_t *operands) {
    static const int64_t units[] = {2, 2, 3, 4, 4, 8};
    struct expression expression = {builder, builder->choices, .operands = operands};
    expression.has_symbols = dt_chance(builder->choices, 1, 2);
    expression.unit = DT_PICK(builder->choices, units);
    for (size_t i = 0; i < FACTOR_COUNT; i++)
        expression.factors[i] = put_new_factor(&expression);
    uint16_t root = put_root(&expression);
    if (dt_chance(builder->choices, 2, 3)) {
        const uint16_t divisor = put_factor(&expression);
        root = term(&expression, draw_division(&expression), root, divisor);
    }
    return term(&expression, DT_FOLD_APPLY, root, 0);
}

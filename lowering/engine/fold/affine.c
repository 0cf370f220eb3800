#include "lowering/engine/fold/affine.h"

#include "lowering/engine/fold/arithmetic.h"

/* Equal terms are one value, so that their coefficients meet. */
static dt_value term_of(struct dt_folder *folder, enum dt_fold_code code, dt_value left,
                        dt_value right, int64_t constant) {
    for (size_t at = 0; at < folder->nodes.count; at++) {
        const struct dt_fold_op *op = &folder->nodes.at[at].op;
        if (op->code == code && op->operands[0] == left && op->operands[1] == right &&
            op->constant == (uint64_t)constant)
            return (dt_value)at;
    }
    return dt_fold_append(folder, (struct dt_fold_op){(uint8_t)code, .type = dt_fold_index(),
                                                      .operands = {(uint16_t)left, (uint16_t)right},
                                                      .constant = (uint64_t)constant});
}

static dt_value literal(struct dt_folder *folder, int64_t number) {
    return term_of(folder, DT_FOLD_TERM_CONSTANT, 0, 0, number);
}

static struct dt_sum just(dt_value term) {
    return (struct dt_sum){.count = 1, .addends = {{term, 1}}};
}

static bool fits(dt_wide number) {
    return number == (int64_t)number;
}

/* Quotients of constants stay among the addends, as literals. */
static bool is_number(const struct dt_folder *folder, const struct dt_sum *sum, int64_t *number) {
    uint64_t total = (uint64_t)sum->constant;
    for (size_t i = 0; i < sum->count; i++) {
        const struct dt_fold_op *term = &dt_node_of(folder, sum->addends[i].term)->op;
        if (term->code != DT_FOLD_TERM_CONSTANT) return false;
        total += term->constant * (uint64_t)sum->addends[i].coefficient;
    }
    *number = (int64_t)total;
    return true;
}

static dt_value rebuild(struct dt_folder *folder, const struct dt_sum *sum) {
    int64_t number = 0;
    if (is_number(folder, sum, &number)) return literal(folder, number);
    dt_value total = DT_NO_VALUE;
    for (size_t i = 0; i < sum->count; i++) {
        const struct dt_addend *addend = &sum->addends[i];
        dt_value term = addend->term;
        if (addend->coefficient != 1)
            term = term_of(folder, DT_FOLD_TERM_MUL, term, literal(folder, addend->coefficient), 0);
        total = i == 0 ? term : term_of(folder, DT_FOLD_TERM_ADD, total, term, 0);
    }
    if (sum->constant == 0) return total;
    return term_of(folder, DT_FOLD_TERM_ADD, total, literal(folder, sum->constant), 0);
}

static dt_value rebuild_pair(struct dt_folder *folder, enum dt_fold_code code,
                             const struct dt_sum *left, const struct dt_sum *right) {
    const dt_value first = rebuild(folder, left);
    return term_of(folder, code, first, rebuild(folder, right), 0);
}

static size_t place_of(const struct dt_sum *sum, dt_value term) {
    size_t at = 0;
    while (at < sum->count && sum->addends[at].term != term)
        at++;
    return at;
}

static int64_t coefficient_of(const struct dt_sum *sum, dt_value term) {
    const size_t at = place_of(sum, term);
    return at < sum->count ? sum->addends[at].coefficient : 0;
}

/* These three fail where a sum would have too many addends, or a number past 64 bits. */

static bool set_coefficient(struct dt_sum *sum, dt_value term, dt_wide coefficient) {
    const size_t at = place_of(sum, term);
    if (!fits(coefficient) || at == DT_MAX_ADDENDS) return false;
    if (at == sum->count) sum->count++;
    sum->addends[at] = (struct dt_addend){term, (int64_t)coefficient};
    if (coefficient == 0) sum->addends[at] = sum->addends[--sum->count];
    return true;
}

static bool add_multiple(struct dt_sum *sum, const struct dt_sum *other, int64_t factor) {
    const dt_wide constant = sum->constant + (dt_wide)other->constant * factor;
    sum->constant = (int64_t)constant;
    for (size_t i = 0; i < other->count; i++) {
        const struct dt_addend *addend = &other->addends[i];
        const dt_wide added = (dt_wide)addend->coefficient * factor;
        if (!set_coefficient(sum, addend->term, coefficient_of(sum, addend->term) + added))
            return false;
    }
    return fits(constant);
}

static bool divide(struct dt_folder *folder, enum dt_fold_code code, struct dt_sum *sum,
                   int64_t divisor) {
    bool is_multiple = sum->constant % divisor == 0;
    for (size_t i = 0; i < sum->count; i++)
        is_multiple = is_multiple && sum->addends[i].coefficient % divisor == 0;
    if (is_multiple) {
        sum->constant /= divisor;
        for (size_t i = 0; i < sum->count; i++)
            sum->addends[i].coefficient /= divisor;
        if (code == DT_FOLD_TERM_MOD) *sum = (struct dt_sum){0};
        return true;
    }
    const bool rounds_up = code == DT_FOLD_TERM_CEILDIV;
    int64_t dividend = 0;
    const dt_value quotient =
        is_number(folder, sum, &dividend)
            ? literal(folder, (int64_t)dt_floor_quotient(
                                  (dt_wide)dividend + (rounds_up ? divisor - 1 : 0), divisor))
            : rebuild_pair(folder, rounds_up ? code : DT_FOLD_TERM_FLOORDIV, sum,
                           &(struct dt_sum){.constant = divisor});
    if (code == DT_FOLD_TERM_MOD)
        return set_coefficient(
            sum, quotient,
            folder->rules->quotient_coefficient(coefficient_of(sum, quotient), divisor));
    *sum = just(quotient);
    return true;
}

static bool combine(struct dt_folder *folder, enum dt_fold_code code, const struct dt_sum *left,
                    const struct dt_sum *right, struct dt_sum *sum) {
    int64_t number = 0;
    *sum = code == DT_FOLD_TERM_MUL ? (struct dt_sum){0} : *left;
    switch (code) {
    case DT_FOLD_TERM_ADD: return add_multiple(sum, right, 1);
    case DT_FOLD_TERM_SUB: return add_multiple(sum, right, -1);
    case DT_FOLD_TERM_MUL:
        if (is_number(folder, right, &number)) return add_multiple(sum, left, number);
        return is_number(folder, left, &number) && add_multiple(sum, right, number);
    default:
        return is_number(folder, right, &number) && number > 0 && divide(folder, code, sum, number);
    }
}

struct dt_sum dt_flatten_pair(struct dt_folder *folder, enum dt_fold_code code,
                              const struct dt_sum *left, const struct dt_sum *right) {
    struct dt_sum sum;
    if (combine(folder, code, left, right, &sum)) return sum;
    /* Constants always come to a constant, however many addends they were spread over. */
    struct dt_sum plain[2] = {{0}, {0}};
    if (is_number(folder, left, &plain[0].constant) &&
        is_number(folder, right, &plain[1].constant) &&
        combine(folder, code, &plain[0], &plain[1], &sum))
        return sum;
    return just(rebuild_pair(folder, code, left, right));
}

struct dt_sum dt_flatten_leaf(struct dt_folder *folder, const struct dt_fold_op *term) {
    if (term->code == DT_FOLD_TERM_CONSTANT)
        return (struct dt_sum){.constant = (int64_t)term->constant};
    if (dt_is_constant(folder, term->operands[0]))
        return (struct dt_sum){.constant = dt_number_of(folder, term->operands[0])};
    return just(term_of(folder, term->code, term->operands[0], 0, 0));
}

dt_value dt_apply_sum(struct dt_folder *folder, const struct dt_sum *sum) {
    const dt_value root = rebuild(folder, sum);
    const struct dt_node node = *dt_node_of(folder, root);
    if (node.op.code == DT_FOLD_TERM_CONSTANT)
        return dt_emit_constant(folder, dt_fold_index(), node.range.low);
    if (node.op.code < DT_FOLD_TERM_CONSTANT) return node.op.operands[0];
    if (node.term_size > DT_FOLD_MAX_AFFINE_TERMS || node.term_depth > DT_FOLD_MAX_AFFINE_DEPTH)
        return DT_NO_VALUE;
    return dt_fold_append(folder, (struct dt_fold_op){DT_FOLD_APPLY, .type = dt_fold_index(),
                                                      .operands = {(uint16_t)root}});
}

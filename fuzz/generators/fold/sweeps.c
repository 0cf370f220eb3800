/* Every operation, and every pair, at widths 1 to 4. The oracle tries every value of an unknown. */
#include "fuzz/generators/fold/edit.h"
#include "fuzz/generators/fold/parts.h"
#include "fuzz/generators/fold/passes.h"

#include <string.h>

enum { MAX_BITS = 4, MAX_VARIANTS = 96 };

/* An operation with its flags and predicate, and for a cast the type it leads to. */
struct variant {
    uint8_t code, flags, predicate;
    bool gives_second, is_signed;
    struct dt_fold_type to;
};

static size_t list_variants(struct variant *variants) {
    size_t count = 0;
    for (unsigned code = DT_FOLD_ADD; code <= DT_FOLD_MULS_EXTENDED; code++) {
        const unsigned predicates = code == DT_FOLD_CMP ? DT_FOLD_PREDICATE_COUNT : 1;
        for (uint8_t flags = 0; flags <= dt_fold_kinds[code].flags; flags++)
            for (uint8_t predicate = 0; predicate < predicates; predicate++)
                if ((flags & ~dt_fold_kinds[code].flags) == 0)
                    variants[count++] =
                        (struct variant){(uint8_t)code, .flags = flags, .predicate = predicate};
        if (code >= DT_FOLD_ADDU_EXTENDED)
            variants[count++] = (struct variant){(uint8_t)code, .gives_second = true};
    }
    for (unsigned bits = 0; bits <= MAX_BITS; bits++) {
        const struct dt_fold_type to = bits == 0 ? dt_fold_index() : dt_fold_int(bits);
        const uint8_t all_flags = bits % MAX_BITS != 0 ? dt_fold_kinds[DT_FOLD_TRUNC].flags : 0;
        for (uint8_t flags = 0; flags <= all_flags; flags++)
            variants[count++] = (struct variant){DT_FOLD_TRUNC, .flags = flags, .to = to};
        variants[count++] = (struct variant){DT_FOLD_TRUNC, .is_signed = true, .to = to};
    }
    return count;
}

static struct variant draw_variant(struct dt_choices *choices) {
    struct variant variants[MAX_VARIANTS];
    const size_t count = list_variants(variants);
    return variants[dt_draw(choices, count)];
}

/* An operand is one of two unknowns, or a constant. */
enum { UNKNOWN_X = -2, UNKNOWN_Y = -1 };

/* False for a constant past the type. The unknowns of each type are made on their first use. */
static bool put_operand(struct dt_fold_case *fold, struct dt_fold_type type, int64_t operand,
                        uint16_t *value) {
    if (operand >= 0) {
        *value = dt_fold_append(fold, dt_fold_constant(type, (uint64_t)operand));
        return (uint64_t)operand <= dt_fold_mask(type.bits);
    }
    int64_t name = UNKNOWN_X;
    for (*value = 0; *value < fold->count; ++*value) {
        const struct dt_fold_op *op = &fold->ops[*value];
        if (op->code == DT_FOLD_ARGUMENT && dt_fold_type_equal(op->type, type) && name++ == operand)
            return true;
    }
    dt_fold_append(fold, (struct dt_fold_op){DT_FOLD_ARGUMENT, .type = type});
    return true;
}

/* Replaces `value` by its user. False for a point that is no case, or the same as another. */
static bool put_user(struct dt_fold_case *fold, struct variant variant, int64_t partner,
                     bool is_swapped, uint16_t *value) {
    const struct dt_fold_type type = fold->ops[*value].type;
    if (variant.code == DT_FOLD_TRUNC) {
        const enum dt_fold_code code = dt_fold_cast_between(type, variant.to, variant.is_signed);
        *value =
            dt_fold_append(fold, (struct dt_fold_op){(uint8_t)code, .flags = variant.flags,
                                                     .type = variant.to, .operands = {*value}});
        if (partner != UNKNOWN_X || is_swapped) return false;
        if (code == DT_FOLD_BITCAST && type.is_index) return false;
        if (code == DT_FOLD_TRUNC || code == DT_FOLD_BITCAST)
            return !variant.is_signed && (code == DT_FOLD_TRUNC || variant.flags == 0);
        return variant.flags == 0;
    }
    uint16_t other;
    if (!put_operand(fold, type, partner, &other)) return false;
    struct dt_fold_op op = dt_fold_pair(fold, variant.code, variant.predicate,
                                        is_swapped ? other : *value, is_swapped ? *value : other);
    op.flags = variant.flags;
    if (variant.code == DT_FOLD_SELECT) {
        op.operands[2] = op.operands[0];
        put_operand(fold, dt_fold_int(1), UNKNOWN_Y, &op.operands[0]);
    }
    *value = dt_fold_append(fold, op);
    if (variant.gives_second) *value = dt_fold_append(fold, dt_fold_second(fold, *value));
    return true;
}

static bool finish(struct dt_fold_case *fold, const struct dt_family_scope *scope, uint16_t value,
                   const char *pass) {
    if (scope->pipeline != NULL) pass = scope->pipeline;
    fold->passes[0] = '\0';
    dt_fold_add_pass(fold->passes, pass, strlen(pass));
    fold->results[fold->result_count++] = value;
    dt_fold_tidy(fold);
    return dt_fold_is_taken(fold, scope);
}

/* Each operand is an unknown or any constant, under each of the target's passes. */
bool dt_fold_sweep_singles(struct dt_choices *choices, const struct dt_family_scope *scope,
                           struct dt_case *any) {
    struct dt_fold_case *fold = (struct dt_fold_case *)any;
    const int64_t left = dt_between(choices, UNKNOWN_Y, (1 << MAX_BITS) - 1);
    const int64_t right = dt_between(choices, UNKNOWN_X, (1 << MAX_BITS) - 1);
    const struct variant variant = draw_variant(choices);
    const struct dt_fold_type type = dt_fold_int((unsigned)dt_between(choices, 1, MAX_BITS));
    const char *pass = scope->pipeline == NULL && scope->passes.count > 0
                           ? scope->passes.at[dt_draw(choices, scope->passes.count)]
                           : DT_FOLD_USUAL_PASSES;
    uint16_t value;
    return (left < 0 || right != UNKNOWN_Y) && put_operand(fold, type, left, &value) &&
           put_user(fold, variant, right, false, &value) && finish(fold, scope, value, pass);
}

enum { PARTNER_COUNT = 5 };

/* One of the two unknowns, 1, -1 or MIN; past every type if that repeats an earlier one. */
static int64_t partner_at(const struct dt_fold_case *fold, uint16_t value, uint64_t which) {
    const unsigned width = DT_MIN(fold->ops[value].type.bits, MAX_BITS);
    const int64_t partners[PARTNER_COUNT] = {UNKNOWN_X, UNKNOWN_Y, 1, (1 << width) - 1,
                                             1 << (width - 1)};
    return width == 1 && which > 2 ? INT64_MAX : partners[which];
}

/* The second operation takes the first on either side. */
bool dt_fold_sweep_pairs(struct dt_choices *choices, const struct dt_family_scope *scope,
                         struct dt_case *any) {
    struct dt_fold_case *fold = (struct dt_fold_case *)any;
    const uint64_t first_partner = dt_draw(choices, PARTNER_COUNT);
    const uint64_t second_partner = dt_draw(choices, PARTNER_COUNT);
    const bool is_swapped = dt_draw(choices, 2);
    const struct variant first = draw_variant(choices);
    const struct variant second = draw_variant(choices);
    const struct dt_fold_type type = dt_fold_int((unsigned)dt_between(choices, 1, MAX_BITS));
    uint16_t value;
    return put_operand(fold, type, UNKNOWN_X, &value) &&
           put_user(fold, first, partner_at(fold, value, first_partner), false, &value) &&
           put_user(fold, second, partner_at(fold, value, second_partner), is_swapped, &value) &&
           finish(fold, scope, value, DT_FOLD_USUAL_PASSES);
}

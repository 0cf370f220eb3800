/* A random tree seldom matches a rewrite. These are the kinds of shape that rewrites look for. */
#include "fuzz/generators/fold/builder.h"
#include "fuzz/generators/fold/parts.h"
#include "oracle/reference/fold_assignments.h"

#define CODE DT_FOLD_CODE
#define CODES DT_FOLD_CODES
#define CASTS CODES(TRUNC, INDEX_CASTS)
#define PAIRS (CODES(ADD, CMP) | CODES(ADDU_EXTENDED, MULS_EXTENDED))
#define ANY UINT64_MAX

/* Operations that rewrites merge with one another, or cancel. */
static const uint64_t kindred[] = {
    CODES(ADD, SUB),
    CODES(ADD, MUL) | CODE(XOR) | CODE(CMP),
    CODES(MUL, REMS),
    CODES(MUL, DIVS) | CODES(SHL, SHRS),
    CODES(SHL, AND) | CASTS,
    CODES(AND, XOR),
    CODES(MINU, SELECT),
    CODE(SUB) | CODE(CMP),
    CODE(XOR) | CODES(CMP, SELECT) | CODE(EXTU),
    CODES(ADDU_EXTENDED, MULS_EXTENDED) | CODE(TRUNC),
    CASTS,
    CODES(TRUNC, BITCAST) | CODE(CMP),
};

static bool chance(struct dt_fold_builder *builder, uint32_t times, uint32_t in) {
    return dt_chance(builder->choices, times, in);
}

static uint16_t put_any_user(struct dt_fold_builder *builder, uint64_t codes, uint16_t value) {
    return dt_fold_put_user(builder, dt_fold_draw_code(builder, codes), value);
}

static uint16_t put_chain_from(struct dt_fold_builder *builder, uint16_t value, int64_t length) {
    const uint64_t kin = DT_PICK(builder->choices, kindred);
    enum dt_fold_code code = dt_fold_draw_code(builder, chance(builder, 1, 4) ? ANY : kin);
    for (; length > 0; length--) {
        value = dt_fold_put_user(builder, code, value);
        if (!chance(builder, 1, 4))
            code = dt_fold_draw_code(builder, chance(builder, 1, 5) ? ANY : kin);
    }
    return value;
}

/* With few bits, most constants are special and most sums and products lie near a limit. In i1,
 * true is 1, -1 and MIN at once. */
static void sometimes_use_few_bits(struct dt_fold_builder *builder, int64_t most_bits) {
    if (builder->scope->types.count > 0 || builder->pipeline.widths != 0 || !chance(builder, 1, 3))
        return;
    builder->type.bits = (uint8_t)dt_between(builder->choices, 1, most_bits);
    builder->type.is_index = false;
}

/* One operation, on the values at which folders and expansions go wrong. */
static uint16_t put_single(struct dt_fold_builder *builder) {
    sometimes_use_few_bits(builder, 2);
    return put_any_user(builder, ANY, dt_fold_put_unknown(builder, builder->type));
}

static uint16_t put_chain(struct dt_fold_builder *builder) {
    const uint16_t start = dt_fold_put_unknown(builder, builder->type);
    return put_chain_from(builder, start, dt_between(builder->choices, 2, 4));
}

static uint16_t put_corner(struct dt_fold_builder *builder) {
    const uint64_t least = UINT64_C(1) << (builder->type.bits - 1);
    const uint64_t corners[] = {least,      least, least + 1, least - 1,
                                UINT64_MAX, 1,     2,         UINT64_MAX - 1};
    if (chance(builder, 1, 2)) return dt_fold_put_constant(builder, builder->type);
    return dt_fold_put(builder,
                       dt_fold_constant(builder->type, DT_PICK(builder->choices, corners)));
}

/* One operation on several pairs of constants, each a result. A pair is left out if it would make
 * the whole function undefined. */
static uint16_t put_table(struct dt_fold_builder *builder) {
    enum { ROWS = 6 };
    struct dt_fold_case *fold = builder->fold;
    struct dt_fold_value values[DT_FOLD_MAX_CASE_OPS];
    const enum dt_fold_code code = dt_fold_draw_code(builder, PAIRS);
    for (size_t row = 0; row < ROWS; row++) {
        size_t at = fold->count;
        const uint16_t left = put_corner(builder);
        const uint16_t value = dt_fold_put_pair(builder, code, left, put_corner(builder));
        while (at <= value && dt_fold_step(fold->ops, at, values) == DT_FOLD_DEFINED)
            at++;
        if (at > value) fold->results[fold->result_count++] = value;
    }
    return fold->result_count > 0 ? fold->results[--fold->result_count] : put_corner(builder);
}

/* Two steps by a constant, which a folder would make one: mostly the same operation with the same
 * flags, or an operation and a comparison. Few pairs of constants matter, so there are several. */
static uint16_t put_two_steps(struct dt_fold_builder *builder) {
    enum { ROWS = 6 };
    const uint64_t associative = CODES(ADD, MUL) | CODE(SHL);
    const enum dt_fold_code first =
        dt_fold_draw_code(builder, chance(builder, 2, 3) ? associative : PAIRS);
    enum dt_fold_code second =
        chance(builder, 1, 5) ? dt_fold_draw_code(builder, associative) : first;
    if (chance(builder, 1, 4)) second = DT_FOLD_CMP;
    sometimes_use_few_bits(builder, 4);
    builder->unknowns_left = 1;
    builder->has_constant_partners = true;
    builder->flags = (unsigned)dt_draw(builder->choices, 8);
    const uint16_t unknown = dt_fold_put_unknown(builder, builder->type);
    struct dt_fold_case *fold = builder->fold;
    for (size_t row = 0; row < (associative >> first & 1 ? ROWS : 1); row++) {
        const uint16_t value =
            dt_fold_put_user(builder, second, dt_fold_put_user(builder, first, unknown));
        fold->results[fold->result_count++] = value;
    }
    return fold->results[--fold->result_count];
}

/* As long as a folder follows, and longer. */
static uint16_t put_constant_chain(struct dt_fold_builder *builder) {
    builder->unknowns_left = 0;
    const uint16_t start = dt_fold_put_constant(builder, builder->type);
    return put_chain_from(builder, start, dt_magnitude(builder->choices, 1, 12));
}

/* Two like operations that share an operand, joined by a third. */
static uint16_t put_diamond(struct dt_fold_builder *builder) {
    const uint64_t kin = DT_PICK(builder->choices, kindred);
    const uint16_t shared = dt_fold_put_unknown(builder, builder->type);
    const enum dt_fold_code code = dt_fold_draw_code(builder, kin);
    const uint16_t left = dt_fold_put_user(builder, code, shared);
    uint16_t right = chance(builder, 1, 2) ? put_any_user(builder, kin, shared)
                                           : dt_fold_put_user(builder, code, shared);
    right = dt_fold_put_cast(builder, right, dt_fold_type_at(builder, left));
    return dt_fold_put_pair(builder, dt_fold_draw_code(builder, kin & PAIRS ? kin & PAIRS : PAIRS),
                            left, right);
}

static uint16_t put_extension(struct dt_fold_builder *builder, struct dt_fold_type narrow) {
    return dt_fold_put_cast(builder, dt_fold_put_unknown(builder, narrow), builder->type);
}

/* Out to a wider type, a step or two there, and often back. */
static uint16_t put_excursion(struct dt_fold_builder *builder) {
    const struct dt_fold_type narrow = dt_fold_draw_narrower(builder, builder->type);
    builder->unknowns_left = 2;
    builder->constant_bits = narrow.bits;
    uint16_t value = put_extension(builder, narrow);
    const uint64_t codes = chance(builder, 1, 3) ? CODES(ADD, MUL) : PAIRS;
    if (chance(builder, 1, 2)) {
        const uint16_t other = put_extension(
            builder,
            chance(builder, 1, 4) ? dt_fold_draw_narrower(builder, builder->type) : narrow);
        value = dt_fold_put_pair(builder, dt_fold_draw_code(builder, codes), value, other);
    } else {
        value = put_any_user(builder, chance(builder, 1, 3) ? ANY : codes, value);
    }
    if (chance(builder, 1, 2))
        value = put_any_user(builder, chance(builder, 1, 3) ? ANY : CODES(SHL, SHRS), value);
    if (chance(builder, 1, 3)) return value;
    return dt_fold_put_cast(builder, value,
                            chance(builder, 1, 3) ? dt_fold_draw_narrower(builder, builder->type)
                                                  : narrow);
}

static uint16_t put_with(struct dt_fold_builder *builder, enum dt_fold_code code, uint16_t value,
                         uint64_t bits) {
    const uint16_t constant =
        dt_fold_put(builder, dt_fold_constant(dt_fold_type_at(builder, value), bits));
    return builder->codes >> code & 1 ? dt_fold_put_pair(builder, code, value, constant) : value;
}

static uint16_t put_clamp(struct dt_fold_builder *builder, uint16_t value) {
    const unsigned width = dt_fold_type_at(builder, value).bits;
    const bool is_signed = builder->is_signed != chance(builder, 1, 5);
    const uint64_t sign = (uint64_t)is_signed << (width - 1);
    const uint64_t one = dt_fold_draw_bits(builder, width);
    const uint64_t other = chance(builder, 1, 3)
                               ? (one + 1 + dt_draw(builder->choices, 8)) & dt_fold_mask(width)
                               : dt_fold_draw_bits(builder, width);
    const bool ascends = (one ^ sign) < (other ^ sign);
    value =
        put_with(builder, is_signed ? DT_FOLD_MAXS : DT_FOLD_MAXU, value, ascends ? one : other);
    return put_with(builder, is_signed ? DT_FOLD_MINS : DT_FOLD_MINU, value, ascends ? other : one);
}

/* A value of which a range analysis knows something. */
static uint16_t put_bounded(struct dt_fold_builder *builder) {
    enum { CONSTANT, CLAMPED, MASKED, EXTENDED, ONE_SIDED, UNBOUNDED };
    static const uint8_t weights[] = {[CONSTANT] = 3, [CLAMPED] = 5,   [MASKED] = 2,
                                      [EXTENDED] = 2, [ONE_SIDED] = 2, [UNBOUNDED] = 1};
    const struct dt_fold_type type = builder->type;
    const size_t kind = dt_weighted(builder->choices, weights, DT_COUNT(weights));
    if (kind == CONSTANT) return dt_fold_put_constant(builder, type);
    if (kind == EXTENDED) return put_extension(builder, dt_fold_draw_narrower(builder, type));
    const uint16_t value = dt_fold_put_unknown(builder, type);
    if (kind == CLAMPED) return put_clamp(builder, value);
    if (kind == UNBOUNDED) return value;
    const enum dt_fold_code code =
        kind == MASKED ? DT_FOLD_AND : dt_fold_draw_code(builder, CODE(OR) | CODES(MINU, MAXS));
    return put_with(builder, code, value, dt_fold_draw_bits(builder, type.bits));
}

static uint16_t put_operation_on_bounds(struct dt_fold_builder *builder) {
    builder->unknowns_left = 2;
    if (builder->pipeline.widths != 0 && !chance(builder, 1, 4))
        builder->constant_bits = (unsigned)__builtin_ctzll(builder->pipeline.widths) + 1;
    else if (chance(builder, 1, 3))
        builder->constant_bits = dt_fold_draw_narrower(builder, builder->type).bits;
    const enum dt_fold_code code = dt_fold_draw_code(builder, ANY);
    uint16_t value = put_bounded(builder);
    if (PAIRS >> code & 1 && !chance(builder, 1, 4))
        value = dt_fold_put_pair(builder, code, value, put_bounded(builder));
    else
        value = dt_fold_put_user(builder, code, value);
    return chance(builder, 1, 4) ? put_any_user(builder, ANY, value) : value;
}

static uint16_t put_affine(struct dt_fold_builder *builder) {
    if (!(builder->codes & CODE(APPLY)) || builder->scope->lacks & DT_FOLD_HAS_INDEX ||
        (builder->scope->types.count > 0 && !builder->type.is_index))
        return put_chain(builder);
    const uint32_t bounded_in_8 = builder->pipeline.method >= DT_FOLD_INFERS_RANGES ? 7 : 1;
    uint16_t operands[DT_FOLD_AFFINE_OPERANDS];
    builder->type = dt_fold_index();
    builder->constant_bits = 4;
    if (builder->unknowns_left > 0) builder->unknowns_left = DT_FOLD_AFFINE_OPERANDS;
    for (size_t i = 0; i < DT_COUNT(operands); i++)
        operands[i] = chance(builder, bounded_in_8, 8)
                          ? put_bounded(builder)
                          : dt_fold_put_unknown(builder, builder->type);
    const uint16_t value = dt_fold_put_affine(builder, operands);
    if (!chance(builder, 1, 6)) return value;
    operands[dt_draw(builder->choices, DT_COUNT(operands))] = value;
    return dt_fold_put_affine(builder, operands);
}

/* Anything at all, with several results. */
static uint16_t put_graph(struct dt_fold_builder *builder) {
    struct dt_fold_case *fold = builder->fold;
    uint16_t value = dt_fold_put_unknown(builder, builder->type);
    for (int64_t left = dt_magnitude(builder->choices, 2, 16); left > 0; left--) {
        value = put_any_user(builder, ANY, value);
        if (fold->result_count < 3 && chance(builder, 1, 6))
            fold->results[fold->result_count++] = value;
    }
    return value;
}

enum {
    SINGLE,
    TABLE,
    TWO_STEPS,
    CHAIN,
    CONSTANTS,
    DIAMOND,
    EXCURSION,
    BOUNDS,
    AFFINE,
    GRAPH,
    SHAPE_COUNT
};

static uint16_t (*const shapes[SHAPE_COUNT])(struct dt_fold_builder *builder) = {
    [SINGLE] = put_single,
    [TABLE] = put_table,
    [TWO_STEPS] = put_two_steps,
    [CHAIN] = put_chain,
    [CONSTANTS] = put_constant_chain,
    [DIAMOND] = put_diamond,
    [EXCURSION] = put_excursion,
    [BOUNDS] = put_operation_on_bounds,
    [AFFINE] = put_affine,
    [GRAPH] = put_graph,
};

static const uint8_t shape_weights[DT_FOLD_METHOD_COUNT][SHAPE_COUNT] = {
    [DT_FOLD_REWRITES] = {[SINGLE] = 6,
                          [TABLE] = 4,
                          [TWO_STEPS] = 6,
                          [CHAIN] = 9,
                          [CONSTANTS] = 4,
                          [DIAMOND] = 2,
                          [EXCURSION] = 4,
                          [BOUNDS] = 1,
                          [AFFINE] = 7,
                          [GRAPH] = 1},
    [DT_FOLD_EXPANDS] = {[SINGLE] = 8, [CHAIN] = 3, [CONSTANTS] = 1, [BOUNDS] = 2, [GRAPH] = 1},
    [DT_FOLD_LOWERS_AFFINE] = {[CHAIN] = 1, [AFFINE] = 15},
    [DT_FOLD_INFERS_RANGES] = {[SINGLE] = 2,
                               [TABLE] = 1,
                               [CHAIN] = 3,
                               [CONSTANTS] = 1,
                               [EXCURSION] = 1,
                               [BOUNDS] = 16,
                               [AFFINE] = 2,
                               [GRAPH] = 1},
    [DT_FOLD_NARROWS_CASTS] = {[CHAIN] = 3, [EXCURSION] = 12, [BOUNDS] = 1, [GRAPH] = 1},
    [DT_FOLD_NARROWS_RANGES] =
        {[CHAIN] = 2, [EXCURSION] = 3, [BOUNDS] = 12, [AFFINE] = 1, [GRAPH] = 1},
    [DT_FOLD_SPLITS_INTEGERS] = {[SINGLE] = 8, [CHAIN] = 4, [EXCURSION] = 2, [GRAPH] = 1},
};

/* Returns the last result's probes in its place. */
static void probe_last_result(struct dt_fold_case *fold) {
    struct dt_fold_extremes extremes[DT_FOLD_MAX_CASE_OPS];
    dt_fold_find_extremes(fold, extremes);
    const uint16_t value = fold->results[--fold->result_count];
    for (size_t probe = 0; probe < DT_FOLD_PROBE_COUNT; probe++)
        fold->results[fold->result_count++] =
            dt_fold_append_probe(fold, value, &extremes[value], probe);
}

static bool is_ever_defined(const struct dt_fold_case *fold) {
    const struct dt_fold_function function = dt_fold_case_function(fold);
    struct dt_fold_value values[DT_FOLD_MAX_CASE_OPS];
    struct dt_fold_assignments assignments;
    dt_fold_assignments_start(&assignments, &function, &function, false);
    while (dt_fold_assignments_next(&assignments, values))
        if (dt_fold_evaluate(&function, values).ending == DT_FOLD_DEFINED) return true;
    return false;
}

static void draw_function(struct dt_fold_builder builder) {
    struct dt_fold_case *fold = builder.fold;
    const size_t shape =
        builder.choices->is_uniform
            ? GRAPH
            : dt_weighted(builder.choices, shape_weights[builder.pipeline.method], SHAPE_COUNT);
    fold->count = fold->result_count = 0;
    const uint16_t value = shapes[shape](&builder);
    fold->results[fold->result_count++] = value;
    dt_fold_tidy(fold);
}

void dt_fold_generate(struct dt_choices *choices, const struct dt_family_scope *scope,
                      struct dt_case *any) {
    enum { TRIES = 6 };
    struct dt_fold_case *fold = (struct dt_fold_case *)any;
    const struct dt_fold_builder builder = dt_fold_builder_start(choices, scope, fold);
    draw_function(builder);
    if (choices->is_uniform) return;
    /* Any answer is right for a function that is never defined. A few stay, to look for crashes. */
    for (int tries = 1; tries < TRIES && !is_ever_defined(fold) && !dt_chance(choices, 1, 16);
         tries++)
        draw_function(builder);
    if (dt_chance(choices, builder.pipeline.method == DT_FOLD_INFERS_RANGES ? 12 : 1, 16))
        probe_last_result(fold);
}

#include "fuzz/generators/fold/builder.h"

static bool has(const struct dt_fold_builder *builder, enum dt_fold_feature feature) {
    return !(builder->scope->lacks & feature);
}

static bool chance(struct dt_fold_builder *builder, uint32_t times, uint32_t in) {
    return dt_chance(builder->choices, times, in);
}

/* The place of one of the bits of `set`, which is not empty. */
static unsigned draw_member(struct dt_choices *choices, uint64_t set) {
    for (uint64_t skipped = dt_draw(choices, (uint64_t)__builtin_popcountll(set)); skipped > 0;
         skipped--)
        set &= set - 1;
    return (unsigned)__builtin_ctzll(set);
}

static unsigned draw_width_in_play(struct dt_fold_builder *builder) {
    return 1 + draw_member(builder->choices, builder->widths);
}

static void bring_into_play(struct dt_fold_builder *builder, struct dt_fold_type type) {
    builder->widths |= UINT64_C(1) << (type.bits - 1);
    if (type.is_index) builder->widths |= UINT64_C(1) << 31; /* compilers allow for 32 bits too */
}

enum dt_fold_code dt_fold_draw_code(struct dt_fold_builder *builder, uint64_t codes) {
    codes &= builder->codes & DT_FOLD_CODES(ADD, BITCAST) & ~DT_FOLD_CODE(SECOND);
    return codes != 0 ? draw_member(builder->choices, codes) : DT_FOLD_ADD;
}

/* Of the scope's types, integers past 64 bits and floats have no place here. */
static struct dt_fold_type draw_element(struct dt_fold_builder *builder) {
    static const struct dt_type usual[] = {
        DT_INT(8),  DT_INT(8),  DT_INT(8),  DT_INT(4),  DT_INT(4),  DT_INT(3), DT_INT(2), DT_INT(1),
        DT_INT(16), DT_INT(16), DT_INT(32), DT_INT(32), DT_INT(64), DT_INDEX,  DT_INDEX,  DT_INDEX};
    const struct dt_type type =
        dt_draw_type(builder->choices, builder->scope, usual, DT_COUNT(usual));
    if (builder->scope->types.count == 0 && chance(builder, 1, 10))
        return dt_fold_int((unsigned)dt_between(builder->choices, 1, 64));
    if (type.format == DT_FORMAT_INDEX && has(builder, DT_FOLD_HAS_INDEX)) return dt_fold_index();
    return dt_fold_int(dt_type_is_float(type) || type.bits > 64 ? 1 : type.bits);
}

struct dt_fold_type dt_fold_draw_type(struct dt_fold_builder *builder) {
    struct dt_fold_type type = draw_element(builder);
    if (!dt_fold_pipeline_takes_type(&builder->pipeline, type))
        type = dt_fold_int(2 * builder->pipeline.half_bits);
    type.lanes = builder->type.lanes;
    return type;
}

struct dt_fold_type dt_fold_draw_narrower(struct dt_fold_builder *builder,
                                          struct dt_fold_type type) {
    enum { TRIES = 4 };
    for (int tries = 0; tries < TRIES; tries++) {
        struct dt_fold_type narrower = dt_fold_draw_type(builder);
        if (builder->scope->types.count == 0 && chance(builder, 1, 2)) {
            /* Half the width, or at or just under one that is in play. */
            const unsigned width =
                chance(builder, 1, 2) ? draw_width_in_play(builder) : type.bits / 2u;
            const unsigned spare = chance(builder, 1, 4);
            narrower = (struct dt_fold_type){.bits = (uint8_t)(width > spare ? width - spare : 1),
                                             .lanes = type.lanes};
        }
        if (narrower.bits < type.bits && dt_fold_pipeline_takes_type(&builder->pipeline, narrower))
            return narrower;
    }
    return (struct dt_fold_type){.bits = 1, .lanes = type.lanes};
}

/* The last operation at or before a drawn place for which `fits` holds, wrapping round. */
static bool find_earlier(struct dt_fold_builder *builder, bool wants_constant,
                         const struct dt_fold_type *type, uint16_t *found) {
    const struct dt_fold_case *fold = builder->fold;
    size_t at = fold->count > 0 ? dt_draw(builder->choices, fold->count) : 0;
    for (size_t tried = 0; tried < fold->count; tried++, at = (at > 0 ? at : fold->count) - 1) {
        const struct dt_fold_op *op = &fold->ops[at];
        if ((op->code == DT_FOLD_CONSTANT) != wants_constant || dt_fold_is_term(op)) continue;
        if (type != NULL && !dt_fold_type_equal(op->type, *type)) continue;
        *found = (uint16_t)at;
        return true;
    }
    return false;
}

/* Beside an earlier constant, or such that their sum or product lies at the type's limit. */
static uint64_t draw_related_bits(struct dt_fold_builder *builder, unsigned width) {
    uint16_t earlier;
    if (!find_earlier(builder, true, NULL, &earlier)) return 2;
    const uint64_t bits = builder->fold->ops[earlier].constant;
    const uint64_t limit = UINT64_C(1) << (width - 1), cofactor = limit / DT_MAX(bits, 1);
    const uint64_t related[] = {bits,     bits,     bits,     -bits,        ~bits,    bits + 1,
                                bits - 1, bits * 2, bits / 2, limit - bits, cofactor, cofactor};
    return DT_PICK(builder->choices, related);
}

static uint64_t draw_unbounded_bits(struct dt_fold_builder *builder, unsigned width) {
    enum { UNIT, LIMIT, SMALL, WIDTH, WIDTH_LIMIT, POWER, RELATED, ANY };
    static const uint8_t weights[] = {[UNIT] = 5,        [LIMIT] = 4, [SMALL] = 4,   [WIDTH] = 1,
                                      [WIDTH_LIMIT] = 3, [POWER] = 3, [RELATED] = 3, [ANY] = 2};
    static const int64_t units[] = {0, 1, -1}, steps[] = {0, 0, -1, -1, 1};
    struct dt_choices *choices = builder->choices;
    if (choices->is_uniform) return dt_draw_bits(choices);
    if (builder->has_constant_partners && chance(builder, 1, 4))
        return draw_related_bits(builder, width);
    uint64_t bits;
    switch (dt_weighted(choices, weights, DT_COUNT(weights))) {
    case UNIT: return (uint64_t)DT_PICK(choices, units);
    case SMALL: return (uint64_t)dt_between(choices, -8, 12);
    case RELATED: return draw_related_bits(builder, width);
    case ANY: return dt_draw_bits(choices);
    case LIMIT: bits = UINT64_C(1) << (width - 1); break;
    case WIDTH: bits = draw_width_in_play(builder); break;
    case WIDTH_LIMIT:
        bits = UINT64_C(1) << (draw_width_in_play(builder) - 1);
        bits <<= dt_draw(choices, 2);
        break;
    default: bits = UINT64_C(1) << dt_draw(choices, width);
    }
    if (chance(builder, 1, 4)) bits = -bits;
    return bits + (uint64_t)DT_PICK(choices, steps);
}

uint64_t dt_fold_draw_bits(struct dt_fold_builder *builder, unsigned width) {
    const unsigned bound = builder->constant_bits;
    if (bound == 0 || bound >= width || chance(builder, 1, 8))
        return draw_unbounded_bits(builder, width) & dt_fold_mask(width);
    const uint64_t bits = draw_unbounded_bits(builder, bound) & dt_fold_mask(bound);
    return builder->is_signed ? (uint64_t)dt_fold_signed(bits, bound) & dt_fold_mask(width) : bits;
}

static bool fits_index_dialect(const struct dt_fold_builder *builder, const struct dt_fold_op *op) {
    const struct dt_fold_kind *kind = &dt_fold_kinds[op->code];
    if (kind->index_name == NULL || op->type.lanes != 0) return false;
    return op->type.is_index ||
           (kind->operand_count > 0 && dt_fold_type_at(builder, op->operands[0]).is_index);
}

uint16_t dt_fold_put(struct dt_fold_builder *builder, struct dt_fold_op op) {
    const unsigned possible = dt_fold_kinds[op.code].flags;
    op.in_index_dialect =
        builder->uses_index_dialect && fits_index_dialect(builder, &op) && !chance(builder, 1, 8);
    if (builder->flags != 0 && possible != 0 && !op.in_index_dialect) {
        const uint64_t flags =
            chance(builder, 1, 4) ? dt_draw(builder->choices, 8) : builder->flags;
        op.flags = (uint8_t)(flags & possible);
        if (dt_fold_needs(&op) & builder->scope->lacks) op.flags = 0;
    }
    bring_into_play(builder, op.type);
    return dt_fold_append(builder->fold, op);
}

uint16_t dt_fold_put_constant(struct dt_fold_builder *builder, struct dt_fold_type type) {
    return dt_fold_put(builder, dt_fold_constant(type, dt_fold_draw_bits(builder, type.bits)));
}

uint16_t dt_fold_put_unknown(struct dt_fold_builder *builder, struct dt_fold_type type) {
    uint16_t value;
    if (builder->unknowns_left == 0)
        return chance(builder, 1, 2) && find_earlier(builder, false, &type, &value)
                   ? value
                   : dt_fold_put_constant(builder, type);
    builder->unknowns_left--;
    if (type.lanes == 0 || !chance(builder, 1, 4))
        return dt_fold_put(builder, (struct dt_fold_op){DT_FOLD_ARGUMENT, .type = type});
    const struct dt_fold_type element = {.bits = type.bits, .is_index = type.is_index};
    value = dt_fold_put(builder, (struct dt_fold_op){DT_FOLD_ARGUMENT, .type = element});
    return dt_fold_put(builder,
                       (struct dt_fold_op){DT_FOLD_BROADCAST, .type = type, .operands = {value}});
}

/* A divisor of 0 or a shift past the width leaves nothing to check, so both are rare. */
static uint64_t draw_bits_for(struct dt_fold_builder *builder, enum dt_fold_code code,
                              unsigned width) {
    const uint64_t bits = dt_fold_draw_bits(builder, width);
    if (chance(builder, 1, 32)) return bits;
    if (DT_FOLD_CODES(DIVU, REMS) >> code & 1) return bits != 0 ? bits : UINT64_MAX;
    if (!(DT_FOLD_CODES(SHL, SHRS) >> code & 1)) return bits;
    if (chance(builder, 1, 2)) return bits % width;
    const int64_t amount = dt_near(builder->choices, draw_width_in_play(builder), 1);
    return (uint64_t)DT_MIN(amount, width - 1);
}

uint16_t dt_fold_put_partner(struct dt_fold_builder *builder, enum dt_fold_code code,
                             struct dt_fold_type type) {
    enum { CONSTANT, EARLIER, UNKNOWN, POISON };
    static const uint8_t weights[] = {
        [CONSTANT] = 110, [EARLIER] = 50, [UNKNOWN] = 40, [POISON] = 1};
    uint16_t value;
    const size_t kind = builder->has_constant_partners
                            ? CONSTANT
                            : dt_weighted(builder->choices, weights, DT_COUNT(weights));
    if (kind == EARLIER && find_earlier(builder, false, &type, &value)) return value;
    if (kind == UNKNOWN) return dt_fold_put_unknown(builder, type);
    if (kind == POISON && builder->codes & DT_FOLD_CODE(POISON))
        return dt_fold_put(builder, (struct dt_fold_op){DT_FOLD_POISON, .type = type});
    return dt_fold_put(builder, dt_fold_constant(type, draw_bits_for(builder, code, type.bits)));
}

uint16_t dt_fold_put_cast(struct dt_fold_builder *builder, uint16_t value, struct dt_fold_type to) {
    const struct dt_fold_type from = dt_fold_type_at(builder, value);
    const enum dt_fold_code code =
        dt_fold_cast_between(from, to, builder->is_signed != chance(builder, 1, 5));
    if (code == DT_FOLD_BITCAST &&
        (to.is_index || !(builder->codes & DT_FOLD_CODE(BITCAST)) || !chance(builder, 1, 4)))
        return value;
    return dt_fold_put(builder,
                       (struct dt_fold_op){(uint8_t)code, .type = to, .operands = {value}});
}

uint16_t dt_fold_put_pair(struct dt_fold_builder *builder, enum dt_fold_code code, uint16_t left,
                          uint16_t right) {
    const enum dt_fold_predicate predicate =
        code == DT_FOLD_CMP ? (unsigned)dt_draw(builder->choices, DT_FOLD_PREDICATE_COUNT) : 0;
    const uint16_t first =
        dt_fold_put(builder, dt_fold_pair(builder->fold, code, predicate, left, right));
    if (!dt_fold_is_extended(&builder->fold->ops[first]) || !chance(builder, 2, 3)) return first;
    return dt_fold_put(builder, dt_fold_second(builder->fold, first));
}

/* Often the type of an earlier value, so that casts lead out and back. */
static struct dt_fold_type draw_next_type(struct dt_fold_builder *builder, uint16_t value) {
    uint16_t earlier;
    if (chance(builder, 1, 2) && find_earlier(builder, false, NULL, &earlier)) {
        struct dt_fold_type type = dt_fold_type_at(builder, earlier);
        type.lanes = builder->type.lanes;
        if (!dt_fold_type_equal(type, dt_fold_type_at(builder, value))) return type;
    }
    return dt_fold_draw_type(builder);
}

static uint16_t put_select(struct dt_fold_builder *builder, uint16_t value) {
    struct dt_fold_op select = {DT_FOLD_SELECT, .type = dt_fold_type_at(builder, value)};
    const struct dt_fold_type truth = {.bits = 1, .lanes = select.type.lanes};
    uint16_t condition = value, arm = value;
    if (select.type.bits == 1 && chance(builder, 3, 4)) {
        select.type = draw_next_type(builder, value);
        arm = dt_fold_put_partner(builder, DT_FOLD_SELECT, select.type);
    } else if (chance(builder, 1, 2)) {
        const uint16_t other = dt_fold_put_partner(builder, DT_FOLD_CMP, select.type);
        condition = dt_fold_put_pair(builder, DT_FOLD_CMP, value, other);
    } else if (!chance(builder, 1, 2) || !find_earlier(builder, false, &truth, &condition)) {
        condition = dt_fold_put_unknown(builder, chance(builder, 1, 3) ? dt_fold_int(1) : truth);
    }
    const size_t side = dt_draw(builder->choices, 2);
    select.operands[0] = condition;
    select.operands[1 + side] = arm;
    select.operands[2 - side] = dt_fold_put_partner(builder, DT_FOLD_SELECT, select.type);
    return dt_fold_put(builder, select);
}

uint16_t dt_fold_put_user(struct dt_fold_builder *builder, enum dt_fold_code code, uint16_t value) {
    if (code == DT_FOLD_SELECT) return put_select(builder, value);
    if (dt_fold_kinds[code].form == DT_FOLD_FORM_CAST)
        return dt_fold_put_cast(builder, value, draw_next_type(builder, value));
    const uint16_t other = dt_fold_put_partner(builder, code, dt_fold_type_at(builder, value));
    return chance(builder, 1, 5) ? dt_fold_put_pair(builder, code, other, value)
                                 : dt_fold_put_pair(builder, code, value, other);
}

/* A pass that names widths has work only on types above them. */
static struct dt_fold_type draw_main_type(struct dt_fold_builder *builder) {
    enum { TRIES = 4 };
    const struct dt_fold_pipeline *pipeline = &builder->pipeline;
    if (pipeline->half_bits != 0) return dt_fold_int(2 * pipeline->half_bits);
    const int least_bits = pipeline->widths != 0 ? __builtin_ctzll(pipeline->widths) + 2 : 1;
    struct dt_fold_type type = dt_fold_draw_type(builder);
    for (int tries = 0; tries < TRIES && type.bits < least_bits; tries++)
        type = dt_fold_draw_type(builder);
    return type;
}

/* Nothing tells how an unknown pass works, or a target that names no passes. */
static void guess_method(struct dt_fold_builder *builder) {
    static const uint8_t weights[DT_FOLD_METHOD_COUNT] = {[DT_FOLD_REWRITES] = 12,
                                                          [DT_FOLD_INFERS_RANGES] = 4,
                                                          [DT_FOLD_NARROWS_CASTS] = 1,
                                                          [DT_FOLD_NARROWS_RANGES] = 1};
    const struct dt_family_scope *scope = builder->scope;
    if (builder->pipeline.is_unknown || (scope->passes.count == 0 && scope->pipeline == NULL))
        builder->pipeline.method =
            (enum dt_fold_method)dt_weighted(builder->choices, weights, DT_COUNT(weights));
}

struct dt_fold_builder dt_fold_builder_start(struct dt_choices *choices,
                                             const struct dt_family_scope *scope,
                                             struct dt_fold_case *fold) {
    static const uint8_t unknowns[] = {2, 4, 5, 2};
    static const uint16_t lanes[] = {4, 1, 2, 3};
    struct dt_fold_builder builder = {.choices = choices, .scope = scope, .fold = fold};
    fold->passes[0] = '\0';
    dt_fold_draw_passes(choices, scope, fold->passes);
    builder.pipeline = dt_fold_pipeline_of(fold->passes, scope->lacks);
    guess_method(&builder);
    builder.codes = builder.pipeline.codes;
    for (unsigned code = 0; code < DT_FOLD_CODE_COUNT; code++)
        if (dt_fold_kinds[code].needs & scope->lacks) builder.codes &= ~(UINT64_C(1) << code);

    if (has(&builder, DT_FOLD_HAS_VECTORS) && builder.pipeline.half_bits == 0 &&
        chance(&builder, 1, 12))
        builder.type.lanes = DT_PICK(choices, lanes);
    builder.type = draw_main_type(&builder);
    builder.widths = builder.pipeline.widths;
    bring_into_play(&builder, builder.type);
    builder.unknowns_left = (unsigned)dt_weighted(choices, unknowns, DT_COUNT(unknowns));
    if (chance(&builder, 1, 3)) builder.flags = (unsigned)dt_between(choices, 1, 7);
    builder.is_signed = chance(&builder, 1, 2);
    builder.uses_index_dialect = has(&builder, DT_FOLD_HAS_INDEX_DIALECT) &&
                                 builder.pipeline.half_bits == 0 && chance(&builder, 1, 2);
    return builder;
}

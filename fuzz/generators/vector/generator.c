/* Draws a pipeline, then a chain of the operations that such passes work on. */
#include "fuzz/generators/vector/chain.h"
#include "fuzz/generators/vector/parts.h"

#include <string.h>

enum { PIPELINE_STRETCH = 128, USUAL_MAX_RANK = 4 };

#define SPLAT_CAUSE " a splat"

enum theme { VECTORS, TRANSFERS, TENSORS, THEME_COUNT };

static const struct step {
    dt_chain_step *add;
    const char *word; /* in the name of a pass that is about this step */
    uint8_t weights[THEME_COUNT];
} steps[] = {
    {dt_step_broadcast, "broadcast", {8, 2, 0}},
    {dt_step_shape_cast, "shape_cast", {8, 2, 0}},
    {dt_step_transpose, "transpose", {5, 2, 0}},
    {dt_step_extract, "extract-", {5, 2, 1}},
    {dt_step_insert, "insert", {4, 1, 0}},
    {dt_step_extract_strided, "strided-slice", {4, 1, 0}},
    {dt_step_insert_strided, "strided-slice", {3, 1, 0}},
    {dt_step_shuffle, "shuffle", {3, 0, 0}},
    {dt_step_bitcast, "bitcast", {4, 1, 0}},
    {dt_step_from_elements, "elements", {2, 0, 0}},
    {dt_step_interleave, "interleave", {1, 0, 0}},
    {dt_step_transfer_read, "transfer", {0, 12, 3}},
    {dt_step_transfer_write, "transfer", {0, 6, 2}},
    {dt_step_pad, "pad", {0, 1, 5}},
    {dt_step_extract_slice, "subset", {0, 2, 6}},
    {dt_step_insert_slice, "subset", {0, 2, 6}},
    {dt_step_splat, "splat", {0, 1, 4}},
    {dt_step_cast, "tensor", {0, 0, 1}},
};

static void add_pass(char *pipeline, const char *pass) {
    const size_t used = strlen(pipeline);
    if (used + strlen(pass) + 2 > DT_MAX_PIPELINE_BYTES) return;
    stpcpy(stpcpy(pipeline + used, used > 0 ? "," : ""), pass);
}

/* Folding alone has the most rewrites, and costs a fifteenth of what other passes do. Seven cases
 * in eight give it a third of the time. */
static void draw_pipeline(struct dt_choices *choices, const struct dt_family_scope *scope,
                          char *pipeline) {
    pipeline[0] = '\0';
    if (scope->pipeline) {
        add_pass(pipeline, scope->pipeline);
        return;
    }
    const bool is_plain = scope->passes.count == 0 || !dt_chance(choices, 1, 8);
    for (int count = is_plain ? 0 : 1 + dt_chance(choices, 1, 8); count > 0; count--)
        add_pass(pipeline, scope->passes.at[dt_draw(choices, scope->passes.count)]);
    if (is_plain || dt_chance(choices, 1, 8)) add_pass(pipeline, DT_VECTOR_PLAIN_PIPELINE);
}

/* A pass is named after what it rewrites. */
static enum theme draw_theme(struct dt_choices *choices, const char *pipeline) {
    static const struct {
        const char *word;
        uint8_t weights[THEME_COUNT];
    } hints[] = {
        {"tensor", {0, 1, 3}},   {"pad", {0, 0, 1}},     {"buffer", {0, 1, 2}},
        {"transfer", {0, 1, 0}}, {"xfer", {0, 1, 0}},    {"mask", {0, 1, 0}},
        {"scf", {0, 1, 0}},      {"subview", {0, 1, 0}}, {"lower_", {1, 0, 0}},
        {"vector", {3, 1, 0}},   {"", {4, 2, 2}},
    };
    size_t hint = 0;
    while (!strstr(pipeline, hints[hint].word))
        hint++;
    return (enum theme)dt_weighted(choices, hints[hint].weights, THEME_COUNT);
}

/* Some cases use few kinds of step, so that the same ones meet again. */
static void draw_weights(struct dt_choices *choices, enum theme theme, const char *pipeline,
                         uint8_t weights[DT_COUNT(steps)]) {
    const uint64_t favoured = dt_chance(choices, 1, 2) ? dt_draw_bits(choices) : 0;
    const bool has_hints = strcmp(pipeline, DT_VECTOR_PLAIN_PIPELINE) != 0;
    for (size_t i = 0; i < DT_COUNT(steps); i++) {
        const bool is_favoured = (favoured >> 2 * i & 3) == 3;
        const bool is_named = has_hints && strstr(pipeline, steps[i].word);
        weights[i] = (uint8_t)(steps[i].weights[theme] * (is_favoured || is_named ? 8 : 1));
    }
}

static void add_first_value(struct dt_chain *chain, const struct dt_family_scope *scope,
                            enum theme theme) {
    /* Those of less than a byte are last: in memory they cannot be run. */
    static const struct dt_type elements[] = {DT_INT(32), DT_INT(8), DT_FLOAT(32), DT_FLOAT(16),
                                              DT_INT(64), DT_INT(4), DT_INT(1)};
    static const uint8_t ranks[DT_VECTOR_MAX_RANK + 1] = {1, 4, 6, 4, 2, 8, 16};
    static const uint8_t containers[THEME_COUNT][4] = {
        [VECTORS] = {[DT_IN_SCALAR] = 1, [DT_IN_VECTOR] = 11},
        [TRANSFERS] = {[DT_IN_VECTOR] = 2, [DT_IN_TENSOR] = 4, [DT_IN_MEMREF] = 3},
        [TENSORS] = {[DT_IN_SCALAR] = 1, [DT_IN_TENSOR] = 11},
    };
    const bool is_narrow_too = theme == VECTORS || dt_chance(chain->choices, 1, 4);
    const struct dt_type element =
        dt_draw_type(chain->choices, scope, elements, DT_COUNT(elements) - (is_narrow_too ? 0 : 2));
    const size_t container = dt_weighted(chain->choices, containers[theme], 4);
    const size_t rank =
        container == DT_IN_SCALAR ? 0 : dt_weighted(chain->choices, ranks, chain->max_rank + 1U);
    const struct dt_vector_type type =
        dt_chain_draw_type(chain, element, (enum dt_vector_container)container, rank);
    dt_chain_operand(chain, &type);
}

static bool try_step(struct dt_chain *chain, dt_chain_step *add) {
    struct dt_vector_case *vector = chain->vector;
    const size_t count = vector->count, number_count = vector->number_count;
    if (add(chain, (int64_t)count - 1) &&
        dt_vector_count(&vector->ops[vector->count - 1].type) <= chain->max_elements)
        return true;
    vector->count = count;
    vector->number_count = number_count;
    return false;
}

static bool has_room(const struct dt_vector_case *vector) {
    return vector->count + DT_STEP_MAX_OPS <= DT_VECTOR_MAX_OPS &&
           vector->number_count + DT_STEP_MAX_NUMBERS <= DT_VECTOR_MAX_NUMBERS;
}

static void generate(struct dt_choices *choices, const struct dt_family_scope *scope,
                     struct dt_case *any) {
    enum { MAX_TRIES = 32 };
    static const int32_t only_extents[] = {0, 0, 0, 2, 2, 2, 2, 3};
    static const uint32_t shares[] = {0, 0, 0, 2, 2, 6};
    static const uint8_t lengths[] = {0, 1, 6, 5, 3, 1};
    struct dt_vector_case *vector = (struct dt_vector_case *)any;
    struct dt_choices storage;
    draw_pipeline(dt_stretch(choices, PIPELINE_STRETCH, &storage), scope, vector->passes);

    struct dt_chain chain = {choices, vector, .keeps_element = scope->types.count > 0};
    chain.max_elements = dt_chance(choices, 1, 16) ? 256 : 64;
    chain.max_rank = dt_chance(choices, 1, 24) ? DT_VECTOR_MAX_RANK : USUAL_MAX_RANK;
    chain.only_extent = DT_PICK(choices, only_extents);
    chain.unit_extents = 1 + (uint32_t)dt_draw(choices, 4);
    chain.run_time = DT_PICK(choices, shares);
    chain.constants = DT_PICK(choices, shares);
    chain.masks = dt_chance(choices, 1, 4) ? 7 : 1;
    chain.has_poison = !(scope->lacks & DT_VECTOR_LACKS_POISON) && dt_chance(choices, 1, 3);
    const enum theme theme = draw_theme(choices, vector->passes);
    uint8_t weights[DT_COUNT(steps)];
    draw_weights(choices, theme, vector->passes, weights);

    add_first_value(&chain, scope, theme);
    size_t wanted = dt_weighted(choices, lengths, DT_COUNT(lengths));
    for (int tries = 0; wanted > 0 && tries < MAX_TRIES && has_room(vector); tries++)
        wanted -= try_step(&chain, steps[dt_weighted(choices, weights, DT_COUNT(steps))].add);
    struct dt_vector_type *result = &vector->ops[vector->count - 1].type;
    if (result->container == DT_IN_MEMREF) result->container = DT_IN_TENSOR;
}

static bool is_leaf(enum dt_vector_kind kind) {
    return dt_vector_forms[kind].min_operands == 0;
}

static uint32_t kinds_in(const struct dt_vector_case *vector) {
    uint32_t kinds = 0;
    for (size_t value = 0; value < vector->count; value++)
        if (!is_leaf(vector->ops[value].kind)) kinds |= UINT32_C(1) << vector->ops[value].kind;
    return kinds;
}

/* A target that folds the whole chain into a splat has judged its result, whatever the operations
 * were; naming those would give one bug a finding for each way to build such a result. Two
 * equal elements are no sign of that. */
static bool answers_splat(const struct dt_answer *answer) {
    const struct dt_vector_program *program = answer->program;
    if (answer->kind != DT_ANSWER_PROGRAM || program->function.count == 0) return false;
    const struct dt_vector_op *last = &program->function.ops[program->function.count - 1];
    return last->kind == DT_VECTOR_PERMUTE && dt_vector_count(&last->type) > 2 &&
           (int64_t)last->list.count * last->unit_bits.at[0] == last->type.element.bits;
}

/* Such as "canonicalize: vector.broadcast vector.transpose". */
static const char *name_cause(const struct dt_trial *trial, const struct dt_answer *answer) {
    const struct dt_vector_case *vector = (const struct dt_vector_case *)trial->any;
    const char *cause = dt_arena_printf(trial->arena, "%s:", vector->passes);
    if (answers_splat(answer)) return dt_arena_printf(trial->arena, "%s" SPLAT_CAUSE, cause);
    for (size_t kind = 0; kind < DT_VECTOR_KIND_COUNT; kind++)
        if (kinds_in(vector) >> kind & 1)
            cause = dt_arena_printf(trial->arena, "%s %s", cause, dt_vector_forms[kind].name);
    return cause;
}

static bool has_kind_named(uint32_t kinds, const char *name, size_t length) {
    for (size_t kind = 0; kind < DT_VECTOR_KIND_COUNT; kind++) {
        const char *own = dt_vector_forms[kind].name;
        if (kinds >> kind & 1 && strlen(own) == length && memcmp(own, name, length) == 0)
            return true;
    }
    return false;
}

/* The case has the cause's passes and all of its operations. */
static bool resembles(const struct dt_trial *trial, const struct dt_answer *answer,
                      const char *cause) {
    const struct dt_vector_case *vector = (const struct dt_vector_case *)trial->any;
    const char *colon = strrchr(cause, ':');
    if (!colon) return false;
    const size_t length = (size_t)(colon - cause);
    const bool is_in_any = strncmp(cause, DT_VECTOR_PLAIN_PIPELINE ":", length + 1) == 0 ||
                           strncmp(cause, DT_VECTOR_FOLDS_PIPELINE ":", length + 1) == 0;
    if (!is_in_any && !memmem(vector->passes, strlen(vector->passes), cause, length)) return false;
    if (strcmp(colon + 1, SPLAT_CAUSE) == 0) return answers_splat(answer);
    for (const char *name = colon + 1; *name++ == ' '; name += strcspn(name, " "))
        if (!has_kind_named(kinds_in(vector), name, strcspn(name, " "))) return false;
    return true;
}

const struct dt_generator dt_vector_generator = {
    .generate = generate,
    .sweeps = dt_vector_sweeps,
    .simplify = dt_vector_simplify,
    .weight = dt_vector_weight,
    .name_cause = name_cause,
    .resembles = resembles,
};

/* The maps of the structured operations. The generic form gives each its body, named or not. */
#include "oracle/interp/dialects/linalg/nest.h"

#include <ctype.h>
#include <string.h>

extern const struct dt_meaning dt_linalg_structured_meanings[];

#define STRUCTURED(name, subscripts) subscripts,
static const char *const spellings[] = {
#include "oracle/interp/dialects/linalg/structured.def"
};
#undef STRUCTURED

/* With every operand on the last one's loops. */
static void begin_nest(struct dt_thread *thread, const struct dt_ir_op *op, size_t input_count,
                       struct dt_nest *nest) {
    const size_t count = op->operands.count;
    if (count == 0 || count > DT_MAX_NEST_OPERANDS || input_count > count)
        dt_not_modelled(thread, "this many operands");
    nest->loop_count = dt_nest_rank(op, count - 1);
    nest->input_count = input_count;
    nest->reductions = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < DT_MAX_RANK; d++)
            nest->subscripts[i][d] = (struct dt_subscript){.loop = (uint8_t)d};
}

static void read_maps(struct dt_thread *thread, const struct dt_ir_op *op, struct dt_nest *nest) {
    const struct dt_ir_affine_maps *maps = dt_needed(thread, dt_ir_op_maps(op, "indexing_maps"));
    if (maps->count != op->operands.count) dt_not_modelled(thread, "such maps");
    nest->loop_count = maps->at[0].dimension_count;
    if (nest->loop_count > DT_MAX_NEST_LOOPS) dt_not_modelled(thread, "too many loops");
    for (size_t i = 0; i < maps->count; i++) {
        const struct dt_ir_affine_map *map = &maps->at[i];
        if (map->dimension_count != nest->loop_count || map->symbol_count > 0 ||
            map->results.count != dt_nest_rank(op, i))
            dt_not_modelled(thread, "such maps");
        for (size_t d = 0; d < map->results.count; d++) {
            const struct dt_ir_affine *result = map->results.at[d];
            nest->subscripts[i][d] = result->kind == DT_IR_AFFINE_OPERAND
                                         ? (struct dt_subscript){.loop = (uint8_t)result->value}
                                         : (struct dt_subscript){result};
        }
    }
}

static int64_t window_step(struct dt_thread *thread, const struct dt_ir_op *op, const char *name,
                           size_t window) {
    if (!dt_ir_attribute(op, name)) return 1;
    const struct dt_ir_constant *steps = dt_needed(thread, dt_ir_op_constant(op, name));
    if (steps->count == 1) window = 0;
    if (window >= steps->count || (int64_t)steps->at[window] <= 0)
        dt_not_modelled(thread, "such strides or dilations");
    return (int64_t)steps->at[window];
}

/* Loops are numbered as their letters are met. */
static uint8_t loop_named(char *letters, int letter) {
    const char *found = strchr(letters, letter);
    const size_t loop = found ? (size_t)(found - letters) : strlen(letters);
    letters[loop] = (char)letter;
    return (uint8_t)loop;
}

static void read_spelling(struct dt_thread *thread, const struct dt_ir_op *op, const char *spelling,
                          struct dt_nest *nest) {
    char letters[DT_MAX_NEST_LOOPS + 1] = {0};
    for (size_t i = 0, window = 0; i < op->operands.count; i++) {
        const size_t rank = dt_nest_rank(op, i);
        if (rank == 0) continue;
        if (strcspn(spelling, ",") != rank) dt_not_modelled(thread, "an operand of another rank");
        for (size_t d = 0; d < rank; d++, spelling++) {
            struct dt_subscript *subscript = &nest->subscripts[i][d];
            subscript->loop = loop_named(letters, *spelling);
            if (i > 0 || !isupper(*spelling)) continue;
            subscript->window = loop_named(letters, tolower(*spelling));
            subscript->stride = window_step(thread, op, "strides", window);
            subscript->dilation = window_step(thread, op, "dilations", window++);
        }
        spelling += *spelling == ',';
    }
    nest->loop_count = strlen(letters);
}

/* Unless it says which loops reduce, those do that its output does not run along. */
static void finish_nest(struct dt_thread *thread, const struct dt_ir_op *op, struct dt_nest *nest) {
    const struct dt_words *kinds = dt_ir_op_list(op, "iterator_types");
    if (kinds && kinds->count != nest->loop_count) dt_not_modelled(thread, "such iterators");
    const uint32_t kept = dt_loops_of(op, nest, op->operands.count - 1);
    for (size_t loop = 0; loop < nest->loop_count; loop++)
        if (kinds ? !strstr(kinds->at[loop], "parallel") : !(kept >> loop & 1))
            nest->reductions |= 1U << loop;
    dt_run_nest(thread, op, nest);
}

static void structured(struct dt_thread *thread, const struct dt_ir_op *op) {
    const char *spelling = spellings[dt_plan_of(op)->meaning - dt_linalg_structured_meanings];
    struct dt_nest nest;
    const bool has_one_output = !dt_ir_is(op, "linalg.generic");
    begin_nest(thread, op, has_one_output ? op->operands.count - 1 : dt_ir_op_segment(op, 0).count,
               &nest);
    if (dt_ir_attribute(op, "indexing_maps"))
        read_maps(thread, op, &nest);
    else if (spelling)
        read_spelling(thread, op, spelling, &nest);
    finish_nest(thread, op, &nest);
}

/* The loops are those of operand `whole`; operands `first` to `end` lack the `dimensions`. */
static void run_without_dimensions(struct dt_thread *thread, const struct dt_ir_op *op,
                                   size_t whole, size_t first, size_t end) {
    struct dt_nest nest;
    begin_nest(thread, op, op->operands.count / 2, &nest);
    nest.loop_count = dt_nest_rank(op, whole);
    const struct dt_ints lacked = dt_dimensions(thread, op, "dimensions", nest.loop_count);
    uint32_t is_lacked = 0;
    for (size_t i = 0; i < lacked.count; i++)
        is_lacked |= 1U << lacked.at[i];
    for (size_t i = first; i < end; i++)
        for (size_t loop = 0, d = 0; loop < nest.loop_count; loop++)
            if (!(is_lacked >> loop & 1)) nest.subscripts[i][d++].loop = (uint8_t)loop;
    finish_nest(thread, op, &nest);
}

static void reduce(struct dt_thread *thread, const struct dt_ir_op *op) {
    run_without_dimensions(thread, op, 0, op->operands.count / 2, op->operands.count);
}

static void broadcast(struct dt_thread *thread, const struct dt_ir_op *op) {
    run_without_dimensions(thread, op, op->operands.count - 1, 0, 1);
}

/* Dimension d of the result is dimension permutation[d] of the input. */
static void transpose(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_nest nest;
    begin_nest(thread, op, 1, &nest);
    const struct dt_ints permutation = dt_dimensions(thread, op, "permutation", nest.loop_count);
    for (size_t d = 0; d < permutation.count; d++)
        nest.subscripts[0][permutation.at[d]].loop = (uint8_t)d;
    finish_nest(thread, op, &nest);
}

#define STRUCTURED(name, subscripts) {"linalg." #name, structured},
const struct dt_meaning dt_linalg_structured_meanings[] = {
#include "oracle/interp/dialects/linalg/structured.def"
    {"linalg.broadcast", broadcast}, {"linalg.index", dt_give_counter}, {"linalg.reduce", reduce},
    {"linalg.transpose", transpose}, {"linalg.yield", dt_yield},        {NULL},
};

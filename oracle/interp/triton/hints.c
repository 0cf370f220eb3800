#include "oracle/interp/triton/hints.h"

#include "oracle/interp/layout.h"

#include <stdio.h>
#include <string.h>

enum hint { CONTIGUITY, CONSTANCY, DIVISIBILITY, HINT_COUNT };
static const char *const hint_names[HINT_COUNT] = {"tt.contiguity", "tt.constancy",
                                                   "tt.divisibility"};

enum { UNKNOWN_STEP = 2, MAX_DEPTH = 10, READING_STEPS = 64 };

static size_t stride_of(const struct dt_ints *shape, size_t dimension) {
    size_t stride = 1;
    for (size_t d = dimension + 1; d < shape->count; d++)
        stride *= (size_t)shape->at[d];
    return stride;
}

static int64_t position_of(const struct dt_value *value, size_t dimension, size_t number) {
    if (dimension >= value->shape->count) return 0;
    return (int64_t)(number / stride_of(value->shape, dimension)) % value->shape->at[dimension];
}

/* An open element breaks no promise: it cannot reach an address or a mask. */
bool dt_has_runs(const struct dt_value *value, size_t dimension, int64_t length, int64_t step) {
    const size_t stride = stride_of(value->shape, dimension);
    if (value->type->pointee) step *= dt_type_bytes(value->type->pointee);
    for (size_t i = 0; length > 1 && i < value->count; i++) {
        if (position_of(value, dimension, i) % length == 0) continue;
        const struct dt_element before = value->at[i - stride], here = value->at[i];
        if (before.mark == DT_EXACT && here.mark == DT_EXACT &&
            dt_wrapped((dt_uwide)before.bits + (uint64_t)step, value->type->element.bits) !=
                here.bits)
            return false;
    }
    return true;
}

static int64_t hint_along(const struct dt_ir_constant *hint, size_t dimension) {
    if (hint->count != 1 && dimension >= hint->count) return 1;
    return (int64_t)DT_MAX(DT_MIN(hint->at[hint->count > 1 ? dimension : 0], DT_MAX_NUMBER), 1);
}

/* 0 or 1 if it is plain from the text that a value goes up by that along a dimension. Hints on the
 * way may shorten `*run`, the length for which it does. */
static int evident_step(const struct dt_ir_value *value, size_t dimension, size_t depth,
                        int64_t *run) {
    const struct dt_ir_op *op = value->op;
    const struct dt_ints *shape = &value->type->shape;
    if (dimension >= shape->count || shape->at[dimension] == 1) return 0;
    if (!op || depth == MAX_DEPTH) return UNKNOWN_STEP;
    const struct dt_ir_constant *hint = dt_ir_op_constant(op, hint_names[CONTIGUITY]);
    if (hint) *run = DT_MIN(*run, hint_along(hint, dimension));
    if (hint || dt_ir_is(op, "tt.make_range")) return 1;
    if (dt_ir_is(op, "arith.constant")) {
        const struct dt_ir_constant *constant = dt_ir_op_constant(op, "value");
        return constant && constant->count == 1 ? 0 : UNKNOWN_STEP;
    }
    if (dt_ir_is(op, "tt.expand_dims"))
        dimension -= (int64_t)dimension > dt_ir_op_int(op, "axis", 0);
    int sum = 0;
    for (size_t i = 0; i < op->operands.count && sum < UNKNOWN_STEP; i++)
        sum += evident_step(op->operands.at[i], dimension, depth + 1, run);
    static const char *const adding[] = {"arith.addi",        "arith.extsi", "tt.addptr",
                                         "tt.expand_dims",    "tt.splat",    "tt.broadcast",
                                         "ttg.convert_layout"};
    for (size_t i = 0; i < DT_COUNT(adding); i++)
        if (dt_ir_is(op, adding[i])) return DT_MIN(sum, UNKNOWN_STEP);
    return sum == 0 && dt_starts_with(op->name, "arith.") ? 0 : UNKNOWN_STEP;
}

static bool starts_divisibly(const struct dt_value *value, size_t dimension, int64_t run,
                             int64_t divisor) {
    for (size_t i = 0; divisor > 1 && i < value->count; i++)
        if (value->at[i].mark == DT_EXACT && position_of(value, dimension, i) % run == 0 &&
            dt_signed(value->at[i].bits, value->type->element.bits) % divisor != 0)
            return false;
    return true;
}

/* Divisibility speaks of the first element of each contiguous run. Where no hint gives those, only
 * runs that any analysis would see count as such. */
static void check_value(struct dt_thread *thread, const struct dt_ir_value *subject,
                        const struct dt_ir_constant *const hints[HINT_COUNT]) {
    if (!hints[CONTIGUITY] && !hints[CONSTANCY] && !hints[DIVISIBILITY]) return;
    const struct dt_value *value = dt_slot(thread, subject);
    if (!value->type || value->type->container > DT_IR_TENSOR || dt_ir_holds_floats(value->type))
        return;
    for (size_t d = 0; d < DT_MAX(value->shape->count, 1U); d++) {
        int64_t run = value->shape->at[d];
        if (evident_step(subject, d, 0, &run) != 1) run = 1;
        if (hints[CONTIGUITY]) run = hint_along(hints[CONTIGUITY], d);
        const bool holds[HINT_COUNT] = {
            !hints[CONTIGUITY] || dt_has_runs(value, d, run, 1),
            !hints[CONSTANCY] || dt_has_runs(value, d, hint_along(hints[CONSTANCY], d), 0),
            !hints[DIVISIBILITY] ||
                starts_divisibly(value, d, run, hint_along(hints[DIVISIBILITY], d))};
        for (enum hint hint = 0; hint < HINT_COUNT; hint++)
            DT_UNDEFINED_IF(!holds[hint], thread, "its hint %s is false", hint_names[hint]);
    }
}

static bool has_hints(const struct dt_ir_op *op) {
    for (size_t i = 0; i < op->attributes.count; i++)
        if (dt_starts_with(op->attributes.at[i].name, "tt.")) return true;
    return false;
}

void dt_check_result_hints(struct dt_thread *thread, const struct dt_ir_op *op) {
    if (!has_hints(op)) return;
    const struct dt_ir_constant *hints[HINT_COUNT];
    for (enum hint hint = 0; hint < HINT_COUNT; hint++)
        hints[hint] = dt_ir_op_constant(op, hint_names[hint]);
    thread->op = op;
    for (size_t i = 0; i < op->results.count; i++)
        check_value(thread, &op->results.at[i], hints);
}

const char *dt_argument_hint(const struct dt_ir_op *function, size_t argument, const char *name) {
    const struct dt_words *all = dt_ir_op_list(function, "arg_attrs");
    if (!all || argument >= all->count || !strstr(all->at[argument], name)) return NULL;
    return dt_ir_entry_named(all->at[argument], name, function->module->arena);
}

void dt_check_argument_hints(struct dt_thread *thread, const struct dt_ir_block *block) {
    const struct dt_ir_op *owner = block->owner;
    const bool is_function = block == dt_ir_entry(thread->frame->function, 0);
    if (!is_function && !has_hints(owner)) return;
    thread->op = owner;
    for (size_t i = 0; i < block->arguments.count; i++) {
        struct dt_ir_constant read[HINT_COUNT];
        const struct dt_ir_constant *hints[HINT_COUNT] = {0};
        for (enum hint hint = 0; hint < HINT_COUNT; hint++) {
            char name[64];
            snprintf(name, sizeof name, "%s_arg%zu", hint_names[hint], i);
            const char *text = is_function ? dt_argument_hint(owner, i, hint_names[hint])
                                           : dt_ir_attribute(owner, name);
            if (text) dt_spend(thread, READING_STEPS);
            if (dt_ir_constant(text, &read[hint], thread->world->arena)) hints[hint] = &read[hint];
        }
        check_value(thread, &block->arguments.at[i], hints);
    }
}

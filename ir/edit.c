#include "ir/edit.h"

#include "core/draft.h"
#include "ir/attributes.h"

#include <string.h>

struct dt_ir_op *dt_ir_nth(struct dt_ir_module *module, size_t steps) {
    const struct dt_ir_op *op = module->first;
    for (; op && steps > 0; steps--)
        op = dt_ir_walk(op, NULL);
    return (struct dt_ir_op *)op;
}

size_t dt_ir_use_count(const struct dt_ir_module *module, const struct dt_ir_value *value) {
    size_t count = 0;
    for (const struct dt_ir_op *op = module->first; op; op = dt_ir_walk(op, NULL))
        for (size_t i = 0; i < op->operands.count; i++)
            count += op->operands.at[i]->id == value->id;
    return count;
}

void dt_ir_replace_uses(struct dt_ir_module *module, const struct dt_ir_value *from,
                        const struct dt_ir_value *to) {
    for (const struct dt_ir_op *op = module->first; op; op = dt_ir_walk(op, NULL))
        for (size_t i = 0; i < op->operands.count; i++)
            if (op->operands.at[i]->id == from->id) op->operands.at[i] = to;
}

static struct dt_ir_op **link_to(const struct dt_ir_op *op) {
    struct dt_ir_op **link =
        op->block ? &((struct dt_ir_block *)op->block)->first : &op->module->first;
    while (*link != op)
        link = &(*link)->next;
    return link;
}

static void put_before(struct dt_ir_op *op, struct dt_ir_op *next) {
    *link_to(next) = op;
    op->next = next;
    op->block = next->block;
    op->module = next->module;
}

struct dt_ir_op *dt_ir_insert(struct dt_ir_op *next, const char *name,
                              const struct dt_ir_type *type) {
    struct dt_ir_module *module = next->module;
    struct dt_ir_op *op = DT_NEW(module->arena, struct dt_ir_op, 1);
    op->name = name;
    if (type)
        *DT_APPEND(module->arena, op->results.at, op->results.count) =
            (struct dt_ir_value){type, op, .id = module->value_count++};
    put_before(op, next);
    return op;
}

void dt_ir_erase(struct dt_ir_op *op) {
    *link_to(op) = op->next;
}

void dt_ir_move_before(struct dt_ir_op *op, struct dt_ir_op *next) {
    dt_ir_erase(op);
    put_before(op, next);
}

/* A new list, since operands may point into the old one. One more entry is left after `count`. */
static void *without(struct dt_arena *arena, const void *items, size_t *count, size_t place,
                     size_t item_bytes) {
    char *copy = dt_arena_zeroed(arena, (*count + 1) * item_bytes);
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++)
        if (i != place)
            memcpy(copy + kept++ * item_bytes, (const char *)items + i * item_bytes, item_bytes);
    *count = kept;
    return copy;
}

#define DROP(arena, list, place) \
    ((list).at = without(arena, (list).at, &(list).count, place, sizeof *(list).at))

void dt_ir_set_attribute(struct dt_ir_op *op, const char *name, const char *text) {
    size_t place = 0;
    while (place < op->attributes.count && strcmp(op->attributes.at[place].name, name) != 0)
        place++;
    const bool is_there = place < op->attributes.count;
    DROP(op->module->arena, op->attributes, text ? SIZE_MAX : place);
    op->plan = NULL;
    if (!text) return;
    op->attributes.at[place] =
        (struct dt_ir_attribute){name, text, is_there && op->attributes.at[place].is_property};
    op->attributes.count += !is_there;
}

static void shrink_segment(struct dt_ir_op *op, const char *name, size_t place) {
    const struct dt_ir_numbers *sizes = dt_ir_op_ints(op, name);
    if (!sizes) return;
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    int64_t rest = (int64_t)place;
    for (size_t i = 0; i < sizes->count; rest -= sizes->at[i++])
        fprintf(out, "%s%" PRId64, i == 0 ? "array<i32: " : ", ",
                sizes->at[i] - (rest >= 0 && rest < sizes->at[i]));
    fputc('>', out);
    dt_ir_set_attribute(op, name, dt_draft_close(&draft, op->module->arena));
}

void dt_ir_erase_operand(struct dt_ir_op *op, size_t place) {
    DROP(op->module->arena, op->operands, place);
    shrink_segment(op, "operandSegmentSizes", place);
    shrink_segment(op, "operand_segment_sizes", place);
}

void dt_ir_erase_result(struct dt_ir_op *op, size_t place) {
    DROP(op->module->arena, op->results, place);
}

void dt_ir_erase_argument(struct dt_ir_block *block, size_t place) {
    DROP(block->owner->module->arena, block->arguments, place);
}

void dt_ir_set_operands(struct dt_ir_op *op, const struct dt_ir_value *const *values,
                        size_t count) {
    op->operands.at = dt_arena_copy(op->module->arena, values, count * sizeof *values);
    op->operands.count = count;
}

const struct dt_ir_value *dt_ir_add_argument(struct dt_ir_block *block,
                                             const struct dt_ir_type *type) {
    struct dt_ir_module *module = block->owner->module;
    DROP(module->arena, block->arguments, SIZE_MAX);
    struct dt_ir_value *added = &block->arguments.at[block->arguments.count];
    *added =
        (struct dt_ir_value){type, NULL, block, block->arguments.count++, module->value_count++};
    return added;
}

static void fit_attributes(struct dt_ir_op *function, const char *name, size_t count) {
    const struct dt_words *entries = dt_ir_op_list(function, name);
    if (entries && entries->count != count) dt_ir_set_attribute(function, name, NULL);
}

void dt_ir_retype_function(struct dt_ir_op *function) {
    const struct dt_ir_block *entry = dt_ir_entry(function, 0);
    const struct dt_ir_op *end = function;
    while (end && !(strstr(end->name, ".return") && dt_ir_parent(end) == function))
        end = dt_ir_walk(end, function);
    if (!entry || !end || dt_ir_is(function, "llvm.func")) return;
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    fputc('(', out);
    for (size_t i = 0; i < entry->arguments.count; i++)
        fprintf(out, "%s%s", i > 0 ? ", " : "", entry->arguments.at[i].type->text);
    fputs(") -> (", out);
    for (size_t i = 0; i < end->operands.count; i++)
        fprintf(out, "%s%s", i > 0 ? ", " : "", end->operands.at[i]->type->text);
    fputc(')', out);
    dt_ir_set_attribute(function, "function_type", dt_draft_close(&draft, function->module->arena));
    fit_attributes(function, "arg_attrs", entry->arguments.count);
    fit_attributes(function, "res_attrs", end->operands.count);
}

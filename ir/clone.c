/* Copies of a module, whole or in part. */
#include "ir/attributes.h"
#include "ir/edit.h"
#include "ir/functions.h"

struct cloner {
    struct dt_ir_module *copy;
    const struct dt_ir_value **values; /* by the original's id */
    bool keeps_all;
    struct dt_ir_functions needed; /* symbols of any kind */
};

static bool is_needed(const struct cloner *cloner, const struct dt_ir_op *op) {
    for (size_t i = 0; i < cloner->needed.count; i++)
        if (cloner->needed.at[i] == op) return true;
    return false;
}

static bool is_kept(const struct cloner *cloner, const struct dt_ir_op *op) {
    return cloner->keeps_all || !dt_ir_attribute(op, "sym_name") || is_needed(cloner, op) ||
           (op->regions.count > 0 && !dt_ir_attribute(op, "function_type")) ||
           dt_starts_with(op->name, "transform.");
}

#define COPY(arena, list) \
    ((list).at =          \
         (list).count ? dt_arena_copy(arena, (list).at, (list).count * sizeof *(list).at) : NULL)

static void map_values(struct cloner *cloner, const struct dt_ir_value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        cloner->values[values[i].id] = &values[i];
}

static struct dt_ir_op *clone_ops(struct cloner *cloner, const struct dt_ir_op *original) {
    struct dt_arena *arena = cloner->copy->arena;
    struct dt_ir_op *first = NULL, **link = &first;
    for (; original; original = original->next) {
        if (!is_kept(cloner, original)) continue;
        struct dt_ir_op *op = *link = dt_arena_copy(arena, original, sizeof *op);
        link = &op->next;
        op->next = NULL;
        op->plan = NULL;
        COPY(arena, op->operands);
        COPY(arena, op->results);
        COPY(arena, op->attributes);
        COPY(arena, op->successors);
        COPY(arena, op->regions);
        map_values(cloner, op->results.at, op->results.count);
        for (size_t r = 0; r < op->regions.count; r++) {
            COPY(arena, op->regions.at[r].blocks);
            for (size_t b = 0; b < op->regions.at[r].blocks.count; b++) {
                struct dt_ir_block *block = &op->regions.at[r].blocks.at[b];
                COPY(arena, block->arguments);
                map_values(cloner, block->arguments.at, block->arguments.count);
                block->first = clone_ops(cloner, block->first);
            }
        }
    }
    return first;
}

static struct dt_ir_module *clone(struct cloner *cloner, const struct dt_ir_module *module,
                                  struct dt_arena *arena) {
    struct dt_ir_module *copy = cloner->copy = dt_ir_module_new(arena);
    copy->resources = module->resources;
    copy->release = module->release;
    copy->lines_before = module->lines_before;
    cloner->values = dt_arena_take(arena, module->value_count * sizeof *cloner->values);
    copy->first = clone_ops(cloner, module->first);
    dt_ir_link(copy);
    for (const struct dt_ir_op *op = copy->first; op; op = dt_ir_walk(op, NULL))
        for (size_t i = 0; i < op->operands.count; i++)
            op->operands.at[i] = cloner->values[op->operands.at[i]->id];
    return copy;
}

struct dt_ir_module *dt_ir_clone(const struct dt_ir_module *module, struct dt_arena *arena) {
    return clone(&(struct cloner){.keeps_all = true}, module, arena);
}

static void need(const struct dt_ir_op *symbol, void *context) {
    struct cloner *cloner = context;
    if (!is_needed(cloner, symbol))
        *DT_APPEND(symbol->module->arena, cloner->needed.at, cloner->needed.count) = symbol;
}

struct dt_ir_module *dt_ir_slice(const struct dt_ir_op *function, struct dt_arena *arena) {
    struct cloner cloner = {0};
    need(function, &cloner);
    for (size_t i = 0; i < cloner.needed.count; i++)
        for (const struct dt_ir_op *op = cloner.needed.at[i]; op;
             op = dt_ir_walk(op, cloner.needed.at[i]))
            dt_ir_visit_references(op, need, &cloner);
    return clone(&cloner, function->module, arena);
}

/* Numbers the values of a module, and points each part at what holds it. */
#include "ir/ir.h"

#include <string.h>

struct dt_ir_module *dt_ir_module_new(struct dt_arena *arena) {
    const struct dt_ir_module module = {.arena = arena, .resources = ""};
    return dt_arena_copy(arena, &module, sizeof module);
}

static bool link_regions(struct dt_ir_op *op);

static bool link_ops(struct dt_ir_module *module, struct dt_ir_op *first, struct dt_ir_block *block,
                     struct dt_table **symbols) {
    for (struct dt_ir_op *op = first; op; op = op->next) {
        op->module = module;
        op->block = block;
        if (block) block->last = op;
        if (!link_regions(op)) return false;
        for (size_t i = 0; i < op->results.count; i++)
            op->results.at[i] =
                (struct dt_ir_value){op->results.at[i].type, op, NULL, i, module->value_count++};
        const char *symbol = op->results.count == 0 ? dt_ir_symbol(op, module->arena) : NULL;
        if (!symbol) continue;
        if (!*symbols) *symbols = DT_NEW(module->arena, struct dt_table, 1);
        dt_table_put(*symbols, symbol, op, module->arena);
    }
    return true;
}

static bool link_successors(const struct dt_ir_region *region, struct dt_arena *arena) {
    struct dt_table labels = {0};
    for (size_t b = 1; b < region->blocks.count; b++)
        dt_table_put(&labels, region->blocks.at[b].label, &region->blocks.at[b], arena);
    for (size_t b = 0; b < region->blocks.count; b++)
        for (const struct dt_ir_op *op = region->blocks.at[b].first; op; op = op->next)
            for (size_t i = 0; i < op->successors.count; i++) {
                struct dt_ir_successor *to = &op->successors.at[i];
                to->block = dt_table_find(&labels, to->label, strlen(to->label));
                if (!to->block) return false;
            }
    return true;
}

static bool link_regions(struct dt_ir_op *op) {
    struct dt_ir_module *module = op->module;
    op->first_id = module->value_count;
    op->symbols = NULL;
    for (size_t r = 0; r < op->regions.count; r++) {
        const struct dt_ir_region *region = &op->regions.at[r];
        for (size_t b = 0; b < region->blocks.count; b++) {
            struct dt_ir_block *block = &region->blocks.at[b];
            block->owner = op;
            block->last = NULL;
            block->region = r;
            for (size_t i = 0; i < block->arguments.count; i++)
                block->arguments.at[i] = (struct dt_ir_value){block->arguments.at[i].type, NULL,
                                                              block, i, module->value_count++};
            if (!link_ops(module, block->first, block, &op->symbols)) return false;
        }
        if (!link_successors(region, module->arena)) return false;
    }
    op->id_count = module->value_count - op->first_id;
    return true;
}

bool dt_ir_link(struct dt_ir_module *module) {
    module->value_count = 0;
    module->symbols = NULL;
    module->directory = NULL;
    for (const struct dt_ir_op *op = module->first; op; op = op->next)
        if (op->successors.count > 0) return false;
    return link_ops(module, module->first, NULL, &module->symbols);
}

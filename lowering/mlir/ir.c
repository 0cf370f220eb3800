#include "lowering/mlir/ir.h"

#include <string.h>

const char *dt_ir_attribute(const struct dt_ir_op *op, const char *name) {
    for (size_t i = 0; i < op->attributes.count; i++)
        if (strcmp(op->attributes.at[i].name, name) == 0) return op->attributes.at[i].text;
    return NULL;
}

const char *dt_ir_symbol(const struct dt_ir_op *op, struct dt_arena *arena) {
    const char *text = dt_ir_attribute(op, "sym_name");
    if (!text || text[0] != '"' || !text[1]) return NULL;
    return dt_arena_text(arena, text + 1, strlen(text) - 2);
}

const struct dt_ir_block *dt_ir_body(const struct dt_ir_op *op) {
    if (op->regions.count != 1 || op->regions.at[0].blocks.count != 1) return NULL;
    return op->regions.at[0].blocks.at;
}

static void collect_functions(const struct dt_ir_op *first, struct dt_ir_functions *functions,
                              struct dt_arena *arena) {
    for (const struct dt_ir_op *op = first; op; op = op->next) {
        if (op->regions.count == 0 || op->regions.at[0].blocks.count == 0) continue;
        if (dt_ir_attribute(op, "function_type"))
            *DT_APPEND(arena, functions->at, functions->count) = op;
        else
            collect_functions(op->regions.at[0].blocks.at[0].first, functions, arena);
    }
}

struct dt_ir_functions dt_ir_functions(const struct dt_ir_op *first, struct dt_arena *arena) {
    struct dt_ir_functions functions = {0};
    collect_functions(first, &functions, arena);
    return functions;
}

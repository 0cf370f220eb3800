#include "ir/ir.h"

#include "ir/scan.h"

const struct dt_ir_type *dt_ir_module_type(struct dt_ir_module *module, const char *text,
                                           size_t length) {
    const struct dt_ir_type *type = dt_table_find(&module->types, text, length);
    if (type) return type;
    type = dt_ir_type_read(text, length, module->arena);
    dt_table_put(&module->types, dt_arena_text(module->arena, text, length), type, module->arena);
    return type;
}

bool dt_ir_is(const struct dt_ir_op *op, const char *name) {
    return op && strcmp(op->name, name) == 0;
}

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

static const struct dt_ir_op *take_symbol(const struct dt_table *symbols, const char **at) {
    if (!symbols || !dt_scan_take(at, "@")) return NULL;
    const char *name = *at;
    if (dt_scan_string(at)) return dt_table_find(symbols, name + 1, (size_t)(*at - name) - 2);
    while (dt_scan_is_word(**at) || **at == '-')
        ++*at;
    return dt_table_find(symbols, name, (size_t)(*at - name));
}

const struct dt_ir_op *dt_ir_lookup(const struct dt_ir_op *from, const char *reference) {
    if (!reference) return NULL;
    const struct dt_ir_op *holder = dt_ir_parent(from);
    while (holder && !holder->symbols)
        holder = dt_ir_parent(holder);
    const struct dt_ir_op *found =
        take_symbol(holder ? holder->symbols : from->module->symbols, &reference);
    while (found && dt_scan_take(&reference, "::"))
        found = take_symbol(found->symbols, &reference);
    return found;
}

size_t dt_ir_line(const struct dt_ir_op *op) {
    const dt_wide line = (dt_wide)op->line - op->module->lines_before;
    return op->line > 0 && line > 0 ? (size_t)line : 0;
}

/* The first operation in the blocks of `owner`, from this one on. */
static const struct dt_ir_op *first_from(const struct dt_ir_op *owner, size_t region,
                                         size_t block) {
    for (; region < owner->regions.count; region++, block = 0)
        for (; block < owner->regions.at[region].blocks.count; block++)
            if (owner->regions.at[region].blocks.at[block].first)
                return owner->regions.at[region].blocks.at[block].first;
    return NULL;
}

const struct dt_ir_op *dt_ir_walk(const struct dt_ir_op *op, const struct dt_ir_op *root) {
    const struct dt_ir_op *found = first_from(op, 0, 0);
    for (; !found && op != root; op = op->block->owner) {
        if (op->next || !op->block) return op->next;
        const struct dt_ir_block *block = op->block;
        found = first_from(block->owner, block->region,
                           (size_t)(block - dt_ir_entry(block->owner, block->region)) + 1);
    }
    return found;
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

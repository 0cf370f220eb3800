#include "ir/functions.h"

#include "ir/attributes.h"
#include "ir/scan.h"

/* Made at the first question about a module's functions. */
struct dt_ir_directory {
    struct dt_ir_functions all;
    struct dt_table by_name; /* each a struct dt_ir_functions */
    struct dt_table called;  /* by name; made when it is first asked for */
    bool knows_callers;
};

bool dt_ir_is_function(const struct dt_ir_op *op) {
    return dt_ir_entry(op, 0) && dt_ir_attribute(op, "function_type") &&
           dt_ir_attribute(op, "sym_name") && !dt_starts_with(op->name, "transform.");
}

bool dt_ir_is_public(const struct dt_ir_op *symbol) {
    const char *visibility = dt_ir_attribute(symbol, "sym_visibility");
    const char *linkage = dt_ir_attribute(symbol, "linkage");
    return (!visibility || strcmp(visibility, "\"public\"") == 0) &&
           !dt_ir_has_word(linkage, "private") && !dt_ir_has_word(linkage, "internal");
}

const char *dt_ir_function_name(const struct dt_ir_op *function, struct dt_arena *arena) {
    const char *name = dt_ir_symbol(function, arena);
    for (const struct dt_ir_op *outer = dt_ir_parent(function); outer && outer->block;
         outer = dt_ir_parent(outer)) {
        const char *own = dt_ir_symbol(outer, arena);
        if (own) name = dt_arena_printf(arena, "%s::%s", own, name);
    }
    return name ? name : "";
}

static struct dt_ir_functions *named(const struct dt_ir_directory *directory, const char *name) {
    return (struct dt_ir_functions *)dt_table_find(&directory->by_name, name, strlen(name));
}

static struct dt_ir_directory *directory_of(struct dt_ir_module *module) {
    if (module->directory) return module->directory;
    struct dt_arena *arena = module->arena;
    struct dt_ir_directory *directory = module->directory =
        DT_NEW(arena, struct dt_ir_directory, 1);
    const struct dt_ir_functions all = dt_ir_functions(module->first, arena);
    for (size_t i = 0; i < all.count; i++) {
        if (!dt_ir_is_function(all.at[i])) continue;
        const char *name = dt_ir_function_name(all.at[i], arena);
        if (!named(directory, name))
            dt_table_put(&directory->by_name, name, DT_NEW(arena, struct dt_ir_functions, 1),
                         arena);
        struct dt_ir_functions *namesakes = named(directory, name);
        *DT_APPEND(arena, namesakes->at, namesakes->count) = all.at[i];
        *DT_APPEND(arena, directory->all.at, directory->all.count) = all.at[i];
    }
    return directory;
}

struct dt_ir_functions dt_ir_module_functions(struct dt_ir_module *module) {
    return directory_of(module)->all;
}

const struct dt_ir_op *dt_ir_find_function(struct dt_ir_module *module, const char *name,
                                           size_t place) {
    const struct dt_ir_directory *directory = directory_of(module);
    if (!name) {
        for (size_t i = 0; i < directory->all.count; i++)
            if (dt_ir_is_public(directory->all.at[i])) return directory->all.at[i];
        return directory->all.count > 0 ? directory->all.at[0] : NULL;
    }
    const struct dt_ir_functions *namesakes = named(directory, name);
    if (!namesakes) return NULL;
    const bool goes_by_place = namesakes->count > 1 && place > 0 && place <= directory->all.count;
    return goes_by_place ? directory->all.at[place - 1] : namesakes->at[0];
}

const struct dt_ir_op *dt_ir_counterpart(const struct dt_ir_op *function,
                                         struct dt_ir_module *other) {
    const char *name = dt_ir_function_name(function, other->arena);
    const struct dt_ir_functions *own = named(directory_of(function->module), name);
    const struct dt_ir_functions *theirs = named(directory_of(other), name);
    for (size_t i = 0; own && theirs && own->count == theirs->count && i < own->count; i++)
        if (own->at[i] == function) return theirs->at[i];
    return NULL;
}

void dt_ir_visit_references(const struct dt_ir_op *op,
                            void (*visit)(const struct dt_ir_op *symbol, void *context),
                            void *context) {
    for (size_t i = 0; i < op->attributes.count; i++)
        for (const char *at = op->attributes.at[i].text; (at = strchr(at, '@')); at++) {
            const struct dt_ir_op *symbol = dt_ir_lookup(op, at);
            if (symbol) visit(symbol, context);
        }
}

struct caller {
    const struct dt_ir_op *function;
    struct dt_table *called;
};

static void note_call(const struct dt_ir_op *symbol, void *context) {
    const struct caller *caller = context;
    struct dt_arena *arena = symbol->module->arena;
    if (symbol != caller->function)
        dt_table_put(caller->called, dt_ir_function_name(symbol, arena), symbol, arena);
}

bool dt_ir_has_callers(const struct dt_ir_op *function) {
    struct dt_ir_directory *directory = directory_of(function->module);
    for (size_t i = 0; !directory->knows_callers && i < directory->all.count; i++) {
        struct caller caller = {directory->all.at[i], &directory->called};
        for (const struct dt_ir_op *op = caller.function; op; op = dt_ir_walk(op, caller.function))
            dt_ir_visit_references(op, note_call, &caller);
    }
    directory->knows_callers = true;
    const char *name = dt_ir_function_name(function, function->module->arena);
    return dt_table_find(&directory->called, name, strlen(name)) != NULL;
}

static const void *read_result_types(const char *text, struct dt_ir_module *module) {
    struct dt_ir_types *types = DT_NEW(module->arena, struct dt_ir_types, 1);
    struct dt_words names = {1, &text};
    if (dt_scan_take(&text, "!llvm.func<")) {
        const char *end = text;
        dt_scan_until(&end, " ");
        text = dt_arena_text(module->arena, text, (size_t)(end - text));
        names.count = strcmp(text, "void") != 0;
    } else if (dt_scan_until(&text, "-") && dt_scan_take(&text, "-> ") && *text == '(') {
        dt_ir_list(text, &names, module->arena);
    }
    for (size_t i = 0; i < names.count; i++)
        *DT_APPEND(module->arena, types->at, types->count) =
            dt_ir_module_type(module, names.at[i], strlen(names.at[i]));
    return types;
}

struct dt_ir_types dt_ir_result_types(const struct dt_ir_op *function) {
    const struct dt_ir_types *types = dt_ir_op_read(function, "function_type", read_result_types);
    return types ? *types : (struct dt_ir_types){0};
}

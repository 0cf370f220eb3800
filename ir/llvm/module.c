/* A module of LLVM IR: its globals and its functions, in which phis become arguments of blocks. */
#include "core/draft.h"
#include "ir/llvm/reader.h"

struct phi {
    const char *name;
    const char *incoming; /* the text of its pairs */
    size_t line;
};

struct block {
    struct dt_ir_block made;
    DT_LIST(struct phi) phis;
};

struct function {
    struct dt_llvm_reader *reader;
    DT_LIST(struct block *) blocks;
    struct dt_table labels;
};

static void skip_line(struct dt_llvm_reader *reader) {
    reader->at += strcspn(reader->at, "\n");
}

static const char *quoted(struct dt_llvm_reader *reader, const char *name) {
    return *name == '"' ? name : dt_arena_printf(reader->arena, "\"%s\"", name);
}

static void define(struct dt_llvm_reader *reader, const char *name,
                   const struct dt_ir_value *value) {
    if (!value) dt_llvm_fail(reader, "an instruction that gives a value");
    if (dt_table_find(&reader->locals, name, strlen(name)))
        dt_llvm_fail(reader, "a name that is not yet defined");
    dt_table_put(&reader->locals, name, value, reader->arena);
}

/* ---- Blocks ---- */

static struct block *add_block(struct function *function, const char *name) {
    struct dt_llvm_reader *reader = function->reader;
    struct block *block = DT_NEW(reader->arena, struct block, 1);
    *DT_APPEND(reader->arena, function->blocks.at, function->blocks.count) = block;
    block->made.label = dt_arena_printf(reader->arena, "^%s", name);
    reader->link = &block->made.first;
    return block;
}

/* NULL if no label is next. */
static const char *take_label(struct dt_llvm_reader *reader) {
    dt_llvm_next_statement(reader);
    const char *start = reader->at;
    if (*start != '"' && !dt_scan_is_word(*start)) return NULL;
    const char *name = dt_llvm_word(reader);
    if (dt_llvm_take(reader, ":")) return name;
    reader->at = start;
    return NULL;
}

/* `%name =`, or NULL. */
static const char *take_result(struct dt_llvm_reader *reader) {
    if (!dt_llvm_take(reader, "%")) return NULL;
    const char *name = dt_llvm_word(reader);
    dt_llvm_expect(reader, "=");
    return name;
}

static void read_phis(struct dt_llvm_reader *reader, struct block *block) {
    struct dt_ir_block *made = &block->made;
    for (;; skip_line(reader)) {
        dt_llvm_next_statement(reader);
        const char *start = reader->at, *name = take_result(reader);
        if (!name || !dt_llvm_take(reader, "phi")) {
            reader->at = start;
            break;
        }
        dt_llvm_attributes(reader);
        *DT_APPEND(reader->arena, made->arguments.at, made->arguments.count) =
            (struct dt_ir_value){dt_llvm_type(reader)};
        *DT_APPEND(reader->arena, block->phis.at, block->phis.count) =
            (struct phi){name, reader->at, reader->line};
    }
    for (size_t i = 0; i < block->phis.count; i++)
        define(reader, block->phis.at[i].name, &made->arguments.at[i]);
}

/* The entry block is open. */
static void read_blocks(struct function *function) {
    struct dt_llvm_reader *reader = function->reader;
    for (;;) {
        const char *label = take_label(reader);
        if (label) {
            read_phis(reader, add_block(function, label));
        } else if (dt_llvm_take(reader, "}")) {
            return;
        } else if (dt_llvm_peek(reader) == '#') { /* a debug record */
            skip_line(reader);
        } else {
            const char *name = take_result(reader);
            const struct dt_ir_value *value = dt_llvm_instruction(reader);
            if (name) define(reader, name, value);
        }
    }
}

static const struct dt_ir_value *incoming_value(struct dt_llvm_reader *reader,
                                                const struct phi *phi,
                                                const struct dt_ir_type *type, const char *label) {
    reader->at = phi->incoming;
    reader->line = phi->line;
    do {
        if (!dt_llvm_take(reader, "[")) break;
        const char *value = reader->at;
        dt_scan_until(&reader->at, ",");
        dt_llvm_expect(reader, ",");
        dt_llvm_expect(reader, "%");
        if (strcmp(dt_llvm_word(reader), label + 1) == 0) {
            reader->at = value;
            return dt_llvm_value(reader, type);
        }
        dt_llvm_expect(reader, "]");
    } while (dt_llvm_take(reader, ","));
    dt_llvm_fail(reader, "a value for each block that leads here");
}

/* Gives a block's terminator the values that the phis of its successors take from it. */
static void pass_values(struct function *function, struct block *from) {
    struct dt_llvm_reader *reader = function->reader;
    if (!from->made.first) dt_llvm_fail(reader, "an instruction in each block");
    for (reader->link = &from->made.first; (*reader->link)->next;)
        reader->link = &(*reader->link)->next;
    struct dt_ir_op *branch = *reader->link;
    size_t counts[2] = {0};
    const char *each = "array<i32";
    for (size_t s = 0; s < branch->successors.count; s++) {
        const char *label = branch->successors.at[s].label;
        const struct block *to = dt_table_find(&function->labels, label, strlen(label));
        if (!to) dt_llvm_fail(reader, "a block for each label in the function");
        for (size_t i = 0; i < to->phis.count; i++)
            dt_llvm_add_operand(reader, branch,
                                incoming_value(reader, &to->phis.at[i],
                                               to->made.arguments.at[i].type, from->made.label));
        counts[s > 0] += to->phis.count;
        if (s > 0 && dt_ir_is(branch, "llvm.switch"))
            each =
                dt_arena_printf(reader->arena, "%s%c %zu", each, s > 1 ? ',' : ':', to->phis.count);
    }
    if (dt_ir_is(branch, "llvm.switch"))
        dt_llvm_add_attribute(reader, branch, "case_operand_segments",
                              dt_arena_printf(reader->arena, "%s>", each));
    if (branch->successors.count > 0 && !dt_ir_is(branch, "llvm.br"))
        dt_llvm_add_attribute(
            reader, branch, "operandSegmentSizes",
            dt_arena_printf(reader->arena, "array<i32: 1, %zu, %zu>", counts[0], counts[1]));
}

static void connect(struct function *function) {
    struct dt_llvm_reader *reader = function->reader;
    const char *end = reader->at;
    const size_t line = reader->line;
    for (size_t b = 1; b < function->blocks.count; b++)
        dt_table_put(&function->labels, function->blocks.at[b]->made.label, function->blocks.at[b],
                     reader->arena);
    for (size_t b = 0; b < function->blocks.count; b++) {
        reader->at = end;
        pass_values(function, function->blocks.at[b]);
        for (struct dt_ir_op *op = function->blocks.at[b]->made.first; op; op = op->next)
            dt_llvm_resolve(reader, op);
    }
    reader->at = end;
    reader->line = line;
}

/* ---- Functions and globals ---- */

/* Defines them in the entry block. Returns the first number that names none. */
static size_t read_parameters(struct dt_llvm_reader *reader, struct dt_ir_block *entry) {
    DT_LIST(struct dt_llvm_promises) promises = {0};
    DT_LIST(const char *) names = {0};
    size_t unnamed = 0;
    dt_llvm_expect(reader, "(");
    for (dt_llvm_next_statement(reader); !dt_llvm_take(reader, ")");
         dt_llvm_next_statement(reader)) {
        if (names.count > 0) dt_llvm_expect(reader, ",");
        dt_llvm_next_statement(reader);
        if (dt_llvm_take(reader, "...")) continue;
        *DT_APPEND(reader->arena, entry->arguments.at, entry->arguments.count) =
            (struct dt_ir_value){dt_llvm_type(reader)};
        *DT_APPEND(reader->arena, promises.at, promises.count) = dt_llvm_attributes(reader);
        dt_scan_until(&reader->at, "%,"); /* attributes in quotes */
        const char *name = dt_llvm_take(reader, "%")
                               ? dt_llvm_word(reader)
                               : dt_arena_printf(reader->arena, "%zu", unnamed);
        unnamed += dt_scan_is_digit(*name);
        *DT_APPEND(reader->arena, names.at, names.count) = name;
    }
    for (size_t i = 0; i < names.count; i++)
        define(reader, names.at[i],
               dt_llvm_promised(reader, &entry->arguments.at[i], &promises.at[i]));
    return unnamed;
}

static const char *function_type(struct dt_llvm_reader *reader, const struct dt_ir_type *result,
                                 const struct dt_ir_block *entry) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    fprintf(out, "!llvm.func<%s (", dt_llvm_is_void(result) ? "void" : result->text);
    for (size_t i = 0; i < entry->arguments.count; i++)
        fprintf(out, "%s%s", i > 0 ? ", " : "", entry->arguments.at[i].type->text);
    fputs(")>", out);
    return dt_draft_close(&draft, reader->arena);
}

static void read_function(struct dt_llvm_reader *reader) {
    struct dt_ir_op *op = dt_llvm_emit(reader, "llvm.func", NULL, 0, NULL);
    const char *start = reader->at;
    if (dt_llvm_attributes(reader).is_kernel)
        dt_llvm_add_attribute(reader, op, "CConv",
                              memmem(start, (size_t)(reader->at - start), "ptx_", 4)
                                  ? "#llvm.cconv<ptx_kernelcc>"
                                  : "#llvm.cconv<amdgpu_kernelcc>");
    const struct dt_ir_type *result = dt_llvm_type(reader);
    dt_llvm_expect(reader, "@");
    dt_llvm_add_attribute(reader, op, "sym_name", quoted(reader, dt_llvm_word(reader)));

    struct function function = {reader};
    struct dt_ir_op **numbers = DT_NEW(reader->arena, struct dt_ir_op *, 1);
    reader->locals = reader->numbers = (struct dt_table){0};
    reader->numbers_link = numbers;
    struct dt_ir_block *entry = &add_block(&function, "")->made;
    const size_t unnamed = read_parameters(reader, entry);
    dt_llvm_add_attribute(reader, op, "function_type", function_type(reader, result, entry));
    dt_scan_until(&reader->at, "{");
    dt_llvm_expect(reader, "{");
    const char *label = take_label(reader);
    entry->label = label ? dt_arena_printf(reader->arena, "^%s", label)
                         : dt_arena_printf(reader->arena, "^%zu", unnamed);
    read_blocks(&function);
    connect(&function);
    *reader->numbers_link = entry->first;
    entry->first = *numbers;

    struct dt_ir_region *body = DT_APPEND(reader->arena, op->regions.at, op->regions.count);
    *body = (struct dt_ir_region){0};
    for (size_t b = 0; b < function.blocks.count; b++)
        *DT_APPEND(reader->arena, body->blocks.at, body->blocks.count) =
            function.blocks.at[b]->made;
    reader->link = &op->next;
}

/* From after the `@`. An alias is left out, so that a use of it is not modelled. */
static void read_global(struct dt_llvm_reader *reader) {
    const char *name = dt_llvm_word(reader);
    dt_llvm_expect(reader, "=");
    int64_t space = 0;
    bool is_external = false;
    int kind;
    while ((kind = dt_llvm_take_one_of(reader, "global constant alias ifunc ")) < 0) {
        const char *word = dt_llvm_word(reader);
        is_external |= strncmp(word, "extern", strlen("extern")) == 0 && !strchr(word, 'y');
        if (!dt_llvm_take(reader, "(")) continue;
        if (strcmp(word, "addrspace") == 0) space = dt_llvm_number(reader);
        dt_scan_until(&reader->at, "");
        dt_llvm_expect(reader, ")");
    }
    if (kind > 1) return;
    const struct dt_ir_type *type = dt_llvm_type(reader);
    struct dt_ir_op *op = dt_llvm_emit(reader, "llvm.mlir.global", NULL, 0, NULL);
    dt_llvm_add_attribute(reader, op, "sym_name", quoted(reader, name));
    dt_llvm_add_attribute(reader, op, "global_type", type->text);
    dt_llvm_add_number(reader, op, "addr_space", space);
    if (kind == 1) dt_llvm_add_attribute(reader, op, "constant", "unit");
    if (is_external || dt_llvm_take_one_of(reader, "undef poison ") >= 0) return;
    const char *value = dt_llvm_numbers(reader, type);
    dt_llvm_add_attribute(reader, op, "value", value ? value : "#llvm.unread");
}

/* Named types and metadata may be used before the line that defines them. */
static void find_definitions(struct dt_llvm_reader *reader) {
    for (const char *at = reader->text; *at; at += *at == '\n') {
        const size_t length = strcspn(at, "\n");
        const char *equals = *at == '%' || *at == '!' ? memmem(at, length, " = ", 3) : NULL;
        if (equals && (equals[3] == 't' || (equals[3] == '!' && equals[4] == '{')))
            dt_table_put(&reader->definitions,
                         dt_arena_text(reader->arena, at, (size_t)(equals - at)), equals + 3,
                         reader->arena);
        at += length;
    }
}

static void read_module(struct dt_llvm_reader *reader) {
    find_definitions(reader);
    for (dt_llvm_next_statement(reader); *reader->at; dt_llvm_next_statement(reader)) {
        if (dt_llvm_take(reader, "define")) {
            read_function(reader);
            continue;
        }
        if (dt_llvm_take(reader, "@"))
            read_global(reader);
        else if (!strchr("%!$^", *reader->at) &&
                 dt_llvm_take_one_of(reader, "declare attributes target source_filename module "
                                             "uselistorder ") < 0)
            dt_llvm_fail(reader, "a definition or a declaration");
        skip_line(reader);
    }
    if (!dt_ir_link(reader->module)) dt_llvm_fail(reader, "a block for each label");
}

static bool try_reading(struct dt_llvm_reader *reader) {
    if (_setjmp(reader->exit) != 0) return false;
    read_module(reader);
    return true;
}

struct dt_ir_module *dt_ir_parse_llvm(const char *text, struct dt_arena *arena,
                                      struct dt_error *error) {
    struct dt_ir_module *module = dt_ir_module_new(arena);
    struct dt_llvm_reader reader = {
        text, text, .line = 1, .arena = arena, .module = module, .link = &module->first};
    if (try_reading(&reader)) return module;
    size_t line = 1;
    for (const char *at = text; *at && at != reader.at; at++)
        line += *at == '\n';
    dt_error_set(error, "line %zu: expected %s", line, reader.expected);
    return NULL;
}

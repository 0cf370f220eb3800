/* The reader of MLIR's generic form. */
#include "ir/ir.h"
#include "ir/scan.h"

#include "core/draft.h"

enum { BUCKET_COUNT = 1024, MAX_RESULTS = 1 << 16, MAX_EXPANDED_BYTES = 64 << 20 };

struct name {
    const char *text;
    size_t length;
};

/* `%5`, or all the values of `%5:2`. */
struct definition {
    struct name name;
    const struct dt_ir_value *values;
    size_t count;
    struct definition *shadowed; /* in the same bucket */
    struct definition *earlier;  /* in the order of definition */
};

struct use {
    struct name name;
    size_t position;
    const struct dt_ir_value **slot;
};

struct parser {
    const char *at;
    const char *expected; /* what was not found at `at` */
    struct dt_arena *arena;
    struct dt_ir_module *module;
    size_t depth;
    struct dt_table aliases;
    size_t expanded_bytes;
    struct definition *latest, *buckets[BUCKET_COUNT];
    DT_LIST(struct use) pending; /* uses that came before their definitions */
};

static bool fail(struct parser *parser, const char *expected) {
    parser->expected = expected;
    return false;
}

static bool take(struct parser *parser, const char *token) {
    return dt_scan_take(&parser->at, token);
}

static bool expect(struct parser *parser, const char *token) {
    return take(parser, token) || fail(parser, token);
}

static char peek(struct parser *parser) {
    dt_scan_space(&parser->at);
    while (parser->at[0] == '/' && parser->at[1] == '/') {
        parser->at += strcspn(parser->at, "\n");
        dt_scan_space(&parser->at);
    }
    return *parser->at;
}

/* ---- Names of values ---- */

static struct definition **bucket_of(struct parser *parser, struct name name) {
    size_t hash = 0;
    for (size_t i = 0; i < name.length; i++)
        hash = hash * 11 + (unsigned char)name.text[i];
    return &parser->buckets[hash % BUCKET_COUNT];
}

static void define(struct parser *parser, struct name name, const struct dt_ir_value *values,
                   size_t count) {
    struct definition **bucket = bucket_of(parser, name);
    struct definition *definition = dt_arena_take(parser->arena, sizeof *definition);
    *definition = (struct definition){name, values, count, *bucket, parser->latest};
    *bucket = parser->latest = definition;
}

static bool resolve(struct parser *parser, const struct use *use) {
    for (const struct definition *known = *bucket_of(parser, use->name); known;
         known = known->shadowed) {
        if (known->name.length != use->name.length ||
            memcmp(known->name.text, use->name.text, use->name.length) != 0)
            continue;
        if (use->position >= known->count) return false;
        *use->slot = &known->values[use->position];
        return true;
    }
    return false;
}

/* Uses that are still unknown are left to the region around this one. */
static void leave_scope(struct parser *parser, const struct definition *outer, size_t first_use) {
    size_t kept = first_use;
    for (size_t i = first_use; i < parser->pending.count; i++)
        if (!resolve(parser, &parser->pending.at[i]))
            parser->pending.at[kept++] = parser->pending.at[i];
    parser->pending.count = kept;
    for (; parser->latest != outer; parser->latest = parser->latest->earlier)
        *bucket_of(parser, parser->latest->name) = parser->latest->shadowed;
}

/* ---- Parts of an operation ---- */

static bool parse_name(struct parser *parser, char sigil, struct name *name) {
    if (peek(parser) != sigil) return fail(parser, sigil == '%' ? "a value" : "a block");
    name->text = parser->at++;
    while (dt_scan_is_word(*parser->at) || *parser->at == '-')
        parser->at++;
    name->length = (size_t)(parser->at - name->text);
    return true;
}

static bool parse_label(struct parser *parser, const char **label) {
    struct name name;
    if (!parse_name(parser, '^', &name)) return false;
    *label = dt_arena_text(parser->arena, name.text, name.length);
    return true;
}

static bool parse_count(struct parser *parser, size_t *count) {
    dt_wide number;
    if (!dt_scan_number(&parser->at, &number) || number < 0 || number > MAX_RESULTS)
        return fail(parser, "a count of results");
    *count = (size_t)number;
    return true;
}

/* Each `#name` or `!name` that the file defines gives way to its text. */
static struct name expand_aliases(struct parser *parser, struct name text) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    for (const char *at = text.text, *end = at + text.length, *next; at < end; at = next) {
        const char *meaning = NULL;
        next = at;
        if (!dt_scan_string(&next)) next++;
        if (*at == '#' || *at == '!') {
            while (dt_scan_is_word(*next))
                next++;
            meaning = dt_table_find(&parser->aliases, at, (size_t)(next - at));
        }
        if (meaning) parser->expanded_bytes += strlen(meaning);
        if (meaning && parser->expanded_bytes <= MAX_EXPANDED_BYTES)
            fputs(meaning, out);
        else
            fwrite(at, 1, (size_t)(next - at), out);
    }
    const char *expanded = dt_draft_close(&draft, parser->arena);
    return (struct name){expanded, draft.bytes};
}

static bool parse_span(struct parser *parser, const char *stops, struct name *span) {
    dt_scan_space(&parser->at);
    span->text = parser->at;
    if (!dt_scan_until(&parser->at, stops) || parser->at == span->text)
        return fail(parser, "a type or an attribute");
    span->length = (size_t)(parser->at - span->text);
    if (parser->aliases.count > 0 &&
        (memchr(span->text, '#', span->length) || memchr(span->text, '!', span->length)))
        *span = expand_aliases(parser, *span);
    return parser->expanded_bytes <= MAX_EXPANDED_BYTES ||
           fail(parser, "aliases that stand for less text");
}

static bool parse_text(struct parser *parser, const char *stops, const char **text) {
    struct name span;
    if (!parse_span(parser, stops, &span)) return false;
    *text = dt_arena_text(parser->arena, span.text, span.length);
    return true;
}

/* A block's argument has its location after its type. */
static bool parse_type(struct parser *parser, const char *stops, const struct dt_ir_type **type) {
    struct name span;
    if (!parse_span(parser, stops, &span)) return false;
    const char *location = memmem(span.text, span.length, " loc(", strlen(" loc("));
    *type = dt_ir_module_type(parser->module, span.text,
                              location ? (size_t)(location - span.text) : span.length);
    return true;
}

static bool parse_quoted(struct parser *parser, const char **text) {
    dt_scan_space(&parser->at);
    const char *start = parser->at;
    if (!dt_scan_string(&parser->at)) return fail(parser, "a name in quotes");
    *text = dt_arena_text(parser->arena, start + 1, (size_t)(parser->at - start) - 2);
    return true;
}

/* Passes over the rest of something in parentheses. */
static bool skip_to_close(struct parser *parser) {
    return (dt_scan_until(&parser->at, "") || fail(parser, ")")) && expect(parser, ")");
}

static bool parse_operands(struct parser *parser, struct dt_ir_op *op) {
    if (!expect(parser, "(")) return false;
    size_t room = 0;
    for (const char *at = parser->at; *at && *at != ')'; at++)
        room += *at == '%';
    op->operands.at = DT_NEW(parser->arena, const struct dt_ir_value *, room);
    while (op->operands.count < room) {
        if (op->operands.count > 0 && !expect(parser, ",")) return false;
        struct use use = {.slot = &op->operands.at[op->operands.count++]};
        if (!parse_name(parser, '%', &use.name)) return false;
        if (take(parser, "#") && !parse_count(parser, &use.position)) return false;
        if (!resolve(parser, &use))
            *DT_APPEND(parser->arena, parser->pending.at, parser->pending.count) = use;
    }
    return expect(parser, ")");
}

static bool parse_successors(struct parser *parser, struct dt_ir_op *op) {
    do {
        struct dt_ir_successor *successor =
            DT_APPEND(parser->arena, op->successors.at, op->successors.count);
        if (!parse_label(parser, &successor->label)) return false;
    } while (take(parser, ","));
    return expect(parser, "]");
}

static bool parse_attributes(struct parser *parser, struct dt_ir_op *op, bool are_properties) {
    if (take(parser, "}")) return true;
    do {
        struct dt_ir_attribute *attribute =
            DT_APPEND(parser->arena, op->attributes.at, op->attributes.count);
        *attribute = (struct dt_ir_attribute){.text = "unit", .is_property = are_properties};
        if (!(peek(parser) == '"' ? parse_quoted(parser, &attribute->name)
                                  : parse_text(parser, " ,=", &attribute->name)))
            return false;
        if (take(parser, "=") && !parse_text(parser, ",", &attribute->text)) return false;
    } while (take(parser, ","));
    return expect(parser, "}");
}

static bool parse_properties(struct parser *parser, struct dt_ir_op *op) {
    if (!(take(parser, "{") ? parse_attributes(parser, op, true)
                            : parse_text(parser, "", &op->other_properties)))
        return false;
    return expect(parser, ">");
}

static bool parse_result_type(struct parser *parser, struct dt_ir_op *op, const char *stops) {
    struct dt_ir_value *result = DT_APPEND(parser->arena, op->results.at, op->results.count);
    return parse_type(parser, stops, &result->type);
}

static bool parse_signature(struct parser *parser, struct dt_ir_op *op) {
    if (!expect(parser, ":") || !expect(parser, "(") || !skip_to_close(parser) ||
        !expect(parser, "->"))
        return false;
    if (!take(parser, "(")) return parse_result_type(parser, op, " \r\n");
    if (take(parser, ")")) return true;
    do {
        if (!parse_result_type(parser, op, ",")) return false;
    } while (take(parser, ","));
    return expect(parser, ")");
}

/* ---- Operations, blocks and regions ---- */

static bool parse_ops(struct parser *parser, struct dt_ir_op **link);

static bool parse_block_arguments(struct parser *parser, struct dt_ir_block *block) {
    DT_LIST(struct name) names = {0};
    do {
        struct dt_ir_value *argument =
            DT_APPEND(parser->arena, block->arguments.at, block->arguments.count);
        if (!parse_name(parser, '%', DT_APPEND(parser->arena, names.at, names.count)) ||
            !expect(parser, ":") || !parse_type(parser, ",", &argument->type))
            return false;
    } while (take(parser, ","));
    for (size_t i = 0; i < names.count; i++)
        define(parser, names.at[i], &block->arguments.at[i], 1);
    return expect(parser, ")");
}

static bool parse_block(struct parser *parser, struct dt_ir_block *block) {
    *block = (struct dt_ir_block){.label = ""};
    if (peek(parser) == '^') {
        if (!parse_label(parser, &block->label)) return false;
        if (take(parser, "(") && !parse_block_arguments(parser, block)) return false;
        if (!expect(parser, ":")) return false;
    }
    return parse_ops(parser, &block->first);
}

static bool parse_region(struct parser *parser, struct dt_ir_region *region) {
    *region = (struct dt_ir_region){0};
    if (!expect(parser, "{")) return false;
    if (++parser->depth > DT_MAX_NESTING) return fail(parser, "regions nested less deeply");
    const struct definition *outer = parser->latest;
    size_t first_use = parser->pending.count;
    for (bool more = peek(parser) != '}'; more; more = peek(parser) == '^')
        if (!parse_block(parser, DT_APPEND(parser->arena, region->blocks.at, region->blocks.count)))
            return false;
    leave_scope(parser, outer, first_use);
    parser->depth--;
    return expect(parser, "}");
}

static bool parse_regions(struct parser *parser, struct dt_ir_op *op) {
    do {
        if (!parse_region(parser, DT_APPEND(parser->arena, op->regions.at, op->regions.count)))
            return false;
    } while (take(parser, ","));
    return expect(parser, ")");
}

/* Reads `%a, %b:2 =`, and defines the names if `op` is given. */
static bool parse_result_names(struct parser *parser, const struct dt_ir_op *op) {
    size_t total = 0;
    if (peek(parser) == '%') {
        do {
            struct name name;
            size_t count = 1;
            if (!parse_name(parser, '%', &name)) return false;
            if (take(parser, ":") && !parse_count(parser, &count)) return false;
            if (op && count > 0 && total + count <= op->results.count)
                define(parser, name, op->results.at + total, count);
            total += count;
        } while (take(parser, ","));
        if (!expect(parser, "=")) return false;
    }
    return !op || total == op->results.count || fail(parser, "a name for each result");
}

static bool parse_location(struct parser *parser, struct dt_ir_op *op) {
    const char *start = parser->at;
    if (!skip_to_close(parser)) return false;
    op->line = dt_scan_input_line(start, (size_t)(parser->at - start));
    return true;
}

static bool parse_op(struct parser *parser, struct dt_ir_op *op) {
    const char *start = parser->at;
    if (!parse_result_names(parser, NULL) || !parse_quoted(parser, &op->name) ||
        !parse_operands(parser, op))
        return false;
    if (take(parser, "[") && !parse_successors(parser, op)) return false;
    if (take(parser, "<") && !parse_properties(parser, op)) return false;
    if (take(parser, "(") && !parse_regions(parser, op)) return false;
    if (take(parser, "{") && !parse_attributes(parser, op, false)) return false;
    if (!parse_signature(parser, op)) return false;
    if (take(parser, "loc(") && !parse_location(parser, op)) return false;

    /* The results' names come first in the text, but their values exist only now. */
    const char *end = parser->at;
    parser->at = start;
    if (!parse_result_names(parser, op)) return false;
    parser->at = end;
    return true;
}

static bool parse_ops(struct parser *parser, struct dt_ir_op **link) {
    while (peek(parser) == '%' || *parser->at == '"') {
        struct dt_ir_op *op = DT_NEW(parser->arena, struct dt_ir_op, 1);
        if (!parse_op(parser, op)) return false;
        *link = op;
        link = &op->next;
    }
    return true;
}

/* `#name = TEXT`, a line each. */
static bool parse_aliases(struct parser *parser) {
    while (peek(parser) == '#' || *parser->at == '!') {
        struct name name;
        const char *text;
        if (!parse_name(parser, *parser->at, &name) || !expect(parser, "=") ||
            !parse_text(parser, "\r\n", &text))
            return false;
        dt_table_put(&parser->aliases, dt_arena_text(parser->arena, name.text, name.length), text,
                     parser->arena);
    }
    return true;
}

static bool parse_file(struct parser *parser) {
    if (!parse_aliases(parser) || !parse_ops(parser, &parser->module->first) ||
        !parse_aliases(parser))
        return false;
    const char *rest = parser->at;
    if (*rest && !take(parser, "{-#")) return fail(parser, "an operation in generic form");
    parser->module->resources = dt_arena_text(parser->arena, rest, strlen(rest));
    leave_scope(parser, NULL, 0);
    if (parser->pending.count == 0)
        return dt_ir_link(parser->module) || fail(parser, "a block for each successor");
    parser->at = parser->pending.at[0].name.text;
    return fail(parser, "a value that is defined");
}

struct dt_ir_module *dt_ir_parse(const char *text, struct dt_arena *arena, struct dt_error *error) {
    struct parser parser = {.at = text, .arena = arena, .module = dt_ir_module_new(arena)};
    if (parse_file(&parser)) return parser.module;
    size_t line = 1;
    for (const char *at = text; at < parser.at; at++)
        line += *at == '\n';
    dt_error_set(error, "line %zu: expected %s", line, parser.expected);
    error->is_past_limit = parser.depth > DT_MAX_NESTING;
    return NULL;
}

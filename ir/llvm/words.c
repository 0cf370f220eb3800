/* The words of LLVM IR, its types and its attributes. */
#include "ir/llvm/reader.h"

void dt_llvm_fail(struct dt_llvm_reader *reader, const char *expected) {
    reader->expected = expected;
    _longjmp(reader->exit, 1);
}

char dt_llvm_peek(struct dt_llvm_reader *reader) {
    for (const char *end;; reader->at = end + strlen("*/")) {
        while (*reader->at == ' ' || *reader->at == '\t' || *reader->at == '\r')
            reader->at++;
        if (reader->at[0] != '/' || reader->at[1] != '*' || !(end = strstr(reader->at + 2, "*/")))
            return *reader->at;
    }
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (dt_scan_is_word(at[length]) || at[length] == '-')
        length++;
    return length;
}

bool dt_llvm_take(struct dt_llvm_reader *reader, const char *token) {
    if (dt_llvm_peek(reader) != *token) return false;
    const size_t length = strlen(token);
    if (strncmp(reader->at, token, length) != 0 ||
        (dt_scan_is_word(token[length - 1]) && dt_scan_is_word(reader->at[length])))
        return false;
    reader->at += length;
    return true;
}

void dt_llvm_expect(struct dt_llvm_reader *reader, const char *token) {
    if (!dt_llvm_take(reader, token)) dt_llvm_fail(reader, token);
}

static int place_among(const char *at, const char *words) {
    const size_t length = word_length(at);
    for (int place = 0; *words && length > 0; words = strchr(words, ' ') + 1, place++)
        if (*words == *at && strncmp(words, at, length) == 0 && words[length] == ' ') return place;
    return -1;
}

int dt_llvm_take_one_of(struct dt_llvm_reader *reader, const char *words) {
    dt_llvm_peek(reader);
    const int place = place_among(reader->at, words);
    if (place >= 0) reader->at += word_length(reader->at);
    return place;
}

const char *dt_llvm_word(struct dt_llvm_reader *reader) {
    dt_llvm_peek(reader);
    const char *start = reader->at;
    if (!dt_scan_string(&reader->at)) reader->at += word_length(start);
    if (reader->at == start) dt_llvm_fail(reader, "a name");
    return dt_arena_text(reader->arena, start, (size_t)(reader->at - start));
}

int64_t dt_llvm_number(struct dt_llvm_reader *reader) {
    dt_wide number;
    if (dt_llvm_peek(reader) == '\n' || !dt_scan_number(&reader->at, &number))
        dt_llvm_fail(reader, "a number");
    return (int64_t)number;
}

void dt_llvm_next_statement(struct dt_llvm_reader *reader) {
    while (dt_llvm_peek(reader) == '\n' || *reader->at == ';') {
        reader->at += strcspn(reader->at, "\n");
        reader->line += *reader->at == '\n';
        reader->at += *reader->at == '\n';
    }
}

void dt_llvm_descend(struct dt_llvm_reader *reader) {
    if (++reader->depth > DT_MAX_NESTING) dt_llvm_fail(reader, "less nesting");
}

/* From an opening bracket to just past the one that closes it. */
static void skip_brackets(struct dt_llvm_reader *reader) {
    reader->at += *reader->at != 0;
    if (!dt_scan_until(&reader->at, "") || !*reader->at) dt_llvm_fail(reader, "a closing bracket");
    reader->at++;
}

/* ---- Types ---- */

enum { MAX_TYPE_BYTES = 1 << 16, RESOURCE_SPACE = 8 };

static const char plain_types[] = "half bfloat float double ptr void fp128 x86_fp80 ppc_fp128 "
                                  "metadata token label ";

const struct dt_ir_type *dt_llvm_type_named(struct dt_llvm_reader *reader, const char *mlir) {
    if (strlen(mlir) > MAX_TYPE_BYTES) dt_llvm_fail(reader, "a smaller type");
    return dt_ir_module_type(reader->module, mlir, strlen(mlir));
}

bool dt_llvm_is_void(const struct dt_ir_type *type) {
    return type->container == DT_IR_OPAQUE && strcmp(type->text, "!llvm.void") == 0;
}

const struct dt_ir_type *dt_llvm_truth_type(struct dt_llvm_reader *reader,
                                            const struct dt_ir_type *like) {
    if (like->container != DT_IR_VECTOR) return dt_llvm_type_named(reader, "i1");
    return dt_llvm_type_named(
        reader, dt_arena_printf(reader->arena, "vector<%" PRId64 "xi1>", like->shape.at[0]));
}

static const char *read_fields(struct dt_llvm_reader *reader) {
    const char *fields = "";
    while (!dt_llvm_take(reader, "}")) {
        if (*fields) dt_llvm_expect(reader, ",");
        fields = dt_arena_printf(reader->arena, "%s%s%s", fields, *fields ? ", " : "",
                                 dt_llvm_type(reader)->text);
        if (strlen(fields) > MAX_TYPE_BYTES / 16) dt_llvm_fail(reader, "a smaller type");
    }
    return fields;
}

static const char *read_named_type(struct dt_llvm_reader *reader) {
    const char *name = dt_arena_printf(reader->arena, "%%%s", dt_llvm_word(reader));
    const char *after = reader->at, *body = dt_table_find(&reader->definitions, name, strlen(name));
    if (!body) dt_llvm_fail(reader, "a type that is defined");
    reader->at = body;
    dt_llvm_expect(reader, "type");
    const char *text = dt_llvm_take(reader, "opaque") ? "!llvm.opaque" : dt_llvm_type(reader)->text;
    reader->at = after;
    return text;
}

/* The type's text in MLIR. */
static const char *translate_type(struct dt_llvm_reader *reader) {
    static const char *const floats[] = {"f16", "bf16", "f32", "f64"};
    struct dt_arena *arena = reader->arena;
    if (dt_llvm_take(reader, "%")) return read_named_type(reader);
    if (dt_llvm_take(reader, "{"))
        return dt_arena_printf(arena, "!llvm.struct<(%s)>", read_fields(reader));
    if (dt_llvm_take(reader, "<{"))
        return dt_arena_printf(arena, "!llvm.struct<packed (%s)>", read_fields(reader));
    const bool is_vector = dt_llvm_take(reader, "<");
    if (is_vector || dt_llvm_take(reader, "[")) {
        const int64_t count = dt_llvm_number(reader);
        dt_llvm_expect(reader, "x");
        return dt_arena_printf(
            arena, is_vector ? "vector<%" PRId64 "x%s>" : "!llvm.array<%" PRId64 " x %s>", count,
            dt_llvm_type(reader)->text);
    }
    if (dt_llvm_take(reader, "ptr addrspace("))
        return dt_arena_printf(arena, "!llvm.ptr<%" PRId64 ">", dt_llvm_number(reader));
    const int place = dt_llvm_take_one_of(reader, "half bfloat float double ");
    if (place >= 0) return floats[place];
    const char *word = dt_llvm_word(reader);
    return dt_scan_is_digit(word[1]) ? dt_arena_printf(arena, "i%s", word + 1)
                                     : dt_arena_printf(arena, "!llvm.%s", word);
}

/* `b32` is the newer byte type, which holds what an i32 does. */
static bool is_type(const char *at) {
    return (*at && strchr("<[{%", *at)) ||
           ((at[0] == 'i' || at[0] == 'b') && dt_scan_is_digit(at[1])) ||
           place_among(at, plain_types) >= 0;
}

static void skip_type(struct dt_llvm_reader *reader) {
    if (!is_type(reader->at)) dt_llvm_fail(reader, "a type");
    if (strchr("<[{", *reader->at) || dt_llvm_take(reader, "ptr addrspace")) {
        skip_brackets(reader);
    } else if (dt_llvm_take(reader, "%")) {
        dt_llvm_word(reader);

    } else {
        reader->at += word_length(reader->at);
    }
}

const struct dt_ir_type *dt_llvm_type(struct dt_llvm_reader *reader) {
    dt_llvm_peek(reader);
    const char *start = reader->at;
    skip_type(reader);
    const size_t length = (size_t)(reader->at - start);
    const struct dt_ir_type *type = dt_table_find(&reader->types, start, length);
    if (type) return type;
    dt_llvm_descend(reader);
    reader->at = start;
    type = dt_llvm_type_named(reader, translate_type(reader));
    reader->at = start + length;
    reader->depth--;
    if (type->container == DT_IR_SCALAR && type->address_space == RESOURCE_SPACE)
        ((struct dt_ir_type *)type)->element.bits = 128;
    dt_table_put(&reader->types, dt_arena_text(reader->arena, start, length), type, reader->arena);
    return type;
}

/* ---- Attributes ---- */

static bool is_attribute(const char *at) {
    static const char constants[] = "true false null undef poison zeroinitializer splat none c "
                                    "getelementptr bitcast addrspacecast inttoptr ptrtoint "
                                    "ptrtoaddr trunc add sub mul xor shl blockaddress asm to ";
    return *at >= 'a' && *at <= 'z' && !is_type(at) && strncmp(at, "f0x", 3) != 0 &&
           place_among(at, constants) < 0;
}

struct dt_llvm_promises dt_llvm_attributes(struct dt_llvm_reader *reader) {
    struct dt_llvm_promises promises = {0};
    const char *fast = NULL;
    while (dt_llvm_peek(reader) && is_attribute(reader->at)) {
        const bool is_fast =
            place_among(reader->at, "nnan ninf nsz arcp contract afn reassoc fast ") >= 0;
        const char *word = dt_llvm_word(reader);
        if (is_fast) fast = fast ? dt_arena_printf(reader->arena, "%s, %s", fast, word) : word;
        promises.is_defined |= strcmp(word, "noundef") == 0;
        promises.is_kernel |= strstr(word, "_kernel") != NULL;
        if (*reader->at == '(' && strcmp(word, "range") == 0) promises.range = reader->at + 1;
        if (*reader->at == '(')
            skip_brackets(reader);
        else if (strcmp(word, "align") == 0 || strcmp(word, "cc") == 0)
            dt_llvm_number(reader);
    }
    if (fast) promises.fast_math = dt_arena_printf(reader->arena, "#llvm.fastmath<%s>", fast);
    return promises;
}

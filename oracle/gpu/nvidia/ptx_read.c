/* The reader of inline PTX. */
#include "ir/scan.h"
#include "oracle/gpu/nvidia/ptx.h"

#include <stdlib.h>

struct reader {
    const char *at;
    struct dt_arena *arena;
    struct dt_words names; /* of the registers that the text declares */
};

/* Without its quotes, escapes and comments. */
static const char *plain_text(const char *quoted, struct dt_arena *arena) {
    char *text = DT_NEW(arena, char, strlen(quoted) + 1), *end = text;
    bool is_comment = false;
    for (const char *at = quoted + (*quoted == '"'); *at && *at != '"'; at++) {
        char letter = *at;
        if (letter == '\\' && at[1] && at[2]) {
            letter = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        is_comment = letter != '\n' && (is_comment || (letter == '/' && at[1] == '/'));
        if (!is_comment) *end++ = letter;
    }
    return text;
}

static size_t word_length(const char *at) {
    size_t length = 0;
    while (dt_scan_is_word(at[length]) || at[length] == ':' || at[length] == '%')
        length++;
    return length;
}

static const char *read_word(struct reader *reader) {
    dt_scan_space(&reader->at);
    const size_t length = word_length(reader->at);
    reader->at += length;
    return dt_arena_text(reader->arena, reader->at - length, length);
}

static bool read_term(struct reader *reader, struct dt_ptx_term *term) {
    dt_wide number;
    char *end;
    *term = (struct dt_ptx_term){-1};
    if (dt_scan_take(&reader->at, "$")) {
        if (!dt_scan_number(&reader->at, &number) || number < 0 ||
            number >= DT_PTX_OPERAND_REGISTERS)
            return false;
        term->reg = (int)number;
    } else if (reader->at[0] == '0' && reader->at[1] && strchr("fFdD", reader->at[1])) {
        term->number = strtoull(reader->at + 2, &end, 16);
        reader->at = end;
    } else if (dt_scan_number(&reader->at, &number)) {
        term->number = (uint64_t)number;
    } else {
        const char *name = read_word(reader);
        for (size_t i = 0; i < reader->names.count; i++)
            if (strcmp(name, reader->names.at[i]) == 0)
                term->reg = DT_PTX_OPERAND_REGISTERS + (int)i;
        return term->reg >= 0;
    }
    return true;
}

static bool read_operand(struct reader *reader, struct dt_ptx_operand *operand) {
    const bool is_list = dt_scan_take(&reader->at, "{"),
               is_address = dt_scan_take(&reader->at, "[");
    do {
        if (!read_term(reader, DT_APPEND(reader->arena, operand->terms.at, operand->terms.count)))
            return false;
    } while (is_list && dt_scan_take(&reader->at, ","));
    dt_wide offset = 0;
    if (is_address && dt_scan_take(&reader->at, "+") && !dt_scan_number(&reader->at, &offset))
        return false;
    operand->offset = (int64_t)offset;
    return (!is_list || dt_scan_take(&reader->at, "}")) &&
           (!is_address || dt_scan_take(&reader->at, "]"));
}

/* From after `.reg`. `r<2>` declares r0 and r1. */
static void read_declaration(struct reader *reader) {
    read_word(reader);
    do {
        const char *name = read_word(reader);
        dt_wide count = 1;
        const bool is_numbered = dt_scan_take(&reader->at, "<") &&
                                 dt_scan_number(&reader->at, &count) &&
                                 dt_scan_take(&reader->at, ">");
        for (int i = 0;
             i < count && reader->names.count < DT_PTX_REGISTERS - DT_PTX_OPERAND_REGISTERS; i++)
            *DT_APPEND(reader->arena, reader->names.at, reader->names.count) =
                is_numbered ? dt_arena_printf(reader->arena, "%s%d", name, i) : name;
    } while (dt_scan_take(&reader->at, ","));
}

static bool read_statement(struct reader *reader, struct dt_ptx_statement *statement) {
    struct dt_ptx_term predicate = {-1};
    *statement = (struct dt_ptx_statement){"a predicate."};
    if (dt_scan_take(&reader->at, "@")) {
        statement->is_negated = dt_scan_take(&reader->at, "!");
        if (!read_term(reader, &predicate) || predicate.reg < 0) return false;
    }
    statement->predicate = predicate.reg;
    statement->opcode = dt_arena_printf(reader->arena, "%s.", read_word(reader));
    /* A cache policy changes no value, and its operands are of a kind that nothing else has. */
    if (dt_starts_with(statement->opcode, "createpolicy.")) reader->at += strcspn(reader->at, ";");
    if (dt_scan_take(&reader->at, ";")) return true;
    do {
        if (statement->count == DT_PTX_MAX_OPERANDS ||
            !read_operand(reader, &statement->operands[statement->count++]))
            return false;
    } while (dt_scan_take(&reader->at, ","));
    return dt_scan_take(&reader->at, ";") || !*reader->at;
}

const void *dt_ptx_read(const char *quoted, struct dt_ir_module *module) {
    struct reader reader = {plain_text(quoted, module->arena), module->arena};
    struct dt_ptx_text *text = DT_NEW(module->arena, struct dt_ptx_text, 1);
    while (*(reader.at += strspn(reader.at, " \t\r\n;{}")))
        if (dt_scan_take(&reader.at, ".reg"))
            read_declaration(&reader);
        else if (!read_statement(&reader, DT_APPEND(module->arena, text->statements.at,
                                                    text->statements.count)))
            return text;
    text->is_whole = true;
    return text;
}

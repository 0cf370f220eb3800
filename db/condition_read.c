/* From the words of a condition to its terms. */
#include "core/spelling.h"
#include "db/condition.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct reader {
    const struct dt_family *family;
    const char *at;
    struct dt_arena *arena;
    struct dt_error *error;
};

static bool is_in_name(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '.';
}

static void skip_blanks(struct reader *reader) {
    reader->at += strspn(reader->at, " \t");
}

/* Passes a sign or some words, if they come next. */
static bool take(struct reader *reader, const char *words) {
    const char *at = reader->at + strspn(reader->at, " \t");
    for (; *words != '\0'; words++) {
        const size_t blanks = *words == ' ' ? strspn(at, " \t") : 0;
        if (blanks == 0 && tolower((unsigned char)*at) != *words) return false;
        at += DT_MAX(blanks, (size_t)1);
    }
    if (is_in_name(at[-1]) && is_in_name(*at)) return false;
    reader->at = at;
    return true;
}

static bool expected(struct reader *reader, const char *what) {
    skip_blanks(reader);
    return *reader->at == '\0'
               ? DT_FAIL(reader->error, "expected %s at its end", what)
               : DT_FAIL(reader->error, "expected %s at \"%.40s\"", what, reader->at);
}

/* "" if none comes next. `others` may stand in it too. */
static char *take_name(struct reader *reader, const char *others) {
    skip_blanks(reader);
    const char *start = reader->at;
    while (is_in_name(*reader->at) || (*reader->at != '\0' && strchr(others, *reader->at)))
        reader->at++;
    return dt_arena_text(reader->arena, start, (size_t)(reader->at - start));
}

/* Decimal, hexadecimal, or a power of two as 2^32. */
static bool read_number(struct reader *reader, int64_t *number) {
    const int64_t sign = take(reader, "-") ? -1 : 1;
    const bool is_power = take(reader, "2^");
    skip_blanks(reader);
    char *end = NULL;
    errno = 0;
    *number = strtoll(reader->at, &end, dt_starts_with(reader->at, "0x") ? 16 : 10);
    if (!isdigit((unsigned char)*reader->at) || errno != 0 || is_in_name(*end) ||
        (is_power && *number > 62))
        return expected(reader, "a whole number up to 2^62");
    *number = sign * (is_power ? INT64_C(1) << *number : *number);
    reader->at = end;
    return true;
}

/* Follows "dynamic.tile" or "dims.second" through the table. */
static bool find_key(struct reader *reader, char *path, struct dt_operand *key) {
    const struct dt_record *record = &reader->family->case_record;
    for (const char *name = strsep(&path, "."); true; name = strsep(&path, ".")) {
        key->field = dt_record_find(record, name);
        if (key->field == NULL) {
            struct dt_guess guess = {.typed = name};
            for (size_t i = 0; i < record->count; i++)
                dt_guess_offer(&guess, record->fields[i].name);
            return DT_FAIL_UNKNOWN(&guess, "key", reader->error);
        }
        if (path == NULL) return true;
        if (key->field->kind != DT_FIELD_RECORD) break;
        key->holder_offset += key->field->offset;
        record = key->field->record;
    }
    key->column = strcmp(path, "second") == 0;
    return (key->field->kind == DT_FIELD_PAIRS && (key->column || strcmp(path, "first") == 0)) ||
           DT_FAIL(reader->error, "%s has no part \"%.40s\"", key->field->name, path);
}

static bool read_operand(struct reader *reader, struct dt_operand *operand) {
    *operand = (struct dt_operand){.entry = DT_NONE};
    skip_blanks(reader);
    if (isdigit((unsigned char)*reader->at) || *reader->at == '-')
        return read_number(reader, &operand->number);
    operand->kind = take(reader, "rank")   ? DT_OPERAND_RANK
                    : take(reader, "bits") ? DT_OPERAND_BITS
                                           : DT_OPERAND_KEY;
    if (operand->kind != DT_OPERAND_KEY) return true;
    char *name = take_name(reader, "");
    if (name[0] == '\0') return expected(reader, "a key or a number");
    if (!find_key(reader, name, operand)) return false;
    return !take(reader, "[") ||
           (read_number(reader, &operand->entry) && (take(reader, "]") || expected(reader, "]")));
}

static bool read_sum(struct reader *reader, struct dt_sum *sum) {
    do {
        if (sum->count == DT_MAX_SUMMANDS)
            return DT_FAIL(reader->error, "a sum has at most %d parts", DT_MAX_SUMMANDS);
        if (!read_operand(reader, &sum->at[sum->count++])) return false;
    } while (take(reader, "+"));
    return true;
}

static bool has_numbers(const struct dt_field *field) {
    return field->kind == DT_FIELD_INT || field->kind == DT_FIELD_INTS ||
           field->kind == DT_FIELD_PAIRS;
}

static bool check_numbers(struct reader *reader, const struct dt_sum *sum) {
    for (size_t i = 0; i < sum->count; i++)
        if (sum->at[i].kind == DT_OPERAND_KEY && !has_numbers(sum->at[i].field))
            return DT_FAIL(reader->error, "%s is no number; write \"%s is ...\"",
                           sum->at[i].field->name, sum->at[i].field->name);
    return true;
}

static bool can_be(const struct dt_field *field, const char *word) {
    struct dt_type type;
    if (strcasecmp(word, "set") == 0 || field->kind == DT_FIELD_DEVICE) return true;
    if (field->kind == DT_FIELD_TYPE) return dt_type_parse(word, strlen(word), &type);
    if (field->kind == DT_FIELD_BOOL)
        return strcasecmp(word, "true") == 0 || strcasecmp(word, "false") == 0;
    for (size_t i = 0; field->kind == DT_FIELD_CHOICE && field->choices[i] != NULL; i++)
        if (strcasecmp(word, field->choices[i]) == 0) return true;
    return (field->flags & DT_NULL_ENTRIES) && strcasecmp(word, "computed") == 0;
}

static bool read_is(struct reader *reader, struct dt_term *term) {
    if (term->left.count > 1 || term->left.at[0].kind != DT_OPERAND_KEY)
        return DT_FAIL(reader->error, "\"is\" follows one key; compare numbers with =");
    term->kind = DT_TERM_IS;
    term->word = take_name(reader, "-");
    return can_be(term->left.at[0].field, term->word) ||
           DT_FAIL(reader->error, "%s cannot be \"%.40s\"", term->left.at[0].field->name,
                   term->word);
}

static bool read_saying(struct reader *reader, struct dt_term *term) {
    const char *end = take(reader, "\"") ? strchr(reader->at, '"') : NULL;
    if (end == NULL) return expected(reader, "a text in double quotes");
    term->kind = DT_TERM_SAYS;
    term->word = dt_arena_text(reader->arena, reader->at, (size_t)(end - reader->at));
    reader->at = end + 1;
    return true;
}

static bool read_term(struct reader *reader, struct dt_term *term) {
    static const struct {
        const char *sign;
        unsigned orders;
    } signs[] = {{">=", DT_GREATER | DT_EQUAL},
                 {"<=", DT_LESS | DT_EQUAL},
                 {"!=", DT_LESS | DT_GREATER},
                 {"==", DT_EQUAL},
                 {"=", DT_EQUAL},
                 {">", DT_GREATER},
                 {"<", DT_LESS}};
    *term = (struct dt_term){.kind = DT_TERM_DIFFERS};
    if (take(reader, "it says")) return read_saying(reader, term);
    const char *start = reader->at;
    term->word = take_name(reader, "");
    if (term->word[0] != '\0' && take(reader, "differs")) return true;
    reader->at = start;
    *term = (struct dt_term){.kind = DT_TERM_COMPARES, .word = ""};
    if (!read_sum(reader, &term->left)) return false;
    if (take(reader, "is")) return read_is(reader, term);
    for (size_t i = 0; i < DT_COUNT(signs) && term->orders == 0; i++)
        if (take(reader, signs[i].sign)) term->orders = signs[i].orders;
    if (term->orders == 0) return expected(reader, "\"is\", \"differs\" or a comparison");
    return read_sum(reader, &term->right) && check_numbers(reader, &term->left) &&
           check_numbers(reader, &term->right);
}

bool dt_condition_read(const struct dt_family *family, const char *text,
                       struct dt_condition *condition, struct dt_arena *arena,
                       struct dt_error *error) {
    struct reader reader = {family, text, arena, error};
    *condition = (struct dt_condition){0};
    if (strlen(text) > DT_MAX_CONDITION_BYTES)
        return DT_FAIL(error, "is past the limit of %d bytes", DT_MAX_CONDITION_BYTES);
    size_t most = 1;
    for (const char *at = text; (at = strcasestr(at, "and")) != NULL; at++)
        most++;
    condition->terms.at = DT_NEW(arena, struct dt_term, most);
    do {
        if (take(&reader, DT_NOTHING_ELSE))
            condition->needs_nothing_else = true;
        else if (!read_term(&reader, &condition->terms.at[condition->terms.count++]))
            return false;
    } while (take(&reader, "and"));
    skip_blanks(&reader);
    return *reader.at == '\0' || expected(&reader, "\"and\"");
}

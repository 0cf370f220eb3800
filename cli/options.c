#include "cli/options.h"

#include "core/json.h"
#include "core/spelling.h"
#include "core/words.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIRST_CODE = 256 };
#define MAX_SECONDS 1e9

#define ROW(id, name, value, help) {name, value, help},
const struct dt_option_row dt_option_rows[DT_OPTION_COUNT] = {DT_OPTIONS(ROW)};

static bool refuse_option(const char *word, dt_option_set allowed, struct dt_error *error) {
    char name[64];
    word += strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    struct dt_guess guess = {.typed = name};
    for (size_t i = 0; i < DT_OPTION_COUNT; i++) {
        const bool is_allowed = allowed >> i & 1;
        if (strcmp(name, dt_option_rows[i].name) == 0)
            return DT_FAIL(error, is_allowed ? "--%s takes no value" : "takes no --%s", name);
        if (is_allowed) dt_guess_offer(&guess, dt_option_rows[i].name);
    }
    return DT_FAIL_UNKNOWN(&guess, "option", error);
}

static bool set_option(struct dt_command_line *arguments, int option, const char *value,
                       struct dt_arena *arena, struct dt_error *error) {
    const char *name = dt_option_rows[option].name, *earlier = arguments->option[option];
    if (value != NULL && value[0] == '\0' && option != DT_OPTION_NOTE)
        return DT_FAIL(error, "--%s needs a value", name);
    if (value != NULL && earlier != NULL && option == DT_OPTION_FROM)
        value = dt_arena_printf(arena, "%s\n%s", earlier, value);
    else if (value != NULL && earlier != NULL && strcmp(earlier, value) != 0)
        return DT_FAIL(error, "--%s is given twice", name);
    arguments->option[option] = value != NULL ? value : "";
    return true;
}

/* The leading dash hands us operands in order, and the digits make a negative number one. */
#define LETTERS "-:h0::1::2::3::4::5::6::7::8::9::"

bool dt_command_line_parse(int count, char **words, dt_option_set allowed,
                           struct dt_command_line *arguments, struct dt_arena *arena,
                           struct dt_error *error) {
    struct option rows[DT_OPTION_COUNT + 1] = {{0}}, *row = rows;
    for (int i = 0; i < DT_OPTION_COUNT; i++)
        if (allowed >> i & 1)
            *row++ = (struct option){dt_option_rows[i].name, dt_option_rows[i].value != NULL, NULL,
                                     FIRST_CODE + i};
    const char **operands = DT_NEW(arena, const char *, count);
    const char *letters = allowed & DT_TAKES(OUTPUT) ? LETTERS "o:" : LETTERS;
    arguments->operands = operands;
    for (int code = 0; (code = getopt_long(count, words, letters, rows, NULL)) != -1;) {
        if (code == ':') return DT_FAIL(error, "%s needs a value", words[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
            return DT_FAIL(error, "unknown option \"-%c\"", optopt);
        if (code == '?') return refuse_option(words[optind - 1], allowed, error);
        if (code == 'h') code = FIRST_CODE + DT_OPTION_HELP;
        if (code == 'o') code = FIRST_CODE + DT_OPTION_OUTPUT;
        if (code < FIRST_CODE)
            operands[arguments->operand_count++] = words[optind - 1];
        else if (!set_option(arguments, code - FIRST_CODE, optarg, arena, error))
            return false;
    }
    if (arguments->option[DT_OPTION_RUN_LINES] && arguments->option[DT_OPTION_PASSES])
        return DT_FAIL(error, "--run-lines stands in place of --passes");
    while (optind < count)
        operands[arguments->operand_count++] = words[optind++];
    return true;
}

bool dt_option_count(const struct dt_command_line *arguments, enum dt_option option, uint64_t min,
                     uint64_t max, uint64_t *number, struct dt_error *error) {
    const char *text = arguments->option[option];
    if (text == NULL) return true;
    json_t *json = dt_json_text(text);
    const bool is_number = text[0] != '-' && dt_json_bits(json, number, error);
    json_decref(json);
    if (is_number && *number >= min && *number <= max) return true;
    return DT_FAIL(error, "--%s: \"%.40s\" is not a whole number from %" PRIu64 " to %" PRIu64,
                   dt_option_rows[option].name, text, min, max);
}

bool dt_option_seconds(const struct dt_command_line *arguments, enum dt_option option,
                       double *seconds, struct dt_error *error) {
    const char *text = arguments->option[option];
    if (text == NULL) return true;
    char *end = NULL;
    *seconds = strtod(text, &end);
    if (*end == '\0' && *seconds > 0 && *seconds <= MAX_SECONDS) return true;
    return DT_FAIL(error, "--%s: \"%.40s\" is not a number of seconds above 0",
                   dt_option_rows[option].name, text);
}

bool dt_parse_name(const char *word, const char *const *names, const char *noun, size_t *index,
                   struct dt_error *error) {
    for (*index = 0; names[*index] != NULL; ++*index)
        if (strcasecmp(names[*index], word) == 0) return true;
    dt_error_set(error, "unknown %s \"%.64s\"; it is one of %s", noun, word, names[0]);
    for (size_t i = 1; names[i] != NULL; i++)
        dt_error_set(error, "%s, %s", error->text, names[i]);
    return false;
}

bool dt_parse_names(const char *list, const char *const *names, const char *noun, uint32_t *set,
                    struct dt_error *error) {
    struct dt_arena arena = {0};
    const struct dt_words words = dt_split_commas(list, &arena);
    bool ok = words.count > 0 || DT_FAIL(error, "names no %s", noun);
    *set = 0;
    for (size_t i = 0, index = 0; ok && i < words.count; i++) {
        ok = dt_parse_name(words.at[i], names, noun, &index, error);
        *set |= UINT32_C(1) << index;
    }
    dt_arena_free(&arena);
    return ok;
}

#include "reports/pasted.h"

#include "core/words.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define SEPARATORS " \t\r\n,;:=()[]{}<>\"'"

enum { BARE_HEX_DIGITS = 8 };

enum form {
    PLAIN,   /* has 0x or one digit, and says nothing of its neighbours */
    DECIMAL, /* these two do */
    BARE_HEX,
    EITHER, /* eight decimal digits */
    FORM_COUNT,
};

struct words {
    size_t count;
    const char *texts[DT_MAX_DESCRIPTOR_WORDS];
    enum form forms[DT_MAX_DESCRIPTOR_WORDS];
    const char *example[FORM_COUNT];
    bool has_types;
};

static bool is_all(const char *text, const char *digits) {
    return text[0] != '\0' && text[strspn(text, digits)] == '\0';
}

static bool has_hex_prefix(const char *text) {
    return strncasecmp(text, "0x", 2) == 0;
}

/* `i32`, `4xi32`, the `4` and `x` of `4 x i32`, `vector`, `dense`, `array`. */
static bool is_type(const char *token, const char *after) {
    static const char *const names[] = {"i32", "xi32", "x", "vector", "dense", "array"};
    const char *name = token + strspn(token, DIGITS);
    for (size_t i = 0; i < DT_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0) return true;
    return name[0] == '\0' && dt_starts_with(after, " x ");
}

/* gdb's `$1`, or the `0x7ffc0010:` that starts a line of a memory dump. */
static bool is_label(const char *token, const char *after) {
    if (token[0] == '$') return is_all(token + 1, DIGITS);
    return has_hex_prefix(token) && after[0] == ':' && after[1 + strspn(after + 1, " \t")] != 'i';
}

static bool classify(const char *token, enum form *form, struct dt_error *error) {
    const char *digits = token + (token[0] == '-' || token[0] == '+');
    const size_t length = strlen(digits);
    const bool is_decimal = is_all(digits, DIGITS);
    if (has_hex_prefix(digits) ? is_all(digits + 2, HEX_DIGITS) : is_decimal && length == 1)
        *form = digits == token || !is_decimal ? PLAIN : DECIMAL;
    else if (digits == token && length == BARE_HEX_DIGITS && is_all(digits, HEX_DIGITS))
        *form = is_decimal && digits[0] != '0' ? EITHER : BARE_HEX;
    else if (is_decimal && digits[0] != '0')
        *form = DECIMAL;
    else if (is_all(digits, HEX_DIGITS))
        return DT_FAIL(error, "\"%.40s\" is ambiguous: hex needs 0x, or exactly 8 digits", token);
    else
        return DT_FAIL(error, "\"%.40s\" is not a number", token);
    return true;
}

static bool split(const char *text, struct words *words, struct dt_arena *arena,
                  struct dt_error *error) {
    while (*(text += strspn(text, SEPARATORS)) != '\0') {
        const char *token = dt_arena_text(arena, text, strcspn(text, SEPARATORS));
        text += strlen(token);
        words->has_types |= is_type(token, text);
        if (is_type(token, text) || is_label(token, text)) continue;
        enum form form = PLAIN;
        if (!classify(token, &form, error)) return false;
        if (words->count == DT_MAX_DESCRIPTOR_WORDS)
            return DT_FAIL(error, "more than %d words; give one descriptor",
                           DT_MAX_DESCRIPTOR_WORDS);
        words->texts[words->count] = words->example[form] = token;
        words->forms[words->count++] = form;
    }
    return words->count > 0 || DT_FAIL(error, "found no word");
}

bool dt_read_pasted_words(const char *text, struct dt_descriptor *descriptor,
                          struct dt_arena *arena, struct dt_error *error) {
    struct words words = {0};
    if (!split(text, &words, arena, error)) return false;
    const char *hex = words.example[BARE_HEX], *decimal = words.example[DECIMAL];
    if (hex != NULL && decimal != NULL)
        return DT_FAIL(
            error, "ambiguous: \"%s\" is bare hex, but \"%.40s\" looks decimal; write hex with 0x",
            hex, decimal);
    if (words.example[EITHER] != NULL && hex == NULL && decimal == NULL && !words.has_types)
        return DT_FAIL(error,
                       "\"%s\" is ambiguous: write 0x before it if it is hex, or + if decimal",
                       words.example[EITHER]);
    *descriptor = (struct dt_descriptor){.word_count = words.count};
    for (size_t i = 0; i < words.count; i++) {
        const bool is_hex = hex != NULL || strpbrk(words.texts[i], "xX") != NULL;
        const long long value = strtoll(words.texts[i], NULL, is_hex ? 16 : 10);
        if (value < INT32_MIN || value > UINT32_MAX)
            return DT_FAIL(error, "\"%.40s\" does not fit a word of 32 bits", words.texts[i]);
        descriptor->words[i] = (uint32_t)value;
    }
    return true;
}

#include "reports/text.h"

#include <string.h>

/* The bytes of the printable character that starts `text`; 0 if there is none. */
static size_t printable_bytes(const char *text) {
    const unsigned char lead = (unsigned char)text[0];
    if (lead < 0x80) return lead >= ' ' && lead != 0x7f;
    if (lead < 0xc2 || lead > 0xf4) return 0;
    const size_t bytes = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint32_t code = lead & (0x7fu >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if (((unsigned char)text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3fu);
    }
    static const uint32_t smallest[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};
    const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool is_character =
        code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) && code != 0xfffe && code != 0xffff;
    return code >= smallest[bytes] && is_character && !reorders ? bytes : 0;
}

/* Returns what follows the character. */
static const char *put_character(FILE *out, const char *text) {
    const size_t bytes = printable_bytes(text);
    if (bytes == 0) fprintf(out, "\\x%02x", (unsigned char)*text);
    fwrite(text, 1, bytes, out);
    return text + DT_MAX(bytes, (size_t)1);
}

void dt_put_lines(FILE *out, const char *text, const char *indent) {
    while (*text != '\0') {
        if (*text != '\n' && *text != '\t')
            text = put_character(out, text);
        else if (*text++ == '\n' && indent != NULL)
            fprintf(out, "\n%s", indent);
        else
            fputc(' ', out);
    }
}

void dt_put_text(FILE *out, const char *text) {
    dt_put_lines(out, text, NULL);
}

void dt_put_markup(FILE *out, const char *text) {
    while (*text != '\0') {
        if (strchr("<>&\"'\n\t", *text) != NULL)
            fprintf(out, "&#%d;", *text++);
        else
            text = put_character(out, text);
    }
}

void dt_put_word(FILE *out, const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+.,/:@";
    if (*text != '\0' && text[strspn(text, plain)] == '\0') {
        fputs(text, out);
        return;
    }
    fputc('\'', out);
    while (*text != '\0') {
        if (*text == '\'') fputs("'\\'", out);
        text = put_character(out, text);
    }
    fputc('\'', out);
}

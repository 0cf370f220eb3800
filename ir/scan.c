#include "ir/scan.h"

static int digit_value(char letter) {
    if (dt_scan_is_digit(letter)) return letter - '0';
    if (letter >= 'a' && letter <= 'f') return letter - 'a' + 10;
    if (letter >= 'A' && letter <= 'F') return letter - 'A' + 10;
    return 16;
}

static bool scan_digits(const char **at, dt_uwide most, dt_uwide *bits) {
    const char *next = *at;
    const bool negative = dt_scan_take(&next, "-");
    const int base = next[0] == '0' && next[1] == 'x' ? 16 : 10;
    if (base == 16) next += 2;
    if (digit_value(*next) >= base) return false;
    dt_uwide magnitude = 0;
    for (; digit_value(*next) < base; next++) {
        magnitude = magnitude * (unsigned)base + (unsigned)digit_value(*next);
        if (magnitude > most) return false;
    }
    *bits = negative ? -magnitude : magnitude;
    *at = next;
    return true;
}

bool dt_scan_number(const char **at, dt_wide *number) {
    dt_uwide bits;
    if (!scan_digits(at, UINT64_MAX, &bits)) return false;
    *number = (dt_wide)bits;
    return *number >= INT64_MIN;
}

bool dt_scan_bits(const char **at, dt_uwide *bits) {
    return scan_digits(at, ~(dt_uwide)0, bits);
}

bool dt_scan_string(const char **at) {
    const char *next = *at;
    if (*next++ != '"') return false;
    for (; *next != '"'; next++) {
        if (*next == '\\') next++;
        if (!*next) return false;
    }
    *at = next + 1;
    return true;
}

/* `->` is an arrow. An integer set has ` >= ` and ` <= `. */
static bool is_operator(const char *start, const char *at) {
    if (at == start) return false;
    return (*at == '>' && at[-1] == '-') || (at[-1] == ' ' && at[1] == '=');
}

bool dt_scan_until(const char **at, const char *stops) {
    const char *start = *at;
    size_t depth = 0;
    while (**at) {
        char letter = **at;
        if (dt_scan_is_word(letter)) {
            ++*at;
            continue;
        }
        if (depth == 0 && strchr(stops, letter)) return true;
        if (letter == '"') {
            if (!dt_scan_string(at)) return false;
            continue;
        }
        if (strchr("([{<", letter) && !(letter == '<' && is_operator(start, *at))) depth++;
        if (strchr(")]}>", letter) && !(letter == '>' && is_operator(start, *at))) {
            if (depth == 0) return true;
            depth--;
        }
        ++*at;
    }
    return depth == 0;
}

/* `<stdin>:LINE`, or before MLIR 22 `within split at <stdin>:LINE offset :LINE`. A location has the
 * part before the last colon in quotes. */
size_t dt_scan_input_line(const char *place, size_t length) {
    const char *at = memmem(place, length, "<stdin>", strlen("<stdin>"));
    if (!at) return 0;
    at += strlen("<stdin>");
    dt_wide line, offset = 1;
    dt_scan_take(&at, "\"");
    if (!dt_scan_take(&at, ":") || !dt_scan_number(&at, &line)) return 0;
    if (dt_scan_take(&at, "offset")) {
        dt_scan_take(&at, "\"");
        if (!dt_scan_take(&at, ":") || !dt_scan_number(&at, &offset)) return 0;
    }
    return (size_t)DT_MAX(line + offset - 1, 0);
}

#include "lowering/mlir/scan.h"

static int digit_value(char letter) {
    if (dt_scan_is_digit(letter)) return letter - '0';
    if (letter >= 'a' && letter <= 'f') return letter - 'a' + 10;
    if (letter >= 'A' && letter <= 'F') return letter - 'A' + 10;
    return 16;
}

bool dt_scan_number(const char **at, dt_wide *number) {
    const char *next = *at;
    bool negative = dt_scan_take(&next, "-");
    int base = next[0] == '0' && next[1] == 'x' ? 16 : 10;
    if (base == 16) next += 2;
    if (digit_value(*next) >= base) return false;
    dt_wide magnitude = 0;
    for (; digit_value(*next) < base; next++) {
        magnitude = magnitude * base + digit_value(*next);
        if (magnitude > UINT64_MAX) return false;
    }
    *number = negative ? -magnitude : magnitude;
    *at = next;
    return *number >= INT64_MIN;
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

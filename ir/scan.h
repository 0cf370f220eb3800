/* The smallest steps of reading MLIR text. Each moves a cursor in a string that ends with NUL. */
#ifndef DT_IR_SCAN_H
#define DT_IR_SCAN_H

#include "core/base.h"

#include <string.h>

static inline bool dt_scan_is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static inline bool dt_scan_is_word(char letter) {
    return dt_scan_is_digit(letter) || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z') || letter == '_' || letter == '.' || letter == '$';
}

static inline void dt_scan_space(const char **at) {
    while (**at == ' ' || **at == '\n' || **at == '\t' || **at == '\r')
        ++*at;
}

/* Passes over space, and then over `token` if it is next. */
static inline bool dt_scan_take(const char **at, const char *token) {
    dt_scan_space(at);
    size_t length = 0;
    for (; token[length]; length++)
        if ((*at)[length] != token[length]) return false;
    *at += length;
    return true;
}

/* A decimal or 0x number from -2^63 to 2^64-1. */
bool dt_scan_number(const char **at, dt_wide *number);

/* One of any length, wrapped to 128 bits. */
bool dt_scan_bits(const char **at, dt_uwide *bits);

/* From an opening quote to just past the closing one. */
bool dt_scan_string(const char **at);

/* Up to a letter of `stops` that is outside all brackets and strings, a closing bracket that was
 * not opened, or the end. False if brackets or a string are left open. */
bool dt_scan_until(const char **at, const char *stops);

/* The line of standard input that a location or a diagnostic names; 0 if it names none. */
size_t dt_scan_input_line(const char *place, size_t length);

#endif

#include "lowering/mlir/ir_values.h"

#include "lowering/mlir/scan.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_DENSE_ELEMENTS = 1 << 16 };

/* ---- Types ---- */

static bool scan_element(const char **at, struct dt_type *type) {
    dt_scan_space(at);
    const char *start = *at;
    while (dt_scan_is_word(**at))
        ++*at;
    return dt_type_parse(start, (size_t)(*at - start), type);
}

/* A decimal number or `?`. In a shape, `0x4` is two sizes. */
static bool scan_extent(const char **at, int64_t *extent) {
    *extent = DT_NONE;
    if (dt_scan_take(at, "?")) return true;
    char *end;
    *extent = strtoll(*at, &end, 10);
    if (end == *at || *extent == INT64_MAX || *extent == INT64_MIN) return false;
    *at = end;
    return true;
}

static bool scan_shape(const char **at, struct dt_ints *shape) {
    while (dt_scan_is_digit(**at) || **at == '?')
        if (shape->count == DT_MAX_RANK || !scan_extent(at, &shape->at[shape->count++]) ||
            !dt_scan_take(at, "x"))
            return false;
    return true;
}

static bool set_row_major(struct dt_ir_type *type) {
    type->strides.count = type->shape.count;
    for (size_t i = type->shape.count; i-- > 0;) {
        int64_t *stride = &type->strides.at[i];
        if (i + 1 == type->shape.count)
            *stride = 1;
        else if (stride[1] == DT_NONE || type->shape.at[i + 1] == DT_NONE)
            *stride = DT_NONE;
        else if (__builtin_mul_overflow(stride[1], type->shape.at[i + 1], stride))
            return false;
    }
    return true;
}

static bool scan_strided(const char **at, struct dt_ir_type *type) {
    type->strides.count = type->shape.count;
    for (size_t i = 0; i < type->shape.count; i++)
        if ((i > 0 && !dt_scan_take(at, ",")) || !scan_extent(at, &type->strides.at[i]))
            return false;
    if (!dt_scan_take(at, "]")) return false;
    if (dt_scan_take(at, ", offset:") && !scan_extent(at, &type->offset)) return false;
    return dt_scan_take(at, ">");
}

static bool scan_layout_and_space(const char **at, struct dt_ir_type *type) {
    if (dt_scan_take(at, ", affine_map")) return false;
    if (!(dt_scan_take(at, ", strided<[") ? scan_strided(at, type) : set_row_major(type)))
        return false;
    if (!dt_scan_take(at, ", ")) return true;
    type->space = *at;
    return dt_scan_until(at, "");
}

bool dt_ir_type(const char *text, struct dt_ir_type *type) {
    if (!text) return false;
    *type = (struct dt_ir_type){.container = dt_scan_take(&text, "vector<")   ? DT_IR_VECTOR
                                             : dt_scan_take(&text, "tensor<") ? DT_IR_TENSOR
                                             : dt_scan_take(&text, "memref<") ? DT_IR_MEMREF
                                                                              : DT_IR_SCALAR};
    if (type->container == DT_IR_SCALAR) return scan_element(&text, &type->element) && !*text;
    if (!scan_shape(&text, &type->shape) || !scan_element(&text, &type->element)) return false;
    if (type->container == DT_IR_MEMREF && !scan_layout_and_space(&text, type)) return false;
    return dt_scan_take(&text, ">") && !*text;
}

/* ---- Numbers ---- */

static bool scan_integer(const char **at, dt_wide *number) {
    *number = dt_scan_take(at, "true");
    return *number || dt_scan_take(at, "false") || (dt_scan_number(at, number) && **at != '.');
}

/* The nearest float with these widths. MLIR prints only finite values in decimal. */
static uint64_t float_bits(double value, int exponent_bits, int fraction_bits) {
    int bias = (1 << (exponent_bits - 1)) - 1;
    int exponent = value == 0 ? 1 - bias : DT_MAX(ilogb(value), 1 - bias);
    uint64_t significand = (uint64_t)llrint(scalbn(fabs(value), fraction_bits - exponent));
    uint64_t sign = signbit(value) ? 1 : 0;
    /* The significand's leading one raises the exponent field to its true value. */
    return (sign << (exponent_bits + fraction_bits)) +
           ((uint64_t)(exponent + bias - 1) << fraction_bits) + significand;
}

static bool scan_float(const char **at, struct dt_type type, uint64_t *bits) {
    bool is_ieee = type.format == DT_FORMAT_IEEE && type.bits <= 64;
    if (!is_ieee && type.format != DT_FORMAT_BRAIN) return false;
    char *end;
    double value = strtod(*at, &end);
    if (end == *at || !isfinite(value)) return false;
    *at = end;
    int exponent_bits = type.bits == 64 ? 11 : is_ieee && type.bits == 16 ? 5 : 8;
    *bits = float_bits(value, exponent_bits, type.bits - 1 - exponent_bits);
    return true;
}

/* A float that has no exact decimal form is printed as its bits, in hex. */
static bool scan_bits(const char **at, struct dt_type type, uint64_t *bits) {
    const char *start = *at;
    dt_wide number;
    if (scan_integer(at, &number)) {
        *bits = (uint64_t)number;
        return true;
    }
    *at = start;
    return scan_float(at, type, bits);
}

static bool ends_number(const char *at) {
    return !*at || dt_scan_take(&at, ":");
}

bool dt_ir_int(const char *text, int64_t *number) {
    dt_wide wide;
    if (!text || !scan_integer(&text, &wide) || !ends_number(text) || wide > INT64_MAX)
        return false;
    *number = (int64_t)wide;
    return true;
}

bool dt_ir_bits(const char *text, uint64_t *bits) {
    if (!text) return false;
    struct dt_type type = DT_FLOAT(64);
    const char *typed = strchr(text, ':');
    if (typed && !(dt_scan_take(&typed, ":") && scan_element(&typed, &type))) return false;
    return scan_bits(&text, type, bits) && ends_number(text);
}

bool dt_ir_ints(const char *text, struct dt_ir_numbers *numbers, struct dt_arena *arena) {
    *numbers = (struct dt_ir_numbers){0};
    if (!text) return false;
    const char *close = "]";
    if (dt_scan_take(&text, "array<")) {
        close = ">";
        while (dt_scan_is_word(*text))
            text++;
        dt_scan_take(&text, ":");
    } else if (!dt_scan_take(&text, "[")) {
        return false;
    }
    if (dt_scan_take(&text, close)) return true;
    do {
        dt_wide number;
        struct dt_type type;
        if (!scan_integer(&text, &number) || number > INT64_MAX) return false;
        if (dt_scan_take(&text, ":") && !scan_element(&text, &type)) return false;
        *DT_APPEND(arena, numbers->at, numbers->count) = (int64_t)number;
    } while (dt_scan_take(&text, ","));
    return dt_scan_take(&text, close);
}

/* ---- Dense constants. Each scanner returns how many elements it found, or 0. ---- */

static size_t scan_dense_list(const char *at, struct dt_type type, struct dt_ir_numbers *elements) {
    size_t count = 0;
    do {
        uint64_t bits;
        at += strspn(at, "[ ");
        if (count == elements->count || !scan_bits(&at, type, &bits)) return 0;
        elements->at[count++] = (int64_t)bits;
        at += strspn(at, "]");
    } while (dt_scan_take(&at, ","));
    return *at == '>' ? count : 0;
}

/* Little-endian. An i1 takes one bit, and any other element whole bytes. */
static size_t scan_dense_hex(const char *at, struct dt_type type, struct dt_ir_numbers *elements) {
    size_t stored_bits = type.bits == 1 ? 1 : (type.bits + 7U) / 8 * 8;
    size_t byte_count = strspn(at, "0123456789ABCDEFabcdef") / 2;
    if (byte_count != (elements->count * stored_bits + 7) / 8) return 0;
    for (size_t i = 0; i < elements->count; i++) {
        uint64_t bits = 0;
        for (size_t low = 0; low < stored_bits; low += 8) {
            size_t place = i * stored_bits + low;
            const char digits[] = {at[place / 8 * 2], at[place / 8 * 2 + 1], '\0'};
            bits |= strtoull(digits, NULL, 16) >> place % 8 << low;
        }
        elements->at[i] = (int64_t)bits;
    }
    return elements->count;
}

bool dt_ir_dense(const char *text, struct dt_ir_numbers *elements, struct dt_arena *arena) {
    if (!text || !dt_scan_take(&text, "dense<")) return false;
    const char *typed = text;
    struct dt_ir_type type;
    if (!dt_scan_until(&typed, "") || !dt_scan_take(&typed, "> :") || !dt_ir_type(typed, &type) ||
        type.element.bits > 64)
        return false;
    for (size_t i = 0; i < type.shape.count; i++)
        if (type.shape.at[i] <= 0) return false;
    if (dt_ints_product(&type.shape) > MAX_DENSE_ELEMENTS) return false;
    elements->count = (size_t)dt_ints_product(&type.shape);
    elements->at = DT_NEW(arena, int64_t, elements->count);

    bool is_splat = *text != '[' && *text != '"';
    size_t found = dt_scan_take(&text, "\"0x") ? scan_dense_hex(text, type.element, elements)
                                               : scan_dense_list(text, type.element, elements);
    if (found != (is_splat ? 1 : elements->count)) return false;
    uint64_t mask = UINT64_MAX >> (64 - type.element.bits);
    for (size_t i = 0; i < elements->count; i++)
        elements->at[i] = (int64_t)((uint64_t)elements->at[is_splat ? 0 : i] & mask);
    return true;
}

bool dt_ir_has_word(const char *text, const char *word) {
    const char *at = text ? strchr(text, '<') : NULL;
    while (at && (at = strstr(at + 1, word)))
        if (!dt_scan_is_word(at[-1]) && !dt_scan_is_word(at[strlen(word)])) return true;
    return false;
}

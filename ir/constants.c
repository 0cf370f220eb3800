/* The attributes that hold numbers. */
#include "core/floats.h"
#include "ir/attributes.h"
#include "ir/scan.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_WRITTEN_OUT = 1 << 16 };

static dt_uwide low_bits(dt_uwide bits, unsigned width) {
    return width < 128 ? bits & (((dt_uwide)1 << width) - 1) : bits;
}

static bool scan_integer(const char **at, dt_wide *number) {
    *number = dt_scan_take(at, "true");
    return *number || dt_scan_take(at, "false") || (dt_scan_number(at, number) && **at != '.');
}

bool dt_ir_int(const char *text, int64_t *number) {
    dt_wide wide;
    if (!text || !scan_integer(&text, &wide) || (*text && !dt_scan_take(&text, ":")) ||
        wide > INT64_MAX)
        return false;
    *number = (int64_t)wide;
    return true;
}

static bool read_dense_ints(const char *text, struct dt_ir_numbers *numbers,
                            struct dt_arena *arena) {
    const struct dt_ir_type *type = NULL;
    const char *typed = strstr(text, "> : ");
    if (typed) type = dt_ir_type_read(typed + 4, strlen(typed + 4), arena);
    if (!type || dt_type_is_float(type->element) || !dt_ir_elements(text, numbers, arena))
        return false;
    const unsigned spare = type->element.bits == 1 ? 0 : 64U - type->element.bits;
    for (size_t i = 0; i < numbers->count; i++)
        numbers->at[i] = (int64_t)((uint64_t)numbers->at[i] << spare) >> spare;
    return true;
}

bool dt_ir_ints(const char *text, struct dt_ir_numbers *numbers, struct dt_arena *arena) {
    *numbers = (struct dt_ir_numbers){0};
    if (!text) return false;
    if (dt_starts_with(text, "dense<")) return read_dense_ints(text, numbers, arena);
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
        if (!scan_integer(&text, &number) || number > INT64_MAX) return false;
        if (dt_scan_take(&text, ":") && !dt_scan_until(&text, ",")) return false;
        *DT_APPEND(arena, numbers->at, numbers->count) = (int64_t)number;
    } while (dt_scan_take(&text, ","));
    return dt_scan_take(&text, close);
}

/* A float that has no exact decimal form is printed as its bits, in hex. */
static bool scan_part(const char **at, struct dt_type type, dt_uwide *bits) {
    const char *start = *at;
    *bits = dt_scan_take(at, "true");
    if (*bits || dt_scan_take(at, "false")) return true;
    if (dt_scan_bits(at, bits) && **at != '.') {
        *bits = low_bits(*bits, type.bits);
        return true;
    }
    char *end;
    const double value = strtod(start, &end);
    *at = end;
    if (end == start || !isfinite(value) || !dt_type_is_float(type)) return false;
    *bits = dt_float_bits(value, type);
    return true;
}

static bool scan_element(const char **at, const struct dt_ir_type *type, dt_uwide *bits) {
    if (type->scalar != DT_IR_COMPLEX) return scan_part(at, type->element, bits);
    dt_uwide imaginary;
    if (!dt_scan_take(at, "(") || !scan_part(at, type->element, bits) || !dt_scan_take(at, ",") ||
        !scan_part(at, type->element, &imaginary))
        return false;
    *bits |= imaginary << type->element.bits;
    return dt_scan_take(at, ")");
}

static bool scan_dense_list(const char *at, struct dt_ir_constant *constant,
                            struct dt_arena *arena) {
    do {
        at += strspn(at, "[ ");
        if (!scan_element(&at, constant->type, DT_APPEND(arena, constant->at, constant->count)))
            return false;
        at += strspn(at, "]");
    } while (dt_scan_take(&at, ","));
    return *at == '>';
}

/* Little-endian. An element takes whole bytes, but an i1 may take one bit. */
static bool scan_dense_hex(const char *at, size_t count, struct dt_ir_constant *constant,
                           struct dt_arena *arena) {
    const unsigned bits = dt_ir_scalar_bits(constant->type);
    const size_t byte_count = strspn(at, "0123456789ABCDEFabcdef") / 2;
    const size_t stored_bits = bits == 1 && byte_count != count ? 1 : (bits + 7U) / 8 * 8;
    if (count > 8 * byte_count || byte_count != (count * stored_bits + 7) / 8) return false;
    constant->count = count;
    constant->at = DT_NEW(arena, dt_uwide, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t low = 0; low < stored_bits; low += 8) {
            const size_t place = i * stored_bits + low;
            const char digits[] = {at[place / 8 * 2], at[place / 8 * 2 + 1], '\0'};
            constant->at[i] |= (dt_uwide)(strtoull(digits, NULL, 16) >> place % 8) << low;
        }
        constant->at[i] = low_bits(constant->at[i], bits);
    }
    return true;
}

static bool read_dense(const char *at, struct dt_ir_constant *constant, struct dt_arena *arena) {
    const struct dt_ir_type *type = constant->type;
    for (size_t d = 0; d < type->shape.count; d++)
        if (type->shape.at[d] == DT_NONE) return false;
    const size_t count = (size_t)dt_ints_product(&type->shape);
    if (count == 0) return true;
    if (dt_scan_take(&at, "\"0x")) return scan_dense_hex(at, count, constant, arena);
    return scan_dense_list(at, constant, arena) && constant->count == (*at == '[' ? count : 1);
}

static bool read_complex(const char *text, struct dt_ir_constant *constant,
                         struct dt_arena *arena) {
    struct dt_words parts;
    struct dt_ir_constant imaginary;
    if (!dt_ir_list(text, &parts, arena) || parts.count != 2 || parts.at[0][0] == '[' ||
        parts.at[1][0] == '[' || !dt_ir_constant(parts.at[0], constant, arena) ||
        !dt_ir_constant(parts.at[1], &imaginary, arena) || constant->count != 1 ||
        imaginary.count != 1)
        return false;
    const char *name = dt_arena_printf(arena, "complex<%s>", constant->type->text);
    constant->type = dt_ir_type_read(name, strlen(name), arena);
    constant->at[0] |= imaginary.at[0] << constant->type->element.bits;
    return constant->type->container == DT_IR_SCALAR;
}

bool dt_ir_constant(const char *text, struct dt_ir_constant *constant, struct dt_arena *arena) {
    *constant = (struct dt_ir_constant){0};
    const char *typed = text;
    if (!text || !dt_scan_until(&typed, ":")) return false;
    if (*text == '[') return read_complex(text, constant, arena);
    if (!dt_scan_take(&typed, ": "))
        typed = *text == 't' || *text == 'f' ? "i1" : strchr(text, '.') ? "f64" : "i64";
    const struct dt_ir_type *type = constant->type = dt_ir_type_read(typed, strlen(typed), arena);
    if (type->container > DT_IR_MEMREF || type->item->container != DT_IR_SCALAR) return false;
    if (dt_scan_take(&text, "dense<")) return read_dense(text, constant, arena);
    return scan_element(&text, type, DT_APPEND(arena, constant->at, constant->count)) &&
           (!*text || dt_scan_take(&text, ":"));
}

bool dt_ir_elements(const char *text, struct dt_ir_numbers *elements, struct dt_arena *arena) {
    struct dt_ir_constant constant;
    if (!dt_ir_constant(text, &constant, arena) || dt_ir_scalar_bits(constant.type) > 64 ||
        dt_ints_product(&constant.type->shape) > MAX_WRITTEN_OUT)
        return false;
    elements->count = constant.count > 0 ? (size_t)dt_ints_product(&constant.type->shape) : 0;
    elements->at = DT_NEW(arena, int64_t, elements->count);
    for (size_t i = 0; i < elements->count; i++)
        elements->at[i] = (int64_t)(uint64_t)constant.at[constant.count > 1 ? i : 0];
    return true;
}

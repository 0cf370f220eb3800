#include "core/arguments.h"

#include "core/floats.h"
#include "core/json.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static dt_uwide magnitude_of(const struct dt_literal *literal) {
    return (dt_uwide)literal->high << 64 | literal->low;
}

static void set_magnitude(struct dt_literal *literal, dt_uwide magnitude) {
    literal->low = (uint64_t)magnitude;
    literal->high = (uint64_t)(magnitude >> 64);
}

/* Up to 128 bits, which no function of the C library reads. */
static bool read_digits(const char *text, struct dt_literal *literal) {
    static const char digits[] = "0123456789abcdef";
    literal->is_negative = *text == '-';
    text += literal->is_negative;
    const size_t base = strncasecmp(text, "0x", 2) == 0 ? 16 : 10;
    dt_uwide magnitude = 0;
    for (const char *at = text += base == 16 ? 2 : 0; *at; at++) {
        const char *digit = memchr(digits, tolower((unsigned char)*at), base);
        if (!digit || __builtin_mul_overflow(magnitude, base, &magnitude) ||
            __builtin_add_overflow(magnitude, (size_t)(digit - digits), &magnitude))
            return false;
    }
    set_magnitude(literal, magnitude);
    return *text != '\0';
}

static bool read_literal(const json_t *json, struct dt_literal *literal, struct dt_error *error) {
    const json_t *bits = json_object_size(json) == 1 ? json_object_get(json, "bits") : NULL;
    *literal = (struct dt_literal){bits ? DT_LITERAL_BITS : DT_LITERAL_INTEGER};
    if (bits) json = bits;
    if (json_is_real(json) && !bits) {
        *literal = (struct dt_literal){DT_LITERAL_REAL, .real = json_real_value(json)};
    } else if (json_is_integer(json) || json_is_boolean(json)) {
        const dt_wide number = json_integer_value(json) + json_is_true(json);
        literal->is_negative = number < 0;
        set_magnitude(literal, (dt_uwide)(number < 0 ? -number : number));
    } else if (!json_is_string(json) || !read_digits(json_string_value(json), literal)) {
        return DT_FAIL(error, "must be a number, or bits such as {\"bits\":\"0x7fc00000\"}");
    }
    return true;
}

/* Rows may be written as lists of their own. */
static bool read_values(const json_t *json, struct dt_argument *argument, struct dt_arena *arena,
                        struct dt_error *error) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *entry = json_array_get(json, i);
        if (!(json_is_array(entry)
                  ? read_values(entry, argument, arena, error)
                  : read_literal(entry,
                                 DT_APPEND(arena, argument->values.at, argument->values.count),
                                 error)))
            return DT_FAIL_IN(error, "entry %zu", i);
    }
    return json_is_array(json) || DT_FAIL(error, "must be a list");
}

static const struct dt_field layout_fields[] = {
    {DT_FIELD(struct dt_argument, shape, INTS), .flags = DT_QUIET},
    {DT_FIELD(struct dt_argument, strides, INTS), .flags = DT_QUIET, .min = DT_ANY_SIGN},
    {DT_FIELD(struct dt_argument, offset, INT), .flags = DT_QUIET | DT_NULLABLE,
     .min = DT_ANY_SIGN},
};
static const struct dt_record layout = DT_RECORD(struct dt_argument, layout_fields);
static const char *const kinds[] = {"value", "values", "elements", NULL};

static bool read_argument(const json_t *json, struct dt_argument *argument, struct dt_arena *arena,
                          struct dt_error *error) {
    dt_record_reset(&layout, argument);
    if (!dt_record_read(&layout, json, kinds, argument, arena, error)) return false;
    size_t given = 0;
    for (size_t kind = 0; kinds[kind]; kind++) {
        if (!json_object_get(json, kinds[kind])) continue;
        argument->kind = (uint32_t)kind;
        given++;
    }
    if (given != 1) return DT_FAIL(error, "must have one of value, values and elements");
    json = json_object_get(json, kinds[argument->kind]);
    return (argument->kind == DT_ARGUMENT_ELEMENTS
                ? dt_json_int(json, 0, DT_MAX_ELEMENTS, &argument->elements, error)
            : argument->kind == DT_ARGUMENT_VALUES
                ? read_values(json, argument, arena, error)
                : read_literal(json, DT_APPEND(arena, argument->values.at, argument->values.count),
                               error)) ||
           DT_FAIL_IN(error, "%s", kinds[argument->kind]);
}

bool dt_arguments_read(const json_t *json, struct dt_arguments *arguments, struct dt_arena *arena,
                       struct dt_error *error) {
    if (!json_is_array(json)) return DT_FAIL(error, "must be a list");
    const size_t count = json_array_size(json);
    *arguments = (struct dt_arguments){true, count, DT_NEW(arena, struct dt_argument, count)};
    for (size_t i = 0; i < count; i++)
        if (!read_argument(json_array_get(json, i), &arguments->at[i], arena, error))
            return DT_FAIL_IN(error, "entry %zu", i);
    return true;
}

static json_t *write_literal(const struct dt_literal *literal) {
    if (literal->kind == DT_LITERAL_REAL) return json_real(literal->real);
    if (literal->kind == DT_LITERAL_INTEGER && magnitude_of(literal) <= INT64_MAX)
        return dt_json_number((literal->is_negative ? -1 : 1) * (int64_t)literal->low);
    const char *sign = literal->is_negative ? "-" : "";
    json_t *digits = literal->high ? json_sprintf("%s0x%" PRIx64 "%016" PRIx64, sign, literal->high,
                                                  literal->low)
                                   : json_sprintf("%s0x%" PRIx64, sign, literal->low);
    return literal->kind == DT_LITERAL_BITS ? json_pack("{so}", "bits", digits) : digits;
}

static json_t *write_contents(const struct dt_argument *argument) {
    if (argument->kind == DT_ARGUMENT_ELEMENTS) return json_integer(argument->elements);
    if (argument->kind == DT_ARGUMENT_VALUE) return write_literal(argument->values.at);
    json_t *values = json_array();
    for (size_t i = 0; i < argument->values.count; i++)
        json_array_append_new(values, write_literal(&argument->values.at[i]));
    return values;
}

json_t *dt_arguments_write(const struct dt_arguments *arguments) {
    json_t *json = arguments->are_given ? json_array() : NULL;
    for (size_t i = 0; json && i < arguments->count; i++) {
        const struct dt_argument *argument = &arguments->at[i];
        json_t *entry = json_pack("{so}", kinds[argument->kind], write_contents(argument));
        json_object_update_new(entry, dt_record_write(&layout, argument));
        json_array_append_new(json, entry);
    }
    return json;
}

bool dt_literal_bits(const struct dt_literal *literal, struct dt_type type, unsigned width,
                     dt_uwide *bits, struct dt_error *error) {
    const dt_uwide magnitude = magnitude_of(literal), all = ~(dt_uwide)0 >> (128 - width);
    if (dt_type_is_float(type) && literal->kind != DT_LITERAL_BITS) {
        const long double whole = (literal->is_negative ? -1 : 1) * (long double)magnitude;
        *bits = dt_float_bits(literal->kind == DT_LITERAL_REAL ? literal->real : whole, type);
        return true;
    }
    if (literal->kind == DT_LITERAL_REAL)
        return DT_FAIL(error, "%g is not written as an integer", literal->real);
    *bits = (literal->is_negative ? -magnitude : magnitude) & all;
    return magnitude <= (literal->is_negative ? all / 2 + 1 : all) ||
           DT_FAIL(error, "a number does not fit %s", dt_type_name(type).text);
}

struct dt_literal dt_literal_of(dt_uwide bits, struct dt_type type, unsigned width) {
    struct dt_literal literal = {DT_LITERAL_BITS};
    if (width == type.bits && dt_type_is_float(type)) {
        literal.real = dt_float_value((uint64_t)bits, type);
        if (isfinite(literal.real)) literal.kind = DT_LITERAL_REAL;
    } else if (width == type.bits) {
        literal.kind = DT_LITERAL_INTEGER;
        literal.is_negative = width > 1 && bits >> (width - 1) & 1;
        if (literal.is_negative) bits = -bits & ~(dt_uwide)0 >> (128 - width);
    }
    set_magnitude(&literal, bits);
    return literal;
}

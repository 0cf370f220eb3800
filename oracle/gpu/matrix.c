#include "oracle/gpu/matrix.h"

#include <string.h>

bool dt_matrix_format_named(const char *name, struct dt_matrix_format *format) {
    static const struct {
        const char *name;
        struct dt_matrix_format format;
    } rows[] = {
        {"f16", {DT_FLOAT(16)}},
        {"bf16", {DT_BF16}},
        {"f32", {DT_FLOAT(32)}},
        {"f64", {DT_FLOAT(64)}},
        {"tf32", {DT_FLOAT(32), .is_shortened = true}},
        {"xf32", {DT_FLOAT(32), .is_shortened = true}},
        {"i8", {DT_INT(8)}},
        {"iu8", {DT_INT(8)}},
        {"s8", {DT_INT(8)}},
        {"u8", {DT_INT(8), .is_unsigned = true}},
        {"s32", {DT_INT(32)}},
        {"e4m3", {{8, DT_FORMAT_F8E4M3FN}}},
        {"fp8", {{8, DT_FORMAT_F8E4M3FN}}},
        {"e5m2", {{8, DT_FORMAT_F8E5M2}}},
        {"bf8", {{8, DT_FORMAT_F8E5M2}}},
    };
    const size_t length = strcspn(name, ".");
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        if (strlen(rows[i].name) != length || strncmp(rows[i].name, name, length) != 0) continue;
        *format = rows[i].format;
        return true;
    }
    return false;
}

static double number_of(const struct dt_matrix_format *format, uint64_t bits) {
    enum { DROPPED_BITS = 13 };
    if (format->is_shortened) bits = bits >> DROPPED_BITS << DROPPED_BITS;
    if (dt_type_is_float(format->type)) return dt_float_value(bits, format->type);
    return format->is_unsigned ? (double)bits : (double)(int64_t)dt_signed(bits, format->type.bits);
}

void dt_factor_set(struct dt_factor *factor, size_t line, size_t k, struct dt_element packed,
                   unsigned bits) {
    const unsigned width = factor->format.type.bits;
    factor->marks[line] = DT_MAX(factor->marks[line], packed.mark);
    for (unsigned low = 0; low < bits; low += width)
        factor->at[line][k++] =
            number_of(&factor->format, (uint64_t)dt_wrapped(packed.bits >> low, width));
}

struct dt_element dt_product_at(const struct dt_product *product, size_t row, size_t column,
                                struct dt_element addend) {
    const struct dt_type type = product->result;
    const double *a = product->a.at[row], *b = product->b.at[column];
    double sum = number_of(&(struct dt_matrix_format){type}, (uint64_t)addend.bits);
    for (size_t k = 0; k < product->depth; k++)
        sum += a[k] * b[k];
    if (product->saturates && !dt_type_is_float(type))
        sum = DT_MAX(DT_MIN(sum, INT32_MAX), INT32_MIN);
    struct dt_element result =
        dt_type_is_float(type) ? dt_rounded(sum, type) : dt_exact((int64_t)sum, type.bits);
    result.mark = DT_MAX(addend.mark, DT_MAX(product->a.marks[row], product->b.marks[column]));
    return result;
}

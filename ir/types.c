#include "ir/types.h"

#include "ir/affine.h"
#include "ir/scan.h"

#include <stdlib.h>

struct reader {
    const char *at;
    struct dt_arena *arena;
    size_t depth;
};

static const struct dt_ir_type *read_type(struct reader *reader);

static bool take(struct reader *reader, const char *token) {
    return dt_scan_take(&reader->at, token);
}

static bool read_number(struct reader *reader, struct dt_ir_type *type) {
    const char *name = reader->at;
    while (dt_scan_is_word(*reader->at))
        reader->at++;
    if ((name[0] == 's' || name[0] == 'u') && name[1] == 'i')
        type->sign = *name++ == 's' ? DT_IR_SIGNED : DT_IR_UNSIGNED;
    return dt_type_parse(name, (size_t)(reader->at - name), &type->element) &&
           (type->element.bits <= 64 || !dt_type_is_float(type->element));
}

/* A decimal number or `?`. In a shape, `0x4` is two sizes. */
static bool read_extent(struct reader *reader, int64_t *extent) {
    *extent = DT_NONE;
    if (take(reader, "?")) return true;
    char *end;
    *extent = strtoll(reader->at, &end, 10);
    if (end == reader->at || *extent == INT64_MAX || *extent == INT64_MIN) return false;
    reader->at = end;
    return true;
}

static bool read_shape(struct reader *reader, struct dt_ir_type *type) {
    type->is_unranked = take(reader, "*x");
    while (dt_scan_is_digit(*reader->at) || *reader->at == '?' || *reader->at == '[') {
        if (type->shape.count == DT_MAX_RANK) return false;
        const bool is_scalable = take(reader, "[");
        type->scalable |= (uint32_t)is_scalable << type->shape.count;
        int64_t *extent = &type->shape.at[type->shape.count++];
        if (!read_extent(reader, extent) || (*extent < 0 && *extent != DT_NONE)) return false;
        if (is_scalable &&
            (!take(reader, "]") || __builtin_mul_overflow(*extent, DT_IR_VSCALE, extent)))
            return false;
        if (!take(reader, "x")) return false;
    }
    return true;
}

static bool read_item(struct reader *reader, struct dt_ir_type *type) {
    const struct dt_ir_type *item = read_type(reader);
    if (!item) return false;
    type->item = item;
    type->element = item->element;
    type->scalar = item->scalar;
    type->sign = item->sign;
    type->pointee = item->pointee;
    type->address_space = item->address_space;
    return true;
}

/* Up to and with the closing bracket. */
static bool read_rest(struct reader *reader, struct dt_ir_type *type) {
    if (take(reader, ",")) {
        dt_scan_space(&reader->at);
        const char *start = reader->at;
        if (!dt_scan_until(&reader->at, "")) return false;
        type->rest = dt_arena_text(reader->arena, start, (size_t)(reader->at - start));
        if (dt_scan_is_digit(*start)) type->address_space = strtoll(start, NULL, 10);
    }
    return take(reader, ">");
}

bool dt_ir_row_major(const struct dt_ints *shape, struct dt_ints *strides) {
    strides->count = shape->count;
    for (size_t i = shape->count; i-- > 0;) {
        int64_t *stride = &strides->at[i];
        if (i + 1 == shape->count)
            *stride = 1;
        else if (stride[1] == DT_NONE || shape->at[i + 1] == DT_NONE)
            *stride = DT_NONE;
        else if (__builtin_mul_overflow(stride[1], shape->at[i + 1], stride))
            return false;
    }
    return true;
}

static bool read_strided(struct reader *reader, struct dt_ir_type *type) {
    for (size_t i = 0; i < type->shape.count; i++)
        if ((i > 0 && !take(reader, ",")) || !read_extent(reader, &type->strides.at[i]))
            return false;
    if (!take(reader, "]")) return false;
    if (take(reader, ", offset:") && !read_extent(reader, &type->offset)) return false;
    return take(reader, ">");
}

/* Adds `factor` times a term to the strides and the offset. A symbol makes what it meets a `?`. */
static bool add_term(struct dt_ir_type *type, const struct dt_ir_affine *term, int64_t factor) {
    if (term->kind == DT_IR_AFFINE_ADD)
        return add_term(type, term->left, factor) && add_term(type, term->right, factor);
    if (term->kind == DT_IR_AFFINE_MUL) {
        const struct dt_ir_affine *by = term->right;
        if (by->kind == DT_IR_AFFINE_CONSTANT && factor != DT_NONE)
            return !__builtin_mul_overflow(factor, by->value, &factor) &&
                   add_term(type, term->left, factor);
        return by->kind == DT_IR_AFFINE_OPERAND && (size_t)by->value >= type->shape.count &&
               add_term(type, term->left, DT_NONE);
    }
    if (term->kind > DT_IR_AFFINE_MUL) return false;
    const bool is_operand = term->kind == DT_IR_AFFINE_OPERAND;
    const bool is_dimension = is_operand && (size_t)term->value < type->shape.count;
    int64_t *sum = is_dimension ? &type->strides.at[term->value] : &type->offset;
    if (factor == DT_NONE || *sum == DT_NONE || (is_operand && !is_dimension)) {
        *sum = DT_NONE;
        return true;
    }
    return !__builtin_mul_overflow(factor, is_operand ? 1 : term->value, &factor) &&
           !__builtin_add_overflow(*sum, factor, sum);
}

static bool read_layout_map(struct reader *reader, struct dt_ir_type *type) {
    struct dt_ir_affine_map map;
    if (!dt_ir_affine_map(reader->at, &map, reader->arena) ||
        map.dimension_count != type->shape.count)
        return false;
    type->strides = (struct dt_ints){type->shape.count};
    if (map.results.count != 1 || !add_term(type, map.results.at[0], 1)) {
        if (map.symbol_count > 0) return false;
        struct dt_ir_affine_map *kept = DT_NEW(reader->arena, struct dt_ir_affine_map, 1);
        *kept = map;
        type->layout_map = kept;
        type->offset = 0;
        for (size_t d = 0; d < type->strides.count; d++)
            type->strides.at[d] = DT_NONE;
    }
    return dt_scan_until(&reader->at, ",");
}

static bool read_layout(struct reader *reader, struct dt_ir_type *type) {
    if (!dt_ir_row_major(&type->shape, &type->strides)) return false;
    const char *start = reader->at;
    type->has_layout = true;
    if (take(reader, ", strided<[")) return read_strided(reader, type);
    if (take(reader, ", affine_map")) {
        reader->at = start + 1;
        return read_layout_map(reader, type);
    }
    type->has_layout = false;
    return true;
}

static bool read_shaped(struct reader *reader, enum dt_ir_container container,
                        struct dt_ir_type *type) {
    type->container = container;
    return read_shape(reader, type) && read_item(reader, type) &&
           (container != DT_IR_MEMREF || read_layout(reader, type)) && read_rest(reader, type);
}

static bool read_struct(struct reader *reader, struct dt_ir_type *type) {
    type->container = DT_IR_STRUCT;
    if (dt_scan_string(&reader->at) && !take(reader, ",")) return false;
    type->is_packed = take(reader, "packed");
    if (!take(reader, "(")) return false;
    if (take(reader, ")")) return take(reader, ">");
    do {
        const struct dt_ir_type *field = read_type(reader);
        if (!field) return false;
        *DT_APPEND(reader->arena, type->fields.at, type->fields.count) = field;
    } while (take(reader, ","));
    return take(reader, ")") && take(reader, ">");
}

/* `ptr`, `ptr<3>`, `ptr<f32>` and `ptr<f32, 3>`. */
static bool read_pointer(struct reader *reader, int64_t usual_space, struct dt_ir_type *type) {
    type->scalar = DT_IR_POINTER;
    type->element = (struct dt_type)DT_INT(64);
    type->address_space = usual_space;
    if (!take(reader, "<")) return true;
    if (dt_scan_is_digit(*reader->at))
        return read_extent(reader, &type->address_space) && take(reader, ">");
    type->pointee = read_type(reader);
    return type->pointee && read_rest(reader, type);
}

/* `vec<4 x ptr>` and `vec<? x 4 x ptr>`, as MLIR 16 and 19 write a vector of pointers. */
static bool read_pointers(struct reader *reader, struct dt_ir_type *type) {
    type->container = DT_IR_VECTOR;
    type->scalable = take(reader, "? x");
    type->shape.count = 1;
    int64_t *length = type->shape.at;
    return read_extent(reader, length) && *length > 0 &&
           !__builtin_mul_overflow(*length, type->scalable ? DT_IR_VSCALE : 1, length) &&
           take(reader, "x") && read_item(reader, type) && take(reader, ">");
}

static bool read_opaque(struct reader *reader, struct dt_ir_type *type) {
    while (dt_scan_is_word(*reader->at))
        reader->at++;
    if (take(reader, "<")) {
        struct reader shaped = *reader;
        if (!read_shaped(&shaped, DT_IR_OPAQUE, type)) *type = (struct dt_ir_type){.item = type};
        if (!dt_scan_until(&reader->at, "") || !take(reader, ">")) return false;
    }
    type->container = DT_IR_OPAQUE;
    return true;
}

static bool read_form(struct reader *reader, struct dt_ir_type *type) {
    if (take(reader, "vector<")) return read_shaped(reader, DT_IR_VECTOR, type);
    if (take(reader, "tensor<")) return read_shaped(reader, DT_IR_TENSOR, type);
    if (take(reader, "memref<")) return read_shaped(reader, DT_IR_MEMREF, type);
    if (take(reader, "complex<")) {
        type->scalar = DT_IR_COMPLEX;
        return read_number(reader, type) && type->element.bits <= 64 && take(reader, ">");
    }
    if (take(reader, "!tt.ptr")) return read_pointer(reader, 1, type);
    /* Inside another of its types, the LLVM dialect leaves its name out. */
    const char *start = reader->at;
    take(reader, "!llvm.");
    if (take(reader, "ptr")) return read_pointer(reader, 0, type);
    if (take(reader, "struct<")) return read_struct(reader, type);
    if (take(reader, "vec<")) return read_pointers(reader, type);
    if (take(reader, "array<")) {
        type->container = DT_IR_ARRAY;
        type->shape.count = 1;
        return read_extent(reader, type->shape.at) && type->shape.at[0] >= 0 && take(reader, "x") &&
               read_item(reader, type) && take(reader, ">");
    }
    reader->at = start;
    if (*start == '(' && reader->depth == 1) { /* a function's type */
        type->container = DT_IR_OPAQUE;
        return dt_scan_until(&reader->at, "");
    }
    return take(reader, "!") ? read_opaque(reader, type) : read_number(reader, type);
}

static const struct dt_ir_type *read_type(struct reader *reader) {
    dt_scan_space(&reader->at);
    const char *start = reader->at;
    struct dt_ir_type *type = DT_NEW(reader->arena, struct dt_ir_type, 1);
    type->item = type;
    if (++reader->depth > DT_MAX_NESTING || !read_form(reader, type)) return NULL;
    reader->depth--;
    const char *end = reader->at;
    while (end > start && end[-1] == ' ')
        end--;
    type->text = dt_arena_text(reader->arena, start, (size_t)(end - start));
    return type;
}

const struct dt_ir_type *dt_ir_type_read(const char *text, size_t length, struct dt_arena *arena) {
    const char *whole = dt_arena_text(arena, text, length);
    struct reader reader = {whole, arena};
    const struct dt_ir_type *type = read_type(&reader);
    if (type && *reader.at == '\0') return type;
    struct dt_ir_type *unread = DT_NEW(arena, struct dt_ir_type, 1);
    *unread = (struct dt_ir_type){whole, DT_IR_UNREAD, unread};
    return unread;
}

bool dt_ir_is_plain(const struct dt_ir_type *type) {
    return type->container <= DT_IR_MEMREF && type->item->container == DT_IR_SCALAR &&
           type->scalar == DT_IR_NUMBER && type->sign == DT_IR_SIGNLESS && !type->is_unranked &&
           !type->scalable && (!type->rest || type->container == DT_IR_MEMREF);
}

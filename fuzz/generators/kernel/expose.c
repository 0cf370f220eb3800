/* Stores a value from the middle of a kernel to a new buffer. Shrinking can then drop what only
 * passes a wrong value on, which would otherwise be named as the cause. */
#include "fuzz/generators/kernel/parts.h"

#include "ir/attributes.h"
#include "ir/edit.h"

#include <string.h>

static const char *const scaffold[] = {"arith.constant", "arith.addi",   "arith.muli",
                                       "tt.addptr",      "tt.broadcast", "tt.expand_dims",
                                       "tt.make_range",  "tt.splat"};

static bool is_scaffold(const struct dt_ir_op *op) {
    for (size_t i = 0; i < DT_COUNT(scaffold); i++)
        if (dt_ir_is(op, scaffold[i])) return true;
    return false;
}

static size_t times_in(const char *text, const char *part) {
    size_t times = 0;
    for (const char *at = text; (at = strstr(at, part)); at++)
        times++;
    return times;
}

size_t dt_kernel_working_lines(const char *text) {
    static const char load_with_other[] = "operandSegmentSizes = array<i32: 1, 1, 1>";
    size_t lines = times_in(text, "\n") + times_in(text, load_with_other);
    for (size_t i = 0; i < DT_COUNT(scaffold); i++)
        lines -= DT_MIN(lines, times_in(text, scaffold[i]));
    return lines;
}

/* A tensor's type but for its elements. */
struct frame {
    struct dt_ints shape;
    const char *layout; /* or NULL */
};

static const struct dt_ir_type *type_of(const struct dt_ir_op *end, struct frame frame,
                                        const char *element) {
    struct dt_arena *arena = end->module->arena;
    const char *text = element;
    for (size_t d = frame.shape.count; d-- > 0;)
        text = dt_arena_printf(arena, "%" PRId64 "x%s", frame.shape.at[d], text);
    if (frame.layout) text = dt_arena_printf(arena, "%s, %s", text, frame.layout);
    if (frame.shape.count > 0) text = dt_arena_printf(arena, "tensor<%s>", text);
    return dt_ir_module_type(end->module, text, strlen(text));
}

static struct dt_ir_op *put(struct dt_ir_op *end, const char *name, const struct dt_ir_type *type,
                            const struct dt_ir_value *first, const struct dt_ir_value *second) {
    struct dt_ir_op *op = dt_ir_insert(end, name, type);
    dt_ir_set_operands(op, (const struct dt_ir_value *[]){first, second},
                       (size_t)(first != NULL) + (second != NULL));
    return op;
}

static void set_number(struct dt_ir_op *op, const char *name, int64_t number) {
    dt_ir_set_attribute(op, name, dt_arena_printf(op->module->arena, "%" PRId64 " : i32", number));
}

/* Counts along `axis`, in a frame whose other extents are 1. */
static const struct dt_ir_value *range_along(struct dt_ir_op *end, struct frame frame,
                                             size_t axis) {
    const struct dt_ir_type *type = type_of(end, frame, "i32");
    if (frame.shape.count == 1) {
        struct dt_ir_op *range = put(end, "tt.make_range", type, NULL, NULL);
        set_number(range, "start", 0);
        set_number(range, "end", frame.shape.at[0]);
        return range->results.at;
    }
    const size_t added = axis == 0 ? frame.shape.count - 1 : 0, kept = axis - (axis > 0);
    struct frame slice = {frame.shape};
    slice.shape.count--;
    memcpy(slice.shape.at, frame.shape.at + (added == 0),
           slice.shape.count * sizeof *slice.shape.at);
    if (frame.layout)
        slice.layout = dt_arena_printf(end->module->arena, "#ttg.slice<{dim = %zu, parent = %s}>",
                                       added, frame.layout);
    struct dt_ir_op *wider = put(end, "tt.expand_dims", type, range_along(end, slice, kept), NULL);
    set_number(wider, "axis", (int64_t)added);
    return wider->results.at;
}

static const struct dt_ir_value *offsets_along(struct dt_ir_op *end, struct frame frame,
                                               size_t axis, int64_t stride) {
    const struct dt_ir_type *type = type_of(end, frame, "i32");
    struct frame line = frame;
    for (size_t d = 0; d < frame.shape.count; d++)
        if (d != axis) line.shape.at[d] = 1;
    const struct dt_ir_value *offsets = range_along(end, line, axis);
    if (offsets->type != type) offsets = put(end, "tt.broadcast", type, offsets, NULL)->results.at;
    if (stride == 1) return offsets;
    struct dt_ir_op *factor = put(end, "arith.constant", type, NULL, NULL);
    dt_ir_set_attribute(
        factor, "value",
        dt_arena_printf(end->module->arena, "dense<%" PRId64 "> : %s", stride, type->text));
    return put(end, "arith.muli", type, offsets, factor->results.at)->results.at;
}

/* It is aligned, as most buffers are, so that Triton keeps its choice of layout. */
static const struct dt_ir_value *new_buffer(struct dt_ir_op *end, const char *pointer) {
    struct dt_ir_op *kernel = (struct dt_ir_op *)dt_ir_parent(end);
    const struct dt_words *hints = dt_ir_op_list(kernel, "arg_attrs");
    const char *list = "[";
    for (size_t i = 0; i < end->block->arguments.count; i++)
        list = dt_arena_printf(end->module->arena, "%s%s, ", list,
                               hints && i < hints->count ? hints->at[i] : "{}");
    dt_ir_set_attribute(
        kernel, "arg_attrs",
        dt_arena_printf(end->module->arena, "%s{tt.divisibility = 16 : i32}]", list));
    return dt_ir_add_argument((struct dt_ir_block *)end->block,
                              type_of(end, (struct frame){0}, pointer));
}

bool dt_kernel_expose(const struct dt_ir_value *value, struct dt_ir_op *end) {
    const struct dt_ir_type *type = value->type;
    if ((type->container != DT_IR_SCALAR && type->container != DT_IR_TENSOR) ||
        type->scalar != DT_IR_NUMBER || type->element.bits < 8 || is_scaffold(value->op))
        return false;
    const struct frame frame = {type->shape, type->rest};
    const char *pointer = dt_arena_printf(end->module->arena, "!tt.ptr<%s>", type->item->text);
    const struct dt_ir_type *pointers = type_of(end, frame, pointer);
    const struct dt_ir_value *places = new_buffer(end, pointer);
    if (frame.shape.count > 0) places = put(end, "tt.splat", pointers, places, NULL)->results.at;
    int64_t stride = 1;
    for (size_t d = frame.shape.count; d-- > 0; stride *= frame.shape.at[d])
        if (frame.shape.at[d] > 1)
            places = put(end, "tt.addptr", pointers, places, offsets_along(end, frame, d, stride))
                         ->results.at;
    put(end, "tt.store", NULL, places, value);
    return true;
}

#include "oracle/judge/kernel/input.h"

#include "oracle/interp/layout.h"

enum { MAX_ARGUMENTS = 256 };
/* About what the JSON of an element takes, at its longest. */
enum { BYTES_A_NUMBER = 22, BYTES_A_SMALL_NUMBER = 7 };

bool dt_kernel_input_for(const struct dt_ir_op *kernel, const struct dt_ints *grid,
                         struct dt_kernel_input *input, struct dt_arena *arena,
                         struct dt_error *error) {
    const struct dt_ir_block *entry = dt_ir_entry(kernel, 0);
    const size_t count = entry->arguments.count;
    if (count > MAX_ARGUMENTS) return DT_FAIL(error, "a kernel with too many arguments");
    *input =
        (struct dt_kernel_input){*grid, count, DT_NEW(arena, struct dt_kernel_argument, count)};
    for (size_t i = 0; i < count; i++) {
        const struct dt_ir_type *type = entry->arguments.at[i].type;
        const struct dt_ir_type *item = type->pointee ? type->pointee : type;
        if (type->container != DT_IR_SCALAR || item->container != DT_IR_SCALAR ||
            item->scalar != DT_IR_NUMBER || item->element.bits > 64)
            return DT_FAIL(error, "an argument of type %s", type->text);
        input->at[i] = (struct dt_kernel_argument){item, type->pointee != NULL};
    }
    return true;
}

static bool read_argument(struct dt_kernel_argument *to, const struct dt_argument *from,
                          struct dt_arena *arena, struct dt_error *error) {
    if (to->is_buffer && from->kind == DT_ARGUMENT_VALUE)
        return DT_FAIL(error, "it is a pointer, so give it `values` or `elements`");
    if (!to->is_buffer && from->kind != DT_ARGUMENT_VALUE)
        return DT_FAIL(error, "it is a scalar, so give it a `value`");
    if (from->strides.count > 0 || (from->offset != DT_NONE && from->offset != 0))
        return DT_FAIL(error, "a kernel's buffer has no `strides` or `offset`");
    to->count = from->kind == DT_ARGUMENT_ELEMENTS ? from->elements : (int64_t)from->values.count;
    if (from->kind == DT_ARGUMENT_ELEMENTS) return true;
    to->bits = DT_NEW(arena, uint64_t, from->values.count + 1);
    for (size_t i = 0; i < from->values.count; i++) {
        dt_uwide bits;
        if (!dt_literal_bits(&from->values.at[i], to->item->element, to->item->element.bits, &bits,
                             error))
            return false;
        to->bits[i] = (uint64_t)bits;
    }
    return true;
}

bool dt_kernel_input_read(struct dt_kernel_input *input, const struct dt_arguments *arguments,
                          struct dt_arena *arena, struct dt_error *error) {
    if (arguments->count != input->count)
        return DT_FAIL(error, "the kernel takes %zu, and the case gives %zu", input->count,
                       arguments->count);
    for (size_t i = 0; i < input->count; i++)
        if (!read_argument(&input->at[i], &arguments->at[i], arena, error))
            return DT_FAIL_IN(error, "argument %zu", i);
    return true;
}

static bool is_small(uint64_t bits, struct dt_type type) {
    const double number =
        dt_type_is_float(type) ? dt_float_value(bits, type) : (double)dt_signed(bits, type.bits);
    return number > -1000 && number < 1000 && number == (int)number;
}

struct dt_arguments dt_kernel_input_write(const struct dt_kernel_input *input,
                                          struct dt_arena *arena) {
    const struct dt_arguments arguments = {true, input->count,
                                           DT_NEW(arena, struct dt_argument, input->count)};
    size_t bytes = 0;
    for (size_t i = 0; i < input->count; i++) {
        const struct dt_kernel_argument *from = &input->at[i];
        const struct dt_type type = from->item->element;
        struct dt_argument *to = &arguments.at[i];
        *to = (struct dt_argument){!from->is_buffer ? DT_ARGUMENT_VALUE
                                   : from->bits     ? DT_ARGUMENT_VALUES
                                                    : DT_ARGUMENT_ELEMENTS,
                                   .elements = from->count, .offset = DT_NONE};
        for (int64_t e = 0; from->bits && e < from->count; e++) {
            bytes += is_small(from->bits[e], type) ? BYTES_A_SMALL_NUMBER : BYTES_A_NUMBER;
            if (bytes > DT_MAX_CASE_BYTES / 2) return (struct dt_arguments){0};
            *DT_APPEND(arena, to->values.at, to->values.count) =
                dt_literal_of(from->bits[e], type, type.bits);
        }
    }
    return arguments;
}

struct dt_element *dt_kernel_input_place(const struct dt_kernel_input *input,
                                         struct dt_thread *thread) {
    struct dt_element *passed = DT_NEW(thread->world->arena, struct dt_element, input->count + 1);
    for (size_t i = 0; i < input->count; i++) {
        const struct dt_kernel_argument *argument = &input->at[i];
        if (!argument->is_buffer) {
            passed[i].bits = argument->bits[0];
            continue;
        }
        const int64_t bytes = dt_type_bytes(argument->item);
        const int64_t count = DT_MIN(argument->count, DT_MAX_RUN_BYTES + 1);
        const uint64_t address = dt_allocate(thread, count * bytes, DT_BUFFER_GIVEN)->address;
        for (int64_t e = 0; argument->bits && e < count; e++)
            dt_store(thread, address + (uint64_t)(e * bytes), (unsigned)(8 * bytes),
                     (struct dt_element){argument->bits[e]});
        passed[i].bits = address;
    }
    return passed;
}

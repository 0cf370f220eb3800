/* Constants, and operations that build vectors of integers and take them apart. */
#include "core/words.h"
#include "lowering/mlir/kernel/operations/operation.h"

#include <string.h>

static int64_t length_of(const struct dt_step *step) {
    return dt_ints_product(&step->type.shape);
}

/* Makes the result and returns its elements, to be filled in. A scalar is its own one element. */
static struct dt_value *new_result(struct dt_step *step) {
    if (step->type.container != DT_IR_VECTOR) return &step->out[0];
    struct dt_value *items = dt_step_take(step, (size_t)length_of(step) * sizeof *items);
    step->out[0] =
        (struct dt_value){.kind = DT_VALUE_VECTOR, .number = length_of(step), .items = items};
    return items;
}

static bool fill(struct dt_step *step, const struct dt_value *pattern, int64_t pattern_length) {
    if (step->type.container == DT_IR_MEMREF || pattern_length == 0) return false;
    struct dt_value *items = new_result(step);
    for (int64_t n = 0; n < length_of(step); n++)
        items[n] = pattern[n % pattern_length];
    return true;
}

static const struct dt_value *items_of(const struct dt_value *value) {
    return value->kind == DT_VALUE_VECTOR ? value->items : value;
}

static int64_t count_of(const struct dt_value *value) {
    return value->kind == DT_VALUE_VECTOR ? value->number : 1;
}

static bool constant(struct dt_step *step) {
    const struct dt_ir_numbers numbers = dt_step_numbers(step, "value");
    if (step->type.container == DT_IR_MEMREF || (int64_t)numbers.count != length_of(step))
        return false;
    struct dt_value *items = new_result(step);
    for (size_t n = 0; n < numbers.count; n++)
        items[n] =
            dt_number_value(dt_low_bits_signed((uint64_t)numbers.at[n], step->type.element.bits));
    return true;
}

static bool zero(struct dt_step *step) {
    const struct dt_value element = dt_number_value(0);
    return step->op->results.at[0].type->text[0] != '!' && fill(step, &element, 1);
}

/* Its elements can still be set one by one. */
static bool poison(struct dt_step *step) {
    const struct dt_value element = dt_unknown_value(step->op->name);
    return fill(step, &element, 1);
}

static bool count_up(struct dt_step *step) {
    if (step->type.container != DT_IR_VECTOR) return false;
    struct dt_value *items = new_result(step);
    for (int64_t n = 0; n < length_of(step); n++)
        items[n] = dt_number_value(n);
    return true;
}

static bool from_elements(struct dt_step *step) {
    return fill(step, step->in, (int64_t)step->op->operands.count);
}

/* Repeats the operand; a unit dimension inside it is not stretched. */
static bool broadcast(struct dt_step *step) {
    const struct dt_ints *from = &step->operand_type.shape, *to = &step->type.shape;
    const int64_t count = count_of(&step->in[0]);
    if (count > 1 && (from->count > to->count || memcmp(from->at, &to->at[to->count - from->count],
                                                        from->count * sizeof *from->at) != 0))
        return false;
    return fill(step, items_of(&step->in[0]), count);
}

static bool reshape(struct dt_step *step) {
    return fill(step, items_of(&step->in[0]), count_of(&step->in[0]));
}

/* Where the part that the operation names starts in a vector of `shape`. The llvm dialect gives its
 * one index as an operand. */
static bool find_part(struct dt_step *step, const struct dt_ints *shape, size_t first_index,
                      int64_t *start) {
    int64_t dynamic = DT_NONE;
    struct dt_ir_numbers fixed = {1, &dynamic};
    if (!dt_starts_with(step->op->name, "llvm.")) fixed = dt_step_numbers(step, "static_position");
    struct dt_operands operands = {step->in + first_index, step->in + step->op->operands.count};
    struct dt_ints position;
    if (!dt_mixed_list(fixed, &operands, &position)) return false;
    *start = 0;
    for (size_t k = 0; k < shape->count; k++) {
        const int64_t index = k < position.count ? position.at[k] : 0;
        if (index < 0 || index >= shape->at[k]) return false;
        *start = dt_add_product(index, *start, shape->at[k]);
    }
    return true;
}

static bool extract(struct dt_step *step) {
    int64_t start = 0;
    return find_part(step, &step->operand_type.shape, 1, &start) && start >= 0 &&
           start <= count_of(&step->in[0]) - length_of(step) &&
           fill(step, items_of(&step->in[0]) + start, length_of(step));
}

/* The variant is the vector's place among the first two operands. */
static bool insert(struct dt_step *step) {
    const struct dt_value *whole = &step->in[step->row->variant];
    const struct dt_value *part = &step->in[1 - step->row->variant];
    int64_t start = 0;
    if (step->type.container != DT_IR_VECTOR || count_of(whole) != length_of(step) ||
        !find_part(step, &step->type.shape, 2, &start) || start + count_of(part) > length_of(step))
        return false;
    struct dt_value *items = new_result(step);
    memcpy(items, items_of(whole), (size_t)length_of(step) * sizeof *items);
    memcpy(items + start, items_of(part), (size_t)count_of(part) * sizeof *items);
    return true;
}

static bool bitcast(struct dt_step *step) {
    const int64_t from_bits = step->operand_type.element.bits, to_bits = step->type.element.bits;
    const struct dt_value *from = items_of(&step->in[0]);
    if (step->type.container == DT_IR_MEMREF || from_bits > 64 ||
        count_of(&step->in[0]) * from_bits != length_of(step) * to_bits ||
        !dt_are_numbers(from, (size_t)count_of(&step->in[0])))
        return false;
    struct dt_value *items = new_result(step);
    for (int64_t n = 0; n < length_of(step); n++) {
        uint64_t bits = 0;
        for (int64_t done = 0; done < to_bits;) {
            const int64_t at = n * to_bits + done;
            bits |= dt_low_bits(from[at / from_bits].number, (unsigned)from_bits) >> at % from_bits
                                                                                         << done;
            done += from_bits - at % from_bits;
        }
        items[n] = dt_number_value(dt_low_bits_signed(bits, (unsigned)to_bits));
    }
    return true;
}

const struct dt_operation dt_vector_operations[] = {
    {" arith.constant index.constant index.bool.constant llvm.mlir.constant ", constant},
    {" llvm.mlir.zero ", zero},
    {" llvm.mlir.poison llvm.mlir.undef ub.poison ", poison},
    {" vector.step ", count_up},
    {" vector.from_elements ", from_elements, 1},
    {" vector.broadcast vector.splat ", broadcast, 1},
    {" vector.shape_cast ", reshape, 1},
    {" vector.extract llvm.extractelement ", extract, 1},
    {" vector.insert ", insert, 2, .variant = 1},
    {" llvm.insertelement ", insert, 2, .variant = 0},
    {" vector.bitcast llvm.bitcast ", bitcast, 1},
    {NULL},
};

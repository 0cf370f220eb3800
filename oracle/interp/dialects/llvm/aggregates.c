/* Constants, structs, arrays and vectors. */
#include "oracle/interp/dialects/llvm/llvm.h"

#include <stdlib.h>
#include <string.h>

/* ---- Constants ---- */

/* `"a\0A"`, as the bytes of an array. */
static void set_string(struct dt_thread *thread, struct dt_value *value, const char *text) {
    size_t count = 0;
    for (text++; *text != '"' && *text && count < value->count; count++) {
        unsigned byte = (unsigned char)*text++;
        if (byte == '\\' && text[0] && text[1]) {
            const char digits[] = {text[0], text[1], 0};
            const bool is_hex = strspn(digits, "0123456789ABCDEF") == 2;
            byte = is_hex ? (unsigned)strtoul(digits, NULL, 16) : (unsigned char)*text;
            text += 1 + is_hex;
        }
        value->at[count] = dt_exact(byte, 8);
    }
    if (count != value->count) dt_not_modelled(thread, "a string of another size");
}

void dt_llvm_set_constant(struct dt_thread *thread, struct dt_value *value,
                          const struct dt_ir_type *type, const struct dt_ir_op *holder) {
    const struct dt_ir_constant *constant = dt_ir_op_constant(holder, "value");
    const char *text = constant ? "" : dt_needed(thread, dt_ir_attribute(holder, "value"));
    if (text[0] == '"') {
        set_string(thread, dt_define(thread, value, type, NULL), text);
    } else if (constant && constant->type->scalar == DT_IR_COMPLEX) {
        const unsigned width = constant->type->element.bits;
        dt_define(thread, value, type, NULL);
        if (constant->count != 1 && 2 * constant->count != value->count)
            dt_not_modelled(thread, "a constant of another size");
        for (size_t i = 0; i < value->count; i++)
            value->at[i] = dt_exact(
                (dt_wide)(constant->at[constant->count > 1 ? i / 2 : 0] >> (i % 2 * width)), width);
    } else {
        if (type->element.bits == 0) dt_not_modelled(thread, "a constant of this kind");
        dt_set_constant(thread, value, type, constant);
    }
}

static void constant(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *value = dt_result(thread, op, 0, NULL);
    dt_llvm_set_constant(thread, value, value->type, op);
}

static void zero(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_fill(dt_result(thread, op, 0, NULL), (struct dt_element){0});
}

static void poison(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_fill(dt_result(thread, op, 0, NULL), dt_poison());
}

static void undef(struct dt_thread *thread, const struct dt_ir_op *op) {
    dt_fill_unspecified(thread, dt_result(thread, op, 0, NULL));
}

/* ---- Parts of a value ---- */

static void copy_part(struct dt_thread *thread, struct dt_value *to, uint64_t to_first,
                      const struct dt_value *from, uint64_t from_first, size_t count) {
    if (to_first > to->count || count > to->count - to_first || from_first > from->count ||
        count > from->count - from_first)
        dt_not_modelled(thread, "a position outside its operand");
    memcpy(to->at + to_first, from->at + from_first, count * sizeof *to->at);
}

static struct dt_value *copy_of(struct dt_thread *thread, const struct dt_ir_op *op,
                                size_t operand) {
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    copy_part(thread, result, 0, dt_operand(thread, op, operand), 0, result->count);
    return result;
}

static uint64_t first_of_member(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_numbers *position = dt_needed(thread, dt_ir_op_ints(op, "position"));
    const struct dt_ir_type *type = dt_operand(thread, op, 0)->type;
    uint64_t first = 0;
    for (size_t d = 0; d < position->count; d++) {
        const uint64_t place = (uint64_t)position->at[d];
        if (type->container == DT_IR_ARRAY) {
            type = type->item;
            first += place * (uint64_t)dt_element_count(type);
            continue;
        }
        if (place >= type->fields.count) dt_not_modelled(thread, "a position outside its operand");
        for (size_t i = 0; i < place; i++)
            first += (uint64_t)dt_element_count(type->fields.at[i]);
        type = type->fields.at[place];
    }
    return first;
}

static void extract_value(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *member = dt_result(thread, op, 0, NULL);
    copy_part(thread, member, 0, dt_operand(thread, op, 0), first_of_member(thread, op),
              member->count);
}

static void insert_value(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *member = dt_operand(thread, op, 1);
    copy_part(thread, copy_of(thread, op, 0), first_of_member(thread, op), member, 0,
              member->count);
}

/* DT_NONE for one that makes poison. */
static int64_t lane_of(struct dt_thread *thread, const struct dt_ir_op *op, size_t operand) {
    const struct dt_element lane = dt_operand(thread, op, operand)->at[0];
    if (lane.mark == DT_UNSPECIFIED) dt_open_point(thread, "it picks an unspecified lane");
    return lane.mark == DT_POISON || lane.bits >= dt_operand(thread, op, 0)->count
               ? DT_NONE
               : (int64_t)lane.bits;
}

static void extract_element(struct dt_thread *thread, const struct dt_ir_op *op) {
    const int64_t lane = lane_of(thread, op, 1);
    dt_fill(dt_result(thread, op, 0, NULL),
            lane == DT_NONE ? dt_poison() : dt_operand(thread, op, 0)->at[lane]);
}

static void insert_element(struct dt_thread *thread, const struct dt_ir_op *op) {
    const int64_t lane = lane_of(thread, op, 2);
    struct dt_value *vector = copy_of(thread, op, 0);
    if (lane == DT_NONE)
        dt_fill(vector, dt_poison());
    else
        copy_part(thread, vector, (uint64_t)lane, dt_operand(thread, op, 1), 0, 1);
}

/* A scalable vector's mask is a splat, written for its least length. */
static void shuffle(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_ir_numbers *mask = dt_needed(thread, dt_ir_op_ints(op, "mask"));
    const struct dt_value *a = dt_operand(thread, op, 0), *b = dt_operand(thread, op, 1);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    if (mask->count == 0) dt_not_modelled(thread, "an empty mask");
    for (size_t i = 0; i < result->count; i++) {
        const int64_t lane = mask->at[i % mask->count];
        result->at[i] = lane < 0 || lane >= (int64_t)a->count + b->count ? dt_poison()
                        : lane < a->count                                ? a->at[lane]
                                                                         : b->at[lane - a->count];
    }
}

/* DT_NONE if the part does not lie inside the whole. */
static int64_t first_of_part(const struct dt_ir_op *op, const struct dt_value *part,
                             const struct dt_value *whole) {
    const dt_wide first =
        (dt_wide)dt_ir_op_int(op, "pos", -1) * (part->type->scalable ? DT_IR_VSCALE : 1);
    return first < 0 || first + part->count > whole->count ? DT_NONE : (int64_t)first;
}

static void extract_vector(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_value *whole = dt_operand(thread, op, 0);
    struct dt_value *part = dt_result(thread, op, 0, NULL);
    const int64_t first = first_of_part(op, part, whole);
    if (first == DT_NONE)
        dt_fill(part, dt_poison());
    else
        copy_part(thread, part, 0, whole, (uint64_t)first, part->count);
}

/* Releases differ in which operand comes first. Two of one type are in the later order. */
static void insert_vector(struct dt_thread *thread, const struct dt_ir_op *op) {
    const size_t into = dt_operand(thread, op, 0)->type != dt_result(thread, op, 0, NULL)->type;
    const struct dt_value *part = dt_operand(thread, op, 1 - into);
    struct dt_value *whole = copy_of(thread, op, into);
    const int64_t first = first_of_part(op, part, whole);
    if (first == DT_NONE)
        dt_fill(whole, dt_poison());
    else
        copy_part(thread, whole, (uint64_t)first, part, 0, part->count);
}

/* ---- Whole vectors ---- */

static void interleave(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    for (size_t i = 0; i < result->count; i++)
        copy_part(thread, result, i, dt_operand(thread, op, i % 2), i / 2, 1);
}

static void deinterleave(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *pair = dt_result(thread, op, 0, NULL);
    for (size_t i = 0; i < pair->count; i++)
        copy_part(thread, pair, i % 2 * (pair->count / 2) + i / 2, dt_operand(thread, op, 0), i, 1);
}

static void step(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    for (size_t i = 0; i < result->count; i++)
        result->at[i] = dt_exact((dt_wide)i, result->type->element.bits);
}

static void vscale(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    dt_fill(result, dt_exact(DT_IR_VSCALE, result->type->element.bits));
}

static void active_lanes(struct dt_thread *thread, const struct dt_ir_op *op) {
    const struct dt_element base = dt_operand(thread, op, 0)->at[0];
    const struct dt_element end = dt_operand(thread, op, 1)->at[0];
    struct dt_value *mask = dt_result(thread, op, 0, NULL);
    for (size_t i = 0; i < mask->count; i++)
        mask->at[i] = (struct dt_element){base.bits < end.bits && i < end.bits - base.bits,
                                          .mark = DT_MAX(base.mark, end.mark)};
}

/* The row that joins two elements, by the last word of a reduction's name. */
static const struct dt_meaning *joiner_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    static const char *const rows[][2] = {
        {"add", "arith.addi"},     {"mul", "arith.muli"},          {"and", "arith.andi"},
        {"or", "arith.ori"},       {"xor", "arith.xori"},          {"smin", "arith.minsi"},
        {"smax", "arith.maxsi"},   {"umin", "arith.minui"},        {"umax", "arith.maxui"},
        {"fadd", "arith.addf"},    {"fmul", "arith.mulf"},         {"fmin", "arith.minnumf"},
        {"fmax", "arith.maxnumf"}, {"fminimum", "arith.minimumf"}, {"fmaximum", "arith.maximumf"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        if (strcmp(strrchr(op->name, '.') + 1, rows[i][0]) == 0)
            return dt_meaning_named(rows[i][1]);
    dt_stop(thread, DT_END_UNSUPPORTED, "%s", op->name);
}

/* Its operands are the vector; a start and the vector; or those, a mask and a length. */
static void reduce(struct dt_thread *thread, const struct dt_ir_op *op) {
    const bool has_start = op->operands.count > 1, has_mask = op->operands.count > 2;
    const struct dt_meaning *joiner = joiner_of(thread, op);
    const struct dt_value *vector = dt_operand(thread, op, has_start);
    const struct dt_value *mask = has_mask ? dt_operand(thread, op, 2) : vector;
    const int64_t length = has_mask ? dt_index(thread, op, 3) : vector->count;
    DT_UNDEFINED_IF(length < 0 || length > DT_MIN(vector->count, mask->count), thread,
                    "its length is past the end of its vector");
    const uint32_t flags =
        dt_plan_of(op)->flags | (dt_ir_op_int(op, "reassoc", 0) ? DT_MAY_REORDER : 0);
    struct dt_scalars scalars = {
        thread, NULL, vector->type->element, vector->type->element, flags, joiner->variant, 2};
    struct dt_element sum = dt_operand(thread, op, 0)->at[0];
    dt_spend(thread, length);
    for (int64_t i = !has_start; i < length; i++) {
        if (has_mask) sum.mark = DT_MAX(sum.mark, mask->at[i].mark);
        if (has_mask && !mask->at[i].bits) continue;
        scalars.in[0] = sum;
        scalars.in[1] = vector->at[i];
        dt_run_scalars(joiner, &scalars);
        sum = scalars.out[0];
    }
    dt_fill(dt_result(thread, op, 0, NULL), sum);
}

/* ---- Matrices, which are column-major ---- */

static size_t extent_of(struct dt_thread *thread, const struct dt_ir_op *op, const char *name) {
    const int64_t extent = dt_ir_op_int(op, name, 0);
    if (extent <= 0 || extent > INT32_MAX) dt_not_modelled(thread, "such a shape");
    return (size_t)extent;
}

static void transpose(struct dt_thread *thread, const struct dt_ir_op *op) {
    const size_t rows = extent_of(thread, op, "rows"), columns = extent_of(thread, op, "columns");
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    for (size_t i = 0; i < result->count; i++)
        copy_part(thread, result, i, dt_operand(thread, op, 0), i % columns * rows + i / columns,
                  1);
}

static void multiply(struct dt_thread *thread, const struct dt_ir_op *op) {
    const size_t rows = extent_of(thread, op, "lhs_rows");
    const size_t inner = extent_of(thread, op, "lhs_columns");
    const size_t columns = extent_of(thread, op, "rhs_columns");
    const struct dt_value *a = dt_operand(thread, op, 0), *b = dt_operand(thread, op, 1);
    struct dt_value *result = dt_result(thread, op, 0, NULL);
    const struct dt_type type = result->type->element;
    if (a->count != rows * inner || b->count != inner * columns ||
        result->count != rows * columns || !dt_type_equal(a->type->element, type))
        dt_not_modelled(thread, "such operands");
    const bool is_float = dt_type_is_float(type);
    const struct dt_meaning *times = dt_meaning_named(is_float ? "arith.mulf" : "arith.muli");
    const struct dt_meaning *plus = dt_meaning_named(is_float ? "arith.addf" : "arith.addi");
    thread->reordering++;
    for (size_t i = 0; i < result->count; i++)
        for (size_t k = 0; k < inner; k++) {
            const struct dt_element term = dt_apply(thread, times, type, a->at[k * rows + i % rows],
                                                    b->at[i / rows * inner + k]);
            result->at[i] = k == 0 ? term : dt_apply(thread, plus, type, result->at[i], term);
        }
    thread->reordering--;
}

const struct dt_meaning dt_llvm_aggregates_meanings[] = {
    {"llvm.mlir.constant", constant},
    {"llvm.mlir.zero", zero},
    {"llvm.mlir.null", zero}, /* MLIR 16 */
    {"llvm.mlir.poison", poison},
    {"llvm.mlir.undef", undef},
    {"llvm.extractvalue", extract_value},
    {"llvm.insertvalue", insert_value},
    {"llvm.extractelement", extract_element},
    {"llvm.insertelement", insert_element},
    {"llvm.shufflevector", shuffle},
    {"llvm.intr.vector.extract", extract_vector},
    {"llvm.intr.vector.insert", insert_vector},
    {"llvm.intr.vector.interleave2", interleave},
    {"llvm.intr.vector.deinterleave2", deinterleave},
    {"llvm.intr.stepvector", step},
    {"llvm.intr.experimental.stepvector", step}, /* MLIR 16 and 19 */
    {"llvm.intr.vscale", vscale},
    {"llvm.intr.get.active.lane.mask", active_lanes},
    {"llvm.intr.vector.reduce.*", reduce},
    {"llvm.intr.vp.reduce.*", reduce},
    {"llvm.intr.matrix.transpose", transpose},
    {"llvm.intr.matrix.multiply", multiply},
    {NULL},
};

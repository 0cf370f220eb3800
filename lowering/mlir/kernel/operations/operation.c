#include "lowering/mlir/kernel/operations/operation.h"

#include <string.h>

enum { MAX_RESULTS = 2 + 2 * DT_MAX_RANK };

struct dt_read_attribute {
    const char *name;
    struct dt_ir_numbers numbers;
};

static bool is_among(const char *names, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = names; length > 0 && (at = strstr(at + 1, name)) != NULL;)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

static const struct dt_operation *row_named(const char *name) {
    static const struct dt_operation *const tables[] = {dt_integer_operations, dt_vector_operations,
                                                        dt_memory_operations, dt_affine_operations,
                                                        dt_thread_operations};
    for (size_t i = 0; i < DT_COUNT(tables); i++)
        for (const struct dt_operation *row = tables[i]; row->names; row++)
            if (is_among(row->names, name)) return row;
    return NULL;
}

/* Pointers and descriptors count as an i64. False for a type too wide to evaluate. */
static bool read_type(const struct dt_ir_type *written, struct dt_ir_type *type) {
    *type = written->text[0] == '!' ? (struct dt_ir_type){.element = DT_INT(64)} : *written;
    if (written->text[0] != '!' && !dt_ir_is_plain(type)) return false;
    if (type->container == DT_IR_MEMREF) return true;
    return type->container != DT_IR_TENSOR && type->element.bits <= 64 &&
           !dt_type_is_float(type->element) &&
           dt_ints_product(&type->shape) <= DT_KERNEL_MAX_VECTOR;
}

struct dt_step *dt_step_prepare(struct dt_wave *wave, const struct dt_ir_op *op) {
    struct dt_step step = {.wave = wave, .op = op, .row = row_named(op->name)};
    if (step.row == NULL || op->operands.count < step.row->min_operands ||
        op->results.count > MAX_RESULTS || op->regions.count > 0 ||
        !read_type(op->results.at[0].type, &step.type) ||
        !read_type(op->operands.count ? op->operands.at[0]->type : op->results.at[0].type,
                   &step.operand_type))
        return NULL;
    return dt_arena_copy(&wave->scratch, &step, sizeof step);
}

void *dt_step_take(struct dt_step *step, size_t bytes) {
    dt_wave_spend(step->wave, bytes / sizeof(int64_t));
    return dt_arena_take(&step->wave->scratch, bytes);
}

struct dt_ir_numbers dt_step_numbers(struct dt_step *step, const char *attribute) {
    for (size_t i = 0; i < step->attributes.count; i++)
        if (strcmp(step->attributes.at[i].name, attribute) == 0)
            return step->attributes.at[i].numbers;
    struct dt_arena *scratch = &step->wave->scratch;
    const char *text = dt_ir_attribute(step->op, attribute);
    struct dt_ir_numbers numbers = {1, DT_NEW(scratch, int64_t, 1)};
    if (!dt_ir_int(text, numbers.at) && !dt_ir_ints(text, &numbers, scratch) &&
        !dt_ir_elements(text, &numbers, scratch))
        numbers.count = 0;
    *DT_APPEND(scratch, step->attributes.at, step->attributes.count) =
        (struct dt_read_attribute){attribute, numbers};
    return numbers;
}

bool dt_are_numbers(const struct dt_value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (values[i].kind != DT_VALUE_NUMBER) return false;
    return true;
}

bool dt_mixed_list(struct dt_ir_numbers fixed, struct dt_operands *operands, struct dt_ints *list) {
    if (fixed.count > DT_MAX_RANK) return false;
    list->count = fixed.count;
    for (size_t i = 0; i < fixed.count; i++) {
        list->at[i] = fixed.at[i];
        if (fixed.at[i] != DT_NONE) continue;
        if (operands->next >= operands->end || !dt_are_numbers(operands->next, 1)) return false;
        list->at[i] = operands->next++->number;
    }
    return true;
}

/* A result that depends on a foreign tensor is foreign, whatever else is unknown. */
static const struct dt_value *first_not_known(const struct dt_value *values, size_t count) {
    const struct dt_value *found = NULL;
    for (size_t i = count; i-- > 0;) {
        if (values[i].kind == DT_VALUE_FOREIGN) return &values[i];
        if (values[i].kind == DT_VALUE_UNKNOWN) found = &values[i];
    }
    return found;
}

static void evaluate(struct dt_step *step, const struct dt_value *in, struct dt_value *out) {
    const struct dt_value *not_known =
        step->row->flags & DT_TAKES_UNKNOWNS ? NULL : first_not_known(in, step->op->operands.count);
    for (size_t i = 0; i < step->op->results.count; i++)
        out[i] = not_known ? *not_known : dt_unknown_value(step->op->name);
    step->in = in;
    step->out = out;
    if (not_known == NULL && !step->row->evaluate(step)) out[0] = dt_unknown_value(step->op->name);
}

static struct dt_value evaluate_elements(struct dt_step *step, const struct dt_value *in) {
    const int64_t count = dt_ints_product(&step->type.shape);
    struct dt_value *items = dt_step_take(step, (size_t)count * sizeof *items);
    for (int64_t n = 0; n < count; n++) {
        struct dt_value elements[DT_KERNEL_MAX_OPERANDS];
        for (size_t i = 0; i < step->op->operands.count; i++)
            elements[i] =
                in[i].kind == DT_VALUE_VECTOR && n < in[i].number ? in[i].items[n] : in[i];
        evaluate(step, elements, &items[n]);
    }
    return (struct dt_value){.kind = DT_VALUE_VECTOR, .number = count, .items = items};
}

void dt_step_run(struct dt_step *step) {
    struct dt_wave *wave = step->wave;
    const struct dt_ir_op *op = step->op;
    const bool by_element = (step->row->flags & DT_ELEMENTWISE) &&
                            step->type.container == DT_IR_VECTOR && op->results.count == 1;
    for (step->lane = 0; step->lane < wave->lanes; step->lane++) {
        if (!dt_wave_is_active(wave, step->lane)) continue;
        struct dt_value in[DT_KERNEL_MAX_OPERANDS], out[MAX_RESULTS];
        dt_wave_operands(wave, op, step->lane, in);
        if (by_element)
            out[0] = evaluate_elements(step, in);
        else
            evaluate(step, in, out);
        for (size_t i = 0; i < op->results.count; i++)
            dt_wave_lanes(wave, &op->results.at[i])[step->lane] = out[i];
    }
}

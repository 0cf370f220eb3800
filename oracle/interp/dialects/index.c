/* An index has 64 bits. */
#include "oracle/interp/scalars.h"

static void constant(struct dt_thread *thread, const struct dt_ir_op *op) {
    struct dt_value *value = dt_result(thread, op, 0, NULL);
    dt_set_constant(thread, value, value->type, dt_ir_op_constant(op, "value"));
}

static void size_of(struct dt_thread *thread, const struct dt_ir_op *op) {
    thread->world->deeds |= DT_DID_USE_WIDE_INDEX;
    dt_fill(dt_result(thread, op, 0, NULL), dt_exact(64, 64));
}

/* In the order of arith.cmpi. */
static const char *const predicates[] = {"eq",  "ne",  "slt", "sle", "sgt",
                                         "sge", "ult", "ule", "ugt", "uge"};

static const void *read_predicate(const char *text, struct dt_ir_module *module) {
    (void)module;
    for (size_t i = 0; i < DT_COUNT(predicates); i++)
        if (dt_ir_has_word(text, predicates[i])) return &predicates[i];
    return NULL;
}

static void compare(struct dt_scalars *scalars) {
    const char *const *predicate =
        dt_needed(scalars->thread, dt_ir_op_read(scalars->op, "pred", read_predicate));
    scalars->variant = (int32_t)(predicate - predicates);
    dt_int_compare(scalars);
}

enum { SIGNED = DT_AS_SIGNED, MARKS = DT_SEES_MARKS };

const struct dt_meaning dt_index_meanings[] = {
    {"index.constant", constant},
    {"index.bool.constant", constant},
    {"index.sizeof", size_of},
    {"index.add", NULL, dt_int_add, "xx>x"},
    {"index.sub", NULL, dt_int_subtract, "xx>x"},
    {"index.mul", NULL, dt_int_multiply, "xx>x"},
    {"index.divu", NULL, dt_int_divide, "xx>x", 0, MARKS},
    {"index.divs", NULL, dt_int_divide, "xx>x", 0, MARKS, SIGNED},
    {"index.ceildivu", NULL, dt_int_divide, "xx>x", 0, MARKS, DT_CEILING},
    {"index.ceildivs", NULL, dt_int_divide, "xx>x", 0, MARKS, SIGNED | DT_CEILING},
    {"index.floordivs", NULL, dt_int_divide, "xx>x", 0, MARKS, SIGNED | DT_FLOOR},
    {"index.remu", NULL, dt_int_divide, "xx>x", 0, MARKS, DT_REMAINDER},
    {"index.rems", NULL, dt_int_divide, "xx>x", 0, MARKS, SIGNED | DT_REMAINDER},
    {"index.minu", NULL, dt_int_extreme, "xx>x"},
    {"index.mins", NULL, dt_int_extreme, "xx>x", 0, 0, SIGNED},
    {"index.maxu", NULL, dt_int_extreme, "xx>x", 0, 0, DT_GREATER},
    {"index.maxs", NULL, dt_int_extreme, "xx>x", 0, 0, SIGNED | DT_GREATER},
    {"index.shl", NULL, dt_int_shift_left, "xx>x"},
    {"index.shru", NULL, dt_int_shift_right, "xx>x"},
    {"index.shrs", NULL, dt_int_shift_right, "xx>x", 0, 0, SIGNED},
    {"index.and", NULL, dt_int_and, "xx>x"},
    {"index.or", NULL, dt_int_or, "xx>x"},
    {"index.xor", NULL, dt_int_xor, "xx>x"},
    {"index.cmp", NULL, compare},
    {"index.castu", NULL, dt_int_resize, "x>n"},
    {"index.casts", NULL, dt_int_resize, "x>n", 0, 0, SIGNED},
    {NULL},
};

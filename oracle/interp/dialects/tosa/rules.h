/* What the operations of the TOSA specification, version 1.0, have in common. Releases 16 and 19
 * give as attributes much of what 22 gives as operands. */
#ifndef DT_ORACLE_INTERP_DIALECTS_TOSA_RULES_H
#define DT_ORACLE_INTERP_DIALECTS_TOSA_RULES_H

#include "oracle/interp/layout.h"
#include "oracle/interp/scalars.h"

/* The specification's REQUIRE and ERROR_IF. They bind a source; a program goes on, and wraps. */
static inline void dt_tosa_require(struct dt_thread *thread, bool holds, const char *otherwise) {
    DT_UNDEFINED_IF(!holds && thread->world->is_source, thread, "%s", otherwise);
}

static inline dt_wide dt_tosa_lowest(unsigned width, bool is_unsigned) {
    return is_unsigned ? 0 : -((dt_wide)1 << (width - 1));
}

static inline dt_wide dt_tosa_highest(unsigned width, bool is_unsigned) {
    return ((dt_wide)1 << (is_unsigned ? width : width - 1)) - 1;
}

static inline dt_wide dt_tosa_saturated(dt_wide number, unsigned width, bool is_unsigned) {
    const dt_wide lowest = dt_tosa_lowest(width, is_unsigned);
    const dt_wide highest = dt_tosa_highest(width, is_unsigned);
    return DT_MAX(DT_MIN(number, highest), lowest);
}

/* Gives the number back; it must fit that many signed bits. */
dt_wide dt_tosa_fitting(struct dt_thread *thread, dt_wide number, unsigned width);

/* Tensors of numbers of up to 64 bits, with no extent of 0. */
const struct dt_value *dt_tosa_operand(struct dt_thread *thread, const struct dt_ir_op *op,
                                       size_t place);
struct dt_value *dt_tosa_result(struct dt_thread *thread, const struct dt_ir_op *op,
                                const struct dt_ints *shape);

/* An integer, read as signed. A source's must be one value, since a REQUIRE may hang on it. */
dt_wide dt_tosa_integer(struct dt_thread *thread, struct dt_element element,
                        const struct dt_ir_type *type);

/* The attribute of this name if there is one, or else the elements of the operand. */
struct dt_ir_numbers dt_tosa_list(struct dt_thread *thread, const struct dt_ir_op *op,
                                  const char *name, size_t operand);

/* The operand if there is one, or else the attribute, or the entry of `quantization_info`, or 0. */
int64_t dt_tosa_zero_point(struct dt_thread *thread, const struct dt_ir_op *op, const char *name,
                           size_t operand);

size_t dt_tosa_axis(struct dt_thread *thread, const struct dt_ir_op *op, size_t rank);

/* ---- Floats ---- */

bool dt_tosa_ignores_nan(const struct dt_ir_op *op);
const struct dt_meaning *dt_tosa_row(struct dt_thread *thread, const char *name);

/* An operand as an implementation may see it: a subnormal one may have been flushed. */
struct dt_element dt_tosa_flushable(struct dt_thread *thread, struct dt_element element,
                                    struct dt_type type);

/* A result with what every operation may do to it, and `slack` more: a zero has either sign, and a
 * subnormal may be flushed. */
struct dt_element dt_tosa_loosened(struct dt_thread *thread, struct dt_element element,
                                   struct dt_type type, double slack);

/* A row of arith or math, between those two. */
struct dt_element dt_tosa_apply(struct dt_thread *thread, const struct dt_meaning *row,
                                struct dt_type type, struct dt_element a, struct dt_element b);

/* The greater or the lesser of two numbers of any type, by the running operation's nan_mode. */
const struct dt_meaning *dt_tosa_extreme(struct dt_thread *thread, const struct dt_ir_type *type,
                                         bool is_greater);

/* The search for the greatest or the least float may start from an infinity or from the largest
 * number. Whether this result could show which. */
bool dt_tosa_is_at_start(struct dt_element element, struct dt_type type, bool is_greater);

/* ---- scaling.c ---- */

/* value * multiplier / 2^shift, rounded half up. */
dt_wide dt_tosa_scaled(struct dt_thread *thread, dt_wide value, dt_wide multiplier, int64_t shift,
                       bool is_scale32, bool rounds_twice);

#endif

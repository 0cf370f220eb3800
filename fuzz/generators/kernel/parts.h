/* What the kernel family's generator is made of. */
#ifndef DT_FUZZ_GENERATORS_KERNEL_PARTS_H
#define DT_FUZZ_GENERATORS_KERNEL_PARTS_H

#include "core/families/kernel.h"
#include "fuzz/generator.h"
#include "ir/ir.h"

/* sketch.c */
void dt_kernel_compose(struct dt_choices *choices, const struct dt_family_scope *scope,
                       struct dt_case *any, struct dt_arena *arena);

/* simplify.c */
enum { DT_WORKING_LINE_WEIGHT = 1 << 17 };
const struct dt_case *dt_kernel_unfold(struct dt_candidates *candidates);
void dt_kernel_simplify(const struct dt_case *any, const struct dt_family_scope *scope,
                        struct dt_candidates *candidates);
void dt_kernel_polish(const struct dt_trial *trial, struct dt_candidates *candidates);
uint64_t dt_kernel_weight(const struct dt_case *any);

/* expose.c */
bool dt_kernel_expose(const struct dt_ir_value *value, struct dt_ir_op *end);
/* Those that are not of the kinds that make an address, which exposing a value adds. A load
 * with `other` counts twice. */
size_t dt_kernel_working_lines(const char *text);

/* cause.c */
const char *dt_kernel_name_cause(const struct dt_trial *trial, const struct dt_answer *answer);
bool dt_kernel_resembles(const struct dt_trial *trial, const struct dt_answer *answer,
                         const char *cause);

#endif

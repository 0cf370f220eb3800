/* What the kernel family's generator is made of. */
#ifndef DT_FUZZ_GENERATORS_KERNEL_PARTS_H
#define DT_FUZZ_GENERATORS_KERNEL_PARTS_H

#include "core/families/kernel.h"
#include "fuzz/generator.h"

/* sketch.c */
void dt_kernel_compose(struct dt_choices *choices, const struct dt_family_scope *scope,
                       struct dt_case *any, struct dt_arena *arena);

#endif

/* What the function family's generator is made of. */
#ifndef DT_FUZZ_GENERATORS_FUNCTION_PARTS_H
#define DT_FUZZ_GENERATORS_FUNCTION_PARTS_H

#include "core/families/function.h"
#include "fuzz/generator.h"

/* compose.c */
void dt_function_compose(struct dt_choices *choices, const struct dt_family_scope *scope,
                         struct dt_case *any, struct dt_arena *arena);

/* simplify.c */
const struct dt_case *dt_function_unfold(struct dt_candidates *candidates);
void dt_function_simplify(const struct dt_case *any, const struct dt_family_scope *scope,
                          struct dt_candidates *candidates);
void dt_function_polish(const struct dt_trial *trial, struct dt_candidates *candidates);
uint64_t dt_function_weight(const struct dt_case *any);

/* cause.c */
const char *dt_function_name_cause(const struct dt_trial *trial, const struct dt_answer *answer);
bool dt_function_resembles(const struct dt_trial *trial, const struct dt_answer *answer,
                           const char *cause);

#endif

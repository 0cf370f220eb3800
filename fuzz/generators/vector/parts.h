/* The parts of dt_vector_generator. */
#ifndef DT_FUZZ_GENERATORS_VECTOR_PARTS_H
#define DT_FUZZ_GENERATORS_VECTOR_PARTS_H

#include "core/families/vector.h"
#include "fuzz/generator.h"

/* MLIR's folds run under nearly every pass, so these are blamed first if they show a bug. The
 * second only calls the folds, where the first may rewrite an operation before its fold runs. */
#define DT_VECTOR_PLAIN_PIPELINE "canonicalize"
#define DT_VECTOR_FOLDS_PIPELINE "sccp"

extern dt_sweep *const dt_vector_sweeps[];

void dt_vector_simplify(const struct dt_case *any, const struct dt_family_scope *scope,
                        struct dt_candidates *candidates);
uint64_t dt_vector_weight(const struct dt_case *any);

/* Both edit a dimension of one value, and those of other values that are tied to it. */
void dt_vector_drop_dimension(struct dt_vector_case *vector, size_t value, size_t dimension);
void dt_vector_lower_extent(struct dt_vector_case *vector, size_t value, size_t dimension,
                            int32_t extent);

#endif

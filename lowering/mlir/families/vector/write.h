/* A vector case as MLIR text. */
#ifndef DT_LOWERING_MLIR_FAMILIES_VECTOR_WRITE_H
#define DT_LOWERING_MLIR_FAMILIES_VECTOR_WRITE_H

#include "core/families/function.h"
#include "core/families/vector.h"

#include <stdio.h>

enum {
    DT_VECTOR_MAX_INDEX_ARGUMENTS = DT_VECTOR_MAX_OPS * DT_VECTOR_ATTRIBUTES * DT_VECTOR_MAX_RANK
};

/* The arguments of type index, which follow all the others. */
struct dt_vector_index_arguments {
    size_t count;
    int32_t at[DT_VECTOR_MAX_INDEX_ARGUMENTS];
};

void dt_vector_list_index_arguments(const struct dt_vector_case *vector,
                                    struct dt_vector_index_arguments *arguments);

/* The function, and after it the transform scripts that its pipeline names. */
void dt_vector_write_mlir(const struct dt_vector_case *vector, const char *symbol, FILE *out);

#endif
